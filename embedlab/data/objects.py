"""Spaces from other libraries' objects, recognised without importing those libraries."""

from typing import Any

import numpy as np

from embedlab.core.guards import quoted, warn_dropped, word_list
from embedlab.core.space import Space, as_matrix, fingerprint, usable_rows


def from_object(source: Any) -> Space:
    source = getattr(source, "wv", source)
    if hasattr(source, "index_to_key"):
        words, vectors, name = source.index_to_key, source.vectors, "gensim"
    elif hasattr(source, "to_names_X"):
        (words, vectors), name = source.to_names_X(), "whatlies"
    else:
        raise TypeError(
            f"Cannot load a {type(source).__name__}. Give a model's name, gensim KeyedVectors or "
            "a whatlies EmbeddingSet; for words and a matrix, use el.Space(words, vectors)."
        )
    matrix, counts = as_matrix(vectors), _gensim_counts(source)
    # gensim marks rows that it has allocated but not filled with None.
    usable = usable_rows(matrix) & np.array([word is not None for word in words])
    dropped = [word for word, ok in zip(words, usable, strict=True) if not ok and word is not None]
    if not usable.any():
        raise ValueError("Every vector of this model is zero or not a number.")
    if dropped:
        warn_dropped(f"Left out, as their vectors are zero or not numbers: {quoted(dropped)}.")
    return Space._from_checked(
        word_list(word for word, ok in zip(words, usable, strict=True) if ok),
        matrix if usable.all() else matrix[usable],
        getattr(source, "embedlab_frames", {}).get(fingerprint(matrix)),
        {"name": name, "dropped": dropped},
        None if counts is None else counts[usable],
    )


def _gensim_counts(model: Any) -> np.ndarray | None:
    counts = getattr(model, "expandos", {}).get("count")
    # For a file without counts, gensim makes up n, n - 1, ... 1.
    if counts is None or (np.diff(counts) == -1).all() or len(counts) != len(model.vectors):
        return None
    return np.array(counts)
