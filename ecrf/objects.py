"""What a database holds, and what it reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ecrf.results import Record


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
