import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from embedlab.core import results
from tests.helpers import drawn_text

WORDS = ["golf", "boxing", "opera"]
KINDS = pd.DataFrame({"kind": list("aba"), "cost": [9.5, 2, 7]}, pd.Index(WORDS, name="word"))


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
        lambda t: (-t).reset_index().round(2),
        lambda t: negated_in_place(t).join(KINDS),
        lambda t: t.assign(mine=[0.1, 0.2, 0.3])["mine"],
        lambda t: t.assign(mine=np.nan)["mine"],
        lambda t: t.assign(mine="text")[["mine"]],
        lambda t: KINDS,
    ],
)
def test_changed_numbers_have_no_record(scores, change):
    with pytest.raises(ValueError, match="no record"):
        el.methods(change(scores))


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.sort_values("gender").head(2),
        lambda t: t.loc["golf"],
        lambda t: t.round(2),
        lambda t: t.T,
        lambda t: t.stack(),
        lambda t: t.reset_index(),
        lambda t: t.rename(index=str.title),
        lambda t: t.assign(gap=t["affluence"] - t["gender"], kind="pastime"),
        lambda t: pickle.loads(pickle.dumps(t)),
        lambda t: t.reset_index().round(2),
        lambda t: t.join(KINDS),
        lambda t: KINDS.join(t),
        lambda t: t.reset_index().merge(KINDS, on="word"),
        lambda t: t.join(KINDS).reset_index().round(3),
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


def test_a_record_is_text_that_comparing_leaves_alone(starter):
    small = el.project(starter, ["golf"], ["gender"])
    large = el.project(starter, starter.words[:20_000], ["gender"])
    before = pickle.dumps(small)
    assert (small.attrs == large.attrs) is False and (small.attrs != large.attrs) is True
    pd.concat([small, large])
    assert pickle.dumps(small) == before and json.loads(json.dumps(small.attrs)) == small.attrs
    assert "government" in large.index and b"government" not in pickle.dumps(large.iloc[[0]].attrs)


def test_a_record_comes_back_from_parquet_in_another_process(starter, tmp_path):
    table = el.project_intervals(starter, WORDS, ["affluence"])
    table.to_parquet(tmp_path / "t.parquet")
    code = "import embedlab as el, pandas as pd; print(ascii(str(el.methods(pd.read_parquet('t.parquet')))))"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.strip() == ascii(str(el.methods(table)))


def test_only_the_axes_in_the_table_are_described(starter, scores):
    long = el.project_intervals(starter, ["gender", "golf"], ["affluence", "gender"])
    for part in (
        scores["affluence"],
        scores[["affluence"]].set_axis(["mine"], axis=1),
        long.xs("affluence", level="axis"),
        long.reset_index().query("axis == 'affluence'").round(2),
    ):
        assert "Axis 'affluence'" in el.methods(part) and "Axis 'gender'" not in el.methods(part)
    # A predictor is held fixed whether or not its row is shown.
    fit = el.regress(starter, "affluence", ["education", "gender"])
    assert "Axis 'gender'" in el.methods(fit.loc[["education"]])


def test_every_analysis_and_model_in_the_table_is_described(starter, scores):
    other = el.debias(starter, starter["money"], keep=["money"])
    table = scores.assign(after=el.project(other, WORDS, ["status"])["status"])
    assert "starter | money" in el.methods(table) and "Axis 'status'" in el.methods(table)
    written = el.methods(scores.join(starter.similarities(WORDS)))
    assert "Analysis: project\n" in written and "Analysis: similarities\n" in written


def test_of_two_analyses_with_the_same_numbers_the_right_one_is_described(starter, scores):
    el.project_intervals(starter, WORDS, ["affluence", "gender"])
    assert el.methods(scores.join(KINDS)) == el.methods(scores)


