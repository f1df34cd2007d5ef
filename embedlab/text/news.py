"""Exports of LexisNexis, Nexis Uni and ProQuest. The text is an article's body alone."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, dropwhile, pairwise

from embedlab.text.documents import Document, Items, Reading, Skipped
from embedlab.text.proquest import proquest_article

_OPENING = re.compile(r"(?i)\s*(\d+ of \d+ DOCUMENTS?|(Dokument|Document) \d+ (von|of) \d+)\s*$")
_RULE = re.compile(r"_{20,}\s*$")
# Layouts that are known by a line of theirs, but whose parts cannot be told apart.
_REFUSED = {
    r"(?i)\s*(Document[oi]? \d+ (de|di|sur|van) \d+|\d+ (de|di|sur|van) \d+ DOCUMENT\w*)\s*$": "LexisNexis",
    r"(Ende des Dokuments|Fin du document|Fin del documento|Einde van document)\s*$": "Nexis Uni",
    r"Document [A-Za-z0-9]{25}\s*$": "Factiva",
}
_HEAD = re.compile(r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|HEADLINE):")
_FOOT = re.compile(
    r"(LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|JOURNAL-CODE|GRAPHIC|URL|DOCUMENT-TYPE|TYPE|SUBJECT|TICKER|"
    r"CORRECTION(-DATE)?|GEOGRAPHIC|PERSON|COMPANY|ORGANIZATION|INDUSTRY|COUNTRY|STATE|CITY|NOTES):|Copyright "
)
_DATE = re.compile(r"[^\W\d]+\.? \d{1,2}, \d{4}|\d{1,2}\.? [^\W\d]+,? \d{4}|[^\W\d]+,? \d{4}\s*$")

Article = Callable[[list[str]], Document | None]


def from_text(name: str, head: list[str], lines: Iterable[str], reading: Reading) -> Items | None:
    """None if it is no export."""
    _refuse_others(name, head)
    if any(map(_OPENING.match, head)):
        return _articles(name, "LexisNexis", _parts(lines, _OPENING), _lexisnexis_article, reading)
    if any(map(_RULE.match, head)) and any(
        line.startswith(("Full text:", "ProQuest document")) for line in head
    ):
        # The last part is a notice, and the first may be a list of contents.
        parts = (
            part
            for part in _parts(lines, _RULE)
            if any(p.startswith(("ProQuest document", "Full text:")) for p in part)
        )
        return _articles(name, "ProQuest", parts, proquest_article, reading)
    return None


def from_word(name: str, paragraphs: list[str], reading: Reading) -> Items | None:
    _refuse_others(name, paragraphs)
    if not (
        ends := [n for n, paragraph in enumerate(paragraphs) if paragraph == "End of Document"]
    ):
        return from_text(name, paragraphs[:300], (f"{p}\n\n" for p in paragraphs), reading)
    parts = (paragraphs[start + 1 : end] for start, end in pairwise([-1, *ends]))
    return _articles(name, "Nexis Uni", parts, _nexis_uni_article, reading)


def _refuse_others(name: str, lines: list[str]) -> None:
    for pattern, layout in _REFUSED.items():
        if any(map(re.compile(pattern).match, lines)):
            raise _unknown_layout(name, layout)


def _unknown_layout(name: str, layout: str) -> ValueError:
    return ValueError(
        f"{name} is a {layout} export, in a layout whose articles embedlab cannot tell from their "
        "labels. Export the full texts with the site set to English, or as a spreadsheet."
    )


def _parts(lines: Iterable[str], border: re.Pattern) -> Iterator[list[str]]:
    """The paragraphs after each border."""
    part: list[str] = []
    for line in chain(dropwhile(lambda line: not border.match(line), lines), [None]):
        if line is not None and not border.match(line):
            part.append(line)
        elif paragraphs := [
            " ".join(p.split()) for p in re.split(r"\n\s*\n", "".join(part)) if p.strip()
        ]:
            yield paragraphs
            part = []


def _articles(
    name: str, layout: str, parts: Iterable[list[str]], parse: Article, reading: Reading
) -> Items:
    reading.note(f"the bodies of a {layout} export")
    lacking = 0
    read = False
    for article in map(parse, parts):
        lacking = lacking + (article is None)
        read = read or article is not None
        yield from [article] if article else []
    if not read:
        raise _unknown_layout(name, layout)
    yield from [Skipped(f"an article of {name} has no full text", fault=True)] * lacking


def _meta(title: str, source: str, when: str, labelled: Iterable[str]) -> dict[str, str]:
    fields = (re.match(r"(?i)(byline|section|headline):\s*(.*)", line) for line in labelled)
    meta = {match[1].lower(): match[2] for match in fields if match}
    date = match[0] if (match := _DATE.search(when)) else when
    return {"source": source, "date": date, "title": meta.pop("headline", title)} | meta


def _lexisnexis_article(paragraphs: list[str]) -> Document | None:
    """In either layout: with the labels HEADLINE and BODY, or without."""
    source, when, *rest = [*dropwhile(lambda p: p.startswith("Copyright "), paragraphs), "", ""]
    rest = list(filter(None, rest))
    start = max(
        (n + 1 for n, paragraph in enumerate(rest[:8]) if _HEAD.match(paragraph)), default=1
    )
    start = next(
        (n for n, paragraph in enumerate(rest[:15]) if paragraph.startswith("BODY:")), start
    )
    # From the end, since "SUBJECT:" may also open a paragraph of the article.
    end = next((n for n in range(start, len(rest)) if rest[n].startswith("LOAD-DATE:")), len(rest))
    for n in range(end - 1, start - 1, -1):
        if _FOOT.match(rest[n]):
            end = n
        elif not re.match(r"[A-Z][A-Z-]+:", rest[n]):
            break
    if not (body := "\n\n".join(rest[start:end]).removeprefix("BODY:").strip()):
        return None
    return Document(
        body, _meta("" if _HEAD.match(rest[0]) else rest[0], source, when, rest[:start])
    )


def _nexis_uni_article(lines: list[str]) -> Document | None:
    if "Body" not in lines:
        return None
    head = [line for line in lines[: lines.index("Body")] if line != "Correction Appended"]
    body = lines[lines.index("Body") + 1 :]
    feet = (
        n
        for n, line in enumerate(body)
        if re.match(r"Load-Date:|(Classification|Graphic|Correction|Notes)$", line)
    )
    # The first article follows a cover page, so its title and source are found from its date.
    dated = [
        n
        for n, line in enumerate(head)
        if n >= 2 and _DATE.match(line) and not line.startswith("Copyright")
    ]
    meta = (
        _meta(head[dated[-1] - 2], head[dated[-1] - 1], head[dated[-1]], head[dated[-1] :])
        if dated
        else {}
    )
    return Document("\n\n".join(body[: next(feet, None)]), meta)
