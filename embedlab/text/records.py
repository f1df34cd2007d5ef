"""Documents from rows and JSON objects."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from embedlab.core.guards import quoted
from embedlab.data.encoding import TextFile
from embedlab.data.frames import with_named_index
from embedlab.data.tables import Table, any_of, plain_name
from embedlab.text.documents import Document, Items, Reading, Skipped

TEXT_NAMES = (
    *("text", "full text", "body", "content", "article", "selftext", "speech", "message"),
    *("texts", "articles", "speeches", "messages"),
)
DATE_NAMES = (
    *("date", "publish date", "publication date", "pub date", "published", "published at"),
    *("created at", "created utc", "created", "datetime", "timestamp", "year"),
)

Question = Callable[..., ValueError]


def called(names: Iterable[Any], given: str | None, usual: tuple[str, ...]) -> list[Any]:
    """The one that the user named, or else all that have a usual name."""
    names = list(names)
    if given in names and given is not None:
        return [given]
    return [
        name
        for wanted in ([given] if given else usual)
        for name in names
        if plain_name(name) == plain_name(wanted)
    ]


def _text_columns(
    sample: list[Mapping], reading: Reading, question: Question, ample: bool
) -> list[Any]:
    """Those that hold the text, the best first. In an `ample` sample, their lengths must make sense."""
    names = list(dict.fromkeys(name for record in sample for name in record))
    named = (
        names if len(names) == 1 and not reading.text else called(names, reading.text, TEXT_NAMES)
    )
    options = f"Set text= to one of {quoted(names, 30)}."
    if not named:
        raise question(
            f"There is no column {reading.text!r}."
            if reading.text
            else "No column is called 'text'.",
            options,
        )
    if reading.text:
        return named

    def length(name: Any) -> float:
        cells = [cell for record in sample if isinstance(cell := record.get(name), str) and cell]
        return sum(cell[:2000].count(" ") + 1 for cell in cells) / max(len(cells), 1)

    # Beside "full text", a column "text" holds the cut version.
    named.sort(
        key=lambda name: (
            plain_name(name) != "fulltext",
            not (plain_name(name) == "text" and length(name) >= 3),
            -length(name),
        )
    )
    best = named[0]
    longest = max(names, key=length)
    rivals = [
        n
        for n in named[1:]
        if length(n) >= 3
        and plain_name(best) not in ("text", "fulltext")
        and any(best in r and n in r for r in sample)
    ]
    if ample and 0 < length(best) < 3 and length(longest) >= 5:
        rivals.append(longest)
    if rivals:
        raise question(
            f"Either {best!r} or {rivals[0]!r} could hold the text.",
            f"Pass text={best!r} or text={rivals[0]!r}.",
        )
    return named


def from_records(
    records: Iterable[Mapping],
    reading: Reading,
    alone: bool = True,
    question: Question | None = None,
) -> Items:
    records = iter(records)
    if not (sample := list(islice(records, 200))):
        return

    def ask(doubt: str, *readings: str) -> ValueError:
        shown = (" | ".join(str(cell)[:40] for cell in islice(r.values(), 8)) for r in sample[:3])
        return ValueError("\n".join([doubt, *(f"    {line}" for line in shown), *readings]))

    best = _text_columns(sample, reading, question or ask, alone or len(sample) > 4)
    layouts: dict[tuple, tuple[list, list]] = {}
    for record in chain(sample, records):
        if (layout := tuple(record)) not in layouts:
            own = [name for name in best if name in record] or called(
                layout, reading.text, TEXT_NAMES
            )
            layouts[layout] = (
                own[: 2 if own and plain_name(own[0]) == "fulltext" else 1],
                called(layout, reading.date, DATE_NAMES)[:1],
            )
            reading.note(
                *(
                    f"{what} from {found[0]!r}"
                    for what, found in zip(("text", "dates"), layouts[layout], strict=True)
                    if found
                )
            )
        texts, dates = layouts[layout]
        if not texts:
            yield Skipped("a record without a text field", fault=True)
        elif _is_qualtrics_heading(record):
            yield Skipped("a heading row of Qualtrics")
        else:
            text = ("" if reading.text else _whole_tweet(record)) or next(
                filter(None, (_as_text(record[name]) for name in texts)), ""
            )
            meta = {str(k): v for k, v in record.items() if k not in texts and k not in dates}
            yield Document(text, meta | ({"date": record[dates[0]]} if dates else {}))


def _is_qualtrics_heading(record: Mapping) -> bool:
    first = next(iter(record.values()))
    return str(record.get("ResponseId")) == "Response ID" or (
        isinstance(first, str) and first.startswith('{"ImportId"')
    )


def _whole_tweet(record: Mapping) -> str:
    parts = (record.get("extended_tweet"), record.get("note_tweet"))
    return next(
        (part.get("full_text") or part.get("text", "") for part in parts if isinstance(part, dict)),
        "",
    )


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple | np.ndarray) and all(
        isinstance(part, str) for part in value
    ):
        return "\n".join(value)
    if not pd.api.types.is_scalar(value):
        raise ValueError(f"A document's text must be a string, not a {type(value).__name__}.")
    text = "" if pd.isna(value) else value.decode() if isinstance(value, bytes) else str(value)
    # Reddit's marks for a post that is gone.
    return "" if text in ("[removed]", "[deleted]") else text


def from_frame(frame: pd.DataFrame, reading: Reading) -> Items:
    if frame.shape[1] == 1 and not reading.text:
        frame = frame.set_axis(["text"], axis=1)
    frame = with_named_index(frame)
    if frame.columns.has_duplicates:
        raise ValueError(
            f"Two columns are called {quoted(set(frame.columns[frame.columns.duplicated()]))}."
        )
    return from_records(
        (dict(zip(frame, row, strict=True)) for row in frame.itertuples(index=False)), reading
    )


def holds_a_table(head: list[str], reading: Reading, alone: bool) -> bool:
    """Of a file whose name does not say so: tabs part all its lines alike, or it has a header."""
    lines = [line.strip() for line in head if line.strip()][:30]
    tabs = {line.count("\t") for line in lines}
    if alone and (reading.text or (len(lines) > 1 and len(tabs) == 1 and tabs != {0})):
        return True
    # In a sentence such as "Mind, body, spirit", a space follows each comma.
    headers = (re.split(r"\t|[,;|](?! )", line[:5000]) for line in lines[: 5 if alone else 1])
    return any(len(cells) > 1 and any_of(TEXT_NAMES)(cells) for cells in headers)


def from_table(file: Path | TextFile, reading: Reading, alone: bool) -> Items:
    table = Table(
        file,
        any_of([reading.text] if reading.text else TEXT_NAMES),
        reading.header,
        reading.encoding,
    )
    if table.header is None:
        first = [cell[:30] for cell in next(iter(table)).cells]
        raise table.question(
            f"There is no column {reading.text!r}."
            if reading.text
            else "No column is called 'text'.",
            f"If the first row is a header, set text= to one of {quoted(first, 30)}.",
            "If it is not, add one; or for a text on each line, pass documents='lines'.",
        )
    names = table.header.cells
    text = next(iter(called(names, reading.text, TEXT_NAMES)), None)
    if repeated := {name for name in names if name and names.count(name) > 1}:
        raise table.error(f"Two columns are called {quoted(repeated)}.", table.header)
    reading.note(*(note for note in table.notes if not note.startswith("comments")))

    def records() -> Iterator[dict[str, str]]:
        for row in table.every_row():
            if len(names) == 1:
                yield {names[0]: f"{table.separator} ".join(row.cells)}
            elif len(row.cells) > len(names):
                raise table.error(
                    "This row has more cells than the header. Is a text not in quotes?", row
                )
            elif len(row.cells) > 1 or not row.is_remark or names[0] == text:
                yield {
                    name or f"column {n + 1}": row.get(n)
                    for n, name in enumerate(names)
                    if name or row.get(n)
                }

    return from_records(records(), reading, alone, table.question)
