"""Lists of people, in any order, with initials for given names and with the end of a list left off."""

from functools import lru_cache
from typing import Any, NamedTuple

from ecrf.database.matching import fuzzy
from ecrf.database.matching.base import PLACEHOLDERS, Matcher, plain_texts, without_markup
from ecrf.text.folding import fold
from ecrf.text.names import split_name

_MOST_PEOPLE = 30  # of a longer list, only the head is compared


class Person(NamedTuple):
    family: str  # the last word of the family name
    given: tuple[str, ...]  # the other words, with "JD" as two
    letters: str  # the whole name, unspaced


def _name_texts(value: Any) -> list[str]:
    texts = []
    for name in value if type(value) is list else [value]:
        if not isinstance(name, dict):
            texts += plain_texts(name)
        elif len(name) == 2 and "family" in name and "given" in name:
            texts.append(f"{name['given']} {name['family']}")
        elif text := " ".join(filter(None, _parts(name))):
            texts.append(text)
    return texts


def _parts(name: Any) -> tuple[str, str]:
    """(given, family)"""
    if not isinstance(name, dict):
        name = split_name(str(name)) if name else {}
    if "literal" in name:
        return "", str(name["literal"])
    family = str(name.get("family") or "")
    if particle := name.get("non-dropping-particle"):
        family = f"{particle} {family}"
    return str(name.get("given") or ""), family


@lru_cache(maxsize=1 << 14)
def _person(given: str, family: str) -> Person | None:
    if given.isupper() and given.isalpha() and len(given) <= 3 and not family.isupper():
        given = " ".join(given)
    text = fold(without_markup(f"{given} {family}"))
    if text in PLACEHOLDERS:
        return None
    words = text.split()
    while len(words) > 1 and words[-1].isdecimal():  # DBLP numbers namesakes
        words.pop()
    if len(words[-1]) == 1 < len(words[0]) and words[-1].isascii():  # "Smith J", read as a given and a family name
        words = [*words[1:], words[0]]
    return Person(words[-1], tuple(words[:-1]), "".join(words))


def _prepare(value: Any) -> list[Person]:
    people = (_person(*_parts(name)) for name in (value if type(value) is list else [value])[:_MOST_PEOPLE])
    return [person for person in people if person]


def _key(value: Any) -> str:
    first = value[0] if type(value) is list and value else value
    family = fold(_parts(first)[1])
    return "" if family in PLACEHOLDERS else family.rpartition(" ")[2]


def _alike(a: str, b: str) -> bool:
    """Equal but for one slip, or for an umlaut that one of them spells out."""
    return a == b or (len(a) + len(b) >= 9 and a[0] < "\u1100" and fuzzy.OSA.distance(a, b, score_cutoff=1) <= 1)


def _givens_agree(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    if not (a and b):
        return True
    # Some people go by a middle name, so one's first name is sought among all of the other's.
    return any(
        x.startswith(y) or y.startswith(x) or _alike(x, y) for x, others in ((a[0], b), (b[0], a)) for y in others
    )


def _agreement(a: Person, b: Person) -> float:
    """1 for one person, 0.5 for one family name with other given names, else 0."""
    if a.letters == b.letters:
        return 1.0
    if _alike(a.family, b.family):
        return 1.0 if _givens_agree(a.given, b.given) else 0.5
    for x, y in ((a, b), (b, a)):
        # The family name stands first, or is double, or has its particle attached.
        if len(x.family) > 1 and x.family in y.given:
            if _givens_agree(x.given, tuple(word for word in (*y.given, y.family) if word != x.family)):
                return 1.0
        elif x.given and y.family in (x.given[-1] + x.family, "".join(x.given[-2:]) + x.family):
            return 1.0
    return float(len(a.letters) > 9 and fuzzy.ratio(a.letters, b.letters) >= 90 and len(b.letters) > 9)


def _found(people: list[Person], others: list[Person]) -> float:
    letters = {other.letters for other in others}
    return sum(1.0 if p.letters in letters else max(_agreement(p, other) for other in others) for p in people)


def _compare(a: list[Person], b: list[Person]) -> str:
    fewer, more = (a, b) if (len(a), a) <= (len(b), b) else (b, a)
    found = _found(fewer, more)
    if found == len(fewer):
        if len(fewer) == len(more):
            return "same" if len(fewer) > 1 else "same one"
        # "et al." keeps the head of a list.
        return "fewer" if len(fewer) > 1 or _agreement(fewer[0], more[0]) else "among"
    if found >= 1:
        return "most" if found >= 0.6 * len(fewer) else "some"
    return "namesake" if found else "different"


NAMES = Matcher(
    name="names",
    texts=_name_texts,
    prepare=_prepare,
    compare=_compare,
    levels={
        **{"same": 3.5, "same one": 3.0, "fewer": 2.0, "most": 1.5, "among": 0.0},
        **{"some": -1.0, "namesake": -2.0, "different": -7.0},
    },
    key=_key,
)
