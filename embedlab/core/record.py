"""A result remembers what it rests on, so that charts can name poles and papers can cite."""

import json
from collections.abc import Iterable
from typing import Any, Protocol, TypeVar

from embedlab.core.vector import Vector

Result = TypeVar("Result")
KEY = "embedlab"


class Model(Protocol):
    def describe(self) -> dict[str, Any]: ...


def remember(
    result: Result,
    analysis: str,
    spaces: Iterable[Model] = (),
    axes: Iterable[Vector] = (),
    **settings: Any,
) -> Result:
    record = {
        "analysis": analysis,
        "models": [space.describe() for space in spaces],
        "axes": {axis.name: axis.describe() for axis in axes},
        "settings": settings,
    }
    return attach(result, record)


def attach(result: Result, record: dict[str, Any]) -> Result:
    # As a string, since pandas copies attrs in depth at every operation.
    attrs = getattr(result, "attrs", {}) | {KEY: json.dumps(record, default=str)}
    result.attrs = attrs  # type: ignore[attr-defined]
    return result


def recall(result: Any) -> dict[str, Any]:
    """The record, or an empty one for a table that embedlab did not make."""
    blank: dict[str, Any] = {"analysis": None, "models": [], "axes": {}, "settings": {}}
    return blank | json.loads(getattr(result, "attrs", {}).get(KEY, "{}"))
