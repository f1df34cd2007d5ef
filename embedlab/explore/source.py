"""The Python source that an explorer shows."""

import textwrap
from collections.abc import Sequence
from typing import Any

from IPython import get_ipython

from embedlab.core.anchors import Anchors


def variable(value: object, usual: str) -> str:
    """What the notebook calls this object. Code that said `space` might get another model."""
    names = getattr(get_ipython(), "user_ns", {})
    own = [name for name, held in list(names.items()) if held is value and name[0] != "_"]
    if own:
        return usual if usual in own else own[0]
    return f"your_{usual}" if usual in names else usual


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
