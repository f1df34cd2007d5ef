"""Does a word lean differently in another space?"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from embedlab.change.shared import Shared
from embedlab.core.anchors import Anchors
from embedlab.core.guards import MissingWordsError, probability, quoted, word_list
from embedlab.core.record import remember
from embedlab.core.space import Space
from embedlab.core.vector import directions
from embedlab.dimensions.anchoring import Anchoring
from embedlab.dimensions.axes import Axes, Axis, definitions
from embedlab.dimensions.projection import scores_of
from embedlab.infer.table import t_interval
from embedlab.learn.ensemble import Ensemble, whole

FEWEST_SHARED = 20


def contrast(
    a: Space | Ensemble, b: Space | Ensemble, words: Iterable[str], axes: Axes, level: float = 0.95
) -> pd.DataFrame:
    """The same words on the same axes in two spaces, a row per word and axis.

    Both axes are built from the `anchors` that both spaces have. Scores `a` and `b` are in standard
    deviations of all shared words, and `difference` is b − a. Where a side is an ensemble, `low`
    and `high` bound the difference.
    """
    shared, words = Shared(whole(a), whole(b)), list(dict.fromkeys(word_list(words)))
    if len(shared) < FEWEST_SHARED:
        raise MissingWordsError(
            f"{len(shared)} shared words are too few to standardise scores over."
        )
    positions, missing = shared.positions(words)
    defined = definitions(axes)
    common = {name: _in_both(shared, anchors) for name, (anchors, _) in defined.items()}
    lacking = {n: shared.positions(x.positive + x.negative)[1] for n, (x, _) in defined.items()}
    typed = [word for n, (x, _) in defined.items() if not x.credit for word in lacking[n]]
    shared.warn_missing(missing + typed)
    index = pd.MultiIndex.from_product([words, list(defined)], names=["word", "axis"])

    def built(side: int, space: Space) -> list[Axis]:
        return [
            Axis(Anchoring(space, common[n][side], method)).named(n)
            for n, (_, method) in defined.items()
        ]

    def standardised(side: int, space: Space) -> pd.Series:
        # A run may lack some of the shared words.
        scores = scores_of(space, shared.words(side), directions(built(side, space)))
        z = (scores - np.nanmean(scores, axis=0)) / np.nanstd(scores, axis=0, ddof=1)
        return pd.Series(np.where(positions[:, None] < 0, np.nan, z[positions]).ravel(), index)

    table = pd.DataFrame({name: standardised(n, shared.spaces[n]) for n, name in enumerate("ab")})
    table["difference"] = table["b"] - table["a"]
    settings = {}
    if isinstance(a, Ensemble) or isinstance(b, Ensemble):
        variance, counts = 0, []
        for side, runs in enumerate((a, b)):
            if isinstance(runs, Ensemble):
                values = runs.values(partial(standardised, side), index)
                variance += runs.error(values) ** 2
                counts.append(values.count(axis=1))
        count = np.min(counts, axis=0)
        bounds = t_interval(table["difference"], np.sqrt(variance), count - 1, probability(level))
        table = table.assign(low=bounds[0], high=bounds[1], runs=count)
        settings = {"over": "corpora", "level": level}
    used = built(0, shared.spaces[0])
    for axis in used:
        axis.dropped = lacking[axis.name]
    table["anchors"] = [axis.anchoring.fewest() for axis in used] * len(words)
    return remember(table, "contrast", shared.spaces, used, dropped=missing, **settings)


def _in_both(shared: Shared, anchors: Anchors) -> list[Anchors]:
    """The anchors that both spaces have, as each spells them."""
    high, low = (shared.positions(pole)[0] for pole in (anchors.positive, anchors.negative))
    keep = [(high >= 0) & (low >= 0)] * 2 if anchors.paired else [high >= 0, low >= 0]
    if not keep[0].any() or not keep[1].any():
        lacking = shared.positions(anchors.positive + anchors.negative)[1]
        raise MissingWordsError(
            f"The spaces do not share both poles of {anchors.name!r}: {quoted(lacking)}."
        )
    return [
        replace(
            anchors,
            positive=shared.words(side, high[keep[0]]),
            negative=shared.words(side, low[keep[1]]),
        )
        for side in (0, 1)
    ]
