"""One matcher for each type of attribute. docs/matching.md lists their levels."""

from ecrf.database.matchers.base import CONFLICT, Matcher
from ecrf.database.matchers.names import NAMES
from ecrf.database.matchers.numbers import EDITION, NUMBER, PAGES, YEAR
from ecrf.database.matchers.strings import IDENTIFIER, TEXT
from ecrf.database.matchers.titles import TITLE
from ecrf.database.matchers.venues import VENUE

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
