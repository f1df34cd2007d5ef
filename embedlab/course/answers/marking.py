"""Comparing a student's value with the expected one."""

from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.vector import Vector, cosine


class NotYet(Exception):
    """A wrong answer. The message is a hint."""


def expect(condition: Any, hint: str) -> None:
    if not condition:
        raise NotYet(hint)


def expect_same(answer: Any, expected: Any, hint: str) -> None:
    expect(_same(answer, expected), hint)


def _same(answer: Any, expected: Any) -> bool:
    """Compare vectors by their direction, tables whatever their order, and numbers closely."""
    if isinstance(expected, Vector):
        return cosine(answer, expected) > 1 - 1e-9
    if isinstance(expected, pd.DataFrame | pd.Series):
        try:
            pd.testing.assert_frame_equal(
                pd.DataFrame(answer),
                pd.DataFrame(expected),
                check_like=True,
                check_dtype=False,
                check_frame_type=False,
                atol=1e-6,
            )
        except AssertionError:
            return False
        return True
    return np.shape(answer) == np.shape(expected) and np.allclose(answer, expected, atol=1e-6)
