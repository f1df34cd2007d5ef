"""A result remembers what it rests on, so that charts can name poles and papers can cite.

pandas hands `attrs` on through any arithmetic. So a record is kept with a snapshot of the numbers
that it describes, and `recall` gives it only while the table still holds them.
"""

import hashlib
import json
import secrets
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import pandas as pd

from embedlab.core.snapshot import Snapshot, Table, sources
from embedlab.core.vector import Vector

Result = TypeVar("Result")
KEY = "embedlab"


class Model(Protocol):
    def _describe(self) -> dict[str, Any]: ...


class _Entry(NamedTuple):
    text: str
    snapshot: Snapshot


class _Stamp(str):
    """The record as JSON, which Parquet can write. `family` has an entry for this result, under
    the key `own`, and for each that it has been concatenated with."""

    analysis: str
    own: str
    family: dict[str, _Entry]

    def __eq__(self, other: object) -> bool:
        # pd.concat keeps the first table's attrs if all the others' are equal to them. Being
        # compared is the only notice of it that we get.
        if not isinstance(other, _Stamp) or other.analysis != self.analysis:
            return False
        other.family.update(self.family)
        self.family = other.family
        return True

    def __hash__(self) -> int:
        return hash(self.analysis)

    def __deepcopy__(self, _: Any) -> "_Stamp":
        return self


def remember(
    result: Result,
    analysis: str,
    spaces: Iterable[Model] = (),
    axes: Iterable[Vector] = (),
    **settings: Any,
) -> Result:
    record = {
        "analysis": analysis,
        "models": [space._describe() for space in spaces],
        "axes": {axis.name: axis._describe() for axis in axes},
        "settings": settings,
    }
    return attach(result, record)


def attach(result: Result, record: dict[str, Any]) -> Result:
    """Call it last: numbers that change afterwards are no longer the record's."""
    text = json.dumps(record, default=str)
    if isinstance(result, Table):
        stamp = _Stamp(text)
        stamp.analysis = record["analysis"]
        stamp.own = secrets.token_hex(8)
        stamp.family = {stamp.own: _Entry(text, Snapshot(result))}
        text = stamp
    result.attrs = getattr(result, "attrs", {}) | {KEY: text}  # type: ignore[attr-defined]
    if isinstance(result, pd.DataFrame):
        # Makes pandas 2 forget the columns that it has cached, with their former attrs.
        result.columns = result.columns
    return result


def recall(result: Any) -> dict[str, Any]:
    """The record; an empty one if embedlab did not make these numbers."""
    if not isinstance(result, Table):
        return origin(result)
    if not isinstance(stamp := result.attrs.get(KEY), _Stamp):
        return origin(None)
    entries = list(({stamp.own: stamp.family[stamp.own]} | stamp.family).values())
    used = sources(result, [entry.snapshot for entry in entries])
    return merged([json.loads(entries[number].text) for number in used])


def origin(result: Any) -> dict[str, Any]:
    """The record of what a result was computed from. It may not fit, so it is never to be shown."""
    blank: dict[str, Any] = {"analysis": None, "models": [], "axes": {}, "settings": {}}
    return blank | json.loads(getattr(result, "attrs", {}).get(KEY, "{}"))


def own_name(values: Any) -> Any:
    """A Series's name; None if that only stayed on while its numbers were changed."""
    name = getattr(values, "name", None)
    stamp = getattr(values, "attrs", {}).get(KEY)
    inherited = isinstance(stamp, _Stamp) and name in stamp.family[stamp.own].snapshot.columns
    return None if inherited and not recall(values)["analysis"] else name


def merged(records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """One record for several results of one analysis. What differs between them becomes a list."""
    if not records:
        return origin(None)
    record = _merged(records)
    record["models"] = _distinct(model for own in records for model in own["models"])
    for name, axis in record["axes"].items():
        # Numbers on an axis and on its reverse have no poles in common.
        if (
            len(
                _distinct(own["axes"][name].get("labels") for own in records if name in own["axes"])
            )
            > 1
        ):
            del axis["labels"]
    return record


def _merged(values: Sequence[Any], name: str = "") -> Any:
    if all(isinstance(value, dict) for value in values):
        keys = dict.fromkeys(key for value in values for key in value)
        return {key: _merged([v[key] for v in values if key in v], key) for key in keys}
    if name == "dropped":
        return list(dict.fromkeys(word for value in values for word in value))
    distinct = _distinct(values)
    return distinct[0] if len(distinct) == 1 else distinct


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list({json.dumps(value): value for value in values}.values())


def checksum(values: Iterable[Any]) -> str:
    """Stands in a record for what is too long to list, such as ratings or each document's group."""
    rows = pd.util.hash_pandas_object(pd.Series(values))
    return hashlib.sha256(rows.to_numpy().tobytes()).hexdigest()[:16]
