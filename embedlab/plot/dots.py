"""A row for each estimate, with its interval and what chance gives."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from embedlab.infer.verdicts import BAND
from embedlab.plot.figures import layered
from embedlab.plot.style import (
    BLUE,
    FONT,
    GREY,
    INK,
    PALETTE,
    UNJUDGED,
    Ruler,
    number_tip,
    shorten,
    verdict_looks,
)

MOST_ROWS = 300
WIDTH = 460


def dots(
    values: pd.Series, table: pd.DataFrame | None, ruler: Ruler, groups: Any = None
) -> alt.LayerChart:
    """`table` may have, for each value, `low` and `high`, a BAND, a `baseline` and a `verdict`.

    `groups` colours the values. Those that share a label stand side by side.
    """
    data = pd.DataFrame({"name": values.index.astype(str), "value": values.to_numpy(float)})
    for column in ("low", "high", *BAND, "baseline"):
        if table is not None and column in table:
            data[column] = table[column].to_numpy(float)
    if table is not None and "verdict" in table:
        data["verdict"] = table["verdict"].fillna(UNJUDGED).to_numpy()
        # Groups that only repeat the rows' names leave the colours to the verdict.
        groups = None if np.array_equal(np.asarray(groups), data["name"]) else groups
    if groups is not None:
        data["group"] = np.asarray(groups)
    order = list(dict.fromkeys(data["group"].dropna())) if groups is not None else []
    data = data.dropna(subset="value")
    if data.empty:
        raise ValueError(
            "There is nothing to draw, since every row of the table is blank. Its words are unknown, "
            "or are used in too few texts. The warning that came with the table says which."
        )
    if len(data) > MOST_ROWS:
        raise ValueError(
            f"This chart takes up to {MOST_ROWS} rows, not {len(data):,}. Select some."
        )

    beside = groups is not None and data["name"].duplicated().any()
    names = alt.Axis(grid=not beside, ticks=False, labelLimit=300)
    scale = alt.Scale(domain=list(data["name"].unique()))
    base = alt.Chart(data).encode(alt.Y("name:N", scale=scale, title=None, axis=names))
    if beside:
        base = base.encode(alt.YOffset("group:N", scale=alt.Scale(domain=order)))
    across = alt.Axis(title=None, tickCount=7, grid=False, labelFlush=False)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", axis=across, scale=alt.Scale(zero=False))

    layers = []
    step = 11 if beside else 15
    if BAND[1] in data:
        layers.append(
            base.mark_bar(color="#e3e3e3", height=step).encode(x(BAND[0]), x2=f"{BAND[1]}:Q")
        )
    # Among words of like frequency, zero is not the neutral score.
    if table is None or "chance" in table or not {"baseline", BAND[1]} <= set(data):
        layers.append(alt.Chart(pd.DataFrame({"zero": [0]})).mark_rule(color=INK).encode(x("zero")))
    line, dot = _looks(data, order)
    if "low" in data:
        layers.append(base.mark_rule(strokeWidth=2).encode(x("low"), x2="high:Q", **line))
    if "baseline" in data:
        layers.append(base.mark_tick(color=GREY, size=step, thickness=3).encode(x("baseline")))
    tooltip = [
        "name:N",
        *(number_tip(field) for field in ("value", "low", "high", "baseline") if field in data),
        *(["verdict:N"] if "verdict" in data else []),
    ]
    points = base.mark_point(filled=True, size=90 if "verdict" in data else 70, opacity=1)
    layers.append(points.encode(x("value"), tooltip=tooltip, **dot))
    top, bottom = (data.loc[row] for row in (data["value"].idxmax(), data["value"].idxmin()))
    description = (
        f"A dot for each of {len(data)} values. The highest is {top['name']}, at {top['value']:z.2f}, "
        f"and the lowest {bottom['name']}, at {bottom['value']:z.2f}."
    )
    size = {"width": WIDTH, "height": alt.Step(step)}
    return layered(*layers, _captions(ruler), description=description, **size)


def _looks(data: pd.DataFrame, groups: list) -> tuple[dict[str, Any], dict[str, Any]]:
    """Of the intervals, and of the dots."""
    colour: Any = alt.ColorValue(BLUE)
    if groups:
        columns = 3 if max(len(str(group)) for group in groups) < 30 else 1
        legend = alt.Legend(title=None, orient="top", labelLimit=400, columns=columns)
        named = (data["name"] == data["group"]).all()
        scale = alt.Scale(domain=groups, range=PALETTE)
        colour = alt.Color("group:N", scale=scale, legend=None if named else legend)
    line, dot = verdict_looks(data["verdict"], not groups) if "verdict" in data else ({}, {})
    return {"color": colour} | line, {"color": colour} | dot


def _captions(ruler: Ruler) -> alt.Chart:
    texts = [
        ruler.low and f"← {shorten(ruler.low, 32)}",
        shorten(ruler.name, 70),
        ruler.high and f"{shorten(ruler.high, 32)} →",
    ]
    drop = [0, 15 if ruler.low else 0, 0]
    captions = pd.DataFrame(
        {"text": texts, "share": [0, 0.5, 1], "align": ["left", "center", "right"], "drop": drop}
    )
    return (
        alt.Chart(captions)
        .mark_text(
            x=alt.expr(f"datum.share * {WIDTH}"),
            y="height",
            dy=alt.expr("30 + datum.drop"),
            align=alt.expr("datum.align"),
            font=FONT,
            fontWeight=alt.expr("datum.align == 'center' ? 'normal' : 'bold'"),
        )
        .encode(text="text:N")
    )
