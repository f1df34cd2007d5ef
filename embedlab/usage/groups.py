"""Groups of uses: where each lies on axes, and how far apart they are."""

import itertools
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted, warn_dropped
from embedlab.core.linalg import one_thread
from embedlab.core.progress import progress
from embedlab.dimensions.axes import Axes
from embedlab.infer.baseline import standing
from embedlab.infer.cosines import mean_cosine_errors, mean_cosines
from embedlab.infer.table import interval_table
from embedlab.infer.units import Regression, unit_means
from embedlab.usage.rows import FEWEST_UNITS, UseRows

MOST_GROUPS = 300


def scores(uses: UseRows, axes: Axes, level: float) -> pd.DataFrame:
    (vectors, towards), ample = uses.axes(axes), uses.ample()
    estimate, se = np.full((2, len(uses.members), len(vectors)), np.nan)
    peers, noisy = [np.empty((0, len(vectors)))] * len(uses.members), []
    for number, (group, members) in enumerate(progress("Scoring", "groups", uses.members.items())):
        if group in ample:
            means = unit_means(uses.vectors, uses.units[members], members)
            estimate[number], se[number] = (
                mean_cosines(means, towards),
                mean_cosine_errors(means, towards),
            )
            peers[number] = _peer_scores(uses, group, towards)
            noisy += [group] if np.isnan(se[number, 0]) else []
    if noisy:
        warn_dropped(
            f"Left without an interval, as their uses have too little in common: {quoted(noisy)}."
        )

    among = {}
    if uses.origin and uses.origin.words:
        among = standing(estimate.ravel(), [own for group in peers for own in group.T], level)
    table = interval_table(
        estimate.ravel(),
        se.ravel(),
        uses.sizes.repeat(len(vectors)),
        uses.unit,
        index=uses.grouping.crossed(word=[uses.word], axis=[vector.name for vector in vectors]),
        level=level,
        within=(-1, 1),
        p_value=among.pop("p_value", None),
    )
    counts = {
        name: uses.counts[name].repeat(len(vectors)).to_numpy() for name in ("uses", "documents")
    }
    chance = "words of like frequency" if among else None
    return uses.recorded(
        table.assign(**among, **counts), "scores of uses", vectors, level=level, chance=chance
    )


def _peer_scores(uses: UseRows, group: Any, towards: np.ndarray) -> np.ndarray:
    found = []
    if (origin := uses.origin) and origin.words:
        count = len(uses.members[group]) * (origin.sampled_from or len(uses)) // len(uses)
        for documents, vectors in origin.reader.peers(
            origin.words, uses.grouping.members[group], count
        ):
            if len(means := unit_means(vectors, uses.grouping.units[documents])) >= FEWEST_UNITS:
                found.append(np.clip(mean_cosines(means, towards), -1, 1))
    return np.reshape(found, (-1, len(towards)))


def distances(uses: UseRows, seed: int, level: float) -> pd.DataFrame:
    if not 2 <= len(uses.members) <= MOST_GROUPS:
        raise ValueError(
            f"Distances take 2 to {MOST_GROUPS} groups, and there are {len(uses.members):,}. "
            "Choose them with by=."
        )
    generator, ample, sizes = (
        np.random.default_rng(seed),
        uses.ample(),
        dict(zip(uses.members, uses.sizes, strict=True)),
    )
    pairs = list(itertools.combinations(uses.members, 2))
    distance, se, p_value = np.full((3, len(pairs)), np.nan)
    n, freedom = np.zeros((2, len(pairs)), dtype=int)
    with one_thread():
        for row, (a, b) in enumerate(progress("Comparing", "pairs", pairs, len(pairs))):
            both = np.concatenate([uses.members[a], uses.members[b]])
            n[row], freedom[row] = len(np.unique(uses.units[both])), min(sizes[a], sizes[b]) - 1
            if a in ample and b in ample:
                design = np.column_stack(
                    [np.ones(len(both)), np.arange(len(both)) < len(uses.members[a])]
                )
                fit = Regression(design, uses.vectors, uses.units[both], both)
                (distance[row], se[row], _), p_value[row] = fit.size([1]), fit.test([1], generator)
    if len(uses.grouping.names) > 1:
        pairs = [(" · ".join(map(str, a)), " · ".join(map(str, b))) for a, b in pairs]
    table = interval_table(
        distance,
        se,
        n,
        uses.unit,
        index=pd.MultiIndex.from_tuples(pairs, names=[" · ".join(uses.grouping.names), "other"]),
        level=level,
        freedom=freedom,
        p_value=p_value,
        value="distance",
    )
    return uses.recorded(table, "distances of uses", seed=seed, level=level)
