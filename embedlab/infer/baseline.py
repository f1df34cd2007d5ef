"""A word's standing among words of like frequency, since scores follow frequency."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from embedlab.core.linalg import top
from embedlab.infer.null import Null
from embedlab.infer.spread import middle

FEWEST_PEERS = 50
MOST_PEERS = 500


class Peers:
    """Words of like frequency among `size` words, or a spread of all if frequency is unknown."""

    def __init__(self, frequency: np.ndarray | None, size: int, most: int = MOST_PEERS) -> None:
        self._size = size
        self._most = most
        # Peers go by rank, so that as many are rarer as commoner.
        self._rank = None if frequency is None else np.argsort(np.argsort(frequency, kind="stable"))

    def of(self, position: int) -> np.ndarray:
        """Give the positions of the peers of the word at this position."""
        if self._rank is None:
            step = max(1, self._size // self._most)
            return np.setdiff1d(np.arange(0, self._size, step), position)
        count = min(self._most, max(FEWEST_PEERS, self._size // 10))
        return top(-np.abs(self._rank - self._rank[position]), count + 1)[1:]


def percentile(value: float, others: np.ndarray) -> float:
    """Give the percentage of the others that are lower than the value. A tie counts as half."""
    others = others[~np.isnan(others)]
    if np.isnan(value) or not len(others):
        return np.nan
    tied = np.isclose(others, value, rtol=1e-5, atol=0)
    return 100 * float(np.where(tied, 0.5, others < value).mean())


def standing(values: np.ndarray, peers: Sequence[np.ndarray], level: float) -> dict[str, Any]:
    """Give columns that place each value among its peers' values. `p_value` is two-sided."""
    names = ("baseline", "chance low", "chance high", "percentile", "p_value")
    table = np.full((len(values), len(names)), np.nan)
    for row, value, others in zip(table, values, peers, strict=True):
        others = others[~np.isnan(others)]
        if len(others) and not np.isnan(value):
            p_value = min(1, 2 * Null(others).p_value(value), 2 * Null(-others).p_value(-value))
            low, high = np.ravel(middle(others, level))
            row[:] = np.median(others), low, high, percentile(value, others), p_value
    return dict(zip(names, table.T, strict=True))
