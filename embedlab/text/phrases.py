"""Joining runs of tokens into one."""

from collections.abc import Callable, Iterable

from embedlab.core.guards import word_list
from embedlab.text.tokens import tokenize

Joiner = Callable[[list[str]], list[str]]


def detected(documents: Iterable[list[str]], min_count: int, threshold: float) -> Joiner:
    """Make a function that joins the words which these documents often have side by side."""
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    # gensim splits its phrases at the delimiter to score them, so no token may hold one.
    model = Phrases(
        documents, min_count, threshold, delimiter="\0", connector_words=ENGLISH_CONNECTOR_WORDS
    ).freeze()
    return lambda tokens: [token.replace("\0", "_") for token in model[tokens]] if tokens else []


def listed(phrases: Iterable[str]) -> Joiner:
    """Make a function that joins these phrases. The longest that fits wins."""
    runs = set()
    for phrase in word_list(phrases, "Phrases"):
        # It is also taken as typed, for a tokenizer that keeps capitals.
        runs |= {tuple(split(phrase.replace("_", " "))) for split in (tokenize, str.split)}
    sizes = sorted({len(run) for run in runs if len(run) > 1}, reverse=True)
    firsts = {run[0] for run in runs if run}

    def join(tokens: list[str]) -> list[str]:
        joined = []
        at = 0
        while at < len(tokens):
            size = 1
            if tokens[at] in firsts:
                size = next((n for n in sizes if tuple(tokens[at : at + n]) in runs), 1)
            joined.append("_".join(tokens[at : at + size]))
            at += size
        return joined

    return join
