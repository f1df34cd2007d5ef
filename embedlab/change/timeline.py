"""A space for each period, and analyses mapped over them."""

import contextlib
import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from embedlab.change.comparison import Comparison
from embedlab.change.contrast import contrast
from embedlab.core.guards import (
    DroppedWordsWarning,
    MissingWordsError,
    quoted,
    warn_dropped,
    whole_number,
    word_list,
)
from embedlab.core.linalg import both_ends, top
from embedlab.core.record import attach, recall, remember
from embedlab.core.space import Space
from embedlab.dimensions.anchoring import (
    Anchoring,
    default_method,
    refusing_thin_axes,
    surviving,
    too_thin,
)
from embedlab.dimensions.axes import Axes, Axis, definitions
from embedlab.dimensions.projection import angles, project
from embedlab.learn.ensemble import Analysis, Ensemble, as_numbers, whole

Period = Space | Ensemble
COMMON_WORDS = 50_000
MOVER_WORDS = 10_000


class Timeline(Mapping):
    """Spaces or ensembles by period, in order. Periods are never aligned, and need not be.

    An axis is rebuilt in each period from the anchors that it has. Where fewer than five survive,
    and under half of the list, the result is left blank.
    """

    def __init__(self, periods: Mapping[Any, Period | Callable[[], Space]]) -> None:
        if not isinstance(periods, Mapping) or not periods:
            raise TypeError("A timeline takes a dict of spaces by period, such as {1900: space}.")
        for period, value in periods.items():
            if not isinstance(value, Space | Ensemble) and not callable(value):
                raise TypeError(
                    f"The period {period!r} holds a {type(value).__name__}, not a space."
                )
        self._periods = dict(sorted(periods.items(), key=lambda item: item[0]))

    def __getitem__(self, period: Any) -> Period:
        if period not in self._periods:
            raise KeyError(f"There is no period {period!r}. There are {quoted(self, 30)}.")
        # A function opens its space afresh, so that only one period is in memory at a time.
        value = self._periods[period]
        return value() if callable(value) else value

    def __iter__(self) -> Iterator[Any]:
        return iter(self._periods)

    def __len__(self) -> int:
        return len(self._periods)

    def __repr__(self) -> str:
        return f"<Timeline: {quoted(self, 30)}>"

    def between(self, first: Any, last: Any) -> "Timeline":
        """The periods from `first` to `last`, both included."""
        if not (kept := {p: value for p, value in self._periods.items() if first <= p <= last}):
            raise ValueError(
                f"No period lies from {first!r} to {last!r}. There are {quoted(self, 30)}."
            )
        return Timeline(kept)

    def trace(self, analysis: Analysis) -> pd.DataFrame | pd.Series:
        """`analysis(space)` in every period, with the period as the first level of the index.

        If any period is an ensemble, the table is that of `runs.estimate`. A period that lacks the
        words for the analysis is blank, with a warning.
        """
        with_runs = any(isinstance(value, Ensemble) for value in self._periods.values())
        results, failures, notes = {}, {}, []
        for period in self:
            with warnings.catch_warnings(record=True) as caught, refusing_thin_axes():
                warnings.simplefilter("always", DroppedWordsWarning)
                try:
                    results[period] = _apply(analysis, self[period], with_runs)
                    notes.append({str(warning.message) for warning in caught})
                except MissingWordsError as error:
                    failures[period] = error
        if not results:
            raise next(iter(failures.values()))
        # Words come and go, which the blanks show. One that is never there is likely a typo.
        messages = sorted(set.intersection(*notes))
        if failures:
            messages.append(f"Left blank: {quoted(failures)}. {next(iter(failures.values()))}")
        if messages:
            warn_dropped(" ".join(messages))
        return _stacked(results, list(self))

    def anchors(self, axes: Axes) -> pd.DataFrame:
        """How many pairs of each axis, or words of its smaller pole, each period has."""
        defined, counts = definitions(axes), []
        for period in self:
            space = whole(self[period])
            counts.append({name: surviving(space, *how) for name, how in defined.items()})
        return pd.DataFrame(counts, pd.Index(list(self), name="period"))

    def project(self, words: Iterable[str], axes: Axes) -> pd.DataFrame:
        """`el.project` in every period: a row per period, word and axis, with its number of `anchors`."""
        words, defined = list(dict.fromkeys(word_list(words))), definitions(axes)

        def analysis(space: Space) -> pd.Series:
            table = pd.DataFrame(index=pd.Index(words, name="word"))
            if built := _usable(space, defined):
                table = project(space, words, built)
            return table.reindex(columns=pd.Index(defined, name="axis")).stack()

        return self._with_anchors(analysis, axes, ["axis"])

    def angles(self, axes: Axes) -> pd.DataFrame:
        """`el.angles` in every period: a row per period and two axes, with the fewer `anchors`."""
        defined = definitions(axes)
        index = pd.MultiIndex.from_tuples(
            itertools.permutations(defined, 2), names=["axis", "other"]
        )

        def analysis(space: Space) -> pd.Series:
            built = _usable(space, defined)
            return (
                angles(space, built).stack().reindex(index) if built else pd.Series(np.nan, index)
            )

        return self._with_anchors(analysis, axes, ["axis", "other"])

    def _with_anchors(self, analysis: Analysis, axes: Axes, levels: list[str]) -> pd.DataFrame:
        traced, counts = self.trace(analysis), self.anchors(axes).stack()
        table = traced.to_frame("estimate") if isinstance(traced, pd.Series) else traced
        keys = (
            zip(*map(table.index.get_level_values, ("period", level)), strict=True)
            for level in levels
        )
        table["anchors"] = np.min([counts.loc[list(key)] for key in keys], axis=0)
        return self._with_lists(attach(table, recall(traced)), axes, counts)

    def _with_lists(self, table: Any, axes: Axes, counts: pd.Series) -> Any:
        """The axes differ by period, so the record gives their lists and how many anchors survive."""
        record = recall(table)
        for name, (anchors, method) in definitions(axes).items():
            record["axes"][name] = {
                "method": method or default_method(anchors),
                "labels": anchors.labels,
                "credit": anchors.credit,
                "positive, as listed": anchors.positive,
                "negative, as listed": anchors.negative,
                "surviving": {str(period): int(counts[period, name]) for period in self},
            }
        return attach(table, record)

    def stability(self, axes: Axes) -> pd.Series:
        """The correlation of the 50,000 commonest words' scores between each period and each later one."""
        defined, scores = definitions(axes), {}
        for period in self:
            space = whole(self[period])
            rows = _commonest(space.log_frequency, len(space), COMMON_WORDS)
            with refusing_thin_axes():
                columns = {axis.name: space.cosines(axis)[rows] for axis in _usable(space, defined)}
            scores[period] = pd.DataFrame(columns, space.index(rows)).reindex(columns=list(defined))
        table = {
            (later, name, since): scores[since][name].corr(scores[later][name], min_periods=3)
            for name in defined
            for since, later in itertools.combinations(self, 2)
        }
        result = pd.Series(table, name="r").rename_axis(["period", "axis", "since"])
        return self._with_lists(
            remember(result, "stability", map(whole, self.values())),
            axes,
            self.anchors(axes).stack(),
        )

    def movers(self, axis: Axes | None = None, n: int = 10) -> pd.DataFrame:
        """Of the 10,000 commonest words, those that moved most from the first period to the last:
        the n that rose and the n that fell on an axis, or without one, the n of greatest drift."""
        first, last = (self[period] for period in (min(self), max(self)))
        pair = Comparison(whole(first), whole(last))
        common = _commonest(pair.log_frequency, len(pair), MOVER_WORDS)
        words = pd.Index(pair.words(0, common), name="word")
        if axis is None:
            table = pd.DataFrame({"drift": pair.drift[common]}, words)
            return remember(table.nlargest(whole_number(n, "n"), "drift"), "compare", pair.spaces)
        ((anchors, _),) = definitions(axis).values()
        words = words.drop(anchors.positive + anchors.negative, "ignore")
        table = contrast(first, last, words, axis)
        if too_thin(anchors, survivors := table["anchors"].iloc[0]):
            raise MissingWordsError(
                f"The two periods share only {survivors} anchors a pole of {anchors.name!r}."
            )
        table = table.droplevel("axis")
        ends = table.iloc[both_ends(table["difference"].to_numpy(), whole_number(n, "n"))]
        return ends.rename(columns={"a": min(self), "b": max(self)})


