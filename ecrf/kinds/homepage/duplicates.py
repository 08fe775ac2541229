"""Merges the values on a homepage that are one fact in several printed forms, such as "CS Dept" and its full name."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from ecrf.text.folding import fold
from ecrf.text.patterns import lazy, word_set

_STOP_WORDS = word_set("of the and at in for a an de")
_UNITS = word_set("department dept")
_INSTITUTIONS = word_set("university univ institute")
_ACRONYM = lazy(r" \([A-Z][\w&]*[A-Z]\)")
_UNIVERSITY = lazy(r"[Uu]niv")
_CAMPUS = lazy(r"(?:,| at| in| [-–]) [\w. -]{1,30}$")
_MAX_COMPARED = 50  # the latest facts that a value is compared with; the limit keeps a long directory linear
_LOCAL_DIGITS = 7  # of a phone number without its country and area codes


def merge_duplicates(label: str, values: Sequence[tuple[str, float]]) -> list[str]:
    """Group (value, confidence) pairs by the fact that they state, and return the best form of each, in order.

    A page has one owner, so only the name with the greatest total confidence is kept.
    """
    is_same = _COMPARISONS.get(label, _has_same_words)
    facts: list[list[tuple[str, float]]] = []
    fact_of: dict[str, list[tuple[str, float]]] = {}
    for value, confidence in values:
        fact = fact_of.get(value) or next((fact for fact in facts[-_MAX_COMPARED:] if is_same(fact[0][0], value)), None)
        if fact is None:
            facts.append(fact := [])
        fact.append((value, confidence))
        fact_of[value] = fact
    if label == "name":
        facts = [max(facts, key=lambda fact: sum(confidence for _, confidence in fact))]
    return [max(fact, key=lambda form: _rank_form(label, *form))[0] for fact in facts]


def _rank_form(label: str, value: str, confidence: float) -> tuple[float, ...]:
    """Return a sort key for the forms of one fact, which prefers a confident form, and then a fuller one."""
    if label == "name":
        return confidence >= 0.5, len(value.split()) > 1, not value.isupper(), confidence
    return confidence >= 0.5, len(fold(value).replace(" ", "")) if label != "email" else "@" in value


@lru_cache(maxsize=256)
def _split_words(text: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"\d+|[^\W\d]+", fold(text.replace(".", ""))) if word not in _STOP_WORDS)


def _is_abbreviation(short: Sequence[str], full: Sequence[str]) -> bool:
    """Whether `short` abbreviates all of `full`, by the beginnings or the initials of its words: "UC Davis"."""
    position, initials = 0, "".join(word[0] for word in full)
    for word in short:
        if position < len(full) and (full[position] == word or (word.isalpha() and full[position].startswith(word))):
            position += 1
        elif word.isalpha() and initials.startswith(word, position):
            position += len(word)
        else:
            return False
    return position == len(full)


def _has_same_words(a: str, b: str) -> bool:
    x, y = _split_words(a), _split_words(b)
    return sorted(x) == sorted(y) or _is_abbreviation(x, y) or _is_abbreviation(y, x)


def _is_same_affiliation(a: str, b: str) -> bool:
    """Compare affiliations. "Department" may be at either end; "University", an acronym or a campus may be absent."""
    a, b = _ACRONYM.sub(" ", a), _ACRONYM.sub(" ", b)
    if any(
        _split_words(_CAMPUS.sub("", one)) == _split_words(other) and _UNIVERSITY.search(other)
        for one, other in ((a, b), (b, a))
    ):
        return True
    for dropped in (_UNITS, _UNITS | _INSTITUTIONS):
        x, y = ([word for word in _split_words(text) if word not in dropped] for text in (a, b))
        if x and y and (_is_abbreviation(x, y) or _is_abbreviation(y, x)):
            # Miami University is not the University of Miami.
            both_institutions = all(not _INSTITUTIONS.isdisjoint(_split_words(text)) for text in (a, b))
            return dropped is _UNITS or not both_institutions
    return False


def _is_either_contained(a: str, b: str) -> bool:
    """Whether one value has all the words of the other, or abbreviates it."""
    x, y = set(_split_words(a)), set(_split_words(b))
    return x <= y or y <= x or _has_same_words(a, b)


def _is_same_office(a: str, b: str) -> bool:
    """Compare offices. Two with the same numbers are the same, if one of the numbers has three digits or more."""
    x, y = ({word for word in _split_words(text) if word.isdecimal()} for text in (a, b))
    return _is_either_contained(a, b) or (x == y and any(len(number) > 2 for number in x))


def _is_same_designation(a: str, b: str) -> bool:
    """Compare positions. A "PhD candidate" is a "PhD student"."""
    return _has_same_words(*(re.sub(r"(?i)\bcandidate\b", "student", text) for text in (a, b)))


def _is_same_number(a: str, b: str) -> bool:
    """Compare phone numbers, either of which may lack the country code, the area code or the zero before that."""
    x, y = sorted((re.sub(r"\D", "", text.replace("(0)", "")).lstrip("0") for text in (a, b)), key=len)
    return x == y or (len(x) >= _LOCAL_DIGITS and y.endswith(x))


def _is_same_name(a: str, b: str) -> bool:
    """Compare names. One may have only some words of the other, or the same first initial and last word."""
    x, y = fold(a).split(), fold(b).split()
    return bool(x and y) and (set(x) <= set(y) or set(y) <= set(x) or (x[-1] == y[-1] and x[0][0] == y[0][0]))


def _is_same_url(a: str, b: str) -> bool:
    x, y = (re.sub(r"^(?:https?://)?(?:www\.)?|/(?:index\.html?)?$", "", text.lower()) for text in (a, b))
    return x == y


_COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    **{
        "name": _is_same_name,
        "secretary": _is_same_name,
        "designation": _is_same_designation,
        "affiliation": _is_same_affiliation,
    },
    **{
        "address": _is_either_contained,
        "office": _is_same_office,
        "education": _is_either_contained,
        "phone": _is_same_number,
        "fax": _is_same_number,
    },
    **{"email": lambda a, b: a.casefold() == b.casefold(), "url": _is_same_url},
}
