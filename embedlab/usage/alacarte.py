"""À la carte embeddings (Khodak et al. 2018): a word's vector from a handful of its uses."""

import numpy as np

from embedlab.core.guards import whole_number
from embedlab.core.space import Space
from embedlab.learn.ppmi import followers, renumbering
from embedlab.text.corpus import Corpus, as_corpus
from embedlab.text.inspection import found
from embedlab.usage.documents import token_rows
from embedlab.usage.uses import Uses

MIN_COUNT = 10


def alacarte(space: Space, corpus: Corpus, window: int = 6) -> "AlaCarte":
    """Learn how contexts in this corpus predict the pretrained `space`. Then call `.uses(word, by)`."""
    return AlaCarte(space, as_corpus(corpus), whole_number(window, "window"))


class AlaCarte:
    """`matrix` maps a mean context to a word's vector. One serves all groups, so that they compare."""

    def __init__(self, space: Space, corpus: Corpus, window: int) -> None:
        self.space, self.corpus, self.window = space, corpus, window
        self._rows, counts = token_rows(space, corpus), corpus.tally()
        known = np.flatnonzero((self._rows[:-1] >= 0) & (counts > 0))
        vectors, width = space.vectors[self._rows[known]].astype(float), space.vectors.shape[1]
        if (enough := int((counts[known] >= MIN_COUNT).sum())) < 2 * width:
            raise ValueError(
                f"Only {enough:,} words of the space occur {MIN_COUNT} times in this corpus, and "
                f"{width} dimensions need {2 * width:,}. Add text, or use a narrower model."
            )
        following = followers(corpus, renumbering(known, len(counts)), window)
        around = following + following.T
        sizes = around.sum(axis=1)
        fit = np.flatnonzero((counts[known] >= MIN_COUNT) & (sizes > 0))
        weights = np.sqrt(np.log(counts[known][fit]))[:, None]
        contexts = around[fit] @ vectors / sizes[fit, None]
        self.matrix = np.linalg.lstsq(contexts * weights, vectors[fit] * weights)[0]

    def __repr__(self) -> str:
        return f"<AlaCarte: {self.corpus.info['name']} in {self.space!r}>"

    def uses(self, word: str, by: str | int, unit: str | None = None) -> Uses:
        """The word's uses by group: `by` is a column of `corpus.meta`, or a number of years.

        `unit` names a column whose groups count as one document, such as an author.
        """
        corpus, labels = self.corpus, self.corpus.groups(by)
        documents, places, span = found(corpus, word)
        starts = np.maximum(places - self.window, 0)
        stops = np.minimum(places + span + self.window, corpus.lengths.to_numpy()[documents])
        stretches = corpus.storage.ids(zip(corpus.numbers[documents], starts, stops, strict=True))
        contexts = np.zeros((len(places), len(self.matrix)), dtype=np.float32)
        for context, ids, at in zip(contexts, stretches, places - starts, strict=True):
            rows = self._rows[np.concatenate([ids[:at], ids[at + span :]])]
            if (rows >= 0).any():
                context[:] = self.space.vectors[rows[rows >= 0]].mean(axis=0)
        keep = contexts.any(axis=1) & labels.notna().to_numpy()[documents]
        where = documents[keep], places[keep], span
        vectors = contexts[keep] @ self.matrix.astype(np.float32)
        return Uses(self.space, corpus, word, where, vectors, labels, corpus.units(unit))
