"""Intervals over anchors: how far a result hangs on the choice of anchor words.

They say nothing of how it would vary in another corpus. That takes retraining: see `el.resample`.
"""

import itertools
from collections.abc import Iterable

import numpy as np
import pandas as pd

from embedlab.core.guards import probability, word_list
from embedlab.core.record import remember
from embedlab.core.space import Space
from embedlab.core.vector import Vector, direction
from embedlab.dimensions.axes import Axes, anchored, resolve
from embedlab.dimensions.projection import scores_of
from embedlab.dimensions.reliability import refittable
from embedlab.infer.table import t_interval

DRAWS = 400


class _Draws:
    """An axis fitted again to resampled anchors, and to random words."""

    def __init__(self, vector: Vector, generator: np.random.Generator) -> None:
        anchoring = refittable(anchored(vector))
        self.name, self.whole, self.n = vector.name, direction(vector), anchoring.fewest()
        if self.n < 3:
            raise ValueError(f"An interval needs 3 anchors to a pole; {self.name!r} has {self.n}.")
        kinds = anchoring.kinds()
        picks = np.hstack([generator.choice(kind, (DRAWS, len(kind))) for kind in kinds])
        self.resampled = np.array([anchoring.fit(anchoring.rows[pick])[0] for pick in picks])
        self.random = np.array([anchoring.fit(anchoring.random(generator))[0] for _ in picks])


def _columns(
    estimate: np.ndarray, resampled: np.ndarray, random: np.ndarray, n: int, level: float
) -> dict:
    # Resampling n anchors understates their variance by (n - 1) / n.
    error = resampled.std(axis=-1, ddof=1) * np.sqrt(n / (n - 1))
    low, high = np.clip(t_interval(estimate, error, n - 1, level), -1, 1)
    chance = np.quantile(np.abs(random), level, axis=-1)
    return {"estimate": estimate, "low": low, "high": high, "chance": chance, "over": "anchors"}


def project_intervals(
    space: Space, words: Iterable[str], axes: Axes, level: float = 0.95, seed: int = 0
) -> pd.DataFrame:
    """`el.project` with intervals from resampling the anchors, a row per word and axis.

    `chance` is the size of score that the word stays within on axes of random words.
    """
    words, generator = list(dict.fromkeys(word_list(words))), np.random.default_rng(seed)
    vectors, tables = resolve(space, axes, words), {}
    for draws in (_Draws(vector, generator) for vector in vectors):
        estimate, *spread = (
            scores_of(space, words, rows)
            for rows in (draws.whole[None], draws.resampled, draws.random)
        )
        columns = _columns(estimate[:, 0], spread[0], spread[1], draws.n, probability(level))
        tables[draws.name] = pd.DataFrame(columns, index=words)
    index = pd.MultiIndex.from_product([words, list(tables)], names=["word", "axis"])
    table = pd.concat(tables).swaplevel().reindex(index)
    return remember(
        table, "project_intervals", [space], vectors, over="anchors", level=level, seed=seed
    )


def angle_intervals(space: Space, axes: Axes, level: float = 0.95, seed: int = 0) -> pd.DataFrame:
    """`el.angles` with intervals from resampling the anchors, a row per two axes.

    `chance` is the size of cosine that two axes of random words stay within.
    """
    vectors, generator, rows = resolve(space, axes), np.random.default_rng(seed), {}
    if len(vectors) < 2:
        raise ValueError("An angle needs two axes.")
    for a, b in itertools.combinations([_Draws(vector, generator) for vector in vectors], 2):
        resampled, random = (a.resampled * b.resampled).sum(1), (a.random * b.random).sum(1)
        n = min(a.n, b.n)
        rows[a.name, b.name] = _columns(a.whole @ b.whole, resampled, random, n, probability(level))
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis(["axis", "other"])
    return remember(
        table, "angle_intervals", [space], vectors, over="anchors", level=level, seed=seed
    )
