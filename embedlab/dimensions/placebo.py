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
# A random axis has this many words to a pole, where a vector's anchors cannot be imitated.
WORDS_A_POLE = 10


def random_directions(space: Space, like: Vector | None, seed: int) -> np.ndarray:
    """Draw random axes, as unit rows, with as many anchors as `like` and the same method.

    Each axis draws from the seed afresh, so that its verdict does not hang on the others asked for.
    """
    generator = np.random.default_rng(seed)
    if isinstance(like, Axis) and like._anchoring.imitable():
        model = like._anchoring
        fits = [model.fit(model.random(generator))[0] for _ in range(DRAWS)]
        return resized(np.array(fits), space._width)
    size = min(WORDS_A_POLE, len(space) // 2)
    drawn = (space._units(generator.choice(len(space), 2 * size, False)) for _ in range(DRAWS))
    return unit(np.array([(words[:size] - words[size:]).sum(axis=0) for words in drawn]))


def random_cosines(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Give cosines between two axes' random directions.

    Each draw meets the other's previous one, since the same draw of both might hold the same words.
    """
    return np.vecdot(first, np.roll(second, 1, axis=0))


def chance_of(space: Space, result: Any, level: float) -> np.ndarray | None:
    """Give how far random axes reach for each number of a result, if these are scores or angles."""
    record = recall(result)
    if record.analysis not in (SCORES.analysis, ANGLES.analysis) or not record.axes:
        return None
    random = {
        name: random_directions(space, _rebuilt(space, described), 0)
        for name, described in record.axes.items()
    }
    labels = as_numbers(result).index.to_frame(index=False).astype(str)
    # Chance differs little from axis to axis and from word to word, so a renamed one takes another's.
    axes = labels.iloc[:, -1]
    axes = axes.where(axes.isin(random), next(iter(random)))
    found = map(space.vocabulary.find, labels.iloc[:, 0])
    rows = np.array([len(space) // 2 if row is None else row for row in found])
    chance = np.empty(len(labels))
    for name, towards in random.items():
        on_axis = np.flatnonzero(axes == name)
        if record.analysis == ANGLES.analysis:
            chance[on_axis] = reach_of_chance(random_cosines(towards, towards), level)
            continue
        for block in blocks(len(on_axis)):
            cells = on_axis[block]
            chance[cells] = reach_of_chance(towards @ space._units(rows[cells]).T, level)
    return chance


def _rebuilt(space: Space, described: dict[str, Any]) -> Axis | None:
    """Build the axis that a record describes. Give None for a plain vector, or if words are lacking."""
    with contextlib.suppress(KeyError, ValueError):
        method = described["method"]
        poles = described["positive"], described["negative"]
        return Axis(Anchoring(space, Anchors(*poles, paired=method in PAIRED_METHODS), method))
    return None
