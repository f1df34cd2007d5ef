"""Vectors in a table: a word and its numbers in each row."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from embedlab.data.numbers import is_number, numbers
from embedlab.data.tables import (
    HEADER_WITHIN,
    ROW_NUMBER_NAMES,
    WORD_NAMES,
    Row,
    Table,
    plain_name,
)
from embedlab.data.vectors.source import BLOCK_NUMBERS, Block, Source

TOKEN_NAMES = (*WORD_NAMES, "token")
NO_DIMENSION = (*ROW_NUMBER_NAMES, "count", "counts", "freq", "frequency", "rank")


def read_table(source: Source) -> Iterator[Block]:
    with source.as_file() as path:
        table = Table(path)
        rows, above = iter(table), None
        for first in islice(rows, HEADER_WITHIN):
            if _is_vector(first):
                break
            above = first
        else:
            raise source.error(
                "This is no vector file that embedlab knows: word2vec, GloVe, fastText, a gensim "
                "save, or a table with a word and its numbers in each row."
            )
        size, rows = len(first.cells), chain([first], rows)
        word, columns = 0, list(range(1, size))
        if above and len(above.cells) == size:
            word, columns = _layout(above)
        source.require(1, len(columns), 0)
        while batch := list(islice(rows, max(1, BLOCK_NUMBERS // 4 // size))):
            for row in batch:
                if len(row.cells) != size:
                    cause = (
                        f"Expected a word and {size - 1} numbers, but found {len(row.cells) - 1}."
                    )
                    raise table.error(f"{cause} The file is ragged or cut.", row)
            try:
                matrix = np.array([[row.cells[n] for n in columns] for row in batch], np.float32)
            except ValueError:
                matrix = np.array([numbers(table, batch, n) for n in columns], np.float32).T
            yield Block([row.cells[word] for row in batch], matrix)


def _layout(header: Row) -> tuple[int, list[int]]:
    """The column of the words, and those of the dimensions."""
    names = list(map(plain_name, header.cells))
    word = next((n for n, name in enumerate(names) if name in TOKEN_NAMES), 0)
    return word, [n for n, name in enumerate(names) if n != word and name not in NO_DIMENSION]


def _is_vector(row: Row) -> bool:
    # pandas and R head the columns 0, 1, 2… or 1, 2, 3…
    word, columns = _layout(row)
    labels = [row.cells[n] for n in columns]
    numbered = any(labels == [str(n + start) for n in range(len(labels))] for start in (0, 1))
    header = numbered and (len(labels) > 3 or plain_name(row.cells[word]) in ("", *TOKEN_NAMES))
    cells = row.cells[1:]
    return len(cells) > 1 and not header and 2 * sum(map(is_number, cells)) > len(cells)
