"""Documents from JSON and JSON Lines."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from embedlab.data.encoding import TextFile
from embedlab.text.documents import Items, Reading
from embedlab.text.records import TEXT_NAMES, called, from_records

MOST_JSON_BYTES = 500_000_000


def from_json(file: TextFile, reading: Reading, alone: bool) -> Items:
    """JSON Lines, streamed; or one object, or a list of them, which may be wrapped in an object."""

    def has_text(record: Any) -> bool:
        return isinstance(record, dict) and any(
            not _is_records(record[name]) for name in called(record, reading.text, TEXT_NAMES)
        )

    def records() -> Iterator[Mapping]:
        for value in _json_values(file):
            if isinstance(value, dict) and not has_text(value):
                inner = [item for item in value.values() if _is_records(item) and has_text(item[0])]
                value = inner[0] if len(inner) == 1 else value
            for record in value if isinstance(value, list) else [value]:
                yield record if isinstance(record, dict) else {reading.text or "text": record}

    return from_records(records(), reading, alone)


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _json_values(file: TextFile) -> Iterator[Any]:
    path = file.path
    lines = file.lines(MOST_JSON_BYTES)
    for position, (number, line) in enumerate(
        pair for pair in enumerate(lines, 1) if pair[1].strip()
    ):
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
                value = json.loads(line + "".join(lines), strict=False)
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
