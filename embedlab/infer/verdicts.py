"""The one verdict on a result, which tables, charts, sentences and findings all show."""

from typing import Any

import numpy as np
import pandas as pd

VERDICTS = ("clear", "ordinary", "unclear")
CLEAR, ORDINARY, UNCLEAR = VERDICTS
BAND = ["chance low", "chance high"]


def verdict(found: Any, beyond_placebo: Any = True) -> np.ndarray:
    """Name the verdict. A result that is `found` is clear, unless a placebo gets as much."""
    return np.where(found, np.where(beyond_placebo, CLEAR, ORDINARY), UNCLEAR)


def has_width(table: pd.DataFrame) -> np.ndarray:
    """Mark the intervals that have a width.

    An interval of no width says that nothing was varied, and not that all is certain.
    """
    low, high = (table[end].to_numpy(float) for end in ("low", "high"))
    return (high > low) & ~np.isclose(low, high, rtol=1e-6, atol=0)


def excludes_zero(table: pd.DataFrame) -> np.ndarray:
    return has_width(table) & ((table["low"] > 0) | (table["high"] < 0)).to_numpy()


def chance_band(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray] | None:
    """Give the ends of the range that a placebo gets, if the table has one."""
    if BAND[1] in table:
        return table[BAND[0]].to_numpy(float), table[BAND[1]].to_numpy(float)
    if "chance" in table:
        reach = table["chance"].to_numpy(float)
        return -reach, reach
    return None
