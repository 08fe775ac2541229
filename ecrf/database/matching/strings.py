"""The matchers for plain text and for identifiers. Two lists agree as well as their best pair of items does."""

from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from rapidfuzz import fuzz

from ecrf.database.matching.base import PLACEHOLDERS, Findings, Matcher, fold_value, plain_texts, strip_markup
from ecrf.database.matching.spelling import EQUAL, LOOKALIKE, NUMBER, pair_words
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy

_MAX_ITEMS = 30
_MIN_LIKENESS = 70  # in percent, for two texts to be compared word by word
_DIGITS = lazy(r"\d+")
_SCHEME = lazy(r"^(?:https?://)?(?:www\.)?(?:(?:dx\.)?doi\.org/|(?:doi|arxiv|pmid|mailto|tel):)?")
_PLAIN_DOI = lazy(r"(?a)10\.[0-9]++/[\w()./-]++(?<![./])")  # as most identifiers are
_VERSIONED_PREPRINT = lazy(r"(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})v\d+")
_GROUPED_DIGITS = lazy(r"[\d()+-]+x?")


def _prepare_text(value: Any) -> list[str]:
    return [text for text in map(fold_value, plain_texts(value)[:_MAX_ITEMS]) if text]


def _list_codes(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if _DIGITS.search(word)]


def _compare_text(a: str, b: str) -> Findings:
    """Compare two unequal texts. In a number or a code, such as "a7r", no difference is taken for a slip."""
    if a.replace(" ", "") == b.replace(" ", "") and _DIGITS.findall(a) == _DIGITS.findall(b):
        return {"the same": 1.0}
    if f" {a} " in f" {b} " or f" {b} " in f" {a} ":
        return {"one is within the other": -1.0}
    x, y = tuple(a.split()), tuple(b.split())
    if fuzz.ratio(a, b) >= _MIN_LIKENESS and _list_codes(x) == _list_codes(y):
        differences, x, y = pair_words(x, y, from_end=False)
        if not (x or y or LOOKALIKE in differences or NUMBER in differences):
            return {"nearly the same": 1.0} | {each: -1.0 for each in differences if each != EQUAL}
    return {"different": -1.0}


def _compare_texts(a: list[str], b: list[str]) -> Findings:
    if not set(a).isdisjoint(b):
        return {"the same": 1.0}
    found = [_compare_text(*sorted((x, y))) for x in a for y in b]
    return max(found, key=lambda each: (max(each.values()), -len(each), sorted(each)))


@lru_cache(maxsize=1 << 12)
def _normalise_identifier(text: str) -> str:
    """Remove an identifier's resolver, letter case, escapes, arXiv version, and the grouping of its digits."""
    if _PLAIN_DOI.fullmatch(text):
        return text.lower()
    text = unquote(text)
    text = _SCHEME.sub("", "".join(strip_markup(text).lower().replace("\\", "").split())).rstrip("./,;")
    if fold(text) in PLACEHOLDERS:
        return ""
    if _GROUPED_DIGITS.fullmatch(text):
        return fold(text).replace(" ", "")
    return preprint[1] if (preprint := _VERSIONED_PREPRINT.fullmatch(text)) else text


def _prepare_identifiers(value: Any) -> list[str]:
    if type(value) is str:
        return [text] if (text := _normalise_identifier(value)) else []
    return [text for text in map(_normalise_identifier, plain_texts(value)[:_MAX_ITEMS]) if text]


def _is_cut(short: str, long: str) -> bool:
    return long.startswith(short) and not long[len(short) - 1 :].isdecimal()  # "item/10" is not "item/104"


def _compare_identifiers(a: list[str], b: list[str]) -> Findings:
    if not set(a).isdisjoint(b):
        return {"the same": 1.0}
    pairs = [(x, y) for x in a for y in b]
    # A line break or a column's width can cut an identifier short, and an export can garble its punctuation.
    if any(_is_cut(x, y) or _is_cut(y, x) or fold(x) == fold(y) for x, y in pairs):
        return {"the same but for a cut or punctuation": 1.0}
    # An archive may give a work a second DOI, under its own prefix.
    other_issuer = all("/" in x and "/" in y and x.partition("/")[0] != y.partition("/")[0] for x, y in pairs)
    return {"from different issuers" if other_issuer else "different": -1.0}


def _identifier_key(value: Any) -> str:
    return identifiers[0] if (identifiers := _prepare_identifiers(value)) else ""


TEXT = Matcher(name="text", prepare=_prepare_text, compare=_compare_texts)
IDENTIFIER = Matcher(
    name="identifier", prepare=_prepare_identifiers, compare=_compare_identifiers, key=_identifier_key, unique=True
)
