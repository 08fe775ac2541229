"""Whose each affiliation, address and contact is: by mark, else by name, else by position."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ecrf.kinds.header.record.marks import Marks, marks_leading, read_marks
from ecrf.kinds.header.record.people import Mention, Person, folded_words
from ecrf.kinds.header.record.places import Place, wording
from ecrf.kinds.header.record.sheet import BLANK, SYMBOLS, Box, Sheet
from ecrf.patterns import lazy
from ecrf.results import Span

_NOTE_LENGTH = 200  # characters from the start of a note to what it gives
_NAME_GAP = 35  # characters from a name to the next, or to what is said of it
_OPEN_BRACKET = lazy(r"\s?\([^()]*(?:\)\Z)?")
_FLAG = lazy(r" ?\(\W?\)")  # the envelope after a corresponding author's name, in whatever font
_LISTING = lazy(r"\s*(?:[,;&/]|and)\s*")
_CORRESPONDENCE = lazy(r"(?i)correspond|reprint|contact\b")
_NOTE_MARK = lazy(rf"(?m)^ ?([{BLANK}{SYMBOLS}]+)")
_REPEAT = 0.6  # the share of its words that a repeat has in common with an affiliation


def tie_places(sheet: Sheet, people: list[Person], mentions: list[Mention], places: list[Place]) -> list[str]:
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
        byline = max((person.end for person in people if person.end < place.start), default=0)
        start = max(place.start - _NOTE_LENGTH // 2, previous, byline)
        follows = bool(notes) and notes[-1].end == previous and "\n\n" not in sheet.text[previous : place.start]
        cued = _CORRESPONDENCE.search(sheet.text, start, min(place.start + _NAME_GAP, place.end))
        if not place.marks & numbers and (cued or (follows and not place.marks)):
            notes.append(place)
    return notes if any(place.has("affiliation") for place in places if place not in notes) else []


def _repeats(text: str, listed: list[str]) -> bool:
    words = set(folded_words(text))
    others = (set(folded_words(other)) for other in listed)
    return any(len(words & other) >= _REPEAT * min(len(words), len(other)) for other in others)


def _owners(
    sheet: Sheet, people: list[Person], mentions: list[Mention], places: list[Place]
) -> dict[Place, list[Person]]:
    _part_glued_marks(people, places)
    _number_the_first(people, places)
    owners = {place: [person for person in people if person.marks & place.marks] for place in places}
    for i, place in enumerate(places):
        if not owners[place]:
            owners[place] = _named(sheet, mentions, place, places[i - 1].end if i else 0)
    free = [place for place in places if not owners[place] and place.has("affiliation")]
    free = free or [place for place in places if not owners[place]]
    marked = any(person.marks & place.marks for person in people for place in places)
    for person in people:
        tied = [place for place in places if person in owners[place] and place.has("affiliation")]
        if marked and any(map(str.isalnum, person.marks)) and (tied or not free or free[0] is not places[0]):
            continue  # a number with no affiliation on this page says that it is elsewhere
        # A footnote adds to what the byline says without a mark.
        candidates = [place for place in free if not tied or (place.start < tied[0].start and not place.marks)]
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


def _named(sheet: Sheet, mentions: list[Mention], place: Place, limit: int) -> list[Person]:
    """Those whose names lead up to a place ("A. Lee and B. Wu are with"), or stand in brackets in or after it."""
    named = [mention.person for mention in _last_names(sheet, mentions, limit, place.start, _NAME_GAP)]
    bracket = re.compile(r" ?\([^()]*\)").match(sheet.text, place.end)
    end = bracket.end() if bracket else place.end
    return named or [
        mention.person
        for mention in mentions
        if place.start < mention.start < end
        and sheet.text.rfind("(", place.start, mention.end) > sheet.text.rfind(")", place.start, mention.start)
    ]


def _by_position(sheet: Sheet, person: Person, people: list[Person], places: list[Place]) -> list[Place]:
    """The places that follow a name before further names do; of several columns, the one under the name."""
    if not places:
        return []
    group = [place for place in places if place.start > person.start]
    if group:
        end = min((other.start for other in people if other.start > group[0].start), default=len(sheet.text))
        group = [place for place in group if place.start < end]
    box = person.box
    if box and not any(place.box and _is_under(place.box, box) for place in group):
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
    found, bottom = [], column.bottom
    for other, place in boxes:
        listed = found and _LISTING.fullmatch(sheet.text, found[-1].end, place.start)
        if listed or (other.apart(column) < 0 and other.top - bottom < 4 * height):
            found.append(place)
            bottom = max(bottom, other.bottom)
    return found


def _is_under(box: Box, above: Box) -> bool:
    return box.top > above.top and box.apart(above) < 0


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
    row = [other for other in people if "\n" not in sheet.text[slice(*sorted((other.start, person.start)))]]
    if len(row) == len(group) and "\n" not in sheet.text[group[0].start : group[-1].start]:
        return [group[row.index(person)]]
    return group


def note_owners(sheet: Sheet, people: list[Person], mentions: list[Mention], position: int) -> list[Person]:
    """Whom the note that holds `position` is about: those that it names last, or those who bear its mark."""
    start = max(position - _NOTE_LENGTH, 0, *(person.end for person in people if person.end <= position))
    mark = max(_NOTE_MARK.finditer(sheet.bare, start, position), key=lambda match: match.start(), default=None)
    start = mark.start() if mark else start
    named = _last_names(sheet, mentions, start, position, _NOTE_LENGTH)
    bearers = _bearers(people, read_marks(sheet.text[slice(*mark.span(1))])) if mark else []
    flagged = [mention for mention in named if _FLAG.match(sheet.text, mention.end)]
    return [mention.person for mention in flagged or named] or bearers


def _last_names(sheet: Sheet, mentions: list[Mention], start: int, end: int, reach: int) -> list[Mention]:
    """The last list of names in a stretch, if it ends within `reach` of the stretch's end. Brackets do not count."""
    named: list[Mention] = []
    for mention in reversed(mentions):
        if start <= mention.start < end and ")" not in sheet.text[mention.end - 1 : mention.end + 1]:
            if end - mention.end > reach or (named and "@" in sheet.text[mention.end : end]):
                break
            named.insert(0, mention)
            end, reach = mention.start, _NAME_GAP
    return named


