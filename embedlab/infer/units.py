"""Regression with errors over units, such as authors, whose rows are not independent.

Each unit counts once. Its part of a coefficient's error is that of CR2 (Bell & McCaffrey 2002), and
the test is the wild cluster bootstrap-t (Cameron, Gelbach & Miller 2008).
"""

import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from embedlab.core.linalg import blocks
from embedlab.core.record import Step
from embedlab.infer.null import Null

FLIPS = 999
# How many numbers of the outcomes are held at once.
BLOCK_NUMBERS = 3_000_000
# Up to this many units, their products with one another are fewer than those with the flips.
FEW_UNITS = 400
ROUNDING = 1e-7
OVER_UNITS = Step(
    sentence="Each {unit} counted once, and standard errors are cluster-robust (CR2; Bell & McCaffrey 2002).",
    cites=["Bell & McCaffrey (2002)"],
)
BOOTSTRAP = Step(
    sentence=f"Tests are wild cluster bootstrap-t tests with {FLIPS} flips (Cameron, Gelbach & Miller "
    "2008), with an extrapolated tail beyond them, adjusted by Holm's (1979) method.",
    cites=["Cameron, Gelbach & Miller (2008)", "Holm (1979)"],
)


def averaging(codes: np.ndarray, outcomes: np.ndarray, rows: np.ndarray | None = None) -> Any:
    """Make a sparse matrix that averages the `rows` of `outcomes` that share a code, from 0 up."""
    from scipy.sparse import csr_array

    sizes = np.bincount(codes)
    rows = np.arange(len(codes)) if rows is None else rows
    # The shares take the outcomes' type, or SciPy would copy them.
    shares = (1 / sizes[codes]).astype(np.result_type(outcomes, np.float32))
    return csr_array((shares, (codes, rows)), (len(sizes), len(outcomes)))


def unit_means(
    outcomes: np.ndarray, units: np.ndarray, rows: np.ndarray | None = None
) -> np.ndarray:
    """Average the outcomes, or these `rows` of them, within each unit."""
    return averaging(np.unique(units, return_inverse=True)[1], outcomes, rows) @ outcomes


class Size(NamedTuple):
    """A term's squared length less what noise adds, the error of that, and the raw length.

    `along` is the variance of the coefficients in their own direction, and `se_of_none` the error
    that the estimate would have if the term had no effect.
    """

    estimate: float
    se: float
    raw: float
    along: float
    se_of_none: float


