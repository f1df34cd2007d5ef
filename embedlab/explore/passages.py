"""A map of a word's uses."""

from functools import lru_cache

import ipywidgets as widgets
import pandas as pd

from embedlab.explore.base import Explorer, View, labelled, row, table_html
from embedlab.explore.chart import named_tables
from embedlab.explore.text import list_literal
from embedlab.plot.style import PALETTE, Ruler
from embedlab.plot.wordmap import TABLES, word_map, word_map_tables
from embedlab.usage.uses import Uses

SENSE = "sense"
LISTED = 6


class UsesExplorer(Explorer):
    """Each dot is a use. Point at one to read its passage, and drag over some to list them.

    `.colour` and `.k`, the number of senses, are the controls.
    """

    def __init__(self, uses: Uses) -> None:
        if not isinstance(uses, Uses):
            raise TypeError("Expected uses, such as el.alacarte(space, corpus).uses(word).")
        super().__init__(
            word_map(named_tables(TABLES), " ", brush=True, scales="neither", tooltip="passage")
        )
        self._uses, self._map = uses, uses.map()
        self._senses = lru_cache(8)(uses.senses)
        meta = uses.covariates().drop(columns=SENSE, errors="ignore")
        few = [name for name in meta if 1 < meta[name].nunique() <= len(PALETTE)]
        ranges = [
            name
            for name in meta.select_dtypes("number")
            if meta[name].nunique() > len(PALETTE) and name != "document"
        ]
        self._ranges, first = (
            ranges,
            next((name for name in uses.grouping.names if name in few), SENSE),
        )
        self.colour = widgets.Dropdown(
            options=[SENSE, *few, *ranges], value=first, **labelled("Colour by", 240)
        )
        self.k = widgets.Dropdown(
            options=range(2, min(len(PALETTE), len(uses)) + 1),
            value=min(3, len(uses)),
            **labelled("Senses", 130),
        )
        self.watch(self.colour, self.k)
        self.chart.observe(self.refresh, "brushed")
        self.arrange([row(self.colour, self.k)], [])

    def compute(self) -> View:
        uses, name, k = self._uses, self.colour.value, self.k.value
        self.k.disabled = name != SENSE
        if name == SENSE:
            colours, source = self._senses(k).labels, f"uses.senses({k}).labels"
        else:
            colours, source = uses.meta[name], f"uses.meta[{name!r}]"
        result, chosen = self._map.assign(colour=colours), sorted(map(int, self.chart.brushed))
        groups = result["colour"]
        if name in self._ranges:
            quarters = groups.groupby(pd.qcut(groups.astype(float), 4, duplicates="drop"))
            groups = (
                quarters.transform("min").map("{:g}".format)
                + " to "
                + quarters.transform("max").map("{:g}".format)
            )
        groups = (f"{name}: " + groups.astype(str)).fillna(f"{name}: unknown")
        described = result.drop(columns=["x", "y", "colour"])
        passages = (
            result["passage"]
            if "passage" in result
            else described.apply(lambda own: ", ".join(map(str, own)), axis=1)
        )
        points = result[["x", "y"]].assign(
            group=groups, passage=passages, chosen=result.index.isin(chosen)
        )
        tables = word_map_tables(
            points.rename(index=str),
            Ruler("First principal component"),
            Ruler("Second principal component"),
            [],
        )

        code = f"result = uses.map().assign(colour={source})"
        heading = (
            f"{len(result):,} of {len(uses):,} uses of “{uses.word}”. Drag over some to list them."
        )
        if chosen:
            result, code = result.loc[chosen], f"{code}.loc[{list_literal(chosen)}]"
            heading = f"{len(chosen):,} uses; .result has them all."
        listed = points.loc[chosen, ["group", "passage"]]
        listed = listed.iloc[:: max(1, -(-len(listed) // LISTED))].rename(columns={"group": ""})
        return View(
            result,
            code,
            tables,
            table_html(
                heading,
                listed
                if chosen
                else groups.value_counts().sort_index().rename_axis("").reset_index(name="uses"),
            ),
        )
