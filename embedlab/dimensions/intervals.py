"""Intervals over anchors: how far a result hangs on the choice of anchor words.

Each anchor is left out in turn (the jackknife), as a bootstrap of so few runs narrow.
They say nothing of how it would vary in another corpus. That takes retraining: see `el.resample`.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import probability
from embedlab.core.record import Step
from embedlab.core.results import remember
from embedlab.core.space import Space
from embedlab.core.vector import Vector, direction
from embedlab.dimensions.anchoring import Anchoring, pairdir
from embedlab.dimensions.axes import Axes, Axis, anchored, resolve
from embedlab.dimensions.placebo import RANDOM_AXES, random_cosines, random_directions
from embedlab.dimensions.projection import (
    ANGLES,
    SCORES,
    Words,
    plain_words,
    query_list,
    query_names,
    query_record,
    scores_of,
)
from embedlab.infer.baseline import Peers, percentile
from embedlab.infer.repeats import as_numbers, repeated
from embedlab.infer.spread import jackknife_error, reach_of_chance
from embedlab.infer.table import interval_table

COSINES = (-1, 1)
CORRECTED = ["corrected", "corrected se", "corrected low", "corrected high"]


def _ample(vector: Vector) -> Anchoring:
    """Give an axis's anchoring, or raise an error if its size allows no interval."""
    anchoring = anchored(vector).refittable()
    n = anchoring.fewest()
    if n < 3:
        raise ValueError(
            f"An interval needs at least 3 anchor words at each pole, and the axis {vector.name!r} has "
            f"only {n}. Add anchors."
        )
    return anchoring


class _Draws:
    """An axis fitted again without each of its anchors, and to random words."""

    def __init__(self, vector: Vector, seed: int) -> None:
        self.anchoring = anchoring = _ample(vector)
        self.name = vector.name
        self.whole = direction(vector)
        self.n = anchoring.fewest()
        self.fewer = [np.array([rest.fit()[0] for rest in kind]) for kind in anchoring.left_out()]
        self.random = random_directions(anchoring.space, vector, seed)


def _table(
    estimate: Any, strata: list[np.ndarray], random: np.ndarray, n: int, level: float
) -> pd.DataFrame:
    """Build the table of cosines from their values without each anchor, and on random axes."""
    se = jackknife_error(strata)
    chance = reach_of_chance(random, probability(level))
    return interval_table(estimate, se, n, "anchors", level=level, within=COSINES, chance=chance)


def _settings(level: float, seed: int) -> dict[str, Any]:
    return {"over": "anchors", "level": level, "chance": RANDOM_AXES, "seed": seed}


def project_intervals(
    space: Space, words: Words, axes: Axes, level: float = 0.95, seed: int = 0
) -> pd.DataFrame:
    """Score words on axes, and show how far each score depends on the choice of anchors.

    Parameters
    ----------
    space : Space
        The model, from `el.load` or `el.train`.
    words : list
        The words to score. Vectors, such as a centroid, may stand among them.
    axes : list or dict
        Built-in names such as "gender", pairs such as "rich/poor", files or Anchors. A dict gives
        them names. A plain vector will not do, since the axis is built again.
    level : float
        The confidence level of the intervals. 0.95 is the usual one.
    seed : int
        Fixes the random draws, so that the result can be repeated.

    Returns
    -------
    DataFrame
        A row for each word and axis, with the `estimate`, its standard error `se`, the interval
        from `low` to `high`, and the number `n` of what `over` names. `chance` is how large a score
        the word gets on axes of random words. The `verdict` is "clear" beyond that, "ordinary"
        within it, and "unclear" if the interval includes zero. `percentile` says how many words of
        like frequency score lower, since zero need not be the usual score.

    Examples
    --------
    >>> table = el.project_intervals(el.load("starter"), ["golf"], ["affluence"])
    >>> bool(table["low"].iloc[0] > 0)
    True
    """
    words = list(dict.fromkeys(query_list(space, words)))
    vectors = resolve(space, axes, plain_words(words))
    tables = []
    rows = [space.vocabulary.find(word) if isinstance(word, str) else None for word in words]
    peers = Peers(space.log_frequency, len(space))
    for vector in vectors:
        draws = _Draws(vector, seed)
        everyone = space._cosines(vector)
        estimate, random, *strata = (
            scores_of(space, words, towards).T
            for towards in (draws.whole[None], draws.random, *draws.fewer)
        )
        table = _table(estimate[0], strata, random, draws.n, level)
        table["percentile"] = [
            np.nan if row is None else percentile(everyone[row], everyone[peers.of(row)])
            for row in rows
        ]
        tables.append(table)
    names = [query_names(words), [vector.name for vector in vectors]]
    table = pd.concat(tables).sort_index(kind="stable")
    table.index = pd.MultiIndex.from_product(names, names=["word", "axis"])
    settings = _settings(level, seed) | query_record(space, words)
    step = SCORES._replace(analysis="project_intervals")
    return remember(table, step, [space], vectors, **settings)


