"""The anchors that a space has, and the ways to fit a direction to them."""

import copy
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from os import PathLike

import numpy as np

from embedlab.core.anchors import Anchors
from embedlab.core.guards import MissingWordsError, quoted
from embedlab.core.linalg import NEGLIGIBLE, one_thread, unit
from embedlab.core.space import Space, as_space
from embedlab.data.anchor_lists import quietly

METHODS = ("pairs", "means", "pca", "svm")
PAIRED_METHODS = ("pairs", "pca")
MOST_ANCHORS = 20_000
# Checks and intervals fit the axis again for every anchor or draw.
MOST_REFITTED = 1000
ABSENT = -1

# An axis that keeps fewer anchors than this, and under half of its list, is another axis.
THIN = 5

AnchorsLike = Anchors | str | PathLike

_noted: ContextVar[list["Anchoring"] | None] = ContextVar("noted", default=None)


@contextmanager
def noting_anchors() -> Iterator[list["Anchoring"]]:
    """Collects the anchors of every axis that is built meanwhile, whatever becomes of it."""
    noted: list[Anchoring] = []
    before = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(before)


class TooFewAnchorsError(MissingWordsError):
    def __init__(self, message: str, survivors: int = 0) -> None:
        super().__init__(message)
        self.survivors = survivors


def as_anchors(anchors: AnchorsLike) -> Anchors:
    if isinstance(anchors, Anchors):
        return anchors
    if isinstance(anchors, str | PathLike):
        return quietly(anchors)
    raise TypeError(
        f"Expected a list's name, a file or el.Anchors, not a {type(anchors).__name__}. "
        "For pairs, use el.Anchors.from_pairs([('rich', 'poor'), ...]); for a scale, its .axis."
    )


def default_method(anchors: Anchors) -> str:
    return "pairs" if anchors.paired else "means"


