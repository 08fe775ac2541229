"""Reads footnote marks such as "1,2*", "a" and "†".

Most are known by their label or by being raised, and are masked in the page. In plain text, they are known by shape.
"""

import unicodedata

from ecrf.kinds.header.record.page import MASK, SYMBOLS, HeaderPage
from ecrf.text.patterns import lazy

Marks = frozenset[str]

_MAX_LIST_LENGTH = 60  # characters in a list of marks
# A range such as "1-3", a number, letters, or a symbol with its repeats.
_MARK = lazy(r"(\d{1,2})[-–−](\d{1,2})(?!\d)|\d+|¤[a-z]\b|[^\W\d_]+|([^\w\s,;:.()\[\]{}·•&–−-])\3*")
_SYMBOL_VARIANTS = str.maketrans("∗⁎＊∥", "***‖")
_ONE_MARK = rf"(?:[{MASK}{SYMBOLS}]|(?<!\d)\d{{1,2}}(?!\d)|(?<![^\W\d_])[a-h](?![^\W\d_]|['’.]))"
# The list of marks after a name, and that before one. The long gap is an ORCID, which `HeaderPage` has blanked.
_TRAILING_MARKS = lazy(rf"(?:(?:[ \t,(\[–-]{{0,3}}| {{19,22}},?){_ONE_MARK}[)\]]?)+")
_LEADING_MARKS = lazy(
    rf"(?:(?:{_ONE_MARK}|(?<!\w)[a-h](?=[A-Z]|$))[ ,]{{0,2}}){{1,{_MAX_LIST_LENGTH}}}+[.)\]:]?\s*+(?:[Tt]he )?$"
)


def read_marks(text: str) -> Marks:
    """Split a list into its marks: "1-3,a*†" has six, and "**" is one."""
    marks: set[str] = set()
    for match in _MARK.finditer(unicodedata.normalize("NFKC", text).translate(_SYMBOL_VARIANTS)):
        if match[1]:
            marks.update(map(str, range(int(match[1]), int(match[2]) + 1)))
        elif match[0].lower() not in ("and", "the", "id"):
            marks.add(match[0])
    return frozenset(marks)


def _read_marks_between(page: HeaderPage, start: int, end: int) -> Marks:
    """Read the marks in a stretch of the page, leaving out any ORCID."""
    pairs = zip(page.text[start:end], page.masked[start:end], strict=True)
    return read_marks("".join(printed if masked == MASK else masked for printed, masked in pairs))


def read_marks_after(page: HeaderPage, position: int, limit: int) -> Marks:
    """Return the marks that follow `position` on its line, up to `limit`."""
    match = _TRAILING_MARKS.match(page.masked[position : min(limit, position + _MAX_LIST_LENGTH)])
    return _read_marks_between(page, position, position + match.end()) if match else frozenset()


def read_marks_before(page: HeaderPage, position: int, limit: int) -> Marks:
    """Return the marks that end at `position`, looking back no further than `limit`."""
    match = _LEADING_MARKS.search(page.masked, max(limit, position - _MAX_LIST_LENGTH), position)
    return _read_marks_between(page, match.start(), position) if match else frozenset()


def read_note_marks(page: HeaderPage, position: int) -> Marks:
    """Return the marks that open the note in which `position` stands, as in "* Now at Elm University".

    They stand earlier on the same line, with only unlabelled words or a `note` span in between.
    """
    start = page.text.rfind("\n", 0, position) + 1
    previous = page.span_before(position)
    if previous and previous.end > start and previous.label != "note":
        if (
            previous.label not in ("affiliation", "address", "email")
            or MASK not in page.masked[previous.end : position]
        ):
            return frozenset()
        start = page.masked.index(MASK, previous.end)
    return read_marks_after(page, start, position)


def read_leading_marks(page: HeaderPage, position: int) -> Marks:
    """Return the marks that introduce the span at `position`, without those that belong to a name before it."""
    previous = page.span_before(position)
    limit = previous.end if previous else 0
    follows_name = previous and previous.label in ("author", "degree", "title")
    if follows_name and (match := _TRAILING_MARKS.match(page.masked[limit:position])):
        limit += match.end()
    return read_marks_before(page, position, limit)
