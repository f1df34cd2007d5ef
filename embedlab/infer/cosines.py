"""The cosine of a mean of few units, without the bias that their noise gives it."""

import numpy as np

from embedlab.infer.spread import jackknife_error


def mean_cosines(means: np.ndarray, towards: np.ndarray) -> np.ndarray:
    """The cosine of the units' mean with each unit row of `towards`.

    Noise lengthens a mean of few, which shrinks its cosines. So its squared length comes only from
    products of different units, whose noise cancels.
    """
    total = means.sum(axis=0, dtype=float)
    own = np.einsum("ij,ij->i", means, means)
    return _cosines(towards @ total, total @ total - own.sum(dtype=float), len(means))


def mean_cosine_errors(means: np.ndarray, towards: np.ndarray) -> np.ndarray:
    total = means.sum(axis=0, dtype=float)
    own = np.einsum("ij,ij->i", means, means).astype(float)
    products = (means @ np.vstack([total, towards]).T.astype(means.dtype)).astype(float)
    crossed = total @ total - 2 * products[:, 0] + 2 * own - own.sum()
    return jackknife_error(
        [_cosines(towards @ total - products[:, 1:], crossed[:, None], len(means) - 1)]
    )


def _cosines(along: np.ndarray, crossed: np.ndarray, n: int) -> np.ndarray:
    return along / np.sqrt(np.where(crossed > 0, crossed * n / (n - 1), np.nan))
