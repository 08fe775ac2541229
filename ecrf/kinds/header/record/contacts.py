"""Whose each e-mail address, number, URL and degree is."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ecrf.datatypes import Span
from ecrf.forks import cached_property
from ecrf.kinds.header.record.emails import read_emails
from ecrf.kinds.header.record.marks import marks_leading
from ecrf.kinds.header.record.notes import NAME_GAP, NameInNote, bearers, between, note_owners
from ecrf.kinds.header.record.page import Sheet
from ecrf.kinds.header.record.people import Person, folded_words
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_BESIDE = 60  # characters between a number and an e-mail address, or a name and its degree
_OPEN_BRACKET = lazy(r"\s?\([^()]*(?:\)\Z)?")
_EMAIL_HEAD = lazy(r"[{\[][\w.+,;|\s-]*+\Z|(?<![\w.+-])(?:[a-z][a-z\d._-]*+,){0,60}+[\w.+-]*+\Z")
_EMAIL_TAIL = lazy(r"[}\]]?(?:[@._-]?\w++)*")
_WHOLE_EMAIL = lazy(r"@.{0,100}\.\w{2,}+[\s,;)]*+$")
_LISTED = lazy(r",|\band\b")
_NUMBER = lazy(r"[+(]{0,2}\d[\d\s().–/-]{4,}\d")
_URL_CUE = lazy(r"(?i)^(?:url|web(?:site)?|home ?page|www)\s?:\s*")


def tie_contacts(sheet: Sheet, people: list[Person], mentions: list[NameInNote]) -> list[str]:
    """Give people their e-mail addresses, numbers, URLs and degrees, and return the page's e-mail addresses."""
    byline = _Byline(sheet, people, mentions)
    emails: dict[str, str] = {}
    owned: list[NameInNote] = []  # where each address with an owner stands
    words = frozenset(word for person in people for word in person.words)
    for start, end in _email_extents(sheet):
        addresses = read_emails(sheet.bare[start:end], words=words)
        for address, owner in zip(addresses, byline.email_owners(addresses, byline.near(start, end)), strict=True):
            first_spelling = emails.setdefault(address.casefold(), address)
            if owner:
                owner.add("email", first_spelling)
                owned.append(NameInNote(start, end, owner))
    for span in sheet.labelled("phone", "fax", "url", "degree"):
        owners = byline.named_before(span.start) if span.label == "degree" else byline.near(span.start, span.end)
        if len(owners) != 1 and span.label != "degree":
            emails_near = between(owned, span.start - 3 * _BESIDE, span.end + _BESIDE)
            beside = {email.person for email in emails_near if span.start - email.end < _BESIDE}
            owners = list(beside) if len(beside) == 1 else owners
        for value in _values(sheet, span):
            for person in owners:
                person.add(span.label, value)
    return list(emails.values())


