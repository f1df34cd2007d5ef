"""word2vec, by gensim."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from embedlab.learn.recipes import Word2Vec
from embedlab.text.corpus import Corpus

# gensim silently drops a sentence's tokens past 10,000. Shorter pieces also shuffle better.
PIECE = 2000


def fit_word2vec(
    corpus: Corpus, recipe: Word2Vec, kept: np.ndarray, counts: np.ndarray, bar: Any
) -> np.ndarray:
    """A row for each of the `kept` words."""
    from gensim import models

    words = np.array(corpus.storage.words, dtype=object)
    pieces, generator = corpus.stretches(PIECE), np.random.default_rng(recipe.seed)
    bar.total = int(counts.sum()) * recipe.epochs

    class Shuffled:
        # In a corpus's own order, its last documents would always have the last word.
        def __iter__(self) -> Iterator[list[str]]:
            for ids in corpus.storage.ids(generator.permutation(pieces)):
                bar.update(len(ids))
                yield words[ids].tolist()

    model = models.Word2Vec(
        vector_size=recipe.dimensions,
        window=recipe.window,
        min_count=1,
        sg=int(recipe.skipgram),
        seed=recipe.seed,
        workers=recipe.threads,
    )
    model.build_vocab_from_freq(dict(zip(words[kept], counts[kept].tolist(), strict=True)))
    model.train(Shuffled(), total_words=int(counts.sum()), epochs=recipe.epochs)
    return model.wv[list(words[kept])]
