"""Where words are used in a corpus, and the text around them as it was written."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from embedlab.core.guards import UnknownWordError, quoted, warn_dropped, word_list
from embedlab.data.tables import plain_name
from embedlab.text.sequence import TokenSequence
from embedlab.text.tokens import phrase_parts, token_spans, tokenize

Target = str | Iterable[str]


class Places(NamedTuple):
    """Each use's document, as a position in `meta`, and its stretch of the unjoined tokens."""

    documents: np.ndarray
    starts: np.ndarray
    stops: np.ndarray

    def only(self, chosen: Any) -> "Places":
        return Places(*(part[chosen] for part in self))


def target_words(target: Target) -> list[str]:
    if not (words := word_list([target] if isinstance(target, str) else target)):
        raise ValueError("The list of words is empty.")
    return words


def _token_numbers(corpus: TokenSequence, word: str) -> list[list[int]]:
    """For each of a phrase's words, the tokens that it may be."""
    vocabulary = corpus._storage.vocabulary
    parts = [word] if vocabulary.find(word) is not None else word.replace("_", " ").split()
    if "*" not in word and any(vocabulary.find(part) is None for part in parts):
        parts = tokenize(" ".join(parts))
    return [vocabulary.split([part])[0] for part in parts]


def occurrences_of_each(corpus: TokenSequence, words: list[str]) -> list[Places]:
    """Inside joined phrases too. A phrase's words are found side by side."""
    corpus = corpus._unjoined()
    wanted = [_token_numbers(corpus, word) for word in words]
    gap = max(map(len, wanted), default=0)
    first = np.zeros(len(corpus._storage.words) + 1, dtype=bool)
    first[[number for own in wanted if own for number in own[0]]] = True
    parts = [np.empty((2 + gap, 0), dtype=int)]
    for ids, owners in corpus._batches(gap):
        hits = np.flatnonzero(first[ids])
        starts = hits - np.searchsorted(owners, owners[hits]) - gap
        parts.append(np.array([owners[hits], starts, *(ids[hits + step] for step in range(gap))]))
    documents, starts, *following = np.hstack(parts)
    found = []
    for own in wanted:
        hits = np.flatnonzero(np.isin(following[0], own[0])) if own else np.array([], dtype=int)
        for tokens, numbers in zip(following[1:], own[1:], strict=False):
            hits = hits[np.isin(tokens[hits], numbers)]
        found.append(Places(documents[hits], starts[hits], starts[hits] + len(own)))
    return found


def occurrences(corpus: TokenSequence, word: str) -> Places:
    return occurrences_of_each(corpus, [word])[0]


def found(corpus: TokenSequence, target: Target) -> Places:
    """The uses of any of these words, in order. Of uses that overlap, the longest counts."""
    words = target_words(target)
    each = occurrences_of_each(corpus, words)
    missing = [word for word, places in zip(words, each, strict=True) if not len(places.documents)]
    if len(missing) == len(words):
        hints = [hint for hint in corpus._storage.vocabulary.suggest(words[0]) if hint != words[0]]
        raise UnknownWordError(words[0], hints, "this corpus")
    if missing:
        warn_dropped(f"Not in this corpus, so left out: {quoted(missing)}.")
    places = Places(*map(np.concatenate, zip(*each, strict=True)))
    places = places.only(np.lexsort((-places.stops, places.starts, places.documents)))
    reached = np.maximum.accumulate((places.documents << 32) + places.stops)
    return places.only(np.diff(reached, prepend=-1) > 0)


def sampled(
    corpus: TokenSequence, rates: np.ndarray, generator: np.random.Generator
) -> tuple[np.ndarray, Places]:
    """Each token of an unjoined corpus, by chance at its word's rate: its word, and its place."""
    parts = []
    for ids, owners in corpus._batches():
        hits = np.flatnonzero(generator.random(len(ids)) < rates[ids])
        parts.append([ids[hits], owners[hits], hits - np.searchsorted(owners, owners[hits])])
    words, documents, starts = np.hstack(parts)
    return words, Places(documents, starts, starts + 1)


def anywhere(
    corpus: TokenSequence, texts: np.ndarray, documents: np.ndarray, generator: np.random.Generator
) -> Places:
    """For each of `documents`, a random token of those that share its code in `texts`."""
    order = np.argsort(texts, kind="stable")
    bounds = np.append(0, corpus._unjoined().lengths.to_numpy()[order].cumsum())
    first, last = (
        np.searchsorted(texts[order], texts[documents], end) for end in ("left", "right")
    )
    drawn = generator.integers(bounds[first], bounds[last])
    owners = np.searchsorted(bounds, drawn, "right") - 1
    return Places(order[owners], drawn - bounds[owners], drawn - bounds[owners] + 1)


def among_unjoined(corpus: TokenSequence, places: Places) -> Places:
    """Stretches of the corpus's own tokens, as stretches of the unjoined ones."""
    sizes = np.array([len(phrase_parts(word)) for word in corpus._storage.words])
    numbers = corpus._numbers[places.documents]
    ends = (
        np.array(
            [
                sizes[ids].sum()
                for ids in corpus._storage.ids(zip(numbers, 0 * end, end, strict=True))
            ]
        )
        for end in (places.starts, np.minimum(places.stops, corpus._storage.sizes[numbers, 0]))
    )
    return Places(places.documents, *ends)


def written(corpus: TokenSequence, places: Places, window: int) -> list[tuple[str, str, str]]:
    """The text before, of and after each place, reaching `window` tokens to each side."""
    lines = [("", "", "")] * len(places.documents)
    for rows, text, spans in _texts(corpus, places):
        for row in rows:
            start = int(places.starts[row])
            stop = int(places.stops[row])
            # Up to the next token, so as to take in the punctuation between.
            left = spans[start - window - 1][1] if start > window else 0
            right = spans[stop + window][0] if stop + window < len(spans) else len(text)
            before = text[left : spans[start][0]]
            after = text[spans[stop - 1][1] : right]
            before = before.lstrip(".,;:!?)]”’") if left else before
            lines[row] = before, text[spans[start][0] : spans[stop - 1][1]], after.rstrip("([“‘")
    return lines


def _texts(corpus: TokenSequence, places: Places) -> Iterator[tuple[np.ndarray, str, list]]:
    rows = pd.Series(places.documents).groupby(corpus._numbers[places.documents]).indices
    tokens = corpus._storage.unjoined.tokens(rows)
    texts = corpus._storage.texts(rows)
    for own, text, words in zip(rows.values(), texts, tokens, strict=True):
        yield own, text, token_spans(text, words)


def passages(
    corpus: TokenSequence, places: Places, window: int, author: str | None
) -> pd.DataFrame:
    """With what is known of who wrote each, where and when. `passage` marks the word with [ ].

    Without a window, each place is itself the passage.
    """
    meta = corpus.meta
    lines = written(corpus, places, window)
    known = [
        name for name in meta if name == author or plain_name(name) in ("title", "date", "year")
    ]
    table = meta[known].iloc[places.documents].copy()
    if window:
        for name, parts in zip(("before", "word", "after"), zip(*lines, strict=True), strict=False):
            table[name] = [" ".join(part.split()) for part in parts]
    joint = "{}[{}]{}" if window else "{}{}{}"
    return table.assign(passage=[" ".join(joint.format(*line).split()) for line in lines])
