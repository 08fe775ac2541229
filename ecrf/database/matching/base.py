"""What every matcher is, and what several of them use."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set

CONFLICT = -math.inf  # the weight of a level that no agreement elsewhere outweighs

FUNCTION_WORDS = word_set(
    "a an the of on in for and to at by from with its their as s "
    "der die das des dem den ein eine und zur zum von fur im le la les l un une du de d et en el los las y del "
    "il di della e o da do dos van het een och и в на"
)
# What exports put in a field that they have no value for, folded.
PLACEHOLDERS = frozenset(
    {"", "unknown", "n a", "na", "none", "null", "nan", "untitled", "no title", "anonymous", "anon", "et al", "others"}
    | {"no author name available", "no authors listed", "no title available", "not available", "s l", "s n", "n d"}
)

_TAG = lazy(r"</?(?:i|b|u|em|strong|sub|sup|inf|sc|span|italic|bold|mml:\w+)(?: [^<>]{0,80})?>")
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
# Folded numerals, each with its digits.
NUMERALS = {
    **{"x" * tens + unit: str(10 * tens + n) for tens in range(4) for n, unit in enumerate(["", *_ROMAN]) if tens + n},
    **{word: str(n) for words in (_ORDINALS, _CARDINALS) for n, word in enumerate(words.split(), 1)},
    **{f"{n}{ending}": str(n) for n in range(1, 50) for ending in ("st", "nd", "rd", "th")},
}


def plain_texts(value: Any) -> list[str]:
    if type(value) is str:
        return [value] if value else []
    if isinstance(value, list):
        return [text for item in value for text in plain_texts(item)]
    return [str(value)] if value or value == 0 else []


def folded(value: Any) -> str:
    """A value's words, or "" for a placeholder."""
    text = fold(value if type(value) is str else " ".join(plain_texts(value)))
    return "" if text in PLACEHOLDERS else text


def without_markup(text: str) -> str:
    """CSL-JSON allows tags in a value, and exports leave entities there."""
    if "<" in text:
        text = _TAG.sub("", text)
    if "&" in text and ";" in text:
        from html import unescape

        text = unescape(text)
    return text


@dataclass(frozen=True, kw_only=True, eq=False)
class Matcher:
    """Compares two values of one type of attribute, and names how well they agree."""

    name: str
    texts: Callable[[Any], list[str]] = plain_texts  # a value as plain printed strings
    prepare: Callable[[Any], Any] = folded  # a value in the form that `compare` takes; false if it says nothing
    compare: Callable[[Any, Any], str]  # one of `levels`; the same in either order
    levels: Mapping[str, float]  # the log-odds that each level adds, where none are fitted
    # Levels that leave two imported records in doubt, however much else agrees, unless they share an identifier.
    barring: frozenset[str] = frozenset()
    key: Callable[[Any], str] = folded  # a value's part of an exact key, or "" if it has none
    unique: bool = False  # whether a value identifies an object by itself
    alone: Callable[[Any], str] | None = None  # the level of a prepared value that the other record lacks, or ""
    # True of two folded texts that `compare` would call "different", where that can be seen without preparing them.
    unlike: Callable[[str, str], bool] | None = None
