"""Finds where footnotes name the authors again, and decides whom a note is about."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from ecrf.kinds.header.record.marks import Marks, read_marks
from ecrf.kinds.header.record.page import MASK, SYMBOLS, HeaderPage
from ecrf.kinds.header.record.people import Person, fold_words
from ecrf.text.patterns import lazy

MAX_NOTE_LENGTH = 200  # characters from the start of a note to the value that it gives
MAX_NAME_GAP = 35  # characters from a name to the next, or to what is said of it
_CAPITALISED = lazy(r"(?<![^\W\d_])[^\W\d_a-z][^\W\d_]*")
_BEFORE_FAMILY = lazy(r"(?<![^\W\d_])(?:[^\W\d_]++[.\s-]{1,3}){1,4}\Z")
_FAMILY_ALONE = lazy(r"(?:\(|\b(?:Drs?|Prof|Mr|Ms)\.? )[^()]*\Z")  # contexts in which a family name needs no initial
_BRACKETED_INITIALS = lazy(r"\(((?:[A-Z][a-z]?[. -]{0,3}){2,5})\)")
_ENVELOPE = lazy(r" ?\(\W?\)")  # the envelope after a corresponding author's name, in whatever font
_NOTE_MARK = lazy(rf"(?m)^ ?([{MASK}{SYMBOLS}]+)")


class NameInNote(NamedTuple):
    """A stretch outside the byline that refers to one of the authors."""

    start: int
    end: int
    person: Person


def find_names_in_notes(page: HeaderPage, people: list[Person]) -> list[NameInNote]:
    """Return the references to authors, such as "A. Lee", "Dr Lee" and "(A.L.)", in order.

    The byline, title, abstract, keywords, e-mail addresses and URLs are not searched.
    """
    characters = list(page.masked)
    hidden = [(span.start, span.end) for span in page.spans_labelled("title", "abstract", "keywords", "email", "url")]
    for start, end in hidden + [(person.start, person.end) for person in people]:
        characters[start:end] = MASK * (end - start)
    text = "".join(characters)
    by_family: dict[str, list[Person]] = {}
    by_initials: dict[str, list[Person]] = {}
    for person in people:
        by_family.setdefault(person.words[-1], []).append(person)
        by_initials.setdefault(person.initials, []).append(person)
    note_names = []
    for word in _CAPITALISED.finditer(text):
        namesakes = by_family.get("".join(fold_words(word[0])))
        if namesakes and (author := _choose_namesake(namesakes, text[max(word.start() - 45, 0) : word.start()])):
            note_names.append(NameInNote(*word.span(), author))
    for match in _BRACKETED_INITIALS.finditer(text):
        if len(matching := by_initials.get("".join(filter(str.isupper, match[1])).lower(), [])) == 1:
            note_names.append(NameInNote(*match.span(), matching[0]))
    return sorted(note_names, key=lambda note_name: note_name.start)


def _choose_namesake(namesakes: list[Person], before: str) -> Person | None:
    """Of the authors who share a family name, return the only one whom the text before that name fits."""
    given_names = fold_words(match[0]) if (match := _BEFORE_FAMILY.search(before)) else []
    choices = (
        [person for person in namesakes if person.words[0] in given_names],
        [person for person in namesakes if person.initials[:-1] == "".join(given_names[1 - len(person.words) :])],
        [person for person in namesakes if person.words[0][0] in given_names],
        namesakes if _FAMILY_ALONE.search(before) else [],
    )
    return next((matching[0] for matching in choices if len(matching) == 1), None)


def names_between(note_names: list[NameInNote], start: int, end: int) -> list[NameInNote]:
    """Return the names that start in a stretch."""
    first, last = (bisect_left(note_names, edge, key=lambda note_name: note_name.start) for edge in (start, end))
    return note_names[first:last]


def byline_end(people: list[Person], position: int) -> int:
    """Return the end of the last author's name before `position`, or 0."""
    count = bisect_right(people, position, key=lambda person: person.end)
    return people[count - 1].end if count else 0


def find_note_owners(
    page: HeaderPage, people: list[Person], note_names: list[NameInNote], position: int
) -> list[Person]:
    """Return the authors whom the note around `position` is about: those it names last, or else those with its mark."""
    start = max(position - MAX_NOTE_LENGTH, byline_end(people, position))
    mark = max(_NOTE_MARK.finditer(page.masked, start, position), key=lambda match: match.start(), default=None)
    if names := find_last_name_list(page, note_names, mark.start() if mark else start, position, MAX_NOTE_LENGTH):
        corresponding = [note_name for note_name in names if _ENVELOPE.match(page.text, note_name.end)]
        return [note_name.person for note_name in corresponding or names]
    return people_with_marks(people, read_marks(page.text[slice(*mark.span(1))])) if mark else []


def find_last_name_list(
    page: HeaderPage, note_names: list[NameInNote], start: int, end: int, reach: int
) -> list[NameInNote]:
    """Return the last list of names in a stretch, if it ends within `reach` characters of the stretch's end.

    A name in brackets is skipped, since it belongs to the text before it.
    """
    names: list[NameInNote] = []
    for note_name in reversed(names_between(note_names, start, end)):
        if ")" not in page.text[note_name.end - 1 : note_name.end + 1]:
            if end - note_name.end > reach or (names and "@" in page.text[note_name.end : end]):
                break
            names.append(note_name)
            end, reach = note_name.start, MAX_NAME_GAP
    return names[::-1]


def people_with_marks(people: list[Person], marks: Marks) -> list[Person]:
    """Return the authors who have any of these marks."""
    return [person for person in people if person.marks & marks] if marks else []
