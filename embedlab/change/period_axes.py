"""The same axes in every period of a timeline."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from embedlab.change.tracing import Period
from embedlab.core.anchors import Anchors
from embedlab.core.guards import one_of, quoted
from embedlab.core.space import Space
from embedlab.dimensions.anchoring import Anchoring, TooFewAnchorsError, default_method
from embedlab.dimensions.axes import Axes, Axis, definitions
from embedlab.learn.ensemble import whole


def shares_anchors(anchors: str) -> bool:
    return one_of(anchors, "anchors", ("shared", "own")) == "shared"


def _in_any_period(periods: Mapping[Any, Period], words: list[str]) -> list[str]:
    """What wildcards stand for, so that a word that one period lacks is seen to be missing there."""
    matches: dict[str, dict[str, None]] = {word: {} for word in words}
    for space in map(whole, periods.values()):
        for word, found in matches.items():
            found |= dict.fromkeys(space.vocabulary.matches(word))
    return [match for word in words for match in matches[word] or [word]]


class PeriodAxes:
    """`counts` has the anchors of each axis in each period, `everywhere` the shared anchors of the
    axes that are blank in none, and `notes` what the user must be told.

    A period that has too few anchors of its own is blank, and takes none from the others.
    """

    def __init__(self, periods: Mapping[Any, Period], axes: Axes, anchors: str) -> None:
        self._shared = shares_anchors(anchors)
        self._defined = definitions(axes)
        self._defined = {
            name: (listed._expanded(partial(_in_any_period, periods)), method)
            for name, (listed, method) in self._defined.items()
        }
        self.names = list(self._defined)
        self.notes = list[str]()
        self.counts = pd.DataFrame(0, pd.Index(list(periods), name="period"), self.names)
        self._missing: dict[str, dict[str, None]] = {name: {} for name in self.names}
        self.everywhere: dict[str, Anchors] = {}
        usable: dict[str, list[Any]] = {name: [] for name in self.names}
        for period in periods:
            space = whole(periods[period])
            for name, how in self._defined.items():
                try:
                    anchoring = Anchoring(space, *how)
                except TooFewAnchorsError as error:
                    self.counts.loc[period, name] = error.survivors
                    continue
                self.counts.loc[period, name] = anchoring.fewest()
                self._missing[name] |= dict.fromkeys(anchoring.missing)
                usable[name].append(period)
        for name, good in usable.items():
            if thin := [period for period in periods if period not in good]:
                has = ", ".join(f"{period} has {self.counts.loc[period, name]}" for period in thin)
                self.notes.append(
                    f"Some periods have too few anchors of {name!r}, and are left blank: {has}."
                )
            if self._missing[name] and not self._defined[name][0].credit:
                self.notes.append(
                    f"Anchors of {name!r} that not every period has: {quoted(self._missing[name])}."
                )
            if self._shared and good:
                self.counts.loc[good, name] = self._share(whole(periods[good[0]]), name, not thin)

    def _share(self, space: Space, name: str, by_all: bool) -> int:
        """Gives the number of shared anchors."""
        try:
            anchoring = self._anchoring(space, name)
        except TooFewAnchorsError as error:
            self.notes.append(
                f"The axis {name!r} is left blank, since the periods share only "
                f"{error.survivors} of its anchors. "
                "Choose fewer periods, with .between, or other anchors."
            )
            return error.survivors
        if by_all:
            self.everywhere[name] = replace(anchoring.used(), name=name)
        return anchoring.fewest()

    def _anchoring(self, space: Space, name: str) -> Anchoring:
        return Anchoring(space, *self._defined[name], self._missing[name] if self._shared else ())

    def built(self, space: Space) -> list[Axis]:
        """Those of the axes that this period's space can carry."""
        axes = []
        for name in self.names:
            with contextlib.suppress(TooFewAnchorsError):
                axes.append(Axis(self._anchoring(space, name)).named(name))
        return axes

    def describe(self) -> dict[str, Any]:
        """For a methods record."""
        return {
            name: {
                "method": method or default_method(anchors),
                "labels": anchors.labels,
                "credit": anchors.credit,
                "positive, as listed": anchors.positive,
                "negative, as listed": anchors.negative,
                "anchors": "shared by the periods" if self._shared else "each period's own",
                "not in every period": list(self._missing[name]),
                "surviving": {str(period): int(n) for period, n in self.counts[name].items()},
            }
            for name, (anchors, method) in self._defined.items()
        }
