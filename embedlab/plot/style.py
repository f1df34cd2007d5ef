"""Colours and titles that all charts share."""

from typing import Any, NamedTuple

import altair as alt

from embedlab.core.record import recall

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#555555"]
BLUE, ORANGE = PALETTE[:2]
INK, GREY = "#222222", "#999999"
# Fonts of equal letter widths, which the placing of labels counts on.
FONT = "Helvetica, Arial, Liberation Sans, sans-serif"


class Ruler(NamedTuple):
    """What one direction of the chart measures, and what lies at each end."""

    name: str
    low: str = ""
    high: str = ""


def ruler_of(result: Any, axis: str) -> Ruler:
    """An axis of a result, with the names of its poles where the result remembers them."""
    high, low = recall(result)["axes"].get(axis, {}).get("labels", ("", ""))
    return Ruler(f"Cosine with {axis}" if high else str(axis), low, high)


def title(text: str, *notes: str) -> alt.TitleParams:
    return alt.TitleParams(text, subtitle=list(notes), anchor="start", fontSize=14, offset=10)


def layered(*layers: Any, **properties: Any) -> alt.LayerChart:
    return alt.LayerChart(layer=list(layers), **properties)


def shorten(text: str, most: int = 28) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
