"""The authors of a byline, with their marks."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from ecrf.kinds.header.record.marks import Marks, marks_after, marks_before
from ecrf.kinds.header.record.page import BLANK, SYMBOLS, Box, Sheet
from ecrf.text.names import Name, is_organisation, split_name
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_DEGREE = (
    r"(?:Ph\.? ?D|M\.?Sc|B\.?Sc|D\.?Phil|Pharm\.?D|MBBS|MPH|DDS|DMD|DVM|[BM]DS|FRC[A-Z]{1,3}|MBA)\b\.?"
    r"|(?<=, )(?:M\.?D|RN|MS)\b\.?"
)
# What is no part of a name, though the span holds it.
_NO_NAME = lazy(
    rf"[{BLANK}{SYMBOLS}\d;·•|&]+|\b(?:and|AND)\b|^[Bb]y\b|\bet al\b\.?|\b(?P<degree>{_DEGREE})"
    r"|\b(?:Prof|Dr|Mr|Mrs|Ms)\b\.?(?= )|\b(?:(?:Senior|Student|Life) )?(?:Member|Fellow), IEEE|(?<!\S)[^\s@]++@\S+"
    r"|(?<=\d)(?:st|nd|rd|th)\b|(?<=[ ,])[a-h](?= ?(?:[,*∗]|$))|\(\W?\)"
)
_PART = lazy(r"[^,]+")
_GLUED_LETTER = lazy(r"\b([a-h]) ?[A-Z]")
_OWN_MARK = lazy(rf" ?(?:[a-h]\b|{BLANK})")
_STRETCH = lazy(r"\S+(?: {1,2}\S+)*")
_CORE = lazy(r"(?s)[^\W\d_](?:.*[^\W\d_])?(?:\.|\))?")
_SUFFIX = lazy(r"\W*(?:[JS]r|II|III|IV)\W*$")
_WORD = lazy(r"[^\W\d_]+")
_CAPITALS = lazy(r"(?<![^\W\d_])(Mc)?([^\W\d_]{2,})")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "ı": "i", "đ": "d", "æ": "ae"})


@dataclass(slots=True, eq=False)
class Person:
    name: Name
    start: int
    end: int
    box: Box | None
    marks: Marks = frozenset()
    values: dict[str, list[str]] = field(default_factory=dict)  # by attribute
    words: list[str] = field(init=False)  # of the name, folded, the given names first

    def __post_init__(self) -> None:
        self.words = folded_words(" ".join(self.name.get(part, "") for part in ("given", "family", "literal")))

    @property
    def initials(self) -> str:
        return "".join(word[0] for word in self.words)

    def add(self, attribute: str, value: str) -> None:
        if value and value not in self.values.setdefault(attribute, []):
            self.values[attribute].append(value)


def folded_words(text: str) -> list[str]:
    """The words of `text` in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    return _WORD.findall(letters if letters.isascii() else "".join(c for c in letters if not unicodedata.combining(c)))


def find_people(sheet: Sheet) -> list[Person]:
    """The authors in printed order. One whom a note names again counts once."""
    extents = [extent for span in sheet.labelled("author") for extent in _names(sheet, span.start, span.end)]
    people = []
    for start, end in _less_glued_letters(sheet, extents):
        if name := split_name(_recased(mend(sheet.text[start:end]))):
            first_line = sheet.text.find("\n", start, end)
            people.append(Person(name, start, end, sheet.box(start, end if first_line < 0 else first_line)))
    people = [person for person in people if person.words]
    _give_marks(sheet, people)
    return _once_each(sheet, people)


