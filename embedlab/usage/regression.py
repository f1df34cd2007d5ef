"""Uses regressed on their covariates (Rodriguez, Spirling & Stewart 2023)."""

from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted, warn_dropped, whole_number
from embedlab.core.linalg import top
from embedlab.core.progress import progress
from embedlab.core.record import checksum
from embedlab.core.vector import Vector
from embedlab.dimensions.axes import Axes
from embedlab.infer.classical import t_test
from embedlab.infer.table import interval_table
from embedlab.infer.units import Regression
from embedlab.usage.formulas import Contrast, Design
from embedlab.usage.matching import content_words
from embedlab.usage.rows import FEWEST_UNITS, UseRows

# Distinctive words are sought among this many of those nearest to the uses.
CANDIDATES = 300


class _Model:
    def __init__(self, uses: UseRows, formula: str) -> None:
        self.uses, self.formula = uses, formula
        self.design = design = Design(formula, uses.covariates(), uses.units)
        self.units = uses.units[design.rows]
        self.n = len(np.unique(self.units))
        # Covariates that are fixed within units use up the units' degrees of freedom.
        spread = (
            pd.DataFrame(design.matrix).groupby(self.units).transform("first").to_numpy()
            != design.matrix
        )
        self._spare = self.n - int((~spread.any(axis=0)).sum())

    def fit(self, outcomes: np.ndarray) -> Regression:
        return Regression(self.design.matrix, outcomes, self.units, self.design.rows)

    def freedom(self, contrasts: list[Contrast]) -> float:
        """NaN where they rest on too few units."""
        least = min(min(own.support for own in contrasts) - 1, self._spare)
        return least if least >= FEWEST_UNITS - 1 else np.nan

    def warn_of_few(self, groups: dict[str, list[Contrast]]) -> None:
        rarest = {
            name: min(own, key=lambda c: c.support)
            for name, own in groups.items()
            if np.isnan(self.freedom(own))
        }
        causes = [
            f"{name} ({own.rarest} has {own.support})"
            if own.support < FEWEST_UNITS
            else f"{name} (the other terms use up the {self.n})"
            for name, own in rarest.items()
        ]
        if causes:
            warn_dropped(
                "These terms are controlled for, but their rows are left blank, as a term "
                f"needs {FEWEST_UNITS} {self.uses.grouping.described} "
                f"on each side: {'; '.join(causes[:8])}{', …' * (len(causes) > 8)}."
            )

    def recorded(
        self, table: pd.DataFrame, analysis: str, axes: Any = (), **settings: Any
    ) -> pd.DataFrame:
        own = {
            "formula": self.formula,
            "uses with all covariates": len(self.units),
            "units": self.n,
            "checksum of the covariates": checksum(pd.util.hash_pandas_object(self.design.table)),
        }
        return self.uses.recorded(table, analysis, axes, **own, **settings)


def sizes(uses: UseRows, formula: str, level: float, seed: int) -> pd.DataFrame:
    model, generator = _Model(uses, formula), np.random.default_rng(seed)
    contrasts, fit = model.design.contrasts, model.fit(uses.vectors)
    terms: dict[str, list[int]] = {}
    for column, contrast in enumerate(contrasts, start=1):
        terms.setdefault(contrast.term, []).append(column)
    groups = {term: [contrasts[n - 1] for n in columns] for term, columns in terms.items()}
    model.warn_of_few(groups)
    freedom, values = list(map(model.freedom, groups.values())), np.full((len(terms), 4), np.nan)
    for row, columns in enumerate(progress("Testing", "terms", terms.values())):
        if not np.isnan(freedom[row]):
            values[row] = *fit.size(columns), fit.test(columns, generator)
    estimate, se, raw, p_value = values.T
    index = pd.Index(terms, name="term")
    table = interval_table(
        estimate, se, model.n, uses.unit, index=index, level=level, freedom=freedom, p_value=p_value
    )
    table.insert(0, "raw", raw)
    return model.recorded(table, "regression of uses", level=level, seed=seed)


