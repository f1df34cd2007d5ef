"""Regression with errors over units, such as authors, whose rows are not independent.

Each unit counts once. Its part of a coefficient's error is that of CR2 (Bell & McCaffrey 2002), and
the test is the wild cluster bootstrap-t (Cameron, Gelbach & Miller 2008).
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from embedlab.core.linalg import blocks

FLIPS = 999
# How many numbers of the outcomes are held at once.
BLOCK_NUMBERS = 3_000_000


def averaging(codes: np.ndarray, outcomes: np.ndarray, rows: np.ndarray | None = None) -> Any:
    """A sparse matrix that averages those `rows` of `outcomes` that share a code, from 0 up."""
    from scipy.sparse import csr_array

    sizes, rows = np.bincount(codes), np.arange(len(codes)) if rows is None else rows
    # In the outcomes' own type, or SciPy would copy them.
    shares = (1 / sizes[codes]).astype(np.result_type(outcomes, np.float32))
    return csr_array((shares, (codes, rows)), (len(sizes), len(outcomes)))


def unit_means(
    outcomes: np.ndarray, units: np.ndarray, rows: np.ndarray | None = None
) -> np.ndarray:
    return averaging(np.unique(units, return_inverse=True)[1], outcomes, rows) @ outcomes


class Size(NamedTuple):
    """A term's squared length less what noise adds, the error of that, and the raw length."""

    estimate: float
    se: float
    raw: float


