"""Completes the results that point back to an earlier one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ecrf.datatypes import Failed, Outcome
from ecrf.extraction.kind import KindSpec


def carry_over(kind: KindSpec, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Complete each record from the one before it, as "ibid." asks, unless that one failed or has another source."""
    previous = None
    for outcome in outcomes:
        if isinstance(outcome, Failed):
            previous = None
        else:
            if kind.fill_from_previous and previous and previous.source == outcome.source:
                record = kind.fill_from_previous(outcome.record, outcome.text, outcome.spans, previous.record)
                if record is not outcome.record:
                    outcome = replace(outcome, record=record)
            previous = outcome
        yield outcome
