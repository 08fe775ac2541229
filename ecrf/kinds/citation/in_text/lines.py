"""Measuring each line of a list by itself, without regard to its neighbours."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from ecrf.kinds.citation.in_text.markers import LAST_NUMBERED, MARKER
from ecrf.kinds.citation.in_text.shapes import Column, measure_shapes
from ecrf.kinds.citation.in_text.words import (
    DIVISION_WORDS,
    LINK_LABELS,
    LIST_HEADINGS,
    MARGIN_WORDS,
    PROSE_WORDS,
    SECTION_WORDS,
)
from ecrf.text.composing import compose
from ecrf.text.patterns import lazy

LIST_HEADING, SECTION_HEADING, DIVISION_HEADING = 1, 2, 3
PAGE_BREAK = 3  # the value of `Line.gap` where the space above a line says nothing, as at the top of a page
EDGE_PUNCTUATION = ".,:;()[]\"'“”‘’«»*_#"
_MEASURED_CHARACTERS = 400  # at each end of a very long line
_LINK_PREFIXES = ("http", "www.", "<http", "doi:", "DOI", "10.", "arXiv:")
_LINK_LABEL = lazy("|".join(sorted(LINK_LABELS, key=lambda label: (-len(label), label))))
_LINK_LABEL_STARTS = {label[:3] for label in LINK_LABELS}  # None is shorter.
_ADDRESS_PART = lazy(r"https?:|www\.|doi:|\b10\.\d|^[^/]*+/.*[\w.][/.-]\w|\.(?:pdf|html?|php|aspx?|org|com)\b")
_CODE = lazy(r"\w[._-]\d|\d[._(-]\w|[^\W\d]\d")
_NO_DATE = lazy(r"\b(?:n\. ?d\.|s\. ?[df]\.|o\. ?J\.|no date|[Ii]n [Pp]ress|[Ff]orthcoming|to appear|im Druck)")
# The shipped models hold hashes of these names. An address is a URL or a DOI.
_COLUMNS = (
    "gap",  # as in `Line`
    "indent",  # in spaces; a tab counts as four
    "length",  # with the indent
    "reach",  # the length of the first word, which decides whether it would have fitted on the line above
    "marker",  # the form of the marker, which is its group in MARKER, or 0
    "count",  # the marker's number, or 0
    "heading",
    "prose",  # the number of distinct PROSE_WORDS
    "link",
    "address",  # whether and how the line ends in an address
    "solid",  # how much the line starts like the rest of an address
    "margin",  # whether the line is short and has one of MARGIN_WORDS
    "first",  # the vocabulary's ids of the first, second and last word
    "second",
    "last",
    "print",  # a fingerprint, shared by lines that differ only in a page number
)


class Line(NamedTuple):
    """A line that is not blank."""

    number: int  # in its source, from 1
    text: str
    gap: int  # the number of blank lines above it, up to 2; or PAGE_BREAK


def nonblank_lines(numbered: Iterable[tuple[int, str]]) -> Iterator[Line]:
    """Yield the lines that are not blank, each noting the blank lines or the form feed above it."""
    gap = PAGE_BREAK
    for number, text in numbered:
        if "\f" in text:
            gap, text = PAGE_BREAK, text.lstrip("\f")
        if text.strip("\ufeff\u200b").strip():
            yield Line(number, text, gap)
            gap = 0
        elif gap < 2:
            gap += 1


def _classify_heading(body: str) -> int:
    """Return LIST_HEADING, SECTION_HEADING or DIVISION_HEADING if the line's words suggest one, or else 0."""
    phrase = body.lower().strip("#*_=-–—:：.[]【】 0123456789")
    if phrase in LIST_HEADINGS or phrase.replace(" ", "") in LIST_HEADINGS:
        return LIST_HEADING
    words = [word.strip(EDGE_PUNCTUATION) for word in phrase.split()]
    if words and words[0] in SECTION_WORDS:
        return SECTION_HEADING
    return 0 if len(words) > 5 or DIVISION_WORDS.isdisjoint(words) else DIVISION_HEADING


def _classify_link(body: str) -> int:
    """Return 1 if the line starts with an address, 2 if it is all link labels, 3 if it is mostly those, or else 0."""
    if body.startswith(_LINK_PREFIXES):
        return 1
    lower = body.lower().lstrip("[(| ")
    if not (lower[:3] in _LINK_LABEL_STARTS and _LINK_LABEL.match(lower)) and "scholar" not in lower:
        return 0
    other_letters = sum(map(str.isalpha, _LINK_LABEL.sub("", lower)))  # labels often come with no space between them
    return 2 if not other_letters else 3 * (2 * other_letters < sum(map(str.isalpha, lower)))


def _has_address_part(word: str) -> bool:
    # Most words have none of the marks that the pattern needs, and the search is slow.
    return ("." in word[:-1] or ":" in word or "/" in word or "www" in word) and bool(_ADDRESS_PART.search(word))


def _classify_address_end(word: str) -> int:
    """Classify a line's last word: 0 for no address, 1 for one that looks cut short, 2 if a stop ends it, else 3."""
    if not _has_address_part(word):
        return 0
    return 1 if word[-1] in "/-_=:?&(" or "/" not in word.replace("//", "") else 2 if word[-1] == "." else 3


def _classify_address_rest(words: list[str]) -> int:
    """Score from 0 to 2 how much a line's first word looks like the rest of an address. Add 3 if it stands alone."""
    word = words[0].rstrip(".,")
    score = 0 if word.isalpha() else 1 + ("/" in word or _has_address_part(word) or bool(_CODE.search(word)))
    return score + 3 * (len(words) == 1)


def measure_lines(lines: list[Line], vocabulary: Mapping[str, int]) -> dict[str, Column]:
    """Measure the lines, giving the columns in `_COLUMNS` and those of `shapes.measure_shapes`.

    `vocabulary` numbers common words, and common word endings written as "-ing", from 1.
    """
    rows, bodies = [], []
    fingerprints: dict[str, int] = {}
    look_up = vocabulary.get

    def word_id(word: str) -> int:
        word = word.strip(EDGE_PUNCTUATION).lower()
        return look_up(word) or look_up("-" + word[-3:], 0)

    for _, text, gap in lines:
        text = compose(text.rstrip())
        body = text.lstrip()
        indent = len(text) - len(body)
        length = len(body)
        if indent:
            indent += 3 * text.count("\t", 0, indent)
        if length > 2 * _MEASURED_CHARACTERS:
            body = body[:_MEASURED_CHARACTERS] + body[-_MEASURED_CHARACTERS:]
        form = count = 0
        with_marker = body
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
                len(words[0]) if not form else with_marker.find(" "),
                form,
                count,
                _classify_heading(body) if length < 70 else 0,
                len(PROSE_WORDS.intersection(words)),
                _classify_link(body),
                _classify_address_end(words[-1]),
                _classify_address_rest(words),
                length < 100 and not MARGIN_WORDS.isdisjoint(body.lower().replace(":", " ").replace("[", " ").split()),
                word_id(words[0]),
                word_id(words[1]) if len(words) > 1 else 0,
                word_id(words[-1]),
                fingerprints.setdefault(with_marker.strip("0123456789 "), len(fingerprints)),
            )
        )
    table = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, len(_COLUMNS))
    columns = dict(zip(_COLUMNS, table.T.copy(), strict=True)) | measure_shapes(bodies)
    # "n.d." and "in press" count as dates.
    for index in np.flatnonzero(columns["dated"] == 0).tolist():
        columns["dated"][index] = bool(_NO_DATE.search(bodies[index]))
    return columns
