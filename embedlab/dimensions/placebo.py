"""An axis's placebo: axes of random words, which mean nothing."""

import contextlib
from typing import Any

import numpy as np

from embedlab.core.anchors import Anchors
from embedlab.core.linalg import blocks, resized, unit
from embedlab.core.results import recall
from embedlab.core.space import Space
from embedlab.core.vector import Vector
from embedlab.dimensions.anchoring import PAIRED_METHODS, Anchoring
from embedlab.dimensions.axes import Axis
from embedlab.dimensions.projection import ANGLES, SCORES
from embedlab.infer.repeats import as_numbers
from embedlab.infer.spread import reach_of_chance

DRAWS = 400
RANDOM_AXES = "axes of random words"
# For a vector whose own anchors cannot be imitated.
WORDS_A_POLE = 10


def random_directions(space: Space, like: Vector | None, seed: int) -> np.ndarray:
    """A unit row for each random axis. It has as many anchors as `like`, and the same method.

    Each axis draws from the seed afresh, so that its verdict does not hang on the others asked for.
    """
    generator = np.random.default_rng(seed)
    if isinstance(like, Axis) and like._anchoring.imitable():
        model = like._anchoring
        fits = [model.fit(model.random(generator))[0] for _ in range(DRAWS)]
        return resized(np.array(fits), space.vectors.shape[1])
    size = min(WORDS_A_POLE, len(space) // 2)
    drawn = (space._units(generator.choice(len(space), 2 * size, False)) for _ in range(DRAWS))
    return unit(np.array([(words[:size] - words[size:]).sum(axis=0) for words in drawn]))


def random_cosines(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between two axes' random directions. The same draw of both might hold the same words."""
    return np.vecdot(first, np.roll(second, 1, axis=0))


def chance_of(space: Space, result: Any, level: float) -> np.ndarray | None:
    """What random axes get in place of each number, if these are scores or angles."""
    record = recall(result)
    if record.analysis not in (SCORES.analysis, ANGLES.analysis) or not record.axes:
        return None
    random = {
        name: random_directions(space, _rebuilt(space, described), 0)
        for name, described in record.axes.items()
    }
    labels = as_numbers(result).index.to_frame(index=False).astype(str)
    # Chance differs little from axis to axis and from word to word, so a renamed one takes another's.
    axes = labels.iloc[:, -1].where(labels.iloc[:, -1].isin(random), next(iter(random))).to_numpy()
    words = [space.vocabulary.find(label) for label in labels.iloc[:, 0]]
    rows = np.array([len(space) // 2 if row is None else row for row in words])
    chance = np.empty(len(labels))
    for name, towards in random.items():
        own = np.flatnonzero(axes == name)
        if record.analysis == ANGLES.analysis:
            chance[own] = reach_of_chance(random_cosines(towards, towards), level)
            continue
        for block in blocks(len(own)):
            chance[own[block]] = reach_of_chance(towards @ space._units(rows[own[block]]).T, level)
    return chance


def _rebuilt(space: Space, described: dict[str, Any]) -> Axis | None:
    """None for a plain vector, or an axis of another space's words."""
    with contextlib.suppress(KeyError, ValueError):
        method = described["method"]
        poles = described["positive"], described["negative"]
        return Axis(Anchoring(space, Anchors(*poles, paired=method in PAIRED_METHODS), method))
    return None
