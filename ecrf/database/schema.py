"""What a kind of object consists of, and how likely two of its records are to describe one object."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Literal

from ecrf.database.matchers.base import Matcher
from ecrf.database.text import fold
from ecrf.results import Record


@dataclass(frozen=True, kw_only=True)
class Attribute:
    name: str  # its key in a record
    role: Literal["key", "important", "other"]
    matcher: Matcher
    label: str = ""  # the label of the span that prints it in a block, if any

    def texts(self, value: Any) -> list[str]:
        """A value as plain printed strings: one for each person, a date's year."""
        return self.matcher.texts(value)


class Profile:
    """A record, prepared for comparing."""

    __slots__ = ("parsed", "record")

    def __init__(self, record: Record, parsed: bool) -> None:
        self.record, self.parsed = record, parsed


@dataclass(frozen=True, kw_only=True)
class Schema:
    name: str
    attributes: tuple[Attribute, ...]

    def search_text(self, record: Record) -> str:
        first = self.attributes[0]
        return fold(" ".join(first.texts(record[first.name]))) if first.name in record else ""

    def exact_keys(self, record: Record) -> list[str]:
        return []

    def profile(self, record: Record, *, parsed: bool) -> Profile:
        return Profile(record, parsed)

    def probability(self, a: Profile, b: Profile) -> float:
        odds = -3.0
        for attribute in self.attributes:
            name, matcher = attribute.name, attribute.matcher
            if attribute.role == "key" and name in a.record and name in b.record:
                level = matcher.compare(matcher.prepare(a.record[name]), matcher.prepare(b.record[name]))
                if level != "same" and attribute is self.attributes[0]:
                    return 0.0
                odds += matcher.levels[level]
        return 1 / (1 + math.exp(-odds))
