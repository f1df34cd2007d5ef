"""The noise floor: what a comparison gives when there is no real difference."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from embedlab.change.periods import MOST_PERIODS, train_groups
from embedlab.change.timeline import Timeline
from embedlab.core.guards import MissingWordsError, whole_number
from embedlab.core.record import remember
from embedlab.core.space import Space
from embedlab.infer.table import t_interval
from embedlab.learn.ensemble import as_numbers, attempt
from embedlab.learn.recipes import as_recipe
from embedlab.learn.settings import Recipe
from embedlab.text.corpus import Corpus, as_corpus


def shuffled(
    corpus: Corpus,
    recipe: Recipe | str,
    by: str | int | None = None,
    n: int = 10,
    seed: int = 0,
    unit: str | None = None,
) -> "Controls":
    """Train n times on random halves of the corpus, or with the labels of `by` shuffled.

    Whole documents, or the groups named by `unit`, are dealt out until each label has as many words
    as it really has. This floor fits only corpora of like size and recipe.
    """
    corpus, generator = as_corpus(corpus), np.random.default_rng(seed)
    if by is None:
        sizes = pd.Series({"one half": 1, "the other": 1})
    else:
        labels = corpus.groups(by)
        corpus, sizes = (
            corpus.filter(labels.notna()),
            corpus.lengths.groupby(labels.to_numpy()).sum(),
        )
    if not 2 <= len(sizes) <= MOST_PERIODS:
        raise ValueError(
            f"It takes 2 to {MOST_PERIODS} groups, and by={by!r} gives {len(sizes):,}."
        )
    units = corpus.units(unit)
    lengths = np.bincount(units, corpus.lengths)
    borders = np.cumsum(sizes.to_numpy(dtype=float))[:-1] / sizes.sum() * lengths.sum()
    splits = []
    for _ in range(whole_number(n, "n", least=3)):
        order, group = generator.permutation(len(lengths)), np.empty(len(lengths), dtype=int)
        group[order] = np.searchsorted(borders, np.cumsum(lengths[order]) - lengths[order] / 2)
        if len(set(group)) < len(sizes):
            raise ValueError(
                f"{len(lengths)} documents or units are too few to deal into these groups."
            )
        splits.append(
            {
                label: corpus.filter(group[units] == m)
                for m, label in enumerate(sizes.index.tolist())
            }
        )
    return Controls(
        train_groups(splits, as_recipe(recipe)),
        "random halves" if by is None else "shuffled labels",
    )


class Controls:
    """`timelines` holds the models of each shuffle, by label."""

    def __init__(self, timelines: list[Timeline], kind: str) -> None:
        self.timelines, self._kind = timelines, kind

    def __repr__(self) -> str:
        return f"<Controls: {len(self.timelines)} × {self._kind}>"

    def between(self, measure: Callable[[Space, Space], Any]) -> pd.DataFrame:
        """The floor of `measure(a, b)`, between the first group and the last."""
        return self.floor(lambda groups: measure(groups[min(groups)], groups[max(groups)]))  # type: ignore[arg-type]

    def floor(self, measure: Callable[[Timeline], Any]) -> pd.DataFrame:
        """The floor of `measure(timeline)`: its mean by `chance`, and the range from `low` to `high`
        in which 95% of further shuffles would fall. Of a table with `estimate`, only that counts."""
        results = [
            _estimates(result)
            for t in self.timelines
            if (result := attempt(measure, t)) is not None
        ]
        if not results:
            raise MissingWordsError("No shuffle has the words that this measure needs.")
        values = pd.concat(results, axis=1, sort=False)
        mean, n = values.mean(axis=1), values.count(axis=1)
        low, high = t_interval(mean, values.std(axis=1) * np.sqrt(1 + 1 / n), n - 1)
        table = pd.DataFrame({"chance": mean, "low": low, "high": high, "shuffles": n})
        return remember(table, "noise floor", chance=self._kind)


def _estimates(result: Any) -> pd.Series:
    for name in ("estimate", "difference"):
        if isinstance(result, pd.DataFrame) and name in result:
            return result[name]
    return as_numbers(result)
