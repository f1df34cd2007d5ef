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
    """Among `size` words. Where their frequency is unknown, the peers are a spread of all."""

    def __init__(self, frequency: np.ndarray | None, size: int, most: int = MOST_PEERS) -> None:
        self._size = size
        self._most = most
        # By rank, so that as many are rarer as commoner.
        self._rank = None if frequency is None else np.argsort(np.argsort(frequency, kind="stable"))

    def of(self, position: int) -> np.ndarray:
        if self._rank is None:
            return np.setdiff1d(
                np.arange(0, self._size, max(1, self._size // self._most)), position
            )
        count = min(self._most, max(FEWEST_PEERS, self._size // 10))
        return top(-np.abs(self._rank - self._rank[position]), count + 1)[1:]


def percentile(own: float, others: np.ndarray) -> float:
    """The percentage of the others that are lower. A tie counts as half."""
    if np.isnan(own) or not len(others := others[~np.isnan(others)]):
        return np.nan
    tied = np.isclose(others, own, rtol=1e-5, atol=0)
    return 100 * float(np.where(tied, 0.5, others < own).mean())


def standing(values: np.ndarray, peers: Sequence[np.ndarray], level: float) -> dict[str, Any]:
    """Columns that place each value among its peers'. `p_value` is two-sided."""
    names = ("baseline", "chance low", "chance high", "percentile", "p_value")
    table = np.full((len(values), len(names)), np.nan)
    for row, own, others in zip(table, values, peers, strict=True):
        if len(others := others[~np.isnan(others)]) and not np.isnan(own):
            p_value = min(1, 2 * Null(others).p_value(own), 2 * Null(-others).p_value(-own))
            row[:] = (
                np.median(others),
                *np.ravel(middle(others, level)),
                percentile(own, others),
                p_value,
            )
    return dict(zip(names, table.T, strict=True))