class _Byline:
    """The authors, to be looked up by place or by the spelling of their names."""

    def __init__(self, sheet: Sheet, people: list[Person], mentions: list[NameInNote]) -> None:
        self.sheet, self.people, self.mentions = sheet, people, mentions
        self._ends = [person.end for person in people]
        self._abstracts = [span.start for span in sheet.labelled("abstract")]
        self._group_starts = [0]  # for each person, the first of the names that stand together with theirs
        for i, person in enumerate(people[:-1], 1):
            following = sheet.after(person.end)
            parted = following and following.start < people[i].start and following.label not in ("author", "degree")
            self._group_starts.append(i if parted else self._group_starts[-1])

    def near(self, start: int, end: int) -> list[Person]:
        """Those whom a stretch may belong to, by where it stands."""
        sheet, people = self.sheet, self.people
        for mention in between(self.mentions, end, end + NAME_GAP):
            if _OPEN_BRACKET.fullmatch(sheet.text, end, mention.end):
                return [mention.person]
        if found := bearers(people, marks_leading(sheet, start)) or note_owners(sheet, people, self.mentions, start):
            return found
        count = bisect_right(self._ends, start)
        if not count or any(self._ends[count - 1] < abstract < start for abstract in self._abstracts):
            return people if len(people) == 1 else []
        group = people[self._group_starts[count - 1] : count]
        if sheet.text.find("\n", group[-1].end, start) < 0:
            return group[-1:]
        box = sheet.box(start, end)
        if box and not _LISTED.search(sheet.bare, group[0].end, group[-1].start):
            return [person for person in group if person.box and box.is_under(person.box)] or group
        return group

    def named_before(self, position: int) -> list[Person]:
        count = bisect_right(self._ends, position)
        names: list[NameInNote | Person] = [
            *between(self.mentions, position - _BESIDE, position),
            *self.people[:count][-1:],
        ]
        last = max(names, key=lambda name: name.end, default=None)
        if last and position - last.end < _BESIDE:
            return [last.person if isinstance(last, NameInNote) else last]
        return self.people if len(self.people) == 1 else []

    def email_owners(self, addresses: list[str], near: list[Person]) -> list[Person | None]:
        """A name that an address spells out counts for more than where the address stands."""
        nearness = 1 if len(near) > 1 else 3 * (len(addresses) == 1)
        close = set(near)
        owners: list[Person | None] = []
        for address in addresses:
            scores = {person: 2 * likeness for person, likeness in self._spelt(address.partition("@")[0]).items()}
            scores = {person: score + nearness * (person in close) for person, score in scores.items()}
            if len(near) == 1:
                scores.setdefault(near[0], nearness)
            best = max(scores.values(), default=0)
            leaders = [person for person, score in scores.items() if score == best]
            owners.append(leaders[0] if len(leaders) == 1 else None)
        taken = set(owners)
        if len(near) == len(addresses):  # the rest are listed in the order of the names
            return [owner or (None if person in taken else person) for owner, person in zip(owners, near, strict=True)]
        return owners

    def _spelt(self, local: str) -> dict[Person, int]:
        """Those whose names the part before an "@" spells, each with how plainly, from 1 to 4."""
        parts = folded_words(local[:64])
        letters = "".join(parts)
        keys = {letters, *parts, *(letters[i : i + 4] for i in range(len(letters) - 3))}
        candidates = {person for key in keys for person in self._by_spelling.get(key, ())}
        return {person: likeness for person in candidates if (likeness := _likeness(parts, person))}

    @cached_property
    def _by_spelling(self) -> dict[str, list[Person]]:
        index: dict[str, list[Person]] = {}
        for person in self.people:
            for key in {*_spellings(person), *person.words, *(word[:4] for word in person.words)}:
                index.setdefault(key, []).append(person)
        return index


def _spellings(person: Person) -> dict[str, int]:
    """The usual ways to make an address of a name, each with how plainly it spells it."""
    *given, last = person.words
    first, initials = person.words[0], person.initials
    return {
        **dict.fromkeys((initials, first[0] + last[0]), 1),
        **dict.fromkeys((initials[:-1] + last, first[0] + last, last + initials[:-1], last + first[0]), 3),
        first + last[0]: 3,
        **dict.fromkeys(("".join(person.words), first + last, last + first, last + "".join(given)), 4),
    }


def _likeness(parts: list[str], person: Person) -> int:
    letters = "".join(parts)
    spelt = [word for word in person.words if word in parts or (len(word) > 3 and word in letters)]
    by_words = 4 if len(spelt) > 1 else 2 * any(len(word) > 1 for word in spelt)
    by_stem = any(len(word) > 3 and word[:4] in letters for word in (person.words[0], person.words[-1]))
    return max(_spellings(person).get(letters, 0), by_words, int(by_stem))


def _email_extents(sheet: Sheet) -> Iterator[tuple[int, int]]:
    """The spans, widened to the ends of an address that they cut, and joined where one address or group lies in two."""
    text = sheet.bare
    extents: list[tuple[int, int]] = []
    for span in sheet.labelled("email"):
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
            whole = _WHOLE_EMAIL.search(text, max(extents[-1][0], last_end - 100), last_end)
            if start < last_end or not whole or "@" not in text[start:end]:
                start = extents.pop()[0]
        extents.append((start, end))
    return iter(extents)


def _values(sheet: Sheet, span: Span) -> list[str]:
    text = sheet.text[span.start : span.end]
    if span.label == "url":
        return ["".join(_URL_CUE.sub("", text).split()).strip(".,;()<>")]
    if span.label == "degree":
        degrees = (mend(part).strip(" ;()") for part in text.split(","))
        return [degree.removesuffix(".") if degree.count(".") == 1 else degree for degree in degrees]
    before = sheet.text[max(span.start - 2, 0) : span.start]
    return [" ".join(number.split()) for number in _NUMBER.findall(before[len(before.rstrip("+(")) :] + text)]
