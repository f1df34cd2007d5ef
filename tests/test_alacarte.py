import numpy as np
import pandas as pd
import pytest

import embedlab as el
from tests import planted


@pytest.fixture(scope="module")
def space():
    return el.train(planted.corpus(1000), planted.RECIPE)


def test_the_vector_equals_the_naive_recipe(space):
    corpus = planted.corpus(100, seed=1, group=["x", "y"] * 50)
    contexts, means = {word: [] for word in space}, []
    for number, tokens in enumerate(corpus):
        for at, word in enumerate(tokens):
            around = [
                np.asarray(space[w]) for w in tokens[max(0, at - 6) : at] + tokens[at + 1 : at + 7]
            ]
            contexts[word] += around
            if word == "target" and number % 2 == 0:
                means.append(np.mean(around, axis=0))
    counts = corpus.counts()[lambda counts: counts >= 10]
    x, y = (
        np.array([np.mean(contexts[w], axis=0) for w in counts.index]),
        space.subset(counts.index).vectors,
    )
    weighted = x.T * np.log(counts.to_numpy())
    naive = np.mean(means, axis=0) @ np.linalg.solve(weighted @ x, weighted @ y)
    uses = el.alacarte(space, corpus).uses("target", by="group")
    np.testing.assert_allclose(uses.vector("x"), naive, atol=1e-4)
    assert uses.counts["uses"]["x"] == len(means)


def test_a_planted_difference_is_found(space):
    texts = planted.texts(150, 1, lean=0.95) + planted.texts(150, 2, lean=0.05)
    corpus = el.read_corpus(pd.DataFrame({"text": texts, "group": ["x"] * 150 + ["y"] * 150}))
    uses = el.alacarte(space, corpus).uses("target", by="group")
    scores = uses.project([planted.ANCHORS]).droplevel(["word", "axis"])
    assert scores["low"]["x"] > 0 > scores["high"]["y"]
    assert uses.distances()["p_value"].iloc[0] == 0.001
    assert [uses.neighbours(k=3)[group][0][0] for group in "xy"] == ["a", "b"]
    nearest = uses.passages(n=1)
    assert " b" not in nearest["after"].iloc[0] and " a" not in nearest["after"].iloc[1]


def test_unequal_groups_of_one_source_show_no_difference_and_no_trend(starter, sotu):
    """Real text, dealt at random into a small group and a large one."""
    corpus, generator = sotu.filter("year > 0"), np.random.default_rng(0)
    model, tests, gaps, naive_gaps = el.alacarte(starter, corpus), [], [], []
    along = starter["poverty"]
    for _ in range(60):
        corpus.meta["group"] = np.where(generator.random(len(corpus)) < 0.15, "few", "many")
        uses = model.uses("poverty", by="group")
        if uses.counts["documents"].min() >= 5:
            tests.append(uses.distances().iloc[0])
            gaps.append(uses.project([along])["estimate"].diff().iloc[1])
            naive_gaps.append(
                el.cosine(uses.vector("many"), along) - el.cosine(uses.vector("few"), along)
            )
    tests = pd.DataFrame(tests)
    assert abs(tests["distance"].mean()) < 3 * tests["distance"].sem()
    assert (tests["p_value"] < 0.05).mean() < 0.15
    assert np.mean(naive_gaps) > 0.08 and abs(np.nanmean(gaps)) < 0.03


def test_a_group_of_few_documents_is_blank(space):
    corpus = planted.corpus(200, group=["few"] * 3 + ["many"] * 197, author=np.arange(200) % 9)
    model = el.alacarte(space, corpus)
    uses = model.uses("neutral", by="group")
    assert list(uses.project([planted.ANCHORS])["estimate"].isna()) == [True, False]
    assert uses.distances().isna().all(axis=None)
    with pytest.raises(ValueError, match="cannot be permuted"):
        model.uses("neutral", by="group", unit="author").distances()
