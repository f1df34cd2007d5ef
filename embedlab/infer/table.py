"""Textbook statistics that several measures share."""

from typing import Any

import numpy as np


def t_interval(estimate: Any, error: Any, freedom: Any, level: float = 0.95) -> tuple[Any, Any]:
    """estimate ± t · standard error; NaN without a degree of freedom."""
    from scipy.special import stdtrit

    reach = stdtrit(np.asarray(freedom, dtype=float), (1 + level) / 2) * error
    return estimate - reach, estimate + reach
