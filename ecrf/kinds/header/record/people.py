"""Reads the authors of a byline, with their footnote marks."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from ecrf.kinds.header.record.marks import Marks, read_marks_after, read_marks_before
from ecrf.kinds.header.record.page import MASK, SYMBOLS, Box, HeaderPage
from ecrf.text.names import Name, is_organisation, split_name
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_DEGREE = (
    r"(?:Ph\.? ?D|M\.?Sc|B\.?Sc|D\.?Phil|Pharm\.?D|MBBS|MPH|DDS|DMD|DVM|[BM]DS|FRC[A-Z]{1,3}|MBA)\b\.?"
    r"|(?<=, )(?:M\.?D|RN|MS)\b\.?"
)
# What an author span may hold besides names: marks, conjunctions, degrees, honorifics and e-mail addresses.
_NOT_NAME = lazy(
    rf"[{MASK}{SYMBOLS}\d;·•|&]+|\b(?:and|AND|und|UND)\b|^[Bb]y\b|\bet al\b\.?|\b(?P<degree>{_DEGREE})"
    r"|\b(?:Prof|Dr|Mr|Mrs|Ms)\b\.?(?= )|\b(?:(?:Senior|Student|Life) )?(?:Member|Fellow), IEEE|(?<!\S)[^\s@]++@\S+"
    r"|(?<=\d)(?:st|nd|rd|th)\b|(?<=[ ,])[a-h](?= ?(?:[,*∗]|$))|\(\W?\)"
)
_COMMA_PART = lazy(r"[^,]+")
_GLUED_LETTER = lazy(r"\b([a-h]) ?[A-Z]")
_SEPARATE_MARK = lazy(rf" ?(?:[a-h]\b|{MASK})")
_CLOSE_WORDS = lazy(r"\S+(?: {1,2}\S+)*")
# From the first letter to the last, with a closing stop or bracket.
_NAME_CORE = lazy(r"(?s)[^\W\d_](?:.*[^\W\d_])?(?:\.|\))?")
_SUFFIX = lazy(r"\W*(?:[JS]r|II|III|IV)\W*$")
_WORD = lazy(r"[^\W\d_]+")
_CAPITALS = lazy(r"(?<![^\W\d_])(Mc)?([^\W\d_]{2,})")
# The letters that Unicode does not decompose into a base and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "ı": "i", "đ": "d", "æ": "ae"})


@dataclass(slots=True, eq=False)
class Person:
    """An author: the name, where it stands, its marks, and the values that have been assigned to it so far."""

    name: Name
    start: int
    end: int
    box: Box | None
    marks: Marks = frozenset()
    values: dict[str, list[str]] = field(default_factory=dict)  # by record key, such as "email"
    words: list[str] = field(init=False)  # the name's folded words, given names first

    def __post_init__(self) -> None:
        self.words = fold_words(" ".join(self.name.get(part, "") for part in ("given", "family", "literal")))

    @property
    def initials(self) -> str:
        return "".join(word[0] for word in self.words)

    def add(self, attribute: str, value: str) -> None:
        """Add a value under a record key, unless it is empty or already there."""
        if value and value not in self.values.setdefault(attribute, []):
            self.values[attribute].append(value)


def fold_words(text: str) -> list[str]:
    """Return the words of `text` in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN_LETTERS))
    return _WORD.findall(letters if letters.isascii() else "".join(c for c in letters if not unicodedata.combining(c)))


def find_people(page: HeaderPage) -> list[Person]:
    """Return the authors in printed order. An author whom a note names again is listed once."""
    extents = [
        extent for span in page.spans_labelled("author") for extent in _find_name_extents(page, span.start, span.end)
    ]
    people = []
    for start, end in _strip_glued_marks(page, extents):
        if name := split_name(_recase_name(mend(page.text[start:end]))):
            line_end = page.text.find("\n", start, end)
            people.append(Person(name, start, end, page.box_of(start, end if line_end < 0 else line_end)))
    people = [person for person in people if person.words]
    _assign_marks(page, people)
    return _drop_repeats(page, people)


