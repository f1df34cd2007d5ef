"""Vectors in a table: a word and its numbers in each row."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import word_list
from embedlab.core.space import as_matrix
from embedlab.data.encoding import TextFile
from embedlab.data.formats import TYPED, WORKBOOKS, Request, read_table
from embedlab.data.grids import SEPARATORS, delimited, find_separator, is_remark
from embedlab.data.layout import laid_out
from embedlab.data.numbers import CellError, mostly_numbers, numbers
from embedlab.data.source import Source
from embedlab.data.tables import (
    ROW_NUMBER_NAMES,
    WORD_NAMES,
    Table,
    any_of,
    offering_the_way_out,
    plain_name,
)
from embedlab.data.vectors.blocks import BLOCK_NUMBERS, Block, require

TOKEN_NAMES = (*WORD_NAMES, "token")
NO_DIMENSION = (*ROW_NUMBER_NAMES, "count", "counts", "freq", "frequency", "rank")
UNKNOWN = (
    "This is no vector file that embedlab knows: word2vec, GloVe, fastText, a gensim save, or a "
    "table with a word and its numbers in each row."
)
FRAMED = (*WORKBOOKS, *TYPED)
HEAD_LINES = 100


def read_vector_table(source: Source) -> Iterator[Block]:
    with source.as_file() as path, offering_the_way_out():
        if path.suffix.lower() in FRAMED:
            table = read_table(path, Request(_is_header, sheet=source.sheet))
            pieces: Iterator[Any] = iter([])
        else:
            pieces = _pieces(TextFile(path, source.encoding))
            table = next(pieces)
        if table.shown:
            yield from _from_cells(source, table, chain([table.frame], pieces))
        else:
            yield vectors_in(table.frame)


def _pieces(file: TextFile) -> Iterator[Any]:
    """Give the table of a file's first lines, and then the other cells, a part at a time."""
    lines = file.lines()
    head = "".join(islice(lines, HEAD_LINES))
    separator = find_separator(head, SEPARATORS + " ", _is_header)
    grid = delimited(head, separator, file.path.name)._replace(notes=file.notes)
    yield laid_out(grid, file.path.name, _is_header, None, of_words=False)
    done = HEAD_LINES
    while batch := list(islice(lines, max(1, BLOCK_NUMBERS // 4 // grid.cells.shape[1]))):
        yield delimited("".join(batch), separator, file.path.name, done).cells
        done += len(batch)


def _from_cells(source: Source, table: Table, pieces: Iterable[pd.DataFrame]) -> Iterator[Block]:
    def width(cells: Iterable[Any]) -> int:
        filled = [n for n, cell in enumerate(cells, start=1) if cell and isinstance(cell, str)]
        return max(filled, default=0)

    rows = table.frame.to_numpy().tolist()
    first: list[str] = next((row for row in rows if not is_remark(row)), [])
    if (size := width(first)) < 3 or not mostly_numbers(first[1:]):
        raise table.error(UNKNOWN)
    names = [name if isinstance(name, str) else "" for name in table.frame]
    # R gives the column of row names no heading.
    names = ["", *names] if width(names) == size - 1 else names
    word, columns, notes = _roles(names[:size]) if width(names) == size else (0, range(1, size), [])
    require(source, 1, len(columns), 0)
    for cells in pieces:
        cells = cells.loc[[not is_remark(row) for row in cells.to_numpy().tolist()]]
        for line, row in zip(cells.index, cells.to_numpy().tolist(), strict=True):
            if len(row) < size or not row[size - 1] or any(row[size:]):
                cause = f"Expected a word and {size - 1} numbers, but found {width(row) - 1}."
                raise table.error(f"{cause} The file is ragged or cut.", line)
        if len(cells):
            matrix = _matrix(table, cells.iloc[:, columns])
            yield Block(cells.iloc[:, word].tolist(), matrix, None, table.notes + notes)


def _matrix(table: Table, cells: pd.DataFrame) -> np.ndarray:
    with contextlib.suppress(ValueError):
        return cells.to_numpy(object).astype(np.float32)
    try:
        return cells.apply(numbers, separator=table.separator).to_numpy(np.float32, na_value=np.nan)
    except CellError as error:
        raise table.error(*error.args) from None


def vectors_in(frame: pd.DataFrame) -> Block:
    frame = frame.reset_index(drop=not pd.api.types.is_string_dtype(frame.index))
    word, columns, notes = _roles(list(map(str, frame)))
    words = word_list(frame.iloc[:, word], "The first column")
    return Block(words, as_matrix(frame.iloc[:, columns]), None, notes)


def _roles(header: list[str]) -> tuple[int, list[int], list[str]]:
    """Give the column of the words, those of the dimensions, and a note of the others."""
    word = next((n for n, name in enumerate(header) if plain_name(name) in TOKEN_NAMES), 0)
    columns = [
        n for n, name in enumerate(header) if n != word and plain_name(name) not in NO_DIMENSION
    ]
    # A series such as V1, V2, V3 names every dimension.
    stems = {n: re.sub(r"\d+", "#", header[n]) for n in columns if re.search(r"\d", header[n])}
    for stem, size in Counter(stems.values()).most_common(1):
        if size > max(1, len(columns) / 2):
            columns = [n for n in stems if stems[n] == stem]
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