class Test(NamedTuple):
    """A test's result. To pass, the raw squared length must exceed `critical` times the noise."""

    p_value: float
    critical: float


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
        self._order = order = np.lexsort((*design.T, units))
        new_unit = np.diff(units[order], prepend=np.inf) != 0
        new_cell = new_unit | np.diff(design[order], axis=0, prepend=np.inf).any(axis=1)
        self._cells = new_cell.cumsum() - 1
        self._starts = np.append(np.flatnonzero(new_unit[new_cell]), new_cell.sum())
        sizes = np.diff(self._starts)
        self.units = len(sizes)
        self._roots = np.repeat(sizes, sizes)[:, None] ** -0.5
        self._x = design[order][new_cell] * self._roots
        self._basis, triangle = np.linalg.qr(self._x)
        self._solve = np.linalg.inv(triangle)
        self._corrected_hat = self._corrected(self._basis @ self._solve.T)
        self._fit([(self._averaging(outcomes, rows), outcomes)])

    def _averaging(self, outcomes: np.ndarray, rows: np.ndarray | None) -> Any:
        """Make the sparse matrix that averages these `rows` of the outcomes within each cell."""
        rows = self._order if rows is None else rows[self._order]
        return averaging(self._cells, outcomes, rows)

    def _fit(self, summands: list[tuple[Any, np.ndarray]]) -> None:
        """Fit the cells' outcomes, which are a sum of averages, and are kept only if they are few."""
        self._summands = summands
        self._width = summands[0][1].shape[1]
        small = len(self._x) * self._width <= 4 * BLOCK_NUMBERS
        self._y = self._averaged(None) if small else None
        self._fitted: Any = sum(self._basis[cells].T @ y for cells, _, y in self._blocks())
        self.coefficients = self._solve @ self._fitted

    def beside(self, outcomes: np.ndarray, rows: np.ndarray | None) -> tuple["Regression", ...]:
        """Give the same regression of other outcomes, and that of our outcomes less those."""
        other = copy.copy(self)
        difference = copy.copy(self)
        means = self._averaging(outcomes, rows)
        other._fit([(means, outcomes)])
        difference._fit([*self._summands, (-means, outcomes)])
        return other, difference

    def _averaged(self, cells: slice | None) -> np.ndarray:
        """Compute the weighted outcomes of these cells, or of all."""
        first, *others = (
            (means if cells is None else means[cells]) @ outcomes
            for means, outcomes in self._summands
        )
        return sum(others, first) * self._roots[cells or slice(None)]

    def _alike_units(self) -> Iterator[np.ndarray]:
        """Yield the units that have equally many cells, as a row of cells for each unit."""
        sizes = np.diff(self._starts)
        for size in np.unique(sizes):
            yield self._starts[:-1][sizes == size, None] + np.arange(size)

    def _corrected(self, hat: np.ndarray) -> np.ndarray:
        """Multiply each unit's stretch of `hat`, which is X(X′X)⁻¹, by (I − P_gg)^(−1/2), in place."""
        for cells in self._alike_units():
            basis = self._basis[cells]
            if cells.shape[1] == 1:
                left = np.ones((len(basis), 1, 1))
                singular = np.linalg.norm(basis, axis=2)
            else:
                left, singular, _ = np.linalg.svd(basis, full_matrices=False)
            # Where a unit alone decides the fit, it leaves no residual to scale.
            rest = 1 - singular**2
            gain = np.where(rest > 1e-9, rest, np.inf)[..., None] ** -0.5 - 1
            hat[cells] += left @ (gain * (left.mT @ hat[cells]))
        return hat

    def _blocks(self) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Yield whole units at a time: their cells, where each starts, and the cells' outcomes."""
        step = max(1, BLOCK_NUMBERS // max(self._width, FLIPS) * self.units // len(self._x))
        for block in blocks(self.units, step):
            starts = self._starts[block.start : block.stop + 1]
            cells = slice(starts[0], starts[-1])
            y = self._averaged(cells) if self._y is None else self._y[cells]
            yield cells, starts - starts[0], y

    def _parts(self, term: list[int]) -> Iterator[np.ndarray]:
        """Yield, in blocks, a row for each unit: its part of the error of the term's coefficients."""
        for cells, starts, y in self._blocks():
            residuals = y - self._basis[cells] @ self._fitted
            parts = _unit_sums(self._corrected_hat[cells][:, term], residuals, starts)
            yield parts.reshape(len(parts), -1)

    def errors(self, column: int) -> np.ndarray:
        """Give the standard error of this column's coefficient on each outcome."""
        return np.sqrt(sum((parts**2).sum(axis=0) for parts in self._parts([column])))

    def products(self) -> np.ndarray:
        """Give the dot product of each two columns' coefficients, less what noise adds.

        It holds all residuals at once, so it suits few rows.
        """
        y = self._averaged(None) if self._y is None else self._y
        residuals = y - self._basis @ self._fitted
        noise = np.zeros_like(self._corrected_hat)
        for cells in self._alike_units():
            alike = residuals[cells]
            noise[cells] = alike @ alike.mT @ self._corrected_hat[cells]
        return self.coefficients @ self.coefficients.T - self._corrected_hat.T @ noise

    def estimate(self, term: list[int]) -> float:
        """Give the `estimate` of `size` alone, which is quicker."""
        noise = sum(np.vdot(parts, parts) for parts in self._parts(term))
        return float((self.coefficients[term] ** 2).sum() - noise)

    def size(self, term: list[int]) -> Size:
        """Measure the squared length of the term's coefficients, less what noise adds."""
        coefficients = self.coefficients[term].ravel()
        noise = 0.0
        fourth = 0.0
        along = 0.0
        few = self.units <= len(coefficients)
        kept = []
        gram = np.zeros(())
        for parts in self._parts(term):
            squares = (parts**2).sum(axis=1)
            noise += squares.sum()
            fourth += squares @ squares
            along += ((parts @ coefficients) ** 2).sum()
            if few:
                kept.append(parts)
            else:
                gram = gram + parts.T @ parts
        if few:
            whole = np.vstack(kept)
            gram = whole @ whole.T
        crossed = max((gram**2).sum() - fourth, 0)
        raw = float(coefficients @ coefficients)
        se = np.sqrt(4 * max(along - crossed, 0) + 2 * crossed)
        return Size(raw - noise, se, raw, along / raw if raw else 0.0, np.sqrt(2 * crossed))

    def test(
        self,
        term: list[int],
        generator: np.random.Generator,
        level: float = 0.95,
        outcomes: slice = slice(None),
    ) -> Test:
        """Test whether the term has no effect on these outcomes, by flipping units' residuals."""
        fitted = self._fitted[:, outcomes]
        other_terms = np.linalg.qr(np.delete(self._basis.T @ self._x, term, axis=1))[0]
        restricted = other_terms @ (other_terms.T @ fitted)
        # Outcomes that are all alike leave only rounding, which a test would take for an effect.
        if np.linalg.norm(fitted - restricted) <= ROUNDING * np.linalg.norm(fitted):
            return Test(1.0, np.inf)
        statistics = np.log(self._flipped(term, restricted, generator, outcomes))
        observed = statistics[0]
        # Few units have few ways to flip. Each way counts once, and the data's own is no other.
        distinct = np.unique(statistics.round(9))
        null = Null(distinct[np.abs(distinct - observed) > 1e-6])
        return Test(null.p_value(observed), np.exp(null.critical(level)))

    def _flipped(
        self,
        term: list[int],
        restricted: np.ndarray,
        generator: np.random.Generator,
        outcomes: slice,
    ) -> np.ndarray:
        """Give the raw squared length over the noise: of the data, and then of each flip.

        `restricted` is the fit without the term. A refit is linear in the signs, so all flips
        together are a few matrix products.
        """
        leverage = _unit_sums(self._corrected_hat[:, term], self._basis, self._starts)
        overlap = np.einsum("gcp,gcq->pq", leverage, leverage)
        few = self.units <= FEW_UNITS
        # Among many units single precision is ample, and twice as fast.
        precision: Any = np.float64 if few else np.float32
        sums: Any = 0
        kept = []
        total = 0.0
        done = 0
        for cells, starts, y in self._blocks():
            rest = y[:, outcomes] - self._basis[cells] @ restricted
            parts = _unit_sums(self._corrected_hat[cells][:, term], rest, starts)
            refit = _unit_sums(self._basis[cells], rest, starts)
            change = overlap @ refit - 2 * leverage[done : done + len(parts)].mT @ parts
            total += np.vdot(parts, parts)
            done += len(parts)
            shares = np.hstack([self._solve[term] @ refit, refit, change], dtype=precision)
            shares = shares.reshape(len(parts), -1)
            if few:
                kept.append(shares)
            else:
                sums += _signs(len(parts), generator, precision) @ shares
        ends = np.cumsum([len(term), len(overlap)]) * restricted.shape[1]
        coefficients, refit, change = np.hsplit(np.vstack(kept) if few else sums, ends)
        if few:
            signs = _signs(self.units, generator, precision)
            lengths = np.vecdot(signs @ (coefficients @ coefficients.T), signs)
            noise = total + np.vecdot(signs @ (refit @ change.T), signs)
        else:
            lengths = np.vecdot(coefficients, coefficients).astype(float)
            noise = total + np.vecdot(refit, change)
        return np.maximum(lengths, 1e-300) / np.maximum(noise, 1e-12 * total + 1e-300)


def _signs(units: int, generator: np.random.Generator, precision: Any) -> np.ndarray:
    """Draw a sign for each flip and unit. The first row leaves the data as they are."""
    signs = np.ones((FLIPS + 1, units), precision)
    signs[1:] -= 2 * generator.integers(2, size=(FLIPS, units), dtype=np.int8)
    return signs


def _unit_sums(weights: np.ndarray, values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Sum the weighted values of each unit's cells, once for each column of `weights`."""
    from scipy.sparse import csc_array

    cells, columns = weights.shape
    units = len(starts) - 1
    if cells == units:
        return weights[:, :, None] * values[:, None, :]
    rows = np.repeat(np.arange(units), np.diff(starts))[:, None] * columns + np.arange(columns)
    entries = weights.ravel(), rows.ravel(), np.arange(cells + 1) * columns
    return (csc_array(entries, (units * columns, cells)) @ values).reshape(units, columns, -1)
