"""Charts of senses, and of taking one away."""

from __future__ import annotations

import altair as alt
import numpy as np
import pandas as pd

from embedlab.core.guards import quoted
from embedlab.plot.figures import layered
from embedlab.plot.style import INK, Ruler, number_tip, title
from embedlab.plot.wordmap import word_map, word_map_tables


def similarities(cosines: pd.DataFrame) -> alt.LayerChart:
    """Draw a heat map of cosines.

    Parameters
    ----------
    cosines : DataFrame
        The result of `space.similarities` or `el.angles`.

    Returns
    -------
    altair chart
        Its `save` writes PNG, PDF or SVG.

    Examples
    --------
    >>> chart = el.plot.similarities(el.load("starter").similarities(["tea", "coffee", "senate"]))
    """
    pairs = pd.MultiIndex.from_product(labels.astype(str) for labels in cosines.axes)
    cells = pairs.to_frame(index=False, name=["row", "column"])
    cells["cosine"] = cosines.to_numpy(float).ravel()
    colours = alt.Scale(scheme="blueorange", domain=[-1, 1], reverse=True)
    grid = alt.Chart(cells).encode(
        alt.X("column:N", sort=None, title=None).axis(labelAngle=-45),
        alt.Y("row:N", sort=None, title=None),
        tooltip=["row:N", "column:N", number_tip("cosine")],
    )
    layers = [grid.mark_rect().encode(alt.Color("cosine:Q", scale=colours, title="Cosine"))]
    roomy = max(cosines.shape) <= 12
    if roomy:
        text = grid.mark_text(color=alt.expr("abs(datum.cosine) > 0.7 ? 'white' : 'black'"))
        layers.append(text.encode(text=alt.Text("cosine:Q", format=".2f")))
    step = alt.Step(42 if roomy else 19)
    return layered(
        *layers,
        width=step,
        height=step,
        title=title("How alike each pair is"),
        description=f"A heat map of the cosines among {quoted(cosines.index, 12)}.",
    )


def rejection(table: pd.DataFrame, word: str) -> alt.LayerChart:
    """Draw a word before and after a sense is taken out of it, among other words.

    Parameters
    ----------
    table : DataFrame
        `el.project(space, words, [after, away])`, where `after` is the word without `away`. Those
        two are at right angles, so the picture is true.
    word : str
        The word, which must be among `words`.

    Returns
    -------
    altair chart
        Its `save` writes PNG, PDF or SVG.

    Examples
    --------
    >>> space = el.load("starter")
    >>> after, away = space["community"] | space["town"], space["town"]
    >>> table = el.project(space, ["community", "village"], [after, away])
    >>> chart = el.plot.rejection(table, "community")
    """
    if table.shape[1] != 2 or word not in table.index:
        raise ValueError(
            f"Expected el.project(space, words, [after, away]), with {word!r} in words."
        )
    after, away = map(str, table.columns)
    points = table.set_axis(["x", "y"], axis=1)
    x, y = points.loc[[word]].iloc[0]
    if not np.isclose(x**2 + y**2, 1, atol=1e-3):
        raise ValueError(f"The first column, {after!r}, is not {word!r} with {away!r} rejected.")
    points.loc[after] = x, 0.0
    points["chosen"] = points.index.isin([word, after])
    across, up = (Ruler(f"Cosine with {name}") for name in (after, away))
    tables = word_map_tables(points, across, up, bold=[word, after], include=[(0, 0), (1, 0)])

    ends = pd.DataFrame(
        {"x": [0, 0, x], "y": [0, 0, y], "x2": x, "y2": [y, 0, 0], "removed": [False, False, True]}
    )
    lines = alt.Chart(ends).encode(x="x:Q", y="y:Q", x2="x2:Q", y2="y2:Q")
    return layered(
        lines.mark_rule(color=INK, strokeDash=alt.expr("datum.removed ? [4, 4] : [1, 0]")),
        word_map(tables),
        title=title(f"“{word}” before and after rejection", "The dashed line is what is removed."),
    )
