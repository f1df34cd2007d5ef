"""Text to words."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator

import regex

Tokenizer = Callable[[str], Iterable[str]]

# Marks belong to their letters, as in Hindi, and so do the joiners that Persian writes.
_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*"
_TOKEN = regex.compile(rf"{_PART}(?:(?:['_-]|(?<=\d)[.,](?=\d)){_PART})*")
_SAME = {"’": "'", "ʼ": "'", "‘": "'", "\u2010": "-", "\u2011": "-", "\u00ad": ""}
# Ligatures come with text from PDFs, and full-width letters from East Asian keyboards.
_VARIANT = regex.compile(f"[{''.join(_SAME)}\ufb00-\ufb06\uff01-\uff5e]")
_PIECE = 1_000_000


def tokenize(text: str) -> list[str]:
    """Lower-case words with their accents, inner hyphens and apostrophes.

    >>> tokenize("It’s a well-known café -- isn't it?")
    ["it's", 'a', 'well-known', 'café', "isn't", 'it']
    """
    plain = _VARIANT.sub(lambda m: _SAME.get(m[0], unicodedata.normalize("NFKC", m[0])), text)
    return _TOKEN.findall(unicodedata.normalize("NFC", plain).lower())


def tokenize_lazily(text: str) -> Iterator[str]:
    """The same tokens, without holding a book-length list of them."""
    start = 0
    while start < len(text):
        end = text.find(" ", start + _PIECE)
        end = len(text) if end < 0 else end
        yield from tokenize(text[start:end])
        start = end
