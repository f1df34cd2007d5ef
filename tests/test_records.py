import pickle

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from tests.helpers import drawn_text

WORDS = ["golf", "boxing", "opera"]


@pytest.fixture
def scores(starter):
    return el.project(starter, WORDS, ["affluence", "gender"])


def negated_in_place(table):
    table["affluence"] *= -1
    return table


@pytest.mark.parametrize(
    "change",
    [
        lambda t: -t,
        lambda t: t - t.mean(),
        lambda t: t["affluence"] - t["gender"],
        lambda t: t.rank(),
        lambda t: t > 0,
        lambda t: -t.T,
        lambda t: -t.stack(),
        lambda t: t.set_axis(WORDS[::-1]).rename_axis("word"),
        lambda t: t.set_axis(["gender", "affluence"], axis=1),
        lambda t: pd.concat([t, -t]),
        negated_in_place,
    ],
)
def test_changed_numbers_have_no_record(scores, change):
    with pytest.raises(ValueError, match="no record"):
        el.methods(change(scores))


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.sort_values("gender").head(2),
        lambda t: t["gender"],
        lambda t: t.loc["golf"],
        lambda t: t.round(2),
        lambda t: t.T,
        lambda t: t.stack(),
        lambda t: t.reset_index(),
        lambda t: t.rename(index=str.title),
        lambda t: t.assign(gap=t["affluence"] - t["gender"], kind="pastime"),
        lambda t: pickle.loads(pickle.dumps(t)),
    ],
)
def test_the_same_numbers_keep_their_record(scores, change):
    assert el.methods(change(scores)) == el.methods(scores)


def test_reversed_scores_lose_their_poles(scores):
    assert "rich →" in drawn_text(el.plot.projection(scores, "affluence"))
    for chart in (el.plot.projection(-scores, "affluence"), el.plot.scatter(-scores)):
        assert not {"rich →", "← poor"} & set(drawn_text(chart))


def test_a_difference_does_not_pass_for_one_of_its_sides(starter, scores):
    other = el.project(
        el.debias(starter, starter["money"], keep=["money"]), WORDS, ["affluence", "gender"]
    )
    with pytest.raises(ValueError, match="no record"):
        el.methods(scores - other)
    both = el.methods(pd.concat({"a": scores, "b": other}))
    assert "Model: starter\n" in both and "Model: starter | money" in both
    assert "| money" not in el.methods(scores)


def test_results_of_one_analysis_keep_their_record_through_concat(starter):
    with pytest.warns(el.DroppedWordsWarning):
        table = pd.concat(el.project(starter, [word, word + "qq"], ["affluence"]) for word in WORDS)
    assert "dropped: 'golfqq', 'boxingqq', 'operaqq'" in el.methods(table)
    assert "rich →" in drawn_text(el.plot.projection(table))
    wide = pd.concat([el.project(starter, WORDS, name) for name in ("affluence", "gender")], axis=1)
    assert {"rich →", "feminine →"} <= set(drawn_text(el.plot.scatter(wide)))


def test_an_axis_and_its_reverse_have_no_poles_in_common(starter):
    axis = el.axis(starter, "affluence")
    table = pd.concat([el.project(starter, ["golf"], axis), el.project(starter, ["opera"], -axis)])
    assert not {"rich →", "poor →"} & set(drawn_text(el.plot.projection(table)))


def test_ratings_that_mirror_each_other_are_seen_to_be_reversed(tmp_path):
    (tmp_path / "r.csv").write_text("word,warmth\nfire,3\nmilk,0\nice,-3\n")
    ratings = el.ratings(tmp_path / "r.csv")
    assert "r.csv" in el.methods(ratings)
    with pytest.raises(ValueError, match="no record"):
        el.methods(-ratings)


def test_what_would_change_a_result_changes_its_record(starter):
    corpus = el.read_corpus(["the queen and her aunt", "a king and his dog"])
    rated = pd.Series(np.arange(5.0), ["yacht", "caviar", "golf", "bus", "slum"])
    for first, second, call in [
        (WORDS, WORDS[:2], lambda words: el.extremes(starter, "gender", among=words)),
        (rated, rated**2, lambda ratings: el.validate(starter, "affluence", ratings)),
        (
            None,
            corpus.take([1]),
            lambda other: el.driving_words(starter, corpus, "gender", against=other),
        ),
        (3, 4, lambda length: el.driving_passages(starter, corpus, "gender", length=length)),
        (
            "content",
            "equal",
            lambda weights: el.score_documents(starter, corpus, "gender", weights),
        ),
        (np.ones(300), np.arange(300.0), lambda vector: el.project(starter, WORDS, [vector])),
    ]:
        assert el.methods(call(first)) != el.methods(call(second))
