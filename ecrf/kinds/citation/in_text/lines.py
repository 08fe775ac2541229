"""Measuring each line of a list by itself, without regard to its neighbours."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress, count, repeat
from operator import not_
from typing import NamedTuple

import numpy as np

from ecrf.kinds.citation.in_text._scanning import Scanner, WordTable
from ecrf.kinds.citation.in_text.markers import LAST_NUMBERED, MARKER
from ecrf.kinds.citation.in_text.shapes import COLON, OPEN_SQUARE, Column, classify_character, measure_shapes
from ecrf.kinds.citation.in_text.words import (
    DIVISION_WORDS,
    LINK_LABELS,
    LIST_HEADINGS,
    MARGIN_WORDS,
    PROSE_WORDS,
    SECTION_WORDS,
)
from ecrf.text.composing import compose
from ecrf.text.patterns import Substrings, lazy

LIST_HEADING, SECTION_HEADING, DIVISION_HEADING = 1, 2, 3
PAGE_BREAK = 3  # the value of `Line.gap` where the space above a line says nothing, as at the top of a page
EDGE_PUNCTUATION = ".,:;()[]\"'“”‘’«»*_#"
_MEASURED_CHARACTERS = 400  # at each end of a very long line
_LINK_PREFIXES = ("http", "www.", "<http", "doi:", "DOI", "10.", "arXiv:")
_LINK_LABEL = lazy("|".join(sorted(LINK_LABELS, key=lambda label: (-len(label), label))))
_ADDRESS_PART = lazy(r"https?:|www\.|doi:|\b10\.\d|^[^/]*+/.*[\w.][/.-]\w|\.(?:pdf|html?|php|aspx?|org|com)\b")
_CODE = lazy(r"\w[._-]\d|\d[._(-]\w|[^\W\d]\d")
_NO_DATE = lazy(r"\b(?:n\. ?d\.|s\. ?[df]\.|o\. ?J\.|no date|[Ii]n [Pp]ress|[Ff]orthcoming|to appear|im Druck)")
# The patterns are slow, so each is tried only where one of its signs occurs.
_LINK_STARTS = {start[:3].lower() for start in (*LINK_LABELS, *_LINK_PREFIXES)}  # None is shorter.
_SCHOLAR = Substrings("cholar", "CHOLAR")
_ADDRESS_SIGNS = Substrings(":", "/", "www.", "10.", ".pdf", ".htm", ".php", ".asp", ".org", ".com")
_NO_DATE_SIGNS = Substrings(".d.", ". d.", ".f.", ". f.", ".J.", ". J.", "no date", "ress", "coming", "appear", "Druck")
_SCANNER = Scanner(classify_character, EDGE_PUNCTUATION)
_PROSE, _MARGIN = WordTable(dict.fromkeys(PROSE_WORDS, 1)), WordTable(dict.fromkeys(MARGIN_WORDS, 1))


class Line(NamedTuple):
    """A line that is not blank."""

    number: int  # in its source, from 1
    text: str
    gap: int  # the number of blank lines above it, up to 2; or PAGE_BREAK


_make_line = partial(tuple.__new__, Line)  # twice as fast as the constructor


def nonblank_lines(numbered: Iterable[tuple[int, str]]) -> Iterator[Line]:
    """Yield the lines that are not blank, each noting the blank lines or the form feed above it."""
    gap = PAGE_BREAK
    for number, text in numbered:
        if "\f" in text:
            gap, text = PAGE_BREAK, text.lstrip("\f")
        if text.strip("\ufeff\u200b").strip():
            yield _make_line((number, text, gap))
            gap = 0
        elif gap < 2:
            gap += 1


def _classify_heading(body: str) -> int:
    """Return LIST_HEADING, SECTION_HEADING or DIVISION_HEADING if the line's words suggest one, or else 0."""
    phrase = body.lower().strip("#*_=-–—:：.[]【】 0123456789")
    if phrase in LIST_HEADINGS or phrase.replace(" ", "") in LIST_HEADINGS:
        return LIST_HEADING
    words = phrase.split(maxsplit=5)
    if words and words[0].strip(EDGE_PUNCTUATION) in SECTION_WORDS:
        return SECTION_HEADING
    is_division = len(words) <= 5 and not DIVISION_WORDS.isdisjoint(map(str.strip, words, repeat(EDGE_PUNCTUATION)))
    return DIVISION_HEADING if is_division else 0


def _classify_link(body: str) -> int:
    """Return 1 if the line starts with an address, 2 if it is all link labels, 3 if it is mostly those, or else 0."""
    if body.startswith(_LINK_PREFIXES):
        return 1
    lower = body.lower().lstrip("[(| ")
    if not _LINK_LABEL.match(lower) and "scholar" not in lower:
        return 0
    other_letters = sum(map(str.isalpha, _LINK_LABEL.sub("", lower)))  # labels often come with no space between them
    return 2 if not other_letters else 3 * (2 * other_letters < sum(map(str.isalpha, lower)))


def _has_address_part(word: str) -> bool:
    return _ADDRESS_SIGNS.occur_in(word) and bool(_ADDRESS_PART.search(word))


