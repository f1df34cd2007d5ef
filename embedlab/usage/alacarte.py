"""À la carte embeddings (Khodak et al. 2018): a word's vector from a handful of its uses."""

from collections.abc import Iterator

import numpy as np

from embedlab.core.guards import whole_number
from embedlab.core.linalg import blocks
from embedlab.core.space import Space
from embedlab.infer.baseline import Peers
from embedlab.learn.ppmi import followers, renumbering
from embedlab.text.corpus import Corpus, as_corpus
from embedlab.text.inspection import Places, found, places_of
from embedlab.usage.grouping import Grouping
from embedlab.usage.matching import Matched
from embedlab.usage.uses import Uses

MIN_COUNT = 10
PEERS = 200
# More uses of a peer would hardly change its score.
MOST_PEER_USES = 2000


def alacarte(space: Space, corpus: Corpus, window: int = 6) -> "AlaCarte":
    """Learn how contexts in this corpus predict the pretrained `space`. Then call `.uses(word, by)`."""
    return AlaCarte(space, as_corpus(corpus), whole_number(window, "window"))


class AlaCarte:
    """`matrix` maps a mean context to a word's vector. One serves all groups, so that they compare."""

    def __init__(self, space: Space, corpus: Corpus, window: int) -> None:
        self.space, self.corpus, self.window = space, corpus, window
        self._matched = matched = Matched(space, corpus)
        counts = matched.counts
        known = np.flatnonzero((matched.rows[:-1] >= 0) & (counts > 0))
        vectors, width = space.vectors[matched.rows[known]].astype(float), space.vectors.shape[1]
        if (enough := int((counts[known] >= MIN_COUNT).sum())) < 2 * width:
            raise ValueError(
                f"Only {enough:,} words of the space occur {MIN_COUNT} times in this corpus, and "
                f"{width} dimensions need {2 * width:,}. Add text, or use a narrower model."
            )
        following = followers(matched.tokens, renumbering(known, len(counts)), window)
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

        Groups are compared over the `unit`: the author where the corpus names one, and otherwise the
        document. Or give a column's name, or "document".
        """
        grouping, places = Grouping(self.corpus, by, unit), found(self.corpus, word)
        places, vectors = self.embedded(places.only(grouping.codes[places.documents] >= 0))
        return Uses(self, word, places, vectors, grouping)

    def describe(self) -> dict:
        return {"window": self.window, "corpus": self.corpus.describe()}

    def embedded(self, places: Places) -> tuple[Places, np.ndarray]:
        """Those of the places that have a known word around them, and a vector for each."""
        from scipy.sparse import csr_array

        steps = np.r_[-self.window : 0, places.span : places.span + self.window]
        numbers, table = self.corpus.numbers[places.documents], self.space.vectors
        vectors, matrix = (
            np.empty((len(numbers), table.shape[1]), np.float32),
            self.matrix.astype(np.float32),
        )
        for block in blocks(len(numbers)):
            around = self._matched.tokens.storage.around(
                numbers[block], places.starts[block, None] + steps
            )
            rows = self._matched.rows[around]
            sizes = (rows >= 0).sum(axis=1)
            shares = (1 / np.repeat(sizes, sizes)).astype(table.dtype)
            means = csr_array(
                (shares, rows[rows >= 0], np.r_[0, sizes.cumsum()]), (len(rows), len(table))
            )
            vectors[block] = means @ table @ matrix
        keep = vectors.any(axis=1)
        return (places, vectors) if keep.all() else (places.only(keep), vectors[keep])

    def known_words(self, least: int) -> Space:
        """The part of the space that the corpus uses at least so often."""
        rows, counts = self._matched.rows[:-1], self._matched.counts
        often = np.bincount(rows[rows >= 0], counts[rows >= 0], len(self.space)) >= least
        return self.space.take(often)

    def peers(
        self, word: str, members: np.ndarray, count: int
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For other words that these documents use about `count` times: each use's document, and
        its vector."""
        part, generator = self.corpus.take(members), np.random.default_rng(0)
        counts = part.tally()
        # Shuffled, since words of one count would otherwise all come from the first documents.
        others = generator.permutation(np.flatnonzero(counts))
        others = others[~np.isin(others, self.corpus.vocabulary.split([word])[0])]
        chosen = others[
            Peers(np.append(counts[others], count), len(others) + 1, PEERS).of(len(others))
        ]
        rates = np.minimum(MOST_PEER_USES / counts[chosen], 1)
        for places in places_of(part, chosen, rates, generator):
            places, vectors = self.embedded(places._replace(documents=members[places.documents]))
            yield places.documents, vectors
