"""Words on an axis, a period at a time."""

from collections.abc import Iterable
from functools import lru_cache

import ipywidgets as widgets
import pandas as pd

from embedlab.change.timeline import Timeline
from embedlab.core.anchors import Anchors
from embedlab.core.guards import word_list
from embedlab.dimensions.axes import Axes, axis_list, definitions
from embedlab.explore.base import Explorer, View, labelled, row, table_html
from embedlab.explore.chart import named_tables
from embedlab.explore.text import WordBox, anchors_literal, list_literal
from embedlab.learn.ensemble import Ensemble
from embedlab.plot.axes import zero_lines
from embedlab.plot.style import Ruler, layered, ruler_of
from embedlab.plot.wordmap import TABLES, word_map, word_map_tables


class TimelineExplorer(Explorer):
    """Slide through the periods of `timeline`. `.words`, `.axis` and `.period` are the controls."""

    def __init__(self, timeline: Timeline, words: Iterable[str], axes: Axes) -> None:
        super().__init__(
            layered(zero_lines()[0], word_map(named_tables(TABLES), " ", scales="across"))
        )
        given = zip(definitions(axes).items(), axis_list(axes), strict=True)
        self._axes, self._sources = {}, {}
        for (name, (anchors, method)), (_, value) in given:
            self._axes[name], self._sources[name] = value, _axis_source(timeline, anchors, method)
        self._project = lru_cache(maxsize=8)(
            lambda words, name: timeline.project(words, {name: self._axes[name]})
        )
        self.words = WordBox(word_list(words), "Words")
        self.axis = widgets.Dropdown(options=list(self._axes), **labelled("Axis", 190))
        self.period = widgets.SelectionSlider(options=list(timeline), **labelled("Period", 420))
        self.watch(self.words, self.axis, self.period)
        self.arrange([row(self.words), row(self.axis, self.period)], [])

    def compute(self) -> View:
        words, name, period = self.words.words, self.axis.value, self.period.value
        table = self._project(tuple(words), name)
        result, scores = table.loc[[period]], table["estimate"].droplevel("axis").dropna()
        lines = scores.groupby("word").mean().rank(method="first")
        points = pd.DataFrame(
            [
                (word if when == period else f"{word} ({when})", score, lines[word], when == period)
                for (when, word), score in scores.items()
            ],
            columns=["word", "x", "y", "chosen"],
        ).set_index("word")
        points["group"] = points["chosen"].map({True: "this period", False: "other periods"})
        # A word that this period lacks is named at one of its other dots.
        named = points.sort_values("chosen", ascending=False).drop_duplicates("y").index
        tables = word_map_tables(points, ruler_of(table, name), Ruler(""), named, include=[(0, 1)])

        count, shown = result["anchors"].iloc[0], result.droplevel(["period", "axis"])
        heading = f"{period}: the axis has {count} pairs, or words a pole."
        if shown["estimate"].isna().all():
            heading += " With so few anchors, or none of these words, the period is blank."
        code = (
            f"axes = {{{name!r}: {self._sources[name]}}}\n"
            f"result = timeline.project({list_literal(words)}, axes).loc[[{period!r}]]"
        )
        return View(
            result,
            code,
            tables,
            table_html(heading, shown.filter(["estimate", "low", "high"]).reset_index()),
        )


def _axis_source(timeline: Timeline, anchors: Anchors, method: str | None) -> str:
    """Anchors alone cannot name a method, so an axis with one is built in its best period."""
    if method is None:
        return anchors_literal(anchors)
    best = list(timeline)[timeline.anchors([anchors]).iloc[:, 0].argmax()]
    space = f"timeline[{best!r}]{'.space' if isinstance(timeline[best], Ensemble) else ''}"
    return f"el.axis({space}, {anchors_literal(anchors)}, {method!r})"
