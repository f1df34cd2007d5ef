"""Generated corpora whose truth is known."""

import zipfile

import numpy as np
import pandas as pd
from scipy.stats import ortho_group

import embedlab as el

ANCHORS = el.Anchors([f"a{n}" for n in range(4)], [f"b{n}" for n in range(4)], name="ab")
RECIPE = el.PPMI(dimensions=6, window=3, min_count=3)
CLASS_AXES = ["affluence", "education", "cultivation", "status", "morality", "employment", "gender"]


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


def write_century(path, turn, words=6000, width=50, present=None):
    """A zip in HistWords' layout. Education turns toward affluence by `turn` degrees in all.

    Each decade has coordinates of its own, and lacks some words, as rows of zeros. A table
    of the words that are `present` in each decade from 1910 gives the real vocabulary.
    """
    generator = np.random.default_rng(0)
    lists = [el.anchors(name) for name in CLASS_AXES]
    vocabulary = [word for anchors in lists for pair in anchors.pairs for word in pair]
    others = [f"w{n}" for n in range(words)] if present is None else present.index
    vocabulary = list(dict.fromkeys([*vocabulary, "money", "power", *others]))
    row, base = (
        {word: n for n, word in enumerate(vocabulary)},
        generator.normal(size=(len(vocabulary), width)),
    )
    with zipfile.ZipFile(path, "w") as archive:
        for step, year in enumerate(range(1900, 2000, 10)):
            directions, angle = np.eye(width)[:7].copy(), np.radians(turn * step / 9)
            directions[1] = np.cos(angle) * directions[1] + np.sin(angle) * directions[0]
            vectors = base + generator.normal(0, 0.1, base.shape)
            for anchors, direction in zip(lists, directions, strict=True):
                for high, low in anchors.pairs:
                    vectors[row[low]] = vectors[row[high]] - 8 * direction
            if present is None:
                vectors[row["w0"], 0] += step
                vectors[len(vocabulary) - 100 + 10 * step :] = 0
            else:
                vectors[present[str(max(year, 1910))].reindex(vocabulary) != 1] = 0
            with archive.open(f"sgns/{year}-w.npy", "w") as file:
                np.save(file, vectors @ ortho_group.rvs(width, random_state=year))
            # As Python 2 wrote a list of strings.
            listed = "".join(f"S'{word}'\np{n + 1}\na" for n, word in enumerate(vocabulary))
            archive.writestr(f"sgns/{year}-vocab.pkl", f"(lp0\n{listed}.")
    return path
