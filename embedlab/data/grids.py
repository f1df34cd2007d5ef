"""The cells of a delimited file or a worksheet, as text, by line. "null" stays a word."""

import csv
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted
from embedlab.data.numbers import is_number
from embedlab.data.tables import Question, called

# On a tie the comma loses: in "tea;3,5" it is the decimal mark.
SEPARATORS = "\t;|,"
# It stands in no text, and so leaves each line whole.
NO_SEPARATOR = "\x1f"
MOST_CELLS = 200_000_000
MOST_EXCEL_BYTES = 4_000_000_000
_COMMENT = re.compile(r"([#;%])(\s|\1)|#\S+\s|//|sep=|```\w*$")
IsHeader = Callable[[list[str]], bool]


class Grid(NamedTuple):
    """`cells` has no empty row. `widths` says how many cells each line has, counting empty ones."""

    cells: pd.DataFrame
    notes: list[str]
    separator: str = ""
    widths: pd.Series | None = None
    bold: frozenset[int] = frozenset()


def is_remark(cells: list[str]) -> bool:
    """Say whether a row is a comment or a ruled line, and not a word such as ## with its vector."""
    if _COMMENT.match(cells[0]):
        return len(cells) < 3 or not all(map(is_number, cells[1:3]))
    return bool(re.fullmatch(r"[#;%]|[-=_*]{3,}", "".join(cells)))


def _quoted_cell(separator: str) -> re.Pattern:
    """Its groups are what precedes it, its closing mark, and whether the cell ends there."""
    return re.compile(rf'([{separator}\n]) *+"(?:[^"]++|"")*+("?)( *+(?=[{separator}\n]|\Z))?')


def find_separator(text: str, separators: str, is_header: IsHeader) -> str:
    """Give the one that shows a known header, or else parts the most rows evenly."""

    def merit(separator: str) -> float:
        def masked(cell: re.Match) -> str:
            # A quotation that never closes properly may be only text.
            if cell[3] is None:
                return cell[0]
            return cell[1] + re.sub(f"[{separator}\n]", "_", cell[0][1:])

        bare = _quoted_cell(separator).sub(masked, f"\n{text[:1_000_000]}")
        lines = (list(map(str.strip, line.split(separator))) for line in bare.split("\n")[:200])
        rows = [cells for cells in lines if any(cells) and not is_remark(cells)]
        wide = [cells for cells in rows if sum(map(bool, cells)) > 1]
        if separator == NO_SEPARATOR:
            # One column of texts may have a comma in every line but its header.
            return 1.9 if any(map(is_header, rows[:30])) else 0.29
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        share = max(widths.values(), default=0) / max(len(rows), 1)
        if not wide:
            # The lines of a single column may all start or end with a separator.
            return 0.3 * (share == 1)
        if separator == "\t":
            # A tab is seldom part of a cell, as a bar may be.
            share = len(wide) / len(rows)
        return share + 2 * any(map(is_header, wide[:30]))

    best = max(separators, key=merit)
    return best if merit(best) >= 0.3 else NO_SEPARATOR


def without_bare_na(text: str, separator: str) -> str:
    """Empty the cells that R means as missing. It puts the text "NA" in quotes."""
    either = rf"{_quoted_cell(separator).pattern}|(?<=[{separator}\n])NA(?=[{separator}\n]|\Z)"
    return re.sub(either, lambda match: match[0] if match[1] else "", f"\n{text}")[1:]


def delimited(text: str, separator: str, name: str, lines_before: int = 0) -> Grid:
    if re.match(rf'"[^"\n]*"([{separator}]"[^"\n]*")*\n', text):
        # R quotes all text, and write.table puts a backslash before a quotation mark.
        if re.search(rf'\\"[^"{separator}\n]', text):
            text = text.replace('\\"', '""')
        text = without_bare_na(text, separator)
    text = "\n" + text.replace("\0", "")
    cell = _quoted_cell(separator)
    spanning = [match for match in cell.finditer(text) if "\n" in match[0][1:] or not match[2]]
    # Where each line is a whole row, a quotation mark that would join lines is part of the text.
    literal = bool(spanning) and separator in "\t|" and _rows_are_lines(text, separator)
    strays = [match for match in spanning if not match[2] or match[3] is None]
    if strays and not literal:
        # pandas would swallow the rows after it without a word.
        line = lines_before + text.count("\n", 0, strays[0].start() + 1)
        raise ValueError(
            f'{name}, line {line}: A quotation mark (") opens here and never closes properly.'
        )
    bare = text if literal else cell.sub(r"\1", text)
    widths = pd.Series([line.count(separator) + 1 for line in bare.split("\n")])
    if len(widths) * widths.max() > MOST_CELLS:
        raise ValueError(f"{name}: A table may have at most {MOST_CELLS:,} cells.")
    cells = pd.read_csv(
        io.BytesIO(text.encode()),
        sep=separator,
        names=range(widths.max()),
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
    )
    lines = cells.index + lines_before
    if spanning:
        breaks = cells.map(lambda content: content.count("\n")).sum(axis=1)
        lines += (breaks.cumsum() - breaks).to_numpy()
    return Grid(_tidy(cells.set_axis(lines)), [], separator, widths[: len(lines)].set_axis(lines))


