"""Uses regressed on their covariates (Rodriguez, Spirling & Stewart 2023)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from embedlab.core.guards import probability, quoted, warn_dropped
from embedlab.core.linalg import row_lengths
from embedlab.core.progress import progress
from embedlab.core.record import Step, checksum
from embedlab.core.vector import Vector
from embedlab.dimensions.axes import Axes
from embedlab.dimensions.placebo import random_directions
from embedlab.infer.drift import independent, is_time
from embedlab.infer.spread import reach_of_chance
from embedlab.infer.terms import Outcomes, Term, Tests, term_table
from embedlab.infer.units import BOOTSTRAP, OVER_UNITS, Regression
from embedlab.text.periods import clocks_of
from embedlab.usage.formulas import Contrast, Design
from embedlab.usage.grouping import FEWEST_UNITS
from embedlab.usage.placebo import (
    covariates_of_documents,
    placebo_of,
    recorded_with_checks,
    with_percentiles,
)
from embedlab.usage.reading import effect_claim, size_claim, subject, with_readings

if TYPE_CHECKING:
    from embedlab.usage.uses import Uses

ON_FORMULA = (
    "on “{formula}” (Rodriguez, Spirling & Stewart 2023), with {uses with all covariates:,} "
    "observations in {units:,} clusters."
)
SIZES = Step(
    "regression of uses",
    f"We regressed these vectors {ON_FORMULA} A term's size is the squared length of its "
    "coefficients, less their sampling noise.",
    ["Rodriguez, Spirling & Stewart (2023)"],
    "Squared length of the effect, less noise",
)
EFFECTS = Step(
    "effects on uses",
    f"We regressed each use's cosine with the axis {ON_FORMULA}",
    SIZES.cites,
    "Change in cosine with {axis}",
    "more {}",
)


class Model:
    """A formula on some uses. `columns` has each term's columns of the design."""

    def __init__(self, uses: Uses, formula: str, level: float, even: bool = False) -> None:
        with_copies = uses._covariates()
        self.uses = uses = uses._without_copies()
        self._formula = formula
        self._level = probability(level)
        self.design = design = Design(formula, uses.meta, uses.units, even)
        for factor in design.factors:
            if not factor.is_category:
                continue
            values = with_copies[factor.column].dropna()
            lost = values[~values.isin(uses.meta[factor.column])].unique()
            if len(lost):
                warn_dropped(
                    f"Left out, as all their texts are near copies of others: {factor.column} "
                    f"{quoted(lost.tolist())}."
                )
        self.contrasts = dict(enumerate(design.contrasts, start=1))
        self.columns: dict[str, list[int]] = {}
        for column, contrast in self.contrasts.items():
            self.columns.setdefault(contrast.term, []).append(column)
        self._units = uses.units[design.rows]
        self._n = len(np.unique(self._units))
        # Covariates that are fixed within units use up the units' degrees of freedom.
        firsts = pd.DataFrame(design.matrix).groupby(self._units).transform("first").to_numpy()
        self._spare = self._n - (firsts == design.matrix).all(axis=0).sum()
        self._clocks = [clock[design.rows] for clock in clocks_of(uses.meta)]
        self._covariates, complete = covariates_of_documents(uses, list(design.meta))
        self._placebo = placebo_of(uses, self._covariates, pooled=complete)

    def term(self, columns: list[int]) -> Term:
        """Make a term of these columns, with its degrees of freedom and whether it is time."""
        freedom = min(self._rarest(columns).support - 1, self._spare)
        parts = self.contrasts[columns[0]].parts
        plain = [part.factor.plain(self.design.meta) for part in parts]
        timely = all(any(is_time(values, clock) for clock in self._clocks) for values in plain)
        return Term(columns, freedom if freedom >= FEWEST_UNITS - 1 else np.nan, timely)

    def _rarest(self, columns: list[int]) -> Contrast:
        """Give the contrast, of these columns, that rests on the fewest units."""
        contrasts = (self.contrasts[column] for column in columns)
        return min(contrasts, key=lambda contrast: contrast.support)

    def testable(self, terms: dict[str, list[int]]) -> dict[str, Term]:
        """Give those of the terms that rest on enough units, and name the others in a warning."""
        ample = {}
        causes = []
        for name, columns in terms.items():
            term = self.term(columns)
            rarest = self._rarest(columns)
            if not np.isnan(term.freedom):
                ample[name] = term
            elif rarest.support < FEWEST_UNITS:
                causes.append(f"{name} ({rarest.rarest} has {rarest.support})")
            else:
                causes.append(f"{name} (the other terms use up the {self._n})")
        if causes:
            warn_dropped(
                "These terms are controlled for, but their rows are left blank, as a term "
                f"needs {FEWEST_UNITS} {self.uses._grouping.described} "
                f"on each side: {'; '.join(causes[:8])}{', …' * (len(causes) > 8)}."
            )
        return ample

    def tests(self, seed: int, towards: np.ndarray | None = None) -> Tests:
        """Prepare the tests of the uses' vectors, or of their cosines with each of `towards`."""
        uses = self.uses
        rows = self.design.rows
        placebo = self._placebo
        if towards is None:
            values = uses.vectors
            backgrounds = placebo.backgrounds(rows) if placebo else None
        else:
            values = uses._cosines(towards)
            backgrounds = Outcomes(placebo.scores(uses, towards), rows) if placebo else None
        return Tests(
            self.design.matrix,
            self._units,
            Outcomes(values, rows),
            backgrounds,
            self._clocks[0] if self._clocks else None,
            self._level,
            np.random.default_rng(seed),
        )

    def peer_fits(self, towards: np.ndarray | None = None) -> Iterator[tuple[Regression, Any]]:
        """Yield the same regression for each word of like frequency, less its backgrounds.

        With it comes the fit's row for each of our columns, or -1 where the word's uses cannot
        carry the term.
        """
        if not self._placebo:
            return
        documents, positions = np.unique(self._placebo.peer_documents, return_inverse=True)
        matrices = self.design.matrix_of(self._covariates.iloc[documents])
        for peer_uses, net in self._placebo.peers(towards):
            matrix = matrices[positions[peer_uses]]
            known = np.flatnonzero(~np.isnan(matrix).any(axis=1))
            units = self.uses._grouping.units[documents[positions[peer_uses[known]]]]
            if len(np.unique(units)) >= FEWEST_UNITS:
                kept = independent(matrix[known])
                rows = kept.cumsum() - 1
                for columns in self.columns.values():
                    rows[columns] = rows[columns] if kept[columns].all() else -1
                yield Regression(matrix[known][:, kept], net, units, known), rows

    def chance(self, axes: list[Vector], seed: int) -> np.ndarray | None:
        """Give, for each column and axis, how large an effect axes of random words get.

        A word that moves at all moves along most axes. Only a reader with a model of words has such
        axes.
        """
        space = self.uses._origin.reader._space_of_all_words() if self.uses._origin else None
        if space is None:
            return None
        directions = self.uses.vectors / row_lengths(self.uses.vectors)[:, None]
        fit = Regression(self.design.matrix, directions, self._units, self.design.rows)
        by_axis = (random_directions(space, axis, seed) @ fit.coefficients[1:].T for axis in axes)
        return np.transpose([reach_of_chance(placebos, self._level) for placebos in by_axis])

    def table(self, figures: pd.DataFrame, peers: Sequence[np.ndarray] = ()) -> pd.DataFrame:
        """Build the table of what `Tests` gave, with each row's rank among any peers."""
        return term_table(with_percentiles(figures, peers), self._n, self.uses.unit, self._level)

    def recorded(
        self, table: pd.DataFrame, steps: list[Step], axes: Any = (), **settings: Any
    ) -> pd.DataFrame:
        """Attach the table's record, with the formula and what it was fitted on."""
        described = {
            "formula": self._formula,
            "uses with all covariates": len(self._units),
            "units": self._n,
            "checksum of the covariates": checksum(pd.util.hash_pandas_object(self.design.table)),
            "level": self._level,
        }
        return recorded_with_checks(self.uses, table, steps, axes, **described, **settings)


