import itertools
import subprocess
import sys

import numpy as np
import pytest
import vl_convert

import embedlab as el
from tests.helpers import AWKWARD, drawn_text


def test_awkward_words_are_drawn_as_text(awkward):
    hood = el.neighbourhood(awkward, "<b>", components=2)
    after = awkward["null"] | awkward["back\\"]
    for chart in [
        el.plot.neighbourhood(hood, clusters=hood.clusters(2)),
        el.plot.poles(hood, n=8),
        el.plot.similarities(awkward.similarities(AWKWARD)),
        el.plot.rejection(el.project(awkward, AWKWARD, [after, awkward["back\\"]]), "null"),
    ]:
        assert {word for word in AWKWARD if len(word) < 15} <= set(drawn_text(chart))


def test_the_variance_chart_shows_the_shares(starter):
    hood = el.neighbourhood(starter, "community")
    assert {f"{share:.1%}" for share in hood.explained} <= set(drawn_text(el.plot.explained(hood)))


def test_labels_on_the_map_do_not_overlap(starter):
    from PIL import ImageFont

    chart = el.plot.neighbourhood(el.neighbourhood(starter, "community"))
    marks = vl_convert.vegalite_to_scenegraph(chart.to_dict())["scenegraph"]["items"][0]["items"]
    labels = next(mark for mark in marks if mark.get("name") == "layer_3_marks")["items"]
    font = ImageFont.load_default(11)
    boxes = [
        (item["x"] + item["dx"], item["y"] + item["dy"], font.getlength(item["text"]))
        for item in labels
    ]
    assert len(boxes) > 40
    for (x, y, width), (u, v, other) in itertools.combinations(boxes, 2):
        assert abs(x - u) >= (width + other) / 2 or abs(y - v) >= 11


def test_a_rejection_chart_refuses_vectors_that_are_no_rejection(small):
    table = el.project(small, small.words, [small["cat"] - small["dog"], small["dog"]])
    with pytest.raises(ValueError, match="is not 'cat' with 'dog' rejected"):
        el.plot.rejection(table, "cat")


def test_only_setup_changes_altairs_settings():
    code = (
        "import altair, embedlab as el; el.plot, el.explore; print(altair.renderers.active);"
        "el.setup(); print(altair.renderers.active)"
    )
    names = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    np.testing.assert_equal(names, ["default", "embedlab"])
