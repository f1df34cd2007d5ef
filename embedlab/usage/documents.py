"""Documents on axes: the mean cosine of their known tokens."""

import numpy as np
import pandas as pd

from embedlab.core.guards import MissingWordsError, probability, whole_number
from embedlab.core.linalg import both_ends
from embedlab.core.record import attach, recall, remember
from embedlab.core.space import Space, as_space
from embedlab.core.vector import Vector
from embedlab.dimensions.axes import Axes, AxisLike, resolve, resolve_one
from embedlab.infer.table import t_interval
from embedlab.text.corpus import TEXTS_CHECKSUM, Corpus, as_corpus
from embedlab.text.inspection import passages

KNOWN = "known share"


def token_rows(space: Space, corpus: Corpus) -> np.ndarray:
    """The row in the space of each of the corpus's words, or -1; and a last -1 for gaps."""
    rows = map(as_space(space).vocabulary.find, corpus.storage.words)
    return np.array([*(-1 if row is None else row for row in rows), -1])


def _token_scores(space: Space, rows: np.ndarray, vector: Vector) -> np.ndarray:
    return np.where(rows >= 0, space.cosines(vector)[rows], 0).astype(float)


def score_documents(space: Space, corpus: Corpus, axes: Axes) -> pd.DataFrame:
    """A row per document, with a column for each axis or concept, and its `known share` of tokens.

    A concept is any vector, such as `space["war"]` or a centroid. Without a known token, a score is NaN.

    >>> corpus = el.read_corpus(["Her mother and sister", "His father", ""])
    >>> el.score_documents(el.load("starter"), corpus, ["gender"])["gender"].gt(0).tolist()
    [True, False, False]
    """
    rows, vectors = token_rows(space, as_corpus(corpus)), resolve(space, axes)
    weights = [
        (rows >= 0).astype(float),
        *(_token_scores(space, rows, vector) for vector in vectors),
    ]
    sums = np.zeros((len(weights), len(corpus)))
    for ids, owners in corpus.batches():
        for total, weight in zip(sums, weights, strict=True):
            np.add.at(total, owners, weight[ids])
    known = pd.Series(sums[0], corpus.meta.index)
    table = pd.DataFrame(sums[1:].T, known.index, [v.name for v in vectors]).div(
        known.where(known > 0), axis=0
    )
    table[KNOWN] = known / corpus.lengths
    return remember(table, "score_documents", [space], vectors, corpus=corpus.describe())


def group_means(
    scores: pd.DataFrame,
    corpus: Corpus,
    by: str | int,
    unit: str | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Mean document scores by group, with intervals over documents, each of which counts once.

    `by` is a column of `corpus.meta`, or a number of years. Documents of one `unit`, such as an
    author, are not taken as independent. `n` is the number of scored documents.
    """
    record, ours = recall(scores), as_corpus(corpus).info[TEXTS_CHECKSUM]
    if record["settings"].get("corpus", {}).get(TEXTS_CHECKSUM, ours) != ours:
        raise ValueError("These scores are not of this corpus, but of other texts. Score this one.")
    if not corpus.meta.index.isin(scores.index).all():
        raise ValueError("These scores are not of this corpus: it has documents that they lack.")
    labels, rows = corpus.groups(by), {}
    values = pd.DataFrame(scores).drop(columns=KNOWN, errors="ignore").loc[corpus.meta.index]
    units = pd.Series(corpus.units(unit), corpus.meta.index)
    for group, part in values.groupby(labels):
        for axis, column in part.items():
            column = column.dropna()
            # The cluster-robust error, which for single documents is the usual SD / √n.
            misses = (column - column.mean()).groupby(units[column.index]).sum()
            count = len(misses) if len(misses) > 1 else np.nan
            error = np.sqrt(count / (count - 1) * (misses**2).sum()) / max(len(column), 1)
            bounds = t_interval(column.mean(), error, count - 1, probability(level))
            rows[group, axis] = (column.mean(), *bounds, len(column))
    index = pd.MultiIndex.from_tuples(rows, names=[labels.name, "axis"])
    record["settings"] |= {"over": unit or "documents", "level": level}
    return attach(pd.DataFrame(rows.values(), index, ["estimate", "low", "high", "n"]), record)


def driving_words(
    space: Space, corpus: Corpus, axis: AxisLike, n: int = 10, against: Corpus | None = None
) -> pd.DataFrame:
    """The n words that most raise these documents' score, and the n that most lower it.

    All words' `contribution`s add up to the score of the pooled tokens; with `against`, to its
    difference from that other corpus's, which is usually the more telling.
    """
    vector = resolve_one(space, axis)
    cosines = space.cosines(vector).astype(float)

    def shares(part: Corpus) -> np.ndarray:
        rows = token_rows(space, as_corpus(part))[:-1]
        counts = np.bincount(rows[rows >= 0], part.tally()[rows >= 0], len(space))
        if not counts.any():
            raise MissingWordsError("This space has none of these documents' words.")
        return counts / counts.sum()

    ours, theirs = shares(corpus), np.zeros(len(space)) if against is None else shares(against)
    table = pd.DataFrame({"score": cosines, "per 10,000": 1e4 * ours}, space.index())
    if against is not None:
        table["per 10,000 in the other"] = 1e4 * theirs
    table["contribution"] = (ours - theirs) * (cosines - theirs @ cosines)
    table = table[ours + theirs > 0]
    table = table.iloc[both_ends(table["contribution"].to_numpy(), whole_number(n, "n"))]
    return remember(table, "driving_words", [space], [vector])


def driving_passages(
    space: Space, corpus: Corpus, axis: AxisLike, n: int = 3, length: int = 40
) -> pd.DataFrame:
    """The n highest and n lowest scoring stretches of about `length` tokens, mostly of known words."""
    vector, rows = resolve_one(space, axis), token_rows(space, as_corpus(corpus))
    scores, length = _token_scores(space, rows, vector), whole_number(length, "length")
    sizes, best = corpus.lengths.to_numpy(), list[tuple[float, int, int]]()
    for ids, owners in corpus.batches():
        places = np.arange(len(ids)) - np.searchsorted(owners, owners)
        starts = np.flatnonzero(places % length == 0)
        known, total = (
            np.add.reduceat(values, starts) for values in ((rows[ids] >= 0) * 1, scores[ids])
        )
        # A document's last few tokens would win by chance.
        ample = 2 * known > np.minimum(length, sizes[owners[starts]])
        means, starts = total[ample] / known[ample], starts[ample]
        ends = both_ends(means, whole_number(n, "n"))
        best += zip(means[ends], owners[starts[ends]], places[starts[ends]], strict=True)
    if not best:
        raise MissingWordsError("This space knows too few of these documents' words.")
    best.sort(reverse=True)
    means, documents, places = map(np.array, zip(*best[:n], *best[n:][-n:], strict=True))
    table = passages(corpus, documents, places, length, 0).drop(columns=["before", "after"])
    return remember(
        table.rename(columns={"word": "passage"}).assign(score=means),
        "driving_passages",
        [space],
        [vector],
    )
