"""The `Matcher` class, and the word lists and text helpers that several matchers share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set

# What a comparison found. Each key is a phrase that users read in explanations, and that names a row of a model's
# weights. Its value is positive for agreement and negative for disagreement, and about 1 in size.
Findings = dict[str, float]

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
        return [text for item in value for text in ((item,) if type(item) is str else plain_texts(item)) if text]
    return [str(value)] if value or value == 0 else []


def fold_value(value: Any) -> str:
    """Return a value as one folded string, or "" if it is a placeholder."""
    text = fold(value if type(value) is str else " ".join(plain_texts(value)))
    return "" if text in PLACEHOLDERS else text


def strip_markup(text: str) -> str:
    """Remove the formatting tags that CSL-JSON allows in a value, and decode HTML entities."""
    text = _TAG.sub("", text) if "<" in text else text
    if "&" not in text or ";" not in text:  # There is no entity, though unescape() would find one in "cut&copy".
        return text
    from html import unescape

    return unescape(text)


def _compare_exactly(a: object, b: object) -> Findings:
    return {"the same": 1.0} if a == b else {"different": -1.0}


@dataclass(frozen=True, kw_only=True, eq=False)
class Matcher:
    """Compares two values of one type of attribute, and says what it finds. A model weighs that."""

    # Voting, the counts of terms and the alignment of evidence treat the matchers "names" and "venue" specially.
    name: str
    # Returns a value as the plain strings in which it is printed. They are indexed and counted.
    texts: Callable[[Any], list[str]] = plain_texts
    # Converts a value to the form that `compare` takes, or to something false if it is empty or a placeholder.
    prepare: Callable[[Any], Any] = fold_value
    # Must find the same for either order of its arguments. The result may be cached, so no caller changes it.
    compare: Callable[[Any, Any], Findings] = _compare_exactly
    # Returns a value's part of an exact blocking key, or "" if it has none.
    key: Callable[[Any], str] = fold_value
    # Whether a value identifies an object by itself, as a DOI does.
    unique: bool = False
