"""À la carte embeddings (Khodak et al. 2018): a word's vector from a handful of its uses."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from embedlab.core.guards import whole_number
from embedlab.core.linalg import blocks, fingerprint
from embedlab.core.space import Space, as_space
from embedlab.data.starter import starter_matrix
from embedlab.dimensions.axes import Axes
from embedlab.learn.ppmi import followers, renumbering
from embedlab.text.corpus import Corpus
from embedlab.text.places import Places
from embedlab.usage.matching import TELLING_TOKENS, Matched
from embedlab.usage.reader import ContextReader

MIN_COUNT = 10
# Words a dimension that a fit needs, and that it takes to do better than the starter's own matrix.
FEWEST_WORDS, AMPLE_WORDS = 2, 10


def alacarte(
    space: Space, corpus: Corpus, window: int = 6, matrix: ArrayLike | None = None
) -> AlaCarte:
    """Prepare to give each use of a word a vector, from the words around it (à la carte
    embeddings).

    It needs far less text than training does: a few hundred short answers are enough.

    Parameters
    ----------
    space : Space
        A pretrained model of the texts' language.
    corpus : Corpus
        The texts, from `el.read_corpus`.
    window : int
        How many words on each side count as a use's context.
    matrix : array
        Maps a mean context to a word's vector. By default it is learned from the corpus, and for a
        small corpus the starter has its own. Of conText's matrix A, pass the transpose.

    Returns
    -------
    AlaCarte
        Call its `uses` or `documents`.

    Examples
    --------
    >>> reader = el.alacarte(el.load("starter"), el.read_corpus(["We need a safe and quiet home."]))
    >>> reader.uses("home").vectors.shape
    (1, 300)
    """
    return AlaCarte(as_space(space), corpus, whole_number(window, "window"), matrix)


class AlaCarte(ContextReader):
    """A reader that turns uses into vectors by their mean context. `el.alacarte` makes one.

    Attributes
    ----------
    matrix : array
        Maps a mean context to a word's vector. One serves all groups, so that they can be compared.

    Examples
    --------
    >>> corpus = el.read_corpus(["We want free trade.", "Trade brings jobs."])
    >>> el.alacarte(el.load("starter"), corpus).matrix.shape
    (300, 300)
    """

    # More uses of a peer would hardly change its score.
    peer_count, peer_uses = 200, 2000

    def __init__(self, space: Space, corpus: Corpus, window: int, matrix: ArrayLike | None) -> None:
        super().__init__(corpus)
        self.space, self.window, self.frame = space, window, space.frame
        self._matched, width = Matched(space, corpus, unjoined=True), space.vectors.shape[1]
        enough = int(((self._matched.rows[:-1] >= 0) & (self._matched.counts >= MIN_COUNT)).sum())
        if matrix is not None:
            self.matrix, self._source = np.array(matrix, dtype=float), "given"
            if self.matrix.shape != (width, width) or not np.isfinite(self.matrix).all():
                raise ValueError(
                    f"matrix must be {width} × {width} finite numbers, not of shape {self.matrix.shape}."
                )
        elif space.info.get("name") == "starter" and enough < AMPLE_WORDS * width:
            self.matrix, self._source = starter_matrix(), "the starter's own"
        elif enough >= FEWEST_WORDS * width:
            self.matrix, self._source = self._fitted(), "learned from the corpus"
        else:
            raise ValueError(
                f"Only {enough:,} words of the space occur {MIN_COUNT} times in this corpus, and "
                f"{width} dimensions need {FEWEST_WORDS * width:,}. Use the starter, or pass a matrix= "
                "that was learned from a larger corpus: el.alacarte(space, larger).matrix."
            )
        self._narrow = self.matrix.astype(np.float32)

    def _fitted(self) -> np.ndarray:
        rows, counts = self._matched.rows, self._matched.counts
        known = np.flatnonzero((rows[:-1] >= 0) & (counts > 0))
        vectors = self.space.vectors[rows[known]].astype(float)
        following = followers(self._matched.tokens, renumbering(known, len(counts)), self.window)
        around = following + following.T
        sizes = around.sum(axis=1)
        fit = np.flatnonzero((counts[known] >= MIN_COUNT) & (sizes > 0))
        weights = np.sqrt(np.log(counts[known][fit]))[:, None]
        contexts = around[fit] @ vectors / sizes[fit, None]
        return np.linalg.lstsq(contexts * weights, vectors[fit] * weights)[0]

    def __repr__(self) -> str:
        return f"<AlaCarte: {self.corpus.info['name']} in {self.space!r}; the matrix is {self._source}>"

    def record(self) -> tuple[str, Any, dict[str, Any]]:
        """Internal."""
        matrix = {"matrix": self._source, "checksum of the matrix": fingerprint(self.matrix)}
        return (
            "à la carte",
            self.space,
            {"window": self.window, **matrix, "corpus": self.corpus.describe()},
        )

    def anchor_space(self, axes: Axes) -> Space:
        """Internal."""
        return self.space

    def word_space(self, places: Places) -> Space:
        """Internal."""
        rows, counts = self._matched.rows[:-1], self._matched.counts
        least = MIN_COUNT if counts.sum() > TELLING_TOKENS else 1
        return self.space.take(
            np.bincount(rows[rows >= 0], counts[rows >= 0], len(self.space)) >= least
        )

    def embedded(self, places: Places, whole: bool = False) -> np.ndarray:
        """Internal."""
        from scipy.sparse import csr_array

        storage, table = self._matched.tokens.storage, self.space.vectors
        numbers, steps = self.corpus.numbers[places.documents], np.arange(self.window)
        vectors = np.empty((len(numbers), table.shape[1]), np.float32)
        for block in blocks(len(numbers), 200 if whole else 8192):
            _, starts, stops = places.only(block)
            if whole:
                ids, sizes = (
                    np.concatenate(
                        list(storage.ids(zip(numbers[block], starts, stops, strict=True)))
                    ),
                    stops,
                )
            else:
                around = np.hstack([starts[:, None] - self.window + steps, stops[:, None] + steps])
                ids, sizes = (
                    storage.around(numbers[block], around).ravel(),
                    np.full(len(starts), 2 * self.window),
                )
            rows, owners = self._matched.rows[ids], np.repeat(np.arange(len(starts)), sizes)
            rows, owners = rows[rows >= 0], owners[rows >= 0]
            shares = (1 / np.bincount(owners)[owners]).astype(table.dtype)
            vectors[block] = (
                csr_array((shares, (owners, rows)), (len(starts), len(table)))
                @ table
                @ self._narrow
            )
        return vectors
