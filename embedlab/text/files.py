"""Walking a file, folder or archive, and handing each file to the reader of its format."""

import re
from pathlib import Path

from embedlab.data import source
from embedlab.text.documents import Items, Reading, Skipped
from embedlab.text.formats import read_file

# A .tar.gz inside a .zip is three deep.
MOST_NESTING = 4
_ABOUT_THE_FOLDER = re.compile(r"(?i)(.*/)?((readme|licen[cs]e)(\.\w+)?|_[^/]*\.(json|ya?ml))")


def walk(path: Path, reading: Reading, alone: bool = True, depth: int = 0) -> Items:
    """A text file read `alone` holds many documents. Among others, it is one."""
    if path.is_dir():
        for name, file in source.folder_files(path).items():
            yield from _member(name, walk(file, reading, False, depth))
        return
    if depth > MOST_NESTING:
        raise ValueError(f"{path.name} lies in more than {MOST_NESTING} archives.")
    with source.Source(path).as_file() as unpacked:
        if unpacked != path:
            yield from walk(unpacked, reading, alone, depth + 1)
        elif not source.is_archive(path):
            yield from read_file(path, reading, alone)
        else:
            with source.members(path) as members:
                alone = alone and len(members) == 1
                for name, (opener, _) in members.items():
                    with opener() as stream, source.as_file(stream, name) as file:
                        items = walk(file, reading, alone, depth + 1)
                        yield from items if alone else _member(name, items)


def _member(name: str, items: Items) -> Items:
    """Report one bad file among many, so that the rest are read."""
    if _ABOUT_THE_FOLDER.fullmatch(name):
        yield Skipped("a README, a licence or settings", name)
        return
    try:
        yield from (item._replace(file=f"{name}/{item.file}".rstrip("/")) for item in items)
    except ValueError as error:
        yield Skipped(error.with_traceback(None), name)
