"""Telling a covariate from the passage of time.

Language drifts, so any covariate that drifts too seems to move it. The remedy is to compare only
texts of one short stretch of time, and to count each stretch once. A smooth curve of time as a
control is not enough, since neighbouring years stay alike around the curve.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

MOST_STRETCHES = 16
# Fewer dates in a stretch leave too little to compare, and fewer units too few ways to flip.
DATES_IN_A_STRETCH = 3
AMPLE_UNITS = 10


def is_time(values: pd.Series, times: np.ndarray) -> bool:
    """Tell whether the values only restate the date.

    Numbers do if they only rise or only fall with it, and labels if each is one stretch of dates.
    """
    dated = np.flatnonzero(~np.isnan(times))
    order = dated[np.argsort(times[dated], kind="stable")]
    # Numbered as they first appear, labels rise unless one comes back.
    are_labels = isinstance(values.dtype, pd.CategoricalDtype)
    ordered = values.iloc[order]
    steps = np.diff(pd.factorize(ordered)[0] if are_labels else ordered.to_numpy(float))
    if not steps.any() or steps[np.diff(times[order]) == 0].any():
        return False
    return bool((steps >= 0).all() or (steps <= 0).all())


def is_dated(columns: np.ndarray, times: np.ndarray) -> bool:
    """Tell whether most rows have a date, and among those both dates and these columns vary."""
    dated = ~np.isnan(times)
    if dated.mean() < 0.5:
        return False
    return bool(np.ptp(times[dated]) and np.ptp(columns[dated], axis=0).any())


class WithinTime(NamedTuple):
    """A design for the dated `rows`, with a constant for each stretch. `term` is its last columns,
    and empty if nothing is left of it within the stretches."""

    design: np.ndarray
    units: np.ndarray
    rows: np.ndarray
    term: list[int]


def within_time(
    design: np.ndarray, term: list[int], units: np.ndarray, times: np.ndarray
) -> WithinTime:
    """Make a design that tests the term only within short stretches of time."""
    rows = np.flatnonzero(~np.isnan(times))
    distinct, dates = np.unique(times[rows], return_inverse=True)
    count = len(distinct)
    if count >= AMPLE_UNITS:
        count = min(MOST_STRETCHES, count // DATES_IN_A_STRETCH)
    stretches = dates * count // len(distinct)
    if count >= AMPLE_UNITS:
        units = stretches
    elif len(distinct) >= AMPLE_UNITS:
        units = dates
    else:
        units = units[rows]
    design = design[rows]
    columns = np.hstack([np.eye(count)[stretches], np.delete(design, term, 1), design[:, term]])
    kept = independent(columns)
    tested = list(range(kept[: -len(term)].sum(), kept.sum()))
    return WithinTime(columns[:, kept], units, rows, tested)


def scaled_triangle(matrix: np.ndarray) -> Any:
    """Give R of the QR decomposition of the matrix, with its columns scaled to length one."""
    lengths = np.linalg.norm(matrix, axis=0)
    return np.linalg.qr(matrix / np.where(lengths > 0, lengths, 1), mode="r")


def independent(matrix: np.ndarray) -> np.ndarray:
    """Mark the columns that do not follow from those before them."""
    kept = np.abs(scaled_triangle(matrix).diagonal()) > 1e-7
    return np.pad(kept, (0, matrix.shape[1] - len(kept)))
