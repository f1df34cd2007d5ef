"""Documents from rows and JSON objects."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from embedlab.core.guards import quoted
from embedlab.data.encoding import open_text
from embedlab.data.tables import HEADER_WITHIN, Table, plain_name
from embedlab.text.documents import Document, Skipped

TEXT_NAMES = ("text", "full text", "body", "content", "article", "selftext", "speech", "message")
DATE_NAMES = (
    *("date", "publish date", "publication date", "pub date", "published", "published at"),
    *("created at", "created utc", "created", "datetime", "timestamp", "year"),
)
MOST_JSON_BYTES = 500_000_000


class Columns(NamedTuple):
    """The columns that the user named, if any."""

    text: str | None = None
    date: str | None = None

    def find(self, names: Iterable[Any]) -> tuple[Any, Any]:
        """Those of `names` that hold the text and the date, or None."""
        names = list(names)
        plain = {plain_name(name): name for name in reversed(names)}

        def first(given: str | None, usual: tuple[str, ...]) -> Any:
            if given in names and given is not None:
                return given
            wanted = map(plain_name, usual if given is None else [given])
            return next((plain[name] for name in wanted if name in plain), None)

        return first(self.text, TEXT_NAMES), first(self.date, DATE_NAMES)

    def no_text(self, names: Iterable[Any]) -> str:
        missing = f"There is no column {self.text!r}" if self.text else "No column is called 'text'"
        return f"{missing}. Set text= to one of {quoted(names, 30)}."


def from_records(records: Iterable[Mapping], columns: Columns) -> Iterator[Document | Skipped]:
    """Lists and objects inside a record are not kept as metadata."""
    keys: dict[tuple, tuple[Any, Any]] = {}
    names: dict[Any, None] = {}
    read = False
    for record in records:
        if (layout := tuple(record)) not in keys:
            lone = len(layout) == 1 and not columns.text and not keys
            keys[layout] = (layout[0], None) if lone else columns.find(layout)
            names |= dict.fromkeys(layout)
        text, date = keys[layout]
        if text is None:
            yield Skipped("a record without a text field", fault=True)
            continue
        meta = {
            str(k): v
            for k, v in record.items()
            if k not in (text, date) and not isinstance(v, list | dict)
        }
        if date is not None:
            meta["date"] = record[date]
        read = True
        yield Document(_as_text(record[text]), meta)
    if names and not read:
        raise ValueError(columns.no_text(names))


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        return "\n".join(value)
    if not pd.api.types.is_scalar(value):
        raise ValueError(f"A document's text must be a string, not a {type(value).__name__}.")
    return "" if pd.isna(value) else value.decode() if isinstance(value, bytes) else str(value)


def table_records(path: Path, columns: Columns) -> Iterator[dict[str, str]]:
    table = Table(path, [columns.text] if columns.text else TEXT_NAMES)
    if table.header is None:
        widest = max(islice(table, HEADER_WITHIN), key=lambda row: row.filled)
        raise table.error(
            f"{columns.no_text(cell[:30] for cell in widest.cells)} A header row is needed."
        )
    names = table.header.cells
    if len(repeated := {name for name in names if name and names.count(name) > 1}):
        raise table.error(f"Two columns are called {quoted(repeated)}.", table.header)
    for row in table.every_row():
        if len(names) == 1:
            yield {names[0]: f"{table.separator or ''} ".join(row.cells)}
        elif len(row.cells) > len(names):
            raise table.error(
                "This row has more cells than the header. Is a text not in quotes?", row
            )
        else:
            yield {name: row.get(column) for column, name in enumerate(names) if name}


def json_records(path: Path, columns: Columns) -> Iterator[Mapping]:
    """JSON Lines, streamed; or one object, or a list of them, which may be wrapped in an object."""
    for value in _json_values(path):
        if isinstance(value, dict) and columns.find(value)[0] is None:
            lists = [item for item in value.values() if isinstance(item, list) and item]
            inner = [
                item for item in lists if isinstance(item[0], dict) and columns.find(item[0])[0]
            ]
            value = inner[0] if len(inner) == 1 else value
        for record in value if isinstance(value, list) else [value]:
            yield record if isinstance(record, dict) else {columns.text or "text": record}


def _json_values(path: Path) -> Iterator[Any]:
    with open_text(path) as file:
        lines = enumerate(iter(lambda: file.readline(MOST_JSON_BYTES), ""), start=1)
        for position, (number, line) in enumerate(pair for pair in lines if pair[1].strip()):
            try:
                try:
                    value = json.loads(line, strict=False)
                except json.JSONDecodeError:
                    if position or (path.suffix.lower() == ".jsonl" and line.strip() not in "[{"):
                        raise
                    if path.stat().st_size > MOST_JSON_BYTES:
                        raise ValueError(
                            f"{path.name}: JSON of over 500 MB must be JSON Lines."
                        ) from None
                    value = json.loads(line + file.read(), strict=False)
            except json.JSONDecodeError as error:
                where = number + error.lineno - 1 if not position else number
                raise ValueError(
                    f"{path.name}, line {where}: This is not valid JSON ({error.msg})."
                ) from None
            except RecursionError:
                raise ValueError(
                    f"{path.name}, line {number}: The JSON is nested too deeply."
                ) from None
            yield value
