"""An axis's placebo: axes of random words, which mean nothing."""

import numpy as np

from embedlab.core.linalg import resized, unit
from embedlab.core.space import Space
from embedlab.core.vector import Vector
from embedlab.dimensions.axes import Axis

DRAWS = 400
RANDOM_AXES = "axes of random words"
# For a vector whose own anchors cannot be imitated.
WORDS_A_POLE = 10


def random_directions(space: Space, like: Vector, generator: np.random.Generator) -> np.ndarray:
    """A unit row for each random axis. It has as many anchors as `like`, and the same method."""
    if isinstance(like, Axis) and like.anchoring.imitable():
        model = like.anchoring
        fits = [model.fit(model.random(generator))[0] for _ in range(DRAWS)]
        return resized(np.array(fits), space.vectors.shape[1])
    size = min(WORDS_A_POLE, len(space) // 2)
    drawn = (space.units(generator.choice(len(space), 2 * size, False)) for _ in range(DRAWS))
    return unit(np.array([(words[:size] - words[size:]).sum(axis=0) for words in drawn]))