class Regression:
    """Least squares of each column of `outcomes`, or of some of its `rows`, on `design`.

    `units` has a code for each row of the design. A term is a list of the design's columns.
    """

    def __init__(
        self,
        design: np.ndarray,
        outcomes: np.ndarray,
        units: np.ndarray,
        rows: np.ndarray | None = None,
    ) -> None:
        # A cell is the rows of one unit that share their covariates. Cells come sorted by unit.
        order = np.lexsort((*design.T, units))
        new_unit = np.diff(units[order], prepend=np.inf) != 0
        new_cell = new_unit | np.diff(design[order], axis=0, prepend=np.inf).any(axis=1)
        self._starts = np.append(np.flatnonzero(new_unit[new_cell]), new_cell.sum())
        sizes = np.diff(self._starts)
        self._roots = np.repeat(sizes, sizes)[:, None] ** -0.5
        self._x = design[order][new_cell] * self._roots
        self._outcomes, self.units = outcomes, len(sizes)
        self._averaging = averaging(
            new_cell.cumsum() - 1, outcomes, order if rows is None else rows[order]
        )
        self._basis, triangle = np.linalg.qr(self._x)
        self._solve = np.linalg.inv(triangle)
        self._corrected_hat = self._corrected(self._basis @ self._solve.T, sizes)
        self._fitted = sum(self._basis[cells].T @ y for cells, _, y in self._blocks())
        self.coefficients = self._solve @ self._fitted

    def _corrected(self, hat: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Each unit's stretch of X(X′X)⁻¹, times (I − P_gg)^(−1/2)."""
        for size in np.unique(sizes):
            cells = self._starts[:-1][sizes == size, None] + np.arange(size)
            own = self._basis[cells]
            if size == 1:
                left, singular = np.ones((len(own), 1, 1)), np.linalg.norm(own, axis=2)
            else:
                left, singular, _ = np.linalg.svd(own, full_matrices=False)
            # Where a unit alone decides the fit, it leaves no residual to scale.
            rest = 1 - singular**2
            gain = np.where(rest > 1e-9, rest, np.inf)[..., None] ** -0.5 - 1
            hat[cells] += left @ (gain * (left.mT @ hat[cells]))
        return hat

    @cached_property
    def _y(self) -> np.ndarray:
        return self._averaging @ self._outcomes * self._roots

    def _blocks(self) -> Iterator[tuple[slice, Any, np.ndarray]]:
        """Whole units at a time: their cells, how to sum rows by unit, and the cells' outcomes."""
        width, count = self._outcomes.shape[1], len(self._x)
        step = max(1, BLOCK_NUMBERS // max(width, FLIPS) * self.units // count)
        for block in blocks(self.units, step):
            starts = self._starts[block.start : block.stop + 1]
            cells = slice(starts[0], starts[-1])
            if count * width <= 4 * BLOCK_NUMBERS:
                y = self._y[cells]
            else:
                y = self._averaging[cells] @ self._outcomes * self._roots[cells]
            yield cells, _summing(starts - starts[0]), y

    def _parts(self, term: Sequence[int]) -> Iterator[np.ndarray]:
        """Each unit's part of the error of the term's coefficients, side by side."""
        for cells, by_unit, y in self._blocks():
            residuals = y - self._basis[cells] @ self._fitted
            yield np.hstack([by_unit(self._corrected_hat[cells, [n]] * residuals) for n in term])

    def errors(self, column: int) -> np.ndarray:
        """The coefficient's standard error on each outcome."""
        return np.sqrt(sum((parts**2).sum(axis=0) for parts in self._parts([column])))

    def size(self, term: Sequence[int]) -> Size:
        b, noise, fourth, along = self.coefficients[list(term)].ravel(), 0.0, 0.0, 0.0
        few, kept, gram = self.units <= len(b), [], np.zeros(())
        for parts in self._parts(term):
            own = (parts**2).sum(axis=1)
            noise, fourth, along = (
                noise + own.sum(),
                fourth + own @ own,
                along + ((parts @ b) ** 2).sum(),
            )
            if few:
                kept.append(parts)
            else:
                gram = gram + parts.T @ parts
        if few:
            gram = (whole := np.vstack(kept)) @ whole.T
        crossed = max((gram**2).sum() - fourth, 0)
        raw = float(b @ b)
        return Size(raw - noise, np.sqrt(4 * max(along - crossed, 0) + 2 * crossed), raw)

    def test(self, term: Sequence[int], generator: np.random.Generator) -> float:
        """The p-value of no effect, from flipping the signs of whole units' residuals.

        A refit is linear in the signs, so all flips together are a few matrix products.
        """
        term, size = list(term), self._x.shape[1]
        others = np.linalg.qr(np.delete(self._basis.T @ self._x, term, axis=1))[0]
        restricted = others @ (others.T @ self._fitted)
        # Among many units single precision is ample, and twice as fast.
        kind: Any = np.float32 if self.units > 100 else np.float64
        shape = (2, size, self._outcomes.shape[1])
        sums: Any = None
        total, overlap = 0.0, np.zeros((size, size))
        for cells, by_unit, y in self._blocks():
            rest, basis = y - self._basis[cells] @ restricted, self._basis[cells]
            weights = self._corrected_hat[cells][:, term].T[..., None]
            own = np.stack([by_unit(weight * rest) for weight in weights], axis=1)
            leverage = np.stack([by_unit(weight * basis) for weight in weights], axis=1)
            total, overlap = (
                total + (own**2).sum(),
                overlap + np.einsum("gcp,gcq->pq", leverage, leverage),
            )
            both = np.empty((len(own), *shape), kind)
            for n in range(size):
                both[:, 0, n] = by_unit(basis[:, [n]] * rest)
            both[:, 1] = leverage.mT @ own
            # The first row of signs leaves the data as they are.
            signs = np.ones((FLIPS + 1, len(own)), kind)
            signs[1:] -= 2 * generator.integers(2, size=(FLIPS, len(own)), dtype=np.int8)
            part = (signs @ both.reshape(len(own), -1)).reshape(-1, *shape)
            sums = part if sums is None else np.add(sums, part, out=sums)
        refit = np.vecdot(sums[:, 0, :, None], sums[:, 0, None])
        noise = (
            total
            + (overlap * refit).sum(axis=(1, 2))
            - 2 * np.einsum("fpd,fpd->f", sums[:, 0], sums[:, 1])
        )
        sizes = (self._solve[term].T @ self._solve[term] * refit).sum(axis=(1, 2))
        statistics = sizes / np.maximum(noise, 1e-12 * total + 1e-300)
        return float(np.mean(statistics >= statistics[0] * (1 - 1e-6)))


def _summing(starts: np.ndarray) -> Any:
    from scipy.sparse import csr_array

    if len(starts) - 1 == starts[-1]:
        return lambda rows: rows
    return csr_array((np.ones(starts[-1]), np.arange(starts[-1]), starts)).__matmul__
