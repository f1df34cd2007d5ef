"""Edit the anchors of one or two axes, and watch words move."""

from __future__ import annotations

import html
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import ipywidgets as widgets
import numpy as np
import pandas as pd

from embedlab.core.guards import word_list
from embedlab.core.linalg import one_thread
from embedlab.core.space import Space, as_space
from embedlab.dimensions.anchoring import METHODS, warn_of_losses
from embedlab.dimensions.axes import Axes, definitions
from embedlab.dimensions.projection import project
from embedlab.dimensions.reliability import Check
from embedlab.explore.base import Explorer, View
from embedlab.explore.boxes import WordBox
from embedlab.explore.chart import named_tables
from embedlab.explore.editor import AxisEditor
from embedlab.explore.idle import Idle
from embedlab.explore.page import CHART, labelled, row, table_html
from embedlab.explore.source import anchors_literal, list_literal, variable
from embedlab.plot.axes import zero_lines
from embedlab.plot.figures import layered
from embedlab.plot.style import Ruler, ruler_of
from embedlab.plot.wordmap import TABLES, word_map, word_map_tables

DEFAULT = "default"


class AxesExplorer(Explorer):
    """Explore words on one or two axes. Edit or untick anchors, and see whether the axis still
    beats random words.

    Parameters
    ----------
    space : Space
        The model, from `el.load` or `el.train`.
    words : list of str
        The words to start with.
    axes : list or dict
        One or two built-in names, typed pairs, files or Anchors.

    Attributes
    ----------
    result, code
        The table that is shown, and the Python that gives it.
    words, method, editors
        The controls. There is an editor for each axis.

    Examples
    --------
    >>> el.explore.axes(el.load("starter"), ["golf", "boxing"], ["affluence"]).result.shape
    (2, 1)
    """

    def __init__(self, space: Space, words: Iterable[str], axes: Axes) -> None:
        given = definitions(axes)
        self._space = as_space(space)
        if len(given) not in (1, 2):
            raise ValueError(f"The explorer takes one or two axes, not {len(given)}.")
        scales = "both" if len(given) == 2 else "across"
        chart = word_map(named_tables(TABLES), " ", scales=scales, size=CHART, legend_columns=2)
        super().__init__(layered(*zero_lines()[: len(given)], chart))
        self.verdicts = widgets.HTML()
        self._idle = Idle()
        self._verdicts = WeakKeyDictionary[Check, list[str]]()

        methods = {method for _, method in given.values()}
        common = methods.pop() if len(methods) == 1 else None
        self.editors = [
            AxisEditor(space, replace(anchors, name=name), None if common else method)
            for name, (anchors, method) in given.items()
        ]
        for editor in self.editors:
            self._watch(editor.name, editor.positive, editor.negative, editor.paired)
            editor.ticks.observe(self._refresh, "unticked")
        self.words = WordBox(word_list(words), "Words")
        options = list(dict.fromkeys([DEFAULT, *METHODS, common or DEFAULT]))
        self.method = widgets.Dropdown(
            options=options, value=common or DEFAULT, **labelled("Method", 140)
        )
        self._watch(self.words, self.method)
        self._arrange(
            [row(self.words, self.method, *self._switch()), *self.editors], [self.verdicts]
        )

    def _switch(self) -> list[widgets.Widget]:
        """There is room for one editor at a time."""
        if len(self.editors) == 1:
            return []
        switch = widgets.Dropdown(
            options=[("the axis across", 0), ("the axis up", 1)], **labelled("Edit", 170)
        )

        def show_one(_: Any = None) -> None:
            for number, editor in enumerate(self.editors):
                editor.layout.display = None if number == switch.value else "none"

        switch.observe(show_one, "value")
        show_one()
        return [switch]

    def _compute(self) -> View:
        space = self._space
        words = self.words.typed(self._space)
        method = None if self.method.value == DEFAULT else self.method.value
        whole, ticked = zip(*(editor.reports(method) for editor in self.editors), strict=True)
        axes = [editor.named(own.axis) for editor, own in zip(self.editors, ticked, strict=True)]
        warn_of_losses(space, [axis._anchoring for axis in axes])
        for editor, axis in zip(self.editors, axes, strict=True):
            editor.positive.advise(axis._anchoring.anchors.positive, space)
            editor.negative.advise(axis._anchoring.anchors.negative, space)
        result = before = project(space, words, axes)
        self.words.advise(words, space)
        if whole != ticked:
            before = project(space, result.dropna().index, [own.axis for own in whole])
        tables = _tables(result, before)
        name = variable(space, "space")

        self._reports = dict(zip(result, ticked, strict=True))
        built = "".join(
            f"el.axis({name}, {anchors_literal(replace(a._anchoring.anchors, name=a.name))}, {a.method!r}),\n"
            for a in axes
        )
        expression = (
            f"el.project({name}, {list_literal(words)}, [\n{textwrap.indent(built, '    ')}])"
        )
        shown = result.sort_values(result.columns[0], ascending=False).reset_index(
            allow_duplicates=True
        )
        return View(result, expression, tables, table_html("Scores", shown))

    def _refresh(self, _: Any = None) -> None:
        before = self._view
        super()._refresh()
        if before is None:
            # While the cell still runs, since the first check has libraries to import.
            list(self._checking())
        elif self._view is not before:
            self._say_verdicts()
            self._idle.replace(self._checking())

    def _checking(self) -> Iterator[None]:
        """Random axes take far longer than a redraw, so their verdicts follow it."""
        for report in self._reports.values():
            while self._check_further(report):
                yield
            self._say_verdicts()

    def _check_further(self, report: Check) -> bool:
        with one_thread():
            try:
                if report._draw_more():
                    return True
                self._verdicts[report] = report.verdicts
            except ValueError as error:
                self._verdicts[report] = [str(error)]
        return False

    def _say_verdicts(self) -> None:
        parts = []
        for name, report in self._reports.items():
            used, listed = report.lost[["used", "listed"]].sum()
            sentences = self._verdicts.get(report, ["Comparing with random words…"])
            text = html.escape(" ".join([f"uses {used} of {listed} anchor words.", *sentences]))
            parts.append(f"<p><b>{html.escape(name)}</b> {text}</p>")
        self.verdicts.value = "".join(parts)


def _tables(now: pd.DataFrame, before: pd.DataFrame) -> dict[str, pd.DataFrame]:
    rulers = [*(ruler_of(now, name) for name in now), Ruler("")]
    flat = len(now.columns) == 1
    columns = ["x"] if flat else ["x", "y"]
    now, before = (
        t[~t.index.duplicated()].dropna().set_axis(columns, axis=1) for t in (now, before)
    )
    if now.empty:
        raise ValueError("The model has none of these words. Check their spelling, or type others.")
    if flat:
        # One line for each word, which stays put while the anchors are unticked.
        now["y"] = before["y"] = before["x"].rank(method="first")
    points = now.assign(group="ticked anchors")
    if not np.allclose(now, before):
        ghosts = before.set_axis(before.index + " (all anchors)").assign(group="with all anchors")
        points = pd.concat([ghosts, points])
    corner = [(0, 1 if flat else 0)]
    return word_map_tables(points, rulers[0], rulers[1], now.index, include=corner, size=CHART)
