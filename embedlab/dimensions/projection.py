"""Where words fall on axes, and how axes lie to one another."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted, whole_number, word_list
from embedlab.core.linalg import NEGLIGIBLE, blocks, both_ends, top, unit
from embedlab.core.record import attach, checksum, recall, remember
from embedlab.core.space import Space, as_space
from embedlab.core.vector import Vector, direction, directions
from embedlab.dimensions.axes import Axes, AxisLike, anchored, resolve, resolve_one

Words = Iterable[str | Vector]


def query_list(space: Space, words: Words) -> list[str | Vector]:
    """Words and wildcards' words, among which may stand vectors such as centroids."""
    expand = as_space(space).vocabulary.expand
    if isinstance(words, str) or not isinstance(words, Iterable) or getattr(words, "ndim", 1) != 1:
        return [words] if isinstance(words, Vector) else [*expand(words)]  # type: ignore[arg-type]
    return [
        query
        for word in words
        for query in ([word] if isinstance(word, Vector) else expand([word]))
    ]


def query_names(words: Sequence[str | Vector]) -> list[str]:
    return [word if isinstance(word, str) else word.name for word in words]


def scores_of(space: Space, words: Sequence[str | Vector], towards: np.ndarray) -> np.ndarray:
    """The cosine of each word with each unit row of `towards`; NaN for a missing word."""
    rows = [space.vocabulary.find(word) if isinstance(word, str) else None for word in words]
    known = np.array([position for position, row in enumerate(rows) if row is not None], dtype=int)
    scores = np.full((len(words), len(towards)), np.nan)
    for block in blocks(len(known)):
        scores[known[block]] = space.units([rows[n] for n in known[block]]) @ towards.T
    for position, word in enumerate(words):
        if isinstance(word, Vector):
            scores[position] = towards @ direction(space.vector(word), towards.shape[1])
    return scores


def plain_words(words: Sequence[str | Vector]) -> list[str]:
    return [word for word in words if isinstance(word, str)]


def query_record(space: Space, words: Sequence[str | Vector]) -> dict[str, Any]:
    """What a record says of the words: those that were dropped, and what each vector is."""
    composed = {word.name: word.describe() for word in words if isinstance(word, Vector)}
    dropped = [word for word in plain_words(words) if word not in space]
    return {"dropped": dropped} | ({"vectors among the words": composed} if composed else {})


def project(space: Space, words: Words, axes: Axes) -> pd.DataFrame:
    """The cosine of each word with each axis. A word that the space lacks is a row of NaN.

    An axis is a built-in list's name, a file, Anchors or any vector. A dict names the columns.
    Among the words may stand vectors, such as a centroid or `space["king"] - space["man"]`.

    >>> scores = el.project(el.load("starter"), ["golf", "boxing"], ["affluence", "gender"])
    >>> scores["affluence"].idxmax()
    'golf'
    """
    words = query_list(space, words)
    vectors = resolve(space, axes, plain_words(words))
    table = pd.DataFrame(
        scores_of(space, words, directions(vectors, space.vectors.shape[1])),
        index=pd.Index(query_names(words), name="word"),
        columns=[vector.name for vector in vectors],
    )
    return remember(table, "project", [space], vectors, **query_record(space, words))


def angles(space: Space, axes: Axes) -> pd.DataFrame:
    """The cosine between each two axes: 0 for independent dimensions, 1 for the same one."""
    vectors = resolve(space, axes)
    rows, names = directions(vectors), [vector.name for vector in vectors]
    table = pd.DataFrame(np.clip(rows @ rows.T, -1, 1), pd.Index(names, name="axis"), names)
    return remember(table, "angles", [space], vectors)