def effects(uses: UseRows, formula: str, on: Axes, level: float, seed: int) -> pd.DataFrame:
    model, generator = _Model(uses, formula), np.random.default_rng(seed)
    (axes, towards), contrasts = uses.axes(on), model.design.contrasts
    model.warn_of_few({own.name: [own] for own in contrasts})
    fits = [model.fit(scores[:, None]) for scores in uses.cosines(towards).T.astype(float)]
    freedom, values = (
        [model.freedom([own]) for own in contrasts],
        np.full((len(contrasts), len(axes), 3), np.nan),
    )
    for row in np.flatnonzero(~np.isnan(freedom)).tolist():
        values[row] = [
            (fit.coefficients[row + 1, 0], fit.errors(row + 1)[0], fit.test([row + 1], generator))
            for fit in fits
        ]
    estimate, se, p_value = values.reshape(-1, 3).T
    names = [[own.name for own in contrasts], [axis.name for axis in axes]]
    table = interval_table(
        estimate,
        se,
        model.n,
        uses.unit,
        index=pd.MultiIndex.from_product(names, names=["contrast", "axis"]),
        level=level,
        freedom=np.repeat(freedom, len(axes)),
        p_value=p_value,
    )
    pairs = [(own, axis) for own in contrasts for axis in axes]
    table["reading"] = [
        _reading(*pair, row, level) for pair, (_, row) in zip(pairs, table.iterrows(), strict=True)
    ]
    return model.recorded(table, "effects on uses", axes, level=level, seed=seed)


def _reading(contrast: Contrast, axis: Vector, row: pd.Series, level: float) -> str:
    if np.isnan(row["estimate"]):
        return ""
    high, low = axis.describe().get("labels", (axis.name, f"the opposite of {axis.name}"))
    lean = f"{abs(row['estimate']):.2g} more toward {high if row['estimate'] > 0 else low}"
    first, second = contrast.sides
    text = f"{first} uses it {lean} than {second}" if first else f"together, {lean}"
    if contrast.name == contrast.term and first:
        text = f"each step of 1 in {contrast.term} takes it {lean}"
    clear = (row["low"] > 0 or row["high"] < 0) and row["p_adjusted"] <= 1 - level
    return text if clear else f"unclear: {text}"


def distinctive(
    uses: UseRows, term: str, controls: str | None, n: int, level: float
) -> pd.DataFrame:
    origin = uses.made_by("words to lie near")
    written = f"`{term}`" if term in uses.meta and not term.isidentifier() else term
    model = _Model(uses, f"{written} + {controls}" if controls else written)
    own = {
        column: c
        for column, c in enumerate(model.design.contrasts, start=1)
        if c.term == term and c.sides[0]
    }
    if len(own) != 1:
        sides = dict.fromkeys(side for c in own.values() for side in c.sides[::-1])
        raise ValueError(
            f"Distinctive words set two sides apart, so {term!r} must be one column of two "
            "values, or of numbers."
            + (f" It has {quoted(sides)}. Filter the corpus first." if own else "")
        )
    ((column, contrast),) = own.items()
    if np.isnan(freedom := model.freedom([contrast])):
        raise ValueError(
            f"Each side needs {FEWEST_UNITS} {uses.grouping.described}, and {contrast.rarest} "
            f"has {contrast.support}."
        )

    space = origin.reader.word_space(origin.places)
    rows = np.setdiff1d(
        space.vocabulary.split(content_words(origin.reader.corpus).index)[0],
        space.vocabulary.split(origin.words)[0],
    ).astype(int)
    # Chosen without a look at the sides, so that the choice favours neither.
    rows = rows[top(space.units(rows) @ uses.vectors.mean(axis=0), CANDIDATES)]
    fit = model.fit(uses.cosines(space.units(rows)))
    estimate, se = fit.coefficients[column], fit.errors(column)
    table = interval_table(
        estimate,
        se,
        model.n,
        uses.unit,
        index=space.index(rows),
        level=level,
        freedom=freedom,
        p_value=t_test(estimate, se, freedom),
    )
    table.insert(0, "side", np.where(estimate > 0, *contrast.sides))
    table = table.sort_values("estimate", ascending=False)
    ends = [
        table[table["estimate"] > 0].head(whole_number(n, "n")),
        table[table["estimate"] < 0].tail(n),
    ]
    settings = {"term": term, "sides": contrast.sides, "words tested": len(rows), "level": level}
    return model.recorded(pd.concat(ends), "distinctive words", **settings)
