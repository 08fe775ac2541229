"""Completes the results that point back to an earlier one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ecrf.datatypes import Failed, Outcome, Record, Result, Span
from ecrf.extraction.kind import KindSpec


class History(Protocol):
    """What one source has held so far."""

    def follow(self, result: Result) -> Result:
        """Take in the next result, and return it, tied to an earlier one if it repeats that."""

    def interrupt(self) -> None:
        """Note that a block has failed."""


@dataclass(frozen=True)
class BackReferences:
    """A kind's `fill_from_previous`, if its blocks may also repeat any earlier block of their source."""

    fill: Callable[[Record, str, Sequence[Span], Record], Record]
    start_history: Callable[[], History]
    points_back: Callable[[str], bool]  # whether a text has a word by which its record may be an earlier one's

    def __call__(self, record: Record, text: str, spans: Sequence[Span], previous: Record) -> Record:
        return self.fill(record, text, spans, previous)


def carry_over(kind: KindSpec, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Complete each result from the earlier ones of its source. Nothing is taken over from one that failed."""
    if not isinstance(kind.fill_from_previous, BackReferences):
        yield from outcomes
        return
    fill, start_history = kind.fill_from_previous.fill, kind.fill_from_previous.start_history
    history, source, previous = start_history(), None, None
    for outcome in outcomes:
        if isinstance(outcome, Failed):
            history.interrupt()
            previous = None
        else:
            if outcome.source != source:
                history, source, previous = start_history(), outcome.source, None
            if (
                previous
                and (record := fill(outcome.record, outcome.text, outcome.spans, previous)) is not outcome.record
            ):
                outcome = replace(outcome, record=record)
            outcome = history.follow(outcome)
            previous = outcome.record
        yield outcome