def distortion(cosines: pd.DataFrame) -> pd.DataFrame:
    """Three axes' angles in degrees, beside the best that a flat drawing can do.

    `cosines` is `el.angles` of three axes. The first keeps its true angle with both others.
    """
    if cosines.shape != (3, 3):
        raise ValueError(f"Expected el.angles of three axes, not a table of shape {cosines.shape}.")
    first, second, third = cosines.columns
    a, b, c = np.degrees(np.arccos(cosines.to_numpy()[[0, 0, 1], [1, 2, 2]]))
    flat = min(abs(a - b), min(a + b, 360 - a - b), key=lambda angle: abs(angle - c))
    pairs = [(first, second), (first, third), (second, third)]
    index = pd.MultiIndex.from_tuples(pairs, names=["axis", "other"])
    table = pd.DataFrame({"true": [a, b, c], "in a plane": [a, b, flat]}, index=index)
    return attach(table, recall(cosines) | {"analysis": "distortion"})


def extremes(
    space: Space, axis: AxisLike, n: int = 10, among: Iterable[str] | None = None
) -> pd.DataFrame:
    """The n words at each end of an axis, from highest score to lowest, without its own anchors."""
    words = None if among is None else word_list(among, "among")
    vector = resolve_one(space, axis, words or [])
    rows = np.arange(len(space)) if words is None else space.vocabulary.split(words)[0]
    rows = np.setdiff1d(rows, space.vocabulary.split(vector.words)[0]).astype(int)
    scores = space.cosines(vector)[rows].astype(float)
    ends = both_ends(scores, whole_number(n, "n"))
    table = pd.DataFrame({vector.name: scores[ends]}, index=space.index(rows[ends]))
    return remember(table, "extremes", [space], [vector], n=n, among=_listed(words))


def suggest_anchors(space: Space, anchors: AxisLike, n: int = 10) -> pd.DataFrame:
    """Candidates for each pole: words near its anchors and far toward its end. Read them first."""
    vector = resolve_one(space, anchors)
    poles, along = anchored(vector).used(), space.cosines(vector)
    own = space.vocabulary.split(vector.words)[0]
    table = {}
    for pole, sign, words in (("positive", 1, poles.positive), ("negative", -1, poles.negative)):
        centre = space.units(space.vocabulary.split(words)[0]).mean(axis=0)
        merit = sign * along + space.cosines(Vector(centre, pole))
        merit[own] = -np.inf
        table[pole] = space.index(top(merit, min(whole_number(n, "n"), len(space) - len(own))))
    return remember(pd.DataFrame(table), "suggest_anchors", [space], [vector], n=n)


def regress(
    space: Space, outcome: AxisLike, predictors: Axes, words: Iterable[str] | None = None
) -> pd.DataFrame:
    """Standardised least squares of words' scores on one axis, on their scores on others.

    `coefficient` holds the other predictors fixed; `alone` is the plain correlation. There are no
    standard errors, as words are not independent cases. By default all words count.
    """
    words = None if words is None else word_list(words)
    target, *others = resolve_one(space, outcome), *resolve(space, predictors, words or [])
    rows = slice(None) if words is None else space.vocabulary.split(words)[0]
    scores = np.column_stack([space.cosines(vector)[rows] for vector in (target, *others)])
    names = [vector.name for vector in others]
    if len(scores) < len(others) + 2:
        raise ValueError(f"{len(scores)} known words are too few for {len(others)} predictors.")
    y, *x = unit((scores - scores.mean(axis=0, dtype=float)).T)
    coefficients, _, rank, _ = np.linalg.lstsq(np.transpose(x), y, rcond=NEGLIGIBLE)
    if rank < len(others):
        raise ValueError(f"One of {quoted(names)} is a copy or a sum of the others.")
    table = pd.DataFrame(
        {"coefficient": coefficients, "alone": np.array(x) @ y}, pd.Index(names, name="predictor")
    )
    return remember(
        table, "regress", [space], [target, *others], words=len(scores), among=_listed(words)
    )


def _listed(words: list[str] | None) -> str:
    return "all words" if words is None else f"{len(words):,} listed words ({checksum(words)})"
