"""Plain text and identifiers. A list of either agrees with another if one of its items does."""

from typing import Any

from ecrf.database.matching import fuzzy
from ecrf.database.matching.base import PLACEHOLDERS, Matcher, folded, plain_texts, without_markup
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy

_MOST_ITEMS = 30
_DIGITS = lazy(r"\d+")
_SCHEME = lazy(r"^(?:https?://)?(?:www\.)?(?:(?:dx\.)?doi\.org/|(?:doi|arxiv|pmid|mailto|tel):)?")
_VERSIONED_PREPRINT = lazy(r"(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})v\d+")
_GROUPED_DIGITS = lazy(r"[\d()+-]+x?")


def _prepare_text(value: Any) -> list[str]:
    return [text for text in map(folded, plain_texts(value)[:_MOST_ITEMS]) if text]


def _compare_texts(a: list[str], b: list[str]) -> str:
    if not set(a).isdisjoint(b):
        return "same"
    pairs = [(x, y) for x in a for y in b]
    if any(fuzzy.ratio(x, y) >= 90 and _DIGITS.findall(x) == _DIGITS.findall(y) for x, y in pairs):
        return "similar"
    return "within" if any(f" {x} " in f" {y} " or f" {y} " in f" {x} " for x, y in pairs) else "different"


def _identifier(text: str) -> str:
    """Without its resolver, letter case, escapes, version or the grouping of its digits."""
    if "%" in text:
        from urllib.parse import unquote

        text = unquote(text)
    text = _SCHEME.sub("", "".join(without_markup(text).lower().replace("\\", "").split())).rstrip("./,;")
    if fold(text) in PLACEHOLDERS:
        return ""
    if _GROUPED_DIGITS.fullmatch(text):
        return fold(text).replace(" ", "")
    return preprint[1] if (preprint := _VERSIONED_PREPRINT.fullmatch(text)) else text


def _prepare_identifiers(value: Any) -> list[str]:
    return [text for text in map(_identifier, plain_texts(value)[:_MOST_ITEMS]) if text]


def _compare_identifiers(a: list[str], b: list[str]) -> str:
    if not set(a).isdisjoint(b):
        return "same"
    pairs = [(x, y) for x in a for y in b]
    # A line break or a column's width can cut an identifier short, and an export can garble its punctuation.
    if any(x.startswith(y) or y.startswith(x) or fold(x) == fold(y) for x, y in pairs):
        return "cut"
    # An archive may give a work a second DOI, under its own prefix.
    elsewhere = all("/" in x and "/" in y and x.partition("/")[0] != y.partition("/")[0] for x, y in pairs)
    return "other issuer" if elsewhere else "different"


def _identifier_key(value: Any) -> str:
    return "".join(_prepare_identifiers(value)[:1])


TEXT = Matcher(
    name="text",
    prepare=_prepare_text,
    compare=_compare_texts,
    levels={"same": 4.0, "similar": 2.5, "within": 0.5, "different": -3.0},
)
IDENTIFIER = Matcher(
    name="identifier",
    prepare=_prepare_identifiers,
    compare=_compare_identifiers,
    levels={"same": 8.0, "cut": 0.0, "other issuer": -3.0, "different": -8.0},
    key=_identifier_key,
    unique=True,
)
