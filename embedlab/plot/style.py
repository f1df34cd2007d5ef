"""Colours and titles that all charts share."""

from typing import Any, NamedTuple

import altair as alt
import pandas as pd

from embedlab.core.results import recall
from embedlab.infer.verdicts import VERDICTS

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#555555"]
BLUE, ORANGE = PALETTE[:2]
INK, GREY = "#222222", "#999999"
# For each of the verdicts, and last for a row that has none. No group has these colours.
VERDICT_LOOKS: dict[str, list] = {
    "color": ["#3f007d", "#a56cd9", "#8c8c8c", INK],
    "shape": ["circle", "diamond", "cross", "square"],
    "opacity": [1, 0.6, 0.3, 1],
}
UNJUDGED = "not judged"
# Fonts of equal letter widths, which the placing of labels counts on.
FONT = "Helvetica, Arial, Liberation Sans, sans-serif"


class Ruler(NamedTuple):
    """What one direction of the chart measures, and what lies at each end."""

    name: str
    low: str = ""
    high: str = ""


def poles_of(result: Any) -> dict[str, tuple[str, str]]:
    """The high and low pole of each axis, where the result's numbers are scores on them."""
    record = recall(result)
    axes = record.axes if record.poles else {}
    return {name: axis.get("labels", ("", "")) for name, axis in axes.items()}


def ruler_of(result: Any, axis: str) -> Ruler:
    """Give an axis of a result, with the names of its poles where the result remembers them."""
    record = recall(result)
    if not record.poles or axis not in record.axes:
        return Ruler(str(axis))
    poles = map(record.poles.format, record.axes[axis].get("labels", [])[::-1])
    return Ruler(record.measure.format(axis=axis), *poles)


def measure_of(result: Any) -> str:
    """Say what a result's numbers are, whichever axis they are on."""
    return recall(result).measure.format(axis="the axis")


def verdict_looks(verdicts: pd.Series, in_colour: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """How an interval and its dot show their verdict. Where colours are taken, they fade instead."""
    shown = [*VERDICTS, UNJUDGED] if verdicts.eq(UNJUDGED).any() else list(VERDICTS)

    def look(channel: str) -> dict[str, Any]:
        scale = alt.Scale(domain=shown, range=VERDICT_LOOKS[channel][: len(shown)])
        legend = alt.Legend(title=None, orient="top")
        return {channel: {"field": "verdict", "type": "nominal", "scale": scale, "legend": legend}}

    line = look("color" if in_colour else "opacity")
    return line, line | look("shape")


def title(text: str, *notes: str) -> alt.TitleParams:
    return alt.TitleParams(text, subtitle=list(notes), anchor="start", fontSize=14, offset=10)


def number_tip(field: str, title: str | None = None) -> alt.Tooltip:
    """Charts hold numbers in full, so that each is rounded once, where it is shown."""
    return alt.Tooltip(f"{field}:Q", title=title or field, format=".3f")


def shorten(text: str, most: int = 28) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
