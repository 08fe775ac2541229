"""The stretch of a document that describes one object."""

from dataclasses import dataclass

from ecrf.results import Span
from ecrf.runs import Run


@dataclass(frozen=True, slots=True)
class Block:
    """One object's text as it is printed, line breaks included."""

    text: str
    source: str | None = None  # the path as it was given
    number: int = 1  # of the block in its source, from 1
    runs: tuple[Run, ...] = ()  # in order, never overlapping; none for plain text
    page_size: tuple[float, float] | None = None  # width and height in points, if the runs have boxes
    constraints: tuple[Span, ...] = ()  # what the caller knows of the labels, each with its confidence
