"""The columns of a list of words, and what each is for. One that is left over is a question."""

import re
from collections.abc import Iterable
from os import PathLike
from typing import Any

import pandas as pd

from embedlab.core.guards import quoted
from embedlab.data.numbers import mostly_numbers
from embedlab.data.source import existing_file
from embedlab.data.tables import Header, Table, plain_name

Choice = str | Iterable[str] | None
GROUP_NAMES = (
    "dimension",
    "axis",
    "category",
    "group",
    "scale",
    "list",
    "set",
    "concept",
    "year",
    "wave",
)
NOTE_NAMES = (
    "note",
    "notes",
    "comment",
    "comments",
    "source",
    "definition",
    "example",
    "translation",
)
# Model-written: what people call a column of words. At the head of a list, one may be either.
LABELS = frozenset(
    """word term keyword item entry token lemma label name stimulus concept category group list
    target anchor pole pair end side column variable value type high low left right top bottom plus
    minus first second v of my positive negative pos neg adjective noun verb antonym opposite
    occupation job profession title country city sport food genre brand trait topic identity emotion
    activity hobby""".split()
)
_MARKUP = re.compile(r"""<[a-z/!][^>]*>|^[\[\]{}]$|\ufffd""")


def name_parts(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower())


def is_label(cell: str) -> bool:
    """Whether it is made of the words that columns are headed with."""
    parts = re.findall(r"[^\W\d_]+", cell.lower())
    return bool(parts) and all(
        {part, part.removesuffix("s"), re.sub("ies$", "y", part)} & LABELS for part in parts
    )


def open_list(source: Any, is_header: Any, header: Header, encoding: str | None) -> Table:
    if not isinstance(source, pd.DataFrame | pd.Series | str | PathLike):
        raise TypeError(f"Expected a file or a DataFrame, not a {type(source).__name__}.")
    source = existing_file(source) if isinstance(source, str | PathLike) else pd.DataFrame(source)
    return Table(source, is_header, header, encoding)


def settle_first_row(table: Table) -> None:
    """Where only words stand under it, a header is told by its capitals or by what it says."""
    first, *below = table.body()[:200]
    if table.header or not below or any(mostly_numbers([cell]) for cell in first.cells):
        return
    capitals = all(cell[0].isupper() for cell in first.filled)
    lower = 2 * sum(cell[0].islower() for row in below for cell in row.filled) > sum(
        len(row.filled) for row in below
    )
    if capitals and lower and len(first.filled) > 1:
        table.take_first_row_as_header()
        return
    # Programs head columns with letters such as x, but "a" and "i" open lists of function words.
    lettered = len(below[0].filled[0]) > 1 and first.filled not in (["a"], ["i"])
    labels = all(is_label(cell) or (lettered and len(cell) == 1) for cell in first.filled)
    if labels or (capitals and (lower or not table.name.lower().endswith(".txt"))):
        raise table.question(
            f"Row {first.line} may be a header, or be data.",
            "If it is only a heading, pass header=True.",
            "If it belongs to the list, pass header=False.",
        )


class Columns:
    """`cells` has a column for each of the table's that holds anything; `rows` are their rows."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.rows = table.body()
        width = max(len(row.cells) for row in self.rows)
        self.filled = [n for n in range(width) if any(self.cells(n))]
        self.names = {n: table.header.get(n) if table.header else "" for n in range(width)}
        self.numeric = [n for n in self.filled if mostly_numbers(self.cells(n)[:1000])]
        notes = [*self.named(*NOTE_NAMES), *self.numeric]
        self.worded = [n for n in self.filled if n not in notes]

    def cells(self, column: int) -> list[str]:
        return [row.get(column) for row in self.rows]

    def values(self, column: int) -> list[str]:
        """The distinct ones, in any letter case."""
        return list({cell.casefold(): cell for cell in self.cells(column) if cell}.values())

    def named(self, *names: str) -> list[int]:
        wanted = set(map(plain_name, names))
        return [n for n in self.filled if plain_name(self.names[n]) in wanted]

    def label(self, column: int) -> str:
        return repr(self.names[column]) if self.names[column] else str(column + 1)

    def is_grouping(self, column: int) -> bool:
        """Whether it sorts the rows into a few kinds."""
        repeats = 2 * len(self.values(column)) <= sum(map(bool, self.cells(column)))
        return column in self.named(*GROUP_NAMES) or (column in self.worded and repeats)

    def choose(self, columns: Iterable[int], wanted: Choice, argument: str) -> None:
        """Keep the rows that have a `wanted` value. Without one, ask of a column that has several."""
        columns = list(columns)
        if wanted is not None:
            values = {
                str(v).casefold() for v in ([wanted] if isinstance(wanted, str | int) else wanted)
            }
            holding = [n for n in columns if values <= {cell.casefold() for cell in self.cells(n)}]
            if not holding:
                have = quoted((value for n in columns for value in self.values(n)), 30)
                raise self.table.error(
                    f"There is no {argument} {wanted!r}. "
                    + (f"There are {have}." if have else "No column sorts the rows.")
                )
            self.rows = [row for row in self.rows if row.get(holding[0]).casefold() in values]
            self.table.notes.append(
                f"only the rows where column {self.label(holding[0])} is {wanted!r}"
            )
        elif mixed := [n for n in columns if len(self.values(n)) > 1]:
            kinds = self.values(mixed[0])
            raise self.table.question(
                f"Column {self.label(mixed[0])} sorts the rows into {quoted(kinds, 12)}.",
                f"For one of them, pass {argument}={kinds[0]!r}.",
                f"To pool several, pass a list: {argument}=[{quoted(kinds[:2])}].",
            )

    def words(self, column: int) -> list[str]:
        """A column's cells, without bullets or numbering, once they are seen to be words."""
        cells = self.cells(column)
        present = list(filter(None, cells))
        coded = any(re.match(r"""[\[{(]["']""", cell) for cell in present[:1])
        if coded or 2 * sum(map(bool, map(_MARKUP.search, present))) > len(present):
            raise self.table.question(
                "These are not words, but markup or code.",
                "Save a plain list, with a word on each line.",
            )
        bare = [re.sub(r"^(\d+[.)]|[-*•–]) +", "", cell) for cell in cells]
        return bare if all(a != b for a, b in zip(cells, bare, strict=True) if a) else cells

    def account(self, what: str, used: Iterable[int], header: str = "is the header") -> str:
        notes = [f"row {self.table.header.line} {header}"] if self.table.header else []
        if unused := [self.label(n) for n in self.filled if n not in used]:
            notes.append(f"columns not used: {', '.join(unused)}")
        return "; ".join([f"{what} from {self.table.name}", *notes, *self.table.notes])
