"""Generated corpora whose truth is known."""

import numpy as np
import pandas as pd

import embedlab as el

ANCHORS = el.Anchors([f"a{n}" for n in range(4)], [f"b{n}" for n in range(4)], name="ab")
RECIPE = el.PPMI(dimensions=6, window=3, min_count=3)


def texts(documents, seed=0, lean=0.8, length=60):
    """Each document is on one of four topics. "target" prefers topic a to b by `lean`, and
    "neutral" prefers neither."""
    generator, result = np.random.default_rng(seed), []
    for topic in generator.choice(list("abcd"), documents):
        rate = 0.08 * {"a": lean, "b": 1 - lean}.get(topic, 0.1)
        kinds = [topic, "f", "target", "neutral"]
        drawn = generator.choice(kinds, length, p=[0.55, 0.42 - rate, rate, 0.03])
        numbers = generator.integers(20, size=length)
        result.append(
            " ".join(k if len(k) > 1 else f"{k}{n}" for k, n in zip(drawn, numbers, strict=True))
        )
    return result


def corpus(documents=300, seed=0, lean=0.8, **meta):
    return el.read_corpus(pd.DataFrame({"text": texts(documents, seed, lean), **meta}))


def leans(space):
    return el.project(space, ["target", "neutral"], [ANCHORS])["ab"]
