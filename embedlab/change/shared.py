"""The words that two spaces have in common."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from embedlab.core.guards import (
    MissingWordsError,
    UnknownWordError,
    quoted,
    warn_dropped,
    word_list,
)
from embedlab.core.linalg import row_lengths
from embedlab.core.space import Space, as_space


class Shared:
    """`rows` has a line for each shared word: its row in a, and its row in b."""

    def __init__(self, a: Space, b: Space) -> None:
        self.spaces = as_space(a), as_space(b)
        # Where only one has capitals, "london" finds "London", unless "london" is there too.
        fold = a.vocabulary.cased != b.vocabulary.cased
        first, second = (_rows_by_key(space, fold) for space in (a, b))
        lines = sorted((row, second[key]) for key, row in first.items() if key in second)
        self.rows = np.array(lines, dtype=int).reshape(-1, 2)
        if not lines:
            raise MissingWordsError("These two spaces have no word in common.")

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def _positions(self) -> list[dict[int, int]]:
        return [dict(zip(side.tolist(), range(len(self)), strict=True)) for side in self.rows.T]

    def find(self, word: str) -> int | None:
        """A word's line, by its spelling in either space."""
        for space, positions in zip(self.spaces, self._positions, strict=True):
            if (row := space.vocabulary.find(word)) is not None and row in positions:
                return positions[row]
        return None

    def position(self, word: str) -> int:
        if (found := self.find(word)) is None:
            if lacking := self._lacking(word):
                hints = self.spaces[lacking[0]].vocabulary.suggest(word)
                hints = [hint for hint in hints if self.find(hint) is not None]
                raise UnknownWordError(word, hints, self._place(lacking))
            raise MissingWordsError(f"{word!r} is not among the words that both spaces have.")
        return found

    @property
    def names(self) -> list[str]:
        """Such as "a (starter)"."""
        return [
            f"{side} ({space.info['name']})" if "name" in space.info else side
            for side, space in zip("ab", self.spaces, strict=True)
        ]

    def _lacking(self, word: str) -> tuple[int, ...]:
        return tuple(side for side, space in enumerate(self.spaces) if word not in space)

    def _place(self, lacking: tuple[int, ...]) -> str:
        return f"space {self.names[lacking[0]]}" if len(lacking) == 1 else "either space"

    def expand(self, words: Iterable[str]) -> list[str]:
        """With each wildcard replaced by its shared words."""
        matches = self.spaces[0].vocabulary.matches
        return [
            m
            for w in word_list(words)
            for m in [m for m in matches(w) if self.find(m) is not None] or [w]
        ]

    def positions(self, words: Iterable[str]) -> tuple[np.ndarray, list[str]]:
        """Each word's line, or -1; and the words that are not shared."""
        words = word_list(words)
        found = np.array([-1 if (n := self.find(word)) is None else n for word in words], dtype=int)
        return found, [word for word, n in zip(words, found, strict=True) if n < 0]

    def words(self, side: int = 0, positions: np.ndarray | slice = slice(None)) -> list[str]:
        return list(self.spaces[side]._index(self.rows[positions, side]))

    def warn_missing(self, missing: list[str]) -> None:
        places = defaultdict(list)
        for word in dict.fromkeys(missing):
            lacking = self._lacking(word)
            places[self._place(lacking) if lacking else "both spaces"].append(word)
        if notes := [
            f"Not in {place}, so left out: {quoted(own)}." for place, own in places.items()
        ]:
            warn_dropped(" ".join(notes))

    @cached_property
    def units(self) -> list[np.ndarray]:
        """Both spaces' shared rows at length one."""
        matrices = [
            space.vectors[side] for space, side in zip(self.spaces, self.rows.T, strict=True)
        ]
        matrices = [np.asarray(matrix, dtype=np.float32) for matrix in matrices]
        return [np.divide(m, row_lengths(m)[:, None], out=m) for m in matrices]

    @cached_property
    def log_frequency(self) -> np.ndarray | None:
        """By the smaller corpus where counts are known, since its vectors are the noisier."""

        def size(side: int) -> float:
            counts = self.spaces[side].counts
            return np.inf if counts is None else counts.sum()

        for side in sorted((0, 1), key=size):
            if (frequency := self.spaces[side].log_frequency) is not None:
                return frequency[self.rows[:, side]]
        return None


def _rows_by_key(space: Space, fold: bool) -> dict[str, int]:
    rows = {unicodedata.normalize("NFC", word): row for row, word in enumerate(space)}
    if fold and space.vocabulary.cased:
        return {word.lower(): row for word, row in reversed(rows.items())} | rows
    return rows
