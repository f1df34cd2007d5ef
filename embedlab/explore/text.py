"""Lists of words as people type them, and as Python source."""

import csv
import textwrap
from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from embedlab.core.anchors import Anchors


class WordBox(widgets.Textarea):
    """Words between commas or on lines of their own. It takes effect on leaving the box."""

    def __init__(self, words: list[str], description: str) -> None:
        fields = (
            '"' + word.replace('"', '""') + '"' if set(word) & set(',"') else word for word in words
        )
        super().__init__(
            ", ".join(fields),
            description=description,
            continuous_update=False,
            rows=2,
            style={"description_width": "initial"},
            layout={"flex": "1 1 320px"},
        )

    @property
    def words(self) -> list[str]:
        lines = csv.reader(self.value.splitlines(), skipinitialspace=True)
        return [word.strip() for line in lines for word in line if word.strip()]


def list_literal(items: Sequence[Any]) -> str:
    """A list as Python source, wrapped between its items and never inside one."""
    lines = [""]
    for item in map(repr, items):
        if lines[-1] and len(lines[-1]) + len(item) > 84:
            lines.append("")
        lines[-1] += item + ", "
    if len(lines) == 1:
        return repr(list(items))
    return "[\n" + textwrap.indent("\n".join(line.rstrip() for line in lines), "    ") + "\n]"


def anchors_literal(anchors: Anchors) -> str:
    details = f"name={anchors.name!r}, labels={anchors.labels!r}"
    if anchors.paired:
        return f"el.Anchors.from_pairs({list_literal(anchors.pairs)}, {details})"
    return (
        f"el.Anchors({list_literal(anchors.positive)}, {list_literal(anchors.negative)}, {details})"
    )
