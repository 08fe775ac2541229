"""The matcher for lists of people. It looks for each family name anywhere among the other's names."""

import math
import re
from functools import lru_cache
from itertools import filterfalse, repeat, starmap
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from ecrf.database.matching.base import PLACEHOLDERS, Findings, Matcher, plain_texts, strip_markup
from ecrf.database.matching.lexicon import Code, look_up
from ecrf.text.folding import fold
from ecrf.text.names import split_name
from ecrf.text.patterns import lazy

_MAX_PEOPLE = 30  # compared from the start of a list
_MAX_CHARACTERS = 300  # of one name, which may be a whole list that was run together
_LOST_SPACE = lazy(r"[A-Z](?<=[a-z]{2}.)(?![a-z])")  # the last letter of "SmithJ."
_MAX_SHARED = 6  # people, beyond which more say nothing
# No two lists agree better.
BEST_FINDINGS = {"shared names": 1.0, "several shared names": math.log(_MAX_SHARED)}


class Person(NamedTuple):
    """The parts of a folded name."""

    family: str  # the last word of the family name
    words: tuple[str, ...]
    initials: frozenset[str]  # of the other words


class People(NamedTuple):
    """A list of folded names."""

    names: tuple[str, ...]
    text: str  # their words, with a space on either side of each


def _name_texts(value: Any) -> list[str]:
    texts = []
    for name in value if type(value) is list else [value]:
        if not isinstance(name, dict):
            texts += plain_texts(name)
        elif len(name) == 2 and (given := name.get("given")) and (family := name.get("family")):
            texts.append(f"{given} {family}")
        elif text := " ".join(filter(None, _split_given_family(name))):
            texts.append(text)
    return texts


def _split_given_family(name: Any) -> tuple[str, str]:
    """Return (given, family) for a CSL name or a printed one. A particle is part of the family name."""
    if not isinstance(name, dict):
        name = split_name(str(name)) if name else {}
    if "literal" in name:
        return "", str(name["literal"])
    family = str(name.get("family") or "")
    if particle := name.get("non-dropping-particle"):
        family = f"{particle} {family}"
    return str(name.get("given") or ""), family


@lru_cache(maxsize=1 << 14)
def _fold_name(given: str, family: str) -> str:
    """Fold a name, or return "" for a placeholder."""
    if len(given) <= 3 and given.isalpha() and given.isupper() and not family.isupper():
        given = " ".join(given)
    text = strip_markup(f"{given} {family}")[:_MAX_CHARACTERS]
    text = fold(text if text.istitle() else _LOST_SPACE.sub(_restore_space, text))
    if text in PLACEHOLDERS:
        return ""
    if text.replace(" ", "").isalpha():
        return text
    return " ".join(filterfalse(str.isdecimal, text.split()))  # DBLP numbers namesakes


def _restore_space(initial: re.Match[str]) -> str:
    return f" {initial[0]}"


def _prepare(value: Any) -> People | None:
    given = (value if type(value) is list else [value])[:_MAX_PEOPLE]
    names = tuple(filter(None, starmap(_fold_name, map(_split_given_family, given))))
    return People(names, f" {' '.join(names)} ") if names else None


@lru_cache(maxsize=1 << 14)
def _parse_person(name: str) -> Person:
    words = tuple(name.split())
    family = words[-1]
    if len(family) == 1:  # "Smith J" may have been misread
        family = next((word for word in reversed(words) if len(word) > 1), family)
    return Person(family, words, frozenset([word[0] for word in words if word != family]))


def _first_family_name(value: Any) -> str:
    first = value[0] if type(value) is list and value else value
    family = fold(_split_given_family(first)[1])
    return "" if family in PLACEHOLDERS else family.rpartition(" ")[2]


@lru_cache(maxsize=1 << 10)
def _find_people(names: People, others: People) -> tuple[list[float], list[tuple[int, str]]]:
    """Score how surely each of a list is among the others, and list the family names that are worth seeking elsewhere.

    Each of those comes with its position, and has a space on either side.
    """
    scores, sought = [], []
    for name in names.names:
        if name in others.names:
            scores.append(1.0)
            continue
        person = _parse_person(name)
        if (family := f" {person.family} ") in others.text:
            scores.append(_compare_initials(person, others))
            continue
        if len(person.family) > 2:
            sought.append((len(scores), family))
        scores.append(_find_misspelt(person, others))
    return scores, sought


