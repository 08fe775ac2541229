"""Where notes name the authors again, and whom a note is about."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from ecrf.kinds.header.record.marks import Marks, read_marks
from ecrf.kinds.header.record.page import BLANK, SYMBOLS, Sheet
from ecrf.kinds.header.record.people import Person, folded_words
from ecrf.text.patterns import lazy

NOTE_LENGTH = 200  # characters from the start of a note to what it gives
NAME_GAP = 35  # characters from a name to the next, or to what is said of it
_CAPITALISED = lazy(r"(?<![^\W\d_])[^\W\d_a-z][^\W\d_]*")
_BEFORE_FAMILY = lazy(r"(?<![^\W\d_])(?:[^\W\d_]++[.\s-]{1,3}){1,4}\Z")
_FAMILY_ALONE = lazy(r"(?:\(|\b(?:Drs?|Prof|Mr|Ms)\.? )[^()]*\Z")  # where a family name needs no initial
_BRACKETED_INITIALS = lazy(r"\(((?:[A-Z][a-z]?[. -]{0,3}){2,5})\)")
_FLAG = lazy(r" ?\(\W?\)")  # the envelope after a corresponding author's name, in whatever font
_NOTE_MARK = lazy(rf"(?m)^ ?([{BLANK}{SYMBOLS}]+)")


class NameInNote(NamedTuple):
    start: int
    end: int
    person: Person


def find_mentions(sheet: Sheet, people: list[Person]) -> list[NameInNote]:
    """In order, outside title, abstract and e-mail: "A. Lee", "Dr Lee", "(A.L.)"."""
    characters = list(sheet.bare)
    hidden = [(span.start, span.end) for span in sheet.labelled("title", "abstract", "keywords", "email", "url")]
    for start, end in hidden + [(person.start, person.end) for person in people]:
        characters[start:end] = BLANK * (end - start)
    text = "".join(characters)
    by_family: dict[str, list[Person]] = {}
    by_initials: dict[str, list[Person]] = {}
    for person in people:
        by_family.setdefault(person.words[-1], []).append(person)
        by_initials.setdefault(person.initials, []).append(person)
    mentions = []
    for word in _CAPITALISED.finditer(text):
        namesakes = by_family.get("".join(folded_words(word[0])))
        if namesakes and (meant := _meant(namesakes, text[max(word.start() - 45, 0) : word.start()])):
            mentions.append(NameInNote(*word.span(), meant))
    for match in _BRACKETED_INITIALS.finditer(text):
        if len(fitting := by_initials.get("".join(filter(str.isupper, match[1])).lower(), [])) == 1:
            mentions.append(NameInNote(*match.span(), fitting[0]))
    return sorted(mentions, key=lambda mention: mention.start)


def _meant(namesakes: list[Person], before: str) -> Person | None:
    """The one of those with a family name whom the text before it fits."""
    given = folded_words(match[0]) if (match := _BEFORE_FAMILY.search(before)) else []
    choices = (
        [person for person in namesakes if person.words[0] in given],
        [person for person in namesakes if person.initials[:-1] == "".join(given[1 - len(person.words) :])],
        [person for person in namesakes if person.words[0][0] in given],
        namesakes if _FAMILY_ALONE.search(before) else [],
    )
    return next((fitting[0] for fitting in choices if len(fitting) == 1), None)


def between(mentions: list[NameInNote], start: int, end: int) -> list[NameInNote]:
    """Those that start in a stretch."""
    first, last = (bisect_left(mentions, edge, key=lambda mention: mention.start) for edge in (start, end))
    return mentions[first:last]


def byline_end(people: list[Person], position: int) -> int:
    """The end of the last author's name before `position`, or 0."""
    count = bisect_right(people, position, key=lambda person: person.end)
    return people[count - 1].end if count else 0


def note_owners(sheet: Sheet, people: list[Person], mentions: list[NameInNote], position: int) -> list[Person]:
    """Whom the note that holds `position` is about: those that it names last, or those who bear its mark."""
    start = max(position - NOTE_LENGTH, byline_end(people, position))
    mark = max(_NOTE_MARK.finditer(sheet.bare, start, position), key=lambda match: match.start(), default=None)
    if named := last_names(sheet, mentions, mark.start() if mark else start, position, NOTE_LENGTH):
        flagged = [mention for mention in named if _FLAG.match(sheet.text, mention.end)]
        return [mention.person for mention in flagged or named]
    return bearers(people, read_marks(sheet.text[slice(*mark.span(1))])) if mark else []


def last_names(sheet: Sheet, mentions: list[NameInNote], start: int, end: int, reach: int) -> list[NameInNote]:
    """The last list of names in a stretch, if it ends within `reach` of the stretch's end. Brackets do not count."""
    named: list[NameInNote] = []
    for mention in reversed(between(mentions, start, end)):
        if ")" not in sheet.text[mention.end - 1 : mention.end + 1]:
            if end - mention.end > reach or (named and "@" in sheet.text[mention.end : end]):
                break
            named.append(mention)
            end, reach = mention.start, NAME_GAP
    return named[::-1]


def bearers(people: list[Person], marks: Marks) -> list[Person]:
    return [person for person in people if person.marks & marks] if marks else []
