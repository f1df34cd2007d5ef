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
    """The words of both a and b. At a word's position, `rows` has its row in a and its row in b."""

    def __init__(self, a: Space, b: Space) -> None:
        self.spaces = as_space(a), as_space(b)
        # Where only one has capitals, "london" finds "London", unless "london" is there too.
        fold = a.vocabulary.cased != b.vocabulary.cased
        first, second = (_rows_by_key(space, fold) for space in (a, b))
        pairs = sorted((row, second[key]) for key, row in first.items() if key in second)
        if not pairs:
            raise MissingWordsError("These two spaces have no word in common.")
        self.rows = np.array(pairs)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def _positions(self) -> list[dict[int, int]]:
        """For each space, the position of each of its shared rows."""
        return [dict(zip(rows.tolist(), range(len(self)), strict=True)) for rows in self.rows.T]

    def _find(self, word: str) -> int:
        """Give a word's position by its spelling in either space, or -1."""
        for space, positions in zip(self.spaces, self._positions, strict=True):
            row = space.vocabulary.find(word)
            if row in positions:
                return positions[row]
        return -1

    def position(self, word: str) -> int:
        """Give a word's position, or raise an error that says which space lacks it."""
        position = self._find(word)
        if position >= 0:
            return position
        if lacking := self._lacking(word):
            hints = self.spaces[lacking[0]].vocabulary.suggest(word)
            raise UnknownWordError(word, self._only_shared(hints), self._place(lacking))
        raise MissingWordsError(f"{word!r} is not among the words that both spaces have.")

    def _only_shared(self, words: list[str]) -> list[str]:
        return [word for word in words if self._find(word) >= 0]

    @property
    def names(self) -> list[str]:
        """What messages call the two spaces, such as "a (starter)"."""
        return [
            f"{side} ({space.info['name']})" if "name" in space.info else side
            for side, space in zip("ab", self.spaces, strict=True)
        ]

    def _lacking(self, word: str) -> list[int]:
        """List the spaces that lack a word, as 0 for a and 1 for b."""
        return [side for side, space in enumerate(self.spaces) if word not in space]

    def _place(self, lacking: list[int]) -> str:
        """Name, for a message, the space or spaces that lack a word."""
        return f"space {self.names[lacking[0]]}" if len(lacking) == 1 else "either space"

    def expand(self, words: Iterable[str]) -> list[str]:
        """Replace each wildcard by its shared words. One that has none stays, to be reported."""
        expanded = []
        for word in word_list(words):
            expanded += self._only_shared(self.spaces[0].vocabulary.matches(word)) or [word]
        return expanded

    def positions(self, words: list[str]) -> tuple[np.ndarray, list[str]]:
        """Give each word's position or -1, and list the words that are not shared."""
        found = np.fromiter(map(self._find, words), int)
        return found, [word for word, position in zip(words, found, strict=True) if position < 0]

    def words(self, side: int = 0, positions: np.ndarray | slice = slice(None)) -> list[str]:
        return list(self.spaces[side]._index(self.rows[positions, side]))

    def warn_missing(self, missing: list[str]) -> None:
        places = defaultdict(list)
        for word in dict.fromkeys(missing):
            lacking = self._lacking(word)
            places[self._place(lacking) if lacking else "both spaces"].append(word)
        notes = [
            f"Not in {place}, so left out: {quoted(words)}." for place, words in places.items()
        ]
        if notes:
            warn_dropped(" ".join(notes))

    @cached_property
    def units(self) -> list[np.ndarray]:
        """Both spaces' shared rows at length one."""
        matrices = [
            np.asarray(space.vectors[rows], dtype=np.float32)
            for space, rows in zip(self.spaces, self.rows.T, strict=True)
        ]
        for matrix in matrices:
            matrix /= row_lengths(matrix)[:, None]
        return matrices

    @cached_property
    def log_frequency(self) -> np.ndarray | None:
        """Each word's log frequency, if known: in the smaller corpus, whose vectors are noisier."""

        def size(side: int) -> float:
            counts = self.spaces[side].counts
            return np.inf if counts is None else counts.sum()

        for side in sorted((0, 1), key=size):
            frequency = self.spaces[side].log_frequency
            if frequency is not None:
                return frequency[self.rows[:, side]]
        return None


def _rows_by_key(space: Space, fold: bool) -> dict[str, int]:
    """Give each word's row by its normal spelling, and with `fold` by its lower case too."""
    rows = {unicodedata.normalize("NFC", word): row for row, word in enumerate(space)}
    if fold and space.vocabulary.cased:
        return {word.lower(): row for word, row in reversed(rows.items())} | rows
    return rows
