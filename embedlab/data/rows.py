"""The rows of a CSV file, a worksheet or a DataFrame, as text. "null" stays a word."""

import contextlib
import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from embedlab.data.encoding import TextFile
from embedlab.data.frames import with_named_index

# On a tie the comma loses: in "tea;3,5" it is the decimal mark.
SEPARATORS = "\t;|,"
LONGEST_CELL = 200_000_000
MOST_EXCEL_BYTES = 4_000_000_000


class Row(NamedTuple):
    """Cells without stray spaces, and without the empty ones at the end."""

    line: int
    cells: list[str]
    bold: bool = False

    def get(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @property
    def is_remark(self) -> bool:
        """A comment or a ruled line."""
        comment = re.match(r"([#;%])(\s|\1|$)|//|sep=|```\w*$", self.cells[0])
        return bool(
            (comment and self.cells[0] != "#") or re.fullmatch(r"#|[-=_*]{3,}", "".join(self.cells))
        )

    def __str__(self) -> str:
        return f"row {self.line}: {' | '.join(cell[:40] for cell in self.cells[:8])}"


def _tidy(rows: Iterable[tuple[int, Iterable[Any], bool]]) -> Iterator[Row]:
    for line, values, bold in rows:
        cells = [unicodedata.normalize("NFC", _text(v)).replace("\0", "").strip() for v in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells, bold)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value) is True:
        return ""
    # Excel turns the typed words "true" and "false" into truth values.
    return value.isoformat() if isinstance(value, date) else str(value).lower()


def frame_rows(frame: pd.DataFrame) -> Iterator[Row]:
    """The names of the columns are row 1, unless they are only numbers."""
    if pd.api.types.is_string_dtype(frame.index):
        frame = frame.rename_axis(frame.index.name or "word")
    frame = with_named_index(frame)
    named = [(1, frame.columns, True)] if any(isinstance(n, str) for n in frame.columns) else []
    return _tidy(
        chain(named, ((n + 2, row, False) for n, row in enumerate(frame.itertuples(index=False))))
    )


def delimited_rows(file: TextFile, separator: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    lines = list[str]()

    def remembering() -> Iterator[str]:
        # The blank last line makes a quotation that is left open span lines.
        for text in chain(file.lines(LONGEST_CELL), ["\n"]):
            lines.append(text)
            yield text

    def records() -> Iterator[tuple[int, list[str], bool]]:
        line = 1
        try:
            for cells in read(remembering()):
                tabs = (
                    {text.count("\t") for text in lines if text.strip()} if len(lines) > 1 else {0}
                )
                if separator == "\t" and len(tabs) == 1 and tabs != {0}:
                    # Each line is a whole row, so the quotation marks are part of the text.
                    yield from ((line + n, text.split("\t"), False) for n, text in enumerate(lines))
                else:
                    # A stray quotation mark would swallow the rows after it without a word.
                    yield line, next(read(lines, strict=True)) if len(lines) > 1 else cells, False
                line += len(lines)
                lines.clear()
        except csv.Error as error:
            cause = f'A quotation mark (") opens here and never closes properly ({error}).'
            raise ValueError(f"{file.path.name}, line {line}: {cause}") from None

    return _tidy(records())


def find_separator(file: TextFile, separators: str, is_header: Callable[[list[str]], bool]) -> str:
    """The one that parts the most rows evenly, or that shows a known header."""

    def evenness(separator: str) -> float:
        rows: list[Row] = []
        # A quotation that never closes is reported when the rows are read.
        with contextlib.suppress(ValueError):
            rows += (
                row for row in islice(delimited_rows(file, separator), 200) if not row.is_remark
            )
        wide = [row for row in rows if len(row.filled) > 1]
        named = any(is_header(row.cells) for row in wide[:30])
        share = max(Counter(len(row.cells) for row in wide).values(), default=0) / max(len(rows), 1)
        return share + named if named or share >= 0.3 else 0

    score, best = max(((evenness(mark), mark) for mark in separators), key=lambda pair: pair[0])
    if score:
        return best
    # A single column. Its lines may all start or end in a separator; a tab leaves them whole.
    rows = [row for row in islice(delimited_rows(file, "\t"), 200) if not row.is_remark]
    around = (
        mark
        for mark in SEPARATORS
        if all(row.cells[-1].strip(mark) != row.cells[-1] for row in rows)
    )
    return next(around, "\t")


def sheets(path: Path) -> dict[str, Callable[[], Iterator[Row]]]:
    """How to read each visible sheet."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.filelist) > MOST_EXCEL_BYTES:
                raise ValueError(f"{path.name}: The workbook unpacks to over 4 GB. Save it as CSV.")
        book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError):
        raise ValueError(
            f"{path.name}: This is not an Excel workbook, or it is cut short."
        ) from None

    def rows(sheet: Any) -> Iterator[Row]:
        sheet.reset_dimensions()
        return _tidy(
            (
                line,
                [unescape(_text(cell.value)) for cell in cells],
                line < 100 and all(cell.font.b for cell in cells if cell.value is not None),
            )
            for line, cells in enumerate(sheet.iter_rows(), start=1)
        )

    return {
        sheet.title: partial(rows, sheet)
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    }
