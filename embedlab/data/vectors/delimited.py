"""Vectors in a table: a word, then its numbers."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from embedlab.data.numbers import is_number, numbers
from embedlab.data.tables import HEADER_WITHIN, Row, Table
from embedlab.data.vectors.source import BLOCK_NUMBERS, Block, Source


def read_table(source: Source) -> Iterator[Block]:
    with source.as_file() as path:
        table = Table(path)
        rows = iter(table)
        first = next((row for row in islice(rows, HEADER_WITHIN) if _is_vector(row)), None)
        if first is None:
            raise source.error(
                "This is no vector file that embedlab knows: word2vec, GloVe, fastText, a gensim "
                "save, or a table with a word and its numbers in each row."
            )
        width, rows = len(first.cells) - 1, chain([first], rows)
        source.require(1, width, 0)
        while batch := list(islice(rows, max(1, BLOCK_NUMBERS // 4 // width))):
            for row in batch:
                if len(row.cells) != width + 1:
                    cause = f"Expected a word and {width} numbers, but found {len(row.cells) - 1}."
                    raise table.error(f"{cause} The file is ragged or cut.", row)
            try:
                matrix = np.array([row.cells[1:] for row in batch], dtype=np.float32)
            except ValueError:
                columns = [numbers(table, batch, n + 1) for n in range(width)]
                matrix = np.array(columns, dtype=np.float32).T
            yield Block([row.cells[0] for row in batch], matrix)


def _is_vector(row: Row) -> bool:
    cells = row.cells[1:]
    # pandas and R head the columns 0, 1, 2… or 1, 2, 3…
    numbered = any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))
    header = numbered and (len(cells) > 3 or row.cells[0].lower() in ("", "word", "words", "token"))
    return len(cells) > 1 and not header and 2 * sum(map(is_number, cells)) > len(cells)
