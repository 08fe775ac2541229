"""The works that a source has cited so far, and the search for those that a short form may mean."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest
from operator import attrgetter

from ecrf.datatypes import Result
from ecrf.formats.items import year_of
from ecrf.kinds.citation.ties.cues import FILLERS
from ecrf.kinds.citation.ties.forms import MAX_CHARACTERS, ShortForm, split_words
from ecrf.text.typography import mend

MAX_WORKS = 5000  # that are sure to be remembered; a book's notes cite some 2,000
_MAX_NAMES = 6
_KEYS_SEARCHED = 3
_WORKS_FOR_A_KEY = 25


class Work:
    """A full citation, with its folded words and the time at which it was last cited."""

    __slots__ = ("cited", "families", "identity", "initials", "page", "result", "title", "vocabulary", "words", "year")

    def __init__(self, result: Result) -> None:
        record = result.record
        names = (record.get("author") or record.get("editor") or [])[:_MAX_NAMES]
        self.result = result
        self.families = [_keep_words(name.get("family") or name.get("literal", "")) for name in names]
        self.initials = {word[0] for name in names for word in _split_given(name.get("given", ""))}
        self.title = _keep_words(record.get("title", ""))
        self.year = year_of(record.get("issued"))
        printed = _keep_words(mend(result.text[:MAX_CHARACTERS]))
        carried = [word for family in self.families for word in family if word not in printed]  # by a ditto mark
        self.words = carried + printed
        self.vocabulary = frozenset(self.words)
        # A work that is cited in full again, as in each chapter of a book, has the same identity.
        label = (*self.families[:1], self.title) if self.title else (printed,)
        self.identity = (*map(tuple, label), self.year, record.get("volume"), record.get("edition"))
        self.cited = 0  # the position of its last citation
        self.page: str | None = record.get("page")  # of its last citation


def _keep_words(text: str) -> list[str]:
    return [word for word in split_words(text[:MAX_CHARACTERS]) if word not in FILLERS]


def _split_given(given: str) -> list[str]:
    """Split given names into words, and initials such as "EP" into letters."""
    return split_words(" ".join(given) if given.isupper() and len(given) <= 3 else given)


class WorkIndex:
    """Finds works by their words, and by the numbers of the notes that cite them. It forgets the least recent."""

    def __init__(self) -> None:
        self._works: list[Work] = []
        self._by_word: defaultdict[str, list[Work]] = defaultdict(list)
        self._by_note: dict[str, list[Work]] = {}

    def add(self, work: Work) -> None:
        if len(self._works) >= 2 * MAX_WORKS:
            self._keep_only(nlargest(MAX_WORKS, self._works, key=attrgetter("cited")))
        self._works.append(work)
        for word in work.vocabulary:
            self._by_word[word].append(work)

    def _keep_only(self, works: list[Work]) -> None:
        self._works, self._by_word = [], defaultdict(list)
        for work in reversed(works):
            self.add(work)

    def note_citation(self, work: Work, note: str, starts_note: bool) -> None:
        """Record that a note cites a work. Its number may have been used before, in another chapter."""
        cited = self._by_note.pop(note, [])
        self._by_note[note] = [work] if starts_note else [*cited[-_WORKS_FOR_A_KEY:], work]
        if len(self._by_note) > 2 * MAX_WORKS:
            self._by_note = dict(list(self._by_note.items())[-MAX_WORKS:])

    def list_in_note(self, note: str) -> list[Work]:
        return self._by_note.get(note, [])

    def find_candidates(self, form: ShortForm, more: Iterable[Work], more_words: Iterable[str]) -> list[Work]:
        """List the latest works that have the form's rarest words, and `more`, the last cited first."""
        keys = dict.fromkeys((*form.words, *more_words, *form.numbers, form.year + form.year_suffix))
        postings = sorted(filter(None, map(self._by_word.get, keys)), key=len)[:_KEYS_SEARCHED]
        found = [*more, *(work for works in postings for work in works[-_WORKS_FOR_A_KEY:])]
        distinct: dict[object, Work] = {}
        in_note = self.list_in_note(form.note)
        for work in sorted(found, key=lambda work: (work not in in_note, -work.cited)):
            distinct.setdefault(work.identity, work)
        return sorted(distinct.values(), key=lambda work: -work.cited)
