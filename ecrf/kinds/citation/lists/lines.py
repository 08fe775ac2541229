"""What can be measured on one line of a list, without its neighbours."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ecrf.kinds.citation.lists.markers import LAST_NUMBERED, MARKER
from ecrf.kinds.citation.lists.shapes import Column, shape_columns
from ecrf.kinds.citation.lists.words import (
    DIVISION_WORDS,
    LINK_LABELS,
    LIST_HEADINGS,
    MARGIN_WORDS,
    PROSE_WORDS,
    SECTION_WORDS,
)
from ecrf.patterns import lazy

LIST_HEADING, SECTION_HEADING, DIVISION_HEADING = 1, 2, 3
PAGE_BREAK = 3  # as a gap: what stood between the two lines says nothing about them
WORD_EDGES = ".,:;()[]\"'“”‘’«»*_#"
_MEASURED = 400  # characters at each end of a very long line
_LINKS = ("http", "www.", "<http", "doi:", "DOI", "10.", "arXiv:")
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


def _is_link_labels(words: list[str]) -> bool:
    return 2 * sum(word.strip(WORD_EDGES) in LINK_LABELS for word in words) > len(words)


def measure(lines: list[Line], vocabulary: Mapping[str, int]) -> dict[str, Column]:
    """Columns of measurements. The vocabulary numbers common words, and word endings after a hyphen, from 1."""
    rows, bodies = [], []
    prints: dict[str, int] = {}  # the same for lines that differ only in a page number
    known = vocabulary.get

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
                body.startswith(_LINKS) or 2 * (length < 70 and _is_link_labels(words)),
                length < 100 and not MARGIN_WORDS.isdisjoint(body.lower().replace(":", " ").replace("[", " ").split()),
                word_id(words[0]),
                word_id(words[1]) if len(words) > 1 else 0,
                word_id(words[-1]),
                prints.setdefault(whole.strip("0123456789 "), len(prints)),
            )
        )
    columns = dict(zip(_COLUMNS, np.array(rows, np.int64).T, strict=True)) | shape_columns(bodies)
    for place in np.flatnonzero(columns["dated"] == 0).tolist():
        columns["dated"][place] = bool(_NO_DATE.search(bodies[place]))
    return columns
