"""A list of words, from a file or a DataFrame."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

import pandas as pd

from embedlab.core.guards import counted, quoted
from embedlab.core.progress import announce
from embedlab.data.columns import Choice, Columns, name_parts, open_list, settle_first_row
from embedlab.data.liwc import read_categories
from embedlab.data.tables import WORD_NAMES, Header, any_of


class WordList(list[str]):
    """A plain list, whose `reading` says how it was read."""

    reading = ""

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self.reading}"


def words(
    source: str | PathLike | pd.DataFrame,
    header: Header = None,
    category: Choice = None,
    *,
    column: str | None = None,
    encoding: str | None = None,
) -> WordList:
    """Read a list of words.

    Parameters
    ----------
    source : path or DataFrame
        The words may stand one to a line, all on one line, in a column headed `word`, or in a
        LIWC-style .dic file.
    header : bool or int
        Whether the table has a header, or the number of its row. Needed only if you are asked.
    category : str or list
        Whose words to take, if the file sorts them into categories.
    column : str
        The column that holds the words, if there are several.
    encoding : str
        The file's encoding, such as "cp1252". Needed only if letters come out wrong.

    Returns
    -------
    list of str

    Examples
    --------
    >>> import pandas as pd
    >>> list(el.words(pd.DataFrame({"word": ["golf", "boxing"]})))
    ['golf', 'boxing']
    """
    if isinstance(source, str | PathLike) and Path(source).suffix.lower() == ".dic":
        found, reading = read_categories(source, category, encoding)
    else:
        found, reading = _from_table(source, header, category, column, encoding)
    result = WordList(found)
    result.reading = announce(reading)
    return result


def _from_table(
    source: object, header: Header, category: Choice, wanted: str | None, encoding: str | None
) -> tuple[list[str], str]:
    table = open_list(source, any_of([wanted] if wanted else WORD_NAMES), header, encoding)
    if header is None:
        settle_first_row(table)
    columns = Columns(table)
    if len(columns.rows) == 1 and not table.header and not wanted and category is None:
        found = [columns.words(n)[0] for n in columns.filled]
        return found, columns.account(counted(len(found), "word"), columns.filled)

    named = (
        columns.named(wanted)
        if wanted
        else [n for n in columns.named(*WORD_NAMES) if n in columns.worded]
    )
    groups = [
        n
        for n in columns.filled
        if n not in named and len(columns.filled) > 1 and columns.is_grouping(n)
    ]
    # Beside a named column, longer texts are notes. Single words may be a second list.
    rivals = [
        n
        for n in columns.worded
        if n not in groups and (n in named or not named or _short(columns.cells(n)))
    ]
    if len(options := named if wanted else rivals) != 1:
        headed = quoted(columns.names[n] for n in columns.filled)
        cause = (
            f"There is no column {wanted!r}."
            if wanted
            else "There are several columns of words."
            if options
            else "There is no column of words."
        )
        raise table.question(
            cause,
            f"Set column= to one of {headed}."
            if table.header
            else "Head the one with the words 'word'.",
        )
    columns.choose(groups, category, "category")
    found = list(filter(None, columns.words(options[0])))
    return found, columns.account(counted(len(found), "word"), options)


def _short(cells: list[str]) -> bool:
    return 2 * sum(0 < len(name_parts(cell)) < 3 for cell in cells) > len(cells)
