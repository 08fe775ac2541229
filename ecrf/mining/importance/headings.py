"""Finds where a title, or a line beside it, repeats the value of a row of the data sheet.

"Jane Roe" and "Paperback" under a book's title have no name and no unit, so they are seldom found as tuples. The rows
that they repeat are found, and this module shows that the page makes those rows prominent.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from ecrf.mining.candidates.elements import CHROME, CONTROL, LINK
from ecrf.mining.candidates.outline import PageText
from ecrf.mining.candidates.words import UNSPACED, stems

Words = tuple[str, ...]

_MAX_BYLINES = 8
_MAX_BYLINE_CHARACTERS = 200
_MAX_PATH_PIECES = 6
_MAX_OCCURRENCES = 24  # of a word, that are indexed; this keeps the time linear in the number of pages
_SEPARATOR = re.compile(r"[,:](?!\d)|[;|·•()\[\]，、【】]|\s[-–—/+]\s")


class Clause(NamedTuple):
    """A part of a title or byline, between two separators. A byline is a short line just under or over the title."""

    page: int
    line: int  # as in `Piece.line`; -1 for the title
    distance: int  # in lines from the title
    start: int  # its words are start:end of its line's
    end: int


class Echo(NamedTuple):
    """An occurrence of some words in a title or byline."""

    clause: Clause  # in which it starts
    line_words: Words
    start: int


@lru_cache(maxsize=1 << 14)
def split_stems(text: str) -> Words:
    """Return the stems of a text. In a script without spaces, each character is one."""
    if not UNSPACED.search(text):
        return stems(text)
    return stems(UNSPACED.sub(r" \g<0> ", text))


def split_clauses(text: str) -> list[Words]:
    """Return the stems of each part of a text between its separators."""
    return [words for part in _SEPARATOR.split(text) if (words := split_stems(part))]


class Headings:
    """An index of the words in the titles and bylines of a product's pages."""

    def __init__(self, pages: Sequence[PageText], row_lines: Set[tuple[int, int]]) -> None:
        """Index the pages. `row_lines` has the page and line of each row of a data sheet, which is no byline."""
        self._occurrences: defaultdict[tuple[int | None, str], list[tuple[Clause, Words, int]]] = defaultdict(list)
        self._words: set[str] = set()
        for number, page in enumerate(pages):
            self._add(page.title, Clause(number, -1, 0, 0, 0))
        for number, page in enumerate(pages):
            for text, clause in _find_bylines(page, number):
                if (number, clause.line) not in row_lines:
                    self._add(text, clause)

    def _add(self, text: str, place: Clause) -> None:
        parts = split_clauses(text)
        words, start = tuple(word for part in parts for word in part), 0
        self._words.update(words)
        for part in parts:
            clause = place._replace(start=start, end=start + len(part))
            for position, word in enumerate(part, start):
                for page in (place.page, None):
                    if len(occurrences := self._occurrences[page, word]) < _MAX_OCCURRENCES:
                        occurrences.append((clause, words, position))
            start = clause.end

    def has_any(self, words: Words) -> bool:
        """Return whether some heading has one of the words."""
        return not self._words.isdisjoint(words)

    def find(self, words: Words, page: int, own_line: int) -> Echo | None:
        """Return the most prominent occurrence of the words, on this page if it has one, other than in `own_line`."""
        if words and words[0] in self._words:
            for key in (page, None):
                for clause, line_words, start in self._occurrences.get((key, words[0]), ()):
                    if line_words[start : start + len(words)] == words and clause[:2] != (page, own_line):
                        return Echo(clause, line_words, start)
        return None


def find_path_words(page: PageText) -> set[str]:
    """Return the words of the links just over the title, which usually lead to the product's category and brand."""
    above = page.pieces[max(page.title_pieces.start - _MAX_PATH_PIECES, 0) : page.title_pieces.start]
    links = (piece.text for piece in above if piece.marks & LINK and len(piece.text) < 0.6 * len(page.title) + 20)
    return {word for text in links for word in split_stems(text)}


def _repeats_title(text: str, page: PageText) -> bool:
    words, title = split_stems(text), split_stems(page.title)
    return text in page.title or (len(words) > 3 and sum(word in title for word in words) > 0.7 * len(words))


def _find_bylines(page: PageText, number: int) -> Iterator[tuple[str, Clause]]:
    """Yield the text and place of the first short lines under the title, and of the one over it."""
    if not (title := page.title_pieces):
        return
    following = page.pieces[title.stop : title.stop + 4 * _MAX_BYLINES]
    for distance, (line, group) in enumerate(islice(groupby(following, lambda piece: piece.line), _MAX_BYLINES), 1):
        pieces = list(group)
        text = "; ".join(piece.text for piece in pieces)
        if (
            len(text) <= _MAX_BYLINE_CHARACTERS
            and not pieces[0].marks & (CHROME | CONTROL)
            and not _repeats_title(text, page)
        ):
            yield text, Clause(number, line, distance, 0, 0)
    if title.start:
        above = page.pieces[title.start - 1]
        # A link over the title is usually the last step of the path to the product's category.
        if len(above.text) <= _MAX_BYLINE_CHARACTERS and not above.marks & (CHROME | CONTROL | LINK):
            yield above.text, Clause(number, above.line, 2, 0, 0)
