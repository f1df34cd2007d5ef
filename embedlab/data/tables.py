"""The one reader of CSV, TSV and Excel files: rows of text, as people really save them."""

import csv
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from functools import partial
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from embedlab.core.guards import quoted
from embedlab.data.encoding import open_text

EXCEL = (".xlsx", ".xlsm")
# On a tie the comma loses: in "tea;3,5" it is the decimal mark.
SEPARATORS = "\t;|,"
HEADER_WITHIN = 30
LONGEST_CELL = 200_000_000
MOST_EXCEL_BYTES = 4_000_000_000
MOST_LIST_ROWS = 2_000_000
MISSING = {"", "na", "n/a", "nan", "null", "none", "nat", "#n/a", "-", "–", "—", ".", "?"}
WORD_NAMES = ("word", "words", "keyword", "keywords", "term", "terms", "item", "items", "anchor")
ROW_NUMBER_NAMES = ("", "id", "index", "no", "number", "row", "unnamed0")


class Row(NamedTuple):
    """Cells without stray spaces, and without the empty ones at the end."""

    line: int
    cells: list[str]

    def get(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def existing_file(path: str | PathLike) -> Path:
    path = Path(path).expanduser()
    if not path.exists():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. The working folder is {Path.cwd()}."
        )
    return path


def plain_name(name: object) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(name)).casefold())


