"""Comparing a student's value with the expected one."""

from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.vector import Vector, cosine


class NotYet(Exception):
    """Its message is a hint."""


def expect(condition: Any, hint: str) -> None:
    if not condition:
        raise NotYet(hint)


def same(answer: Any, expected: Any) -> bool:
    """Vectors are the same if they point the same way, and tables whatever their order."""
    if isinstance(expected, Vector):
        return cosine(answer, expected) > 1 - 1e-9
    if isinstance(expected, pd.DataFrame | pd.Series):
        try:
            pd.testing.assert_frame_equal(
                *(pd.DataFrame(own) for own in (answer, expected)),
                check_like=True,
                check_dtype=False,
                check_frame_type=False,
                atol=1e-6,
            )
        except AssertionError:
            return False
        return True
    return np.shape(answer) == np.shape(expected) and np.allclose(answer, expected, atol=1e-6)