def _rows_are_lines(text: str, separator: str) -> bool:
    lines = text[text.rfind("\n", 0, text.find(separator)) :].split("\n")
    return len({line.count(separator) for line in lines if line.strip()}) == 1


def _tidy(cells: pd.DataFrame) -> pd.DataFrame:
    """Strip stray spaces, give accents one form, and drop the empty rows."""
    tidy = np.frompyfunc(lambda cell: unicodedata.normalize("NFC", cell).strip(), 1, 1)
    values = tidy(cells.to_numpy(object))
    return pd.DataFrame(values, cells.index, dtype=object)[(values != "").any(axis=1)]


def worksheet(path: Path, sheet: str | None, is_header: IsHeader) -> Grid:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.filelist) > MOST_EXCEL_BYTES:
                raise ValueError(f"{path.name}: The workbook unpacks to over 4 GB. Save it as CSV.")
        workbook = pd.ExcelFile(io.BytesIO(path.read_bytes()), engine="openpyxl")
    except (zipfile.BadZipFile, KeyError):
        raise ValueError(
            f"{path.name}: This is not an Excel workbook, or it is cut short."
        ) from None
    visible = [page.title for page in workbook.book.worksheets if page.sheet_state == "visible"]
    if sheet is None:
        heads = {title: _cells(workbook, title, 100) for title in visible}
        filled = [title for title in visible if len(heads[title])]
        tables = [title for title in filled if not _is_notes(heads[title], is_header)]
        titles = tables or filled or visible
        doubt = f"The sheets {quoted(titles)} all hold tables."
    else:
        titles = called(workbook.sheet_names, sheet)
        doubt = f"There is no sheet {sheet!r}."
    if len(titles) != 1:
        raise Question(
            f"{path.name}: {doubt} Set sheet= to one of {quoted(titles or visible, 30)}."
        )
    page = workbook.book[titles[0]]
    bold = frozenset(
        line
        for line, row in enumerate(page.iter_rows(max_row=100), start=1)
        if all(cell.font.b for cell in row if cell.value is not None)
    )
    cells = _cells(workbook, page.title)
    _fill_merged(cells, page)
    return Grid(cells, [f"sheet {page.title!r}"] * (len(visible) > 1), bold=bold)


def _cells(workbook: pd.ExcelFile, title: str, rows: int | None = None) -> pd.DataFrame:
    from openpyxl.utils.escape import unescape

    def text(value: Any) -> str:
        if isinstance(value, str | date):
            return unescape(value) if isinstance(value, str) else value.isoformat()
        # Excel turns the typed words "true" and "false" into truth values.
        return "" if pd.isna(value) else str(value).lower()

    cells = pd.read_excel(workbook, title, header=None, dtype=object, na_filter=False, nrows=rows)
    return _tidy(cells.map(text).set_axis(cells.index + 1))


def _is_notes(head: pd.DataFrame, is_header: IsHeader) -> bool:
    """Say whether a sheet holds only a line or two, or lone sentences."""
    rows = [list(filter(None, cells)) for cells in head.to_numpy()]
    if any(map(is_header, rows)):
        return False
    sentences = sum(len(cells) == 1 and cells[0].count(" ") > 2 for cells in rows)
    return sum(map(len, rows)) < 3 or 2 * sentences > len(rows)


def _fill_merged(cells: pd.DataFrame, page: Any) -> None:
    """Give a cell that is merged down over rows to each of them."""
    from openpyxl.utils import range_boundaries

    # openpyxl lists merged cells only of a sheet that it holds in memory, at fifty times its size.
    with page._get_source() as xml:
        ranges = re.findall(rb'mergeCell ref="([^"]+)"', xml.read())
    for merged in ranges:
        left, top, _, bottom = range_boundaries(merged.decode())
        if top in cells.index and left - 1 in cells:
            cells.loc[top:bottom, left - 1] = cells.loc[top, left - 1]
