"""Whether words keep their scores from one period to another."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from embedlab.change.period_axes import PeriodAxes
from embedlab.change.tracing import Period
from embedlab.core.guards import warn_dropped
from embedlab.core.linalg import top
from embedlab.core.record import attach
from embedlab.dimensions.axes import Axes
from embedlab.learn.ensemble import whole

COMMON_WORDS = 50_000


def commonest(frequency: np.ndarray | None, size: int, n: int) -> np.ndarray:
    """Where frequencies are unknown, the first words, which most models put in that order."""
    return np.arange(min(size, n)) if frequency is None else top(frequency, n)


def stability(periods: Mapping[Any, Period], axes: Axes, anchors: str) -> pd.Series:
    plan = PeriodAxes(periods, axes, anchors)
    scores = {}
    models = []
    for period in periods:
        space = whole(periods[period])
        rows = commonest(space.log_frequency, len(space), COMMON_WORDS)
        columns = {axis.name: space._cosines(axis)[rows] for axis in plan.built(space)}
        scores[period] = pd.DataFrame(columns, space._index(rows)).reindex(columns=plan.names)
        models.append(space._describe())
    table = {
        (later, name, since): scores[since][name].corr(scores[later][name], min_periods=3)
        for name in plan.names
        for since, later in itertools.combinations(periods, 2)
    }
    if plan.notes:
        warn_dropped("\n".join(plan.notes))
    result = pd.Series(table, name="r").rename_axis(["period", "axis", "since"])
    record = {"analysis": "stability", "models": models, "axes": plan.describe(), "settings": {}}
    return attach(result, record)
