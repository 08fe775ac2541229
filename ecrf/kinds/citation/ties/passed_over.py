"""The citations that are remembered but not indexed. Their texts are scanned for a short form's words instead."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from ecrf.datatypes import Result
from ecrf.kinds.citation.record.people import find_ditto
from ecrf.kinds.citation.ties.cues import FILLERS
from ecrf.kinds.citation.ties.forms import ShortForm
from ecrf.text.patterns import lazy

_WORD = lazy(r"[^\W\d_]{3,}")


class _Batch:
    """Consecutive citations, by position. Their texts are joined at the first scan, which may never come."""

    def __init__(self, results: list[Result], first: int) -> None:
        self.results = dict(enumerate(results, first))
        self.end = first + len(results)

    @cached_property
    def _joined(self) -> tuple[bytes, list[int], list[int]]:
        """The texts, the offset at which each ends, and its position."""
        texts = [result.text.encode("utf-8", "replace") for result in self.results.values()]
        return b"\n".join(texts).lower(), list(accumulate(len(text) + 1 for text in texts)), list(self.results)

    def scan(self, wanted: bytes) -> Iterator[tuple[int, Result]]:
        """Yield the citations that have these bytes, once ASCII letters are lowered."""
        joined, ends, positions = self._joined
        start = 0
        while ends and (offset := joined.find(wanted, start)) >= 0:
            row = bisect_right(ends, offset)
            if result := self.results.get(positions[row]):
                yield positions[row], result
            start = ends[row]


class PassedOver:
    """Holds citations until a short form may mean them, or until they are forgotten."""

    def __init__(self) -> None:
        self._batches: list[_Batch] = []

    def __len__(self) -> int:
        return sum(len(batch.results) for batch in self._batches)

    def add(self, results: list[Result], position: int) -> None:
        """Add consecutive citations, of which the first has this position."""
        self._batches.append(_Batch(results, position))

    def list_positions(self) -> list[int]:
        return [position for batch in self._batches for position in batch.results]

    def forget_before(self, position: int) -> None:
        """Forget the batches that end before a position."""
        self._batches = [batch for batch in self._batches if batch.end > position]

    def take_all(self) -> list[tuple[int, Result]]:
        """Remove all the citations, and return them with their positions."""
        batches, self._batches = self._batches, []
        return [pair for batch in batches for pair in batch.results.items()]

    def take_possible(self, form: ShortForm) -> list[tuple[int, Result]]:
        """Remove and return those in the form's note, and those that have its year and its first two words."""
        words = [word for word in _WORD.findall(form.head) if word.lower() not in FILLERS][:2] or list(form.numbers[:1])
        # The first letter is left out, since it may be in either case.
        spellings = {case(word[1:]).encode().lower() for word in words[-1:] for case in (str.lower, str.upper)}
        taken: list[tuple[int, Result]] = []
        for batch in self._batches:
            found = {
                position
                for spelling in spellings
                for position, result in batch.scan(spelling)
                if form.year in result.text and (words[0].lower() in result.text.lower() or find_ditto(result.text))
            }
            if form.note:
                found.update(key for key, result in batch.results.items() if read_note_number(result) == form.note)
            taken += ((position, batch.results.pop(position)) for position in sorted(found))
        return taken


def read_note_number(result: Result) -> str:
    """Return the number of a result's note. Notes that have lost their numbers are counted instead."""
    return str(result.record.get("citation-number") or result.number)
