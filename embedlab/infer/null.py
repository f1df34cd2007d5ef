"""A p-value from values that chance gives, such as those of flipped signs or of other words."""

import numpy as np

# The tail is fitted to the highest twentieth of the values, or to this many.
FEWEST_IN_TAIL = 10


def risk(level: float) -> float:
    """Give 1 − level, without the rounding that would put 0.1 above the risk of 90%."""
    return round(1 - level, 12)


class Null:
    """A value's p is its rank among `values`, from the top.

    A rank cannot fall below one in their number, which a table of many tests could never pass. So
    beyond the highest value, p falls as fast as the highest values thin out.
    """

    def __init__(self, values: np.ndarray) -> None:
        self._values = np.sort(values)[::-1]
        self._top = self._values[0] if len(values) else np.inf
        self._tail = max(FEWEST_IN_TAIL, len(values) // 20)
        self._excess = np.inf
        if len(values) > self._tail:
            excesses = self._values[: self._tail] - self._values[self._tail]
            # The highest counts twice: a value that lies beyond it has come at least that far.
            self._excess = (excesses.sum() + excesses[0]) or np.inf

    def p_value(self, value: float) -> float:
        rank = (1 + np.count_nonzero(self._values >= value)) / (1 + len(self._values))
        # An exponential tail whose scale is only estimated is a Lomax distribution.
        return float(rank * (1 + max(value - self._top, 0) / self._excess) ** -self._tail)

    def critical(self, level: float) -> float:
        """Give what a value must exceed for its p to pass at this level."""
        ranks = risk(level) * (1 + len(self._values))
        if ranks >= 1:
            return self._values[int(ranks) - 1]
        return self._top + self._excess * (ranks ** (-1 / self._tail) - 1)
