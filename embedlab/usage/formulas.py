"""A formula such as "party + C(era)" as a design matrix.

formulaic parses it and codes the contrasts. It would also run any Python in a formula, so it is
only ever given columns and levels that we have named ourselves.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted, warn_dropped

MOST_COLUMNS = 300
TRANSFORMS: dict[str, Callable[[pd.Series], pd.Series]] = {
    "log": np.log,
    "scale": lambda values: values / values.std(),
    "square": lambda values: (values - values.mean()) ** 2,
}


class Contrast(NamedTuple):
    """A column of the design. `sides` names what a positive and a negative effect favour."""

    name: str
    term: str
    sides: tuple[str, str]
    # The fewest units that it rests on, and who they are.
    support: int
    rarest: str


class Design:
    """`matrix` has a constant, then a column for each of `contrasts`, and a row for each of `rows`."""

    def __init__(self, formula: str, meta: pd.DataFrame, units: np.ndarray) -> None:
        from formulaic import model_matrix

        terms = _terms(formula)
        written = list(dict.fromkeys(factor for term in terms for factor in term))
        table = pd.DataFrame({factor: _evaluated(factor, meta) for factor in written})
        self.rows = np.flatnonzero(table.notna().all(axis=1))
        if lacking := {name: n for name, n in table.isna().sum().items() if n}:
            counts = ", ".join(f"{name} in {n:,}" for name, n in lacking.items())
            if not len(self.rows):
                raise ValueError(f"No use has all the covariates. Missing: {counts}.")
            warn_dropped(
                f"Left out {len(meta) - len(self.rows):,} of {len(meta):,} uses, for a missing "
                f"covariate: {counts}."
            )
        self.table, self._units = table.iloc[self.rows], units[self.rows]
        self._factors = {f"f{n}": name for n, name in enumerate(written)}
        self._levels: dict[str, list[Any]] = {}
        data = pd.DataFrame({safe: self._coded(safe) for safe in self._factors})
        safe_terms = {
            ":".join(f"f{written.index(factor)}" for factor in term): term for term in terms
        }
        width = sum(
            np.prod([len(self._levels.get(f, "xx")) - 1 for f in term.split(":")])
            for term in safe_terms
        )
        if width > MOST_COLUMNS:
            raise ValueError(
                f"This formula makes {width:,} contrasts, and the most is {MOST_COLUMNS}. Does "
                "a column have a value for each text?"
            )
        matrix = model_matrix(" + ".join(safe_terms), data, context={})
        self.matrix = matrix.to_numpy(float)
        named = {frozenset(safe.split(":")): ":".join(term) for safe, term in safe_terms.items()}
        self.contrasts = [self._contrast(name, named) for name in matrix.columns[1:]]
        self._refuse_collinear()

    def _coded(self, safe: str) -> Any:
        values = self.table[self._factors[safe]]
        if values.nunique() < 2:
            raise ValueError(
                f"{values.name} is {values.iloc[0]!r} in every use, so it has no effect to estimate."
            )
        if isinstance(values.dtype, pd.CategoricalDtype):
            values = values.cat.remove_unused_categories()
            self._levels[safe] = values.cat.categories.tolist()
            return pd.Categorical(values.cat.codes)
        # Centred, so that beside an interaction a term's own effect is that at the mean, not at zero.
        return (values - values.mean()).to_numpy()

    def _contrast(self, column: str, terms: dict[frozenset, str]) -> Contrast:
        parts = re.findall(r"(f\d+)(?:\[(?:T\.)?(\d+)\])?", column)
        names, sides, cells = [], [], [("", np.ones(len(self.rows), dtype=bool))]
        for safe, code in parts:
            name, values = self._factors[safe], self.table[self._factors[safe]]
            if code:
                level, first = self._levels[safe][int(code)], self._levels[safe][0]
                names.append(
                    f"{name}: {level} − {first}" if f"{safe}[T." in column else f"{name}: {level}"
                )
                sides.append((str(level), str(first)))
                options = [
                    (f"{name} = {own}", (values == own).to_numpy())
                    for own in dict.fromkeys([level, first])
                ]
            else:
                names.append(name)
                plain = re.sub(r"^(?:log|scale)\(`?(.+?)`?\)$", r"\1", name)
                sides.append((f"higher {plain}", f"lower {plain}"))
                # A number that few units differ in rests on those few.
                usual = values.groupby(self._units).first().mode().iloc[0]
                options = [(f"{name} other than {usual:g}", (values != usual).to_numpy())]
            cells = [
                (f"{a} and {b}".removeprefix(" and "), x & y) for a, x in cells for b, y in options
            ]
        support, rarest = min((len(np.unique(self._units[rows])), name) for name, rows in cells)
        term = terms.get(
            frozenset(safe for safe, _ in parts), ":".join(self._factors[safe] for safe, _ in parts)
        )
        return Contrast(
            " × ".join(names), term, sides[0] if len(parts) == 1 else ("", ""), support, rarest
        )

    def _refuse_collinear(self) -> None:
        lengths = np.linalg.norm(self.matrix, axis=0)
        triangle = np.linalg.qr(self.matrix / np.where(lengths > 0, lengths, 1), mode="r")
        _, sizes, directions = np.linalg.svd(triangle)
        if len(null := directions[np.count_nonzero(sizes > 1e-7) :]):
            mixed = np.abs(null[:, 1:]).max(axis=0) > 1e-5
            terms = dict.fromkeys(
                own.term for own, is_mixed in zip(self.contrasts, mixed, strict=True) if is_mixed
            )
            raise ValueError(
                f"These terms are collinear: {quoted(terms)}. In these uses one follows from the others, or a "
                "combination never occurs, so their effects cannot be told apart. Leave one out."
            )


def _terms(formula: str) -> list[tuple[str, ...]]:
    """Each term's factors, as written. What stands before a ~ is only a label."""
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


def _evaluated(factor: str, meta: pd.DataFrame) -> pd.Series:
    """Numbers, or else a categorical."""
    call = (
        None
        if factor in meta
        else re.fullmatch(r"(C|log|scale|square)\((?:`(.+)`|(\w+))\)", factor)
    )
    transform, name = (call[1], call[2] or call[3]) if call else (None, factor)
    if name not in meta:
        raise ValueError(
            f"There is no column {name!r}. A formula takes the columns {quoted(meta, 30)}, and C(), log(), "
            "scale() or square() of one."
        )
    values = meta[name]
    if values.dtype.kind == "M":
        raise ValueError(f"{name!r} holds dates. Use 'year', or make a column of periods.")
    if transform == "C" or (transform is None and values.dtype.kind not in "fiu"):
        return values.astype("category")
    if values.dtype.kind not in "fiu":
        raise ValueError(f"{factor} needs numbers, and {name!r} holds other values.")
    values = values.astype(float)
    if np.isinf(values).any() or (transform == "log" and (values <= 0).any()):
        raise ValueError(f"{factor} is not a finite number in every use.")
    return TRANSFORMS[transform](values) if transform else values
