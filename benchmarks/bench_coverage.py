"""How often a 95% interval over corpora holds the truth, in many corpora from one population.

The truth is taken two ways. "Its size" is the mean estimate over other corpora of the same size,
which is what sampling error is about. "Unlimited text" is the value on a far larger corpus; the
gap between the two is bias, which no interval from one corpus can see.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import loky
import numpy as np
import pandas as pd

import embedlab as el
from benchmarks.measure import at_least, noted
from tests import planted

REAL_WORDS = (
    "trade commerce army navy welfare education nation people law treaty power public".split()
)
REAL_AXES = [
    el.Anchors(["peace", "friendship", "friendly"], ["war", "military", "force"]),
    el.Anchors(["domestic", "home", "internal"], ["foreign", "abroad", "international"]),
]


def real_analysis(space):
    return el.project(space, REAL_WORDS, REAL_AXES)


def planted_analysis(space):
    return el.project(space, ["target", "neutral", "f0", "f1", "a9", "b9"], [planted.ANCHORS])


def real_corpus(seed, size=4000):
    sotu = el.read_corpus("sotu")
    paragraphs = [
        part for number in sotu.meta.index for part in sotu.text(number).splitlines() if part
    ]
    return el.read_corpus(
        paragraphs[n] for n in np.random.default_rng(seed).integers(len(paragraphs), size=size)
    )


SETTINGS = {
    "planted": (
        lambda seed, size=1000: planted.corpus(size, seed),
        planted.RECIPE,
        planted_analysis,
    ),
    "real": (real_corpus, el.PPMI(dimensions=30, window=6, min_count=15), real_analysis),
}


def one_corpus(kind, schemes, seed):
    draw, recipe, analysis = SETTINGS[kind]
    corpus = draw(seed)
    with ThreadPoolExecutor(1) as executor:
        runs = {s: el.resample(corpus, recipe, s, 10, executor=executor) for s in schemes}
    return pd.concat({scheme: runs[scheme].estimate(analysis) for scheme in schemes})


def run():
    for kind, schemes, corpora, large in [
        ("planted", ["bootstrap", "subsets", "partition"], 100, 50_000),
        ("real", ["bootstrap", "subsets"], 24, 100_000),
    ]:
        draw, recipe, analysis = SETTINGS[kind]
        unlimited = analysis(el.train(draw(corpora, large), recipe)).stack().to_numpy()
        with loky.ProcessPoolExecutor() as pool:
            tables = list(pool.map(partial(one_corpus, kind, schemes), range(corpora)))
        for scheme in schemes:
            estimate, low, high, bias = (
                np.array([table.loc[scheme, column] for table in tables])
                for column in ("estimate", "low", "high", "bias")
            )
            others = (estimate.sum(axis=0) - estimate) / (corpora - 1)
            job = f"{scheme}, {corpora} {kind} corpora"
            yield at_least(
                f"{job}: covers the truth at its size",
                100 * np.mean((low <= others) & (others <= high)),
                90,
                "%",
            )
            yield noted(
                f"{job}: covers the truth of unlimited text",
                100 * np.mean((low <= unlimited) & (unlimited <= high)),
                "%",
            )
            yield noted(f"{job}: mean size of the runs' bias", np.abs(bias.mean(axis=0)).mean())
