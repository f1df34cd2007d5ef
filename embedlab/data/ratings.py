"""People's ratings of words."""

from __future__ import annotations

from os import PathLike

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted
from embedlab.core.progress import announce
from embedlab.core.record import Step
from embedlab.core.results import remember
from embedlab.data.catalog import locate
from embedlab.data.columns import Choice, Columns, name_parts, open_list
from embedlab.data.encoding import TextFile
from embedlab.data.numbers import is_number
from embedlab.data.tables import ROW_NUMBER_NAMES, WORD_NAMES, Header, Table, any_of

BRYSBAERT_COLUMN = "Conc.M"
RATERS = {"rater", "participant", "respondent", "subject", "annotator", "coder", "worker", "id"}


class Ratings(pd.Series):
    """A plain Series, whose `reading` says how it was read."""

    reading = ""

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self.reading}"


def ratings(
    source: str | PathLike | pd.DataFrame,
    column: str | None = None,
    *,
    header: Header = None,
    dimension: Choice = None,
    encoding: str | None = None,
) -> pd.Series:
    """Read people's ratings of words.

    Parameters
    ----------
    source : str, path or DataFrame
        "glasgow" ships with embedlab. Or give a table with a column of words and a column of
        numbers.
    column : str
        The column of ratings, if the table has several columns of numbers.
    header : bool or int
        Whether the table has a header, or the number of its row. Needed only if you are asked.
    dimension : str or list
        Whose rows to take, if the rows rate several qualities.
    encoding : str
        The file's encoding, such as "cp1252". Needed only if letters come out wrong.

    Returns
    -------
    Series
        A rating for each word. A word that several people rated gets their mean.

    Examples
    --------
    >>> float(el.ratings("glasgow")["apple"])
    6.824
    """
    entry, path = ({}, None) if isinstance(source, pd.DataFrame) else locate(source, "ratings")
    if path and path.suffix.lower() == ".dct":
        name = path.name
        values, reading = _from_mrc(TextFile(path, encoding))
    else:
        is_header = any_of([*WORD_NAMES, *([column] if column else [])])
        table = open_list(path or source, is_header, header, encoding)
        name = table.name
        values, reading = _from_table(table, column, dimension)
    result = Ratings(values.dropna().groupby(level=0, sort=False).mean().rename_axis("word"))
    if result.empty:
        raise ValueError(f"{name}: No word has a rating.")
    averaged = f"; the mean of {values.count():,} ratings" if values.count() > len(result) else ""
    result.reading = f"{len(result):,} {reading}{averaged}"
    announce("" if entry else result.reading)
    step = Step("ratings", cites=[entry["citation"]] if "citation" in entry else [])
    return remember(result, step, source=entry.get("citation", name), reading=result.reading)


def _from_mrc(file: TextFile) -> tuple[pd.Series, str]:
    found = {}
    for number, line in enumerate(file.lines(100_000), start=1):
        if not line.strip():
            continue
        if not line[28:31].isdigit() or "|" not in line[51:]:
            raise ValueError(
                f"{file.path.name}, line {number}: This is no line of the MRC dictionary."
            )
        # Zero means unrated. A word has a line for each part of speech.
        if rating := int(line[28:31]):
            found[line[51:].partition("|")[0].strip().lower()] = rating
    return pd.Series(found, name="concreteness", dtype=float), f"rated words from {file.path.name}"


def _from_table(table: Table, wanted: str | None, dimension: Choice) -> tuple[pd.Series, str]:
    columns = Columns(table)
    if table.header and (
        wide := [r for r in columns.rows if len(r.cells) > len(table.header.cells)]
    ):
        raise table.error(
            "This row has more cells than the header. Is a decimal comma splitting a number?",
            wide[0],
        )
    worded = [
        n for n in columns.worded if RATERS.isdisjoint(name_parts(columns.names[n]))
    ] or columns.worded
    named = [n for n in worded if any_of(WORD_NAMES)([columns.names[n].rstrip("0123456789")])]
    words = named or [n for n in worded if len(worded) == 1 or not columns.is_grouping(n)]
    if not worded or not columns.numeric:
        raise table.question("Expected a column of words and a column of numbers.")
    if len(words) != 1:
        raise table.question(
            "Several columns could hold the rated words.", "Head that one 'word', and no other."
        )
    word = words[0]
    column = _choose_column(columns, wanted)

    # Units or a second header line have no word.
    columns.rows = [row for row in columns.rows if row.get(word) or is_number(row.get(column))]
    if nameless := [row for row in columns.rows if not row.get(word)]:
        raise table.error("This row has a rating but no word.", nameless[0])
    # A column that tells a word's repeats apart may tell apart what was rated.
    others = [
        n
        for n in columns.filled
        if n not in (word, column) and (n in worded or columns.is_grouping(n))
    ]
    distinct = len(set(columns.cells(word)))
    telling = [
        n
        for n in others
        if len(set(zip(columns.cells(word), columns.cells(n), strict=True))) > distinct
    ]
    columns.choose(
        others if dimension is not None else telling + columns.named("dimension"),
        dimension,
        "dimension",
    )

    name = dimension if isinstance(dimension, str) else columns.names[column] or "rating"
    values = pd.Series(table.numbers(columns.rows, column), columns.words(word), name=name)
    if _ends_in_a_total(values):
        table.notes.append(f"row {columns.rows[-1].line} is a total")
        values = values.iloc[:-1]
    return values, columns.account("rated words", [word, column])


def _choose_column(columns: Columns, wanted: str | None) -> int:
    if named := columns.named(wanted or BRYSBAERT_COLUMN):
        return named[0]
    numbering = (
        columns.named(*ROW_NUMBER_NAMES, *WORD_NAMES, *RATERS) if columns.table.header else []
    )
    options = [n for n in columns.numeric if n not in numbering] or columns.numeric
    if not wanted and len(options) == 1:
        return options[0]
    cause = f"There is no column {wanted!r}." if wanted else "There are several kinds of rating."
    if not columns.table.header:
        raise columns.table.question(cause, "Add a header row, and name the ratings with column=.")
    raise columns.table.question(
        cause, f"Set column= to one of {quoted(columns.names[n] for n in options)}."
    )


def _ends_in_a_total(values: pd.Series) -> bool:
    if not any_of(["total", "grand total", "sum", "mean", "average"])(values.index[-1:]):
        return False
    above = values.iloc[:-1]
    return bool(np.isclose(values.iloc[-1], [above.sum(), above.mean()], rtol=0.005).any())
