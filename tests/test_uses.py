import numpy as np
import pandas as pd
import pytest

import embedlab as el

TEXTS = [
    "“Breast cancer,” she said (twice), is no death sentence.",
    "Salt &amp; sugar: see www.example.org/cancer on CANCER risk.",
    "The obese and the overweight fear obesity.",
]


@pytest.fixture
def corpus():
    meta = {
        "author": ["Ann", "Bo", "Cy"],
        "title": list("ABC"),
        "date": ["2001", "2002", "2013"],
        "kind": list("xxy"),
    }
    return el.read_corpus(pd.DataFrame({"text": TEXTS, **meta}))


def test_passages_are_the_text_as_written(corpus, starter):
    for own in (corpus, corpus.with_phrases(["breast cancer", "cancer risk"])):
        lines = own.contexts("cancer", window=3)
        assert list(lines["passage"]) == [
            "“Breast [cancer],” she said (twice),",
            "&amp; sugar: see www.example.org/cancer on [CANCER] risk.",
        ]
        assert lines[["author", "title", "year"]].iloc[0].tolist() == ["Ann", "A", 2001]
        assert (
            el.driving_passages(starter, own.take([0]), "health")["passage"].tolist() == TEXTS[:1]
        )
    stemmed = el.read_corpus(["The Dogs barked, loudly."], tokenizer=lambda text: ["dog", "bark"])
    assert stemmed.contexts("bark")["passage"].iloc[0] == "The Dogs [bark]ed, loudly."


def test_a_target_is_a_word_a_phrase_a_wildcard_or_a_list(corpus, starter):
    reader = el.alacarte(starter, corpus)
    for target, count in [
        ("cancer", 2),
        ("breast cancer", 1),
        ("obes*", 2),
        (["obes*", "obese", "overweight"], 3),
        (["cancer", "breast cancer"], 2),
    ]:
        assert len(reader.uses(target)) == count
    with pytest.warns(el.DroppedWordsWarning, match="'tumour'"):
        uses = reader.uses(["cancer", "tumour"], by=["kind", 10])
    assert uses.meta[["document", "author"]].to_numpy().tolist() == [[0, "Ann"], [1, "Bo"]]
    assert uses.counts["uses"].to_dict() == {("x", 2000): 2, ("y", 2010): 0}


def test_uses_inside_joined_phrases_count_and_keep_their_vectors(corpus, starter):
    plain, joined = (
        el.alacarte(starter, own).uses("cancer")
        for own in (corpus, corpus.with_phrases(["breast cancer", "she said"]))
    )
    np.testing.assert_array_equal(plain.vectors, joined.vectors)


def test_a_documents_vector_is_its_mean_word_times_the_matrix(small):
    matrix = np.random.default_rng(0).normal(size=(4, 4))
    reader = el.alacarte(small, el.read_corpus(["cat dog zebra", "", "tea"]), matrix=matrix)
    with pytest.warns(el.DroppedWordsWarning, match="1 of 3 documents"):
        documents = reader.documents()
    np.testing.assert_allclose(
        documents.vectors,
        [small.vectors[:2].mean(axis=0) @ matrix, small.vectors[5] @ matrix],
        atol=1e-5,
    )
    assert list(documents.meta["document"]) == [0, 2] and list(
        documents.passages()["passage"].sort_values()
    ) == ["cat dog zebra", "tea"]
    with pytest.raises(ValueError, match="matrix must be 4 × 4"):
        el.alacarte(small, reader.corpus, matrix=np.eye(3))


def test_400_short_answers_are_enough_for_the_starter(starter):
    generator = np.random.default_rng(0)
    kinds = {
        "kin": "family mother children love together dinner".split(),
        "owners": "mortgage property investment rent bank price".split(),
    }
    answers = [
        (kind, f"Home is my {' and '.join(generator.choice(words, 2))}")
        for kind, words in kinds.items()
        for _ in range(200)
    ]
    corpus = el.read_corpus(pd.DataFrame(answers, columns=["kind", "text"]))
    corpus.meta["coin"] = generator.random(400) < 0.5
    reader = el.alacarte(starter, corpus)
    # Within so short an answer, any word has the company that "home" has.
    for uses, verdict in ((reader.documents(), "clear"), (reader.uses("home"), "ordinary")):
        assert uses.regress("kind + coin")["verdict"].tolist() == [verdict, "unclear"]
        assert uses.distinctive("kind", n=1).index[0] in kinds["owners"]


def test_the_starters_matrix_makes_a_word_of_its_company(starter, real_data):
    corpus = el.read_corpus(real_data / "exports/gutenberg_veblen.txt")
    words = corpus.counts()[lambda counts: counts.between(50, 80)].index
    own, hits = starter.subset(words), []
    for matrix in (None, np.eye(300)):
        reader = el.alacarte(starter, corpus, matrix=matrix)
        hits.append(
            np.mean(
                [own._cosines(reader.uses(w).vector()).argmax() == n for n, w in enumerate(words)]
            )
        )
    assert hits[0] > 2 * hits[1]


def test_vectors_of_your_own_have_groups_and_say_what_they_lack():
    generator = np.random.default_rng(0)
    meta = pd.DataFrame({"a": list("xy") * 20, "b": [1] * 20 + [2] * 20})
    uses = el.Uses(generator.normal(1, 1, (40, 5)), meta, by=["a", "b"])
    assert uses.project([np.ones(5)]).index.names == ["a", "b", "word", "axis"]
    assert uses.distances().index[0] == ("x · 1", "x · 2")
    for call, cause in [
        (uses.neighbours, "no words"),
        (lambda: el.Uses(np.ones((3, 2)), meta), "3 vectors but 40 rows"),
        (lambda: el.Uses(np.ones((40, 2)), meta, "c"), "no column 'c'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_sorting_a_corpus_changes_no_uses_and_misleads_no_reader(starter, sotu):
    corpus = sotu.filter("year > 1930")
    reader = el.alacarte(starter, corpus)
    uses = reader.uses("freedom", by="party")
    untouched = el.alacarte(starter, sotu.filter("year > 1930")).uses("freedom", by="party")
    corpus.meta = corpus.meta.sort_values("president")
    later = reader.uses("freedom", by="party")
    corpus.meta["party"] = "none"
    pd.testing.assert_frame_equal(uses.passages(), untouched.passages())
    pd.testing.assert_frame_equal(uses.regress("party"), untouched.regress("party"))
    figures = [table.regress("party")[["estimate", "baseline"]] for table in (later, untouched)]
    pd.testing.assert_frame_equal(*figures, rtol=1e-3)
