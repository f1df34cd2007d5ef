"""Edit the anchors of one or two axes, and watch words move."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import ipywidgets as widgets
import numpy as np
import pandas as pd

from embedlab.core.anchors import Anchors
from embedlab.core.guards import word_list
from embedlab.core.space import Space
from embedlab.dimensions.anchoring import METHODS, Anchoring, warn_of_losses
from embedlab.dimensions.axes import Axes, Axis, definitions
from embedlab.dimensions.projection import project
from embedlab.dimensions.reliability import Check
from embedlab.explore.base import Explorer, View, labelled, row, table_html
from embedlab.explore.chart import named_tables
from embedlab.explore.text import WordBox, anchors_literal, list_literal
from embedlab.explore.ticks import Ticks
from embedlab.plot.axes import zero_lines
from embedlab.plot.style import Ruler, layered, ruler_of
from embedlab.plot.wordmap import TABLES, word_map, word_map_tables

DEFAULT = "default"


class AxisEditor(widgets.VBox):
    """`.positive` and `.negative` hold the poles, and `.ticks.unticked` the anchors left out."""

    def __init__(self, anchors: Anchors) -> None:
        self._given = anchors
        self.positive = WordBox(anchors.positive, f"{anchors.name} +")
        self.negative = WordBox(anchors.negative, f"{anchors.name} −")
        self.paired = widgets.Checkbox(anchors.paired, indent=False, **labelled("In pairs", 90))
        self.ticks = Ticks()
        self._checked: tuple[Anchors, str] | None = None
        super().__init__([row(self.positive, self.negative, self.paired), self.ticks])

    def anchors(self) -> tuple[Anchors, Anchors]:
        """All the anchors in the boxes, and those that are ticked."""
        high, low, given = self.positive.words, self.negative.words, self._given
        typed = replace(given, positive=high, negative=low, paired=self.paired.value)
        if typed != given:
            typed = replace(typed, credit="")
        if set(high).isdisjoint(given.positive) or set(low).isdisjoint(given.negative):
            # It is another dimension now, which the old names and test words do not describe.
            typed = Anchors(high, low, paired=typed.paired)

        names = [f"{a}/{b}" for a, b in typed.pairs] * 2 if typed.paired else high + low
        self.ticks.items = list(dict.fromkeys(names))
        self.ticks.unticked = [name for name in self.ticks.unticked if name in names]
        ticked = [name not in self.ticks.unticked for name in names]
        return typed, replace(
            typed,
            positive=list(compress(high, ticked)),
            negative=list(compress(low, ticked[len(high) :])),
        )

    def reliability(self, axis: Axis) -> dict[str, str]:
        """Checks are the slow part of a redraw, so an axis that has not changed keeps its own."""
        if (definition := (axis.anchoring.anchors, axis.method)) != self._checked:
            self._reliability, self._checked = _reliability(axis), definition
        return self._reliability


class AxesExplorer(Explorer):
    """Words on one or two axes, with the axes' reliability. Untick an anchor to see what it does.

    `.words` and `.method` are controls; `.editors` has an editor for each axis.
    """

    def __init__(self, space: Space, words: Iterable[str], axes: Axes) -> None:
        given = definitions(axes)
        if len(given) not in (1, 2):
            raise ValueError(f"The explorer takes one or two axes, not {len(given)}.")
        chart = word_map(named_tables(TABLES), " ", scales="both" if len(given) == 2 else "across")
        super().__init__(layered(*zero_lines()[: len(given)], chart))
        self._space, self.editors = space, []
        for name, (anchors, _) in given.items():
            self.editors.append(editor := AxisEditor(replace(anchors, name=name)))
            self.watch(editor.positive, editor.negative, editor.paired)
            editor.ticks.observe(self.refresh, "unticked")
        self.words = WordBox(word_list(words), "Words")
        methods = {method for _, method in given.values()}
        method = methods.pop() if len(methods) == 1 else None
        self._methods = [own if method is None else None for _, own in given.values()]
        options = list(dict.fromkeys([DEFAULT, *METHODS, method or DEFAULT]))
        self.method = widgets.Dropdown(
            options=options, value=method or DEFAULT, **labelled("Method", 160)
        )
        self.watch(self.words, self.method)
        self.arrange([row(self.words, self.method), *self.editors], [])

    def compute(self) -> View:
        space, words = self._space, self.words.words
        method = None if self.method.value == DEFAULT else self.method.value
        both = [editor.anchors() for editor in self.editors]
        whole, ticked = (
            [
                Axis(Anchoring(space, pair[n], method or own))
                for pair, own in zip(both, self._methods, strict=True)
            ]
            for n in (0, 1)
        )
        warn_of_losses(space, [axis.anchoring for axis in ticked])
        result = project(space, words, ticked)

        code = "".join(
            f"{name} = el.axis(space, {anchors_literal(axis.anchoring.anchors)}, {axis.method!r})\n"
            for name, axis in zip(("across", "up"), ticked, strict=False)
        )
        code += f"words = {list_literal(words)}\n"
        code += f"result = el.project(space, words, [{', '.join(('across', 'up')[: len(ticked)])}])"

        before = project(space, [word for word in words if word in space], whole)
        checks = map(AxisEditor.reliability, self.editors, ticked)
        reliability = pd.DataFrame(dict(zip(result, checks, strict=True)))
        return View(
            result, code, _tables(result, before), table_html("Reliability", reliability, True)
        )


def _tables(now: pd.DataFrame, before: pd.DataFrame) -> dict[str, pd.DataFrame]:
    rulers = [*(ruler_of(now, name) for name in now), Ruler("")]
    flat = len(now.columns) == 1
    columns = ["x"] if flat else ["x", "y"]
    now, before = (
        t[~t.index.duplicated()].dropna().set_axis(columns, axis=1) for t in (now, before)
    )
    if flat:
        # One line for each word, which stays put while the anchors are unticked.
        now["y"] = before["y"] = before["x"].rank(method="first")
    points = now.assign(group="ticked anchors")
    if not np.allclose(now, before):
        ghosts = before.set_axis(before.index + " (all anchors)").assign(group="with all anchors")
        points = pd.concat([ghosts, points])
    return word_map_tables(points, rulers[0], rulers[1], now.index, include=[(0, 1 if flat else 0)])


def _reliability(axis: Axis) -> dict[str, str]:
    report = Check(axis)
    accuracy = report.accuracy.reindex(["cross-validated", "held-out"])
    return {
        "anchor words": f"{report.lost['used'].sum()} of {report.lost['listed'].sum()}",
        "PairDir": "" if np.isnan(report.pairdir) else f"{report.pairdir:.2f}",
        **{
            f"{words} accuracy": f"{share:.0%} of {n:.0f}" if n > 0 else ""
            for words, (share, n) in accuracy.iterrows()
        },
        "most influential": "".join(report.influence.index[:1]),
    }
