"""Learn the starter's à la carte matrix from the State of the Union and the corpora named.

Of each corpus it takes at most four million words, so that no genre outweighs the others.
"""

import sys
from pathlib import Path

import numpy as np

import embedlab as el

WORDS = 4_000_000


def texts():
    for source in ["sotu", *sys.argv[1:]]:
        corpus = el.read_corpus(source).clean()
        corpus = corpus.take(np.random.default_rng(0).permutation(len(corpus)))
        yield from map(corpus.text, corpus.meta.index[corpus.lengths.cumsum() <= WORDS])


matrix = el.alacarte(el.load("starter"), el.read_corpus(texts())).matrix
np.save(Path(el.__file__).with_name("data") / "starter_matrix.npy", matrix.astype(np.float32))
