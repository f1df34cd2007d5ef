"""Spaces that are compared build each axis from the anchors that they all have."""

import numpy as np
import pandas as pd
import pytest

import embedlab as el
from tests import planted

pytestmark = pytest.mark.filterwarnings("ignore::embedlab.DroppedWordsWarning")


@pytest.fixture(scope="module")
def debates():
    return el.load_timeline("un-debates")


def without(space, *words):
    return space.subset(word for word in space if word not in words)


def by_hand(spaces, name):
    pairs = el.anchors(name).pairs
    kept = [pair for pair in pairs if all(word in space for word in pair for space in spaces)]
    return el.Anchors.from_pairs(kept, name=name)


def test_an_anchor_that_is_not_shared_can_still_be_scored(debates):
    traced = debates.trace(lambda space: el.project(space, ["richest"], ["affluence"]))
    shared = by_hand(debates.values(), "affluence")
    expected = [el.project(space, ["richest"], [shared]).iloc[0, 0] for space in debates.values()]
    assert traced["affluence"].count() == 6
    np.testing.assert_allclose(traced["affluence"], expected)


def test_the_analysis_runs_once_in_each_period_on_all_its_words(debates):
    seen = []

    def analysis(space):
        seen.append((space.checksum, len(space)))
        return el.project(space, ["class"], ["affluence"])

    written = el.methods(debates.trace(analysis))
    assert seen == [(space.checksum, len(space)) for space in debates.values()]
    assert all(checksum in written for checksum, _ in seen)


def test_a_negated_axis_negates_the_change(debates):
    plain, negated = (
        debates.change(
            lambda s, axes, f=f: el.project(s, ["class"], [f(axes["affluence"])]), ["affluence"]
        )
        for f in (lambda axis: axis, lambda axis: -axis)
    )
    assert plain["estimate"].iloc[0] == pytest.approx(0.077, abs=5e-4)
    np.testing.assert_allclose(negated[["estimate", "se"]], plain[["estimate", "se"]] * [-1, 1])


def test_a_twin_rests_on_the_same_anchors_as_the_real_dates(debates):
    for analysis in (
        lambda timeline: timeline.project(["class"], ["affluence", "morality"]),
        lambda timeline: timeline.between(1970, 2012).angles(["affluence", "morality"]),
        lambda timeline: el.contrast(timeline[1990], timeline[2012], ["class"], ["affluence"]),
    ):
        counts = debates.beside_twin(analysis)["anchors"].unstack("dates")
        assert counts["real dates"].equals(counts["shuffled dates"])
        assert list(analysis(debates.twin)["anchors"]) == list(analysis(debates)["anchors"])
    own = debates.twin.project(["class"], ["affluence"], anchors="own")["anchors"]
    assert list(own) == [
        len(by_hand([space], "affluence").pairs) for space in debates.twin.values()
    ]


def test_the_real_dates_give_up_what_the_twin_lacks_only_beside_it(starter):
    space = el.load(starter, limit=30_000)
    timeline = el.Timeline({1: space}, twin=el.Timeline({1: without(space, "rich")}))
    both = timeline.beside_twin(lambda either: either.project(["golf"], ["affluence"]))
    assert both["estimate"].nunique() == 1
    assert (
        timeline.project(["golf"], ["affluence"])["anchors"].iloc[0] == both["anchors"].iloc[0] + 1
    )


def test_a_space_that_is_made_inside_the_analysis_shares_anchors_too(starter):
    space = el.load(starter, limit=30_000)
    timeline = el.Timeline({1: without(space, "rich", "wealth"), 2: space})
    for analysis in (
        lambda s: el.project(el.debias(s, s["tea"] - s["cup"]), ["golf"], ["affluence"]).iloc[0, 0],
        lambda s: el.project_intervals(s, ["golf"], ["affluence"])["se"].iloc[0],
        lambda s: el.check(s, "affluence").pairdir,
    ):
        first, second = timeline.trace(analysis)
        assert first == pytest.approx(second)


def test_random_axes_keep_their_words_in_a_comparison(debates):
    sizes = debates.trace(
        lambda space: min(len(a.words) for a in el.random_axes(space, "morality", 20))
    )
    assert set(sizes) == {2 * len(by_hand(debates.values(), "morality").pairs)}


def test_shuffles_use_no_anchor_that_a_real_group_lacks(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    texts = planted.texts(200)
    texts[100:] = [text.replace("a3 ", "a2 ").removesuffix("a3") for text in texts[100:]]
    corpus = el.read_corpus(pd.DataFrame({"text": texts, "year": [1990] * 100 + [2000] * 100}))
    control = el.shuffled(corpus, planted.RECIPE, by=10, n=3)
    assert all("a3" in space for timeline in control.timelines for space in timeline.values())
    counts = control.floor(
        lambda timeline: timeline.project(["target"], [planted.ANCHORS])["anchors"]
    )
    assert set(counts["chance"]) == {3}
    words = control.between(lambda a, _: len(el.axis(a, planted.ANCHORS).words))
    assert set(words["chance"]) == {7}
