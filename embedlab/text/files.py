"""Walking a file, folder or archive, and handing each file to its reader."""

import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from embedlab.data import unpack
from embedlab.data.encoding import decode, open_text
from embedlab.data.tables import EXCEL, LONGEST_CELL
from embedlab.text import nexis, usenet
from embedlab.text.documents import Document, Skipped
from embedlab.text.records import Columns, from_records, json_records, table_records

# A .tar.gz inside a .zip is three deep.
MOST_NESTING = 4
NOT_TEXT = (
    ".pdf",
    ".rtf",
    ".doc",
    ".xls",
    ".ods",
    ".odt",
    ".html",
    ".htm",
    ".xml",
    ".py",
    ".ipynb",
)

Items = Iterator[Document | Skipped]


class Walker:
    def __init__(self, columns: Columns) -> None:
        self._columns, self._seen_posts = columns, set[str]()

    def read(self, path: Path, alone: bool = True, depth: int = 0) -> Items:
        """A text file read `alone` has a document on each line; among others, it is one."""
        if path.is_dir():
            files = {p.relative_to(path).as_posix(): p for p in path.rglob("*") if p.is_file()}
            for name in sorted(files):
                if not unpack.is_clutter(name):
                    yield from self._member(name, files[name], False, depth)
            return
        if depth > MOST_NESTING:
            raise ValueError(f"{path.name} lies in more than {MOST_NESTING} archives.")
        with unpack.reporting_damage(path.name), path.open("rb") as file:
            start, suffix = file.read(50_000), path.suffix.lower()
            file.seek(0)
            if decompress := unpack.compression_of(file):
                name = unpack.without_compression_suffix(path.name)
                with decompress(file) as stream, unpack.as_file(stream, name) as inner:
                    yield from self.read(inner, alone, depth + 1)
            elif start[257:262] == b"ustar":
                yield from self._tar(path, depth + 1)
            elif (
                start.startswith(b"PK")
                and suffix not in (*EXCEL, *NOT_TEXT, ".docx")
                and b"\0" in start
            ):
                yield from self._zip(path, depth + 1)
            else:
                yield from self._documents(path, start, alone)

    def _member(self, name: str, path: Path, alone: bool, depth: int) -> Items:
        """One bad file among many is reported, and the rest are read."""
        try:
            for item in self.read(path, alone, depth):
                if isinstance(item, Skipped):
                    yield item._replace(file=item.file or name)
                else:
                    inner = item.meta.get("file")
                    yield Document(
                        item.text, item.meta | {"file": f"{name}/{inner}" if inner else name}
                    )
        except ValueError as error:
            yield Skipped(str(error), fault=True, file=name)

    def _tar(self, path: Path, depth: int) -> Items:
        with tarfile.open(path) as archive:
            members = {m.name.removeprefix("./"): m for m in archive if m.isfile()}
            yield from self._archive(
                members, lambda name: archive.extractfile(members[name]), depth
            )

    def _zip(self, path: Path, depth: int) -> Items:
        with zipfile.ZipFile(path) as archive:
            if any(member.flag_bits & 1 for member in archive.filelist):
                raise ValueError(f"{path.name} has a password. Unpack it first.")
            yield from self._archive(
                [n for n in archive.namelist() if n[-1] != "/"], archive.open, depth
            )

    def _archive(self, names: Iterable[str], open_member: Callable, depth: int) -> Items:
        names = sorted(name for name in names if not unpack.is_clutter(name))
        for name in names:
            with open_member(name) as stream, unpack.as_file(stream, name) as path:
                yield from self._member(name, path, len(names) == 1, depth)

    def _documents(self, path: Path, start: bytes, alone: bool) -> Items:
        suffix = path.suffix.lower()
        if suffix in (".csv", ".tsv", *EXCEL):
            yield from from_records(table_records(path, self._columns), self._columns)
        elif suffix in (".json", ".jsonl", ".ndjson"):
            yield from from_records(json_records(path, self._columns), self._columns)
        elif suffix == ".docx":
            yield from nexis.read_docx(path)
        elif usenet.is_mbox(start):
            yield from (usenet.read_post(raw, self._seen_posts) for raw in usenet.split_mbox(path))
        elif usenet.is_post(start):
            yield usenet.read_post(path.read_bytes(), self._seen_posts)
        elif suffix in NOT_TEXT or "\0" * 2 in (head := decode(start)) or head.count("\ufffd") > 20:
            raise ValueError(f"{path.name} is not plain text. Save it as .txt, .csv or .docx.")
        elif nexis.is_lexisnexis(head.replace("\r", "\n")):
            yield from nexis.read_lexisnexis(path)
        elif alone and self._columns.text:
            yield from from_records(table_records(path, self._columns), self._columns)
        else:
            yield from _plain_text(path, alone)


def _plain_text(path: Path, by_line: bool) -> Items:
    with open_text(path) as file:
        read = file.readline if by_line else file.read
        try:
            while text := read(LONGEST_CELL):
                if len(text) == LONGEST_CELL:
                    raise ValueError(
                        f"{path.name}: A document must be under {LONGEST_CELL:,} characters."
                    )
                if not by_line or text.strip():
                    yield Document(text.strip(), {})
        except UnicodeError:
            raise ValueError(
                f"{path.name} is not text in one encoding. Save it as UTF-8."
            ) from None
    if not by_line and not path.stat().st_size:
        yield Document("", {})
