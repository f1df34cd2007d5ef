"""An article of a ProQuest text export: a title, then labelled fields in any order."""

import re
from itertools import takewhile

from embedlab.text.documents import Document

KEPT = {
    "Publication title": "source",
    "Publication date": "date",
    "Author": "author",
    "Section": "section",
}
# A list, since a paragraph of the article may open with a word and a colon too.
_FIELD = re.compile(
    r"(Publication [a-z ]+|Author|Section|Title|Subjects?|Location|People|Company / organization|"
    r"Identifier / keyword|Business indexing term|Classification|Credit|Illustration|Links|Pages|"
    r"First page|Volume|Issue|Publisher|(Place|Country|Language) of publication|e?-?ISSN|CODEN|URL|"
    r"Source type|Document [A-Za-z]+|ProQuest document ID|Copyright|Last updated|Database): "
)


def proquest_article(paragraphs: list[str]) -> Document | None:
    start = next((n for n, p in enumerate(paragraphs) if p.startswith("Full text:")), None)
    if start is None or paragraphs[start].startswith("Full text: Not available"):
        return None
    body = [
        paragraphs[start].removeprefix("Full text:"),
        *takewhile(lambda p: not _FIELD.match(p), paragraphs[start + 1 :]),
    ]
    fields = (p.partition(": ") for p in paragraphs[1:start] + paragraphs[start + len(body) :])
    meta = {KEPT[label]: value for label, _, value in fields if label in KEPT}
    text = re.split(r"\b(?:CREDIT|CAPTION\S*):", "\n\n".join(body))[0]
    return Document(text.strip(), {"title": paragraphs[0]} | meta)
