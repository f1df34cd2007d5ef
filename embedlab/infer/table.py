"""The one table in which every estimate is given with its uncertainty."""

from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import probability
from embedlab.infer.null import risk
from embedlab.infer.verdicts import chance_band, excludes_zero, has_width, verdict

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
    value: str = "estimate",
    chance: Any = None,
    baseline: Any = None,
    p_value: Any = None,
    p_placebo: Any = None,
    p_within_time: Any = None,
) -> pd.DataFrame:
    """Build the table of these estimates, with their errors, intervals and any verdicts.

    `low` and `high` are estimate ± t · se on `freedom` degrees (n − 1 by default), unless
    `bounds` gives them. They are cut to the possible values, `within`. `over` names what n counts.

    A placebo or a test adds the verdict. `chance` is how far from zero a placebo gets, and
    `baseline` what it gets on average. `p_value` tests against zero, and `p_placebo` against the
    placebo. The table shows the larger of the two.
    """
    probability(level)
    estimate = np.array(estimate, dtype=float, ndmin=1)
    se = np.asarray(se, dtype=float)
    if bounds is None:
        freedom = np.asarray(n) - 1 if freedom is None else freedom
        reach = t_quantile(freedom, level) * se
        bounds = estimate - reach, estimate + reach
    low, high = (np.clip(np.asarray(bound, dtype=float), *within) for bound in bounds)
    columns = {value: np.clip(estimate, *within), "se": se, "low": low, "high": high, "n": n}
    columns = {name: np.broadcast_to(cells, estimate.shape) for name, cells in columns.items()}
    table = pd.DataFrame(columns, index).assign(over=over)
    if chance is not None:
        table["chance"] = np.asarray(chance, float)
    if baseline is not None:
        table["baseline"] = np.asarray(baseline, float)
    if p_value is not None or p_placebo is not None:
        return _tested(table, level, p_value, p_placebo, p_within_time)
    return table if chance is None else judged(table)


def t_quantile(freedom: Any, level: float) -> Any:
    """Give how many standard errors an interval reaches to each side."""
    from scipy.special import stdtrit

    return stdtrit(np.asarray(freedom, dtype=float), (1 + probability(level)) / 2)


def judged(table: pd.DataFrame, passes: Any = True, beyond_placebo: Any = True) -> pd.DataFrame:
    """Add a verdict from the table's intervals, from any range of chance, and from these tests."""
    found = excludes_zero(table) & passes
    if band := chance_band(table):
        values = table[value_column(table)].to_numpy(float)
        found &= ~np.isnan(band[1])
        beyond_placebo = beyond_placebo & ((values < band[0]) | (values > band[1]))
    return table.assign(verdict=verdict(found, beyond_placebo))


def _tested(
    table: pd.DataFrame, level: float, p_zero: Any, p_placebo: Any, p_within_time: Any
) -> pd.DataFrame:
    """Add the p-values, their adjustment for the table's many tests, and the verdict."""
    larger = np.max([np.asarray(p, float) for p in (p_zero, p_placebo) if p is not None], axis=0)
    table = table.assign(p_value=larger, p_adjusted=holm(larger))
    beyond = (table["p_adjusted"] <= risk(level)).to_numpy()
    if p_zero is None:
        # Zero is no yardstick here, so a value may stand out with an interval that includes it.
        found = ~np.isnan(larger) & (excludes_zero(table) | (beyond & has_width(table)))
        return table.assign(verdict=verdict(found, beyond))
    passes = holm(np.asarray(p_zero, float)) <= risk(level)
    if "baseline" in table:
        low, high, baseline = table[["low", "high", "baseline"]].to_numpy().T
        # With enough text, even "the" passes the test against its placebo, by a hair.
        beyond = beyond & np.where(low > 0, low > baseline, high < baseline)
    if p_within_time is not None:
        table["p_within_time"] = np.asarray(p_within_time, float)
        # Only the rows that got this far could become false findings.
        passes &= ~(holm(np.where(passes, p_within_time, np.nan)) > risk(level))
    return judged(table, passes, beyond)


def holm(p_values: np.ndarray) -> np.ndarray:
    """Adjust p-values for making several tests (Holm 1979). A blank is no test.

    >>> holm(np.array([0.01, np.nan, 0.04, 0.03])).tolist()
    [0.03, nan, 0.06, 0.06]
    """
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def value_column(table: Any) -> str | None:
    """Give the name of the column of values, or None if this is no table of estimates."""
    columns = table.columns if isinstance(table, pd.DataFrame) else ()
    return next((name for name in VALUES if name in columns), None)
