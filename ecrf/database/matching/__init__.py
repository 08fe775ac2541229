"""Decides whether records describe the same object, in the manner of Fellegi and Sunter.

A `Matcher` (base.py) compares two values of one type, and returns an agreement level such as "same" or "misspelt". A
`Schema` (schema.py; start there) gives each attribute a matcher, and sums the levels' weights into log-odds.
decision.py then chooses among a mention's candidate objects. The other modules hold the matchers, and explain each
one's levels beside their weights.

To add a matcher:

1. Write `prepare(value)`, which normalises a value and returns something false if it is empty or a placeholder, and
   `compare(a, b)`, which returns the level of two prepared values and must be symmetric. numbers.py has short examples.
2. Make a `Matcher` of them, with a default weight in log-odds for every level, and export it here. Set its `key` too if
   equal values may be printed differently. A matcher that only one schema needs belongs beside that schema.
3. Name it in an `Attribute` of a schema. To offer it to users' kinds, add it to `_MATCHERS` in kinds/custom/schema.py,
   its name to `MATCHERS` in kinds/custom/definition.py, and a row to docs/kinds.md. The veto of those kinds looks for
   the levels "same" and "different".
4. Add an example of each level to tests/database/matching/test_levels.py. If papers use the matcher, refit their
   weights with `python -m training.matching DATA`.

Databases store hashes of what `Matcher.key` and `Matcher.texts` return, so those of a released matcher must not change.
"""

from ecrf.database.matching.base import CONFLICT, Matcher
from ecrf.database.matching.names import NAMES
from ecrf.database.matching.numbers import AMOUNT, EDITION, NUMBER, PAGES, YEAR
from ecrf.database.matching.strings import IDENTIFIER, TEXT
from ecrf.database.matching.titles import TITLE
from ecrf.database.matching.venues import VENUE

__all__ = [
    "AMOUNT",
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
