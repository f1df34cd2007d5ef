"""A table: its titles, its header and its rows. It is read as the file proves, or else it asks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import pandas as pd

from embedlab.core.guards import quoted
from embedlab.data import frames
from embedlab.data.encoding import TextFile
from embedlab.data.numbers import MISSING, CellError, is_number, mostly_numbers, numbers
from embedlab.data.rows import SEPARATORS, Row, delimited_rows, find_separator, frame_rows, sheets

EXCEL = (".xlsx", ".xlsm")
HEADER_WITHIN = 30
MOST_LIST_ROWS = 2_000_000
WORD_NAMES = ("word", "words", "keyword", "keywords", "term", "terms", "item", "items", "anchor")
ROW_NUMBER_NAMES = ("", "id", "index", "no", "number", "row", "unnamed0")

Header = bool | int | None


def plain_name(name: object) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(name)[:200]).casefold())


def any_of(names: Collection[str]) -> Callable[[list[str]], bool]:
    plain = set(map(plain_name, names))
    return lambda cells: not plain.isdisjoint(map(plain_name, cells))


class Table:
    """Iterating streams the rows under the `header`. `notes` accounts for all the others.

    `is_header` knows a header by its cells. The user's `header` overrules it: True for the first row
    of the table, False for none, or a row's number.
    """

    def __init__(
        self,
        source: Path | TextFile | pd.DataFrame,
        is_header: Callable[[list[str]], bool] = lambda _: False,
        header: Header = None,
        encoding: str | None = None,
        separators: str = SEPARATORS,
    ) -> None:
        path = source.path if isinstance(source, TextFile) else source
        self.name = path.name if isinstance(path, Path) else "a DataFrame"
        self.notes = list[str]()
        self.separator = ""
        self._is_header = is_header
        self._rows = self._open(source, encoding, separators)
        rows = list(islice(self._rows(), 1000))
        head = [row for row in rows if not row.is_remark][: 2 * HEADER_WITHIN]
        if not head:
            raise self.error("The file is empty.")
        self._shown = head[:5]
        self.header: Row | None = None
        titles = self._find_header(head, header)
        self._start = max(row.line for row in [Row(0, []), *titles, self.header] if row)
        self.notes += [f"row {row.line} is a title ({row.filled[0][:40]!r})" for row in titles]
        if remarks := sum(row.is_remark for row in rows):
            self.notes.append(f"comments and ruled lines: {remarks}")

    def _open(
        self, source: object, encoding: str | None, separators: str
    ) -> Callable[[], Iterator[Row]]:
        suffix = source.suffix.lower() if isinstance(source, Path) else ""
        if isinstance(source, Path):
            if source.is_dir() or suffix in (".ods", ".numbers", ".docx", ".pdf"):
                raise self.error(
                    "embedlab reads tables from .csv, .tsv and .xlsx files. Save it as one."
                )
            if suffix in EXCEL:
                return self._only_table(sheets(source))
            source = (
                frames.read_frame(source)
                if suffix in frames.READERS
                else TextFile(source, encoding)
            )
        if not isinstance(source, TextFile):
            return partial(frame_rows, source)
        self.notes += source.notes
        self.separator = find_separator(source, separators, self._is_header)
        return partial(delimited_rows, source, self.separator)

    def _only_table(
        self, book: dict[str, Callable[[], Iterator[Row]]]
    ) -> Callable[[], Iterator[Row]]:
        """The only sheet with a known header, or with more than a few notes."""
        heads = {title: list(islice(rows(), HEADER_WITHIN)) for title, rows in book.items()}
        filled = [title for title, head in heads.items() if head]
        titles = (
            [title for title in filled if any(self._is_header(row.cells) for row in heads[title])]
            or [title for title in filled if len(heads[title]) > 3]
            or filled
        )
        if len(titles) > 1:
            raise self.error(
                f"The sheets {quoted(titles)} all hold tables. Save the right one on its own."
            )
        self.notes += (
            [f"of its sheets, only {titles[0]!r} holds the table"] if len(filled) > 1 else []
        )
        return book[titles[0]] if titles else partial(iter, ())

    def _find_header(self, head: list[Row], given: Header) -> list[Row]:
        """Sets `header`, and gives the titles above the table."""
        if not isinstance(given, bool | None):
            if not (found := [row for row in head if row.line == given]):
                raise self.question(
                    f"header={given!r} names no row.", "Give True, False or a row's number."
                )
            self.header = found[0]
            return head[: head.index(found[0])]
        for position, row in enumerate(head[:HEADER_WITHIN] if given is not False else []):
            above = head[:position]
            below = head[position + 1 :]
            if not self._is_header(row.cells) or (
                any(map(is_number, row.cells[1:3])) and len(row.filled) < 3
            ):
                continue
            # "term" in the middle of a list is a word, and what stands above it is no title.
            apart = bool(above) and row.line > above[-1].line + 1
            verdicts = [_is_title(title, row, below or [row], apart) for title in above]
            if all(verdicts):
                self.header = row
                return above
            if False not in verdicts and not given:
                raise self.question(
                    f"Row {row.line} may be a header under a title, or be data.",
                    f"If the table starts there, pass header={row.line}.",
                    "If every row is data, pass header=False.",
                )
        width = Counter(len(row.filled) for row in reversed(head)).most_common(1)[0][0]
        start = 0
        while start < len(head) - 1 and _opens_as_title(head[start], head[start + 1 :], width):
            start += 1
        first = head[start]
        below = head[start + 1 :]
        numeric = [
            n for n in range(len(first.cells)) if mostly_numbers(row.get(n) for row in below)
        ]
        worded = [
            first.get(n).lower() not in MISSING and not is_number(first.get(n)) for n in numeric
        ]
        marked = first.bold and not any(row.bold for row in below)
        if given or (given is None and (marked or 2 * sum(worded) > len(worded))):
            self.header = first
        return head[:start]

    def take_first_row_as_header(self) -> None:
        self.header = next(iter(self))
        self._start = self.header.line

    def error(self, cause: str, row: Row | None = None) -> ValueError:
        return ValueError(f"{self.name}{f', line {row.line}' if row else ''}: {cause}")

    def question(self, doubt: str, *readings: str) -> ValueError:
        """The doubt, the first rows, and each reading with the argument that settles it."""
        return self.error("\n".join([doubt, *(f"    {row}" for row in self._shown), *readings]))

    def __iter__(self) -> Iterator[Row]:
        return (row for row in self.every_row() if not row.is_remark)

    def every_row(self) -> Iterator[Row]:
        """With what looks like a comment or a ruled line too, as a text may."""
        return (row for row in self._rows() if row.line > self._start)

    def body(self) -> list[Row]:
        """All rows at once, for lists and ratings."""
        rows = list(islice(self, MOST_LIST_ROWS + 1))
        if len(rows) > MOST_LIST_ROWS:
            raise self.error(f"A list may have at most {MOST_LIST_ROWS:,} rows.")
        if not rows:
            raise self.error("There is a header but nothing under it.")
        return rows

    def numbers(self, rows: list[Row], column: int) -> list[float]:
        try:
            return numbers((row.get(column) for row in rows), self.separator == ";")
        except CellError as error:
            raise self.error(error.args[0], rows[error.args[1]]) from None


def _is_title(row: Row, header: Row, below: list[Row], apart: bool) -> bool | None:
    """Of a row above a known header. None where it could be either."""
    # Among sentences, a row such as "text" is no entry.
    if len(row.filled) < len(header.filled) or _spaces(below) > 2 or _is_prose(row, below, apart):
        return True
    if apart and (_stands_out(row, below) or (row.filled[0][0].isupper() and " " in row.filled[0])):
        return True
    return None if apart or _stands_out(row, below) else False


def _opens_as_title(row: Row, below: list[Row], width: int) -> bool:
    apart = below[0].line > row.line + 1
    alone = len(row.filled) == 1
    return (alone and (width > 1 or (apart and _stands_out(row, below)))) or _is_prose(
        row, below, apart
    )


def _is_prose(row: Row, below: list[Row], apart: bool) -> bool:
    """A label with its colon, or a line of many more words than the entries have."""
    wordy = len(row.filled) < 3 and _spaces([row]) > _spaces(below) + 2
    labelled = re.match(r"[^:]{2,30}:( |$)", row.filled[0]) and _spaces(below) < 3
    return bool(labelled) or (wordy and (apart or _stands_out(row, below)))


def _spaces(rows: list[Row]) -> int:
    """In the longest cell of the median row."""
    return sorted(max(cell.count(" ") for cell in row.cells) for row in rows)[len(rows) // 2]


def _stands_out(row: Row, below: list[Row]) -> bool:
    """By its capital."""
    return row.filled[0][0].isupper() and 2 * sum(r.filled[0][0].isupper() for r in below) <= len(
        below
    )
