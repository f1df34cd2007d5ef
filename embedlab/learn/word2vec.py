"""word2vec, by gensim."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from embedlab.learn.settings import PIECE, Recipe
from embedlab.text.sequence import TokenSequence


@dataclass(frozen=True, kw_only=True, repr=False)
class Word2Vec(Recipe):
    """gensim's word2vec with negative sampling: skip-gram, or else CBOW.

    One thread gives the same vectors for the same seed. More `threads` are faster, but do not.
    """

    epochs: int = 10
    skipgram: bool = True
    seed: int = 0
    threads: int = 1
    negatives: int = 5

    def __post_init__(self) -> None:
        self._check("epochs", "threads", "negatives")

    def __repr__(self) -> str:
        # Stored runs name their recipe, and those of format 1 without its five negatives.
        shown = (
            f"{name}={value!r}"
            for name, value in asdict(self).items()
            if (name, value) != ("negatives", 5)
        )
        return f"Word2Vec({', '.join(shown)})"

    def fit(
        self, corpus: TokenSequence, kept: np.ndarray, counts: np.ndarray, bar: Any
    ) -> np.ndarray:
        from gensim import models

        words = np.array(corpus.storage.words, dtype=object)
        pieces, generator = corpus.stretches(PIECE), np.random.default_rng(self.seed)
        bar.total = int(counts.sum()) * self.epochs

        class Shuffled:
            # In a corpus's own order, its last documents would always have the last word.
            def __iter__(self) -> Iterator[list[str]]:
                for ids in corpus.storage.ids(generator.permutation(pieces)):
                    bar.update(len(ids))
                    yield words[ids].tolist()

        model = models.Word2Vec(
            vector_size=self.dimensions,
            window=self.window,
            min_count=1,
            sg=int(self.skipgram),
            negative=self.negatives,
            seed=self.seed,
            workers=self.threads,
        )
        model.build_vocab_from_freq(dict(zip(words[kept], counts[kept].tolist(), strict=True)))
        model.train(Shuffled(), total_words=int(counts.sum()), epochs=self.epochs)
        return model.wv[list(words[kept])]
