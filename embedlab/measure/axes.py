"""Where words fall on directions."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from embedlab.core.guards import word_list
from embedlab.core.linalg import unit
from embedlab.core.space import Space
from embedlab.core.vector import Vector, direction


def project(space: Space, words: Iterable[str], axes: Iterable[Vector]) -> pd.DataFrame:
    """The cosine of each word with each axis. A word that the space lacks is a row of NaN."""
    words, vectors = word_list(words), [space.vector(axis) for axis in axes]
    rows = [space.vocabulary.find(word) for word in words]
    known = [row is not None for row in rows]
    scores = np.full((len(words), len(vectors)), np.nan)
    units = unit(space.vectors[[row for row in rows if row is not None]])
    scores[known] = units @ np.array([direction(vector) for vector in vectors]).T
    space.vocabulary.warn_missing(word for word in words if word not in space)
    return pd.DataFrame(
        scores, index=pd.Index(words, name="word"), columns=[v.name for v in vectors]
    )
