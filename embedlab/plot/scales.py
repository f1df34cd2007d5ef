"""Charts of a learned scale."""

from __future__ import annotations

import altair as alt
import pandas as pd

from embedlab.dimensions.scales import Scale
from embedlab.plot.figures import layered
from embedlab.plot.style import PALETTE, number_tip, title


def learning_curve(scale: Scale) -> alt.LayerChart:
    """Draw how a scale's agreement with the ratings grows as anchors are added.

    Parameters
    ----------
    scale : Scale
        The result of `el.learn_scale`.

    Returns
    -------
    altair chart
        Its `save` writes PNG, PDF or SVG.

    Examples
    --------
    >>> chart = el.plot.learning_curve(el.learn_scale(el.load("starter"), el.ratings("glasgow")))
    """
    names = {"train_r": "training words", "test_r": "test words"}
    steps = scale.paradigms.rename(columns=names).reset_index()
    data = steps.melt(["order", "word"], list(names.values()), "series", "r")
    ridge = "ridge regression, test words"
    ceiling = steps[["order"]].assign(word="", series=ridge, r=scale.ridge_r)
    colour = alt.Color("series:N").scale(domain=[*names.values(), ridge], range=PALETTE)
    lines = alt.Chart(pd.concat([data, ceiling])).encode(
        alt.X("order:Q", title="Paradigm words so far"),
        alt.Y("r:Q", title="Correlation with the ratings").scale(zero=False),
        colour.legend(title=None, orient="bottom-right", labelLimit=200),
        tooltip=["order:Q", "word:N", number_tip("r")],
    )
    return layered(
        lines.mark_line(),
        width=460,
        height=260,
        title=title(f"Learning {scale.axis.name}"),
        description=f"The correlation with the ratings reaches {scale.train_r:z.2f} for training "
        f"words, and {scale.test_r:z.2f} for test words.",
    )
