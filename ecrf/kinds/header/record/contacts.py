"""Decides which author each e-mail address, phone or fax number, URL and degree belongs to.

An e-mail address goes to the author whose name it spells ("alee", "ann.lee"), or else to the one who is named or marked
beside it or stands above it. If it fits two authors equally, it goes to neither. Numbers and URLs go by the same names,
marks and positions, or with the e-mail address beside them. A degree goes to the name before it.
"""

import re
from bisect import bisect_right

from ecrf.datatypes import Span
from ecrf.forks import cached_property
from ecrf.kinds.header.record.emails import read_emails
from ecrf.kinds.header.record.marks import read_leading_marks
from ecrf.kinds.header.record.notes import MAX_NAME_GAP, NameInNote, find_note_owners, names_between, people_with_marks
from ecrf.kinds.header.record.page import HeaderPage
from ecrf.kinds.header.record.people import Person, fold_words
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_MAX_DISTANCE = 60  # characters between a number and an e-mail address, or a name and its degree
_OPEN_BRACKET = lazy(r"\s?\([^()]*(?:\)\Z)?")
_EMAIL_HEAD = lazy(r"[{\[][\w.+,;|\s-]*+\Z|(?<![\w.+-])(?:[a-z][a-z\d._-]*+,){0,60}+[\w.+-]*+\Z")
_EMAIL_TAIL = lazy(r"[}\]]?(?:[@._-]?\w++)*")
_WHOLE_EMAIL = lazy(r"@.{0,100}\.\w{2,}+[\s,;)]*+$")
_LIST_SEPARATOR = lazy(r",|\band\b")
_NUMBER = lazy(r"[+(]{0,2}\d[\d\s().–/-]{4,}\d")
_URL_CUE = lazy(r"(?i)^(?:url|web(?:site)?|home ?page|www)\s?:\s*")


def assign_contacts(page: HeaderPage, people: list[Person], note_names: list[NameInNote]) -> list[str]:
    """Give the authors their e-mail addresses, numbers, URLs and degrees. Return all the page's e-mail addresses."""
    byline = _Byline(page, people, note_names)
    emails: dict[str, str] = {}
    owned_emails: list[NameInNote] = []  # where each address with an owner stands
    words = frozenset(word for person in people for word in person.words)
    for start, end in _find_email_extents(page):
        addresses = read_emails(page.masked[start:end], words=words)
        address_owners = byline.find_email_owners(addresses, byline.find_nearby(start, end))
        for address, owner in zip(addresses, address_owners, strict=True):
            first_spelling = emails.setdefault(address.casefold(), address)
            if owner:
                owner.add("email", first_spelling)
                owned_emails.append(NameInNote(start, end, owner))
    for span in page.spans_labelled("phone", "fax", "url", "degree"):
        if span.label == "degree":
            owners = byline.find_named_before(span.start)
        else:
            owners = byline.find_nearby(span.start, span.end)
        if len(owners) != 1 and span.label != "degree":
            emails_near = names_between(owned_emails, span.start - 3 * _MAX_DISTANCE, span.end + _MAX_DISTANCE)
            email_owners = {email.person for email in emails_near if span.start - email.end < _MAX_DISTANCE}
            owners = list(email_owners) if len(email_owners) == 1 else owners
        for value in _read_values(page, span):
            for person in owners:
                person.add(span.label, value)
    return list(emails.values())


