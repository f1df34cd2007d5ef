"""LexisNexis .TXT and Nexis Uni .DOCX exports. The text is an article's body alone."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from xml.etree import ElementTree

from embedlab.data.encoding import open_text
from embedlab.data.tables import LONGEST_CELL
from embedlab.text.documents import Document

OPENING = re.compile(
    r"^[ \t]*(?:Dokument )?\d+ (?:of|von) \d+(?: DOCUMENTS?)?[ \t]*$", re.MULTILINE | re.IGNORECASE
)
_HEAD_FIELDS = "BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE"
_FOOT_FIELDS = (
    "LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|JOURNAL-CODE|GRAPHIC|URL|DOCUMENT-TYPE|TYPE|SUBJECT|"
    "CORRECTION|CORRECTION-DATE|GEOGRAPHIC|PERSON|COMPANY|ORGANIZATION|INDUSTRY|COUNTRY|STATE|CITY|NOTES"
)
_DATE = re.compile(r"[^\W\d]+\.? \d{1,2}, \d{4}|\d{1,2}\.? [^\W\d]+,? \d{4}|[^\W\d]+,? \d{4}\s*$")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def is_lexisnexis(start: str) -> bool:
    return any("DO" in match[0].upper() for match in OPENING.finditer(start))


def read_lexisnexis(path: Path) -> Iterator[Document]:
    with open_text(path) as file:
        lines: list[str] | None = None
        for line in chain(file, ["1 of 1 DOCUMENTS"]):
            if is_lexisnexis(line):
                if lines is not None:
                    yield _lexisnexis_article("".join(lines))
                lines = []
            elif lines is not None:
                lines.append(line)


def _lexisnexis_article(text: str) -> Document:
    paragraphs = [" ".join(part.split()) for part in re.split(r"\n\s*\n", text) if part.strip()]
    source, when, *rest = [*paragraphs, "", ""]
    is_head, is_foot = (
        [bool(re.match(f"(?:{names}):", p)) for p in rest] for names in (_HEAD_FIELDS, _FOOT_FIELDS)
    )
    start = max((n + 1 for n, head in enumerate(is_head[:8]) if head), default=1)
    end = len(rest)
    # From the end, since "SUBJECT:" may also open a paragraph of the article.
    while end > start and (
        is_foot[end - 1] or not rest[end - 1] or rest[end - 1].startswith("Copyright ")
    ):
        end -= 1
    end = min([end, *(n for n in range(start, end) if rest[n].startswith("LOAD-DATE:"))])
    meta = {"source": source, "date": _date_in(when), "title": "" if is_head[0] else rest[0]}
    return Document("\n\n".join(rest[start:end]), meta | _fields(rest[:start]))


def _date_in(line: str) -> str:
    return match[0] if (match := _DATE.search(line)) else line


def _fields(lines: Iterable[str]) -> dict[str, str]:
    matches = (re.match(r"(byline|section):\s*(.*)", line, re.IGNORECASE) for line in lines)
    return {match[1].lower(): match[2] for match in matches if match}


def read_docx(path: Path) -> Iterator[Document]:
    """A Nexis Uni export's articles; any other Word file is one document."""
    with zipfile.ZipFile(path) as archive:
        if "word/document.xml" not in archive.namelist():
            raise ValueError(f"{path.name} is not a Word document.")
        if archive.getinfo("word/document.xml").file_size > LONGEST_CELL:
            raise ValueError(f"{path.name} unpacks to over {LONGEST_CELL // 10**6} MB.")
        try:
            root = ElementTree.fromstring(archive.read("word/document.xml"))
        except ElementTree.ParseError as error:
            raise ValueError(f"{path.name} is damaged ({error}).") from None
    breaks = {f"{_WORD}{tag}": " " for tag in ("br", "tab", "cr")} | {f"{_WORD}noBreakHyphen": "-"}
    paragraphs = [
        "".join(
            n.text or "" if n.tag == f"{_WORD}t" else breaks.get(n.tag, "") for n in p.iter()
        ).strip()
        for p in root.iter(f"{_WORD}p")
    ]
    paragraphs = list(filter(None, paragraphs))
    if "End of Document" not in paragraphs:
        yield Document("\n\n".join(paragraphs), {})
        return
    ends = [n for n, paragraph in enumerate(paragraphs) if paragraph == "End of Document"]
    for start, end in pairwise([-1, *ends]):
        yield _nexis_uni_article(paragraphs[start + 1 : end])


def _nexis_uni_article(lines: list[str]) -> Document:
    split = lines.index("Body") if "Body" in lines else len(lines)
    head, body = lines[:split], lines[split + 1 :]
    feet = (
        n for n, line in enumerate(body) if re.match(r"Load-Date:|(Classification|Graphic)$", line)
    )
    # The first article follows a cover page, so its title and source are found from its date.
    dated = [n for n, line in enumerate(head) if n >= 2 and _DATE.match(line)]
    meta = {}
    if dated:
        title, source, when = head[dated[-1] - 2 : dated[-1] + 1]
        meta = {"source": source, "date": _date_in(when), "title": title} | _fields(
            head[dated[-1] :]
        )
    return Document("\n\n".join(body[: next(feet, None)]), meta)
