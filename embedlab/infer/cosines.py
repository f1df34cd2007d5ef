"""The cosine of a mean of few units, without the bias that their noise gives it."""

import numpy as np

from embedlab.infer.spread import jackknife_error


def mean_cosines(means: np.ndarray, towards: np.ndarray) -> np.ndarray:
    """Give the cosine of the units' mean with each unit row of `towards`.

    Noise lengthens a mean of few, which shrinks its cosines. So its squared length comes only from
    products of different units, whose noise cancels.
    """
    total = means.sum(axis=0, dtype=float)
    squares = np.einsum("ij,ij->i", means, means)
    return _cosines(towards @ total, total @ total - squares.sum(dtype=float), len(means))


def mean_cosine_errors(means: np.ndarray, towards: np.ndarray) -> np.ndarray:
    """Give the jackknife errors of `mean_cosines`, from leaving out each unit in turn."""
    total = means.sum(axis=0, dtype=float)
    squares = np.einsum("ij,ij->i", means, means).astype(float)
    products = (means @ np.vstack([total, towards]).T.astype(means.dtype)).astype(float)
    crossed = total @ total - 2 * products[:, 0] + 2 * squares - squares.sum()
    left_out = _cosines(towards @ total - products[:, 1:], crossed[:, None], len(means) - 1)
    return jackknife_error([left_out])


def _cosines(along: np.ndarray, crossed: np.ndarray, n: int) -> np.ndarray:
    """Divide a total of n units `along` an axis by its length, as `crossed` products tell it."""
    return along / np.sqrt(np.where(crossed > 0, crossed * n / (n - 1), np.nan))
