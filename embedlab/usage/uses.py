"""A word's à la carte vectors by group (Rodriguez, Spirling & Stewart 2023)."""

import itertools
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted, warn_dropped, whole_number
from embedlab.core.linalg import one_thread, top, unit
from embedlab.core.record import remember
from embedlab.core.space import Space
from embedlab.core.vector import Vector, directions
from embedlab.dimensions.axes import Axes, resolve
from embedlab.infer.baseline import standing
from embedlab.infer.table import interval_table
from embedlab.infer.units import Regression, mean_cosine_errors, mean_cosines, unit_means
from embedlab.text.corpus import Corpus
from embedlab.text.inspection import Places, passages
from embedlab.usage.grouping import Grouping

FEWEST_UNITS = 5


class Reader(Protocol):
    """What turned the uses into vectors."""

    space: Space
    corpus: Corpus

    def describe(self) -> dict[str, Any]: ...

    def known_words(self, least: int) -> Space: ...

    def peers(
        self, word: str, members: np.ndarray, count: int
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]: ...


class Uses:
    """`counts` says how much each group rests on. A group of under five units is left blank."""

    def __init__(
        self, reader: Reader, word: str, places: Places, vectors: np.ndarray, grouping: Grouping
    ) -> None:
        self.word, self._reader, self._places, self._vectors = word, reader, places, vectors
        self._grouping, self._units = grouping, grouping.units[places.documents]
        codes = grouping.codes[places.documents]
        self._members = {
            name: np.flatnonzero(codes == n) for n, name in enumerate(grouping.members)
        }

        def distinct(owners: np.ndarray) -> list[int]:
            return [len(np.unique(owners[members])) for members in self._members.values()]

        index = pd.Index(self._members, name=grouping.name)
        self._sizes = pd.Series(distinct(self._units), index)
        counts = {
            "uses": distinct(np.arange(len(vectors))),
            "documents": distinct(places.documents),
        }
        self.counts = pd.DataFrame(counts | {grouping.over: self._sizes}, index)

    def __repr__(self) -> str:
        return f"Uses of {self.word!r}, compared over {self._grouping.described}\n{self.counts}"

    def _recorded(self, table: pd.DataFrame, axes: Any = (), **settings: Any) -> pd.DataFrame:
        settings = (
            {"word": self.word} | self._grouping.describe() | settings | self._reader.describe()
        )
        return remember(table, "à la carte", [self._reader.space], axes, **settings)

    def _ample(self) -> list[Any]:
        self._grouping.warn_of_few(self._sizes, FEWEST_UNITS)
        return self._sizes.index[self._sizes >= FEWEST_UNITS].tolist()

    def vector(self, group: Any) -> Vector:
        """The mean of the group's uses, in the pretrained space. For fair cosines, use `project`."""
        if not len(self._members.get(group, [])):
            raise ValueError(
                f"{self.word!r} has no uses in {group!r}. The groups: {quoted(self._members, 30)}."
            )
        mean = self._vectors[self._members[group]].mean(axis=0, dtype=float)
        return Vector(mean, f"{self.word} in {group}", self._reader.space.frame, [self.word])

    def neighbours(self, k: int = 10) -> pd.DataFrame:
        """For each group, the nearest of the words that the corpus uses at least ten times."""
        used = self._reader.known_words(10)
        nearest = {group: used.neighbours(self.vector(group), k).index for group in self._ample()}
        return self._recorded(pd.DataFrame(nearest), k=k)

    def project(self, axes: Axes, level: float = 0.95) -> pd.DataFrame:
        """Each group's cosine with each axis, corrected for noise, with an interval over units.

        Zero is not the neutral score: most words lean the same way. So judge a score against the
        words that the group uses about as often. `baseline` is their median, `chance low` and `chance
        high` hold 95% of them, `percentile` is the word's place among them, and `p_value` is the
        chance that one of them lies as far out.
        """
        vectors = resolve(self._reader.space, axes)
        towards, ample = directions(vectors, self._vectors.shape[1]), self._ample()
        estimate, se = np.full((2, len(self._members), len(vectors)), np.nan)
        peers = [np.empty((0, len(vectors)))] * len(self._members)
        for number, (group, members) in enumerate(self._members.items()):
            if group in ample:
                means = unit_means(self._vectors[members], self._units[members])
                estimate[number], se[number] = (
                    mean_cosines(means, towards),
                    mean_cosine_errors(means, towards),
                )
                peers[number] = self._peer_scores(group, towards)
        noisy = [
            g
            for g, errors in zip(self._members, se, strict=True)
            if g in ample and np.isnan(errors[0])
        ]
        if noisy:
            warn_dropped(
                f"Left without an interval, as their uses have too little in common: {quoted(noisy)}."
            )

        index = pd.MultiIndex.from_product(
            [list(self._members), [self.word], [vector.name for vector in vectors]],
            names=[self._grouping.name, "word", "axis"],
        )
        among = standing(estimate.ravel(), [scores for own in peers for scores in own.T], level)
        table = interval_table(
            estimate.ravel(),
            se.ravel(),
            self._sizes.repeat(len(vectors)),
            self._grouping.over,
            index=index,
            level=level,
            within=(-1, 1),
            p_value=among.pop("p_value"),
        )
        counts = {
            name: self.counts[name].repeat(len(vectors)).to_numpy()
            for name in ("uses", "documents")
        }
        table = table.assign(**among, **counts)
        return self._recorded(table, vectors, level=level, chance="words of like frequency")

    def _peer_scores(self, group: Any, towards: np.ndarray) -> np.ndarray:
        members, scores = self._grouping.members[group], []
        with one_thread():
            for documents, vectors in self._reader.peers(
                self.word, members, len(self._members[group])
            ):
                means = unit_means(vectors, self._grouping.units[documents])
                if len(means) >= FEWEST_UNITS:
                    scores.append(np.clip(mean_cosines(means, towards), -1, 1))
        return np.reshape(scores, (-1, len(towards)))

    def distances(self, seed: int = 0, level: float = 0.95) -> pd.DataFrame:
        """The squared distance between each two groups, less what noise adds: about zero, or even
        below, when they do not differ. Each unit counts once, and `n` counts those of both groups.

        `p_value` tests whether they differ at all, and `p_adjusted` allows for testing every pair.
        """
        if len(self._members) < 2:
            raise ValueError(
                f"A distance needs two groups, and there is only {quoted(self._members)}."
            )
        generator, ample = np.random.default_rng(seed), self._ample()
        pairs = list(itertools.combinations(self._members, 2))
        distance, se, p_value = np.full((3, len(pairs)), np.nan)
        n, freedom = np.zeros((2, len(pairs)), dtype=int)
        for row, (a, b) in enumerate(pairs):
            both = np.concatenate([self._members[a], self._members[b]])
            n[row], freedom[row] = (
                len(np.unique(self._units[both])),
                self._sizes.loc[[a, b]].min() - 1,
            )
            if a in ample and b in ample:
                design = np.column_stack(
                    [np.ones(len(both)), np.arange(len(both)) < len(self._members[a])]
                )
                fit = Regression(design, self._vectors[both], self._units[both])
                (distance[row], se[row]), p_value[row] = fit.size(1), fit.test(1, generator)
        table = interval_table(
            distance,
            se,
            n,
            self._grouping.over,
            index=pd.MultiIndex.from_tuples(pairs, names=[self._grouping.name, "other"]),
            level=level,
            freedom=freedom,
            p_value=p_value,
            value="distance",
        )
        return self._recorded(table, seed=seed, level=level)

    def passages(self, n: int = 3, window: int = 10) -> pd.DataFrame:
        """For each group, the n real passages nearest to its vector."""
        tables = {}
        for name, members in self._members.items():
            if len(members):
                nearness = unit(self._vectors[members]) @ np.asarray(self.vector(name))
                best = self._places.only(members[top(nearness, whole_number(n, "n"))])
                tables[name] = passages(self._reader.corpus, best, window)
        return self._recorded(pd.concat(tables, names=[self._grouping.name]), n=n)
