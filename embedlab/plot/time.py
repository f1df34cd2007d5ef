"""Lines over periods."""

import altair as alt
import pandas as pd

from embedlab.infer.repeats import as_numbers
from embedlab.infer.table import value_column
from embedlab.plot.style import GREY, PALETTE, layered, poles_of, ruler_of, shorten, title
from embedlab.plot.uncertainty import BAND, notes_of, with_band

MOST_LINES, MOST_PANELS = 24, 24


def trace(
    table: pd.DataFrame | pd.Series,
    heading: str = "Change over time",
    floor: pd.DataFrame | None = None,
) -> alt.LayerChart | alt.ConcatChart:
    """Any result with periods as the first level of its index. `floor` is drawn behind it in grey.

    Series with intervals or a floor get a panel each. A gap is a period that was left blank.
    """
    value = value_column(table)
    rows = with_band(table if value else as_numbers(table).to_frame("estimate"), floor)
    data = rows.filter(["low", "high", *BAND, "anchors"]).assign(
        estimate=rows[value or "estimate"].to_numpy()
    )
    data = data.round(4).reset_index(drop=True)
    if data["estimate"].isna().all():
        raise ValueError("There is nothing to draw: every period is blank.")
    periods, *levels = (rows.index.get_level_values(n) for n in range(rows.index.nlevels))
    varying = [level.astype(str) for level in levels if level.nunique() > 1]
    banded = "low" in data or BAND[1] in data
    split = len(varying) if banded else max(len(varying) - 1, 0)
    for name, parts in (("panel", varying[:split]), ("line", varying[split:])):
        # Vega groups lines by this value, and fails on "constructor" without the trailing space.
        data[name] = [" · ".join(key) + " " for key in zip(*parts, strict=True)] if parts else ""
    if data["line"].nunique() > MOST_LINES or data["panel"].nunique() > MOST_PANELS:
        raise ValueError(f"This chart takes up to {MOST_LINES} series. Select some rows first.")
    numeric = pd.api.types.is_numeric_dtype(periods)
    data["period"] = periods.astype(float if numeric else str)

    ticks = sorted(set(data["period"]))
    across = alt.X("period:O", sort=None, title=None, axis=alt.Axis(labelAngle=-30))
    if numeric:
        axis = alt.Axis(
            format="d", values=ticks[:: 1 + len(ticks) // (6 if split else 13)], labelFlush=False
        )
        across = alt.X(
            "period:Q", title=None, axis=axis, scale=alt.Scale(zero=False, nice=False, padding=12)
        )
    base = alt.Chart().encode(across)

    def up(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title=None, scale=alt.Scale(zero=False))

    legend = alt.Legend(title=None, labelLimit=240) if data["line"].nunique() > 1 else None
    order = list(dict.fromkeys(data["line"]))
    colour = alt.Color("line:N", scale=alt.Scale(domain=order, range=PALETTE), legend=legend)
    # Past eight lines the colours repeat, and the shapes tell them apart.
    shapes = [("circle", "square", "triangle")[n // len(PALETTE)] for n in range(len(order))]
    shape = alt.Shape("line:N", scale=alt.Scale(domain=order, range=shapes), legend=legend)
    layers = []
    if BAND[1] in data:
        layers.append(base.mark_area(color="#dddddd").encode(up("chance low"), y2="chance high:Q"))
    if data.filter(["estimate", "low", "chance low"]).min(axis=None) < 0 and "baseline" not in rows:
        layers.append(alt.Chart().mark_rule(color=GREY).encode(y=alt.datum(0)))
    if "low" in data:
        layers.append(base.mark_rule().encode(up("low"), y2="high:Q", color=colour))
    tooltip = [
        f"{name}:{'N' if name == 'line' else 'Q'}"
        for name in ("line", "estimate", "anchors")
        if name in data
    ]
    layers.append(base.mark_line().encode(up("estimate"), colour))
    layers.append(
        base.mark_point(filled=True, opacity=1, size=40).encode(
            up("estimate"), colour, shape, tooltip=tooltip
        )
    )

    notes = [*notes_of(table, floor), *_directions(table, levels), *_anchor_note(data)]
    if not split:
        return layered(*layers, data=data, width=520, height=280, title=title(heading, *notes))
    panels = [
        layered(
            *layers,
            data=part,
            width=215,
            height=140,
            title=alt.Title(shorten(name, 34), fontSize=11),
        )
        for name, part in data.groupby("panel", sort=False)
    ]
    chart = alt.ConcatChart(concat=panels, columns=3, title=title(heading, *notes))
    return chart.resolve_scale(x="shared", y="shared")


def _directions(table: pd.DataFrame | pd.Series, levels: list[pd.Index]) -> list[str]:
    """What up and down mean, for scores on axes."""
    shown = {name for level in levels if level.name != "word" for name in level}
    rulers = [ruler_of(table, name) for name in poles_of(table) if name in shown]
    return [f"Up is {ruler.high}; down is {ruler.low}." for ruler in rulers[:4] if ruler.high]


def _anchor_note(data: pd.DataFrame) -> list[str]:
    if "anchors" not in data:
        return []
    counts = data["anchors"][data["estimate"].notna()]
    span = " to ".join(map(str, dict.fromkeys([counts.min(), counts.max()])))
    return [f"Axes rest on {span} pairs or words a pole; hover for each."]
