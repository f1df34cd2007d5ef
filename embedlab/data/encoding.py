"""Bytes to text."""

from pathlib import Path
from typing import IO, TextIO

import chardet

SAMPLE_BYTES = 1 << 18


def encoding_of(data: bytes) -> str:
    # chardet, since charset-normalizer misreads short Western lists: "soufflé" came out as Chinese.
    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        max_bytes=len(data) + 1,
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")


def open_text(path: Path) -> TextIO:
    """A file of any size as a stream of text, with its line ends made `\\n`."""
    with path.open("rb") as file:
        return path.open(encoding=encoding_of(_telling_sample(file)))


def _telling_sample(file: IO[bytes]) -> bytes:
    """The first stretch that is not plain ASCII, which alone can tell encodings apart."""
    block = b""
    while more := file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES):
        block = more
        if not block.isascii():
            break
    return block
