"""What every analysis of uses works on: a vector and a row of covariates for each."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from embedlab.core.linalg import blocks, row_lengths
from embedlab.core.record import remember
from embedlab.core.space import Space
from embedlab.core.vector import Vector, directions
from embedlab.dimensions.axes import Axes, axis_list, resolve
from embedlab.text.copies import COPIES, counted_once
from embedlab.text.corpus import Corpus
from embedlab.text.places import Places, passages
from embedlab.usage.grouping import Grouping

FEWEST_UNITS = 5
# Of a whole document, a passage shows this many tokens.
OPENING = 60


class Reader(Protocol):
    """What turned the uses into vectors."""

    corpus: Corpus
    frame: str
    peer_count: int
    peer_uses: int
    ranked_among: int

    def record(self) -> tuple[str, Any, dict[str, Any]]:
        """The method's name, its model and its settings."""

    def anchor_space(self, axes: Axes) -> Space: ...

    def space_of_all_words(self) -> Space | None:
        """To draw random anchors from. An encoder would have to read thousands of words for it."""

    def word_space(self, places: Places) -> Space:
        """Words that these uses might lie near."""

    def embedded(self, places: Places) -> np.ndarray: ...

    def peers(
        self, words: list[str], members: np.ndarray, count: int, most: int, most_uses: int
    ) -> tuple[Places, np.ndarray]:
        """Uses of other words that these documents use about `count` times, and each one's word."""

    def backgrounds(
        self, uses: Places, texts: np.ndarray, documents: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """What these uses would be at random positions: vectors, and the row of each of `documents`.

        `texts` has a code for each document of the corpus. Those that share one are one text.
        """


class Origin(NamedTuple):
    """Where uses came from. Whole documents have no `words`."""

    reader: Reader
    words: list[str]
    places: Places
    sampled_from: int | None = None


class UseRows:
    """`documents` has each row's position among the documents of `grouping`."""

    # How many near copies of texts were left out.
    _copies = 0

    def __init__(
        self, vectors: np.ndarray, meta: pd.DataFrame, grouping: Grouping, origin: Origin | None
    ) -> None:
        vectors.flags.writeable = False
        self.vectors = vectors
        self.meta = meta
        self.grouping = grouping
        self.origin = origin
        self.documents = origin.places.documents if origin else np.arange(len(vectors))
        self.word = ", ".join(origin.words) or "documents" if origin else "rows"
        self.unit = grouping.over
        self.units = grouping.units[self.documents]
        self.members = dict(
            zip(grouping.members, grouping.split(grouping.codes[self.documents]), strict=True)
        )

        def distinct(owners: np.ndarray) -> list[int]:
            return [len(np.unique(owners[members])) for members in self.members.values()]

        self.sizes = pd.Series(distinct(self.units), grouping.index)
        counts = {
            "uses": list(map(len, self.members.values())),
            "documents": distinct(self.documents),
        }
        self.counts = pd.DataFrame(counts | {self.unit: self.sizes}, grouping.index)
        self.placebos: dict[str, Any] = {}

    def __len__(self) -> int:
        return len(self.vectors)

    def covariates(self) -> pd.DataFrame:
        """Internal. `meta`, to which users may add columns."""
        if not self.meta.index.equals(pd.RangeIndex(len(self))):
            raise ValueError("The rows of uses.meta must stay as they are, one for each vector.")
        return self.meta

    @cached_property
    def originals(self) -> np.ndarray:
        """Internal. Which rows count in a test, where each story counts once."""
        if self.origin is None:
            return np.ones(len(self), dtype=bool)
        documents, rows = np.unique(self.documents, return_inverse=True)
        units = self.grouping.units[documents]
        return counted_once(self.origin.reader.corpus, documents, units)[rows]

    def without_copies(self) -> UseRows:
        """Internal."""
        if self.origin is None or (kept := self.originals).all():
            return self
        origin = self.origin._replace(places=self.origin.places.only(kept))
        meta = self.covariates()[kept].reset_index(drop=True)
        part = UseRows(self.vectors[kept], meta, self.grouping, origin)
        part._copies = len(np.unique(self.documents[~kept]))
        part.placebos = self.placebos
        return part

    def clocks(self) -> list[np.ndarray]:
        """Internal. Each row's time in years, or NaN: by the date, and then by the year."""
        meta = self.covariates()
        clocks = []
        years = pd.Series(np.nan, meta.index)
        if "year" in meta and meta["year"].dtype.kind in "fiu":
            clocks.append(years := meta["year"].astype(float))
        if "date" in meta and meta["date"].dtype.kind == "M" and meta["date"].notna().any():
            start = meta["date"].min()
            since = (meta["date"] - start) / pd.Timedelta(days=365.2425)
            clocks.insert(0, (start.year + start.day_of_year / 366 + since).fillna(years + 0.5))
        return [own.to_numpy() for own in clocks]

    def made_by(self, needed_for: str) -> Origin:
        """Internal."""
        if self.origin is None:
            raise ValueError(
                f"Vectors of your own have no {needed_for}. Uses from el.alacarte or el.contextual do."
            )
        return self.origin

    def ample(self) -> list[Any]:
        """Internal. The groups with enough units. The others are named in a warning."""
        self.grouping.warn_of_few(self.sizes, FEWEST_UNITS, self._copies)
        return self.sizes.index[self.sizes >= FEWEST_UNITS].tolist()

    def axes(self, axes: Axes) -> tuple[list[Vector], np.ndarray]:
        """Internal. The axes, and a unit row for each."""
        if self.origin:
            space = self.origin.reader.anchor_space(axes)
        else:
            given: list[Any] = [value for _, value in axis_list(axes)]
            if not all(isinstance(value, Vector | np.ndarray) for value in given):
                raise TypeError(
                    "Vectors of your own come with no words. Build the axis first: el.axis(space, ...)."
                )
            frame = next((value.frame for value in given if isinstance(value, Vector)), None)
            if any(len(value) != self.vectors.shape[1] for value in given):
                raise ValueError(f"An axis must have the uses' {self.vectors.shape[1]} dimensions.")
            space = Space.from_checked([""], np.ones((1, self.vectors.shape[1])), frame)
        vectors = resolve(space, axes)
        return vectors, directions(vectors, self.vectors.shape[1])

    def cosines(self, towards: np.ndarray) -> np.ndarray:
        """Internal. Of each use with each unit row."""
        parts = (self.vectors[block] for block in blocks(len(self)))
        return np.vstack(
            [part @ towards.T.astype(part.dtype) / row_lengths(part)[:, None] for part in parts]
        )

    def quoted(self, rows: np.ndarray, window: int) -> pd.DataFrame:
        """Internal. These uses' passages; or their rows of `meta`, for vectors of the user's
        own."""
        if self.origin is None:
            return self.meta.iloc[rows]
        corpus = self.origin.reader.corpus
        places = self.origin.places.only(rows)
        if not self.origin.words:
            places = places._replace(stops=np.minimum(places.stops, OPENING))
            window = 0
        return passages(corpus, places, window, corpus.author)

    def recorded(self, table: Any, analysis: str, axes: Any = (), **settings: Any) -> Any:
        """Internal."""
        own: dict[str, Any] = {"uses": len(self), **self.grouping.describe(), **settings}
        if self._copies:
            table = table.assign(copies=self._copies)
            own[COPIES] = self._copies
        if self.origin is None:
            return remember(table, analysis, [], axes, **own)
        method, model, reading = self.origin.reader.record()
        first = {"word": self.word, "vectors": method, "sampled from": self.origin.sampled_from}
        return remember(table, analysis, [model], axes, **first, **own, **reading)
