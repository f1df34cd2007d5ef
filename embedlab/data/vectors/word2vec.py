"""word2vec's text and binary formats, which with or without the header are also GloVe's and .vec."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import IO

import numpy as np
import pandas as pd

from embedlab.core.linalg import blocks
from embedlab.data.source import Source
from embedlab.data.vectors.blocks import BLOCK_NUMBERS, Block, decode_word, require

LONGEST_LINE = 2_000_000
LONGEST_WORD = 10_000
HEADER = re.compile(rb"\s*(\d+)[ \t]+(\d+)\s*")
BOM = b"\xef\xbb\xbf"


def is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def read_text(source: Source) -> Iterator[Block]:
    with source.open() as stream:
        lines = _lines(source, stream)
        number, first = next(lines, (0, b""))
        if header := HEADER.fullmatch(first):
            promised, width = map(int, header.groups())
            require(source, promised, width, promised * (2 * width + 1))
        else:
            promised = None
            width = len(list(takewhile(is_number, first.split()[:0:-1])))
            require(source, 1, width, 0)
            lines = chain([(number, first)], lines)

        found = 0
        while batch := list(islice(lines, max(1, BLOCK_NUMBERS // width))):
            yield _parse(source, batch, width)
            found = found + len(batch)
            number = batch[-1][0]
        if promised not in (None, found):
            cause = "cut short" if found < promised else "two files joined"
            raise source.error(
                f"The header promises {promised:,} words, but there are {found:,}. Is it {cause}?",
                number,
            )


def _lines(source: Source, stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    # As bytes, split at \n alone: a token may be Unicode white space.
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE), b""), start=1):
        if len(line) == LONGEST_LINE:
            raise source.error(f"A line may have at most {LONGEST_LINE:,} bytes.", number)
        if line := line.removeprefix(BOM * (number == 1)).rstrip():
            yield number, line.replace(b"\t", b" ")


def _parse(source: Source, batch: list[tuple[int, bytes]], width: int) -> Block:
    words = []
    numbers = []
    for number, line in batch:
        word, _, rest = line.partition(b" ")
        if not word or rest.count(b" ") != width - 1:
            word, rest = _split_odd(source, number, line, width)
        words.append(decode_word(word, source.encoding))
        numbers.append(rest)
    try:
        # Three times as fast as np.loadtxt.
        rows = pd.read_csv(
            io.BytesIO(b"\n".join(numbers)),
            sep=" ",
            header=None,
            dtype=np.float32,
            lineterminator="\n",
            quoting=csv.QUOTE_NONE,
            keep_default_na=False,
            na_values=["nan", "-nan", "NaN"],
            low_memory=False,
        ).to_numpy()
    except ValueError:
        for (number, _), rest in zip(batch, numbers, strict=True):
            if bad := [decode_word(field) for field in rest.split(b" ") if not is_number(field)]:
                raise source.error(f"{bad[0][:40]!r} is not a number.", number) from None
        raise
    return Block(words, rows)


def _split_odd(source: Source, number: int, line: bytes, width: int) -> tuple[bytes, bytes]:
    """Split a line whose token has spaces or is one, or whose spacing is uneven."""
    fields = line.split()
    token = fields[:-width]
    if len(fields) == width and line.startswith(b" "):
        token = [b" "]
    if not token or (len(token) > 1 and is_number(token[-1])):
        cause = f"Expected a word and {width} numbers, but found {len(fields) - 1} numbers."
        raise source.error(f"{cause} The file is ragged or cut.", number)
    return b" ".join(token), b" ".join(fields[-width:])


def read_binary(source: Source) -> Iterator[Block]:
    with source.open() as stream:
        promised, width = map(int, stream.readline().split())
        require(source, promised, width, promised * (4 * width + 1))
        size = 4 * width
        buffer = b""
        start = 0
        for block in blocks(promised, max(1, BLOCK_NUMBERS // width)):
            words = []
            rows = []
            for position in range(block.start, block.stop):
                if len(buffer) - start < LONGEST_WORD + size:
                    buffer = buffer[start:] + stream.read(1 << 22)
                    start = 0
                gap = buffer.find(b" ", start, start + LONGEST_WORD)
                if gap < 0 or len(buffer) < gap + 1 + size:
                    raise source.error(
                        f"The file is cut or damaged at word {position + 1:,} of {promised:,}."
                    )
                # Some writers end each row with a newline.
                words.append(decode_word(buffer[start:gap].lstrip(b"\n"), source.encoding))
                rows.append(buffer[gap + 1 : (start := gap + 1 + size)])
            yield Block(words, np.frombuffer(b"".join(rows), "<f4").reshape(-1, width))
        if (buffer[start:] + stream.read(100)).strip():
            raise source.error(
                f"There is more in the file than the {promised:,} words of its header."
            )
