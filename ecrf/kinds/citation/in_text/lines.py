"""What can be measured on one line of a list, without its neighbours."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ecrf.kinds.citation.in_text.markers import LAST_NUMBERED, MARKER
from ecrf.kinds.citation.in_text.shapes import Column, shape_columns
from ecrf.kinds.citation.in_text.words import (
    DIVISION_WORDS,
    LINK_LABELS,
    LIST_HEADINGS,
    MARGIN_WORDS,
    PROSE_WORDS,
    SECTION_WORDS,
)
from ecrf.text.patterns import lazy

LIST_HEADING, SECTION_HEADING, DIVISION_HEADING = 1, 2, 3
PAGE_BREAK = 3  # as a gap: what stood between the two lines says nothing about them
WORD_EDGES = ".,:;()[]\"'“”‘’«»*_#"
_MEASURED = 400  # characters at each end of a very long line
_LINKS = ("http", "www.", "<http", "doi:", "DOI", "10.", "arXiv:")
_LINK_LABEL = lazy("|".join(sorted(LINK_LABELS, key=lambda label: (-len(label), label))))
_ADDRESS_PART = lazy(r"https?:|www\.|doi:|\b10\.\d|^[^/]*+/.*[\w.][/.-]\w|\.(?:pdf|html?|php|aspx?|org|com)\b")
_CODE = lazy(r"\w[._-]\d|\d[._(-]\w|[^\W\d]\d")
_NO_DATE = lazy(r"\b(?:n\. ?d\.|s\. ?[df]\.|o\. ?J\.|no date|[Ii]n [Pp]ress|[Ff]orthcoming|to appear|im Druck)")
_COLUMNS = (
    "gap",
    "indent",
    "length",
    "reach",
    "marker",
    "count",
    "heading",
    "prose",
    "link",
    "address",
    "solid",
    "margin",
    "first",
    "second",
    "last",
    "print",
)


class Line(NamedTuple):
    """A line that is not blank."""

    number: int  # in its source, from 1
    text: str
    gap: int  # blank lines above it, up to 2, or PAGE_BREAK


def printed_lines(numbered: Iterable[tuple[int, str]]) -> Iterator[Line]:
    """Leave out blank lines, and note them and form feeds on the line that follows."""
    gap = PAGE_BREAK
    for number, text in numbered:
        if "\f" in text:
            gap, text = PAGE_BREAK, text.lstrip("\f")
        if text.strip("\ufeff\u200b").strip():
            yield Line(number, text, gap)
            gap = 0
        elif gap < 2:
            gap += 1


def _heading(body: str) -> int:
    phrase = body.lower().strip("#*_=-–—:：.[]【】 0123456789")
    if phrase in LIST_HEADINGS or phrase.replace(" ", "") in LIST_HEADINGS:
        return LIST_HEADING
    words = [word.strip(WORD_EDGES) for word in phrase.split()]
    if words and words[0] in SECTION_WORDS:
        return SECTION_HEADING
    return 0 if len(words) > 5 or DIVISION_WORDS.isdisjoint(words) else DIVISION_HEADING


def _link(body: str) -> int:
    """1 if the line starts with an address; 2 if it is all a publisher's link labels, and 3 if it is mostly."""
    if body.startswith(_LINKS):
        return 1
    lower = body.lower().lstrip("[(| ")
    if not _LINK_LABEL.match(lower) and "scholar" not in lower:
        return 0
    others = sum(map(str.isalpha, _LINK_LABEL.sub("", lower)))  # labels often come with no space between them
    return 2 if not others else 3 * (2 * others < sum(map(str.isalpha, lower)))


def _address(word: str) -> int:
    """For a line's last word that is part of an address: 1 if it looks cut short, 2 if a stop ends it, else 3."""
    if not _ADDRESS_PART.search(word):
        return 0
    return 1 if word[-1] in "/-_=:?&(" or "/" not in word.replace("//", "") else 2 if word[-1] == "." else 3


def _solid(words: list[str]) -> int:
    """How much a line's first word looks like the rest of an address, from 0 to 2; 3 more if it stands alone."""
    word = words[0].rstrip(".,")
    marks = 0 if word.isalpha() else 1 + ("/" in word or bool(_ADDRESS_PART.search(word) or _CODE.search(word)))
    return marks + 3 * (len(words) == 1)


def measure(lines: list[Line], vocabulary: Mapping[str, int]) -> dict[str, Column]:
    """Columns of measurements. The vocabulary numbers common words, and word endings after a hyphen, from 1."""
    rows, bodies = [], []
    prints: dict[str, int] = {}  # the same for lines that differ only in a page number
    known = vocabulary.get

    @cache
    def word_id(word: str) -> int:
        word = word.strip(WORD_EDGES).lower()
        return known(word) or known("-" + word[-3:], 0)

    for _, text, gap in lines:
        text = text.rstrip()
        body = text.lstrip()
        indent = len(text) - len(body)
        length = len(body)
        if indent:
            indent += 3 * text.count("\t", 0, indent)
        if length > 2 * _MEASURED:
            body = body[:_MEASURED] + body[-_MEASURED:]
        form = count = 0
        whole = body
        if marker := MARKER.match(body):
            form = marker.lastindex or 0
            count = int(marker[form]) if form <= LAST_NUMBERED else 0
            body = body[marker.end() :]
        words = body.split() or [""]
        bodies.append(body.replace("\n", " "))
        rows.append(
            (
                gap,
                indent,
                length + indent,
                len(words[0]) if not form else whole.find(" "),
                form,
                count,
                _heading(body) if length < 70 else 0,
                len(PROSE_WORDS.intersection(words)),
                _link(body),
                _address(words[-1]),
                _solid(words),
                length < 100 and not MARGIN_WORDS.isdisjoint(body.lower().replace(":", " ").replace("[", " ").split()),
                word_id(words[0]),
                word_id(words[1]) if len(words) > 1 else 0,
                word_id(words[-1]),
                prints.setdefault(whole.strip("0123456789 "), len(prints)),
            )
        )
    table = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, len(_COLUMNS))
    columns = dict(zip(_COLUMNS, table.T.copy(), strict=True)) | shape_columns(bodies)
    for place in np.flatnonzero(columns["dated"] == 0).tolist():
        columns["dated"][place] = bool(_NO_DATE.search(bodies[place]))
    return columns
