"""Words on an axis, a period at a time."""

from collections.abc import Iterable
from functools import lru_cache

import ipywidgets as widgets
import pandas as pd

from embedlab.core.guards import word_list
from embedlab.explore.base import Explorer, View, labelled, row, table_html
from embedlab.explore.chart import named_tables
from embedlab.explore.text import WordBox, anchors_literal, list_literal
from embedlab.measure.axes import Axes, definitions
from embedlab.measure.timeline import Timeline
from embedlab.plot.axes import zero_lines
from embedlab.plot.style import Ruler, layered, ruler_of
from embedlab.plot.wordmap import TABLES, word_map, word_map_tables


class TimelineExplorer(Explorer):
    """Slide through the periods of `timeline`. `.words`, `.axis` and `.period` are the controls."""

    def __init__(self, timeline: Timeline, words: Iterable[str], axes: Axes) -> None:
        super().__init__(
            layered(zero_lines()[0], word_map(named_tables(TABLES), " ", scales="across"))
        )
        self._timeline, self._anchors = timeline, {n: a for n, (a, _) in definitions(axes).items()}
        self._project = lru_cache(maxsize=8)(
            lambda words, name: timeline.project(words, {name: self._anchors[name]})
        )
        self.words = WordBox(word_list(words), "Words")
        self.axis = widgets.Dropdown(options=list(self._anchors), **labelled("Axis", 190))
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
            f"axes = {{{name!r}: {anchors_literal(self._anchors[name])}}}\n"
            f"result = timeline.project({list_literal(words)}, axes).loc[[{period!r}]]"
        )
        return View(
            result,
            code,
            tables,
            table_html(heading, shown.filter(["estimate", "low", "high"]).reset_index()),
        )
