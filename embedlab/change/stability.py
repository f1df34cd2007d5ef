"""Whether words keep their scores from one period to another."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from embedlab.change.period_axes import built_in, count_anchors
from embedlab.core.guards import warn_dropped
from embedlab.core.linalg import top
from embedlab.core.record import Step, merged, resting_on
from embedlab.core.results import attach
from embedlab.dimensions.axes import Definitions
from embedlab.learn.ensemble import Model, whole

COMMON_WORDS = 50_000
STABILITY = Step(
    "stability",
    f"We correlated the scores of up to {COMMON_WORDS:,} common words between each two periods.",
    measure="Correlation of scores",
)


def commonest(frequency: np.ndarray | None, size: int, n: int) -> np.ndarray:
    """Give the rows of the n commonest of `size` words.

    Where frequencies are unknown, take the first, since most models list words in that order.
    """
    return np.arange(min(size, n)) if frequency is None else top(frequency, n)


def stability(periods: Mapping[Any, Model], defined: Definitions) -> pd.Series:
    """Correlate the common words' scores on each axis between each two periods."""
    scores = {}
    records = []
    for period, model in periods.items():
        space = whole(model)
        rows = commonest(space.log_frequency, len(space), COMMON_WORDS)
        axes = built_in(space, defined)
        columns = {axis.name: space._cosines(axis)[rows] for axis in axes}
        scores[period] = pd.DataFrame(columns, space._index(rows)).reindex(columns=list(defined))
        records.append(resting_on([space], axes).after(STABILITY))
    correlations = {
        (later, name, since): scores[since][name].corr(scores[later][name], min_periods=3)
        for name in defined
        for since, later in itertools.combinations(periods, 2)
    }
    _, notes = count_anchors(periods, defined)
    if notes:
        warn_dropped("\n".join(notes))
    result = pd.Series(correlations, name="r").rename_axis(["period", "axis", "since"])
    return attach(result, merged(records))
