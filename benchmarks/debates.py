"""The UN General Debate: 32 million words of real text."""

import numpy as np

import embedlab as el
from benchmarks.measure import real_data
from embedlab.data.catalog import home


def debates():
    """Read once, and then opened by every process of the run."""
    if not (saved := home() / "debates").exists():
        corpus = el.read_corpus(real_data("corpora/un-general-debates.tar.xz"))
        parts = corpus.meta["file"].str.extract(r"([A-Za-z]+)_\d+_(\d{4})")
        corpus.meta["country"], corpus.meta["year"] = parts[0], parts[1].astype(float)
        corpus.filter(parts[1].notna()).save(saved)
    return el.read_corpus(saved)


def part_of_debates(share):
    corpus = debates()
    return corpus.take(
        np.random.default_rng(0).permutation(len(corpus))[: round(share * len(corpus))]
    )
