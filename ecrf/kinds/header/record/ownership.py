"""Whose each affiliation and address is: by mark, else by name, else by position."""

import re
from bisect import bisect_right
from itertools import pairwise

from ecrf.kinds.header.record.affiliations import Place, wording
from ecrf.kinds.header.record.notes import (
    NAME_GAP,
    NOTE_LENGTH,
    NameInNote,
    bearers,
    between,
    byline_end,
    last_names,
    note_owners,
)
from ecrf.kinds.header.record.page import Box, Sheet
from ecrf.kinds.header.record.people import Person, folded_words
from ecrf.text.patterns import lazy

_LISTING = lazy(r"\s*(?:[,;&/]|and)\s*")
_CORRESPONDENCE = lazy(r"(?i)correspond|reprint|contact\b")
_BRACKET = lazy(r" ?\([^()]*\)")
_REPEAT = 0.6  # the share of its words that a repeat has in common with an affiliation


def tie_places(sheet: Sheet, people: list[Person], mentions: list[NameInNote], places: list[Place]) -> list[str]:
    """Give people their affiliations and addresses, and return the page's affiliations."""
    notes = _correspondence(sheet, people, places)
    own = [place for place in places if place not in notes]
    owners = _owners(sheet, people, mentions, own)
    listed: dict[str, str] = {}  # by its letters, each affiliation as it is first printed
    all_tied = set(people) <= {person for place in own if place.has("affiliation") for person in owners[place]}
    for place in own + notes:
        text = wording(sheet, place)
        address = wording(sheet, place, only="address")
        if place in notes:
            owners[place] = note_owners(sheet, people, mentions, place.start)
            address = text
        # An address for letters is an affiliation only if it is new, and somebody has none.
        if place.has("affiliation") and not (place in notes and (all_tied or _repeats(text, list(listed.values())))):
            text = listed.setdefault(re.sub(r"\W", "", text.casefold()), text)
            for person in owners[place]:
                person.add("affiliation", text)
        for person in owners[place]:
            person.add("address", address)
    return list(listed.values())


