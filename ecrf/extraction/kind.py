"""`KindSpec`: everything that the pipeline needs to know about one kind of block."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ecrf.datatypes import Block, Example, Record, Result, Shape, Span
from ecrf.errors import InputError
from ecrf.extraction.elements import Elements, tokenise_words
from ecrf.extraction.features.templates import Features
from ecrf.extraction.states import Field

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ecrf.database.storage import StorageRule


def take_lines(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    """Make one block of each line that is not blank."""
    return (Block(text, source, number) for number, text in enumerate(filter(None, map(str.strip, lines)), 1))


class Part(NamedTuple):
    """The stretch start:end of a text that goes with one object. Only its marker and its core are to be labelled."""

    start: int
    end: int
    marker_end: int  # of the list's number at its start; it equals `start` if there is none
    core_start: int
    core_end: int
    confidence: float  # the probability that it is parted rightly from any other object
    is_short: bool = False  # whether it only points to an object that is described elsewhere


class Division(NamedTuple):
    """How a kind finds the objects within a block that may describe several. `parts.py` puts it to use."""

    may_hold_several: Callable[[Result], bool]  # a quick test, which spares most blocks the next function
    find_parts: Callable[[Sequence[str]], list[list[Part]]]
    marker_key: str  # the record's key for a block's number in its list, which all of its parts share


class History(Protocol):
    """What one source has held so far."""

    def follow(self, result: Result) -> Result:
        """Take in the next result, and return it, tied to an earlier one if it repeats that."""

    def interrupt(self) -> None:
        """Note that a block has failed."""


class BackReferences(NamedTuple):
    """How a kind completes the blocks that point back to earlier ones of their source. `repeats.py` puts it to use."""

    # Fills in what a block takes over from the one before it, as a dash does its authors. It is given the block's
    # record, text and spans, and the previous record, and returns the completed record.
    fill_from_previous: Callable[[Record, str, Sequence[Span], Record], Record]
    start_history: Callable[[], History]
    points_back: Callable[[str], bool]  # whether a text has a word by which its record may be an earlier one's


@dataclass(frozen=True, kw_only=True)
class KindSpec:
    """The description of a kind: all that is particular to it except its trained weights.

    `ecrf/kinds/__init__.py` says how to add a kind. Only the first six fields are needed.
    Functions must be picklable, since a model is sent to worker processes.
    """

    name: str  # as commands, results and model files give it
    shape: Shape  # the structure of its records, which decides the formats that they can be written in
    labels: tuple[str, ...]  # the labels that its fields may have
    features: Features  # what the CRF sees of each element
    # Builds a block's record from its labelled spans.
    build_record: Callable[[Block, Sequence[Span]], Record]
    # Given the labels found in a block, says from 0 to 1 how likely the block is to be of this kind at all. A result's
    # confidence is multiplied by it.
    plausibility: Callable[[frozenset[str]], float]

    # --- From a document to elements

    # Finds the blocks in plain text, given its lines and the source's name. By default each line is a block.
    find_blocks: Callable[[Iterable[str], str | None], Iterator[Block]] = take_lines
    # The other file types that the kind reads, such as "pdf" or "html". Each has a function that finds the blocks,
    # given the file's bytes or path and the source's name.
    finders_by_file_type: Mapping[str, Callable[[bytes | Path, str | None], Iterable[Block]]] = field(
        default_factory=dict
    )
    # For a kind whose blocks may each describe several objects, as a footnote cites several works.
    division: Division | None = None
    # The tokeniser. It returns [gap, element, gap, ..., gap], and these pieces must add up to the block's text.
    tokenise: Callable[[Block], list[str]] = tokenise_words

    # --- Decoding and records

    unique_labels: tuple[str, ...] = ()  # the labels of which a block has at most one field
    required_labels: tuple[str, ...] = ()  # the labels of which a block gets a field, unless that is very improbable
    # Adjusts the CRF's scores in place before decoding, given the elements, the states' names and the scores
    # [elements, states].
    add_biases: Callable[[Elements, Sequence[str], NDArray[np.float32]], None] | None = None
    # Takes the place of the best path, for a kind that weighs rival values against each other. It is given the
    # elements, the states' names and the marginals [elements, states], and returns each block's spans.
    choose_spans: Callable[[Elements, Sequence[str], NDArray[np.float32]], list[tuple[Span, ...]]] | None = None
    # Does the work of `build_record` for a batch, and gives each record the probability that its fields were read
    # rightly, as when a list of names may be split in two ways. A result's confidence is multiplied by it.
    build_rated_records: Callable[[Sequence[Block], Sequence[Sequence[Span]]], list[tuple[Record, float]]] | None = None
    # The keys of a record that need not come from its spans. Corrected results keep them as their file gives them.
    stated_keys: tuple[str, ...] = ()
    # Given a result that is of no use, returns the cause and a remedy. The block then fails with that message.
    explain_useless: Callable[[Result], str | None] | None = None
    reads_latex: bool = False  # whether `find_blocks` does, so that a folder's .tex and .bbl files are wanted
    # For a kind whose blocks may point back to earlier ones, as "ibid." does.
    back_references: BackReferences | None = None

    # --- Training

    # Returns typical texts. Fine-tuning also trains on these, as the base model labels them, to limit forgetting.
    replay_texts: Callable[[], Sequence[str]] = tuple
    # Maps other names for a label, in lower case, to the kind's own name for it.
    label_aliases: Mapping[str, str] = field(default_factory=dict)
    # Rewrites an example's fields in the kind's own convention, for corpora that put the boundaries elsewhere. It is
    # given the texts of the elements, the gap before each, and the fields.
    normalise_fields: Callable[[Sequence[str], Sequence[str], list[Field]], list[Field]] | None = None

    # --- The database

    # Returns the rule by which a database stores the kind's records. Without one, the kind cannot use a database. It is
    # a function so that the schemas and matchers are imported only when a database is used.
    storage_rule: Callable[[], StorageRule] | None = None

    # --- Only for a kind that a user has defined

    read_page_examples: Callable[[str], list[Example]] | None = (
        None  # reads the examples of a labelled HTML file, by path
    )
    definition_json: str | None = None  # the definition as JSON, which the kind's model files hold
    definition: object = None  # an `ecrf.Kind` with the name and attributes, which results carry as `Result.definition`

    def rate_records(self, blocks: Sequence[Block], spans: Sequence[Sequence[Span]]) -> list[tuple[Record, float]]:
        """Build each block's record, with the probability that its fields were read rightly."""
        if self.build_rated_records:
            return self.build_rated_records(blocks, spans)
        return [(record, 1.0) for record in map(self.build_record, blocks, spans)]

    def require_storage_rule(self) -> StorageRule:
        """Return the kind's storage rule, or raise an EcrfError if it has none."""
        if self.storage_rule is None:
            raise InputError(f"the kind {self.name} has no storage rule, so it cannot use a database: leave that out")
        return self.storage_rule()
