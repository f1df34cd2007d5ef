"""Vectors in a table: a word and its numbers in each row."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from embedlab.data.numbers import mostly_numbers
from embedlab.data.rows import SEPARATORS
from embedlab.data.source import Source
from embedlab.data.tables import ROW_NUMBER_NAMES, WORD_NAMES, Table, any_of, plain_name
from embedlab.data.vectors.blocks import BLOCK_NUMBERS, Block, require

TOKEN_NAMES = (*WORD_NAMES, "token")
NO_DIMENSION = (*ROW_NUMBER_NAMES, "count", "counts", "freq", "frequency", "rank")


def read_table(source: Source) -> Iterator[Block]:
    with source.as_file() as path:
        table = Table(path, _is_header, None, source.encoding, SEPARATORS + " ")
        rows = iter(table)
        first = next(iter(table), None)
        if not first or len(first.cells) < 3 or not mostly_numbers(first.cells[1:]):
            raise source.error(
                "This is no vector file that embedlab knows: word2vec, GloVe, fastText, a gensim "
                "save, or a table with a word and its numbers in each row."
            )
        size = len(first.cells)
        names = table.header.cells if table.header else []
        # R gives the column of row names no heading.
        names = ["", *names] if len(names) == size - 1 else names
        word, columns, notes = (
            layout(names) if len(names) == size else (0, list(range(1, size)), [])
        )
        require(source, 1, len(columns), 0)
        while batch := list(islice(rows, max(1, BLOCK_NUMBERS // 4 // size))):
            if ragged := [row for row in batch if len(row.cells) != size]:
                cause = (
                    f"Expected a word and {size - 1} numbers, but found {len(ragged[0].cells) - 1}."
                )
                raise table.error(f"{cause} The file is ragged or cut.", ragged[0])
            try:
                matrix = np.array([[row.cells[n] for n in columns] for row in batch], np.float32)
            except ValueError:
                matrix = np.array([table.numbers(batch, n) for n in columns], np.float32).T
            yield Block([row.cells[word] for row in batch], matrix, None, table.notes + notes)


def layout(header: list[str]) -> tuple[int, list[int], list[str]]:
    """The column of the words, those of the dimensions, and a note of the others."""
    word = next((n for n, name in enumerate(header) if plain_name(name) in TOKEN_NAMES), 0)
    columns = [
        n for n, name in enumerate(header) if n != word and plain_name(name) not in NO_DIMENSION
    ]
    # A series such as V1, V2, V3 names every dimension.
    stems = {n: re.sub(r"\d+", "#", header[n]) for n in columns if re.search(r"\d", header[n])}
    for stem, size in Counter(stems.values()).most_common(1):
        columns = (
            [n for n in stems if stems[n] == stem] if size > max(1, len(columns) / 2) else columns
        )
    others = [name for n, name in enumerate(header) if name and n != word and n not in columns]
    return word, columns, [f"columns not used: {', '.join(map(repr, others))}"] if others else []


def _is_header(cells: list[str]) -> bool:
    # pandas and R head the columns 0, 1, 2… or 1, 2, 3…
    labels = [cell for cell in cells if cell.isdigit()]
    numbered = any(labels == [str(n + start) for n in range(len(labels))] for start in (0, 1))
    if (
        numbered
        and len(labels) > 1
        and not any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in cells)
    ):
        return len(labels) > 3 or any_of(["", *TOKEN_NAMES])(cells)
    return False
