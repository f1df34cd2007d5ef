"""Dictionaries in LIWC's format: numbered categories between two lines of %, then words."""

import re
from os import PathLike

from embedlab.core.guards import quoted
from embedlab.data.columns import Choice
from embedlab.data.encoding import TextFile
from embedlab.data.source import existing_file

LONGEST_LINE = 100_000


def read_categories(
    source: str | PathLike, wanted: Choice, encoding: str | None
) -> tuple[list[str], str]:
    """The words of these categories, and the account of the reading."""
    file = TextFile(existing_file(source), encoding)
    name = file.path.name
    lines = [line.strip() for line in file.lines(LONGEST_LINE)]
    marks = [number for number, line in enumerate(lines) if line == "%"]
    if len(marks) < 2:
        raise ValueError(
            f"{name} is no LIWC-style dictionary, which lists its categories between two lines of %."
        )
    listed = (re.match(r"(\d+)\s+(.+)", line) for line in lines[marks[0] : marks[1]])
    # LIWC 2015 adds a long name in brackets.
    categories = {int(match[1]): match[2].partition(" (")[0].strip() for match in listed if match}
    names = [wanted] if isinstance(wanted, str) else list(wanted or [])
    codes = {code for code, own in categories.items() if own.casefold() in map(str.casefold, names)}
    if not names or len(codes) < len(set(names)):
        cause = f"There is no category {wanted!r}." if names else "It has several categories."
        raise ValueError(
            f"{name}: {cause} Set category= to one or more of {quoted(categories.values(), 100)}."
        )

    found = []
    for number, line in enumerate(lines[marks[1] + 1 :], start=marks[1] + 2):
        word, *fields = re.split(r"\s*\t\s*| +(?=\d+(?:\s|$))", line)
        if line and not fields:
            raise ValueError(f"{name}, line {number}: {word!r} has no category.")
        if codes.intersection(
            int(code) for field in fields for code in field.split() if code.isdigit()
        ):
            found.append(word)
    found = list(dict.fromkeys(found))
    return found, "; ".join(
        [f"{len(found):,} words from {name}", f"category {quoted(names)}", *file.notes]
    )
