"""The works that a source has cited so far, and the search for those that a short form may mean."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ecrf.datatypes import Record, Result
from ecrf.formats.items import year_of
from ecrf.kinds.citation.ties.cues import FILLERS
from ecrf.kinds.citation.ties.forms import MAX_CHARACTERS, ShortForm, split_words
from ecrf.text.typography import mend

MAX_WORKS = 5000  # that are sure to be remembered; a book's notes cite some 2,000
_MAX_NAMES = 6
_KEYS_SEARCHED = 3
_WORKS_FOR_A_KEY = 25


class Work:
    """A full citation, with its folded words and the time at which it was last cited.

    Most works are never a candidate, so only what the index needs is computed at once.
    """

    def __init__(self, result: Result) -> None:
        self.result = result
        self._names: list[Record] = (result.record.get("author") or result.record.get("editor") or [])[:_MAX_NAMES]
        printed = _keep_words(mend(result.text[:MAX_CHARACTERS]))
        family_words = _keep_words(" ".join(map(_read_family, self._names)))
        carried = [word for word in family_words if word not in printed]  # by a ditto mark
        self.folded = " ".join(carried + printed)  # One string takes a tenth of the memory of a list of words.
        self._carried_count = len(carried)
        self.cited = 0  # the position of its last citation
        self.page: str | None = result.record.get("page")  # of its last citation

    @cached_property
    def words(self) -> list[str]:
        return self.folded.split()

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.words)

    @cached_property
    def families(self) -> list[list[str]]:
        return [_keep_words(_read_family(name)) for name in self._names]

    @cached_property
    def initials(self) -> set[str]:
        return {word[0] for name in self._names for word in _split_given(name.get("given", ""))}

    @cached_property
    def title(self) -> list[str]:
        return _keep_words(self.result.record.get("title", ""))

    @cached_property
    def year(self) -> str:
        return year_of(self.result.record.get("issued"))

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """What a work shares with itself when it is cited in full again, as in each chapter of a book."""
        record = self.result.record
        label = (*self.families[:1], self.title) if self.title else (self.words[self._carried_count :],)
        return *map(tuple, label), self.year, record.get("volume"), record.get("edition")


def _read_family(name: Record) -> str:
    family: str = name.get("family") or name.get("literal", "")
    return family


def _keep_words(text: str) -> list[str]:
    return [word for word in split_words(text[:MAX_CHARACTERS]) if word not in FILLERS]


def _split_given(given: str) -> list[str]:
    """Split given names into words, and initials such as "EP" into letters."""
    return split_words(" ".join(given) if given.isupper() and len(given) <= 3 else given)


class WorkIndex:
    """Finds works by their words, and by the numbers of the notes that cite them."""

    def __init__(self) -> None:
        self._works: list[Work] = []
        self._by_word: defaultdict[str, list[Work]] = defaultdict(list)
        self._by_note: dict[str, list[Work]] = {}

    def __len__(self) -> int:
        return len(self._works)

    def add(self, work: Work) -> None:
        self._works.append(work)
        for word in set(work.folded.split()):
            self._by_word[word].append(work)

    def list_positions(self) -> list[int]:
        """List where each work was last cited."""
        return [work.cited for work in self._works]

    def forget_before(self, position: int) -> None:
        """Forget the works that were last cited before a position."""
        forgotten = [work for work in self._works if work.cited < position]
        self._works = [work for work in self._works if work.cited >= position]
        _drop_works(self._by_word, {word for work in forgotten for word in work.folded.split()}, position)
        _drop_works(self._by_note, list(self._by_note), position)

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


def _drop_works(index: dict[str, list[Work]], keys: Iterable[str], position: int) -> None:
    """Remove, under these keys, the works that were last cited before a position."""
    for key in keys:
        if kept := [work for work in index[key] if work.cited >= position]:
            index[key] = kept
        else:
            del index[key]
