import pandas as pd
from playwright.sync_api import expect

import embedlab as el
from tests.helpers import AWKWARD, assert_code_reproduces, drawn_text
from tests.lab import START, ask, redraw_time


def test_every_control_changes_the_result_and_the_code_follows(starter):
    explorer = el.explore.axes(starter, ["golf", "boxing"], ["affluence", "purity"])
    first, second = explorer.editors
    for control, name, value in [
        (first.ticks, "unticked", ["rich/poor"]),
        (second.ticks, "unticked", ["sin", "pure"]),
        (second.negative, "value", "filthy, sin\nlewd"),
        (explorer.method, "value", "svm"),
        (explorer.words, "value", "opera, rap"),
    ]:
        before = explorer.result
        setattr(control, name, value)
        assert not explorer.result.equals(before) and not explorer.message.value
        assert_code_reproduces(explorer, space=starter)


def test_the_reliability_follows_each_edit(starter):
    explorer = el.explore.axes(starter, ["golf"], ["affluence", "gender"])
    first = explorer.panel.value
    explorer.editors[0].ticks.unticked = ["rich/poor"]
    unticked = explorer.panel.value
    explorer.method.value = "svm"
    assert len({first, unticked, explorer.panel.value}) == 3
    explorer.editors[0].ticks.unticked, explorer.method.value = [], "default"
    assert explorer.panel.value == first


def test_a_bad_edit_keeps_the_last_good_view(starter):
    explorer = el.explore.axes(starter, ["golf"], "affluence")
    before = explorer.result
    explorer.editors[0].positive.value = "rich"
    assert "one length" in explorer.message.value
    pd.testing.assert_frame_equal(explorer.result, before)
    explorer.editors[0].paired.value = False
    explorer.words.value = "golf, tenis"
    assert "tennis" in explorer.message.value and explorer.result.loc["tenis"].isna().all()


def test_new_poles_take_new_names(starter):
    explorer = el.explore.axes(starter, ["golf"], "purity")
    explorer.editors[0].positive.value, explorer.editors[0].negative.value = "hot", "cold"
    assert list(explorer.result) == ["hot/cold"]


def test_awkward_words_stay_words(awkward):
    names = ['"+alert(1)+"\\', "a.b[0]"]
    axes = {
        names[0]: el.Anchors(AWKWARD[:4], AWKWARD[4:8]),
        names[1]: el.Anchors(AWKWARD[8:11], AWKWARD[11:]),
    }
    explorer = el.explore.axes(awkward, AWKWARD, axes)
    assert list(explorer.result.index) == AWKWARD
    assert_code_reproduces(explorer, space=awkward)
    for chart in [
        el.plot.scatter(explorer.result),
        el.plot.projection(explorer.result, names[0]),
        el.plot.projection(el.project_intervals(awkward, AWKWARD, axes), names[1]),
    ]:
        assert {word for word in AWKWARD if len(word) < 15} <= set(drawn_text(chart))


def test_charts_name_the_poles(starter):
    table = el.project(starter, ["golf", "opera"], ["affluence", el.axis(starter, "gender").flip()])
    assert {"← poor", "rich →", "masculine →"} <= set(drawn_text(el.plot.scatter(table)))
    assert "← feminine" in drawn_text(el.plot.projection(table, "gender"))


def test_the_explorer_in_jupyterlab(lab, starter):
    with lab.notebook(
        START, "e = el.explore.axes(space, ['golf', 'rap'], ['affluence']); e"
    ) as page:
        page.locator("[data-draws] canvas").wait_for()
        expect(page.get_by_text("56 of 56")).to_be_visible()
        redraw_time(page.get_by_label("rich/poor", exact=True))
        expect(page.get_by_text("54 of 54")).to_be_visible()
        redraw_time(page.get_by_label("Method"), "pca")
        fewer = el.axis(starter, el.Anchors.from_pairs(el.anchors("affluence").pairs[1:]), "pca")
        assert (
            ask(page, "e.result.iloc[0, 0]")
            == el.project(starter, ["golf", "rap"], [fewer]).iloc[0, 0]
        )
