"""Decides which authors each affiliation and postal address belongs to. The first of these that applies is used.

1. Marks: the author and the affiliation share a footnote mark.
2. Names: a note says "A. Lee and B. Wu are with ...", or "... (Lee, Wu)".
3. Position: the affiliation follows the name before further names do, or stands in the column under it.
"""

import re
from bisect import bisect_right
from itertools import pairwise

from ecrf.kinds.header.record.affiliations import Affiliation, format_affiliation
from ecrf.kinds.header.record.notes import (
    MAX_NAME_GAP,
    MAX_NOTE_LENGTH,
    NameInNote,
    byline_end,
    find_last_name_list,
    find_note_owners,
    names_between,
    people_with_marks,
)
from ecrf.kinds.header.record.page import Box, HeaderPage
from ecrf.kinds.header.record.people import Person, fold_words
from ecrf.text.patterns import lazy

_LIST_SEPARATOR = lazy(r"\s*(?:[,;&/]|and)\s*")
_CORRESPONDENCE = lazy(r"(?i)correspond|reprint|contact\b")
_BRACKET = lazy(r" ?\([^()]*\)")
_MIN_REPEAT_OVERLAP = 0.6  # the share of the shorter text's words that two forms of one affiliation have in common


def assign_affiliations(
    page: HeaderPage, people: list[Person], note_names: list[NameInNote], affiliations: list[Affiliation]
) -> list[str]:
    """Give the authors their affiliations and addresses, and return the texts of the page's distinct affiliations."""
    correspondence = _find_correspondence_addresses(page, people, affiliations)
    regular = [affiliation for affiliation in affiliations if affiliation not in correspondence]
    owners = _find_owners(page, people, note_names, regular)
    listed: dict[str, str] = {}  # the first printed form of each affiliation, by its letters
    all_assigned = set(people) <= {
        person for affiliation in regular if affiliation.has_organisation for person in owners[affiliation]
    }
    for affiliation in regular + correspondence:
        text = format_affiliation(page, affiliation)
        address = format_affiliation(page, affiliation, only="address")
        if affiliation in correspondence:
            owners[affiliation] = find_note_owners(page, people, note_names, affiliation.start)
            address = text
        # A correspondence address is also an affiliation only if it repeats none, and some author has no other.
        if affiliation.has_organisation and not (
            affiliation in correspondence and (all_assigned or _is_repeat(text, list(listed.values())))
        ):
            text = listed.setdefault(re.sub(r"\W", "", text.casefold()), text)
            for person in owners[affiliation]:
                person.add("affiliation", text)
        for person in owners[affiliation]:
            person.add("address", address)
    return list(listed.values())


