"""Anchors and word lists, from the catalog or a file."""

import ast
from dataclasses import replace
from itertools import dropwhile
from os import PathLike
from pathlib import Path
from typing import Any

from embedlab.core.anchors import Anchors
from embedlab.data.catalog import locate
from embedlab.data.manifests import manifests
from embedlab.data.numbers import is_number
from embedlab.data.tables import WORD_NAMES, Row, Table

POSITIVE_NAMES = ("positive", "pos", "positive pole", "positive word", "positive words")
NEGATIVE_NAMES = ("negative", "neg", "negative pole", "negative word", "negative words")
FIRST_NAMES, SECOND_NAMES = (
    tuple(f"{stem} {mark}" for stem in ("word", "pole", "term", "anchor") for mark in marks)
    for marks in ("1a", "2b")
)
POLES = dict.fromkeys(("positive", "pos", "+", "1", "+1", "1.0"), True)
POLES |= dict.fromkeys(("negative", "neg", "-", "−", "-1", "−1", "-1.0"), False)


def anchors(source: str | PathLike) -> Anchors:
    """A list from the catalog, or from a CSV, TSV or Excel file.

    A file has two columns, the positive pole first or named in a header; they are pairs if every
    row has both. Or it has the columns `word` and `pole`.

    >>> el.anchors("affluence").pairs[0]
    ('rich', 'poor')
    """
    entry, path = locate(source, "anchors")
    if path is None:
        found = _from_manifest(entry)
    else:
        found = _from_script(path, entry) if "variable" in entry else _from_table(path)
    if not entry:
        return replace(found, name=Path(source).stem)
    credit = f"{entry['citation']}. {entry['source']}"
    return replace(found, name=entry["name"], labels=entry["labels"], credit=credit)


def names_anchors(name: str) -> bool:
    return manifests().get(name.lower(), {}).get("kind") == "anchors" or Path(name).is_file()


def words(path: str | PathLike) -> list[str]:
    """The words of a file: one to a line, all on one line, or in a column named `word`."""
    table = Table(path, WORD_NAMES)
    rows, column = table.body(), table.column(*WORD_NAMES)
    if column is not None:
        return [row.get(column) for row in rows if row.get(column)]
    if len(rows) > 1 and (wide := [row for row in rows if row.filled > 1]):
        raise table.error("There are several columns. Head the one with the words 'word'.", wide[0])
    return [cell for row in rows for cell in row.cells if cell]


def _from_manifest(entry: dict[str, Any]) -> Anchors:
    test = Anchors(**entry["test"]) if "test" in entry else None
    if "pairs" in entry:
        return Anchors.from_pairs(entry["pairs"], test=test)
    return Anchors(entry["positive"], entry["negative"], test=test)


def _from_script(path: Path, entry: dict[str, Any]) -> Anchors:
    """The obesity paper's lists are literals in a Python file, which is parsed and never run."""
    values = {
        ast.unparse(node.targets[0]): node.value
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.Assign)
    }

    def poles(variable: str) -> Anchors:
        lists = ast.literal_eval(values[variable])
        return Anchors(lists["pos"], lists["neg"])

    test = poles(entry["test_variable"]) if "test_variable" in entry else None
    return replace(poles(entry["variable"]), paired=entry["paired"], test=test)


def _from_table(path: Path) -> Anchors:
    high_names, low_names = POSITIVE_NAMES + FIRST_NAMES, NEGATIVE_NAMES + SECOND_NAMES
    table = Table(path, ("pole",))
    word, pole = table.column(*WORD_NAMES), table.column("pole")
    if word is not None and pole is not None:
        return _from_word_and_pole(table, word, pole)

    table = Table(path, high_names + low_names)
    high, low = table.column(*high_names), table.column(*low_names)
    if high is None or low is None:
        # "positive" beside "bad" is an anchor, not a header.
        table.header = None
        rows = list(dropwhile(_is_title, table.body()))
        columns = sorted({n for row in rows for n, cell in enumerate(row.cells) if cell})
        if len(columns) != 2 or any(_holds_no_words(rows, column) for column in columns):
            raise table.error(
                "Expected two columns of words, the positive pole first. Or head the columns "
                "'positive' and 'negative', or 'word' and 'pole'."
            )
        high, low = columns
    else:
        rows = table.body()
    positive, negative = ([row.get(column) for row in rows] for column in (high, low))
    paired = all(positive) and all(negative)
    return Anchors(list(filter(None, positive)), list(filter(None, negative)), paired=paired)


def _is_title(row: Row) -> bool:
    return row.filled < 2 or row.cells[0].endswith(":")


def _holds_no_words(rows: list[Row], column: int) -> bool:
    marks = sum(row.get(column).lower() in POLES or is_number(row.get(column)) for row in rows)
    return marks > max(1, len(rows) / 2)


def _from_word_and_pole(table: Table, word: int, pole: int) -> Anchors:
    poles: dict[bool, list[str]] = {True: [], False: []}
    for row in table.body():
        if (mark := row.get(pole).lower()) not in POLES or not row.get(word):
            raise table.error(
                f"Expected a word and 'positive' or 'negative', not {row.cells}.", row
            )
        poles[POLES[mark]].append(row.get(word))
    return Anchors(poles[True], poles[False])
