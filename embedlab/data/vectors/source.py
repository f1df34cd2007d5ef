"""A vector file, which may be compressed or lie in a zip, and the files beside it."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from embedlab.core.guards import quoted
from embedlab.core.linalg import blocks
from embedlab.data.tables import EXCEL, existing_file
from embedlab.data.unpack import (
    as_file,
    compression_of,
    is_clutter,
    reporting_damage,
    without_compression_suffix,
)

MOST_DIMENSIONS = 50_000
# How many numbers a reader holds at once.
BLOCK_NUMBERS = 1_000_000


class Block(NamedTuple):
    words: list[str]
    rows: np.ndarray
    counts: list[int] | None = None


class Source:
    def __init__(self, path: Path, member: str | None = None) -> None:
        self.path, self.member = path, member
        self.name = Path(member or path).name

    @classmethod
    def find(cls, path: Path) -> "Source":
        """A path may go on inside a zip: glove.6B.zip/glove.6B.50d.txt."""
        path = path.expanduser()
        file = existing_file(next((p for p in (path, *path.parents) if p.is_file()), path))
        inner = None if file == path else path.relative_to(file).as_posix()
        if file.is_dir():
            raise ValueError(f"{file} is a folder, but no saved space. Give the model's own file.")
        with file.open("rb") as stream:
            if stream.read(4) != b"PK\3\4" or file.suffix.lower() in EXCEL:
                return cls(existing_file(path))
        names = zip_members(file)
        models = [n for n in names if not _is_companion(n, names)]
        if inner in names or (inner is None and len(models) == 1):
            return cls(file, inner or models[0])
        raise ValueError(
            f"{file.name} holds {quoted(models) or 'no model'}. Name the one to load, as in "
            f"el.load({str(file / (models or ['FILE'])[0])!r})."
        )

    def error(self, cause: str, line: int | None = None) -> ValueError:
        return ValueError(f"{self.name}{f', line {line:,}' if line else ''}: {cause}")

    def beside(self, name: str) -> "Source | None":
        if self.member is None:
            return Source(self.path.with_name(name)) if self.path.with_name(name).exists() else None
        member = self.member.removesuffix(self.name) + name
        return Source(self.path, member) if member in zip_members(self.path) else None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Sets `size` to the stream's length, or to None where compression hides it."""
        with reporting_damage(self.name), ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
            self.size: int | None = self.path.stat().st_size
            if self.member:
                archive = stack.enter_context(zipfile.ZipFile(stream))
                stream = stack.enter_context(archive.open(self.member))
                self.size = archive.getinfo(self.member).file_size
            if decompress := compression_of(stream):
                stream, self.size = stack.enter_context(decompress(stream)), None
            yield stream

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """For readers that map or reread the file."""
        with self.open() as stream:
            if self.member is None and self.size is not None:
                yield self.path
            else:
                with as_file(stream, without_compression_suffix(self.name)) as path:
                    yield path

    def require(self, words: int, dimensions: int, least_bytes: int) -> None:
        """Refuse a header that the file cannot live up to, before any room is made for it."""
        promise = f"The header promises {words:,} words of {dimensions:,} dimensions"
        if words < 1 or not 0 < dimensions <= MOST_DIMENSIONS:
            raise self.error(f"{promise}; embedlab reads 1 to {MOST_DIMENSIONS:,} dimensions.", 1)
        if self.size is not None and least_bytes > self.size:
            raise self.error(f"{promise}, but the file has only {self.size:,} bytes. Is it cut?", 1)


def zip_members(path: Path) -> list[str]:
    with reporting_damage(path.name), zipfile.ZipFile(path) as archive:
        return [n for n in archive.namelist() if not n.endswith("/") and not is_clutter(n)]


def _is_companion(name: str, names: list[str]) -> bool:
    notes = Path(name).name.lower().startswith(("readme", "licen", "meta.json"))
    matrix = name.endswith((".npy", ".npz")) and any(name.startswith(f"{n}.") for n in names)
    return notes or matrix or name.endswith("-vocab.pkl")


def in_blocks(
    words: list[str], matrix: np.ndarray, counts: list[int] | None = None
) -> Iterator[Block]:
    for block in blocks(len(words), max(1, BLOCK_NUMBERS // matrix.shape[1])):
        yield Block(words[block], matrix[block], counts and counts[block])


def decode_word(word: bytes) -> str:
    # The word2vec tool cuts long words in the middle of a character.
    return word.decode(errors="replace")
