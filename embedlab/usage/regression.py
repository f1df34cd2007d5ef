"""Uses regressed on their covariates (Rodriguez, Spirling & Stewart 2023)."""

from __future__ import annotations

from collections.abc import Iterator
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
from embedlab.usage.formulas import Design
from embedlab.usage.grouping import FEWEST_UNITS
from embedlab.usage.placebo import (
    covariates_of_documents,
    percentiles,
    placebo_of,
    recorded_with_checks,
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
        everything = uses._covariates()
        self.uses = uses = uses._without_copies()
        self._formula = formula
        self._level = probability(level)
        self.design = design = Design(formula, uses._covariates(), uses.units, even)
        for factor in (own for own in design.factors if own.is_category):
            values = everything[factor.column].dropna()
            if len(lost := values[~values.isin(uses.meta[factor.column])].unique()):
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
        self._spare = self._n - int((firsts == design.matrix).all(axis=0).sum())
        self._clocks = [clock[design.rows] for clock in clocks_of(uses._covariates())]
        self._covariates, complete = covariates_of_documents(uses, list(design.meta))
        self._placebo = placebo_of(uses, self._covariates, pooled=complete)

    def term(self, columns: list[int]) -> Term:
        contrasts = [self.contrasts[column] for column in columns]
        freedom = min(min(own.support for own in contrasts) - 1, self._spare)
        plain = [part.factor.plain(self.design.meta) for part in contrasts[0].parts]
        timely = all(any(is_time(own, clock) for clock in self._clocks) for own in plain)
        return Term(columns, freedom if freedom >= FEWEST_UNITS - 1 else np.nan, timely)

    def testable(self, terms: dict[str, list[int]]) -> dict[str, Term]:
        """Those of the terms that rest on enough units. The others are named in a warning."""
        ample = {}
        causes = []
        for name, columns in terms.items():
            rarest = min((self.contrasts[column] for column in columns), key=lambda c: c.support)
            if not np.isnan((term := self.term(columns)).freedom):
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
        """Of the uses' vectors, or of their cosines with each of `towards`."""
        uses = self.uses
        rows = self.design.rows
        backgrounds = None
        values = uses.vectors if towards is None else uses._cosines(towards)
        if self._placebo and towards is None:
            backgrounds = self._placebo.backgrounds(rows)
        elif self._placebo and towards is not None:
            backgrounds = Outcomes(self._placebo.scores(uses, towards), rows)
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
        """The same regression for each word of like frequency, less its backgrounds. With it comes
        the fit's row for each of our columns, or -1 where the word's uses cannot carry the term."""
        if not self._placebo:
            return
        documents, positions = np.unique(self._placebo.peer_documents, return_inverse=True)
        matrices = self.design.matrix_of(self._covariates.iloc[documents])
        for own, net in self._placebo.peers(towards):
            matrix = matrices[positions[own]]
            known = np.flatnonzero(~np.isnan(matrix).any(axis=1))
            units = self.uses._grouping.units[documents[positions[own[known]]]]
            if len(np.unique(units)) >= FEWEST_UNITS:
                kept = independent(matrix[known])
                rows = kept.cumsum() - 1
                for columns in self.columns.values():
                    rows[columns] = rows[columns] if kept[columns].all() else -1
                yield Regression(matrix[known][:, kept], net, units, known), rows

    def chance(self, axes: list[Vector], seed: int) -> np.ndarray | None:
        """For each column and axis, how large an effect axes of random words get. A word that moves
        at all moves along most axes. Only a reader with a model of words has such axes."""
        space = self.uses._origin.reader._space_of_all_words() if self.uses._origin else None
        if space is None:
            return None
        directions = self.uses.vectors / row_lengths(self.uses.vectors)[:, None]
        moves = Regression(
            self.design.matrix, directions, self._units, self.design.rows
        ).coefficients
        random = (random_directions(space, axis, seed) @ moves[1:].T for axis in axes)
        return np.transpose([reach_of_chance(own, self._level) for own in random])

    def table(self, figures: pd.DataFrame, peers: list[np.ndarray] | None = None) -> pd.DataFrame:
        if peers and "net" in figures:
            figures = figures.assign(percentile=percentiles(figures["net"], peers))
        return term_table(figures, self._n, self.uses.unit, self._level)

    def recorded(
        self, table: pd.DataFrame, steps: list[Step], axes: Any = (), **settings: Any
    ) -> pd.DataFrame:
        own = {
            "formula": self._formula,
            "uses with all covariates": len(self._units),
            "units": self._n,
            "checksum of the covariates": checksum(pd.util.hash_pandas_object(self.design.table)),
            "level": self._level,
        }
        return recorded_with_checks(self.uses, table, steps, axes, **own, **settings)


def sizes(uses: Uses, formula: str, level: float, seed: int) -> pd.DataFrame:
    model = Model(uses, formula, level, even=True)
    terms = model.testable(model.columns)
    tests = model.tests(seed)
    tested = {name: tests.size(term) for name, term in progress("Testing", "terms", terms.items())}
    index = pd.Index(model.columns, name="term")
    figures = pd.DataFrame([tested.get(name, {"raw": np.nan}) for name in index], index)
    peers = []
    for fit, rows in model.peer_fits():
        each = np.append(fit.products().diagonal(), np.nan)[rows]
        peers.append(np.array([each[columns].sum() for columns in model.columns.values()]))
    table = model.table(figures, peers)
    table.insert(0, "raw", figures["raw"])
    firsts = (model.contrasts[columns[0]] for columns in model.columns.values())
    claims = [size_claim(subject(uses), contrast, model.design) for contrast in firsts]
    table = with_readings(table, claims, "size", level)
    return model.recorded(table, [SIZES, OVER_UNITS, BOOTSTRAP], seed=seed)


def effects(uses: Uses, formula: str, on: Axes, level: float, seed: int) -> pd.DataFrame:
    axes, towards = uses._axes(on)
    model = Model(uses, formula, level)
    columns = {contrast.name: [column] for column, contrast in model.contrasts.items()}
    terms = model.testable(columns)
    tests = model.tests(seed, towards)
    blank = pd.DataFrame({"estimate": np.nan}, range(len(axes)))
    parts = [tests.effects(terms[name], flips=True) if name in terms else blank for name in columns]
    index = pd.MultiIndex.from_product(
        [list(columns), [axis.name for axis in axes]], names=["contrast", "axis"]
    )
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
