"""The text of Word files and PDFs."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from embedlab.data.encoding import LONGEST_TEXT
from embedlab.data.source import reporting_damage

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_WORD}{tag}": " " for tag in ("br", "tab", "cr")}
_MARKS |= {f"{_WORD}noBreakHyphen": "-", f"{_WORD}p": "\n"}


def docx_paragraphs(path: Path) -> list[str]:
    """Give them as they stand with tracked changes accepted."""
    with reporting_damage(path.name), zipfile.ZipFile(path) as archive:
        if "word/document.xml" not in archive.namelist():
            raise ValueError(f"{path.name} is not a Word document.")
        if archive.getinfo("word/document.xml").file_size > LONGEST_TEXT:
            raise ValueError(f"{path.name} unpacks to over {LONGEST_TEXT // 10**6} MB.")
        try:
            root = ElementTree.fromstring(archive.read("word/document.xml"))
        except ElementTree.ParseError as error:
            raise ValueError(f"{path.name} is damaged ({error}).") from None
    # Moved text is kept in both places, and a text box in two versions.
    for copy in [*root.iter(f"{_WORD}moveFrom"), *root.iterfind(".//{*}Fallback")]:
        copy.clear()
    text = "".join(
        n.text or "" if n.tag == f"{_WORD}t" else _MARKS.get(n.tag, "") for n in root.iter()
    )
    return list(filter(None, map(str.strip, text.split("\n"))))


def pdf_lines(path: Path) -> list[str]:
    """Give the lines, with an empty one after each page."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as pdf:
            text = "\n\n".join(page.get_textpage().get_text_bounded() for page in pdf)
    except pypdfium2.PdfiumError as error:
        raise ValueError(f"{path.name} cannot be read as a PDF: {error}") from None
    if not text.strip():
        raise ValueError(f"{path.name} is a scan, with no text in it. Run it through OCR first.")
    # These mark a word that was split at the end of a line.
    return [f"{line}\n" for line in re.sub("[\x02\ufffe]", "", text).splitlines()]
