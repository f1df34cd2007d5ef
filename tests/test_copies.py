import numpy as np
import pandas as pd
import pytest

import embedlab as el
from embedlab.text.copies import stories
from tests import placebo_trials
from tests.helpers import drawn_text


@pytest.fixture(scope="module")
def passages(sotu):
    return placebo_trials.passages_with(sotu, "freedom")


@pytest.fixture
def corpus(passages):
    return placebo_trials.syndicated(np.random.default_rng(0), passages)


def runs_of_four(tokens):
    return set(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False))


@pytest.mark.parametrize("length", [25, 120])
def test_near_copies_are_those_of_the_naive_share_of_runs(passages, length):
    generator, texts = np.random.default_rng(0), []
    for words in (own.split()[:length] for own in passages[:300]):
        edited = np.where(generator.random(len(words)) < generator.random() / 5, "zorb", words)
        texts += [" ".join(words), " ".join(edited)]
    corpus = el.read_corpus(texts)
    runs = list(map(runs_of_four, corpus))
    shared = np.array([len(a & b) / len(a | b) for a, b in zip(runs[::2], runs[1::2], strict=True)])
    first, second = stories(corpus, np.arange(len(corpus))).reshape(-1, 2).T
    assert (shared > 0.7).sum() > 30 and (first == second)[shared > 0.7].all()
    assert (shared < 0.3).sum() > 30 and not (first == second)[shared < 0.3].any()
    assert len(set(first)) >= 297


def test_the_audit_counts_near_copies_apart_from_duplicates(corpus):
    counts = corpus.audit().documents
    assert counts["near copy"] + counts["duplicate"] == len(corpus) - 40 < 2 * counts["near copy"]
    assert corpus.take([0, 0]).audit().documents[["duplicate", "near copy"]].tolist() == [1, 0]


def test_copies_count_once_and_every_result_says_how_many_there_were(starter, corpus):
    reader, copies = el.alacarte(starter, corpus), len(corpus) - 40
    uses = reader.uses("freedom", by="side")
    assert uses.meta["document"].nunique() == len(corpus)
    means = el.group_means(el.score_documents(starter, corpus, ["morality"]), corpus, "side")
    tested = [uses.regress("side"), uses.distances(), uses.distinctive("side")]
    tested += [reader.documents().regress("side", on=["morality"])]
    for table, n in [
        *((own, 40) for own in tested),
        *((own, 20) for own in (means, uses.project(["morality"]), uses.senses(2).shares)),
    ]:
        assert set(table["n"]) == {n} and set(table["copies"]) == {copies}
        assert f"left out {copies} near copies" in el.methods(table, prose=True)
    assert f"Near copies left out: {copies}." in " ".join(drawn_text(el.plot.regression(tested[0])))


def test_one_units_own_editions_all_count(starter, corpus):
    table = el.alacarte(starter, corpus).uses("freedom", unit="story").regress("side")
    assert "copies" not in table and table["n"].tolist() == [40]


def test_a_story_on_both_sides_does_not_always_go_to_the_first(starter, passages):
    table = pd.DataFrame({"text": passages[:100] * 2, "side": ["a"] * 100 + ["b"] * 100})
    corpus = el.read_corpus(table)
    means = el.group_means(el.score_documents(starter, corpus, ["morality"]), corpus, "side")
    assert means["n"].sum() <= 100 and means["n"].min() > 35


def test_short_answers_that_agree_are_no_copies(starter):
    answers = ["Home is where my family is", "Home is a house that I own"] * 20
    corpus = el.read_corpus(pd.DataFrame({"text": answers, "side": np.arange(40) < 20}))
    table = el.alacarte(starter, corpus).documents().regress("side")
    assert "copies" not in table and table["n"].tolist() == [40]
    assert corpus.audit().documents["near copy"] == 0


def test_a_group_that_only_copies_others_is_named(starter, passages):
    table = pd.DataFrame({"text": passages[:20], "side": ["a", "b"] * 10})
    table = pd.concat([table, table.head(1).assign(side="wire"), *[table.head(1)] * 20])
    uses = el.alacarte(starter, el.read_corpus(table.reset_index())).uses("freedom", by="side")
    with pytest.warns(el.DroppedWordsWarning, match="near copies of others: side 'wire'"):
        uses.regress("side")
    with pytest.warns(el.DroppedWordsWarning, match="'wire' has 0, after 21 near copies"):
        uses.distances()