@lru_cache(maxsize=1 << 10)
def _parse_people(names: People) -> tuple[tuple[Person, ...], tuple[str, ...]]:
    """Return the people of a list, and their family names. Only lists that differ are taken apart so far."""
    people = tuple(map(_parse_person, names.names))
    return people, tuple([person.family for person in people])


def _compare_initials(person: Person, others: People) -> float:
    """Return 0.5 if all the others who have a person's family name have other initials, and otherwise 1."""
    people, families = _parse_people(others)
    if not (person.initials and person.family in families):
        return 1.0
    for other in people[families.index(person.family) :]:
        if other.family == person.family and not (other.initials and other.initials.isdisjoint(person.initials)):
            return 1.0
    return 0.5


def _find_misspelt(person: Person, others: People) -> float:
    """Return 1 if a person is among the others though the family name is not, 0.5 if that is doubtful, or else 0."""
    family, (people, families) = person.family, _parse_people(others)
    if len(family) > 4 and family in others.text.replace(" ", ""):
        return 1.0
    if not set(person.words).isdisjoint(families):  # The given name was taken for the family name.
        return 1.0
    if len(family) > 3 and (closest := max(map(fuzz.ratio, repeat(family), families))) >= 66:
        return 1.0 if closest >= 78 else 0.5
    for other in people:
        if family[0] in other.initials and other.family[0] in person.initials:
            return 0.5
    return 0.0


def _score_people(names: People, others: People, elsewhere: str) -> list[float]:
    """Give each of a list 1 if it is among the others or in their record, 0.5 if that is doubtful, and otherwise 0."""
    scores, sought = _find_people(names, others)
    for position, family in sought:
        if family in elsewhere:
            scores = [*scores[:position], 1.0, *scores[position + 1 :]]
    return scores


@lru_cache(maxsize=1 << 10)
def _are_plain_words(names: People) -> bool:
    """Return whether most family names are mere words, as in an organisation's name or a misread line."""
    codes = list(map(look_up, _parse_people(names)[1]))
    return 2 * sum([bool(code & Code.FREQUENCY and not code & Code.NAME) for code in codes]) >= len(codes)


def compare_names(a: People, b: People, rest_of_a: str = "", rest_of_b: str = "") -> Findings:
    """Compare two lists of people. The other arguments are the records' titles and venues, folded and padded."""
    if a.text == b.text:
        return _rate_shared(len(a.names), len(a.names), 1.0, 1.0, 1.0)
    x, y = _score_people(a, b, rest_of_b), _score_people(b, a, rest_of_a)
    least, most = sorted((sum(x) / len(x), sum(y) / len(y)))
    if most < 0.5 and max(*x, *y) < 1:  # One doubtful name among several is chance.
        is_doubtful = _are_plain_words(a) or _are_plain_words(b) or _is_latin(a) != _is_latin(b)
        return {"none in common, but one list may be misread or a body" if is_doubtful else "none in common": -1.0}
    fewer, more = sorted((sum(x), sum(y)))
    return _rate_shared(fewer, more, least, most, min(x[0], y[0]))


def _is_latin(names: People) -> bool:
    return names.text.isascii() or max(names.text) < "\u0370"


@lru_cache(maxsize=1 << 10)
def _rate_shared(fewer: float, more: float, least: float, most: float, first: float) -> Findings:
    """Return the findings on how many of each list were found, on what share that is, and on the first authors."""
    return {
        "shared names": min(1.0, more),
        "several shared names": math.log(min(max(fewer, 1), _MAX_SHARED)),
        "each has names that the other lacks": most - 1,
        "one has names that the other lacks": least - 1,
        "one lacks the other's first author": first - 1,
    }


NAMES = Matcher(name="names", texts=_name_texts, prepare=_prepare, compare=compare_names, key=_first_family_name)
