"""The Python source that an explorer shows."""

import textwrap
from collections.abc import Sequence
from typing import Any

from IPython import get_ipython

from embedlab.core.anchors import Anchors


def variable(value: object, usual: str) -> str:
    """Say what the notebook calls this object. Code that said `space` might get another model."""
    namespace = getattr(get_ipython(), "user_ns", {})
    names = [name for name, held in list(namespace.items()) if held is value and name[0] != "_"]
    if names:
        return usual if usual in names else names[0]
    return f"your_{usual}" if usual in namespace else usual


def list_literal(items: Sequence[Any]) -> str:
    """Write a list as Python source, wrapped between its items and never inside one."""
    lines = [""]
    for item in map(repr, items):
        if lines[-1] and len(lines[-1]) + len(item) > 84:
            lines.append("")
        lines[-1] += item + ", "
    if len(lines) == 1:
        return repr(list(items))
    body = textwrap.indent("\n".join(map(str.rstrip, lines)), "    ")
    return f"[\n{body}\n]"


def anchors_literal(anchors: Anchors) -> str:
    """Write the Python source that makes these anchors."""
    details = f"name={anchors.name!r}, labels={anchors.labels!r}"
    if anchors.paired:
        return f"el.Anchors.from_pairs({list_literal(anchors.pairs)}, {details})"
    poles = f"{list_literal(anchors.positive)}, {list_literal(anchors.negative)}"
    return f"el.Anchors({poles}, {details})"