def test_a_joined_table_is_not_described_as_a_larger_one_that_holds_its_numbers(starter):
    corpus = el.read_corpus(pd.DataFrame({"text": ["her aunt", "his dog"], "year": [1990, 2000]}))
    part = el.score_documents(starter, corpus.filter("year > 1995"), ["gender"])
    el.score_documents(starter, corpus, ["gender"])
    assert "year > 1995" in el.methods(part.join(corpus.meta))


def test_rounded_numbers_that_two_models_give_are_claimed_for_neither(starter):
    first, second = (el.load(starter, limit=n) for n in (60_000, 61_000))
    table = el.project(first, ["golf"], ["rich/poor"]).join(KINDS).round(4)
    assert first.checksum in el.methods(table)
    el.project(second, ["golf"], ["rich/poor"])
    with pytest.raises(ValueError, match="no record"):
        el.methods(table)


def test_the_latest_records_are_bounded_and_a_tables_own_outlasts_them(
    starter, scores, monkeypatch
):
    monkeypatch.setattr(results, "LATEST_BYTES", 10_000)
    for word in starter.words[:30]:
        starter.neighbours(word)
    assert "Analysis: project" in el.methods(scores.round(2))
    with pytest.raises(ValueError, match="no record"):
        el.methods(scores.join(KINDS))


@pytest.mark.parametrize("prose", [False, True])
def test_filters_and_ratings_are_described(starter, sotu, prose):
    corpus = sotu.filter("year >= 1990").filter("party == 'Democratic'").clean(50)
    for result in (
        el.score_documents(starter, corpus, ["gender"]),
        el.train(corpus, el.PPMI(dimensions=5, min_count=50)),
    ):
        written = el.methods(result, prose)
        assert all(part in written for part in ("year >= 1990", "Democratic", "at least 50 words"))
    rated = el.validate(starter, "affluence", el.ratings("glasgow").head(200))
    assert "Scott" in el.methods(rated, prose).partition("Cite:")[0]


def test_only_the_periods_in_the_table_are_described_and_a_twin_is_named():
    debates = el.load_timeline("un-debates")
    table = debates.beside_twin(lambda timeline: timeline.project(["class"], ["morality"]))
    assert "We used 14 models" in el.methods(table, prose=True)
    assert "dates shuffled" in el.methods(debates.twin.project(["class"], ["morality"]), prose=True)
    written = el.methods(table.xs("real dates", level="dates", drop_level=False).loc[[2012]])
    assert written.count("Model: ") == 1 and debates[2012].checksum in written
    assert el.methods(debates.trace(len)).count("Model: ") == 7


def test_prose_says_which_axis_is_of_which_model_and_names_no_dropped_column(starter):
    late = el.load_timeline("un-debates")[2012]
    table = el.project(starter, ["class"], ["gender"]).join(
        el.project(late, ["class"], {"morality": el.anchors("good/bad")})
    )
    first, second = el.methods(table, prose=True).splitlines()[:2]
    assert "starter" in first and "“morality”" not in first and "UN debates" in second
    estimates = el.project_intervals(starter, WORDS, ["gender"])[["estimate"]]
    assert not any(word in el.methods(estimates, prose=True) for word in ("intervals", "clear"))


@pytest.mark.parametrize(
    ("query", "recorded"),
    [
        ("pid != 90210", "pid != '…'"),
        ("pid not in [90210, 8]", "pid not in ['…', '…']"),
        ("name != '90210'", "name != '…'"),
        ("pid == 7 and name == 'Ann'", "pid == 7 and name == 'Ann'"),
        ("1 < pid <= 100 and name < 'B'", "1 < pid <= 100 and name < 'B'"),
    ],
)
def test_a_filter_is_recorded_without_whom_it_removed(starter, query, recorded):
    corpus = el.read_corpus(
        pd.DataFrame({"text": "her aunt", "pid": [7, 90210], "name": ["Ann", "90210"]})
    )
    scores = el.score_documents(starter, corpus.filter(query), ["gender"])
    assert f"those with {recorded} (1 of 2 documents)" in el.methods(scores, prose=True)
