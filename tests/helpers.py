import os
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
import vl_convert

import embedlab as el

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted((ROOT / "notebooks").glob("0[1-9]*.ipynb"))
VEGA = "application/vnd.vega.v5+json"

# Words that pandas, HTML, spreadsheets, Vega or Python could take for something else.
AWKWARD = [
    *["null", "nan", "<b>", "=1+1", "NA", "1", "a.b[0]", "it's", 'say "hi"', "back\\"],
    *["constructor", "__proto__", "<img src=x onerror=alert(1)>", "$x$", "日本語", "two words"],
]


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(f"CI may not skip: {reason}")
    pytest.skip(reason)


def need_encoder(name):
    try:
        el.contextual(name, el.read_corpus(["a"]))
    except (ModuleNotFoundError, el.DataUnavailableError):
        unavailable(f"it takes the extra 'contextual', and {name} in the hub's cache")


def drawn_text(chart):
    """Every piece of text in the rendered chart."""
    svg = ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict()))
    return [
        text for node in svg.iter("{http://www.w3.org/2000/svg}text") for text in node.itertext()
    ]


def assert_code_reproduces(explorer, **inputs):
    namespace = {"el": el, **inputs}
    exec(explorer.code, namespace)
    pd.testing.assert_frame_equal(namespace["result"], explorer.result)
    assert set(namespace) == {"el", "result", "__builtins__", *inputs}
    assert explorer.code.endswith("\nresult")


def drawn_colours(chart):
    """The colour of each dot in the rendered chart."""
    svg = ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict()))
    return [
        dot.get("fill")
        for group in svg.iter("{http://www.w3.org/2000/svg}g")
        if "mark-symbol role-mark" in group.get("class", "")
        for dot in group
    ]
