"""A word's senses, as clusters of its uses."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd

from embedlab.core.guards import whole_number
from embedlab.core.linalg import one_thread, row_lengths, top, unit
from embedlab.infer.classical import unit_shares
from embedlab.infer.units import unit_means
from embedlab.usage.rows import UseRows

MOST_SENSES = 50
# The centres are fitted on a sample of this many uses, and then sort all of them.
MOST_FITTED = 10_000
HALVES = 10
PASSAGES, WINDOW = 3, 12


class Senses:
    """Clusters of a word's uses. `uses.senses` makes them.

    Attributes
    ----------
    labels : Series
        Each use's sense. They are numbered from 1, largest first.
    passages, stability, shares
        Each has its own help. Read the first two before you rely on the third.

    Examples
    --------
    >>> corpus = el.read_corpus("sotu").filter("year > 1930")
    >>> uses = el.alacarte(el.load("starter"), corpus).uses("freedom", by="party")
    >>> len(uses.senses(k=2).passages)
    6
    """

    def __init__(self, uses: UseRows, k: int, seed: int, level: float) -> None:
        if not 2 <= whole_number(k, "k") <= min(MOST_SENSES, len(uses)):
            raise ValueError(f"k must lie between 2 and {min(MOST_SENSES, len(uses))}, not {k}.")
        self._uses, self.k, self._seed, self._level = uses, k, seed, level
        self._sample = np.random.default_rng(seed).permutation(len(uses))[:MOST_FITTED]
        if len({row.tobytes() for row in uses.vectors[self._sample]}) < k:
            raise ValueError(f"These uses have under {k} distinct vectors.")
        centres = self._centres(self._sample)
        nearness = self._nearness(centres)
        order = top(np.bincount(nearness.argmax(axis=1), minlength=k), k)
        self._near, self._codes = nearness[:, order], nearness[:, order].argmax(axis=1)
        self.labels = self._recorded(pd.Series(self._codes + 1, uses.meta.index, name="sense"))

    def _centres(self, rows: np.ndarray) -> np.ndarray:
        from sklearn.cluster import KMeans

        vectors = unit(self._uses.vectors[rows]).astype(np.float32)
        with one_thread():
            return KMeans(self.k, n_init=5, random_state=self._seed).fit(vectors).cluster_centers_

    def _nearness(self, centres: np.ndarray) -> np.ndarray:
        """Higher where a use at length one is nearer to a centre."""
        return self._uses.cosines(centres) - row_lengths(centres) ** 2 / 2

    def _recorded(self, table: pd.DataFrame | pd.Series) -> pd.DataFrame:
        return self._uses.recorded(table, "senses", k=self.k, seed=self._seed, level=self._level)

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Each sense's share of each group's uses, with an interval. Each unit counts once."""
        uses, ample, tables = self._uses, self._uses.ample(), []
        marks = np.eye(self.k, dtype=np.float32)[self._codes]
        for (group, rows), size in zip(uses.members.items(), uses.sizes, strict=True):
            table = pd.DataFrame({"n": size, "over": uses.unit}, range(self.k))
            if group in ample:
                table = unit_shares(
                    unit_means(marks, uses.units[rows], rows), len(rows), uses.unit, self._level
                )
            tables.append(table.reindex(columns=["estimate", "se", "low", "high", "n", "over"]))
        index = uses.grouping.crossed(sense=range(1, self.k + 1))
        return self._recorded(pd.concat(tables).set_axis(index))

    @cached_property
    def passages(self) -> pd.DataFrame:
        """The three uses nearest to each sense's centre, from different documents."""
        tables = {}
        for code in range(self.k):
            rows = np.flatnonzero(self._codes == code)
            rows = rows[np.argsort(-self._near[rows, code], kind="stable")]
            rows = rows[~pd.Index(self._uses.documents[rows]).duplicated()][:PASSAGES]
            tables[code + 1] = self._uses.quoted(rows, WINDOW)
        return self._recorded(pd.concat(tables, names=["sense"]))

    @cached_property
    def stability(self) -> pd.Series:
        """How well each sense is found again from a random half of the units: its mean overlap
        (Jaccard) with its best match. Under about 0.75, do not rely on it (Hennig 2007)."""
        units, generator, overlaps = (
            self._uses.units[self._sample],
            np.random.default_rng(self._seed),
            [],
        )
        ours = np.eye(self.k)[self._codes]
        for _ in range(HALVES):
            distinct = generator.permutation(np.unique(units))
            half = self._sample[np.isin(units, distinct[: len(distinct) // 2])]
            if len(half) >= self.k:
                theirs = np.eye(self.k)[self._nearness(self._centres(half)).argmax(axis=1)]
                both = ours.T @ theirs
                either = ours.sum(axis=0)[:, None] + theirs.sum(axis=0) - both
                overlaps.append((both / np.maximum(either, 1)).max(axis=1))
        index = pd.RangeIndex(1, self.k + 1, name="sense")
        return self._recorded(
            pd.DataFrame(overlaps, columns=index, dtype=float).mean().rename("stability")
        )

    def __repr__(self) -> str:
        sizes = ", ".join(f"{n:,}" for n in np.bincount(self._codes, minlength=self.k))
        return f"<{self.k} senses of {self._uses.word!r}, with {sizes} uses>"
