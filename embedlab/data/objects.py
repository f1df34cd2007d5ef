"""Spaces from other libraries' objects, recognised without importing those libraries."""

from typing import Any

import numpy as np

from embedlab.core.guards import word_list
from embedlab.core.linalg import fingerprint
from embedlab.core.space import Space, as_matrix, usable_rows


def from_object(source: Any) -> Space:
    source = getattr(source, "wv", source)
    if hasattr(source, "index_to_key"):
        words, vectors, name = source.index_to_key, source.vectors, "gensim"
    elif hasattr(source, "to_names_X"):
        (words, vectors), name = source.to_names_X(), "whatlies"
    else:
        raise TypeError(
            f"Cannot load a {type(source).__name__}. Give a model's name or file, gensim KeyedVectors or "
            "a whatlies EmbeddingSet; for words and a matrix, use el.Space(words, vectors)."
        )
    matrix = as_matrix(vectors)
    counts = real_counts(getattr(source, "expandos", {}).get("count"), len(words))
    # gensim marks rows that it has allocated but not filled with None.
    usable = usable_rows(matrix) & np.array([word is not None for word in words])
    dropped = [word for word, ok in zip(words, usable, strict=True) if not ok and word is not None]
    if not usable.any():
        raise ValueError("Every vector of this model is zero or not a number.")
    return Space.from_checked(
        word_list(word for word, ok in zip(words, usable, strict=True) if ok),
        matrix if usable.all() else matrix[usable],
        getattr(source, "embedlab_frames", {}).get(fingerprint(matrix)),
        {"name": name, "dropped": dropped},
        None if counts is None else counts[usable],
    )


def real_counts(counts: np.ndarray | None, words: int) -> np.ndarray | None:
    # For a file without counts, gensim makes up n, n - 1, ... 1.
    if counts is None or len(counts) != words or (np.diff(counts) == -1).all():
        return None
    return np.array(counts)
