"""What every reader is given, and what it gives."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from embedlab.data.tables import Header


class Document(NamedTuple):
    text: str
    # A document's date, as written, is under "date".
    meta: dict[str, Any]
    # Its place in a folder or an archive.
    file: str = ""


class Skipped(NamedTuple):
    reason: str
    # A fault is warned of. Skipping by design, such as of a cross-post, is only counted.
    fault: bool = False
    file: str = ""


Items = Iterator[Document | Skipped]


@dataclass
class Reading:
    """What the user settled, and `notes` of what the readers did."""

    text: str | None = None
    date: str | None = None
    documents: str | None = None
    header: Header = None
    encoding: str | None = None
    notes: dict[str, None] = field(default_factory=dict)
    seen_posts: set[str] = field(default_factory=set)

    def note(self, *notes: str) -> None:
        self.notes |= dict.fromkeys(notes)
