"""Step one for two formats of the field's own: LIWC's dictionaries, and the MRC's."""

import re
from pathlib import Path

import pandas as pd

from embedlab.data.encoding import TextFile
from embedlab.data.tables import Table

LONGEST_LINE = 100_000


def read_liwc(path: Path, encoding: str | None) -> Table:
    """Give a row for each word and category. The categories stand between two lines of %."""
    file = TextFile(path, encoding)
    lines = [line.strip() for line in file.lines(LONGEST_LINE)]
    marks = [number for number, line in enumerate(lines) if line == "%"]
    if len(marks) < 2:
        raise ValueError(
            f"{path.name} is no LIWC-style dictionary, which lists its categories between two lines of %."
        )
    listed = (re.match(r"(\d+)\s+(.+)", line) for line in lines[marks[0] : marks[1]])
    # LIWC 2015 adds a long name in brackets.
    categories = {int(match[1]): match[2].partition(" (")[0].strip() for match in listed if match}
    rows = []
    for number, line in enumerate(lines[marks[1] + 1 :], start=marks[1] + 2):
        word, *fields = re.split(r"\s*\t\s*| +(?=\d+(?:\s|$))", line)
        if line and not fields:
            raise ValueError(f"{path.name}, line {number}: {word!r} has no category.")
        codes = map(int, filter(str.isdigit, " ".join(fields).split()))
        rows += [(word, categories[code]) for code in codes if code in categories]
    return Table(pd.DataFrame(rows, columns=["word", "category"]), path.name, file.notes)


def read_mrc(path: Path, encoding: str | None) -> Table:
    rated = {}
    for number, line in enumerate(TextFile(path, encoding).lines(LONGEST_LINE), start=1):
        if not line.strip():
            continue
        if not line[28:31].isdigit() or "|" not in line[51:]:
            raise ValueError(f"{path.name}, line {number}: This is no line of the MRC dictionary.")
        # Zero means unrated. A word has a line for each part of speech.
        if rating := int(line[28:31]):
            rated[line[51:].partition("|")[0].strip().lower()] = rating
    return Table(pd.DataFrame(rated.items(), columns=["word", "concreteness"]), path.name)
