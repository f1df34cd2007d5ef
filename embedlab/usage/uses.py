"""A word's à la carte vectors by group (Rodriguez, Spirling & Stewart 2023).

A mean of few uses is long with noise, which shrinks its cosines and inflates its distances. So
squared lengths come only from products of uses in different documents, whose noise cancels.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from embedlab.core.guards import probability, quoted, whole_number
from embedlab.core.linalg import blocks, top, unit
from embedlab.core.record import remember
from embedlab.core.space import Space
from embedlab.core.vector import Vector, directions
from embedlab.dimensions.axes import Axes, resolve
from embedlab.infer.table import t_interval
from embedlab.text.corpus import Corpus
from embedlab.text.inspection import passages

FEWEST_DOCUMENTS = 5
PERMUTATIONS = 999


class _Documents(NamedTuple):
    """A group's documents: the sum of each one's uses, their number, and the document's code."""

    sums: np.ndarray
    sizes: np.ndarray
    codes: np.ndarray

    def moments(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row of `chosen`, a mask of documents: their mean, and its unbiased squared length."""
        total, uses = chosen @ self.sums, chosen @ self.sizes
        square = (total**2).sum(axis=1) - chosen @ (self.sums**2).sum(axis=1)
        return total / uses[:, None], square / (uses**2 - chosen @ self.sizes**2)


class Uses:
    """`counts` says how much each group rests on. A group with under five documents is left blank."""

    def __init__(
        self,
        space: Space,
        corpus: Corpus,
        word: str,
        where: tuple[np.ndarray, np.ndarray, int],
        vectors: np.ndarray,
        labels: pd.Series,
        units: np.ndarray,
    ) -> None:
        self.word, self._space, self._corpus, self._where, self._vectors = (
            word,
            space,
            corpus,
            where,
            vectors,
        )
        self._level = str(labels.name or "group")
        codes, names = pd.factorize(labels, sort=True)
        self._members = {
            name: np.flatnonzero(codes[where[0]] == n) for n, name in enumerate(names.tolist())
        }
        self._groups = {}
        for name, members in self._members.items():
            owners, owner = np.unique(units[where[0][members]], return_inverse=True)
            sums = np.zeros((len(owners), vectors.shape[1]))
            np.add.at(sums, owner, vectors[members])
            self._groups[name] = _Documents(sums, np.bincount(owner).astype(float), owners)
        counts = {
            name: (len(self._members[name]), len(group.sizes))
            for name, group in self._groups.items()
        }
        self.counts = pd.DataFrame(
            counts.values(), pd.Index(counts, name=self._level), ["uses", "documents"]
        )

    def __repr__(self) -> str:
        return f"Uses of {self.word!r}\n{self.counts}"

    def _recorded(self, table: pd.DataFrame, axes: Any = (), **settings: Any) -> pd.DataFrame:
        corpus = self._corpus.describe()
        return remember(table, "à la carte", [self._space], axes, corpus=corpus, **settings)

    def vector(self, group: Any) -> Vector:
        """The group's mean vector, in the pretrained space. For fair cosines, use `project`."""
        if not len(self._members.get(group, [])):
            raise ValueError(
                f"{self.word!r} has no uses in {group!r}. The groups: {quoted(self._groups, 30)}."
            )
        mean = self._vectors[self._members[group]].mean(axis=0, dtype=float)
        return Vector(mean, f"{self.word} in {group}", self._space.frame, [self.word])

    def neighbours(self, k: int = 10) -> pd.DataFrame:
        """For each group, the nearest of the words that the corpus uses at least ten times."""
        counts = self._corpus.counts()
        used = self._space.subset(
            word for word in counts.index[counts >= 10] if word in self._space
        )
        ample = self.counts.index[self.counts["documents"] >= FEWEST_DOCUMENTS]
        return pd.DataFrame(
            {group: used.neighbours(self.vector(group), k).index for group in ample}
        )

    def project(self, axes: Axes, level: float = 0.95) -> pd.DataFrame:
        """Each group's cosine with each axis, corrected for noise, with an interval over documents."""
        vectors = resolve(self._space, axes)
        towards, tables = directions(vectors, self._vectors.shape[1]), {}
        for name, group in self._groups.items():
            columns = dict.fromkeys(("estimate", "low", "high"), np.nan)
            if len(group.sizes) >= FEWEST_DOCUMENTS:
                columns = _jackknife(group, towards, probability(level))
            index = pd.MultiIndex.from_product(
                [[self.word], [v.name for v in vectors]], names=["word", "axis"]
            )
            tables[name] = pd.DataFrame(columns | self.counts.loc[name].to_dict(), index)
        table = pd.concat(tables, names=[self._level])
        return self._recorded(table, vectors, over="documents", level=level)

    def distances(self, seed: int = 0) -> pd.DataFrame:
        """The squared distance between each two groups, less what noise adds: about zero, or even
        below, when they do not differ. `p_value` comes from permuting documents between them."""
        generator, rows = np.random.default_rng(seed), {}
        for (a, first), (b, second) in itertools.combinations(self._groups.items(), 2):
            if np.isin(first.codes, second.codes).any():
                raise ValueError(
                    f"A unit lies in both {a!r} and {b!r}, so units cannot be permuted."
                )
            ample = min(len(first.sizes), len(second.sizes)) >= FEWEST_DOCUMENTS
            rows[a, b] = _permutation_test(first, second, generator) if ample else (np.nan, np.nan)
        index = pd.MultiIndex.from_tuples(rows, names=[self._level, "other"])
        return self._recorded(
            pd.DataFrame(rows.values(), index, ["distance", "p_value"]), word=self.word, seed=seed
        )

    def passages(self, n: int = 3, window: int = 10) -> pd.DataFrame:
        """For each group, the n real passages nearest to its vector."""
        (documents, places, span), tables = self._where, {}
        for name, members in self._members.items():
            if len(members):
                nearness = unit(self._vectors[members]) @ np.asarray(self.vector(name))
                best = members[top(nearness, whole_number(n, "n"))]
                tables[name] = passages(self._corpus, documents[best], places[best], span, window)
        return pd.concat(tables, names=[self._level])


def _jackknife(group: _Documents, towards: np.ndarray, level: float) -> dict[str, Any]:
    """The whole group's cosines, and their spread when each document is left out in turn."""
    sums, sizes = (
        np.concatenate([np.zeros_like(part[:1]), part]) for part in (group.sums, group.sizes)
    )
    totals, uses, own = sums.sum(axis=0) - sums, sizes.sum() - sizes, (sums**2).sum(axis=1)
    squares = ((totals**2).sum(axis=1) - own.sum() + own) / (uses**2 - (sizes**2).sum() + sizes**2)
    cosines = totals @ towards.T / (uses * np.sqrt(np.where(squares > 0, squares, np.nan)))[:, None]
    error = np.sqrt((len(group.sizes) - 1) * cosines[1:].var(axis=0))
    # A few documents with most of the uses count as few.
    freedom = max(sizes.sum() ** 2 / (sizes**2).sum() - 1, 1)
    values = np.clip([cosines[0], *t_interval(cosines[0], error, freedom, level)], -1, 1)
    return dict(zip(("estimate", "low", "high"), values, strict=True))


def _permutation_test(
    first: _Documents, second: _Documents, generator: np.random.Generator
) -> tuple[float, float]:
    both = _Documents(*(np.concatenate(parts) for parts in zip(first, second, strict=True)))
    real = (np.arange(len(both.sizes)) < len(first.sizes)).astype(float)

    def distance(masks: np.ndarray) -> np.ndarray:
        (a, a_squared), (b, b_squared) = both.moments(masks), both.moments(1 - masks)
        return a_squared + b_squared - 2 * (a * b).sum(axis=1)

    observed, beyond = distance(real[None])[0], 0
    for block in blocks(PERMUTATIONS, 50):
        masks = generator.permuted(np.tile(real, (block.stop - block.start, 1)), axis=1)
        beyond += int((distance(masks) >= observed - 1e-12).sum())
    return observed, (beyond + 1) / (PERMUTATIONS + 1)