def angle_intervals(space: Space, axes: Axes, level: float = 0.95, seed: int = 0) -> pd.DataFrame:
    """Give the cosine between each two axes, with an interval over their anchors.

    Parameters
    ----------
    space : Space
        The model, from `el.load` or `el.train`.
    axes : list or dict
        Built-in names such as "gender", pairs such as "rich/poor", files or Anchors. A dict gives
        them names. A plain vector will not do, since the axis is built again.
    level : float
        The confidence level of the intervals. 0.95 is the usual one.
    seed : int
        Fixes the random draws, so that the result can be repeated.

    Returns
    -------
    DataFrame
        A row for each two axes, with the `estimate`, its standard error `se`, the interval from
        `low` to `high`, and the number `n` of what `over` names. `chance` is how large a cosine two
        axes of random words get, and the `verdict` sets the cosine against it. Few anchors make a
        cosine too small, so for paired anchors `corrected` gives the cosine that unlimited pairs
        would, with its own interval.

    Examples
    --------
    >>> table = el.angle_intervals(el.load("starter"), ["affluence", "status"])
    >>> bool(table["low"].iloc[0] > 0)
    True
    """
    vectors = resolve(space, axes)
    tables = {}
    if len(vectors) < 2:
        raise ValueError("An angle needs two axes.")
    for a, b in itertools.combinations([_Draws(vector, seed) for vector in vectors], 2):
        strata = [rows @ b.whole for rows in a.fewer] + [rows @ a.whole for rows in b.fewer]
        random = random_cosines(a.random, b.random)
        table = _table(a.whole @ b.whole, strata, random, min(a.n, b.n), level)
        corrected = _corrected(a.anchoring, b.anchoring, level)
        table[CORRECTED] = corrected.iloc[:, :4]
        tables[a.name, b.name] = table
    table = pd.concat(tables, names=["axis", "other"]).droplevel(-1)
    step = ANGLES._replace(analysis="angle_intervals")
    return remember(table, step, [space], vectors, **_settings(level, seed))


def _corrected(a: Anchoring, b: Anchoring, level: float) -> pd.DataFrame:
    """Estimate the cosine that unlimited pairs would give two axes, with its interval.

    It is the product of their mean offsets, over the root of the product of their PairDirs.
    """
    n = min(len(a.pairs), len(b.pairs))
    estimate = np.nan
    se = np.array(np.nan)
    if n >= 3:
        first = _noise_free(a)
        second = _noise_free(b)
        estimate = first[0] @ second[0]
        se = jackknife_error([first[1:] @ second[0], second[1:] @ first[0]])
    return interval_table(estimate, se, n, "anchors", level=level, within=COSINES)


def _noise_free(anchoring: Anchoring) -> np.ndarray:
    """Give the mean offset over the root of PairDir: a row for all pairs, then one without each."""
    offsets = anchoring.offsets(anchoring.rows)
    totals = offsets.sum(axis=0) - np.vstack([np.zeros_like(offsets[0]), offsets])
    n = len(offsets) - np.minimum(np.arange(len(totals)), 1)
    parallel = pairdir(totals, n)
    return totals / (n * np.sqrt(np.where(parallel > 0, parallel, np.nan)))[:, None]


def anchor_intervals(
    space: Space, axes: Axes, analysis: Callable[[dict[str, Axis]], Any], level: float = 0.95
) -> pd.DataFrame:
    """Put an interval on any number that you compute from axes, by leaving out each anchor in turn
    (the jackknife).

    Parameters
    ----------
    space : Space
        The model, from `el.load` or `el.train`.
    axes : list or dict
        Built-in names such as "gender", pairs such as "rich/poor", files or Anchors. A dict gives
        them names. A plain vector will not do, since the axis is built again.
    analysis : function
        It gets a dict of the axes by name, and returns a number, a Series or a DataFrame.
    level : float
        The confidence level of the intervals. 0.95 is the usual one.

    Returns
    -------
    DataFrame
        A row for each number, with the `estimate`, its standard error `se`, the interval from `low`
        to `high`, and the number `n` of what `over` names.

    Examples
    --------
    >>> space = el.load("starter")
    >>> def gap(axes):
    ...     scores = el.project(space, ["golf", "boxing"], axes)
    ...     return scores.loc["golf"] - scores.loc["boxing"]
    >>> bool(el.anchor_intervals(space, ["affluence"], gap)["low"].iloc[0] > 0)
    True
    """
    vectors = resolve(space, axes)
    built = {vector.name: Axis(_ample(vector)).named(vector.name) for vector in vectors}
    probability(level)
    whole = as_numbers(analysis(dict(built)))
    strata = []
    for name, axis in built.items():
        for kind in axis._anchoring.left_out():
            fewer = (built | {name: Axis(rest).named(name)} for rest in kind)
            strata.append(repeated(analysis, fewer, whole.index).to_numpy().T)
    n = min(axis._anchoring.fewest() for axis in built.values())
    se = jackknife_error(strata)
    table = interval_table(whole, se, n, "anchors", index=whole.index, level=level)
    step = Step("anchor_intervals", joint=True)
    return remember(table, step, [space], built.values(), over="anchors", level=level)
