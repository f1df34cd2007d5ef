"""A space for each period, and analyses mapped over them."""

from __future__ import annotations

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
DATES = "dates"
REAL = "real dates"
SHUFFLED = "shuffled dates"


class Timeline(Mapping):
    """A model for each period. `el.load_timeline` and `el.train_timeline` make one.

    `timeline[1990]` gives one period's model. Periods need not be aligned, since each axis is built
    again in every period.

    Parameters
    ----------
    periods : dict
        A space, or the runs of `el.resample`, for each period.
    twin : Timeline
        The same periods, trained with the dates shuffled, to show what noise looks like.

    Examples
    --------
    >>> debates = el.load_timeline("un-debates")
    >>> el.Timeline({1946: debates[1946], 2012: debates[2012]})
    <Timeline: 1946, 2012>
    """

    # Where it was opened from, if it was saved.
    folder: Path | None = None

    def __init__(
        self, periods: Mapping[Any, Period | Callable[[], Space]], twin: Timeline | None = None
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
        """Write the timeline, and its twin, to a folder that `el.load_timeline` opens.

        Parameters
        ----------
        folder : str or path
            A new folder, or one that holds a saved timeline, which is then replaced.

        Examples
        --------
        >>> el.load_timeline("un-debates").ends().save("my_timeline")
        """
        path = Path(folder).expanduser().resolve()
        saving.save(self, self.twin, path)
        if self.folder == path:
            # Its periods were opened from what this save replaced.
            reopened = open_timeline(path)
            self._periods, self.twin = reopened._periods, reopened.twin

    def between(self, first: Any, last: Any) -> Timeline:
        """Keep a stretch of periods.

        Parameters
        ----------
        first, last : int or str
            The first and the last period to keep.

        Returns
        -------
        Timeline

        Examples
        --------
        >>> list(el.load_timeline("un-debates").between(1970, 1990))
        [1970, 1980, 1990]
        """
        if not (kept := {p: value for p, value in self._periods.items() if first <= p <= last}):
            raise ValueError(
                f"No period lies from {first!r} to {last!r}. There are {quoted(self, 30)}."
            )
        return Timeline(kept, self.twin and self.twin.between(first, last))

    def beside_twin(self, analysis: Callable[[Timeline], Any]) -> pd.DataFrame | pd.Series:
        """Run an analysis with the real dates, and again with the twin's shuffled dates.

        Parameters
        ----------
        analysis : function
            It gets a timeline, and returns a number, a Series or a DataFrame.

        Returns
        -------
        Series or DataFrame
            The results, with a last index level `dates`. Without a twin, it has only the real
            dates. `el.plot.trace` draws the twin in grey.

        Examples
        --------
        >>> debates = el.load_timeline("un-debates")
        >>> table = debates.beside_twin(lambda timeline: timeline.project(["class"], ["morality"]))
        >>> list(table.index.unique("dates"))
        ['real dates', 'shuffled dates']
        """
        timelines = {REAL: self} if self.twin is None else {REAL: self, SHUFFLED: self.twin}
        trace = Trace(timelines, lambda dates: analysis(timelines[dates]))
        table = trace.stacked()
        trace.warn()
        if table.index.nlevels == 1:
            return table.rename_axis(DATES)
        record = recall(table)
        levels = range(table.index.nlevels)
        table = table.rename_axis([DATES, *table.index.names[1:]])
        return attach(table.reorder_levels([*levels[1:], 0]), record)

    def neighbours(self, word: str, k: int = 10) -> pd.DataFrame:
        """List a word's nearest words in each period.

        Parameters
        ----------
        word : str
            The word to follow.
        k : int
            How many neighbours to list.

        Returns
        -------
        DataFrame
            A row for each period, nearest word first. A period that lacks the word is blank.

        Examples
        --------
        >>> el.load_timeline("un-debates").neighbours("climate", k=3).loc[1946].tolist()
        ['atmosphere', 'tension', 'easing']
        """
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
        """Run any analysis in every period.

        Parameters
        ----------
        analysis : function
            It gets a space, and returns a number, a Series or a DataFrame.
        anchors : str
            "shared" uses the anchors that all periods have, since anchors that come and go would
            look like a trend. "own" uses all that each period has, as Kozlowski et al. (2019) do.

        Returns
        -------
        Series or DataFrame
            The results, with the period as the first level of the index. Periods with runs give the
            columns of `runs.estimate`. A period that lacks the words is blank, with a warning.

        Examples
        --------
        >>> debates = el.load_timeline("un-debates")
        >>> int(debates.trace(lambda space: el.cosine(space["climate"], space["atmosphere"])).idxmin())
        2012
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
        """Count the anchors that each period has.

        Parameters
        ----------
        axes : list or dict
            Built-in names such as "gender", pairs such as "rich/poor", files or Anchors. A dict
            gives them names. A plain vector will not do, since the axis is built again.

        Returns
        -------
        DataFrame
            For each period and axis, the number of pairs, or of words at the smaller pole.

        Examples
        --------
        >>> el.load_timeline("un-debates").anchors(["education"])["education"].tolist()
        [3, 3, 3, 3, 3, 3, 2]
        """
        return PeriodAxes(self, axes, "own").counts

    def shared_axes(self, axes: Axes) -> dict[str, Anchors]:
        """Keep the axes that every period can carry, each with only the anchors that all periods
        have.

        Parameters
        ----------
        axes : list or dict
            Built-in names such as "gender", pairs such as "rich/poor", files or Anchors. A dict
            gives them names. A plain vector will not do, since the axis is built again.

        Returns
        -------
        dict
            The anchors of each such axis. One that is left with fewer than five, and under half of
            its list, is not among them.

        Examples
        --------
        >>> list(el.load_timeline("un-debates").shared_axes(["affluence", "education"]))
        ['affluence']
        """
        return PeriodAxes(self, axes, "shared").everywhere

    def project(self, words: Iterable[str], axes: Axes, anchors: str = "shared") -> pd.DataFrame:
        """Score words on axes in every period.

        Parameters
        ----------
        words : list of str
            The words. One that is unknown is named in a warning.
        axes : list or dict
            Built-in names such as "gender", pairs such as "rich/poor", files or Anchors. A dict
            gives them names. A plain vector will not do, since the axis is built again.
        anchors : str
            "shared" uses the anchors that all periods have, since anchors that come and go would
            look like a trend. "own" uses all that each period has, as Kozlowski et al. (2019) do.

        Returns
        -------
        DataFrame
            A row for each period, word and axis, with the `estimate` and the number of `anchors`.
            Periods with runs add intervals. A period with too few anchors is blank, with a warning.

        Examples
        --------
        >>> el.load_timeline("un-debates").project(["poverty"], ["affluence"]).shape
        (7, 2)
        """
        words = list(dict.fromkeys(word_list(words)))
        plan = PeriodAxes(self, axes, anchors)

        def analysis(space: Space) -> pd.Series:
            table = pd.DataFrame(index=pd.Index(words, name="word"))
            if built := plan.built(space):
                table = project(space, words, built)
            return table.reindex(columns=pd.Index(plan.names, name="axis")).stack(future_stack=True)

        return self._with_anchors(analysis, plan, "project", ["axis"])

    def angles(self, axes: Axes, anchors: str = "shared") -> pd.DataFrame:
        """Give the cosine between each two axes in every period.

        Parameters
        ----------
        axes : list or dict
            Built-in names such as "gender", pairs such as "rich/poor", files or Anchors. A dict
            gives them names. A plain vector will not do, since the axis is built again.
        anchors : str
            "shared" uses the anchors that all periods have, since anchors that come and go would
            look like a trend. "own" uses all that each period has, as Kozlowski et al. (2019) do.

        Returns
        -------
        DataFrame
            A row for each period and two axes, with the `estimate`, and the number of `anchors` of
            the thinner axis.

        Examples
        --------
        >>> el.load_timeline("un-debates").angles(["affluence", "morality"]).shape
        (14, 2)
        """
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
        traced = self._traced(analysis, *plan.notes)
        counts = plan.counts.stack(future_stack=True)
        record = recall(traced) | {"analysis": name, "axes": plan.describe()}
        table = traced.to_frame("estimate") if isinstance(traced, pd.Series) else traced
        keys = (
            zip(*map(table.index.get_level_values, ("period", level)), strict=True)
            for level in levels
        )
        table["anchors"] = np.min([counts.loc[list(key)] for key in keys], axis=0)
        return attach(table, record)

    def stability(self, axes: Axes, anchors: str = "shared") -> pd.Series:
        """Measure whether words keep their scores from one period to another.

        Parameters
        ----------
        axes : list or dict
            Built-in names such as "gender", pairs such as "rich/poor", files or Anchors. A dict
            gives them names. A plain vector will not do, since the axis is built again.
        anchors : str
            "shared" uses the anchors that all periods have, since anchors that come and go would
            look like a trend. "own" uses all that each period has, as Kozlowski et al. (2019) do.

        Returns
        -------
        Series
            For each period, axis and earlier period (`since`), the correlation of the scores of the
            50,000 commonest words.

        Examples
        --------
        >>> r = el.load_timeline("un-debates").stability(["morality"])
        >>> round(float(r[2012, "morality", 1946]), 1)
        0.6
        """
        return stability(self, axes, anchors)

    def ends(self) -> Timeline:
        """Keep the first and the last period alone.

        Returns
        -------
        Timeline

        Examples
        --------
        >>> list(el.load_timeline("un-debates").ends())
        [1946, 2012]
        """
        return Timeline(
            {p: self[p] for p in (min(self), max(self))}, self.twin and self.twin.ends()
        )

    def change(
        self, analysis: Callable[[Space, dict[str, Axis]], Any], axes: Axes, level: float = 0.95
    ) -> pd.DataFrame:
        """Give the last period's result minus the first's, with an interval over anchors.

        Parameters
        ----------
        analysis : function
            It gets a space and a dict of the axes built in it, and returns a number, a Series or a
            DataFrame.
        axes : list or dict
            Built-in names, typed pairs, files or Anchors. Each keeps the anchors that both periods
            have.
        level : float
            The confidence level of the intervals. 0.95 is the usual one.

        Returns
        -------
        DataFrame
            A row for each number, with the `estimate`, its standard error `se`, the interval from
            `low` to `high`, and the number `n` of what `over` names.

        Examples
        --------
        >>> debates = el.load_timeline("un-debates")
        >>> table = debates.change(lambda space, axes: el.project(space, ["class"], axes), ["morality"])
        """
        return endpoints.change(self.ends(), analysis, axes, level)

    def movers(self, axis: Axes | None = None, n: int = 10) -> pd.DataFrame:
        """Find the common words that moved most from the first period to the last.

        Some words always move far by chance, so compare the list with that of a shuffled timeline.

        Parameters
        ----------
        axis : str or Anchors
            Find the words that rose and fell on this axis. Without one, find those of the greatest
            drift.
        n : int
            How many words to list, in each direction, out of the 10,000 commonest.

        Returns
        -------
        DataFrame
            Each word's `drift`. With an axis, its score in both periods and their `difference`, in
            standard deviations.

        Examples
        --------
        >>> len(el.load_timeline("un-debates").movers("affluence", n=5))
        10
        """
        return endpoints.movers(self.ends(), axis, n)


def open_timeline(folder: Path) -> Timeline:
    periods, twin = saving.read(folder)
    timeline = Timeline(periods, Timeline(twin) if twin else None)
    timeline.folder = folder
    return timeline
