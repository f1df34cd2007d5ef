"""Does a word lean differently in another space?"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from embedlab.change.shared import Shared
from embedlab.core.guards import MissingWordsError
from embedlab.core.record import Step
from embedlab.core.results import remember
from embedlab.core.space import Space, as_space
from embedlab.core.vector import directions
from embedlab.dimensions.anchoring import Anchoring
from embedlab.dimensions.axes import Axes, Axis, definitions
from embedlab.dimensions.projection import scores_of
from embedlab.infer.repeats import repeated
from embedlab.infer.table import interval_table
from embedlab.learn.ensemble import Ensemble, whole

FEWEST_SHARED = 20
CONTRAST = Step(
    "contrast",
    "Scores were standardised over the {shared_words:,} words that both models have, and we "
    "subtracted the first model's from the second's.",
    measure="Difference in standard deviations",
    poles="more {}",
)


def contrast(
    a: Space | Ensemble, b: Space | Ensemble, words: Iterable[str], axes: Axes, level: float = 0.95
) -> pd.DataFrame:
    """Ask whether words lean differently on an axis in two models.

    Parameters
    ----------
    a, b : Space or Ensemble
        The two models. Pass the runs of `el.resample` to get intervals.
    words : list of str
        The words. One that is unknown is named in a warning.
    axes : list or dict
        Built-in names such as "gender", pairs such as "rich/poor", files or Anchors. A dict gives
        them names. A plain vector will not do, since the axis is built again.
    level : float
        The confidence level of the intervals. 0.95 is the usual one.

    Returns
    -------
    DataFrame
        A row for each word and axis. The scores `a` and `b` are in standard deviations of all
        shared words, and `difference` is b minus a. Both axes are built from the `anchors` that
        both models have. With runs, `low` and `high` bound the difference.

    Examples
    --------
    >>> debates = el.load_timeline("un-debates")
    >>> list(el.contrast(debates[1946], debates[2012], ["class"], ["morality"]))
    ['a', 'b', 'difference', 'anchors']
    """
    vocabularies = [*as_space(whole(a))._vocabularies, *as_space(whole(b))._vocabularies]
    a = a._compared_with(vocabularies)
    b = b._compared_with(vocabularies)
    shared = Shared(whole(a), whole(b))
    words = list(dict.fromkeys(shared.expand(words)))
    if len(shared) < FEWEST_SHARED:
        raise MissingWordsError(
            f"The two models share only {len(shared)} words. That is too few to standardise scores "
            f"over, which takes at least {FEWEST_SHARED}."
        )
    positions, missing = shared.positions(words)
    defined = definitions(axes)
    index = pd.MultiIndex.from_product([words, list(defined)], names=["word", "axis"])

    def built(space: Space) -> list[Axis]:
        return [
            Axis(Anchoring(space, *definition)).named(name) for name, definition in defined.items()
        ]

    def standardised(side: int, space: Space) -> pd.Series:
        """Score the words in standard deviations of the shared words. Side 0 is a, and 1 is b."""
        # A run may lack some of the shared words.
        scores = scores_of(space, shared.words(side), directions(built(space)))
        z = (scores - np.nanmean(scores, axis=0)) / np.nanstd(scores, axis=0, ddof=1)
        return pd.Series(np.where(positions[:, None] < 0, np.nan, z[positions]).ravel(), index)

    used = built(whole(a))
    typed = [word for axis in used if not axis.poles.credit for word in axis._anchoring.missing]
    shared.warn_missing(missing + typed)
    table = pd.DataFrame({"a": standardised(0, whole(a)), "b": standardised(1, whole(b))})
    table["difference"] = table["b"] - table["a"]
    settings: dict[str, Any] = {"shared_words": len(shared), "dropped": missing}
    ensembles = {side: model for side, model in enumerate((a, b)) if isinstance(model, Ensemble)}
    if ensembles:
        errors = []
        counts = []
        for side, runs in ensembles.items():
            values = repeated(partial(standardised, side), runs, index)
            errors.append(runs._error(values))
            counts.append(values.count(axis=1))
        se = np.linalg.norm(errors, axis=0)
        count = np.min(counts, axis=0)
        bounded = interval_table(
            table.pop("difference"), se, count, "runs", index=index, level=level, value="difference"
        )
        table = table.assign(**bounded, runs=count)
        settings |= {"over": "corpora", "runs": min(map(len, ensembles.values())), "level": level}
        settings |= {f"runs of {'ab'[side]}": runs._describe() for side, runs in ensembles.items()}
    table["anchors"] = [axis._anchoring.fewest() for axis in used] * len(words)
    return remember(table, CONTRAST, shared.spaces, used, **settings)
