"""Looking at a corpus before trusting a model of it."""

import hashlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from embedlab.core.guards import UnknownWordError, whole_number, word_list
from embedlab.text.sequence import TokenSequence
from embedlab.text.tokens import tokenize


def flaws(corpus: TokenSequence, min_words: int) -> pd.DataFrame:
    lengths = corpus.lengths
    digests = pd.Index([hashlib.blake2b(ids.data, digest_size=16).digest() for ids in corpus.ids()])
    return pd.DataFrame(
        {
            "empty": lengths == 0,
            "short": (lengths > 0) & (lengths < min_words),
            "duplicate": (lengths > 0) & digests.duplicated(),
            "missing date": corpus.meta["date"].isna() if "date" in corpus.meta else True,
        }
    )


class Places(NamedTuple):
    """Each use's document (as a position in `meta`) and place in it, and how many tokens one spans."""

    documents: np.ndarray
    starts: np.ndarray
    span: int

    def only(self, chosen: Any) -> "Places":
        return Places(self.documents[chosen], self.starts[chosen], self.span)


def places_of(
    corpus: TokenSequence, words: np.ndarray, rates: np.ndarray, generator: np.random.Generator
) -> list[Places]:
    """For each of these token numbers, a random share of its uses."""
    rate, parts = np.zeros(len(corpus.storage.words)), []
    rate[words] = rates
    for ids, owners in corpus.batches():
        hits = np.flatnonzero(generator.random(len(ids)) < rate[ids])
        parts.append([ids[hits], owners[hits], hits - np.searchsorted(owners, owners[hits])])
    ids, documents, starts = np.hstack(parts)
    return [Places(documents, starts, 1).only(ids == word) for word in words]


def occurrences(corpus: TokenSequence, word: str) -> Places:
    """Words with spaces between them are found as one token, or else side by side."""
    vocabulary = corpus.vocabulary
    whole = vocabulary.find(word) is not None or vocabulary.matches(word)
    parts = [word] if whole else word.split() if "*" in word else tokenize(word.replace("_", " "))
    wanted = [vocabulary.split([part])[0] for part in parts]
    documents, places = [np.array([], int)], [np.array([], int)]
    if wanted and all(wanted):
        for ids, owners in corpus.batches(gap=len(wanted)):
            hits = np.flatnonzero(np.isin(ids, wanted[0]))
            for step, numbers in enumerate(wanted):
                hits = hits[np.isin(ids[hits + step], numbers)]
            documents.append(owners[hits])
            places.append(hits - np.searchsorted(owners, owners[hits]) - len(wanted))
    return Places(np.concatenate(documents), np.concatenate(places), len(wanted))


def passages(corpus: TokenSequence, where: Places, window: int) -> pd.DataFrame:
    documents, places, span = where
    numbers, words = corpus.numbers[documents], corpus.storage.words
    starts = np.maximum(places - window, 0)
    stops = np.minimum(places + span + window, corpus.lengths.to_numpy()[documents])
    lines = []
    for ids, at in zip(
        corpus.storage.ids(zip(numbers, starts, stops, strict=True)), places - starts, strict=True
    ):
        tokens = [words[number] for number in ids]
        lines.append(
            [" ".join(part) for part in (tokens[:at], tokens[at : at + span], tokens[at + span :])]
        )
    table = pd.DataFrame(lines, corpus.meta.index[documents], ["before", "word", "after"])
    if "year" in corpus.meta:
        table.insert(0, "year", corpus.meta["year"].array[documents])
    return table


def found(corpus: TokenSequence, word: str) -> Places:
    if not len((places := occurrences(corpus, word)).documents):
        hints = [hint for hint in corpus.vocabulary.suggest(word) if hint != word]
        raise UnknownWordError(word, hints, "corpus")
    return places


def contexts(corpus: TokenSequence, word: str, n: int, window: int, seed: int) -> pd.DataFrame:
    places = found(corpus, word)
    order = np.random.default_rng(seed).permutation(len(places.documents))
    chosen = places.only(np.sort(order[: whole_number(n, "n")]))
    return passages(corpus, chosen, whole_number(window, "window"))


class Audit:
    """`flaws` marks each document, `documents` counts those marks, and `words` has a row per word."""

    def __init__(self, corpus: TokenSequence, words: Iterable[str], min_words: int) -> None:
        self.flaws = flaws(corpus, whole_number(min_words, "min_words"))
        self.documents = pd.concat([pd.Series({"all": len(corpus)}), self.flaws.sum()]).rename(
            "documents"
        )
        self._min_words, rows = min_words, {}
        for word in word_list(words):
            uses = np.bincount(occurrences(corpus, word)[0], minlength=1)
            share = uses.max() / uses.sum() if uses.any() else np.nan
            rows[word] = (uses.sum(), np.count_nonzero(uses), share)
        columns = ["count", "documents", "share in one document"]
        self.words = pd.DataFrame(rows.values(), pd.Index(rows, name="word"), columns)

    def _tables(self) -> list[pd.DataFrame]:
        counts = self.documents.rename({"short": f"under {self._min_words} words"}).to_frame().T
        return [counts, self.words] if len(self.words) else [counts]

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self._tables()))

    def _repr_html_(self) -> str:
        return "".join(
            table.to_html(border=0, float_format="{:.2f}".format) for table in self._tables()
        )
