"""Keeping a record with its result, and finding it again.

A table holds its record in `attrs`, as JSON text with a snapshot of its numbers. pandas hands `attrs`
on through arithmetic, and drops them in a join. So it is the numbers that decide: a record is given
only for those that it describes, and is sought among the latest results if the table has lost it.
"""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from embedlab.core.record import ROWS, Record, Step, merged, resting_on
from embedlab.core.snapshot import Snapshot, Table, decimals_of, hashed, loaded, snapshot_of

Result = TypeVar("Result")
KEY = "embedlab record"
# That is room for some ten thousand tables of the usual size.
LATEST_BYTES = 50_000_000
# Rounded numbers cannot be looked up, so they are tried against this many tables.
MOST_TRIED = 200


class _Latest:
    """The texts of the latest tables' records, each with the bytes of its numbers."""

    def __init__(self) -> None:
        self._numbers: dict[str, bytes] = {}
        self._size = 0

    def add(self, text: str, values: np.ndarray) -> None:
        if self._numbers.pop(text, None) is None:
            self._size += len(text)
        self._numbers[text] = values.tobytes()
        while self._size > LATEST_BYTES:
            oldest = next(iter(self._numbers))
            del self._numbers[oldest]
            self._size -= len(oldest)

    def holding(self, column: str, value: np.ndarray) -> list[str]:
        """List, newest first, the records' texts whose tables may hold this value of a column."""
        entries = reversed(list(self._numbers.items()))
        if decimals_of(value):
            name = json.dumps(column)
            return list(islice((text for text, _ in entries if name in text), MOST_TRIED))
        wanted = value.tobytes()
        return [text for text, numbers in entries if wanted in numbers]


_latest = _Latest()


def remember(
    result: Result,
    step: Step,
    models: Iterable[Any] = (),
    axes: Iterable[Any] = (),
    **settings: Any,
) -> Result:
    """Attach to a result the record of one step on these models and axes."""
    return attach(result, resting_on(models, axes).after(step, **settings))


def attach(result: Result, record: Record) -> Result:
    """Keep a record with a result. Call this last, since numbers that change later lose it."""
    if not isinstance(result, Table):
        result._record = Record(*json.loads(json.dumps(record, default=str)))  # type: ignore[attr-defined]
        return result
    snapshot = snapshot_of(result)
    text = json.dumps([record._asdict(), snapshot.dumped()], default=str)
    _latest.add(text, snapshot.values)
    result.attrs = result.attrs | {KEY: text}
    if isinstance(result, pd.DataFrame):
        # This makes pandas 2 forget the columns that it has cached, with their former attrs.
        result.columns = result.columns
    return result


def recall(result: Any) -> Record:
    """Give a result's record, which is empty unless exactly one analysis made its numbers."""
    records = records_of(result)
    return merged(records) if len({record.analysis for record in records}) == 1 else Record()


def records_of(result: Any) -> list[Record]:
    """Give a record for each analysis whose numbers the result holds."""
    if not isinstance(result, Table):
        return [result._record] if hasattr(result, "_record") else []
    records = _sources(result)
    # With several models, it matters which axes were built in which.
    one_model = all(record.models == records[0].models for record in records)
    groups: dict[tuple, list[Record]] = {}
    for record in records:
        groups.setdefault((record.analysis, one_model or tuple(record.axes)), []).append(record)
    return list(map(merged, groups.values()))


def origin(table: Table) -> Record:
    """Give the record of what a table was computed from. It may not fit, so never show it."""
    return _parsed(table.attrs[KEY])[0] if KEY in table.attrs else Record()


def own_name(values: Any) -> Any:
    """Give a Series's name, or None if that only stayed on while its numbers were changed."""
    name = getattr(values, "name", None)
    text = getattr(values, "attrs", {}).get(KEY)
    inherited = text and name in _parsed(text)[1].columns
    return None if inherited and not records_of(values) else name