class Anchoring:
    """`rows` has a line for each anchor, a pair or a lone word: its positive and its negative row.

    An anchor is what gets left out, alone or in a fold. ABSENT marks the side that it lacks.
    Words in `without` count as missing, because a space that this one is compared with lacks them.
    """

    def __init__(
        self,
        space: Space,
        anchors: AnchorsLike,
        method: str | None = None,
        without: Collection[str] = (),
    ) -> None:
        self.space = as_space(space)
        self.listed = as_anchors(anchors)
        self.anchors = anchors = self.listed._expanded(space.vocabulary.expand)
        self.method = method or default_method(anchors)
        if self.method not in (*METHODS, "sum"):
            raise ValueError(
                f"There is no method {method!r}. Choose from {quoted(METHODS)} or 'sum'."
            )
        if self.method in PAIRED_METHODS and not anchors.paired:
            raise ValueError(
                f"The method {method!r} needs pairs, but {anchors.name!r} is two lists. "
                "Use 'means' or 'svm', or el.Anchors.from_pairs."
            )
        listed = anchors.positive + anchors.negative
        if len(listed) > MOST_ANCHORS:
            raise ValueError(f"An axis takes at most {MOST_ANCHORS:,} words, not {len(listed):,}.")

        found = {word: None if word in without else space.vocabulary.find(word) for word in listed}
        self.missing = [word for word, row in found.items() if row is None]
        row = {word: ABSENT if row is None else row for word, row in found.items()}
        if anchors.paired:
            lines = [(row[a], row[b]) for a, b in anchors.pairs]
        else:
            lines = [(row[word], ABSENT) for word in anchors.positive]
            lines += [(ABSENT, row[word]) for word in anchors.negative]
        rows = np.array(list(dict.fromkeys(lines)))
        present = rows != ABSENT
        self.rows = rows[
            present.all(axis=1) if self.method in PAIRED_METHODS else present.any(axis=1)
        ]

        used = set(self.rows.flat) - {ABSENT}
        self.dropped = [word for word in found if row[word] not in used]
        self.share = 1 - len(self.dropped) / len(found)
        self._refuse_if_unusable(shared=any(word in space for word in self.missing))
        if (noted := _noted.get()) is not None:
            noted.append(self)

    def _refuse_if_unusable(self, shared: bool) -> None:
        has, lacks = (
            ("The spaces share", "Not in all:") if shared else ("This space has", "It lacks")
        )
        for side, pole in enumerate(("positive", "negative")):
            part = "complete pair" if self.method in PAIRED_METHODS else f"{pole} word"
            kept = int((self.rows[:, side] != ABSENT).sum())
            if kept >= min(THIN, len(set(getattr(self.anchors, pole))) / 2):
                continue
            lost = quoted(self.missing) if shared else self.space.vocabulary.describe(self.missing)
            if not kept:
                raise TooFewAnchorsError(
                    f"{has} no {part} of {self.anchors.name!r}. {lacks} {lost}.", 0
                )
            raise TooFewAnchorsError(
                f"{has} only {kept} {part}{'s' * (kept > 1)} of {self.anchors.name!r} "
                f"({quoted(self.names(), 4)}), and an axis needs {THIN}, or half of those that you "
                f"listed. To use so few, pass them as anchors of your own. {lacks} {lost}.",
                self.fewest(),
            )
        high, low = (self.space._units(self.pairs[:, side]) for side in (0, 1))
        if (same := np.linalg.norm(high - low, axis=1) < NEGLIGIBLE).any():
            pair = "/".join(self.space._index(self.pairs[same][0]))
            raise ValueError(f"The pair {pair} has the same vector at both ends.")

    @property
    def pairs(self) -> np.ndarray:
        return self.rows[(self.rows != ABSENT).all(axis=1)]

    def pole(self, side: int) -> list[str]:
        return list(self.space._index(self.rows[self.rows[:, side] != ABSENT, side]))

    def used(self) -> Anchors:
        """The anchors that survived, spelt as the space has them."""
        paired = len(self.pairs) == len(self.rows)
        return replace(self.anchors, positive=self.pole(0), negative=self.pole(1), paired=paired)

    def names(self) -> list[str]:
        words = self.space.vocabulary.words
        return ["/".join(words[row] for row in line if row != ABSENT) for line in self.rows]

    def fit(self, rows: np.ndarray | None = None) -> tuple[np.ndarray, float]:
        """A unit direction from these anchors (by default all), and the score between its poles."""
        rows = self.rows if rows is None else rows
        high, low = (self.space._units(side[side != ABSENT]) for side in rows.T)
        intercept = 0.0
        if self.method == "means":
            towards = _direction(high.mean(axis=0)) - _direction(low.mean(axis=0))
        elif self.method == "sum":
            # With poles of one size, scores are sums of cosines with one less those with the other.
            towards = high.mean(axis=0) - low.mean(axis=0)
        elif self.method == "pairs":
            towards = unit(high - low).mean(axis=0)
        elif self.method == "pca":
            # Not centred: the offsets' mean is the very direction sought.
            offsets = high - low
            with one_thread():
                towards = np.linalg.svd(offsets, full_matrices=False)[2][0]
            towards = towards * (1 if offsets.sum(axis=0) @ towards >= 0 else -1)
        else:
            from sklearn.svm import SVC

            sides = np.repeat([1, -1], [len(high), len(low)])
            svm = SVC(kernel="linear", C=1, tol=1e-6).fit(np.vstack([high, low]), sides)
            towards = svm.coef_[0]
            intercept = svm.intercept_[0]
        return _direction(towards), float(-intercept / np.linalg.norm(towards))

    def refittable(self) -> "Anchoring":
        if len(self.rows) > MOST_REFITTED:
            raise ValueError(
                f"Checks and intervals take at most {MOST_REFITTED:,} anchors, where a pair counts as "
                f"one. The axis {self.anchors.name!r} has {len(self.rows):,}. Shorten its list."
            )
        return self

    def without(self, position: int) -> "Anchoring":
        """With one anchor left out."""
        fewer = copy.copy(self)
        fewer.rows = np.delete(self.rows, position, axis=0)
        fewer.anchors = fewer.listed = fewer.used()
        return fewer

    def kinds(self) -> list[np.ndarray]:
        """Positions in `rows` of the pairs, of the lone positive words and of the lone negative."""
        kind = (self.rows == ABSENT) @ [2, 1]
        return [np.flatnonzero(kind == value) for value in np.unique(kind)]

    def fewest(self) -> int:
        """How many anchors the smaller pole has."""
        return int((self.rows != ABSENT).sum(axis=0).min())

    def imitable(self) -> bool:
        """Whether hundreds of random anchorings like this can be drawn and fitted."""
        return len(self.rows) <= MOST_REFITTED and (self.rows != ABSENT).sum() <= len(self.space)

    def random(self, generator: np.random.Generator, among: int | None = None) -> np.ndarray:
        """Anchors of this number and kind, made of words drawn at random."""
        present = self.rows != ABSENT
        rows = self.rows.copy()
        if present.sum() > (among := among or len(self.space)):
            raise ValueError("This space has too few words to draw random anchors from.")
        rows[present] = generator.choice(among, present.sum(), replace=False)
        return rows


def _direction(vector: np.ndarray) -> np.ndarray:
    if np.linalg.norm(vector) < NEGLIGIBLE:
        raise ValueError("These anchors cancel out. Do the two poles hold the same words?")
    return unit(vector)


def warn_of_losses(space: Space, anchorings: list[Anchoring], words: Iterable[str] = ()) -> None:
    """One warning for all that the user typed and the space lacks."""
    typed = [word for word in words if word not in space]
    notes = []
    for anchoring in anchorings:
        if not anchoring.anchors.credit:
            typed += anchoring.missing
        elif anchoring.share < 0.5:
            notes.append(
                f"Only {anchoring.share:.0%} of {anchoring.anchors.name!r} is usable here."
            )
    space.vocabulary.warn_missing(typed, *notes)
