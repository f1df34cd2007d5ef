"""A word in two spaces."""

import ipywidgets as widgets
import numpy as np
import pandas as pd

from embedlab.change.comparison import MEASURES, Comparison
from embedlab.core.space import Space
from embedlab.explore.base import Explorer, View, labelled, row, table_html
from embedlab.explore.chart import named_tables
from embedlab.plot.comparisons import MEANINGS
from embedlab.plot.style import Ruler
from embedlab.plot.wordmap import TABLES, word_map, word_map_tables

BACKGROUND = 800


class CompareExplorer(Explorer):
    """A word's neighbours in the spaces `a` and `b`, and where it stands among all words.

    `.word`, `.measure` and `.k` are the controls.
    """

    def __init__(self, a: Space, b: Space, word: str) -> None:
        super().__init__(word_map(named_tables(TABLES), " "))
        self._pair = Comparison(a, b)
        self.word = widgets.Text(word, continuous_update=False, **labelled("Word", 190))
        self.measure = widgets.Dropdown(options=MEASURES, value="drift", **labelled("Measure", 190))
        self.k = widgets.Dropdown(options=[5, 10, 15, 25], value=10, **labelled("Neighbours", 150))
        self.watch(self.word, self.measure, self.k)
        self.arrange([row(self.word, self.measure, self.k)], [])

    def compute(self) -> View:
        pair, word, name, k = self._pair, self.word.value.strip(), self.measure.value, self.k.value
        result, position = pair.neighbours(word, k), pair.position(word)
        peers = pair.peers.of(position)
        others = np.setdiff1d(
            np.arange(0, len(pair), 1 + len(pair) // BACKGROUND), [position, *peers]
        )
        shown = np.concatenate([others, peers, [position]])
        frequency, across = pair.log_frequency, Ruler("Log frequency", "rare", "common")
        if frequency is None:
            frequency, across = np.arange(len(pair)), Ruler("Place in the vocabulary")
        yardstick = "words" if pair.log_frequency is None else "words of like frequency"
        groups = np.repeat(
            ["a sample of all words", yardstick, "your word"], [len(others), len(peers), 1]
        )
        points = pd.DataFrame(
            {"x": frequency[shown], "y": pair.measure(name, shown), "group": groups},
            pair.words(0, shown),
        )
        points["chosen"] = groups == "your word"
        labelled_words = [*points["y"].nlargest(6).index, *points["y"].nsmallest(6).index]
        tables = word_map_tables(
            points, across, Ruler(MEANINGS[name]), labelled_words, points.index[-1:]
        )

        marks = {"kept": "", "lost": " (lost)", "gained": " (gained)"}
        sides = {
            f"in {side}": [
                w + marks[change]
                for w, change in result["change"][result[side].nlargest(k).index].items()
            ]
            for side in "ab"
        }
        share = pair.percentile(name, position)
        heading = f"By {name}, “{word}” changed more than {share:.0f}% of {yardstick}."
        code = (
            f"standing = el.change_percentiles(a, b, [{word!r}])[{name!r}]\n"
            f"result = el.compare_neighbours(a, b, {word!r}, k={k})"
        )
        return View(result, code, tables, table_html(heading, pd.DataFrame(sides)))
