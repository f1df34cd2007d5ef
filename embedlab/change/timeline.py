"""A space for each period, and analyses mapped over them."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from embedlab.change import endpoints, saving
from embedlab.change.period_axes import PeriodAxes, shares_anchors
from embedlab.change.stability import stability
from embedlab.change.tracing import Period, Trace, applied, leaving_out, unshared_anchors
from embedlab.core.anchors import Anchors
from embedlab.core.guards import quoted, whole_number, word_list
from embedlab.core.record import attach, recall
from embedlab.core.space import Space
from embedlab.dimensions.axes import Axes, Axis
from embedlab.dimensions.projection import angles, project
from embedlab.learn.ensemble import Analysis, Ensemble, whole

# The index level of `beside_twin`, and its values.
DATES, REAL, SHUFFLED = "dates", "real dates", "shuffled dates"


class Timeline(Mapping):
    """Spaces or ensembles by period, in order. Periods are never aligned, and need not be.

    An axis is rebuilt in each period, from the anchors that all periods share: fewer anchors give
    smaller cosines, so anchors that come and go would show as a trend. `anchors="own"` uses all that
    each period has, as Kozlowski et al. (2019) do. A period with too few is blank, with a warning.
    """

    # Where it was opened from, if it was saved.
    folder: Path | None = None

    def __init__(
        self, periods: Mapping[Any, Period | Callable[[], Space]], twin: "Timeline | None" = None
    ) -> None:
        if not isinstance(periods, Mapping) or not periods:
            raise TypeError("A timeline takes a dict of spaces by period, such as {1900: space}.")
        for period, value in periods.items():
            if not isinstance(value, Space | Ensemble) and not callable(value):
                raise TypeError(
                    f"The period {period!r} holds a {type(value).__name__}, not a space."
                )
        self._periods = dict(sorted(periods.items(), key=lambda item: item[0]))
        if twin is not None and (not isinstance(twin, Timeline) or list(twin) != list(self)):
            raise ValueError("A twin must be a timeline with the same periods.")
        self.twin = twin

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
        twin = "" if self.twin is None else "; with a twin of shuffled dates"
        return f"<Timeline: {quoted(self, 30)}{twin}>"

    def __reduce__(self) -> Any:
        # With the spaces themselves, since the files that they are opened from may not last.
        return Timeline, (dict(self), self.twin)

    def save(self, folder: str | PathLike) -> None:
        """Write a folder that `el.load_timeline` opens. It replaces a saved timeline, and nothing else."""
        path = Path(folder).expanduser().resolve()
        saving.save(self, self.twin, path)
        if self.folder == path:
            # Its periods were opened from what this save replaced.
            reopened = open_timeline(path)
            self._periods, self.twin = reopened._periods, reopened.twin  # noqa: SLF001

    def between(self, first: Any, last: Any) -> "Timeline":
        """The periods from `first` to `last`, both included."""
        if not (kept := {p: value for p, value in self._periods.items() if first <= p <= last}):
            raise ValueError(
                f"No period lies from {first!r} to {last!r}. There are {quoted(self, 30)}."
            )
        return Timeline(kept, self.twin and self.twin.between(first, last))

    def beside_twin(self, analysis: Callable[["Timeline"], Any]) -> pd.DataFrame | pd.Series:
        """`analysis(timeline)` with the real dates and with the twin's shuffled ones."""
        timelines = {REAL: self} if self.twin is None else {REAL: self, SHUFFLED: self.twin}
        trace = Trace(timelines, lambda dates: analysis(timelines[dates]))
        table = trace.stacked()
        trace.warn()
        if table.index.nlevels == 1:
            return table.rename_axis(DATES)
        record, levels = recall(table), range(table.index.nlevels)
        table = table.rename_axis([DATES, *table.index.names[1:]])
        return attach(table.reorder_levels([*levels[1:], 0]), record)

    def neighbours(self, word: str, k: int = 10) -> pd.DataFrame:
        """A word's nearest words in each period."""
        ranks = pd.RangeIndex(1, whole_number(k, "k") + 1, name="rank")

        def nearest(period: Any) -> pd.Series:
            return whole(self[period]).neighbours(word, k)

        trace = Trace(self, nearest)
        record = recall(trace.stacked())
        trace.warn()
        rows = {period: dict(enumerate(own.index, 1)) for period, own in trace.results.items()}
        table = pd.DataFrame.from_dict(rows, orient="index")
        return attach(table.reindex(pd.Index(list(self), name="period"), columns=ranks), record)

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

    def shared_axes(self, axes: Axes) -> dict[str, Anchors]:
        """Those of the axes that every period can carry, each cut to the anchors that all share."""
        return PeriodAxes(self, axes, "shared").everywhere

    def project(self, words: Iterable[str], axes: Axes, anchors: str = "shared") -> pd.DataFrame:
        """`el.project` in every period: a row per period, word and axis, with its number of `anchors`."""
        words, plan = list(dict.fromkeys(word_list(words))), PeriodAxes(self, axes, anchors)

        def analysis(space: Space) -> pd.Series:
            table = pd.DataFrame(index=pd.Index(words, name="word"))
            if built := plan.built(space):
                table = project(space, words, built)
            return table.reindex(columns=pd.Index(plan.names, name="axis")).stack(future_stack=True)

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
                angles(space, built).stack(future_stack=True).reindex(index)
                if built
                else pd.Series(np.nan, index)
            )

        return self._with_anchors(analysis, plan, "angles", ["axis", "other"])

    def _with_anchors(
        self, analysis: Analysis, plan: PeriodAxes, name: str, levels: list[str]
    ) -> pd.DataFrame:
        traced, counts = self._traced(analysis, *plan.notes), plan.counts.stack(future_stack=True)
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
        return stability(self, axes, anchors)

    def ends(self) -> "Timeline":
        """The first and the last period alone."""
        return Timeline(
            {p: self[p] for p in (min(self), max(self))}, self.twin and self.twin.ends()
        )

    def change(
        self, analysis: Callable[[Space, dict[str, Axis]], Any], axes: Axes, level: float = 0.95
    ) -> pd.DataFrame:
        """The last period's result less the first's, with an interval over anchors."""
        return endpoints.change(self.ends(), analysis, axes, level)

    def movers(self, axis: Axes | None = None, n: int = 10) -> pd.DataFrame:
        """Of the 10,000 commonest words, those that moved most from the first period to the last:
        the n that rose and the n that fell on an axis, or without one, the n of greatest drift.
        The axis has the anchors that those two periods share."""
        return endpoints.movers(self.ends(), axis, n)


def open_timeline(folder: Path) -> Timeline:
    periods, twin = saving.read(folder)
    timeline = Timeline(periods, Timeline(twin) if twin else None)
    timeline.folder = folder
    return timeline