def _classify_address_end(word: str) -> int:
    """Classify a line's last word: 0 for no address, 1 for one that looks cut short, 2 if a stop ends it, else 3."""
    if not _has_address_part(word):
        return 0
    return 1 if word[-1] in "/-_=:?&(" or "/" not in word.replace("//", "") else 2 if word[-1] == "." else 3


def _classify_address_rest(word: str) -> int:
    """Return 2 if a first word that is not all letters looks much like the rest of an address, or else 1."""
    return 1 + ("/" in word or _has_address_part(word) or bool(_CODE.search(word)))


def _says_no_date(body: str) -> bool:
    return _NO_DATE_SIGNS.occur_in(body) and bool(_NO_DATE.search(body))


def _to_column(values: Iterable[int]) -> Column:
    return np.fromiter(values, np.int64)


def _measure_some(measure: Callable[[str], int], texts: list[str], wanted: Iterable[object]) -> Column:
    """Measure the wanted texts. The others get 0."""
    rows = list(compress(count(), wanted))
    column = np.zeros(len(texts), np.int64)
    column[rows] = [measure(texts[row]) for row in rows]
    return column


def _measure_starts(lines: list[Line]) -> tuple[dict[str, Column], list[str]]:
    """Measure the lines' indents, lengths and markers. Also return their bodies, which are what follows the marker."""
    texts = list(map(compose, map(str.rstrip, [line.text for line in lines])))
    bodies = list(map(str.lstrip, texts))
    length = _to_column(map(len, bodies))
    indent = _to_column(map(len, texts)) - length
    for row in np.flatnonzero(indent).tolist():
        indent[row] += 3 * texts[row].count("\t", 0, indent[row])
    for row in np.flatnonzero(length > 2 * _MEASURED_CHARACTERS).tolist():
        bodies[row] = bodies[row][:_MEASURED_CHARACTERS] + bodies[row][-_MEASURED_CHARACTERS:]
    first_rows: dict[str, int] = {}
    prints = _to_column(map(first_rows.setdefault, map(str.strip, bodies, repeat("0123456789 ")), count()))
    forms, numbers, reaches = np.zeros((3, len(lines)), np.int64)
    markers = list(map(MARKER.match, bodies))
    for row, marker in zip(compress(count(), markers), filter(None, markers), strict=True):
        forms[row] = form = marker.lastindex or 0
        numbers[row] = int(marker[form]) if form <= LAST_NUMBERED else 0
        reaches[row], bodies[row] = bodies[row].find(" "), bodies[row][marker.end() :]
    columns = {
        "gap": _to_column([line.gap for line in lines]),
        "indent": indent,  # in spaces; a tab counts as four
        "length": length + indent,
        "marker": forms,  # its group in MARKER, or 0
        "count": numbers,  # the marker's number, or 0
        "reach": reaches,  # the length of the first word, which decides whether it would have fitted on the line above
        "print": prints,  # a fingerprint, shared by lines that differ only in a page number
    }
    return columns, bodies


def measure_lines(lines: list[Line], vocabulary: WordTable) -> dict[str, Column]:
    """Measure the lines. The shipped models hold hashes of the columns' names. An address is a URL or a DOI.

    `vocabulary` numbers common words, and common word endings written as "-ing", from 1.
    """
    columns, bodies = _measure_starts(lines)
    scanned = _SCANNER.read("\n".join([*map(str.replace, bodies, repeat("\n"), repeat(" ")), ""]))
    columns |= measure_shapes(scanned)
    # "n.d." and "in press" count as dates.
    columns["dated"] |= _measure_some(_says_no_date, bodies, (columns["dated"] == 0).tolist())
    length = columns["length"] - columns["indent"]
    first, second, last = scanned.find_words()
    is_one_word = second[:, 0] == second[:, 1]
    firsts, lasts = list(map(str.rstrip, scanned.spell(first), repeat(".,"))), scanned.spell(last)
    may_link = [body.lstrip("[(| ")[:3].lower() in _LINK_STARTS or _SCHOLAR.occur_in(body) for body in bodies]
    margin_words = scanned.count_words(_MARGIN, length < 100, lower=True, separators=1 << COLON | 1 << OPEN_SQUARE)
    return columns | {
        "reach": np.where(columns["marker"], columns["reach"], first[:, 1] - first[:, 0]),
        "heading": _measure_some(_classify_heading, bodies, (length < 70).tolist()),
        "margin": np.minimum(margin_words, 1),
        "prose": scanned.count_words(_PROSE, wanted=True),
        "link": _measure_some(_classify_link, bodies, may_link),
        "address": _measure_some(_classify_address_end, lasts, map(_ADDRESS_SIGNS.occur_in, lasts)),
        "solid": _measure_some(_classify_address_rest, firsts, map(not_, map(str.isalpha, firsts))) + 3 * is_one_word,
        "first": scanned.number_words(first, vocabulary),
        "second": scanned.number_words(second, vocabulary) * ~is_one_word,
        "last": scanned.number_words(last, vocabulary),
    }