class _Byline:
    """The authors, indexed by their position and by the spellings of their names."""

    def __init__(self, page: HeaderPage, people: list[Person], note_names: list[NameInNote]) -> None:
        self.page, self.people, self.note_names = page, people, note_names
        self._ends = [person.end for person in people]
        self._abstracts = [span.start for span in page.spans_labelled("abstract")]
        self._group_starts = [0]  # for each author, the index of the first name in their unbroken list
        for i, person in enumerate(people[:-1], 1):
            next_span = page.span_after(person.end)
            starts_group = (
                next_span and next_span.start < people[i].start and next_span.label not in ("author", "degree")
            )
            self._group_starts.append(i if starts_group else self._group_starts[-1])

    def find_nearby(self, start: int, end: int) -> list[Person]:
        """Return the authors whom a stretch may belong to, judging by the names, marks and positions around it."""
        page, people = self.page, self.people
        for note_name in names_between(self.note_names, end, end + MAX_NAME_GAP):
            if _OPEN_BRACKET.fullmatch(page.text, end, note_name.end):
                return [note_name.person]
        marked = people_with_marks(people, read_leading_marks(page, start))
        if owners := marked or find_note_owners(page, people, self.note_names, start):
            return owners
        count = bisect_right(self._ends, start)
        if not count or any(self._ends[count - 1] < abstract < start for abstract in self._abstracts):
            return people if len(people) == 1 else []
        group = people[self._group_starts[count - 1] : count]
        if page.text.find("\n", group[-1].end, start) < 0:
            return group[-1:]
        box = page.box_of(start, end)
        if box and not _LIST_SEPARATOR.search(page.masked, group[0].end, group[-1].start):
            return [person for person in group if person.box and box.is_under(person.box)] or group
        return group

    def find_named_before(self, position: int) -> list[Person]:
        """Return the author who is named just before `position`, or else the paper's only author."""
        count = bisect_right(self._ends, position)
        names: list[NameInNote | Person] = [
            *names_between(self.note_names, position - _MAX_DISTANCE, position),
            *self.people[:count][-1:],
        ]
        last = max(names, key=lambda name: name.end, default=None)
        if last and position - last.end < _MAX_DISTANCE:
            return [last.person if isinstance(last, NameInNote) else last]
        return self.people if len(self.people) == 1 else []

    def find_email_owners(self, addresses: list[str], nearby: list[Person]) -> list[Person | None]:
        """Return each address's owner, or None. Spelling a name counts for more than standing near it."""
        nearby_bonus = 1 if len(nearby) > 1 else 3 * (len(addresses) == 1)
        nearby_set = set(nearby)
        owners: list[Person | None] = []
        for address in addresses:
            scores = {person: 2 * score for person, score in self._score_spellings(address.partition("@")[0]).items()}
            scores = {person: score + nearby_bonus * (person in nearby_set) for person, score in scores.items()}
            if len(nearby) == 1:
                scores.setdefault(nearby[0], nearby_bonus)
            best = max(scores.values(), default=0)
            leaders = [person for person, score in scores.items() if score == best]
            owners.append(leaders[0] if len(leaders) == 1 else None)
        taken = set(owners)
        if len(nearby) == len(addresses):  # the addresses still without an owner follow the order of the names
            return [
                owner or (None if person in taken else person) for owner, person in zip(owners, nearby, strict=True)
            ]
        return owners

    def _score_spellings(self, local_part: str) -> dict[Person, int]:
        """Return the authors whose names the part before an "@" spells, each with a score from 1 to 4."""
        parts = fold_words(local_part[:64])
        letters = "".join(parts)
        keys = {letters, *parts, *(letters[i : i + 4] for i in range(len(letters) - 3))}
        candidates = {person for key in keys for person in self._by_spelling.get(key, ())}
        return {person: score for person in candidates if (score := _score_spelling(parts, person))}

    @cached_property
    def _by_spelling(self) -> dict[str, list[Person]]:
        """The authors by each usual spelling, each word of their names and its first four letters."""
        index: dict[str, list[Person]] = {}
        for person in self.people:
            for key in {*_list_spellings(person), *person.words, *(word[:4] for word in person.words)}:
                index.setdefault(key, []).append(person)
        return index


def _list_spellings(person: Person) -> dict[str, int]:
    """Return the usual ways to make an address from a name, each scored from 1 (initials) to 4 (the whole name)."""
    *given, last = person.words
    first, initials = person.words[0], person.initials
    return {
        **dict.fromkeys((initials, first[0] + last[0]), 1),
        **dict.fromkeys((initials[:-1] + last, first[0] + last, last + initials[:-1], last + first[0]), 3),
        first + last[0]: 3,
        **dict.fromkeys(("".join(person.words), first + last, last + first, last + "".join(given)), 4),
    }


def _score_spelling(parts: list[str], person: Person) -> int:
    """Score how clearly the words of an address spell a name, from 0 to 4."""
    letters = "".join(parts)
    name_words = [word for word in person.words if word in parts or (len(word) > 3 and word in letters)]
    by_words = 4 if len(name_words) > 1 else 2 * any(len(word) > 1 for word in name_words)
    by_stem = any(len(word) > 3 and word[:4] in letters for word in (person.words[0], person.words[-1]))
    return max(_list_spellings(person).get(letters, 0), by_words, int(by_stem))


def _find_email_extents(page: HeaderPage) -> list[tuple[int, int]]:
    """Return the e-mail spans, widened where they cut an address, and joined where one address or group lies in two."""
    text = page.masked
    extents: list[tuple[int, int]] = []
    for span in page.spans_labelled("email"):
        start, end = span.start, span.end
        last_end = extents[-1][1] if extents else 0
        if end <= last_end:
            continue
        if text[start].isalnum() or text[start] in "@._-":
            head = _EMAIL_HEAD.search(text, max(start - 120, min(last_end, start)), start)
            start = head.start() if head else start
        if tail := _EMAIL_TAIL.match(text, end):
            end = tail.end()
        if extents and not re.search(r"\w", text[last_end:start]):
            whole_address = _WHOLE_EMAIL.search(text, max(extents[-1][0], last_end - 100), last_end)
            if start < last_end or not whole_address or "@" not in text[start:end]:
                start = extents.pop()[0]
        extents.append((start, end))
    return extents


def _read_values(page: HeaderPage, span: Span) -> list[str]:
    """Return the tidied values of a phone, fax, URL or degree span."""
    text = page.text[span.start : span.end]
    if span.label == "url":
        return ["".join(_URL_CUE.sub("", text).split()).strip(".,;()<>")]
    if span.label == "degree":
        degrees = (mend(part).strip(" ;()") for part in text.split(","))
        return [degree.removesuffix(".") if degree.count(".") == 1 else degree for degree in degrees]
    before = page.text[max(span.start - 2, 0) : span.start]
    return [" ".join(number.split()) for number in _NUMBER.findall(before[len(before.rstrip("+(")) :] + text)]