def _find_correspondence_addresses(
    page: HeaderPage, people: list[Person], affiliations: list[Affiliation]
) -> list[Affiliation]:
    """Return the affiliations that notes give as addresses for correspondence, or none if the page has no other."""
    numbers = {mark for person in people for mark in person.marks if mark.isalnum()}
    correspondence: list[Affiliation] = []
    for i, affiliation in enumerate(affiliations):
        previous_end = affiliations[i - 1].end if i else 0
        start = max(affiliation.start - MAX_NOTE_LENGTH // 2, previous_end, byline_end(people, affiliation.start))
        continues_note = (
            bool(correspondence)
            and correspondence[-1].end == previous_end
            and "\n\n" not in page.text[previous_end : affiliation.start]
        )
        cue = _CORRESPONDENCE.search(page.text, start, min(affiliation.start + MAX_NAME_GAP, affiliation.end))
        if not affiliation.marks & numbers and (cue or (continues_note and not affiliation.marks)):
            correspondence.append(affiliation)
    others = (affiliation for affiliation in affiliations if affiliation not in correspondence)
    return correspondence if any(other.has_organisation for other in others) else []


def _is_repeat(text: str, listed: list[str]) -> bool:
    """Whether a text shares most of its words with an affiliation that is already listed."""
    words = set(fold_words(text))
    others = (set(fold_words(other)) for other in listed)
    return any(len(words & other) >= _MIN_REPEAT_OVERLAP * min(len(words), len(other)) for other in others)


def _find_owners(
    page: HeaderPage, people: list[Person], note_names: list[NameInNote], affiliations: list[Affiliation]
) -> dict[Affiliation, list[Person]]:
    """Return the authors of each affiliation: by marks, then by names, then by position."""
    _split_glued_marks(people, affiliations)
    _infer_missing_marks(people, affiliations)
    owners = {affiliation: people_with_marks(people, affiliation.marks) for affiliation in affiliations}
    for i, affiliation in enumerate(affiliations):
        if not owners[affiliation]:
            owners[affiliation] = _find_named_owners(page, note_names, affiliation, affiliations[i - 1].end if i else 0)
    unowned = [affiliation for affiliation in affiliations if not owners[affiliation]]
    unowned = [affiliation for affiliation in unowned if affiliation.has_organisation] or unowned
    uses_marks = any(affiliation.marks & person.marks for affiliation in affiliations for person in owners[affiliation])
    first_owned = {
        person: affiliation
        for affiliation in reversed(affiliations)
        if affiliation.has_organisation
        for person in owners[affiliation]
    }
    for person in people:
        owned = first_owned.get(person)
        has_number = uses_marks and any(map(str.isalnum, person.marks))
        if has_number and (owned or not unowned or unowned[0] is not affiliations[0]):
            continue  # the number has been followed, or points to an affiliation on another page
        candidates = unowned
        if owned:  # an author with an affiliation from a footnote may also have an unmarked one in the byline
            candidates = [other for other in unowned if other.start < owned.start and not other.marks]
        for affiliation in _choose_by_position(page, person, people, candidates):
            owners[affiliation].append(person)
    return owners


def _split_glued_marks(people: list[Person], affiliations: list[Affiliation]) -> None:
    """Read an author's mark "12" as 1 and 2 if no affiliation is the twelfth, and "ab" as a and b."""
    used = {mark for affiliation in affiliations for mark in affiliation.marks}
    for person in people:
        glued = [mark for mark in person.marks - used if len(set(mark)) == len(mark) and set(mark) <= used]
        # With many affiliations, "12" is more likely one that is printed on the next page.
        if len(used) < 7:
            person.marks |= frozenset("".join(glued))


def _infer_missing_marks(people: list[Person], affiliations: list[Affiliation]) -> None:
    """Give an unmarked affiliation the mark before the next one's, if an author has it and no affiliation does."""
    used = {mark for affiliation in affiliations for mark in affiliation.marks}
    unclaimed = {mark for person in people for mark in person.marks} - used
    for affiliation, following in pairwise(affiliations):
        if not affiliation.marks:
            affiliation.marks = frozenset(chr(ord(mark) - 1) for mark in following.marks if len(mark) == 1) & unclaimed


def _find_named_owners(
    page: HeaderPage, note_names: list[NameInNote], affiliation: Affiliation, limit: int
) -> list[Person]:
    """Return the authors named just before an affiliation ("Lee and Wu are with"), or in brackets in or after it."""
    named = [name.person for name in find_last_name_list(page, note_names, limit, affiliation.start, MAX_NAME_GAP)]
    bracket = _BRACKET.match(page.text, affiliation.end)
    end = bracket.end() if bracket else affiliation.end
    return named or [
        name.person
        for name in names_between(note_names, affiliation.start + 1, end)
        if page.text.rfind("(", affiliation.start, name.end) > page.text.rfind(")", affiliation.start, name.start)
    ]


def _choose_by_position(
    page: HeaderPage, person: Person, people: list[Person], affiliations: list[Affiliation]
) -> list[Affiliation]:
    """Return the affiliations that follow a name before further names do; of several columns, the one under it."""
    if not affiliations:
        return []
    first = bisect_right(affiliations, person.start, key=_start)
    end = len(affiliations)
    if first < end and (next_person := bisect_right(people, affiliations[first].start, key=_start)) < len(people):
        end = bisect_right(affiliations, people[next_person].start, key=_start)
    group = affiliations[first:end]
    box = person.box
    if box and not any(affiliation.box and affiliation.box.is_under(box) for affiliation in group):
        group = _find_in_band(box, people, affiliations) or group
    if not group:
        return affiliations[-1:]
    if not box or not all(affiliation.box for affiliation in group):
        return _choose_without_boxes(page, person, people, group)
    boxes = [(affiliation.box, affiliation) for affiliation in group if affiliation.box]
    height = box.bottom - box.top
    # Affiliations that are listed on one line count as one column, which starts with the first of them.
    column_heads = [boxes[0][0]] + [
        other
        for (_, last), (other, affiliation) in pairwise(boxes)
        if not _LIST_SEPARATOR.fullmatch(page.text, last.end, affiliation.start)
    ]
    column = min(column_heads, key=lambda other: max(other.horizontal_gap(box), -height) + other.top - box.top)
    chosen: list[Affiliation] = []
    bottom = column.bottom
    for other, affiliation in boxes:
        is_listed = chosen and _LIST_SEPARATOR.fullmatch(page.text, chosen[-1].end, affiliation.start)
        if is_listed or (other.horizontal_gap(column) < 0 and other.top - bottom < 4 * height):
            chosen.append(affiliation)
            bottom = max(bottom, other.bottom)
    return chosen


def _start(item: Person | Affiliation) -> int:
    return item.start


def _find_in_band(box: Box, people: list[Person], affiliations: list[Affiliation]) -> list[Affiliation]:
    """Return the affiliations that lie level with a name or below it, down to the next row of names beneath them."""
    tops = [
        (affiliation.box.top, affiliation)
        for affiliation in affiliations
        if affiliation.box and affiliation.box.bottom > box.bottom - 3
    ]
    if not tops:
        return []
    first = min(top for top, _ in tops)
    end = min((other.box.top for other in people if other.box and other.box.top > first + 3), default=float("inf"))
    return [affiliation for top, affiliation in tops if top < end]


def _choose_without_boxes(
    page: HeaderPage, person: Person, people: list[Person], group: list[Affiliation]
) -> list[Affiliation]:
    """Choose in plain text, which has no columns: a row of names pairs off with a row of as many affiliations."""
    if len(group) == 1:
        return group
    start, end = page.text.rfind("\n", 0, person.start), page.text.find("\n", person.start)
    row = people[bisect_right(people, start, key=_start) : bisect_right(people, end, key=_start)]
    if len(row) == len(group) and "\n" not in page.text[group[0].start : group[-1].start]:
        return [group[row.index(person)]]
    return group