def _apply(analysis: Analysis, period: Period, with_runs: bool) -> Any:
    if isinstance(period, Ensemble):
        return period.estimate(analysis)
    result = analysis(period)
    if with_runs:
        result = as_numbers(result).to_frame("estimate").assign(runs=0)
    elif isinstance(result, dict):
        result = pd.Series(result)
    if isinstance(result, pd.Series | pd.DataFrame) and not recall(result)["models"]:
        remember(result, "your own", [period])
    return result


def _stacked(results: dict[Any, Any], periods: list[Any]) -> pd.DataFrame | pd.Series:
    model = next(iter(results.values()))
    if not isinstance(model, pd.Series | pd.DataFrame):
        return pd.Series(results).reindex(pd.Index(periods, name="period"))
    blank = model.iloc[:0].reindex(model.index.unique())
    table = pd.concat({period: results.get(period, blank) for period in periods}, names=["period"])
    records = [recall(result) for result in results.values()]
    settings = next(
        (r["settings"] for r in records if "over" in r["settings"]), records[0]["settings"]
    )
    models = [model for record in records for model in record["models"]]
    return attach(table, records[0] | {"models": models, "settings": settings})


def _usable(space: Space, defined: dict) -> list[Axis]:
    built = []
    for name, (anchors, method) in defined.items():
        with contextlib.suppress(MissingWordsError):
            built.append(Axis(Anchoring(space, anchors, method)).named(name))
    return built


def _commonest(frequency: np.ndarray | None, size: int, n: int) -> np.ndarray:
    """Where frequencies are unknown, the first words, which most models put in that order."""
    return np.arange(min(size, n)) if frequency is None else top(frequency, n)
