"""Footnote marks: "1,2*", "a", "†". The label or a raised run gives most away; in plain text their shape does."""

import unicodedata

from ecrf.kinds.header.record.page import BLANK, SYMBOLS, Sheet
from ecrf.text.patterns import lazy

Marks = frozenset[str]

_REACH = 60  # characters, of a list of marks
_MARK = lazy(r"(\d{1,2})[-–−](\d{1,2})(?!\d)|\d+|¤[a-z]\b|[^\W\d_]+|([^\w\s,;:.()\[\]{}·•&–−-])\3*")
_SAME = str.maketrans("∗⁎＊∥", "***‖")
_ONE = rf"(?:[{BLANK}{SYMBOLS}]|(?<!\d)\d{{1,2}}(?!\d)|(?<![^\W\d_])[a-h](?![^\W\d_]|['’.]))"
# The long gap is an ORCID, which the sheet has wiped.
_TRAILING = lazy(rf"(?:(?:[ \t,(\[–-]{{0,3}}| {{19,22}},?){_ONE}[)\]]?)+")
_LEADING = lazy(rf"(?:(?:{_ONE}|(?<!\w)[a-h](?=[A-Z]|$))[ ,]{{0,2}}){{1,{_REACH}}}+[.)\]:]?\s*+(?:[Tt]he )?$")


def read_marks(text: str) -> Marks:
    """The marks of a list: "1-3,a*†" has six, and "**" is one."""
    marks: set[str] = set()
    for match in _MARK.finditer(unicodedata.normalize("NFKC", text).translate(_SAME)):
        if match[1]:
            marks.update(map(str, range(int(match[1]), int(match[2]) + 1)))
        elif match[0].lower() not in ("and", "the", "id"):
            marks.add(match[0])
    return frozenset(marks)


def _read(sheet: Sheet, start: int, end: int) -> Marks:
    pairs = zip(sheet.text[start:end], sheet.bare[start:end], strict=True)
    return read_marks("".join(printed if bare == BLANK else bare for printed, bare in pairs))


def marks_after(sheet: Sheet, position: int, limit: int) -> Marks:
    """The marks that follow `position` on its line, before `limit`."""
    match = _TRAILING.match(sheet.bare[position : min(limit, position + _REACH)])
    return _read(sheet, position, position + match.end()) if match else frozenset()


def marks_before(sheet: Sheet, position: int, limit: int) -> Marks:
    """The marks that lead up to `position`, after `limit`."""
    match = _LEADING.search(sheet.bare, max(limit, position - _REACH), position)
    return _read(sheet, match.start(), position) if match else frozenset()


def marks_of_note(sheet: Sheet, position: int) -> Marks:
    """The marks that stand earlier on the line, with only unlabelled words or a note between: "* Now at"."""
    start = sheet.text.rfind("\n", 0, position) + 1
    previous = sheet.before(position)
    if previous and previous.end > start and previous.label != "note":
        if (
            previous.label not in ("affiliation", "address", "email")
            or BLANK not in sheet.bare[previous.end : position]
        ):
            return frozenset()
        start = sheet.bare.index(BLANK, previous.end)
    return marks_after(sheet, start, position)


def marks_leading(sheet: Sheet, position: int) -> Marks:
    """The marks that introduce the span at `position`, less those of a name before it."""
    previous = sheet.before(position)
    limit = previous.end if previous else 0
    named = previous and previous.label in ("author", "degree", "title")
    if named and (match := _TRAILING.match(sheet.bare[limit:position])):
        limit += match.end()
    return marks_before(sheet, position, limit)
