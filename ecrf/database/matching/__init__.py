"""One matcher for each type of attribute. docs/matching.md lists their levels."""

from ecrf.database.matching.base import CONFLICT, Matcher
from ecrf.database.matching.names import NAMES
from ecrf.database.matching.numbers import EDITION, NUMBER, PAGES, YEAR
from ecrf.database.matching.strings import IDENTIFIER, TEXT
from ecrf.database.matching.titles import TITLE
from ecrf.database.matching.venues import VENUE

__all__ = [
    "CONFLICT",
    "EDITION",
    "IDENTIFIER",
    "NAMES",
    "NUMBER",
    "PAGES",
    "TEXT",
    "TITLE",
    "VENUE",
    "YEAR",
    "Matcher",
]
