"""A vector that knows its name, its words and its coordinate system."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from embedlab.core.linalg import NEGLIGIBLE, fingerprint, resized, unit


class Vector:
    """A word's vector, or the result of arithmetic on such vectors.

    You get one from `space["word"]`. Vectors can be added, subtracted and multiplied by a number.
    `a | b` is `a` without the part that points along `b`. `np.asarray(vector)` gives the numbers.

    Parameters
    ----------
    values : array
        The numbers.
    name : str
        What tables and charts call it.
    frame : str
        The coordinate system, as `space.frame` names it. Vectors of different systems cannot be
        mixed.
    words : list of str
        The words that it was made from.
    dropped : list of str
        The words that were asked for, but that the model lacks.

    Examples
    --------
    >>> space = el.load("starter")
    >>> (space["king"] - space["man"] + space["woman"]).name
    'king - man + woman'
    """

    # This makes NumPy's numbers on the left of an operator leave the work to this class.
    __array_priority__ = 100

    def __init__(
        self,
        values: ArrayLike,
        name: str,
        frame: str | None = None,
        words: Iterable[str] = (),
        dropped: Iterable[str] = (),
    ) -> None:
        self._values = np.array(values, dtype=np.float64)
        if self._values.ndim != 1 or not np.isfinite(self._values).all():
            raise ValueError(f"{name!r} is not a vector: it must be one row of finite numbers.")
        self._values.flags.writeable = False
        self.name = name
        self.frame = frame
        self.words = tuple(dict.fromkeys(words))
        self.dropped = list(dict.fromkeys(dropped))

    def named(self, name: str) -> Self:
        """Give the same vector another name, for tables and charts.

        Parameters
        ----------
        name : str
            The new name.

        Returns
        -------
        Vector

        Examples
        --------
        >>> el.centroid(el.load("starter"), ["town", "village"]).named("place").name
        'place'
        """
        renamed = copy.copy(self)
        renamed.name = name
        return renamed

    def _describe(self) -> dict[str, Any]:
        """Give what a methods record says of this vector."""
        checksum = fingerprint(self._values[None])
        return {"words": list(self.words), "dropped": self.dropped, "checksum": checksum}

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self._values, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"<Vector {self.name!r}, {len(self)} dimensions>"

    def __add__(self, other: Vector) -> Vector:
        other = as_vector(other)
        return self._plus(other, 1, f"{_term(self, '|')} + {_term(other, '|')}")

    def __sub__(self, other: Vector) -> Vector:
        other = as_vector(other)
        return self._plus(other, -1, f"{_term(self, '|')} - {_term(other)}")

    def __radd__(self, other: Any) -> Vector:
        # sum() starts from zero.
        return self if isinstance(other, int) and other == 0 else as_vector(other) + self

    def __rsub__(self, other: Any) -> Vector:
        return as_vector(other) - self

    def __mul__(self, factor: float) -> Vector:
        if not isinstance(factor, Real):
            raise TypeError("Multiply a vector by a number. To compare two, use el.cosine(a, b).")
        return self._times(float(factor), f"{float(factor):g} * {_term(self)}")

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Vector:
        return self._times(1 / float(divisor), f"{_term(self)} / {divisor:g}")

    def __neg__(self) -> Vector:
        return self._times(-1, f"-{_term(self)}")

    def __matmul__(self, other: Any) -> Any:
        if isinstance(other, Vector):
            shared_frame(self, other)
            other = resized(other._values, len(self))
        return self._values @ np.asarray(other)

    def __rmatmul__(self, other: Any) -> Any:
        return np.asarray(other) @ self._values

    def __or__(self, away: Vector | Iterable[Vector]) -> Vector:
        return reject(self, away)

    def _times(self, factor: float, name: str) -> Vector:
        return Vector(self._values * factor, name, self.frame, self.words, self.dropped)

    def _plus(self, other: Vector, sign: int, name: str) -> Vector:
        frame = shared_frame(self, other)
        width = max(len(self), len(other))
        values = resized(self._values, width) + sign * resized(other._values, width)
        # What is left of a + b - a - b is rounding, and must not pass for a direction.
        if np.linalg.norm(values) < 1e-12 * np.linalg.norm(self._values):
            values = np.zeros_like(values)
        return Vector(values, name, frame, self.words + other.words, self.dropped + other.dropped)


def _term(vector: Vector, operators: str = "+-|") -> str:
    """Give a vector's name, in brackets if it holds one of these operators."""
    compound = any(f" {operator} " in vector.name for operator in operators)
    return f"({vector.name})" if compound else vector.name


