"""A row for each estimate, with its interval and what chance gives."""

import altair as alt
import pandas as pd

from embedlab.core.guards import quoted
from embedlab.core.record import attach, recall
from embedlab.plot.style import BLUE, FONT, INK, PALETTE, Ruler, layered, ruler_of, shorten, title

MOST_ROWS = 300
WIDTH = 460


def projection(
    table: pd.DataFrame, axis: str | None = None, groups: pd.Series | dict | None = None
) -> alt.LayerChart:
    """Words on one axis, from `el.project`, `el.project_intervals` or `runs.estimate`.

    `groups` gives each word a label to colour it by.
    """
    long = table.index.nlevels == 2 and "estimate" in table
    names = list(table.index.unique(1) if long else table.columns)
    if axis is None and len(names) == 1:
        axis = names[0]
    if axis is None or axis not in names:
        raise ValueError(f"Name the axis to draw: one of {quoted(names)}.")
    rows = table.xs(axis, level=1) if long else table[[axis]].set_axis(["estimate"], axis=1)
    rows = rows[~rows.index.duplicated()].sort_values("estimate", ascending=False)
    if groups is not None:
        rows = rows.assign(group=rows.index.map(groups))
    return dots(rows, ruler_of(table, axis), f"Words on {axis}", interval_notes(table))


def intervals(
    table: pd.DataFrame, heading: str = "Estimates", floor: pd.DataFrame | None = None
) -> alt.LayerChart:
    """Any table with `estimate`, `low` and `high`, such as `el.angle_intervals` gives.

    `floor`, with the same index and its own `low` and `high`, is drawn behind it in grey.
    """
    if "estimate" not in table:
        raise ValueError(f"Expected a column 'estimate', but found {quoted(table.columns)}.")
    table = with_floor(table, floor)
    names = [" · ".join(map(str, key)) if isinstance(key, tuple) else key for key in table.index]
    return dots(table.set_axis(names), Ruler("Estimate"), heading, interval_notes(table))


def with_floor(rows: pd.DataFrame, floor: pd.DataFrame | None) -> pd.DataFrame:
    if floor is None:
        return rows
    band = floor.reindex(rows.index)
    if band["low"].isna().all():
        raise ValueError(
            "The floor has no value for any row of this result. Is it of the same measure?"
        )
    record = recall(rows)
    record["settings"]["chance"] = recall(floor)["settings"].get("chance", "random words")
    return attach(rows.assign(**{"chance low": band["low"], "chance": band["high"]}), record)


def interval_notes(table: pd.DataFrame) -> list[str]:
    settings, notes = recall(table)["settings"], []
    if "over" in settings:
        notes.append(f"Lines: {settings['level']:.0%} intervals over {settings['over']}.")
    if "chance" in table:
        notes.append(f"Grey: what {settings.get('chance', 'random anchors')} give.")
    return [" ".join(notes)] if notes else []


def dots(rows: pd.DataFrame, ruler: Ruler, heading: str, notes: list[str]) -> alt.LayerChart:
    """`rows` has `estimate`, and may have `low` and `high`, `group`, and `chance`, with
    `chance low` where the band is not centred on zero."""
    if blank := list(rows.index[rows["estimate"].isna()]):
        notes = [*notes, f"No value: {shorten(quoted(blank, 4), 75)}."]
    rows = rows.dropna(subset="estimate")
    if not 0 < len(rows) <= MOST_ROWS:
        raise ValueError(f"This chart takes 1 to {MOST_ROWS} rows with a value, not {len(rows):,}.")
    data = rows.filter(["estimate", "low", "high", "chance", "group"]).round(4)
    data = data.assign(name=rows.index.astype(str)).reset_index(drop=True)

    base = alt.Chart(data).encode(
        alt.Y(
            "name:N",
            scale=alt.Scale(domain=list(data["name"])),
            title=None,
            axis=alt.Axis(grid=True, ticks=False, labelLimit=300),
        )
    )
    across = alt.Axis(title=None, tickCount=7, grid=False, labelFlush=False)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", axis=across)

    layers = []
    if "chance" in data:
        data["floor"] = rows.get("chance low", -rows["chance"]).round(4).to_numpy()
        layers.append(base.mark_bar(color="#e3e3e3", height=15).encode(x("floor"), x2="chance:Q"))
    layers.append(alt.Chart(pd.DataFrame({"zero": [0]})).mark_rule(color=INK).encode(x("zero")))
    colour: alt.Color | alt.ColorValue = alt.ColorValue(BLUE)
    if "group" in data:
        legend = alt.Legend(title=None, orient="top", labelLimit=260)
        colour = alt.Color("group:N", sort=None, scale=alt.Scale(range=PALETTE), legend=legend)
    if "low" in data:
        layers.append(base.mark_rule(strokeWidth=2).encode(x("low"), x2="high:Q", color=colour))
    tooltip = ["name:N", *(f"{field}:Q" for field in ("estimate", "low", "high") if field in data)]
    layers.append(
        base.mark_circle(size=60, opacity=1).encode(x("estimate"), color=colour, tooltip=tooltip)
    )
    return layered(
        *layers, _captions(ruler), width=WIDTH, height=alt.Step(15), title=title(heading, *notes)
    )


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
