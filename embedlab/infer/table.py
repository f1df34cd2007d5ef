"""The one table in which every estimate is given with its uncertainty."""

from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import probability

# What the column of values may be called.
VALUES = ("estimate", "difference", "distance")


def interval_table(
    estimate: Any,
    se: Any,
    n: Any,
    over: str,
    *,
    index: Any = None,
    level: float = 0.95,
    freedom: Any = None,
    bounds: tuple[Any, Any] | None = None,
    within: tuple[float, float] = (-np.inf, np.inf),
    p_value: Any = None,
    value: str = "estimate",
) -> pd.DataFrame:
    """`low` and `high` are estimate ± t · se on `freedom` degrees (n − 1 by default), unless
    `bounds` gives them. They are cut to the possible values, `within`. `over` names what n counts.
    """
    from scipy.special import stdtrit

    probability(level)
    estimate, se = np.atleast_1d(np.asarray(estimate, dtype=float)), np.asarray(se, dtype=float)
    if bounds is None:
        freedom = np.asarray(n) - 1 if freedom is None else freedom
        reach = stdtrit(np.asarray(freedom, dtype=float), (1 + level) / 2) * se
        bounds = estimate - reach, estimate + reach
    low, high = (np.clip(np.asarray(bound, dtype=float), *within) for bound in bounds)
    columns = {value: np.clip(estimate, *within), "se": se, "low": low, "high": high, "n": n}
    table = pd.DataFrame(
        {name: np.broadcast_to(cells, estimate.shape).copy() for name, cells in columns.items()},
        index,
    ).assign(over=over)
    if p_value is not None:
        p_value = np.atleast_1d(np.asarray(p_value, dtype=float))
        table = table.assign(p_value=p_value, p_adjusted=holm(p_value))
    return table


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's (1979) adjustment for making several tests. A blank is no test.

    >>> holm(np.array([0.01, np.nan, 0.04, 0.03])).tolist()
    [0.03, nan, 0.06, 0.06]
    """
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def value_column(table: Any) -> str | None:
    """The name of the column of values, if this is a table of estimates."""
    columns = table.columns if isinstance(table, pd.DataFrame) else ()
    return next((name for name in VALUES if name in columns), None)
