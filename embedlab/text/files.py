"""Walking a file, folder or archive, and handing each file to its reader."""

from itertools import islice
from pathlib import Path

from embedlab.data import frames, source
from embedlab.data.encoding import TextFile
from embedlab.data.rows import LONGEST_CELL
from embedlab.data.tables import EXCEL
from embedlab.text import news, usenet
from embedlab.text.documents import Items, Reading, Skipped
from embedlab.text.json_records import from_json
from embedlab.text.office import docx_paragraphs, pdf_lines
from embedlab.text.prose import from_lines
from embedlab.text.records import from_frame, from_table, holds_a_table

# A .tar.gz inside a .zip is three deep.
MOST_NESTING = 4
NOT_TEXT = (".doc", ".xls", ".ods", ".odt", ".pptx", ".html", ".htm", ".xml", ".py", ".ipynb")


def walk(path: Path, reading: Reading, alone: bool = True, depth: int = 0) -> Items:
    """A text file read `alone` holds many documents; among others, it is one."""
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
            yield from _documents(path, reading, alone)
        else:
            with source.members(path) as members:
                for name, (opener, _) in members.items():
                    with opener() as stream, source.as_file(stream, name) as file:
                        items = walk(file, reading, alone and len(members) == 1, depth + 1)
                        yield from items if alone and len(members) == 1 else _member(name, items)


def _member(name: str, items: Items) -> Items:
    """One bad file among many is reported, and the rest are read."""
    try:
        yield from (item._replace(file=f"{name}/{item.file}".rstrip("/")) for item in items)
    except ValueError as error:
        yield Skipped(str(error), fault=True, file=name)


def _documents(path: Path, reading: Reading, alone: bool) -> Items:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv", *EXCEL) and not reading.documents:
        return from_table(path, reading, alone)
    if suffix in frames.READERS:
        return from_frame(frames.read_frame(path), reading)
    if suffix == ".pdf":
        return from_lines(path.name, pdf_lines(path), reading, alone=False)
    if suffix == ".docx":
        paragraphs = docx_paragraphs(path)
        lines = [line for paragraph in paragraphs for line in (f"{paragraph}\n", "\n")]
        return news.from_word(path.name, paragraphs, reading) or from_lines(
            path.name, lines, reading, False
        )
    with path.open("rb") as stream:
        start = stream.read(50_000)
    if usenet.is_mbox(start) or usenet.is_post(start):
        reading.note("posts, without their quotations and signatures")
        posts = usenet.split_mbox(path) if usenet.is_mbox(start) else [path.read_bytes()]
        return (usenet.read_post(raw, reading) for raw in posts)
    file = TextFile(path, reading.encoding)
    if suffix in NOT_TEXT or (
        b"\0\0" in start and not file.encoding.startswith(("utf-16", "utf-32"))
    ):
        raise ValueError(f"{path.name} is not plain text. Save it as .txt, .csv or .docx.")
    reading.note(*file.notes)
    if suffix in (".json", ".jsonl", ".ndjson"):
        return from_json(file, reading, alone)
    head = list(islice(file.lines(LONGEST_CELL), 300))
    if articles := news.from_text(path.name, head, file.lines(LONGEST_CELL), reading):
        return articles
    if not reading.documents and holds_a_table(head, reading, alone):
        return from_table(file, reading, alone)
    return from_lines(path.name, file.lines(LONGEST_CELL), reading, alone)