def as_vector(value: Any) -> Vector:
    """Give a Vector as it is, or bare numbers as a Vector that belongs to no space."""
    if isinstance(value, Vector):
        return value
    if isinstance(value, str):
        raise TypeError(f"Expected a vector but got the word {value!r}. Write space[{value!r}].")
    if np.asarray(value).dtype.kind not in "fiu":
        raise TypeError(
            f"Expected a vector but got a {type(value).__name__}. "
            "For the mean of several words, use el.centroid(space, words)."
        )
    return Vector(value, "vector")


def shared_frame(*vectors: Vector) -> str | None:
    """Give the coordinate system of these vectors, or raise an error if they cannot be mixed."""
    names = " and ".join(repr(vector.name) for vector in vectors[:4])
    frames = {vector.frame for vector in vectors} - {None}
    if len(frames) > 1:
        raise ValueError(
            f"{names} come from different spaces. Each model has its own coordinates, so "
            "arithmetic and cosines across two models mean nothing. To use an axis in another "
            "model, or on an encoder's whole texts, pass its anchors. "
            "To compare two spaces, align them first: b = el.align(b, to=a)."
        )
    # Within a frame widths may differ: a space aligned to a narrower one keeps its own.
    bare = any(vector.frame is None for vector in vectors)
    widths = set(map(len, vectors))
    if bare and len(widths) > 1:
        raise ValueError(f"{names} have different numbers of dimensions: {sorted(widths)}.")
    return next(iter(frames), None)


def direction(vector: Vector, width: int | None = None) -> np.ndarray:
    """Give a vector's numbers at length one, and then padded or cut to `width`."""
    values = np.asarray(vector)
    if not values.any():
        raise ValueError(f"{vector.name!r} is all zeros, so it has no direction.")
    return resized(unit(values), width or len(vector))


def directions(vectors: Sequence[Vector], width: int | None = None) -> np.ndarray:
    """Give a row for each vector's direction, by default as wide as the widest."""
    return np.array([direction(vector, width or max(map(len, vectors))) for vector in vectors])


def cosine(a: Vector | ArrayLike, b: Vector | ArrayLike) -> float:
    """Measure how alike two vectors are (their cosine similarity).

    Parameters
    ----------
    a, b : Vector or array
        Two vectors from the same model, such as `space["tea"]`.

    Returns
    -------
    float
        1 if they point the same way, 0 if they are at right angles, and −1 if they are opposed.

    Examples
    --------
    >>> round(el.cosine([1, 0], [1, 1]), 3)
    0.707
    """
    a = as_vector(a)
    b = as_vector(b)
    shared_frame(a, b)
    return float(np.clip(direction(a) @ direction(b, len(a)), -1, 1))


def vector_list(away: Any) -> list[Vector]:
    """Give one vector or several as a list of Vectors."""
    if isinstance(away, Vector | str) or not isinstance(away, Iterable):
        return [as_vector(away)]
    items = list(away)
    if not items:
        raise ValueError("There is nothing to project away: the list of vectors is empty.")
    return [as_vector(items)] if isinstance(items[0], Real) else [as_vector(v) for v in items]


def basis(vectors: list[Vector], width: int) -> np.ndarray:
    """Give orthonormal rows that span the vectors, which may overlap or repeat."""
    _, sizes, rows = np.linalg.svd(directions(vectors, width), full_matrices=False)
    return rows[sizes > NEGLIGIBLE * sizes[0]]


def reject(v: Vector, away: Vector | Iterable[Vector]) -> Vector:
    """Take one or more directions out of a vector (orthogonal projection). `v | away` does the
    same.

    Parameters
    ----------
    v : Vector
        The vector to start from.
    away : Vector or list of Vector
        What to take out, such as a centroid or an axis.

    Returns
    -------
    Vector
        What is left of `v`. Its cosine with `away` is zero.

    Examples
    --------
    >>> space = el.load("starter")
    >>> el.reject(space["community"], space["town"]).name
    'community | town'
    """
    v = as_vector(v)
    others = vector_list(away)
    frame = shared_frame(v, *others)
    width = max(map(len, [v, *others]))
    rows = basis(others, width)
    values = resized(v._values, width)
    rest = values - rows.T @ (rows @ values)
    listed = ", ".join(other.name for other in others)
    names = _term(others[0]) if len(others) == 1 else f"[{listed}]"
    if np.linalg.norm(rest) <= NEGLIGIBLE * np.linalg.norm(values):
        raise ValueError(
            f"Nothing is left of {v.name!r} without {names!r}: it lies wholly along what is "
            "projected away."
        )
    # Only v's words stay "in" the result: the others must leave its neighbours by geometry.
    dropped = v.dropped + [word for other in others for word in other.dropped]
    return Vector(rest, f"{_term(v)} | {names}", frame, v.words, dropped)
