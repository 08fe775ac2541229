"""The plain data that passes between the layers and reaches users: blocks, results and examples."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple

from ecrf.errors import EcrfError
from ecrf.plain import copy_plain

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    from ecrf import dict_types as dicts

    RecordT = TypeVar("RecordT", covariant=True, default=Any)  # A bare `Result` may have any record.
else:
    from typing import TypeVar

    RecordT = TypeVar("RecordT", covariant=True)

Record = dict[str, Any]


class Shape(StrEnum):
    """The form of a record. Each kind declares the shape of its records, and each writer the shapes that it takes."""

    CSL_ITEM = "csl item"  # a work, as CSL-JSON
    TITLE_PAGE = "title page"  # a CSL item that was read from a whole page, with details of each author
    PERSON = "person"  # a list of strings for each of name, e-mail, phone and so on
    ATTRIBUTES = "attributes"  # a list of strings for each attribute, whatever the attributes are
    OFFER = "offer"  # a string for each of a shop page's name, brand, price and so on
    FEATURES = "features"  # what was mined from a product's pages
    PRODUCTS = "products"  # a catalogue's products, each with its offers and features

    @property
    def is_csl(self) -> bool:
        return self in (Shape.CSL_ITEM, Shape.TITLE_PAGE)


class Look(NamedTuple):
    """The style of a piece of text, whatever type of document holds it."""

    size: float = 12.0  # in points; 12 is a browser's default of 16 pixels
    bold: bool = False
    italic: bool = False
    colour: int = 0  # 0xRRGGBB
    heading: int = 0  # 1 to 6, or 0 outside a heading
    hidden: bool = False  # not shown at first, as in a collapsed tab


class Run(NamedTuple):
    """The stretch `text[start:end]` of a block that has one look and stands on one line."""

    start: int
    end: int
    look: Look = Look()
    box: tuple[float, float, float, float] | None = None  # left, top, right, bottom: points from the page's top left
    font: str = ""
    raised: bool = False  # a superscript
    link: str = ""  # the address that it leads to

    def to_dict(self) -> "dicts.RunDict":
        """Return the run and its look as plain JSON data, without the values that are the default."""
        values = self._asdict() | self.look._asdict()
        del values["look"]
        row: dicts.RunDict = copy_plain({key: each for key, each in values.items() if each != _RUN_DEFAULTS.get(key)})
        return row


_RUN_DEFAULTS = Run._field_defaults | Look._field_defaults


class Span(NamedTuple):
    """A labelled stretch `text[start:end]`, with the probability that its label and both its ends are right."""

    label: str
    start: int
    end: int
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Block:
    """The text that describes one object, as it is printed, line breaks included.

    A constraint is a `Span`. With confidence 1 it forces exactly that field, and with 0 it forbids the label there. A
    value in between is weighed against the text. The label "" stands for no field.
    """

    text: str
    source: str | None = None  # the path as it was given
    number: int = 1  # of the block in its source, from 1
    runs: tuple[Run, ...] = ()  # in order, never overlapping; none for plain text
    page_size: tuple[float, float] | None = None  # width and height in points, if the runs have boxes
    constraints: tuple[Span, ...] = ()  # what the caller knows of the labels, each with its confidence


@dataclass(frozen=True, slots=True, kw_only=True)
class Result(Generic[RecordT]):
    """One block of text, labelled and turned into a record."""

    kind: str
    text: str
    spans: tuple[Span, ...]  # in order, never overlapping
    record: RecordT
    confidence: float
    source: str | None = None  # the path as it was given
    number: int = 1  # of the block in its source, from 1
    object: int | None = None  # the id of the same object in the attached database, if that has it
    # With a database, the types of its evidence that bore on this block: "emission", "attribute", "record".
    evidence: tuple[str, ...] | None = None
    runs: tuple[Run, ...] = ()  # the text's looks and places, if its document has any
    page_size: tuple[float, float] | None = None
    corrected: bool = False  # the labels were given by a person, not found by a model
    # For a short form such as "ibid.", the `number` of the result that cites its work in full, or 0 if none was found.
    repeats: int | None = None
    antecedent: "Result[RecordT] | None" = field(default=None, repr=False, compare=False)  # the result that it repeats
    # The keys of the record that the document states apart from the spans, or True if it states the whole record.
    stated: tuple[str, ...] | Literal[True] = field(default=(), repr=False, compare=False)
    # The probability that its text is parted rightly from other objects of its block. `confidence` includes it.
    split_confidence: float = field(default=1.0, repr=False, compare=False)
    shape: Shape = field(default=Shape.ATTRIBUTES, repr=False, compare=False)  # of the record
    # For a user's own kind, an `ecrf.Kind` of its name and attributes, by which a database stores the result.
    definition: Any = field(default=None, repr=False, compare=False)

    def to_dict(self, *, runs: bool = False) -> "dicts.ResultDict[RecordT]":
        """Return its line of JSON Lines as plain data. With `runs`, that has the looks of the text too."""
        row: dicts.ResultDict[RecordT] = {
            "source": self.source,
            "text": self.text,
            "spans": [
                {"label": label, "start": start, "end": end, "confidence": confidence}
                for label, start, end, confidence in self.spans
            ],
            "record": copy_plain(self.record),
            "confidence": self.confidence,
        }
        if self.repeats is not None:
            row["repeats"] = self.repeats
        if self.stated:
            row["stated"] = copy_plain(self.stated)
        if self.evidence is not None:
            row["object"], row["evidence"] = self.object, list(self.evidence)
        if runs and self.runs:
            row["page_size"], row["runs"] = copy_plain(self.page_size), [run.to_dict() for run in self.runs]
        return row


class Failed(NamedTuple):
    """An error that takes the place of one block in a stream, or of the rest of a file."""

    error: EcrfError
    source: str | None = None
    number: int | None = None  # of the block, or 0 if that is unknown; None if the rest of the file is lost


Item = Block | Failed  # what goes into a model
Outcome = Result | Failed  # what comes out for it


@dataclass(frozen=True, slots=True)
class Example:
    """A block with its right labels. Text outside every span belongs to no attribute."""

    text: str
    spans: tuple[Span, ...]
    origin: str = ""  # "file:line", for messages
    runs: tuple[Run, ...] = ()
    page_size: tuple[float, float] | None = None
