"""Completes the results that point back to an earlier one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ecrf.datatypes import Failed, Outcome
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.stated import add_stated, read_stated


def carry_over(kind: KindSpec, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Complete each result from the earlier ones of its source. Nothing is taken over from one that failed."""
    if kind.back_references is None:
        yield from outcomes
        return
    fill, start_history = kind.back_references.fill_from_previous, kind.back_references.start_history
    history, source, previous = start_history(), None, None
    for outcome in outcomes:
        if isinstance(outcome, Failed):
            history.interrupt()
            previous = None
        else:
            if outcome.source != source:
                history, source, previous = start_history(), outcome.source, None
            stated = read_stated(outcome) if outcome.stated else None
            if outcome.stated is True:
                outcome = replace(outcome, repeats=outcome.number or 1)  # As its own full citation, it is not tied.
            elif (
                previous
                and (record := fill(outcome.record, outcome.text, outcome.spans, previous)) is not outcome.record
            ):
                outcome = replace(outcome, record=record)
            outcome = history.follow(outcome)
            if stated and not stated.items() <= outcome.record.items():  # A short form has been given another record.
                outcome = add_stated(outcome, stated)
            previous = outcome.record
        yield outcome
