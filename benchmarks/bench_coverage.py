"""How often a 95% interval over corpora holds the truth, in many corpora from one population.

The truth is taken two ways. "Its size" is the mean estimate over other corpora of the same size,
which is what sampling error is about. "Unlimited text" is the value on a far larger corpus; the
gap between the two is bias, which no interval from one corpus can see.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import loky
import numpy as np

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
    return el.project(space, ["target", "a9", "b9", "neutral", "f0", "f1"], [planted.ANCHORS])


def paragraphs():
    sotu = el.read_corpus("sotu")
    return [part for number in sotu.meta.index for part in sotu.text(number).splitlines() if part]


def real_corpus(size, seed):
    population = paragraphs()
    drawn = np.random.default_rng(seed).integers(len(population), size=size)
    return el.read_corpus(population[number] for number in drawn)


REAL_RECIPE = el.PPMI(dimensions=30, window=6, min_count=15)
SETTINGS = {"planted": (planted.corpus, planted_analysis), "real": (real_corpus, real_analysis)}


def one_corpus(kind, recipe, size, scheme, seed):
    draw, analysis = SETTINGS[kind]
    with ThreadPoolExecutor(1) as executor:
        runs = el.resample(draw(size, seed), recipe, scheme, n=10, executor=executor)
    interval = "kozlowski" if scheme == "partition" else "t"
    return runs.estimate(analysis, interval=interval)[
        ["estimate", "low", "high", "bias"]
    ].to_numpy()


def run():
    yield from coverage(
        {"planted": planted.RECIPE, "real": REAL_RECIPE},
        [
            *(("planted", 1000, 100, scheme) for scheme in ("bootstrap", "subsets", "partition")),
            *(("real", 4000, 24, scheme) for scheme in ("bootstrap", "subsets")),
            ("real", 100_000, 16, "partition"),
        ],
    )


def coverage(recipes, designs):
    unlimited = {
        "planted": planted_analysis(el.train(planted.corpus(50_000, 999), recipes["planted"])),
        # Unlimited draws hold every paragraph equally often, and every word often enough.
        "real": real_analysis(
            el.train(el.read_corpus(paragraphs()), replace(recipes["real"], min_count=1))
        ),
    }
    for kind, size, corpora, scheme in designs:
        with loky.ProcessPoolExecutor() as pool:
            tables = list(
                pool.map(partial(one_corpus, kind, recipes[kind], size, scheme), range(corpora))
            )
        estimate, low, high, bias = np.moveaxis(tables, -1, 0)
        others = (estimate.sum(axis=0) - estimate) / (corpora - 1)
        own_size, truth = (
            (low <= v) & (v <= high) for v in (others, unlimited[kind].stack().to_numpy())
        )
        job = f"`{type(recipes[kind]).__name__}`, {scheme}, {corpora} {kind} corpora of {size:,} documents"
        if scheme == "partition":
            # It is offered as the class paper's range, and claims no level.
            yield noted(
                f"{job}: the class paper's range covers the truth at its size",
                100 * own_size.mean(),
                "%",
            )
        else:
            yield at_least(f"{job}: covers the truth at its size", 100 * own_size.mean(), 92, "%")
        if kind == "planted":
            yield noted(
                "… for the words with a planted association alone",
                100 * own_size[:, :3].mean(),
                "%",
            )
        yield noted("… covers the truth of unlimited text", 100 * truth.mean(), "%")
        yield noted("… mean size of the runs' `bias`", np.abs(bias.mean(axis=0)).mean())
