"""How text looks and where it stands, whatever sort of document holds it."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from itertools import repeat
from typing import Any, NamedTuple


class Look(NamedTuple):
    size: float = 12.0  # in points; 12 is a browser's default of 16 pixels
    bold: bool = False
    italic: bool = False
    colour: int = 0  # 0xRRGGBB
    heading: int = 0  # 1 to 6, or 0 outside a heading
    hidden: bool = False  # not shown at first, as in a collapsed tab


class Run(NamedTuple):
    """The stretch `text[start:end]` of a block: one look, on one line."""

    start: int
    end: int
    look: Look = Look()
    box: tuple[float, float, float, float] | None = None  # left, top, right, bottom: points from the page's top left
    font: str = ""
    raised: bool = False  # a superscript
    link: str = ""  # the address that it leads to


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


@dataclass(frozen=True, slots=True)
class Block:
    """One object's text as it is printed, line breaks included."""

    text: str
    source: str | None = None  # the path as it was given
    number: int = 1  # of the block in its source, from 1
    runs: tuple[Run, ...] = ()  # in order, never overlapping; none for plain text
    page_size: tuple[float, float] | None = None  # width and height in points, if the runs have boxes
    constraints: tuple[Span, ...] = ()  # what the caller knows of the labels, each with its confidence


@dataclass(frozen=True, slots=True)
class Mention:
    """An imported record, or a block that was parsed."""

    record: Record
    source: str | None  # the path as it was given
    id: str | int  # an imported record's own id, or a block's number in its source
    parsed: bool
    text: str = ""  # the block
    confidence: float = 1.0


class Link(NamedTuple):
    """The object at the other end of a relation."""

    id: int
    kind: str
    record: Record


@dataclass(frozen=True, slots=True, kw_only=True)
class Object:
    """One thing in the world, and all that is known of it."""

    id: int
    kind: str
    record: Record
    mentions: tuple[Mention, ...]  # in order of arrival
    provenance: Mapping[str, tuple[int, ...]]  # for each key, the numbers, from 1, of the mentions that give its value
    # By the relation's name as seen from here, such as "cites" or "cited by".
    links: Mapping[str, tuple[Link, ...]] = field(default_factory=dict)
    # The keys of its kind, if each holds a list of strings. There are none for a CSL item.
    columns: tuple[str, ...] = ()


class Doubt(NamedTuple):
    """Two objects that may be one."""

    first: Object
    second: Object
    probability: float


class Imported(NamedTuple):
    """The counts of one import."""

    entries: int  # that could be read
    new_mentions: int  # the entries that were not there already
    new_objects: int  # the new mentions that joined no other
    damaged: int


@dataclass(frozen=True, slots=True, kw_only=True)
class MinedTuple:
    """One statement of one page."""

    source: str  # the path as it was given
    feature: str | None  # the name as printed, without its colon; None if the page prints none, as in "12.1 MP"
    value: str
    attribute: str  # shared by the tuples about one feature, on all pages
    confidence: float
    important: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Feature:
    """The tuples of all pages that share an attribute."""

    attribute: str
    name: str | None  # the name that most pages print
    values: dict[str, tuple[str, ...]]  # by source, for the pages that state it
    important: bool
    importance: float  # the probability that it is important
    reason: str | None  # why it is important, such as "in the title on 2 pages; stated on 3 of 3 pages"
    disagreement: bool  # whether two pages give values that cannot both be right


@dataclass(frozen=True, slots=True, kw_only=True)
class Mined:
    """The features of one product."""

    tuples: dict[str, tuple[MinedTuple, ...]]  # by source, in reading order; every page that was mined has an entry
    features: tuple[Feature, ...]  # the important ones first
    titles: dict[str, str]  # by source; empty if a page has none
    failures: dict[str, str]  # by source, the one-line message for each page that could not be read
    duplicates: dict[str, str]  # a page that repeats an earlier one, and that one's source
    converged: bool
