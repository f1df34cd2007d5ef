"""A space for each period, and analyses mapped over them."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from embedlab.change import saving
from embedlab.change.comparison import Comparison
from embedlab.change.contrast import contrast
from embedlab.change.period_axes import PeriodAxes, shares_anchors
from embedlab.change.tracing import Period, Trace, applied, leaving_out, unshared_anchors
from embedlab.core.guards import quoted, warn_dropped, whole_number, word_list
from embedlab.core.linalg import both_ends, top
from embedlab.core.record import attach, recall, remember
from embedlab.core.space import Space
from embedlab.dimensions.axes import Axes, definitions
from embedlab.dimensions.projection import angles, project
from embedlab.learn.ensemble import Analysis, Ensemble, whole

COMMON_WORDS = 50_000
MOVER_WORDS = 10_000


class Timeline(Mapping):
    """Spaces or ensembles by period, in order. Periods are never aligned, and need not be.

    An axis is rebuilt in each period, from the anchors that all periods share: fewer anchors give
    smaller cosines, so anchors that come and go would show as a trend. `anchors="own"` uses all that
    each period has, as Kozlowski et al. (2019) do. A period with too few is blank, with a warning.
    """

    # Where it was opened from, if it was saved.
    folder: Path | None = None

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

    def __reduce__(self) -> Any:
        # With the spaces themselves, since the files that they are opened from may not last.
        return Timeline, (dict(self),)

    def save(self, folder: str | PathLike) -> None:
        """Write a folder that `el.load_timeline` opens. It replaces a saved timeline, and nothing else."""
        path = Path(folder).expanduser().resolve()
        saving.save(self, path)
        # Its periods may have been opened from what this save replaced.
        self._periods = saving.read(path) if self.folder == path else self._periods

    def between(self, first: Any, last: Any) -> "Timeline":
        """The periods from `first` to `last`, both included."""
        if not (kept := {p: value for p, value in self._periods.items() if first <= p <= last}):
            raise ValueError(
                f"No period lies from {first!r} to {last!r}. There are {quoted(self, 30)}."
            )
        return Timeline(kept)

    def trace(self, analysis: Analysis, anchors: str = "shared") -> pd.DataFrame | pd.Series:
        """`analysis(space)` in every period, with the period as the first level of the index.

        If it returns a table that embedlab made from axes, the anchor words that some period lacks
        are first taken out of every period. If any period is an ensemble, the table is that of
        `runs.estimate`. A period that lacks the words for the analysis is blank, with a warning.
        """
        if shares_anchors(anchors):
            analysis = leaving_out(unshared_anchors(self, analysis), analysis)
        return self._traced(analysis)

    def _traced(self, analysis: Analysis, *notes: str) -> pd.DataFrame | pd.Series:
        with_runs = any(isinstance(value, Ensemble) for value in self._periods.values())
        trace = Trace(self, lambda period: applied(analysis, self[period], with_runs))
        table = trace.stacked()
        trace.warn(*notes)
        return table

    def anchors(self, axes: Axes) -> pd.DataFrame:
        """How many pairs of each axis, or words of its smaller pole, each period has of its own."""
        return PeriodAxes(self, axes, "own").counts

    def project(self, words: Iterable[str], axes: Axes, anchors: str = "shared") -> pd.DataFrame:
        """`el.project` in every period: a row per period, word and axis, with its number of `anchors`."""
        words, plan = list(dict.fromkeys(word_list(words))), PeriodAxes(self, axes, anchors)

        def analysis(space: Space) -> pd.Series:
            table = pd.DataFrame(index=pd.Index(words, name="word"))
            if built := plan.built(space):
                table = project(space, words, built)
            return table.reindex(columns=pd.Index(plan.names, name="axis")).stack()

        return self._with_anchors(analysis, plan, "project", ["axis"])

    def angles(self, axes: Axes, anchors: str = "shared") -> pd.DataFrame:
        """`el.angles` in every period: a row per period and two axes, with the fewer `anchors`."""
        plan = PeriodAxes(self, axes, anchors)
        if len(plan.names) < 2:
            raise ValueError("An angle needs two axes.")
        index = pd.MultiIndex.from_tuples(
            itertools.permutations(plan.names, 2), names=["axis", "other"]
        )

        def analysis(space: Space) -> pd.Series:
            built = plan.built(space)
            return (
                angles(space, built).stack().reindex(index) if built else pd.Series(np.nan, index)
            )

        return self._with_anchors(analysis, plan, "angles", ["axis", "other"])

    def _with_anchors(
        self, analysis: Analysis, plan: PeriodAxes, name: str, levels: list[str]
    ) -> pd.DataFrame:
        traced, counts = self._traced(analysis, *plan.notes), plan.counts.stack()
        record = recall(traced) | {"analysis": name, "axes": plan.describe()}
        table = traced.to_frame("estimate") if isinstance(traced, pd.Series) else traced
        keys = (
            zip(*map(table.index.get_level_values, ("period", level)), strict=True)
            for level in levels
        )
        table["anchors"] = np.min([counts.loc[list(key)] for key in keys], axis=0)
        return attach(table, record)

    def stability(self, axes: Axes, anchors: str = "shared") -> pd.Series:
        """The correlation of the 50,000 commonest words' scores between each period and each later one."""
        plan, scores, models = PeriodAxes(self, axes, anchors), {}, []
        for period in self:
            space = whole(self[period])
            rows = _commonest(space.log_frequency, len(space), COMMON_WORDS)
            columns = {axis.name: space.cosines(axis)[rows] for axis in plan.built(space)}
            scores[period] = pd.DataFrame(columns, space.index(rows)).reindex(columns=plan.names)
            models.append(space.describe())
        table = {
            (later, name, since): scores[since][name].corr(scores[later][name], min_periods=3)
            for name in plan.names
            for since, later in itertools.combinations(self, 2)
        }
        if plan.notes:
            warn_dropped("\n".join(plan.notes))
        result = pd.Series(table, name="r").rename_axis(["period", "axis", "since"])
        record = {
            "analysis": "stability",
            "models": models,
            "axes": plan.describe(),
            "settings": {},
        }
        return attach(result, record)

    def movers(self, axis: Axes | None = None, n: int = 10) -> pd.DataFrame:
        """Of the 10,000 commonest words, those that moved most from the first period to the last:
        the n that rose and the n that fell on an axis, or without one, the n of greatest drift.
        The axis has the anchors that those two periods share."""
        first, last = (self[period] for period in (min(self), max(self)))
        pair = Comparison(whole(first), whole(last))
        common = _commonest(pair.log_frequency, len(pair), MOVER_WORDS)
        words = pd.Index(pair.words(0, common), name="word")
        settings: dict[str, Any] = {"movers": n, "periods": [min(self), max(self)]}
        if axis is None:
            table = pd.DataFrame({"drift": pair.drift[common]}, words)
            return remember(
                table.nlargest(whole_number(n, "n"), "drift"), "compare", pair.spaces, **settings
            )
        ((anchors, _),) = definitions(axis).values()
        words = words.drop(anchors.positive + anchors.negative, "ignore")
        table = contrast(first, last, words, axis)
        ends = table.droplevel("axis").iloc[
            both_ends(table["difference"].to_numpy(), whole_number(n, "n"))
        ]
        record = recall(table)
        record["settings"] |= settings
        return attach(ends.rename(columns={"a": min(self), "b": max(self)}), record)


def _commonest(frequency: np.ndarray | None, size: int, n: int) -> np.ndarray:
    """Where frequencies are unknown, the first words, which most models put in that order."""
    return np.arange(min(size, n)) if frequency is None else top(frequency, n)
