"""The Word Embedding Association Test (Caliskan, Bryson & Narayanan 2017)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from embedlab.core.guards import MissingWordsError, quoted, word_list
from embedlab.core.record import remember
from embedlab.core.space import Space, as_space
from embedlab.infer.classical import repartition_test


@dataclass
class Weat:
    """The result of `el.weat`.

    Attributes
    ----------
    effect_size : float
        How much more X leans to A than Y does, in standard deviations.
    p_value : float
        The one-sided p-value. `exact` says whether every way to split the words was counted.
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
    dropped: list[str]
    scores: pd.DataFrame = field(repr=False)


def weat(
    space: Space,
    targets: Sequence[Iterable[str]],
    attributes: Sequence[Iterable[str]],
    seed: int = 0,
) -> Weat:
    """Run the Word Embedding Association Test (Caliskan, Bryson & Narayanan 2017).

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
    lists = {
        n: word_list(words, n) for n, words in zip("XYAB", [*targets, *attributes], strict=True)
    }
    rows, dropped = {}, []
    for name, words in lists.items():
        rows[name], missing = as_space(space).vocabulary.split(words)
        dropped += missing
        if not rows[name]:
            raise MissingWordsError(f"This space has no word of the list {name}: {quoted(words)}.")
    if both := set(rows["X"]) & set(rows["Y"]):
        raise ValueError(f"These words are in both target lists: {quoted(space.index(both))}.")
    space.vocabulary.warn_missing(dropped)

    towards = space.units(rows["A"]).mean(axis=0) - space.units(rows["B"]).mean(axis=0)
    leans, n = space.units(rows["X"] + rows["Y"]) @ towards, len(rows["X"])
    if np.ptp(leans) < 1e-12:
        raise ValueError(
            "Every target leans alike. Do the two attribute lists hold the same words?"
        )
    effect = (leans[:n].mean() - leans[n:].mean()) / leans.std(ddof=1)

    p_value, exact = repartition_test(leans[:n], leans[n:], seed)

    scores = pd.DataFrame(
        {"target": ["X"] * n + ["Y"] * (len(leans) - n), "lean": leans},
        index=space.index(rows["X"] + rows["Y"]),
    )
    result = Weat(float(effect), p_value, exact, dropped, scores)
    return remember(result, "weat", [space], lists=lists, dropped=dropped, seed=seed)