def _names(sheet: Sheet, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Where the names of a span stand. It should hold one, but may hold several and their marks."""
    text = sheet.bare[start:end]
    if is_organisation(text) and len(text.split()) > 2 and "," not in text:
        cuts = [match.span() for match in re.finditer(f"[{BLANK}{SYMBOLS}]+|^and ", text)]
    else:
        cuts = [match.span() for match in _NO_NAME.finditer(text)]
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        extents: list[tuple[int, int]] = []
        for part in _PART.finditer(text, left, right):
            if not (core := _CORE.search(text, *part.span())):
                continue
            if extents and _completes(text[slice(*extents[-1])], core[0]):
                extents[-1] = (extents[-1][0], core.end())
            else:
                extents += _set_apart(text, *core.span())
        yield from ((start + first, start + last) for first, last in extents if last - first > 1)


def _less_glued_letters(sheet: Sheet, extents: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Pasted text has "Ann Leea" and "aElm University". A last letter is a mark if every name ends in such a one."""
    starts = (span.start for span in sheet.labelled("affiliation"))
    letters = {
        match[1] for start in starts if (match := _GLUED_LETTER.search(sheet.bare, max(start - 1, 0), start + 3))
    }
    glued = "a" in letters and all(sheet.bare[end - 1] in letters for _, end in extents)
    if glued and not any(_OWN_MARK.match(sheet.bare, end) for _, end in extents):
        return [(start, end - 1) for start, end in extents]
    return extents


def _completes(name: str, part: str) -> bool:
    """Whether what follows a comma is still the same name: "Lee, Ann", "van Dam, A.", "Bo Wu, Jr."."""
    return len(name.split()) == 1 or bool(_SUFFIX.match(part)) or (len(part.split()) == 1 and part.endswith("."))


def _set_apart(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Wide gaps and line breaks part whole names, but not the words of one name."""
    parts = list(_STRETCH.finditer(text, start, end))
    whole = all(len(words := part[0].split()) > 1 and words[-1][-1].isalpha() for part in parts)
    one_long_name = len(parts) == 2 and "\n" in text[start:end]
    return [part.span() for part in parts] if whole and not one_long_name else [(start, end)]


def _recased(name: str) -> str:
    """ "ANN McKAY" as "Ann McKay". Initials keep their capitals, and so does the family name of "Ann LEE"."""
    if not name.replace("Mc", "").isupper() or " " not in name:
        return name

    def recase(match: re.Match[str]) -> str:
        if len(match[2]) < 4 and match[2] != "NG" and not set("".join(folded_words(match[2]))) & set("aeiouy"):
            return match[0]
        return (match[1] or "") + match[2].capitalize()

    return _CAPITALS.sub(recase, name)


def _give_marks(sheet: Sheet, people: list[Person]) -> None:
    """Marks follow their names, unless the byline starts with one and does not end with one."""
    leading, trailing = [], []
    for i, person in enumerate(people):
        previous = sheet.before(person.start)
        line = sheet.text.rfind("\n", 0, person.start) + 1
        limit = max(line, people[i - 1].end if i else 0, previous.end if previous else 0)
        leading.append(marks_before(sheet, person.start, limit))
        limit = people[i + 1].start if i + 1 < len(people) else len(sheet.text)
        position, marks = person.end, frozenset[str]()
        while (span := sheet.after(position)) and span.label == "degree" and span.start < min(limit, position + 12):
            marks |= marks_after(sheet, position, span.start)
            position = span.end
        if span and span.label != "author":
            limit = min(limit, span.start)
        for match in _NO_NAME.finditer(sheet.bare, position, min(limit, position + 30)):
            if match["degree"] and not any(map(str.isalpha, sheet.bare[position : match.start()])):
                person.add("degree", match[0])
                marks |= marks_after(sheet, position, match.start())
                position = match.end()
        trailing.append(marks | marks_after(sheet, position, limit))
    marks_lead = bool(people and leading[0] and not trailing[-1])
    for i, person in enumerate(people):
        starts_line = not i or "\n" in sheet.text[people[i - 1].end : person.start]
        person.marks = leading[i] if marks_lead else trailing[i] | (leading[i] if starts_line else frozenset())


def _once_each(sheet: Sheet, people: list[Person]) -> list[Person]:
    """Namesakes in one byline are two people; a name that returns after other matter is a mention."""
    kept: list[Person] = []
    earlier: dict[str, list[Person]] = {}  # by last word: those before the present stretch of names
    settled = 0
    for i, person in enumerate(people):
        if i and len(_WORD.findall(sheet.bare[people[i - 1].end : person.start])) > 4:
            for other in kept[settled:]:
                earlier.setdefault(other.words[-1], []).append(other)
            settled = len(kept)
        if not any(_may_be(person.words[:-1], other) for other in earlier.get(person.words[-1], ())):
            kept.append(person)
    return kept


def _may_be(given: list[str], person: Person) -> bool:
    """Whether these given names or initials fit `person`."""
    return not given or given[0] == person.words[0] or (len(given[0]) == 1 and given[0] == person.words[0][0])
