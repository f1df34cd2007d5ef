"""Take a word apart into its senses."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any

import ipywidgets as widgets

from embedlab.core.guards import UnknownWordError, quoted, warn_dropped, word_list
from embedlab.core.space import Space, as_space
from embedlab.explore.base import Explorer, View, labelled, row, table_html
from embedlab.explore.chart import named_tables
from embedlab.explore.text import list_literal
from embedlab.neighbours.neighbourhood import Neighbourhood, neighbourhood
from embedlab.neighbours.rejection import centroid, neighbours_without
from embedlab.plot.neighbourhoods import CLUSTER_LEGEND, neighbourhood_tables
from embedlab.plot.wordmap import TABLES, word_map

ARROWS = ("←", "→", "↓", "↑")


class NeighbourhoodExplorer(Explorer):
    """A map of a word's neighbourhood. Brush words or click a pole to project that sense away.

    `.sense` reads and sets the chosen words. `.word`, `.k`, `.x`, `.y` and `.clusters` are the
    controls, each with a `.value`.
    """

    _hood: Neighbourhood

    def __init__(self, space: Space, word: str, k: int = 1000) -> None:
        super().__init__(word_map(named_tables(TABLES), CLUSTER_LEGEND, brush=True))
        self._space = as_space(space)
        self._sense: list[str] = []
        self._components = min(6, k - 1, len(space) - 1, space.vectors.shape[1])
        self._fit = lru_cache(8)(partial(neighbourhood, space, components=self._components))
        self._cluster = lru_cache(8)(Neighbourhood.clusters)
        names = [f"PC{number + 1}" for number in range(self._components)]

        # Not continuous: a half-typed word is not a mistake.
        self.word = widgets.Text(word, continuous_update=False, **labelled("Word", 190))
        self.k = widgets.IntSlider(
            k,
            min=min(k, 50, len(space)),
            max=min(max(k, 3000), len(space)),
            step=50 if len(space) > 200 else 1,
            continuous_update=False,
            **labelled("Neighbours", 290),
        )
        self.x = widgets.Dropdown(options=names, **labelled("Across", 125))
        self.y = widgets.Dropdown(options=names, value=names[:2][-1], **labelled("Up", 105))
        self.clusters = widgets.Dropdown(
            options=range(1, 9), value=min(3, self.k.value), **labelled("Clusters", 120)
        )
        self._pole_buttons = [widgets.Button(layout={"width": "98%"}) for _ in ARROWS]
        clear = widgets.Button(description="Clear the sense", layout={"width": "98%"})

        for position, button in enumerate(self._pole_buttons):
            button.on_click(partial(self._choose_pole, position))
        clear.on_click(lambda _: setattr(self, "sense", []))
        self.chart.observe(self._choose_brushed, "brushed")
        for control in (self.word, self.k, self.x, self.y):
            control.observe(self._move_map, "value")
        self.watch(self.clusters)
        self.arrange(
            [row(self.word, self.k, self.x, self.y, self.clusters)],
            [widgets.HTML("Drag over some words, or click a pole:"), *self._pole_buttons, clear],
        )

    @property
    def sense(self) -> list[str]:
        return list(self._sense)

    @sense.setter
    def sense(self, words: Iterable[str]) -> None:
        self._sense = word_list(words, "sense")
        self._move_map()

    def _move_map(self, _: Any = None) -> None:
        # The brush would no longer lie over the sense's words.
        with self.paused():
            self.chart.brushed = []
        self.refresh()

    def _choose_pole(self, position: int, _: Any) -> None:
        self.sense = self._poles[position]

    def _choose_brushed(self, change: Any) -> None:
        if not self._paused:
            self._sense = [word for word in change.new if word != self._hood.word]
            self.refresh()

    def refresh(self, _: Any = None) -> None:
        # The chart goes first, so that the browser draws it while the buttons follow.
        super().refresh()
        for arrow, button, pole in zip(ARROWS, self._pole_buttons, self._poles, strict=True):
            with button.hold_sync():
                button.description = f"{arrow} {', '.join(pole[:2])}, …"
                button.tooltip = ", ".join(pole)

    def compute(self) -> View:
        try:
            word = self._space[self.word.value.strip()].name
        except UnknownWordError as error:
            if self._view is None:
                raise
            word = self._hood.word
            warn_dropped(f"{error} Still showing {word!r}.")
        hood = self._fit(word, self.k.value)
        clusters = self._cluster(hood, self.clusters.value)
        # A sense belongs to the word that it was chosen for.
        sense = self._sense if self._view is None or hood.word == self._hood.word else []
        code = (
            f"hood = el.neighbourhood(space, {hood.word!r}, k={hood.k}, "
            f"components={self._components})\n"
            f"chart = el.plot.neighbourhood(hood, {self.x.value!r}, {self.y.value!r}, "
            f"hood.clusters({self.clusters.value}))\n"
        )
        if sense:
            result = neighbours_without(self._space, hood.word, centroid(self._space, sense))
            heading = f"Neighbours of “{hood.word}” without the sense of {quoted(sense, 4)}"
            code += f"sense = el.centroid(space, {list_literal(sense)})\n"
            code += f"result = el.neighbours_without(space, {hood.word!r}, sense)"
            shown = result.set_axis(["before", "", "after", ""], axis=1)
        else:
            result = self._space.neighbours(hood.word).to_frame()
            heading, shown = f"Neighbours of “{hood.word}”", result.reset_index()
            code += f"result = space.neighbours({hood.word!r}).to_frame()"
        tables = neighbourhood_tables(hood, self.x.value, self.y.value, clusters, sense)

        self._hood = hood
        self._sense = sense
        ends = [hood.poles(name, min(10, hood.k // 2)) for name in (self.x.value, self.y.value)]
        self._poles = [pole for end in ends for pole in (end.negative, end.positive)]
        return View(result, code, tables, table_html(heading, shown))
