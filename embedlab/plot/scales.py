"""Charts of a learned scale."""

import altair as alt
import pandas as pd

from embedlab.dimensions.scales import Scale
from embedlab.plot.style import PALETTE, title


def learning_curve(scale: Scale) -> alt.Chart:
    """The correlation with people's ratings as paradigm words are added."""
    names = {"train_r": "training words", "test_r": "test words"}
    steps = scale.paradigms.rename(columns=names).reset_index()
    data = steps.melt(["order", "word"], list(names.values()), "series", "r")
    data = data.assign(r=data["r"].round(4))
    ceiling = steps[["order"]].assign(
        word="", series="ridge regression, test words", r=round(scale.ridge_r, 4)
    )
    series = [*names.values(), "ridge regression, test words"]
    return (
        alt.Chart(
            pd.concat([data, ceiling]),
            width=460,
            height=260,
            title=title(f"Learning {scale.axis.name}"),
        )
        .mark_line()
        .encode(
            alt.X("order:Q", title="Paradigm words so far"),
            alt.Y("r:Q", title="Correlation with the ratings", scale=alt.Scale(zero=False)),
            alt.Color(
                "series:N",
                scale=alt.Scale(domain=series, range=PALETTE),
                legend=alt.Legend(title=None, orient="bottom-right", labelLimit=200),
            ),
            tooltip=["order:Q", "word:N", "r:Q"],
        )
    )
