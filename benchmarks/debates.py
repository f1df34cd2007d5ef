"""The UN General Debate: 32 million words of real text."""

import numpy as np

import embedlab as el
from benchmarks.measure import real_data
from embedlab.data.catalog import add, home


def debates():
    """Read once, and then opened by every process of the run."""
    if not (saved := home() / "debates").exists():
        add("un-debates", real_data("corpora/un-general-debates.tar.xz"))
        el.read_corpus("un-debates").save(saved)
    return el.read_corpus(saved)


def part_of_debates(share):
    corpus = debates()
    return corpus.take(
        np.random.default_rng(0).permutation(len(corpus))[: round(share * len(corpus))]
    )