class Table:
    """Iterating streams the rows that hold anything. No cell is converted: "null" stays a word.

    `names` are column names that the caller knows. The first row that holds one is the `header`,
    and the titles above it are skipped.
    """

    def __init__(self, path: str | PathLike, names: Collection[str] = ()) -> None:
        self.path = existing_file(path)
        self._names = {plain_name(name) for name in names}
        suffix = self.path.suffix.lower()
        if self.path.is_dir() or suffix in (".xls", ".ods", ".numbers"):
            raise self.error(
                "embedlab reads tables from .csv, .tsv and .xlsx files. Save it as one."
            )
        self.separator = None if suffix in EXCEL else self._find_separator()
        head = list(islice(filter(_is_data, self._rows()), HEADER_WITHIN))
        if not head:
            raise self.error("The file is empty.")
        self.header = self._find_header(head)

    def error(self, cause: str, row: Row | None = None) -> ValueError:
        return ValueError(f"{self.path.name}{f', line {row.line}' if row else ''}: {cause}")

    def __iter__(self) -> Iterator[Row]:
        return filter(_is_data, self.every_row())

    def every_row(self) -> Iterator[Row]:
        """With what looks like a comment or a ruled line too, as a text may."""
        start = self.header.line if self.header else 0
        return (row for row in self._rows() if row.line > start)

    def body(self) -> list[Row]:
        """All rows at once, for lists and ratings."""
        rows = list(islice(self, MOST_LIST_ROWS + 1))
        if len(rows) > MOST_LIST_ROWS:
            raise self.error(f"A list may have at most {MOST_LIST_ROWS:,} rows.")
        if not rows:
            raise self.error("There is a header but nothing under it.")
        return rows

    def column(self, *names: str) -> int | None:
        """The position in the header of the first of these names that it has."""
        have = [plain_name(cell) for cell in self.header.cells] if self.header else []
        return next((have.index(n) for n in map(plain_name, names) if n in have), None)

    def _find_header(self, head: list[Row]) -> Row | None:
        for position, row in enumerate(head):
            numeric = any(re.fullmatch(r"[-+−]?[\d.,]*\d", cell) for cell in row.cells[1:])
            if not any(map(self._is_name, row.cells)) or (numeric and row.filled < 3):
                continue
            # "word" in the middle of a list is a word, and what is above it is no title.
            set_apart = position > 0 and row.line > head[position - 1].line + 1
            above = head[:position]
            if all(a.filled < row.filled or re.search(r"[\s:]", a.cells[0]) for a in above) or (
                set_apart and row.filled > 1
            ):
                return row
        return None

    def _is_name(self, cell: str) -> bool:
        return plain_name(cell) in self._names

    def _find_separator(self) -> str:
        def evenness(separator: str) -> float:
            try:
                rows = list(islice(self._delimited(separator), 200))
            except ValueError:
                return 0
            widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
            named = any(
                any(map(self._is_name, row.cells)) and len(row.cells) > 1
                for row in rows[:HEADER_WITHIN]
            )
            share = max(widths.values(), default=0) / max(len(rows), 1)
            return share + named if named or share >= 0.3 else 0

        scores = {separator: evenness(separator) for separator in SEPARATORS}
        best = max(scores, key=scores.__getitem__)
        if scores[best]:
            return best
        # A single column. Its lines may all end in a separator; a tab leaves them whole.
        ends = {row.cells[-1][-1] for row in islice(self._delimited("\t"), 200)}
        return ends.pop() if len(ends) == 1 and ends < set(SEPARATORS) else "\t"

    def _rows(self) -> Iterator[Row]:
        return self._delimited(self.separator) if self.separator else self._sheet()

    def _delimited(self, separator: str) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
        read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
        line, lines = 1, list[str]()

        def remembering(file: Iterable[str]) -> Iterator[str]:
            # The blank last line makes a quotation that is left open span lines.
            for text in chain(file, ["\n"]):
                lines.append(text)
                yield text

        with open_text(self.path) as file:
            try:
                for cells in read(remembering(file)):
                    # A stray quotation mark would swallow the rows after it without a word.
                    if len(lines) > 1:
                        list(read(lines, strict=True))
                    if (row := _tidy(line, cells)).cells:
                        yield row
                    line += len(lines)
                    lines.clear()
            except csv.Error as error:
                cause = f'A quotation mark (") opens here and never closes properly ({error}).'
                raise self.error(cause, Row(line, [])) from None
            except UnicodeError:
                raise self.error(
                    "This is not text in one encoding. Save it as CSV UTF-8."
                ) from None

    def _sheet(self) -> Iterator[Row]:
        from openpyxl import load_workbook

        with self.path.open("rb") as file:
            try:
                if (
                    sum(part.file_size for part in zipfile.ZipFile(file).filelist)
                    > MOST_EXCEL_BYTES
                ):
                    raise self.error("The workbook unpacks to over 4 GB. Save it as CSV.")
                book = load_workbook(file, read_only=True, data_only=True)
            except (zipfile.BadZipFile, KeyError):
                raise self.error("This is not an Excel workbook, or it is cut short.") from None

            def rows(title: str) -> Iterator[Row]:
                book[title].reset_dimensions()
                for line, values in enumerate(book[title].iter_rows(values_only=True), start=1):
                    if (row := _tidy(line, list(map(_excel_text, values)))).cells:
                        yield row

            visible = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
            heads = {title: list(islice(rows(title), HEADER_WITHIN)) for title in visible}
            # The table is on the only sheet with a known header, or with more than a few notes.
            titles = (
                [title for title, head in heads.items() if self._find_header(head)]
                or [title for title, head in heads.items() if len(head) > 3]
                or [title for title, head in heads.items() if head]
            )
            if len(titles) > 1:
                raise self.error(
                    f"The sheets {quoted(titles)} all hold tables. Save the right one on its own."
                )
            for title in titles:
                yield from rows(title)


def _is_data(row: Row) -> bool:
    comment = row.filled == 1 and re.match(r"#(\s|#|$)|sep=|```\w*$", row.cells[0])
    return not comment and not re.fullmatch(r"[-=_*]{3,}", "".join(row.cells))


def _tidy(line: int, cells: list[str]) -> Row:
    cells = [unicodedata.normalize("NFC", cell).replace("\0", "").strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, cells)


def _excel_text(value: object) -> str:
    if isinstance(value, bool):
        # Excel turns the typed words "true" and "false" into truth values.
        return str(value).lower()
    return "" if value is None else value.isoformat() if isinstance(value, date) else str(value)
