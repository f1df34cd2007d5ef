"""Whether SkipGram's vectors are as good as gensim's, over three seeds on a sixth of the UN debates."""

import itertools

import numpy as np
import pandas as pd

import embedlab as el
from benchmarks.debates import part_of_debates
from benchmarks.measure import at_least, noted

SETTINGS = {"dimensions": 100, "window": 6, "min_count": 5, "epochs": 5}
AXES = ("gender", "affluence", "morality", "health")
SCORED_WORDS = 3000


def tests(space):
    analogies = el.analogy_test(space).sum()
    return dict(
        el.similarity_test(space)["spearman"], analogies=analogies["correct"] / analogies["asked"]
    )


def likeness(pairs):
    return np.mean([a.corrwith(b) for a, b in pairs])


def run():
    corpus = part_of_debates(1 / 6)
    ours, theirs = (
        [el.train(corpus, recipe(**SETTINGS, seed=seed)) for seed in range(3)]
        for recipe in (el.SkipGram, el.Word2Vec)
    )
    own, other = (pd.DataFrame(map(tests, models)).mean() for models in (ours, theirs))
    for name in own.index:
        yield at_least(
            f"`SkipGram`, {name}, with gensim's as the target", own[name], round(other[name], 3), ""
        )

    words = list(ours[0].words[:SCORED_WORDS])
    ours, theirs = (
        [el.project(space, words, AXES) for space in models] for models in (ours, theirs)
    )
    between_seeds = likeness(itertools.combinations(theirs, 2))
    yield noted("Words' scores on four axes: correlation between two gensim seeds", between_seeds)
    yield at_least(
        "… between `SkipGram` and gensim",
        likeness(itertools.product(ours, theirs)),
        round(between_seeds - 0.02, 3),
        "",
    )
