"""What a reader of libraries yields."""

from dataclasses import dataclass

from ecrf.datatypes import Record


@dataclass(frozen=True, slots=True)
class Entry:
    """One work. Its record is a CSL-JSON item with no `id` and no empty value."""

    id: str  # the file's own, else the entry's number in the file, from 1
    record: Record
    line: int


@dataclass(frozen=True, slots=True)
class Damage:
    """An entry that could not be read."""

    message: str  # "FILE:LINE: cause; remedy"
