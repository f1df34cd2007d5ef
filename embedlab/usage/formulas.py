"""A formula such as "party + C(era)" as a design matrix.

formulaic parses it and chooses the columns. It would also run any Python in a formula, so it is
only ever given columns and levels that we have named ourselves.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted, warn_dropped
from embedlab.infer.drift import scaled_triangle
from embedlab.usage.factors import Factor

MOST_COLUMNS = 300


class Part(NamedTuple):
    """A factor in a column of the design: a number, a level, or a level `against` the first."""

    factor: Factor
    code: int
    against: bool

    def name(self) -> str:
        if not self.factor.is_category:
            return self.factor.written
        level, first = self.sides()
        return f"{self.factor.written}: {level}" + f" − {first}" * self.against

    def sides(self) -> tuple[str, str]:
        """Name what a positive and a negative effect favour."""
        factor = self.factor
        if factor.is_category:
            return str(factor.levels[self.code]), str(factor.levels[0])
        return f"higher {factor.name}", f"lower {factor.name}"


class Contrast(NamedTuple):
    """A column of the design, which is the product of its parts."""

    parts: list[Part]
    term: str
    # The fewest units that it rests on, and who they are.
    support: int
    rarest: str

    @property
    def name(self) -> str:
        return " × ".join(part.name() for part in self.parts)


class Design:
    """A formula's design matrix, for the uses that have all its covariates.

    `matrix` has a constant, then a column for each of `contrasts`, and a row for each of `rows`.
    In an `even` design, a category's size does not depend on which of its levels comes first.
    """

    def __init__(self, formula: str, meta: pd.DataFrame, units: np.ndarray, even: bool) -> None:
        terms = _terms(formula)
        self._even = even
        written = dict.fromkeys(factor for term in terms for factor in term)
        self.factors = [Factor(name, meta) for name in written]
        table = pd.DataFrame({factor.written: factor.values(meta) for factor in self.factors})
        self.rows = np.flatnonzero(table.notna().all(axis=1))
        if lacking := {name: n for name, n in table.isna().sum().items() if n}:
            counts = ", ".join(f"{name} in {n:,}" for name, n in lacking.items())
            if not len(self.rows):
                raise ValueError(f"No use has all the covariates. Missing: {counts}.")
            warn_dropped(
                f"Left out {len(meta) - len(self.rows):,} of {len(meta):,} uses, for a missing "
                f"covariate: {counts}."
            )
        self.table = table.iloc[self.rows]
        self._units = units[self.rows]
        columns = dict.fromkeys(factor.column for factor in self.factors)
        self.meta = meta[list(columns)].iloc[self.rows]
        for factor in self.factors:
            factor.centre_on(self.meta, self._units)
        self.contrasts = [
            Contrast(parts, term, *self._support(parts)) for parts, term in self._columns(terms)
        ]
        self.matrix = self.matrix_of(self.meta)
        self._refuse_collinear()

    def _columns(self, terms: list[tuple[str, ...]]) -> Iterator[tuple[list[Part], str]]:
        """Yield each column's parts and its term. formulaic picks them, so that none is redundant."""
        from formulaic import model_matrix

        safe = {factor.written: f"f{n}" for n, factor in enumerate(self.factors)}
        counts = {
            factor.written: len(factor.levels) for factor in self.factors if factor.is_category
        }
        width = sum(np.prod([counts.get(name, 2) - 1 for name in term]) for term in terms)
        if width > MOST_COLUMNS:
            raise ValueError(
                f"This formula makes {width:,} contrasts, and the most is {MOST_COLUMNS}. Does "
                "a column have a value for each text?"
            )
        sample = {
            safe[name]: pd.Categorical([0], range(counts[name])) if name in counts else [0.0]
            for name in safe
        }
        formula = " + ".join(":".join(safe[name] for name in term) for term in terms)
        as_written = {frozenset(term): term for term in terms}
        for column in model_matrix(formula, pd.DataFrame(sample), context={}).columns[1:]:
            parts = [
                Part(self.factors[int(number)], int(code or 0), bool(against))
                for number, against, code in re.findall(r"f(\d+)(?:\[(T\.)?(\d+)\])?", column)
            ]
            names = tuple(part.factor.written for part in parts)
            yield parts, ":".join(as_written.get(frozenset(names), names))

    def _support(self, parts: list[Part]) -> tuple[int, str]:
        """Find the rarest cell that a column compares, and give its number of units and its name."""
        cells = [("", np.ones(len(self.rows), dtype=bool))]
        for factor, code, _ in parts:
            name = factor.written
            values = self.table[name]
            if factor.is_category:
                levels = dict.fromkeys([factor.levels[code], factor.levels[0]])
                options = [(f"{name} = {level}", (values == level).to_numpy()) for level in levels]
            else:
                # A number that few units differ in rests on those few.
                usual = values.groupby(self._units).first().mode().iloc[0]
                options = [(f"{name} other than {usual:g}", (values != usual).to_numpy())]
            cells = [
                (f"{cell} and {option}".removeprefix(" and "), in_cell & in_option)
                for cell, in_cell in cells
                for option, in_option in options
            ]
        return min((len(np.unique(self._units[rows])), name) for name, rows in cells)

    def matrix_of(self, meta: pd.DataFrame) -> np.ndarray:
        """Build the design for any texts. A missing covariate or an unknown level gives NaN."""
        matrix = np.ones((len(meta), 1 + len(self.contrasts)))
        coded = {}
        for column, contrast in zip(matrix.T[1:], self.contrasts, strict=True):
            for factor, code, against in contrast.parts:
                if (factor, against) not in coded:
                    coded[factor, against] = factor.coded(meta, against, self._even)
                column *= coded[factor, against][:, code]
        return matrix

    def _refuse_collinear(self) -> None:
        _, sizes, directions = np.linalg.svd(scaled_triangle(self.matrix))
        null = directions[np.count_nonzero(sizes > 1e-7) :]
        if len(null):
            mixed = np.abs(null[:, 1:]).max(axis=0) > 1e-5
            terms = dict.fromkeys(self.contrasts[column].term for column in np.flatnonzero(mixed))
            raise ValueError(
                f"These terms are collinear: {quoted(terms)}. In these uses one follows from the others, or a "
                "combination never occurs, so their effects cannot be told apart. Leave one out."
            )


def _terms(formula: str) -> list[tuple[str, ...]]:
    """Parse a formula into each term's factors, as written. What stands before ~ is a label."""
    from formulaic import Formula
    from formulaic.errors import FormulaicError

    if not isinstance(formula, str):
        raise TypeError(
            f'A formula is text, such as "party + year", not a {type(formula).__name__}.'
        )
    try:
        parsed: Any = Formula(re.sub(r"^[^`~]*~", "", formula))
        terms = [tuple(factor.expr for factor in term.factors) for term in parsed]
    except (FormulaicError, SyntaxError, AttributeError, TypeError, RecursionError) as error:
        cause = str(error).splitlines()[0]
        raise ValueError(
            f"Cannot read the formula {formula!r}: {cause} Put a name with spaces in `backticks`."
        ) from None
    if ("1",) not in terms or len(terms) < 2:
        raise ValueError(
            'A formula names one or more columns, as in "party + year", and keeps its intercept.'
        )
    return [term for term in terms if term != ("1",)]
