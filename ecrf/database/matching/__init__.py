"""Judges whether two records describe the same object.

A `Matcher` (base.py) compares two values of one type, and returns findings such as "a word is misspelt". A `Schema`
(schema.py; start there) gives each attribute a matcher, and has a fitted model (model.py) weigh all the findings.
decision.py joins records into the groups of groups.py by those scores. The matchers are in titles.py, names.py,
venues.py, numbers.py, amounts.py and strings.py, and draw on spelling.py and lexicon.py. _scoring.pyx has the loops.

To add a matcher:

1. Write `prepare(value)`, which normalises a value and returns something false if it is empty or a placeholder, and
   `compare(a, b)`, which returns the findings on two prepared values and must be symmetric. numbers.py has examples.
2. Make a `Matcher` of them, and export it here. Set its `key` too if equal values may be printed differently. A matcher
   that only one schema needs belongs beside that schema. amounts.py is not exported, since papers do without it.
3. Name it in an `Attribute` of a schema. To offer it to users' kinds, add it to `_MATCHERS` in kinds/custom/schema.py,
   its name to `MATCHERS` in kinds/custom/definition.py, and a row to docs/kinds.md.
4. Have training/matching make pairs that show each new finding, and refit with `python -m training.matching DATA`.

Databases store hashes of what `Matcher.key` and `Matcher.texts` return, so those of a released matcher must not change.
"""

from ecrf.database.matching.base import Matcher
from ecrf.database.matching.names import NAMES
from ecrf.database.matching.numbers import NUMBER, PAGES, YEAR
from ecrf.database.matching.strings import IDENTIFIER, TEXT
from ecrf.database.matching.titles import TITLE
from ecrf.database.matching.venues import VENUE

__all__ = ["IDENTIFIER", "NAMES", "NUMBER", "PAGES", "TEXT", "TITLE", "VENUE", "YEAR", "Matcher"]
