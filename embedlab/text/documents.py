"""What every reader gives."""

from typing import Any, NamedTuple


class Document(NamedTuple):
    text: str
    # A document's date, as written, is under "date".
    meta: dict[str, Any]


class Skipped(NamedTuple):
    reason: str
    # A fault is warned of. Skipping by design, such as of a cross-post, is only counted.
    fault: bool = False
    file: str = ""
