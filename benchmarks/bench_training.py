from dataclasses import replace

import numpy as np
from gensim.models import Word2Vec

import embedlab as el
from benchmarks.measure import apart, at_least, at_most, peak_gigabytes, seconds

RECIPES = {"word2vec": el.Word2Vec(dimensions=50, epochs=1), "PPMI": el.PPMI(dimensions=50)}


def read_and_train(name, copies):
    """Copies of one text, so that the vocabulary and the distinct co-occurrences stay the same."""
    sotu, times = el.read_corpus("sotu"), []
    recipe = replace(RECIPES[name], min_count=5 * copies)

    def job():
        texts = (sotu.text(number) for _ in range(copies) for number in sotu.meta.index)
        el.train(el.read_corpus(texts), recipe)

    return peak_gigabytes(lambda: times.append(seconds(job))), times[0]


def run():
    corpus, n = el.read_corpus("sotu"), 7
    documents = [
        tokens[start : start + 10_000]
        for tokens in corpus
        for start in range(0, len(tokens), 10_000)
    ]
    generator = np.random.default_rng(0)

    def loop():
        for _ in range(n + 1):
            drawn = [documents[d] for d in generator.integers(len(documents), size=len(documents))]
            Word2Vec(drawn, vector_size=100, window=6, sg=1, epochs=2, workers=1)

    ours = seconds(lambda: el.resample(corpus, el.Word2Vec(dimensions=100, epochs=2), n=n))
    yield at_least(
        "Eight word2vec models on two cores: speed against a gensim loop", seconds(loop) / ours, 1.7
    )

    for name in RECIPES:
        memory, time = np.divide(apart(read_and_train, name, 10), apart(read_and_train, name, 1))
        yield at_most(f"Reading and {name}, 20 against 2 million words: time", time, 12)
        yield at_most(f"Reading and {name}, 20 against 2 million words: memory", memory, 1.5)
