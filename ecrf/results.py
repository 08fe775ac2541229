"""What an extractor returns, and what it learns from."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from itertools import repeat
from typing import Any, NamedTuple

from ecrf.runs import Run

Record = dict[str, Any]


class Span(NamedTuple):
    """A labelled stretch `text[start:end]`, with the probability that its label and both its ends are right."""

    label: str
    start: int
    end: int
    confidence: float = 1.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """One block of text, labelled and turned into a record."""

    kind: str
    text: str
    spans: tuple[Span, ...]  # in order, never overlapping
    record: Record
    confidence: float
    source: str | None = None  # the path as it was given
    number: int = 1  # of the block in its source, from 1
    object: int | None = None  # the id of the same object in the attached database, if that has it
    # With a database, the sorts of its evidence that bore on this block: "emission", "attribute", "record".
    evidence: tuple[str, ...] | None = None
    runs: tuple[Run, ...] = ()  # the text's looks and places, if its document has any
    page_size: tuple[float, float] | None = None
    # For a user's own kind, an `ecrf.Kind` of its name and attributes, by which a database keeps the result.
    definition: Any = field(default=None, repr=False, compare=False)


def by_columns(sort: Any, count: int, **columns: Iterable[Any]) -> list[Any]:
    """Instances of a slotted dataclass from their fields' values, several times as fast as a frozen `__init__`."""
    items = list(map(object.__new__, repeat(sort, count)))
    for each in fields(sort):
        column = columns.get(each.name, repeat(each.default))
        deque(map(getattr(sort, each.name).__set__, items, column), 0)
    return items


@dataclass(frozen=True, slots=True)
class Example:
    """A block with its right labels. Text outside every span belongs to no attribute."""

    text: str
    spans: tuple[Span, ...]
    origin: str = ""  # "file:line", for messages
    runs: tuple[Run, ...] = ()
    page_size: tuple[float, float] | None = None
