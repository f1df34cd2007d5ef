"""The order of a timeline's periods gives every change its sign."""

import pickle

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from tests import planted
from tests.helpers import drawn_text

ERAS = ["early", "middle", "late"]
pytestmark = pytest.mark.filterwarnings("ignore::embedlab.DroppedWordsWarning")


@pytest.fixture(autouse=True)
def without_workers(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 1)


@pytest.fixture(scope="module")
def debates():
    return el.load_timeline("un-debates")


def change(timeline):
    return timeline.change(lambda s, axes: el.project(s, ["class"], axes), ["affluence"])


def test_labels_of_text_keep_the_order_of_the_dict(debates, tmp_path):
    assert change(el.Timeline({"pre": debates[1946], "post": debates[2012]})).equals(
        change(debates)
    )
    timeline = el.Timeline(
        dict(zip(ERAS, [debates[1946], debates[1980], debates[2012]], strict=True))
    )
    timeline.save(tmp_path)
    for copy in (timeline, el.load_timeline(tmp_path), pickle.loads(pickle.dumps(timeline))):
        assert list(copy) == ERAS and list(copy.ends()) == ["early", "late"]
        assert list(copy.between("middle", "late")) == ERAS[1:]
    assert list(timeline.movers("affluence"))[:2] == ["early", "late"]
    drawn = drawn_text(el.plot.trace(timeline.project(["class"], ["affluence"])))
    assert [text for text in drawn if text in ERAS] == ERAS


@pytest.mark.parametrize("labels", [[9, 10.5], pd.to_datetime(["1999-12-31", "2000-01-01"])])
def test_numbers_and_dates_sort(small, labels):
    assert list(el.Timeline(dict.fromkeys(labels[::-1], small))) == list(labels)


def test_a_twin_takes_the_order_of_the_real_periods(small):
    twin = el.Timeline(dict.fromkeys(ERAS[::-1], small))
    assert list(el.Timeline(dict.fromkeys(ERAS, small), twin).twin) == ERAS


@pytest.mark.parametrize(
    "meta",
    [
        {"era": pd.Categorical(np.repeat(ERAS, 40), ERAS, ordered=True)},
        {"era": pd.Categorical(np.repeat(ERAS, 40), ERAS)},
        {"era": np.repeat(ERAS[::-1], 40), "year": np.arange(2020, 1900, -1)},
        {
            "era": pd.Categorical(np.repeat(ERAS, 40)),
            "date": pd.date_range("2020-01-01", periods=120),
        },
    ],
)
def test_groups_of_a_corpus_follow_their_categories_or_their_dates(meta):
    corpus = planted.corpus(120, **meta)
    assert list(el.train_timeline(corpus, planted.RECIPE, "era").ends()) == ["early", "late"]
    assert list(el.shuffled(corpus, planted.RECIPE, "era", n=3).timelines[0]) == ERAS


@pytest.mark.parametrize(
    "dates", [{}, {"year": np.arange(120) % 40 + 1980}, {"year": [2000] * 120}]
)
def test_without_an_order_groups_are_scored_but_a_change_is_asked_about(dates, tmp_path):
    timeline = el.train_timeline(
        planted.corpus(120, era=np.repeat(ERAS, 40), **dates), planted.RECIPE, "era"
    )
    assert len(timeline.trace(planted.leans)) == 6
    timeline.save(tmp_path)
    for copy in (timeline, el.load_timeline(tmp_path), pickle.loads(pickle.dumps(timeline))):
        for call in (
            copy.ends,
            copy.movers,
            lambda c=copy: change(c),
            lambda c=copy: c.between(*ERAS[:2]),
        ):
            with pytest.raises(ValueError, match="in which order"):
                call()
    assert list(el.Timeline({name: timeline[name] for name in ERAS}).ends()) == ["early", "late"]
