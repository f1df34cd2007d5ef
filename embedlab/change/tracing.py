"""One analysis mapped over periods: its results stacked, and its warnings gathered."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.anchors import Anchors
from embedlab.core.guards import DroppedWordsWarning, MissingWordsError, quoted, warn
from embedlab.core.record import attach, merged, recall, remember
from embedlab.core.space import Space
from embedlab.dimensions.anchoring import noting_anchors
from embedlab.infer.repeats import as_numbers
from embedlab.learn.ensemble import Analysis, Ensemble, whole

Period = Space | Ensemble


class Trace:
    """`results` has each period's result. A period that lacks the words for one is in `failures`."""

    def __init__(self, periods: Iterable[Any], compute: Callable[[Any], Any]) -> None:
        self._periods = list(periods)
        self.results: dict[Any, Any] = {}
        self.failures: dict[Any, MissingWordsError] = {}
        self._raised: dict[tuple[type[Warning], str], dict[Any, None]] = defaultdict(dict)
        for period in self._periods:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", DroppedWordsWarning)
                try:
                    self.results[period] = compute(period)
                except MissingWordsError as error:
                    self.failures[period] = error
            for warning in caught:
                self._raised[warning.category, str(warning.message)][period] = None

    def warn(self, *notes: str) -> None:
        """Each warning again, with the periods that raised it. Those of missing words become one."""
        ours = [*notes, *(f"Left blank: {p!r}. {error}" for p, error in self.failures.items())]
        for (category, message), periods in self._raised.items():
            if len(periods) < len(self._periods):
                message = f"In {quoted(periods, 30)}: {message}"
            if category is DroppedWordsWarning:
                ours.append(message)
            else:
                warn(message, category)
        if ours:
            warn("\n".join(ours), DroppedWordsWarning)

    def stacked(self) -> pd.DataFrame | pd.Series:
        """With the period as the first level of the index."""
        if not self.results:
            raise next(iter(self.failures.values()))
        model = next(iter(self.results.values()))
        if not isinstance(model, pd.Series | pd.DataFrame):
            return pd.Series(self.results).reindex(pd.Index(self._periods, name="period"))
        blank = model.iloc[:0].reindex(model.index.unique())
        parts = {period: self.results.get(period, blank) for period in self._periods}
        record = merged([recall(result) for result in self.results.values()])
        return attach(pd.concat(parts, names=["period"]), record)


def applied(analysis: Analysis, period: Period, with_runs: bool) -> Any:
    if isinstance(period, Ensemble):
        return period.estimate(analysis)
    result = analysis(period)
    if isinstance(result, dict):
        result = pd.Series(result)
    record = recall(result)
    if with_runs:
        result = as_numbers(result).to_frame("estimate").assign(runs=0)
    if not isinstance(result, pd.Series | pd.DataFrame):
        return result
    result = result.copy(deep=False)
    return attach(result, record) if record["models"] else remember(result, "your own", [period])


def unshared_anchors(periods: Mapping[Any, Period], analysis: Analysis) -> set[str]:
    """The words that some period lacks and another has, of the axes that the analysis builds."""

    def lacking_and_matched(period: Any) -> list[set[str]]:
        space = whole(periods[period])
        with noting_anchors() as noted:
            analysis(space)
        lacking = {word for own in noted for word in own.missing if word not in space}
        matched = {word for own in noted for word in _words(own.anchors) - _words(own.listed)}
        return [lacking, {word for word in matched if word in space}]

    found = zip(*Trace(periods, lacking_and_matched).results.values(), strict=True)
    return {word for sets in found for word in set.union(*sets) - set.intersection(*sets)}


def _words(anchors: Anchors) -> set[str]:
    return {*anchors.positive, *anchors.negative}


def leaving_out(words: set[str], analysis: Analysis) -> Analysis:
    """The analysis, of a space without these words."""

    def cut_first(space: Space) -> Any:
        kept = np.ones(len(space), dtype=bool)
        kept[space.vocabulary.split(words)[0]] = False
        cut = space if kept.all() else space._take(kept)
        result = analysis(cut)
        if (record := recall(result))["analysis"]:
            record["models"] = [
                space._describe() if model["checksum"] == cut.checksum else model
                for model in record["models"]
            ]
            record["settings"]["anchors that not all periods have"] = sorted(words)
            attach(result, record)
        return result

    return cut_first if words else analysis
