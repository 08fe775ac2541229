"""The matcher for lists of people. It tolerates any order, initials, inverted and double names, typos and "et al."."""

from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from ecrf.database.matching.base import PLACEHOLDERS, Matcher, plain_texts, strip_markup
from ecrf.text.folding import fold
from ecrf.text.names import split_name

_MAX_PEOPLE = 30  # compared from the start of a list


class Person(NamedTuple):
    """A folded name."""

    family: str  # the last word of the family name
    given: tuple[str, ...]  # the other words, with "JD" as two
    letters: str  # the whole name, unspaced


def _name_texts(value: Any) -> list[str]:
    texts = []
    for name in value if type(value) is list else [value]:
        if not isinstance(name, dict):
            texts += plain_texts(name)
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
def _parse_person(given: str, family: str) -> Person | None:
    """Fold a name, or return None for a placeholder."""
    if given.isupper() and given.isalpha() and len(given) <= 3 and not family.isupper():
        given = " ".join(given)
    text = fold(strip_markup(f"{given} {family}"))
    if text in PLACEHOLDERS:
        return None
    words = text.split()
    while len(words) > 1 and words[-1].isdecimal():  # DBLP numbers namesakes
        words.pop()
    if len(words[-1]) == 1 < len(words[0]) and words[-1].isascii():  # "Smith J", read as a given and a family name
        words = [*words[1:], words[0]]
    return Person(words[-1], tuple(words[:-1]), "".join(words))


def _prepare(value: Any) -> list[Person]:
    names = (value if type(value) is list else [value])[:_MAX_PEOPLE]
    people = (_parse_person(*_split_given_family(name)) for name in names)
    return [person for person in people if person]


def _first_family_name(value: Any) -> str:
    first = value[0] if type(value) is list and value else value
    family = fold(_split_given_family(first)[1])
    return "" if family in PLACEHOLDERS else family.rpartition(" ")[2]


def _is_similar(a: str, b: str) -> bool:
    """Return whether two words are equal, or are long enough and one edit apart in an alphabetic script."""
    return a == b or (len(a) + len(b) >= 9 and a[0] < "\u1100" and OSA.distance(a, b, score_cutoff=1) <= 1)


def _has_compatible_given_names(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    if not (a and b):
        return True
    # Some people go by a middle name, so one's first name is sought among all of the other's.
    return any(
        x.startswith(y) or y.startswith(x) or _is_similar(x, y) for x, others in ((a[0], b), (b[0], a)) for y in others
    )


def _score_pair(a: Person, b: Person) -> float:
    """Return 1 for the same person, 0.5 for the same family name with other given names, and otherwise 0."""
    if a.letters == b.letters:
        return 1.0
    if _is_similar(a.family, b.family):
        return 1.0 if _has_compatible_given_names(a.given, b.given) else 0.5
    for x, y in ((a, b), (b, a)):
        # The family name stands first, or is double, or has its particle attached.
        if len(x.family) > 1 and x.family in y.given:
            if _has_compatible_given_names(x.given, tuple(word for word in (*y.given, y.family) if word != x.family)):
                return 1.0
        elif x.given and y.family in (x.given[-1] + x.family, "".join(x.given[-2:]) + x.family):
            return 1.0
    return float(len(a.letters) > 9 and fuzz.ratio(a.letters, b.letters) >= 90 and len(b.letters) > 9)


def _count_shared(people: list[Person], others: list[Person]) -> float:
    """Sum each person's best score against the others."""
    letters = {other.letters for other in others}  # Exact matches skip the quadratic comparison.
    return sum(1.0 if p.letters in letters else max(_score_pair(p, other) for other in others) for p in people)


def _compare(a: list[Person], b: list[Person]) -> str:
    fewer, more = (a, b) if (len(a), a) <= (len(b), b) else (b, a)
    shared = _count_shared(fewer, more)
    if shared == len(fewer):
        if len(fewer) == len(more):
            return "same" if len(fewer) > 1 else "same one"
        # "et al." keeps the head of a list.
        return "fewer" if len(fewer) > 1 or _score_pair(fewer[0], more[0]) else "among"
    if shared >= 1:
        return "most" if shared >= 0.6 * len(fewer) else "some"
    return "namesake" if shared else "different"


NAMES = Matcher(
    name="names",
    texts=_name_texts,
    prepare=_prepare,
    compare=_compare,
    levels={
        "same": 3.5,  # the same several people
        "same one": 3.0,  # the same single person
        "fewer": 2.0,  # the shorter list is within the longer, as with "et al."
        "most": 1.5,  # at least 60% of the shorter list is shared
        "among": 0.0,  # a single person is in the longer list, but not first
        "some": -1.0,  # at least one person is shared
        "namesake": -2.0,  # only a family name is shared
        "different": -7.0,
    },
    key=_first_family_name,
)
