"""Regression and distances on the uses of "community" in the UN General Debate."""

import numpy as np
import pandas as pd

import embedlab as el
from benchmarks.debates import debates
from benchmarks.measure import apart, at_least, at_most, peak_gigabytes, seconds
from embedlab.infer.units import FLIPS

TIMED_FLIPS = 20


def refitting(uses):
    """The same test in plain NumPy, with a fit for each flip. Gives the time for all of them."""
    cells = pd.DataFrame(uses.vectors).groupby([uses.units, uses.meta["year"]]).mean()
    units, years = (cells.index.get_level_values(n).to_numpy() for n in (0, 1))
    _, starts, units, sizes = np.unique(units, True, True, True)
    roots = sizes[units, None] ** -0.5
    x, y = (
        np.column_stack([np.ones(len(cells)), years - years.mean()]) * roots,
        cells.to_numpy(float) * roots,
    )
    fitted, generator = x[:, :1] @ np.linalg.lstsq(x[:, :1], y)[0], np.random.default_rng(0)
    # The correction depends on the design alone, so the loop is spared it.
    hat, rest = np.linalg.pinv(x), y - fitted

    def flips():
        for _ in range(TIMED_FLIPS):
            flipped = fitted + generator.choice([-1, 1], len(starts))[units, None] * rest
            b = hat @ flipped
            parts = np.add.reduceat(hat[1][:, None] * (flipped - x @ b), starts)
            yield b[1] @ b[1] / (parts**2).sum()

    return seconds(lambda: list(flips())) * FLIPS / TIMED_FLIPS


def half_a_million():
    generator, words = (
        np.random.default_rng(0),
        np.array(el.load("starter").words[:3000], dtype=object),
    )
    texts = (" ".join([*words[generator.integers(3000, size=6)], "target"]) for _ in range(500_000))
    corpus = el.read_corpus(texts)
    corpus.meta["side"] = generator.random(len(corpus)) < 0.5

    def job():
        uses = el.alacarte(el.load("starter"), corpus).uses("target", by="side")
        uses.distances(), uses.regress("side")

    return peak_gigabytes(job)


def run():
    corpus = debates()
    reader = el.alacarte(el.load("starter"), corpus)
    for unit, name in (("country", "countries"), ("document", "speeches")):
        uses = reader.uses("community", unit=unit)
        ours = seconds(lambda uses=uses: uses.regress("year"), 3)
        yield at_least(
            f"Regression of {len(uses):,} uses over {name}: speed against a fit for each flip",
            refitting(uses) / ours,
            20,
        )
    for unit, name in (("document", "speeches"), ("country", "countries")):
        times = []
        for groups in (5, 50):
            corpus.meta["group"] = np.random.default_rng(0).integers(groups, size=len(corpus))
            times.append(seconds(reader.uses("community", by="group", unit=unit).distances))
        yield at_most(
            f"Distances of fifty random groups against five, over {name}: time",
            times[1] / times[0],
            15,
        )
    yield at_most(
        "500,000 uses in as many documents, read, compared and regressed: memory",
        apart(half_a_million),
        2,
        " GB",
    )
