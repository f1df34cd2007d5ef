"""The Word Embedding Association Test (Caliskan, Bryson & Narayanan 2017)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import MissingWordsError, quoted, word_list
from embedlab.core.record import Step
from embedlab.core.results import remember
from embedlab.core.space import Space, as_space
from embedlab.dimensions.placebo import DRAWS
from embedlab.infer.classical import repartition_test
from embedlab.infer.spread import reach_of_chance
from embedlab.infer.verdicts import verdict

RANDOM_ATTRIBUTES = "random attribute words"
WEAT = Step(
    "weat",
    "We ran the Word Embedding Association Test (Caliskan, Bryson & Narayanan 2017).",
    ["Caliskan, Bryson & Narayanan (2017)"],
)


@dataclass
class Weat:
    """The result of `el.weat`.

    Attributes
    ----------
    effect_size : float
        How much more X leans to A than Y does, in standard deviations.
    p_value : float
        The one-sided p-value. `exact` says whether every way to split the words was counted.
    chance : float
        How large an effect size these targets get with random words as attributes, 95% of the time.
    verdict : str
        "clear" beyond chance, "ordinary" within it, and "unclear" if p is above 0.05.
    scores : DataFrame
        Each word's `target` list and its `lean`.
    dropped : list of str
        The words that the model lacks.

    Examples
    --------
    >>> lists = (["rose", "lily"], ["flea", "moth"]), (["love"], ["filth"])
    >>> list(el.weat(el.load("starter"), *lists).scores)
    ['target', 'lean']
    """

    effect_size: float
    p_value: float
    exact: bool
    chance: float
    verdict: str
    dropped: list[str]
    scores: pd.DataFrame = field(repr=False)


def weat(
    space: Space,
    targets: Sequence[Iterable[str]],
    attributes: Sequence[Iterable[str]],
    seed: int = 0,
) -> Weat:
    """Run the Word Embedding Association Test (Caliskan, Bryson & Narayanan 2017).

    Two sets of words differ on many directions, so the effect must beat random attribute words.

    Parameters
    ----------
    space : Space
        The model, from `el.load` or `el.train`.
    targets : two lists of words
        X and Y, such as flowers and insects. The original tests have 8 to 25 words in each.
    attributes : two lists of words
        A and B, such as pleasant and unpleasant words.
    seed : int
        Fixes the random draws, so that the result can be repeated.

    Returns
    -------
    Weat

    Examples
    --------
    >>> flowers, insects = ["rose", "tulip", "daisy", "lily"], ["flea", "moth", "wasp", "maggot"]
    >>> good, bad = ["love", "peace", "gentle"], ["filth", "poison", "ugly"]
    >>> el.weat(el.load("starter"), (flowers, insects), (good, bad)).p_value < 0.05
    True
    """
    if len(targets) != 2 or len(attributes) != 2:
        raise ValueError("Give two lists of each kind: targets=(X, Y), attributes=(A, B).")
    named = zip("XYAB", [*targets, *attributes], strict=True)
    lists = {name: word_list(words, name) for name, words in named}
    rows = {}
    dropped = []
    for name, words in lists.items():
        rows[name], missing = as_space(space).vocabulary.split(words)
        dropped += missing
        if not rows[name]:
            raise MissingWordsError(f"This space has no word of the list {name}: {quoted(words)}.")
    if both := set(rows["X"]) & set(rows["Y"]):
        raise ValueError(f"These words are in both target lists: {quoted(space._index(both))}.")
    space.vocabulary.warn_missing(dropped)

    target_rows = rows["X"] + rows["Y"]
    attribute_rows = rows["A"] + rows["B"]
    vectors = space._units(target_rows)
    n = len(rows["X"])

    def leans_to(a_then_b: Any) -> np.ndarray:
        """Give how much nearer each target is to A than to B, from the rows of both lists."""
        a, b = np.split(space._units(a_then_b), [len(rows["A"])])
        return vectors @ (a.mean(axis=0) - b.mean(axis=0))

    leans = leans_to(attribute_rows)
    if np.ptp(leans) < 1e-12:
        raise ValueError(
            "Every target leans alike. Do the two attribute lists hold the same words?"
        )
    effect = _effect_size(leans, n)
    p_value, exact = repartition_test(leans[:n], leans[n:], seed)

    others = np.delete(np.arange(len(space)), target_rows + attribute_rows)
    generator = np.random.default_rng(seed)
    size = len(attribute_rows)
    chance = np.nan
    if len(others) >= size:
        draws = (generator.choice(others, size, replace=False) for _ in range(DRAWS))
        random = [_effect_size(leans_to(drawn), n) for drawn in draws]
        chance = float(reach_of_chance(random))
    judgement = str(verdict(p_value <= 0.05 and not np.isnan(chance), effect > chance))

    sides = ["X"] * n + ["Y"] * len(rows["Y"])
    scores = pd.DataFrame({"target": sides, "lean": leans}, index=space._index(target_rows))
    result = Weat(effect, p_value, exact, chance, judgement, dropped, scores)
    return remember(
        result, WEAT, [space], lists=lists, dropped=dropped, chance=RANDOM_ATTRIBUTES, seed=seed
    )


def _effect_size(leans: np.ndarray, first: int) -> float:
    """Give by how many standard deviations the `first` leans exceed the rest."""
    return float((leans[:first].mean() - leans[first:].mean()) / leans.std(ddof=1))
