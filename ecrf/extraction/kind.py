"""A kind of object, as data for the one pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Block, Example, Record, Shape, Span
from ecrf.errors import EcrfError
from ecrf.extraction.elements import Elements, cut_words
from ecrf.extraction.features.templates import Features
from ecrf.extraction.states import Field

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ecrf.database.storage import StorageRule


def take_lines(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    """Take each line that is not blank as one block."""
    return (Block(text, source, number) for number, text in enumerate(filter(None, map(str.strip, lines)), 1))


@dataclass(frozen=True, kw_only=True)
class KindSpec:
    """Everything that is particular to one kind of object, but for its trained weights."""

    name: str
    shape: Shape  # of its records, which decides the formats that they can be written in
    labels: tuple[str, ...]
    features: Features
    build_record: Callable[[Block, Sequence[Span]], Record]
    # How far a block with these labels looks like an object of this kind at all, from 0 to 1.
    plausibility: Callable[[frozenset[str]], float]
    # Finds the blocks in plain text, given its lines and the source's name.
    find_blocks: Callable[[Iterable[str], str | None], Iterator[Block]] = take_lines
    # For each sort of document but plain text, such as "pdf": the blocks in its bytes or path, given the source's name.
    documents: Mapping[str, Callable[[bytes | Path, str | None], Iterable[Block]]] = field(default_factory=dict)
    cut: Callable[[Block], list[str]] = cut_words
    single: tuple[str, ...] = ()  # the labels that a block has one field of at most
    required: tuple[str, ...] = ()  # and those that it is expected to have
    # Adds learnt biases, in place, to the scores [elements, states] of the states so named.
    add_biases: Callable[[Elements, Sequence[str], NDArray[np.float32]], None] | None = None
    # Completes a record from the one printed above it.
    carry_over: Callable[[Record, str, Sequence[Span], Record], Record] | None = None
    # Typical texts. Adjusting a model holds it to its old reading of these, so a few corrections cannot pull it far.
    replay_texts: Callable[[], Sequence[str]] = tuple
    # Other corpora's names for the labels, and a step that evens out their conventions, given the elements and the
    # gap before each.
    aliases: Mapping[str, str] = field(default_factory=dict)
    harmonise: Callable[[Sequence[str], Sequence[str], list[Field]], list[Field]] | None = None
    # How a database stores its blocks. It is a function so that the matchers are imported only with a database.
    storage_rule: Callable[[], StorageRule] | None = None
    # A user's kind has these: a reader of labelled pages, the JSON that its models keep, and `Result.definition`.
    page_examples: Callable[[str], list[Example]] | None = None
    description: str | None = None
    definition: object = None

    def require_storage_rule(self) -> StorageRule:
        if self.storage_rule is None:
            raise EcrfError(f"the kind {self.name} has no schema, so it cannot use a database: leave the database out")
        return self.storage_rule()