def sizes(uses: Uses, formula: str, level: float, seed: int) -> pd.DataFrame:
    """Estimate and test how far each term of the formula moves the uses."""
    model = Model(uses, formula, level, even=True)
    terms = model.testable(model.columns)
    tests = model.tests(seed)
    tested = {name: tests.size(term) for name, term in progress("Testing", "terms", terms.items())}
    index = pd.Index(model.columns, name="term")
    figures = pd.DataFrame([tested.get(name, {"raw": np.nan}) for name in index], index)
    peers = []
    for fit, rows in model.peer_fits():
        lengths = np.append(fit.products().diagonal(), np.nan)[rows]
        peers.append(np.array([lengths[columns].sum() for columns in model.columns.values()]))
    table = model.table(figures, peers)
    table.insert(0, "raw", figures["raw"])
    firsts = (model.contrasts[columns[0]] for columns in model.columns.values())
    claims = [size_claim(subject(uses), contrast, model.design) for contrast in firsts]
    table = with_readings(table, claims, "size", level)
    return model.recorded(table, [SIZES, OVER_UNITS, BOOTSTRAP], seed=seed)


def effects(uses: Uses, formula: str, on: Axes, level: float, seed: int) -> pd.DataFrame:
    """Estimate and test how far each contrast of the formula moves the uses along each axis."""
    axes, towards = uses._axes(on)
    model = Model(uses, formula, level)
    columns = {contrast.name: [column] for column, contrast in model.contrasts.items()}
    terms = model.testable(columns)
    tests = model.tests(seed, towards)
    blank = pd.DataFrame({"estimate": np.nan}, range(len(axes)))
    parts = [tests.effects(terms[name], flips=True) if name in terms else blank for name in columns]
    axis_names = [axis.name for axis in axes]
    index = pd.MultiIndex.from_product([list(columns), axis_names], names=["contrast", "axis"])
    peers = [
        np.abs(np.vstack([fit.coefficients, blank.T])[rows[1:]]).ravel()
        for fit, rows in model.peer_fits(towards)
    ]
    figures = pd.concat(parts).set_axis(index)
    chance = model.chance(axes, seed)
    if chance is not None:
        figures["chance"] = np.where(figures["estimate"].isna(), np.nan, chance.ravel())
    table = model.table(figures, peers)
    claims = []
    for contrast, part in zip(model.contrasts.values(), parts, strict=True):
        for axis, estimate in zip(axes, part["estimate"], strict=True):
            high, low = axis._describe().get("labels", (axis.name, f"the opposite of {axis.name}"))
            pole = low if estimate < 0 else high
            claims.append(effect_claim(subject(uses), contrast, model.design, f"“{pole}”"))
    table = with_readings(table, claims, "change in cosine", level)
    return model.recorded(table, [EFFECTS, OVER_UNITS, BOOTSTRAP], axes, seed=seed)
