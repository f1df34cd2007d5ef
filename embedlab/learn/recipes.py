"""How to train, as plain values."""

from dataclasses import dataclass

from embedlab.core.guards import quoted, whole_number


@dataclass(frozen=True, kw_only=True)
class Word2Vec:
    """gensim's word2vec with negative sampling: skip-gram, or else CBOW.

    One thread gives the same vectors for the same seed. More `threads` are faster, but do not.
    """

    dimensions: int = 200
    window: int = 6
    min_count: int = 5
    epochs: int = 10
    skipgram: bool = True
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        _check(self, "epochs", "threads")


@dataclass(frozen=True, kw_only=True)
class PPMI:
    """Positive pointwise mutual information of words and their contexts, reduced by SVD.

    `sides` counts a context on the left apart from one on the right. Vectors are U Σ^power.
    `seed` only starts the solver, which converges to the same vectors from any start.
    """

    dimensions: int = 200
    window: int = 6
    min_count: int = 5
    sides: bool = False
    power: float = 0.5
    seed: int = 0

    def __post_init__(self) -> None:
        _check(self)
        if not 0 <= self.power <= 2:
            raise ValueError(f"power must lie between 0 and 2, not {self.power!r}.")


Recipe = Word2Vec | PPMI
LIMITS = {"dimensions": 5000, "window": 1000}


def _check(recipe: Recipe, *own: str) -> None:
    for name in ("dimensions", "window", "min_count", "seed", *own):
        value = whole_number(getattr(recipe, name), name, least=0 if name == "seed" else 1)
        if value > LIMITS.get(name, value):
            raise ValueError(f"{name} can be at most {LIMITS[name]:,}, not {value:,}.")
        object.__setattr__(recipe, name, value)


# Where a paper names no value, gensim's default stands: 5 epochs, and a minimum count of 5.
PAPERS: dict[str, Recipe] = {
    "obesity": Word2Vec(dimensions=500, window=10, min_count=40, epochs=5, skipgram=False),
    "class": Word2Vec(dimensions=300, window=5, min_count=25, epochs=5),
    "community": Word2Vec(dimensions=200, window=6, min_count=5, epochs=10),
    "abstraction": PPMI(dimensions=1000, window=1, sides=True, power=0.5),
}


def recipe(paper: str) -> Recipe:
    """The settings of a paper: "obesity", "class", "community" or "abstraction".

    >>> el.recipe("community").window
    6
    """
    if paper not in PAPERS:
        raise ValueError(f"There is no recipe {paper!r}. Choose from {quoted(PAPERS)}.")
    return PAPERS[paper]


def as_recipe(value: Recipe | str) -> Recipe:
    if not isinstance(value, str | Word2Vec | PPMI):
        raise TypeError(
            f"A recipe is el.Word2Vec(...), el.PPMI(...) or a paper's name, not {value!r}."
        )
    return recipe(value) if isinstance(value, str) else value
