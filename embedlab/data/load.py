"""One way in for every model."""

from typing import Any

from embedlab.core.guards import whole_number
from embedlab.core.space import Space
from embedlab.data.objects import from_object
from embedlab.data.starter import starter


def load(source: Any, limit: int | None = None) -> Space:
    """A Space from "starter", gensim KeyedVectors or a whatlies EmbeddingSet.

    `limit` keeps the first words only, which in most models are the most frequent.

    >>> el.load("starter", limit=5000)
    <Space 'starter': 5,000 words, 300 dimensions>
    """
    if isinstance(source, str):
        if source != "starter":
            raise ValueError(f"There is no model named {source!r}. Try 'starter'.")
        space = starter()
    else:
        space = source if isinstance(source, Space) else from_object(source)
    return space if limit is None else space._take(slice(whole_number(limit, "limit")))
