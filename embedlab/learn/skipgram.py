"""Our own skip-gram trainer."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from embedlab.learn.settings import PIECE, Recipe
from embedlab.text.sequence import TokenSequence, renumbering

# As in word2vec: the falling learning rate, the share of text above which a word is thinned out,
# and the power of its count by which it is drawn as a negative.
FIRST_RATE = 0.025
LAST_RATE = 0.0001
COMMON = 1e-3
POWER = 0.75
# Python gets its turn, to show progress or to be interrupted, after about this many multiplications.
WORK_AT_A_TIME = 1e9


@dataclass(frozen=True, kw_only=True)
class SkipGram(Recipe):
    """A recipe for training word2vec's skip-gram, and embedlab's default. It is about ten times as
    fast as gensim's.

    Parameters
    ----------
    dimensions : int
        How many numbers each word gets. Take 50 to 100 for a few million words, and 200 to 300 for
        more.
    window : int
        How many words on each side count as context. Small windows stress grammar, and large ones
        topic.
    min_count : int
        Words that occur less often than this are left out.
    epochs : int
        How many times the corpus is read. A small corpus needs more.
    negatives : int
        How many random words each real context is set against. The default is the usual one.
    seed : int
        Fixes the random draws, so that the result can be repeated.

    Examples
    --------
    >>> el.SkipGram(dimensions=100)
    SkipGram(dimensions=100, window=6, min_count=5, epochs=10, negatives=5, seed=0)
    """

    epochs: int = 10
    negatives: int = 5
    seed: int = 0
    _cites = ("Mikolov et al. (2013)", "Ji et al. (2016)")

    def __post_init__(self) -> None:
        self._check("epochs", "negatives")

    def _fit(
        self, corpus: TokenSequence, kept: np.ndarray, counts: np.ndarray, bar: Any
    ) -> np.ndarray:
        from embedlab.learn import kernel

        generator = np.random.default_rng(self.seed)
        width = -(-self.dimensions // kernel.LANES) * kernel.LANES
        inputs = _aligned(len(kept) * width)
        outputs = _aligned((len(kept) + 1) * width)
        vectors = inputs.reshape(-1, width)[:, : self.dimensions]
        vectors[:] = (2 * generator.random(vectors.shape, np.float32) - 1) / self.dimensions
        start = vectors[:, :2].copy()
        common = COMMON * counts[kept].sum() / counts[kept]
        keep = np.zeros(len(counts), np.int64)
        keep[kept] = np.minimum(np.sqrt(common) + common, 1) * 2**32
        positions = renumbering(kept, len(counts))
        table = kernel.alias_table(counts[kept] ** POWER)
        drawing = positions, keep, table, self.window, self.negatives
        state = generator.integers(2**63, size=1, dtype=np.uint64)

        stretches = corpus._stretches(PIECE)
        tokens = corpus._storage.mapped()
        pieces = corpus._storage.starts[stretches[:, 0], :1] + stretches[:, 1:]
        total = int(counts.sum())
        work_a_token = 3 * width * self.window * (self.negatives + 1)
        pauses = [*np.arange(0, total, max(WORK_AT_A_TIME // work_a_token, 1)), total]
        bar.total = total * self.epochs
        for epoch in range(self.epochs):
            # In a corpus's own order, its last documents would always have the last word.
            pieces = generator.permutation(pieces)
            done = np.append(0, np.cumsum(pieces[:, 1] - pieces[:, 0]))
            rates = np.interp(epoch + done / total, [0, self.epochs], [FIRST_RATE, LAST_RATE])
            rates = rates.astype(np.float32)
            borders = np.unique(np.searchsorted(done, pauses))
            for first, last in itertools.pairwise(borders):
                batch = pieces[first:last], rates[first:last]
                kernel.train_pieces(inputs, outputs, width, tokens, *batch, *drawing, state)
                bar.update(int(done[last] - done[first]))
        # A word that never had a neighbour still has its random start. As zeros, it is left out.
        vectors[(vectors[:, :2] == start).all(axis=1)] = 0
        return vectors


def _aligned(size: int) -> np.ndarray:
    """Make zeros that start at a cache line, so that no load straddles two."""
    room = np.zeros(size + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][:size]
