"""Bytes to text."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import chardet

SAMPLE_BYTES = 1 << 18
# Formats that people bring and embedlab does not read, by their first bytes.
FOREIGN = {
    rb"RD[XAB][23]\n|X\n\0\0\0": "an R data file. In R, save the table with write.csv",
    rb"\xd0\xcf\x11\xe0": "an old or locked Office file. Save it as .xlsx or .docx, with no password",
    rb"\{\\rtf": "rich text (RTF). Save it as plain text or .docx",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": "HTML or XML. Save its text as .txt or .csv",
}


def encoding_of(data: bytes, declared: str | None = None) -> str:
    # chardet, since charset-normalizer misreads short Western lists: "soufflé" came out as Chinese.
    era = chardet.EncodingEra.MODERN_WEB
    size = len(data) + 1
    name = (
        declared
        or chardet.detect(data, encoding_era=era, prefer_superset=True, max_bytes=size)["encoding"]
    )
    try:
        return codecs.lookup(name or "utf-8").name
    except LookupError:
        raise ValueError(f"There is no encoding {name!r}. Try 'utf-8' or 'cp1252'.") from None


def refuse_foreign(name: str, start: bytes) -> None:
    for signature, what in FOREIGN.items():
        if re.match(signature, start):
            raise ValueError(f"{name} is {what}.")


class TextFile:
    """A file of any size. Its encoding is found once, and `notes` names any that is not UTF-8."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        with path.open("rb") as file:
            refuse_foreign(path.name, sample := file.read(SAMPLE_BYTES))
            # Only what is not ASCII can tell encodings apart.
            while (sample := sample + file.readline(SAMPLE_BYTES)).isascii() and file.peek(1):
                sample = file.read(SAMPLE_BYTES)
        self.path = path
        self.encoding = encoding_of(sample, encoding).removesuffix("-sig")
        self.notes = (
            [] if sample.isascii() or self.encoding == "utf-8" else [f"decoded as {self.encoding}"]
        )

    def lines(self, longest: int) -> Iterator[str]:
        with self.path.open(encoding=self.encoding) as file:
            try:
                for number, line in enumerate(iter(lambda: file.readline(longest), "")):
                    if len(line) == longest:
                        raise ValueError(
                            f"{self.path.name}: A line must be under {longest:,} characters."
                        )
                    yield line if number else line.removeprefix("\ufeff")
            except UnicodeError:
                raise ValueError(
                    f"{self.path.name} is not text in the encoding {self.encoding}. Name the right one, "
                    "as in encoding='cp1252', or save it as UTF-8."
                ) from None