def _bearers(people: list[Person], marks: Marks) -> list[Person]:
    return [person for person in people if person.marks & marks]


def contact_owners(sheet: Sheet, people: list[Person], mentions: list[Mention], span: Span) -> list[Person]:
    """Those whom an e-mail address, a number or a URL may belong to, by where it stands."""
    for mention in mentions:
        if 0 <= mention.start - span.end < _NAME_GAP and _OPEN_BRACKET.fullmatch(sheet.text, span.end, mention.end):
            return [mention.person]
    if found := _bearers(people, marks_leading(sheet, span.start)) or note_owners(sheet, people, mentions, span.start):
        return found
    earlier = [person for person in people if person.end <= span.start]
    if not earlier or any(earlier[-1].end < other.start < span.start for other in sheet.labelled("abstract")):
        return people if len(people) == 1 else []
    box, last = sheet.box(span.start, span.end), earlier[-1]
    if "\n" not in sheet.text[last.end : span.start]:
        return [last]
    group = [last]  # the names that stand together before it
    for person in reversed(earlier[:-1]):
        following = sheet.after(person.end)
        if following and following.start < group[0].start and following.label not in ("author", "degree"):
            break
        group.insert(0, person)
    if box and len(group) > 1 and not re.search(r",|\band\b", sheet.bare[group[0].end : last.start]):
        return [person for person in group if person.box and _is_under(box, person.box)] or group
    return group


def name_likeness(local: str, person: Person) -> int:
    """How plainly the part before an "@" spells a name, from 0 (not at all) to 4."""
    parts, words = folded_words(local), person.words
    letters, initials = "".join(parts), person.initials
    spelt = [word for word in words if word in parts or (len(word) > 3 and word in letters)]
    first, last = words[0], words[-1]
    if len(spelt) > 1 or letters in ("".join(words), first + last, last + first, last + "".join(words[:-1])):
        return 4
    short = {initials[:-1] + last, first[0] + last, last + initials[:-1], last + first[0], first + last[0]}
    if letters in short:
        return 3
    if any(len(word) > 1 for word in spelt):
        return 2
    stems = (word[:4] for word in (first, last) if len(word) > 3)
    return int(letters in (initials, first[0] + last[0]) or any(stem in letters for stem in stems))


def email_owner(address: str, people: Sequence[Person], near: Sequence[Person]) -> Person | None:
    """Whose an address is, given those `near` it. A name that is spelt out counts for more than where it stands."""
    local = address.partition("@")[0]
    scores = [
        (2 * name_likeness(local, person) + (person in near) * (3 if len(near) == 1 else 1), person)
        for person in people
    ]
    best = max((score for score, _ in scores), default=0)
    leaders = [person for score, person in scores if score == best]
    return leaders[0] if best > 1 and len(leaders) == 1 else None