@lru_cache(8)
def _parsed(text: str) -> tuple[Record, Snapshot]:
    record, snapshot = json.loads(text)
    return Record(**record), loaded(*snapshot)


class _Match(NamedTuple):
    """What a table shares with the result that a record describes.

    `found` marks the table's cells that come from that result, and `named` the columns whose names
    it had too. The match is `whole` if the table holds all of that result.
    """

    record: Record
    named: np.ndarray
    found: np.ndarray
    whole: bool


def _sources(table: Table) -> list[Record]:
    """Find the records of the results that a table's numbers come from.

    Rows and columns may be picked, sorted, renamed or rounded. Other columns are the user's.
    """
    now = snapshot_of(table)
    attached = [table.attrs[KEY]] if KEY in table.attrs else []
    if attached and attached[0].endswith(f"{json.dumps(now.dumped())}]"):
        return [origin(table)]
    left = ~np.isnan(now.values)
    matches: list[_Match] = []
    for texts in chain([attached], _candidates(now, left)):
        if best := _best([_match(text, table, now) for text in texts], now, left):
            matches = [match for match in matches if (match.found > best.found).any()]
            matches.append(best)
            left &= ~best.found
    foreign = left.any(axis=1)
    matches = [match for match in matches if match.found[~foreign].any()]
    changed = any(match.named[foreign].any() for match in matches)
    return [] if changed else [match.record for match in matches]


def _candidates(now: Snapshot, left: np.ndarray) -> Iterator[list[str]]:
    """Yield, for each cell that is still `left`, the records' texts whose tables may hold it.

    The caller updates `left` in between. A cell that stays unexplained ends its column's search.
    """
    for name, values, unexplained in zip(now.columns, now.values, left, strict=True):
        # A whole number could come from anywhere.
        for row in np.flatnonzero(unexplained & (values != values.round())):
            if unexplained[row]:
                yield _latest.holding(name, values[[row]])
            if unexplained[row]:
                break


def _match(text: str, table: Table, now: Snapshot) -> _Match:
    """Compare a table, whose snapshot is `now`, with the result that a record's text describes."""
    record, then = _parsed(text)
    labels = dict(zip(now.levels, now.labels, strict=True))
    for level in set(then.levels) - set(labels):
        # It is a column after reset_index.
        if table.ndim == 2 and level in table:
            labels[level] = hashed(table[[level]].iloc[:, 0])
    labels = {level: labels[level] for level in then.levels if level in labels}
    found = np.zeros(now.values.shape, bool)
    used = np.zeros(then.values.shape, bool)
    for number, name in enumerate(now.columns):
        found[number], cells = then.find(name, now.values[number], labels)
        used |= cells
    telling = used & (then.values > np.floor(then.values))

    def is_shown(*names: str) -> bool:
        cells = np.all([np.ones_like(used), *map(then.cells_of, names)], axis=0)
        return telling[cells].any() or not cells.any()

    if telling.any():
        record = record._replace(
            axes={
                name: axis for name, axis in record.axes.items() if record.joint or is_shown(name)
            },
            models=[model for model in record.models if is_shown(*model.get(ROWS, ()))],
        )
    named = np.isin(now.columns, then.columns)
    return _Match(record, named, found & ~np.isnan(now.values), bool(used.all()))


def _best(matches: list[_Match], now: Snapshot, left: np.ndarray) -> _Match | None:
    """Pick the match that best explains the cells still `left`: a whole one, if there is one.

    Among equals the first wins, which is the newest.
    """

    def merit(match: _Match) -> tuple[Any, ...]:
        return match.whole, match.found[match.named].any(), match.whole or match.found.sum()

    matches = [match for match in matches if (match.found & left).any()]
    best = max(matches, key=merit, default=None)
    if best and decimals_of(now.values[best.found]):
        # Two models may well give the same numbers, once they are rounded.
        rivals = [match.record.models for match in matches if (match.found >= best.found).all()]
        return best if all(models == best.record.models for models in rivals) else None
    return best
