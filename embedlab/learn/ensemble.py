"""An analysis mapped over many spaces, and the interval that their spread gives."""

import warnings
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import DroppedWordsWarning, MissingWordsError, probability, quoted
from embedlab.core.record import attach, recall, remember
from embedlab.core.space import Space, open_space
from embedlab.infer.table import t_interval

Analysis = Callable[[Space], Any]
SUBSET_SHARE = 0.9
INTERVALS = ("t", "percentile", "kozlowski")


def as_numbers(result: Any) -> pd.Series:
    """A number, Series or DataFrame as one Series, with a label for each of its numbers."""
    if isinstance(result, pd.DataFrame):
        result = result.loc[~result.index.duplicated(), ~result.columns.duplicated()]
        result = result.stack(list(range(result.columns.nlevels)))
    elif isinstance(result, int | float | np.number | np.bool_):
        result = pd.Series({"value": result})
    elif isinstance(result, dict):
        result = pd.Series(result)
    if not isinstance(result, pd.Series):
        raise TypeError(
            f"An analysis must return a number, Series or DataFrame, not a {type(result).__name__}."
        )
    try:
        return result[~result.index.duplicated()].astype(float)
    except (TypeError, ValueError) as error:
        raise TypeError(f"An analysis must return only numbers: {error}") from None


def attempt(analysis: Callable[[Any], Any], space: Any) -> Any:
    """The result, or None where this space lacks the words for it. Missing words are not warned of."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DroppedWordsWarning)
        try:
            return analysis(space)
        except MissingWordsError:
            return None


class Ensemble:
    """`space` is the whole corpus's model. Iterating gives the runs' models, one at a time."""

    # The whole corpus's store, then each run's.
    folders: list[Path]

    def __init__(self, scheme: str, sizes: list[int], units: int, seed: int) -> None:
        self.scheme, self._sizes, self._units, self._seed = scheme, np.array(sizes), units, seed

    @cached_property
    def space(self) -> Space:
        return open_space(self.folders[0])

    def __len__(self) -> int:
        return len(self.folders) - 1

    def __iter__(self) -> Iterator[Space]:
        return (self[number] for number in range(len(self)))

    def __getitem__(self, number: int) -> Space:
        return open_space(self.folders[1:][number])

    def __repr__(self) -> str:
        return f"<Ensemble: {len(self)} {self.scheme} runs of {self.space.info['name']}>"

    def estimate(
        self, analysis: Analysis, level: float = 0.95, interval: str = "t"
    ) -> pd.DataFrame:
        """Run `analysis(space)` on every model. It may return a number, a Series or a DataFrame.

        `estimate` is the whole corpus's value, and `low` and `high` are estimate ± t · SE. `bias` is
        the runs' mean minus the estimate. `same_sign` says whether all runs share its sign, which is
        no test. `runs` counts the runs that gave a value. The papers' own intervals are "percentile"
        (Gilroy) and, for a partition, "kozlowski".
        """
        if interval not in INTERVALS:
            raise ValueError(f"There is no interval {interval!r}. Choose from {quoted(INTERVALS)}.")
        if interval == "kozlowski" and self.scheme != "partition":
            raise ValueError("Kozlowski et al.'s interval needs scheme='partition'.")
        probability(level)
        result = analysis(self.space)
        full = as_numbers(result)
        values = self.values(analysis, full.index)
        runs = values.count(axis=1)
        if interval == "t":
            low, high = t_interval(full, self.error(values), runs - 1, level)
        elif interval == "percentile":
            low, high = (values.quantile(q, axis=1) for q in ((1 - level) / 2, (1 + level) / 2))
        else:
            low, high = self._subsampling_interval(values, level)
        agree = values.mul(full, axis=0).gt(0).sum(axis=1)
        table = pd.DataFrame(
            {
                "estimate": full,
                "low": low,
                "high": high,
                "bias": values.mean(axis=1) - full,
                "same_sign": (agree == runs) & (runs > 1),
                "runs": runs,
            }
        )
        return self._recorded(table, result, level=level, interval=interval)

    def values(self, analysis: Analysis, index: pd.Index) -> pd.DataFrame:
        """A column for each run, with NaN where it lacks the words."""
        table = np.full((len(index), len(self)), np.nan)
        for number, space in enumerate(self):
            if (result := attempt(analysis, space)) is not None:
                table[:, number] = as_numbers(result).reindex(index)
        return pd.DataFrame(table, index)

    def error(self, values: pd.DataFrame) -> pd.Series:
        """The standard error of the whole corpus's value, from a column for each run."""
        spread = values.std(axis=1)
        if self.scheme == "subsets":
            share = self._sizes.mean() / self._units
            return spread * np.sqrt(share / (1 - share))
        return spread / np.sqrt(len(self)) if self.scheme == "partition" else spread

    def _subsampling_interval(self, values: pd.DataFrame, level: float) -> tuple[Any, Any]:
        mean = values.mean(axis=1)
        scaled = values.sub(mean, axis=0) * np.sqrt(self._sizes / self._units)
        ordered, runs = np.sort(scaled.to_numpy(), axis=1), values.count(axis=1).to_numpy()
        skip, rows = np.floor((1 - level) / 2 * runs + 1e-9).astype(int), np.arange(len(values))
        return mean - ordered[rows, runs - 1 - skip], mean - ordered[rows, skip]

    def _recorded(self, table: pd.DataFrame, result: Any, **settings: Any) -> pd.DataFrame:
        """The table, remembering the analysis's own record and these runs."""
        record = recall(
            result if recall(result)["models"] else remember(table, "your own", [self.space])
        )
        over = f"corpora ({len(self)} {self.scheme} runs)"
        record["settings"] |= {"over": over, "resampling seed": self._seed, **settings}
        return attach(table, record)


def whole(model: Space | Ensemble) -> Space:
    return model.space if isinstance(model, Ensemble) else model
