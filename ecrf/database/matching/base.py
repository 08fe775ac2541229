"""The `Matcher` class, and the word lists and text helpers that several matchers share."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import unescape
from typing import Any

from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set

CONFLICT = -math.inf  # the weight of a level that no agreement elsewhere outweighs

FUNCTION_WORDS = word_set(
    "a an the of on in for and to at by from with its their as s "
    "der die das des dem den ein eine und zur zum von fur im le la les l un une du de d et en el los las y del "
    "il di della e o da do dos van het een och и в на"
)
# Folded texts that exporting programs write in place of a missing value.
PLACEHOLDERS = frozenset(
    {"", "unknown", "n a", "na", "none", "null", "nan", "untitled", "no title", "anonymous", "anon", "et al", "others"}
    | {"no author name available", "no authors listed", "no title available", "not available", "s l", "s n", "n d"}
)

_TAG = lazy(r"</?(?:i|b|u|em|strong|sub|sup|inf|sc|span|italic|bold|mml:\w+)(?: [^<>]{0,80})?>")
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
# Maps folded numerals, such as "iv", "four", "fourth" and "4th", to their digits.
NUMERALS = {
    **{"x" * tens + unit: str(10 * tens + n) for tens in range(4) for n, unit in enumerate(["", *_ROMAN]) if tens + n},
    **{word: str(n) for words in (_ORDINALS, _CARDINALS) for n, word in enumerate(words.split(), 1)},
    **{f"{n}{ending}": str(n) for n in range(1, 50) for ending in ("st", "nd", "rd", "th")},
}


def plain_texts(value: Any) -> list[str]:
    """Return a value, or the items of a list, as non-empty strings."""
    if type(value) is str:
        return [value] if value else []
    if isinstance(value, list):
        return [text for item in value for text in plain_texts(item)]
    return [str(value)] if value or value == 0 else []


def fold_value(value: Any) -> str:
    """Return a value as one folded string, or "" if it is a placeholder."""
    text = fold(value if type(value) is str else " ".join(plain_texts(value)))
    return "" if text in PLACEHOLDERS else text


def strip_markup(text: str) -> str:
    """Remove the formatting tags that CSL-JSON allows in a value, and decode HTML entities."""
    text = _TAG.sub("", text)
    # Without a semicolon there is no entity, though unescape() would find one in "cut&copy".
    return unescape(text) if ";" in text else text


@dataclass(frozen=True, kw_only=True, eq=False)
class Matcher:
    """Compares two values of one type of attribute, and returns their level of agreement."""

    # Voting, the counts of terms and the alignment of evidence treat the matchers "names" and "venue" specially.
    name: str
    # Returns a value as the plain strings in which it is printed. They are indexed and counted.
    texts: Callable[[Any], list[str]] = plain_texts
    # Converts a value to the form that `compare` takes, or to something false if it is empty or a placeholder.
    prepare: Callable[[Any], Any] = fold_value
    # Returns one of `levels`, and the same one for either order of its arguments.
    compare: Callable[[Any, Any], str]
    # Each level's weight in log-odds, which applies unless the schema has its own.
    levels: Mapping[str, float]
    # Levels of a key attribute that veto a match of two imported records, unless they share an identifier.
    veto_levels: frozenset[str] = frozenset()
    # Returns a value's part of an exact blocking key, or "" if it has none.
    key: Callable[[Any], str] = fold_value
    # Whether a value identifies an object by itself, as a DOI does.
    unique: bool = False
    # Returns the level of a prepared value when the other record has none, or "" if that tells nothing.
    compare_to_missing: Callable[[Any], str] | None = None
    # A quick test of two folded texts, before they are prepared. If it is true, `compare` would say "different".
    is_clearly_different: Callable[[str, str], bool] | None = None