def _find_name_extents(page: HeaderPage, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield (start, end) of each name in an author span. It should hold one, but may hold several and their marks."""
    text = page.masked[start:end]
    if is_organisation(text) and len(text.split()) > 2 and "," not in text:
        cuts = [match.span() for match in re.finditer(f"[{MASK}{SYMBOLS}]+|^and ", text)]
    else:
        cuts = [match.span() for match in _NOT_NAME.finditer(text)]
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        extents: list[tuple[int, int]] = []
        for part in _COMMA_PART.finditer(text, left, right):
            if not (core := _NAME_CORE.search(text, *part.span())):
                continue
            if extents and _continues_name(text[slice(*extents[-1])], core[0]):
                extents[-1] = (extents[-1][0], core.end())
            else:
                extents += _split_at_gaps(text, *core.span())
        yield from ((start + first, start + last) for first, last in extents if last - first > 1)


def _strip_glued_marks(page: HeaderPage, extents: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Cut off the marks that pasted text glues to names, as in "Ann Leea" with "aElm University".

    A last letter counts as a mark only if every name ends in a letter that also stands before an affiliation.
    """
    starts = (span.start for span in page.spans_labelled("affiliation"))
    letters = {
        match[1] for start in starts if (match := _GLUED_LETTER.search(page.masked, max(start - 1, 0), start + 3))
    }
    is_glued = "a" in letters and all(page.masked[end - 1] in letters for _, end in extents)
    if is_glued and not any(_SEPARATE_MARK.match(page.masked, end) for _, end in extents):
        return [(start, end - 1) for start, end in extents]
    return extents


def _continues_name(name: str, part: str) -> bool:
    """Whether the part after a comma still belongs to the name before it: "Lee, Ann", "van Dam, A.", "Bo Wu, Jr."."""
    return len(name.split()) == 1 or bool(_SUFFIX.match(part)) or (len(part.split()) == 1 and part.endswith("."))


def _split_at_gaps(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Split a stretch at wide gaps and line breaks, provided that each part looks like a whole name."""
    parts = list(_CLOSE_WORDS.finditer(text, start, end))
    all_whole = all(len(words := part[0].split()) > 1 and words[-1][-1].isalpha() for part in parts)
    one_long_name = len(parts) == 2 and "\n" in text[start:end]
    return [part.span() for part in parts] if all_whole and not one_long_name else [(start, end)]


def _recase_name(name: str) -> str:
    """Turn "ANN McKAY" into "Ann McKay". Initials keep their capitals, and so does the family name of "Ann LEE"."""
    if not name.replace("Mc", "").isupper() or " " not in name:
        return name

    def recase(match: re.Match[str]) -> str:
        if len(match[2]) < 4 and match[2] != "NG" and not set("".join(fold_words(match[2]))) & set("aeiouy"):
            return match[0]
        return (match[1] or "") + match[2].capitalize()

    return _CAPITALS.sub(recase, name)


def _assign_marks(page: HeaderPage, people: list[Person]) -> None:
    """Give each author their marks, and the degrees printed among them.

    Marks follow their names, unless the byline starts with a mark and does not end with one.
    """
    leading, trailing = [], []
    for i, person in enumerate(people):
        previous = page.span_before(person.start)
        line_start = page.text.rfind("\n", 0, person.start) + 1
        limit = max(line_start, people[i - 1].end if i else 0, previous.end if previous else 0)
        leading.append(read_marks_before(page, person.start, limit))
        limit = people[i + 1].start if i + 1 < len(people) else len(page.text)
        position, marks = person.end, frozenset[str]()
        while (span := page.span_after(position)) and span.label == "degree" and span.start < min(limit, position + 12):
            marks |= read_marks_after(page, position, span.start)
            position = span.end
        if span and span.label != "author":
            limit = min(limit, span.start)
        for match in _NOT_NAME.finditer(page.masked, position, min(limit, position + 30)):
            if match["degree"] and not any(map(str.isalpha, page.masked[position : match.start()])):
                person.add("degree", match[0])
                marks |= read_marks_after(page, position, match.start())
                position = match.end()
        trailing.append(marks | read_marks_after(page, position, limit))
    marks_lead = bool(people and leading[0] and not trailing[-1])
    for i, person in enumerate(people):
        starts_line = not i or "\n" in page.text[people[i - 1].end : person.start]
        person.marks = leading[i] if marks_lead else trailing[i] | (leading[i] if starts_line else frozenset())


def _drop_repeats(page: HeaderPage, people: list[Person]) -> list[Person]:
    """Drop the names that repeat an author after other text. Namesakes within one list stay two people."""
    kept: list[Person] = []
    earlier: dict[str, list[Person]] = {}  # by last word, the people before the current list of names
    indexed = 0  # how many of `kept` are in `earlier`
    for i, person in enumerate(people):
        if i and len(_WORD.findall(page.masked[people[i - 1].end : person.start])) > 4:
            for other in kept[indexed:]:
                earlier.setdefault(other.words[-1], []).append(other)
            indexed = len(kept)
        if not any(_fits_given_names(person.words[:-1], other) for other in earlier.get(person.words[-1], ())):
            kept.append(person)
    return kept


def _fits_given_names(given_names: list[str], person: Person) -> bool:
    """Whether these given names or initials may be those of `person`."""
    return (
        not given_names
        or given_names[0] == person.words[0]
        or (len(given_names[0]) == 1 and given_names[0] == person.words[0][0])
    )