def _correspondence(sheet: Sheet, people: list[Person], places: list[Place]) -> list[Place]:
    """The places that notes give as addresses for letters, unless the page has no other."""
    numbers = {mark for person in people for mark in person.marks if mark.isalnum()}
    notes: list[Place] = []
    for i, place in enumerate(places):
        previous = places[i - 1].end if i else 0
        start = max(place.start - NOTE_LENGTH // 2, previous, byline_end(people, place.start))
        follows = bool(notes) and notes[-1].end == previous and "\n\n" not in sheet.text[previous : place.start]
        cued = _CORRESPONDENCE.search(sheet.text, start, min(place.start + NAME_GAP, place.end))
        if not place.marks & numbers and (cued or (follows and not place.marks)):
            notes.append(place)
    return notes if any(place.has("affiliation") for place in places if place not in notes) else []


def _repeats(text: str, listed: list[str]) -> bool:
    words = set(folded_words(text))
    others = (set(folded_words(other)) for other in listed)
    return any(len(words & other) >= _REPEAT * min(len(words), len(other)) for other in others)


def _owners(
    sheet: Sheet, people: list[Person], mentions: list[NameInNote], places: list[Place]
) -> dict[Place, list[Person]]:
    _part_glued_marks(people, places)
    _number_the_first(people, places)
    owners = {place: bearers(people, place.marks) for place in places}
    for i, place in enumerate(places):
        if not owners[place]:
            owners[place] = _named(sheet, mentions, place, places[i - 1].end if i else 0)
    free = [place for place in places if not owners[place] and place.has("affiliation")]
    free = free or [place for place in places if not owners[place]]
    marked = any(place.marks & person.marks for place in places for person in owners[place])
    first_tie = {person: place for place in reversed(places) if place.has("affiliation") for person in owners[place]}
    for person in people:
        tied = first_tie.get(person)
        if marked and any(map(str.isalnum, person.marks)) and (tied or not free or free[0] is not places[0]):
            continue  # a number with no affiliation on this page says that it is elsewhere
        # A footnote adds to what the byline says without a mark.
        candidates = [place for place in free if place.start < tied.start and not place.marks] if tied else free
        for place in _by_position(sheet, person, people, candidates):
            owners[place].append(person)
    return owners


def _part_glued_marks(people: list[Person], places: list[Place]) -> None:
    """ "12" is 1 and 2 where no place is the twelfth, and "ab" is a and b."""
    used = {mark for place in places for mark in place.marks}
    for person in people:
        glued = [mark for mark in person.marks - used if len(set(mark)) == len(mark) and set(mark) <= used]
        # Where numbers come near it, it rather belongs to a place that is overleaf.
        if len(used) < 7:
            person.marks |= frozenset("".join(glued))


def _number_the_first(people: list[Person], places: list[Place]) -> None:
    """An unmarked place takes the unclaimed number or letter that comes before the next place's."""
    unclaimed = {mark for person in people for mark in person.marks} - {m for place in places for m in place.marks}
    for place, following in pairwise(places):
        if not place.marks:
            place.marks = frozenset(chr(ord(mark) - 1) for mark in following.marks if len(mark) == 1) & unclaimed


def _named(sheet: Sheet, mentions: list[NameInNote], place: Place, limit: int) -> list[Person]:
    """Those whose names lead up to a place ("A. Lee and B. Wu are with"), or stand in brackets in or after it."""
    named = [mention.person for mention in last_names(sheet, mentions, limit, place.start, NAME_GAP)]
    bracket = _BRACKET.match(sheet.text, place.end)
    end = bracket.end() if bracket else place.end
    return named or [
        mention.person
        for mention in between(mentions, place.start + 1, end)
        if sheet.text.rfind("(", place.start, mention.end) > sheet.text.rfind(")", place.start, mention.start)
    ]


def _by_position(sheet: Sheet, person: Person, people: list[Person], places: list[Place]) -> list[Place]:
    """The places that follow a name before further names do; of several columns, the one under the name."""
    if not places:
        return []
    first = bisect_right(places, person.start, key=_start)
    following = bisect_right(people, places[first].start, key=_start) if first < len(places) else len(people)
    group = places[
        first : bisect_right(places, people[following].start, key=_start) if following < len(people) else None
    ]
    box = person.box
    if box and not any(place.box and place.box.is_under(box) for place in group):
        group = _band(box, people, places) or group
    if not group:
        return places[-1:]
    if not box or not all(place.box for place in group):
        return _without_boxes(sheet, person, people, group)
    boxes = [(place.box, place) for place in group if place.box]
    height = box.bottom - box.top
    # Places that are listed on one line count as one, which starts with the first of them.
    heads = [boxes[0][0]] + [
        other
        for (_, last), (other, place) in pairwise(boxes)
        if not _LISTING.fullmatch(sheet.text, last.end, place.start)
    ]
    column = min(heads, key=lambda other: max(other.apart(box), -height) + other.top - box.top)
    found: list[Place] = []
    bottom = column.bottom
    for other, place in boxes:
        listed = found and _LISTING.fullmatch(sheet.text, found[-1].end, place.start)
        if listed or (other.apart(column) < 0 and other.top - bottom < 4 * height):
            found.append(place)
            bottom = max(bottom, other.bottom)
    return found


def _start(item: Person | Place) -> int:
    return item.start


def _band(box: Box, people: list[Person], places: list[Place]) -> list[Place]:
    """The places between a name's row and the next row of names that has places above it."""
    tops = [(place.box.top, place) for place in places if place.box and place.box.bottom > box.bottom - 3]
    if not tops:
        return []
    first = min(top for top, _ in tops)
    end = min((other.box.top for other in people if other.box and other.box.top > first + 3), default=float("inf"))
    return [place for top, place in tops if top < end]


def _without_boxes(sheet: Sheet, person: Person, people: list[Person], group: list[Place]) -> list[Place]:
    """A row of names over a row of as many places pairs off."""
    if len(group) == 1:
        return group
    start, end = sheet.text.rfind("\n", 0, person.start), sheet.text.find("\n", person.start)
    row = people[bisect_right(people, start, key=_start) : bisect_right(people, end, key=_start)]
    if len(row) == len(group) and "\n" not in sheet.text[group[0].start : group[-1].start]:
        return [group[row.index(person)]]
    return group
