"""Regression with errors over units, such as authors, whose rows are not independent.

Each unit counts once. Its part of a coefficient's error is that of CR2 (Bell & McCaffrey 2002), and
the test is the wild cluster bootstrap-t (Cameron, Gelbach & Miller 2008).
"""

from typing import NamedTuple

import numpy as np

from embedlab.core.linalg import blocks
from embedlab.infer.spread import jackknife_error

FLIPS = 999
BLOCK_SIGNS = 4_000_000


def sums_by(codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The sum of the rows with each code from 0 up, in float64."""
    from scipy.sparse import csc_array

    total = np.zeros((codes.max(initial=-1) + 1, rows.shape[1]))
    for block in blocks(len(rows), 50_000):
        present, own = np.unique(codes[block], return_inverse=True)
        total[present] += csc_array((np.ones(len(own)), own, np.arange(len(own) + 1))) @ rows[block]
    return total


def unit_means(rows: np.ndarray, units: np.ndarray) -> np.ndarray:
    _, codes, sizes = np.unique(units, return_inverse=True, return_counts=True)
    return sums_by(codes, rows) / sizes[:, None]


class Size(NamedTuple):
    """A coefficient's squared length, less what noise adds, and the error of that."""

    estimate: float
    se: float


class Regression:
    """Least squares of each column of `outcomes` on `design`. `units` has a code for each row."""

    def __init__(self, design: np.ndarray, outcomes: np.ndarray, units: np.ndarray) -> None:
        # A cell is the rows of one unit that share their covariates. Cells come sorted by unit.
        cells, cell = np.unique(np.column_stack([units, design]), axis=0, return_inverse=True)
        _, self._starts, self._units, sizes = np.unique(
            cells[:, 0], return_index=True, return_inverse=True, return_counts=True
        )
        roots = sizes[self._units, None] ** -0.5
        self._x, self._y = cells[:, 1:] * roots, unit_means(outcomes, cell.ravel()) * roots
        self._basis, self._hat = np.linalg.qr(self._x)[0], np.linalg.pinv(self._x)
        self._corrected_hat = self._corrected(sizes)
        self.units, self.coefficients = len(sizes), self._hat @ self._y

    def _corrected(self, sizes: np.ndarray) -> np.ndarray:
        """Each unit's stretch of the rows of (X′X)⁻¹X′, times (I − P_gg)^(−1/2)."""
        corrected = np.empty_like(self._hat.T)
        for size in np.unique(sizes):
            cells = self._starts[sizes == size, None] + np.arange(size)
            left, singular, _ = np.linalg.svd(self._basis[cells], full_matrices=False)
            # Where a unit alone decides the fit, it leaves no residual to scale.
            rest = 1 - singular**2
            gain = np.where(rest > 1e-9, rest, np.inf)[..., None] ** -0.5 - 1
            own = self._hat.T[cells]
            corrected[cells] = own + left @ (gain * (left.mT @ own))
        return corrected.T

    def _by_unit(self, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return np.add.reduceat(weights[:, None] * rows, self._starts)

    def _parts(self, term: int) -> np.ndarray:
        return self._by_unit(self._corrected_hat[term], self._y - self._x @ self.coefficients)

    def errors(self, term: int) -> np.ndarray:
        """The standard error of the term's coefficient on each outcome."""
        return np.sqrt((self._parts(term) ** 2).sum(axis=0))

    def size(self, term: int) -> Size:
        parts, b = self._parts(term), self.coefficients[term]
        own = (parts**2).sum(axis=1)
        gram = parts @ parts.T if len(parts) < len(b) else parts.T @ parts
        crossed = max((gram**2).sum() - (own**2).sum(), 0)
        variance = 4 * max(((parts @ b) ** 2).sum() - crossed, 0) + 2 * crossed
        return Size(b @ b - own.sum(), np.sqrt(variance))

    def test(self, term: int, generator: np.random.Generator) -> float:
        """The p-value of no effect, from flipping the signs of whole units' residuals."""
        others = np.linalg.qr(np.delete(self._x, term, axis=1))[0]
        rest = self._y - others @ (others.T @ self._y)
        if len(rest) < rest.shape[1]:
            # Only products between rows matter, and this narrower matrix has the same.
            rest = np.transpose(np.linalg.qr(rest.T, mode="r"))
        # A flip is linear in these sums, so no flip needs a fit of its own.
        shares = self._by_unit(self._hat[term], rest)
        own = self._by_unit(self._corrected_hat[term], rest)
        leverage = self._by_unit(self._corrected_hat[term], self._basis)
        fitted = np.stack([self._by_unit(column, rest) for column in self._basis.T])
        total, overlap = (own**2).sum(), leverage.T @ leverage

        def statistic(signs: np.ndarray) -> np.ndarray:
            refit, pull = signs @ fitted, (signs * leverage.T[:, None]) @ own
            noise = total + ((np.tensordot(overlap, refit, 1) - 2 * pull) * refit).sum(axis=(0, 2))
            return ((signs @ shares) ** 2).sum(axis=1) / np.maximum(noise, 1e-12 * total + 1e-300)

        observed, beyond = statistic(np.ones((1, self.units)))[0], 0
        for block in blocks(FLIPS, max(1, BLOCK_SIGNS // self.units)):
            signs = generator.choice([-1.0, 1.0], (block.stop - block.start, self.units))
            beyond += int((statistic(signs) >= observed * (1 - 1e-9)).sum())
        return (beyond + 1) / (FLIPS + 1)


def mean_cosines(means: np.ndarray, towards: np.ndarray) -> np.ndarray:
    """The cosine of the units' mean with each unit row of `towards`.

    Noise lengthens a mean of few, which shrinks its cosines. So its squared length comes only from
    products of different units, whose noise cancels.
    """
    total = means.sum(axis=0, keepdims=True)
    return _cosines(total, np.array([(means**2).sum()]), len(means), towards)[0]


def mean_cosine_errors(means: np.ndarray, towards: np.ndarray) -> np.ndarray:
    own = (means**2).sum(axis=1)
    without_each = _cosines(means.sum(axis=0) - means, own.sum() - own, len(means) - 1, towards)
    return jackknife_error([without_each])


def _cosines(totals: np.ndarray, own: np.ndarray, n: int, towards: np.ndarray) -> np.ndarray:
    squares = ((totals**2).sum(axis=1) - own) * n / (n - 1)
    return totals @ towards.T / np.sqrt(np.where(squares > 0, squares, np.nan))[:, None]
