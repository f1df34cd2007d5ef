"""Text to words."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import regex

Tokenizer = Callable[[str], Iterable[str]]

# Marks belong to their letters, as in Hindi, and so do the joiners that Persian writes.
_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*"
_TOKEN = regex.compile(rf"{_PART}(?:(?:['_-]|(?<=\d)[.,](?=\d)){_PART})*")
_SAME = {"’": "'", "ʼ": "'", "‘": "'", "\u2010": "-", "\u2011": "-", "\u00ad": ""}
# Ligatures come with text from PDFs, and full-width letters from East Asian keyboards.
_VARIANT = regex.compile(f"[{''.join(_SAME)}\ufb00-\ufb06\uff01-\uff5e]")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,30});")
_MARKUP = re.compile(
    r"(?:https?://|www\.)[^\s<>\"]+|</?(?:br|p|a|b|i|em|strong|div|span)(?: [^<>]{0,500})?/?>"
)
# French and Italian run an article into the next word: l'immigration.
_ELISION = re.compile(
    r"'(?:(?<=\b[cdjlmnst]')|(?<=qu')|(?<=\bun')|(?<=\ball')|(?<=\b(?:del|dal|nel|sul)l'))(?=[aeiouyhàâèéêëìîïòôùûœ])",
    re.IGNORECASE,
)
_PIECE = 1_000_000


def tokenize(text: str) -> list[str]:
    """Lower-case words with their accents, inner hyphens and apostrophes. Links make none.

    >>> tokenize("It’s a well-known café -- isn't it?")
    ["it's", 'a', 'well-known', 'café', "isn't", 'it']
    """
    return _TOKEN.findall(_plain(text).lower())


def _plain(text: str) -> str:
    text = _ENTITY.sub(lambda match: html.unescape(f"&{match[1]};"), text)
    plain = _VARIANT.sub(lambda m: _SAME.get(m[0], unicodedata.normalize("NFKC", m[0])), text)
    plain = _MARKUP.sub(" ", unicodedata.normalize("NFC", plain))
    return _ELISION.sub(" ", plain)


def phrase_parts(token: str) -> list[str]:
    return list(filter(None, token.split("_"))) or [token]


def with_capitals(tokens: list[str], text: str) -> list[str]:
    """A text's tokens in the case that it uses. Those of another tokenizer stay as they are.

    >>> with_capitals(["in", "new_york"], "In New York.")
    ['In', 'New_York']
    """
    written = "_".join(_TOKEN.findall(_plain(text)))
    if written.casefold() != "_".join(tokens).casefold():
        return tokens
    parts = iter(written.split("_"))
    return ["_".join(islice(parts, token.count("_") + 1)) for token in tokens]


def token_spans(text: str, tokens: list[str]) -> list[tuple[int, int]]:
    """Where each of a text's tokens stands in it. Phrases must be unjoined.

    >>> token_spans("Salt &amp; l’eau", ["salt", "l", "eau"])
    [(0, 4), (11, 12), (13, 16)]
    """

    def filled(match: re.Match) -> str:
        # A joiner keeps a word together, and starts none.
        letter = html.unescape(f"&{match[1]};")
        filler = "\u200d" * (len(match[0]) - 1)
        return (
            match[0]
            if len(letter) > 1
            else letter + filler
            if letter.isalpha()
            else filler + letter
        )

    same = _VARIANT.sub(lambda m: _SAME.get(m[0], m[0]) or "\u200d", _ENTITY.sub(filled, text))
    same = _ELISION.sub(" ", _MARKUP.sub(lambda match: " " * len(match[0]), same))
    spans = [match.span() for match in _TOKEN.finditer(same.replace("_", " "))]
    if len(spans) == len(tokens):
        return spans
    # Another tokenizer made them. A token that it rewrote is placed after the one before.
    lower = text.replace("İ", "I").lower()
    spans = []
    end = 0
    for token in tokens:
        start = lower.find(token.lower(), end, end + 500)
        spans.append((end, end) if start < 0 else (start, end := start + len(token)))
    return spans


def tokenize_lazily(text: str) -> Iterator[str]:
    """The same tokens, without holding a book-length list of them."""
    start = 0
    while start < len(text):
        end = text.find(" ", start + _PIECE)
        end = len(text) if end < 0 else end
        yield from tokenize(text[start:end])
        start = end
