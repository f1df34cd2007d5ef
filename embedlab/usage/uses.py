"""A vector for each use of a word, beside its covariates."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from embedlab.core.guards import quoted, whole_number
from embedlab.core.linalg import top, unit
from embedlab.core.space import as_matrix, usable_rows
from embedlab.core.vector import Vector
from embedlab.dimensions.axes import Axes
from embedlab.infer.units import unit_means
from embedlab.usage import groups, regression
from embedlab.usage.grouping import By, Grouping, by_list
from embedlab.usage.rows import Origin, UseRows
from embedlab.usage.senses import Senses

MOST_MAPPED = 2000


class Uses(UseRows):
    """`vectors` and `meta` have a row for each use. You may add columns to `meta`.

    A reader makes them: `el.alacarte(...).uses(word)` or `el.contextual(...).uses(word)`. Or bring
    vectors of your own. Then `unit` names the column whose rows are not independent, such as the
    author, and without it each row is a unit. `by` names the columns to group by.

    `counts` says how much each group rests on. A group of under five units is left blank.
    """

    def __init__(
        self, vectors: ArrayLike, meta: pd.DataFrame, unit: str | None = None, *, by: By = None
    ) -> None:
        matrix, meta = as_matrix(vectors), pd.DataFrame(meta).reset_index(drop=True)
        if len(matrix) != len(meta):
            raise ValueError(
                f"There are {len(matrix):,} vectors but {len(meta):,} rows of covariates."
            )
        if len(bad := np.flatnonzero(~usable_rows(matrix))):
            raise ValueError(
                f"A vector must be finite and not all zeros. Remove the rows {quoted(bad.tolist())}."
            )
        if unknown := [
            name for name in [*by_list(by), unit] if name is not None and name not in meta
        ]:
            raise ValueError(f"meta has no column {unknown[0]!r}. It has {quoted(meta, 30)}.")
        units = np.arange(len(meta)) if unit is None else pd.factorize(meta[unit])[0]
        if (units < 0).any():
            raise ValueError(
                f"{(units < 0).sum():,} rows have no {unit!r}. Remove them, or give them one."
            )
        over, described = ("rows", "rows") if unit is None else (unit, f"units ({unit})")
        super().__init__(
            matrix,
            meta,
            Grouping([meta[name] for name in by_list(by)], units, over, described),
            None,
        )

    @classmethod
    def from_reader(cls, vectors: np.ndarray, grouping: Grouping, origin: Origin) -> "Uses":
        meta = origin.reader.corpus.meta.iloc[origin.places.documents]
        uses = cls.__new__(cls)
        UseRows.__init__(uses, vectors, meta.reset_index(drop="document" in meta), grouping, origin)
        return uses

    def __repr__(self) -> str:
        what = f"uses of {self.word!r}" if self.origin and self.origin.words else self.word
        sample = (
            f", a random sample of {self.origin.sampled_from:,}"
            if self.origin and self.origin.sampled_from
            else ""
        )
        return (
            f"{len(self):,} {what}{sample}, compared over {self.grouping.described}\n{self.counts}"
        )

    def vector(self, group: Any = None) -> Vector:
        """The mean of a group's uses, or of all. For fair cosines, use `project`."""
        rows = np.arange(len(self)) if group is None else self.members.get(group, np.array([]))
        if not len(rows):
            raise ValueError(
                f"{self.word!r} has no uses in {group!r}. The groups: {quoted(self.members, 30)}."
            )
        mean = unit_means(self.vectors, np.zeros(len(rows)), rows)[0]
        name = self.word if group is None else f"{self.word} in {group}"
        return Vector(
            mean, name, *((self.origin.reader.frame, self.origin.words) if self.origin else ())
        )

    def neighbours(self, k: int = 10) -> pd.DataFrame:
        """For each group, the nearest of the words that the corpus uses often."""
        origin = self.made_by("words to lie near")
        space = origin.reader.word_space(origin.places)
        nearest = {group: space.neighbours(self.vector(group), k).index for group in self.ample()}
        return self.recorded(pd.DataFrame(nearest), "neighbours of uses", k=k)

    def passages(self, n: int = 3, window: int = 10) -> pd.DataFrame:
        """For each group, the n passages nearest to its vector, as they were written."""
        tables = {}
        for name, members in self.members.items():
            if len(members):
                nearness = self.cosines(unit(np.asarray(self.vector(name)))[None])[members, 0]
                tables[name] = self.quoted(
                    members[top(nearness, whole_number(n, "n"))], whole_number(window, "window")
                )
        return self.recorded(pd.concat(tables, names=self.grouping.names), "passages", n=n)

    def project(self, axes: Axes, level: float = 0.95) -> pd.DataFrame:
        """Each group's cosine with each axis, corrected for noise, with an interval over units.

        Zero is not the neutral score: most words lean the same way. So judge a score against the
        words that the group uses about as often. `baseline` is their median, `chance low` and `chance
        high` hold 95% of them, `percentile` is the word's place among them, and `p_value` is the
        chance that one of them lies as far out.
        """
        return groups.scores(self, axes, level)

    def distances(self, level: float = 0.95, seed: int = 0) -> pd.DataFrame:
        """The squared distance between each two groups, less what noise adds: about zero, or even
        below, when they do not differ. Each unit counts once, and `n` counts those of both groups.

        `p_value` tests whether they differ at all, and `p_adjusted` allows for testing every pair.
        """
        return groups.distances(self, seed, level)

    def regress(
        self, formula: str, on: Axes | None = None, level: float = 0.95, seed: int = 0
    ) -> pd.DataFrame:
        """How far each covariate moves the word, with the others held fixed.

        `formula` names columns of `meta`, as in "party + C(era) + party:year". `C()` makes a number a
        category; `log()`, `scale()` and `square()` transform one. The table has a row per term: `raw`
        is the squared length of its effect, `estimate` is that less what noise adds, and `p_value`
        tests it. With axes as `on`, it has a signed effect for each contrast and axis: the change in a
        use's cosine with the axis, put into words in `reading`.
        """
        if on is None:
            return regression.sizes(self, formula, level, seed)
        return regression.effects(self, formula, on, level, seed)

    def distinctive(
        self, term: str, controls: str | None = None, n: int = 10, level: float = 0.95
    ) -> pd.DataFrame:
        """The n words that each side's uses lie nearer to than the other side's do.

        `term` is a column of two values, or of numbers, and `controls` a formula of what to hold
        fixed. These words are the extremes of 300, so go by `p_adjusted`, which allows for that.
        """
        return regression.distinctive(self, term, controls, n, level)

    def senses(self, k: int = 3, level: float = 0.95, seed: int = 0) -> Senses:
        """k clusters of the uses, with `.labels`, `.passages`, `.shares` by group and `.stability`."""
        return Senses(self, k, seed, level)

    def map(self) -> pd.DataFrame:
        """The uses on their first two principal components, `x` and `y`, with their passages.

        The index is that of `meta`. Of over 2,000 uses, it takes a random sample.
        """
        return self.recorded(self._map.copy(), "map of uses")

    @cached_property
    def _map(self) -> pd.DataFrame:
        rows = np.sort(np.random.default_rng(0).permutation(len(self))[:MOST_MAPPED])
        centred = unit(self.vectors[rows])
        centred -= centred.mean(axis=0)
        scores = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1].take(
            [0, 1], axis=1, mode="clip"
        )
        # A component's sign is arbitrary, so fix it by the scores' skew.
        scores *= np.where((scores**3).sum(axis=0) < 0, -1, 1)
        table = self.quoted(rows, 12).set_axis(pd.Index(rows, name="use"))
        table = table.drop(
            columns=["before", "word", "after"] if self.origin else [], errors="ignore"
        )
        return table.assign(x=scores[:, 0], y=scores[:, 1])
