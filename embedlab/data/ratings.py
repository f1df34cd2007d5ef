"""People's ratings of words."""

from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted
from embedlab.core.record import remember
from embedlab.data.catalog import locate
from embedlab.data.encoding import open_text
from embedlab.data.numbers import is_number, numbers
from embedlab.data.tables import (
    HEADER_WITHIN,
    MISSING,
    ROW_NUMBER_NAMES,
    WORD_NAMES,
    Row,
    Table,
    plain_name,
)

BRYSBAERT_COLUMN = "Conc.M"


def ratings(source: str | PathLike, column: str | None = None) -> pd.Series:
    """Ratings by word, from the catalog, a CSV, TSV or Excel file, or the MRC's mrc2.dct.

    `column` is needed where a table has several columns of numbers. Unrated words are left out,
    and a word that is listed several times gets its mean.

    >>> float(el.ratings("glasgow")["apple"])
    6.824
    """
    entry, path = locate(source, "ratings")
    assert path
    values = _from_mrc(path) if path.suffix.lower() == ".dct" else _from_table(path, column)
    values = values.dropna().groupby(level=0, sort=False).mean().rename_axis("word")
    if values.empty:
        raise ValueError(f"{path.name}: No word has a rating.")
    return remember(values, "ratings", source=entry.get("citation", path.name), column=values.name)


def _from_mrc(path: Path) -> pd.Series:
    found = {}
    with open_text(path) as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            if not line[28:31].isdigit() or "|" not in line[51:]:
                raise ValueError(
                    f"{path.name}, line {number}: This is no line of the MRC dictionary."
                )
            # Zero means unrated. A word has a line for each part of speech.
            if rating := int(line[28:31]):
                found[line[51:].partition("|")[0].strip().lower()] = rating
    return pd.Series(found, name="concreteness", dtype=float)


def _from_table(path: Path, wanted: str | None) -> pd.Series:
    table = Table(path, [*WORD_NAMES, *([wanted] if wanted else [])])
    rows = table.body()
    if table.header is None:
        table.header, rows = _split_at_first_numbers(rows)
    width = max((len(row.cells) for row in rows), default=0)
    numeric = [n for n in range(width) if _mostly_numbers(rows, n)]
    worded = [n for n in range(width) if n not in numeric and any(row.get(n) for row in rows)]
    word = table.column(*WORD_NAMES)
    if word is None and worded:
        word = max(worded, key=lambda n: len({row.get(n) for row in rows}))
    if word is None or not numeric:
        raise table.error("Expected a column of words and a column of numbers.")
    if table.header and (wide := [r for r in rows if len(r.cells) > len(table.header.cells)]):
        raise table.error(
            "This row has more cells than the header. Is a decimal comma splitting a number?",
            wide[0],
        )

    # Units or a second header line have no word.
    rows = [row for row in rows if row.get(word) or any(is_number(row.get(n)) for n in numeric)]
    if nameless := [row for row in rows if not row.get(word)]:
        raise table.error("This row has a rating but no word.", nameless[0])
    column = _choose_column(table, numeric, wanted)
    name = table.header.get(column) if table.header else "rating"
    values = pd.Series(numbers(table, rows, column), [row.get(word) for row in rows], name=name)
    return values.iloc[:-1] if _ends_in_a_total(values) else values


def _split_at_first_numbers(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """Where no column name is known: the header, if any, is the row above the first ratings."""
    for position, row in enumerate(rows[:HEADER_WITHIN]):
        rated = any(is_number(cell) or cell.lower() in MISSING - {""} for cell in row.cells)
        if row.filled > 1 and rated and not row.cells[0].endswith(":"):
            above = rows[position - 1] if position else None
            full = above and len(above.cells) > 1 and not above.cells[0].endswith(":")
            return above if full else None, rows[position:]
    return None, rows


def _mostly_numbers(rows: list[Row], column: int) -> bool:
    cells = [row.get(column) for row in rows[:1000] if row.get(column).lower() not in MISSING]
    return 2 * sum(map(is_number, cells)) >= max(len(cells), 1)


def _choose_column(table: Table, numeric: list[int], wanted: str | None) -> int:
    named = table.column(wanted or BRYSBAERT_COLUMN)
    if named is not None:
        return named
    if table.header is None:
        if wanted or len(numeric) > 1:
            raise table.error("Add a header row, and name the ratings with column=.")
        return numeric[0]
    names = {n: table.header.get(n) for n in numeric}
    options = [n for n in numeric if plain_name(names[n]) not in ROW_NUMBER_NAMES] or numeric
    if wanted or len(options) > 1:
        cause = (
            f"There is no column {wanted!r}." if wanted else "There are several kinds of rating."
        )
        raise table.error(f"{cause} Set column= to one of {quoted(names[n] for n in options)}.")
    return options[0]


def _ends_in_a_total(values: pd.Series) -> bool:
    if plain_name(values.index[-1]) not in ("total", "grandtotal", "sum", "mean", "average"):
        return False
    above = values.iloc[:-1]
    return bool(np.isclose(values.iloc[-1], [above.sum(), above.mean()], rtol=0.005).any())
