"""Comparing two people's names, mailboxes, affiliations and company. Lists agree as well as their best pair does."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from ecrf.database.matching import IDENTIFIER, Matcher, fuzzy
from ecrf.database.matching.base import FUNCTION_WORDS, plain_texts
from ecrf.text.folding import fold
from ecrf.text.names import split_name
from ecrf.text.patterns import lazy, word_set

_MOST_ITEMS = 100
_PHONE_DIGITS = 7  # the end of a number, which is printed with or without its codes


def _of_lists(
    name: str,
    prepare: Callable[[str], Any],
    compare: Callable[[Any, Any], str],
    levels: tuple[str, ...],  # best first
    key: Callable[[Any], str] = str,
    unique: bool = False,
) -> Matcher:
    def prepared(value: Any) -> list[Any]:
        return list(filter(None, map(prepare, plain_texts(value)[:_MOST_ITEMS])))

    return Matcher(
        name=name,
        prepare=prepared,
        compare=lambda a, b: min((compare(x, y) for x, y in product(a, b)), key=levels.index),
        levels=dict.fromkeys(levels, 0.0),  # The schema has the weights.
        key=lambda value: "".join(map(key, prepared(plain_texts(value)[:1]))),
        unique=unique,
    )


def _equality(a: object, b: object) -> str:
    return "same" if a == b else "different"


class _Name(NamedTuple):
    family: str  # its last word
    given: tuple[str, ...]  # the other words
    suffix: str


@lru_cache(maxsize=1 << 14)
def _name(text: str) -> _Name | None:
    parts = split_name(text)
    given, family = parts.get("given", ""), parts.get("family") or parts.get("literal", "")
    if given.isupper() and given.isalpha() and len(given) <= 3 and not family.isupper():
        given = " ".join(given)
    particles = f"{parts.get('dropping-particle', '')} {parts.get('non-dropping-particle', '')}"
    words = fold(f"{given} {particles} {family}").split()
    return _Name(words[-1], tuple(words[:-1]), fold(parts.get("suffix", ""))) if words else None


def _compare_names(a: _Name, b: _Name) -> str:
    x, y = "".join((*a.given, a.family)), "".join((*b.given, b.family))
    if a.suffix and b.suffix and a.suffix != b.suffix:
        return "different"
    if x == y:  # A lone Latin word, or initials, are shared by too many.
        spelt = any(len(word) > 1 for word in (*a.given, *b.given)) or not (x.isascii() or a.given)
        return "same" if spelt else "initials"
    if a.family == b.family and a.given and b.given:
        # Either may leave out its later given names.
        pairs = list(zip(a.given, b.given, strict=False))
        if all(p == q or (p[0] == q[0] and 1 in (len(p), len(q))) for p, q in pairs):
            # "Wei" is not "Wei Ming" as surely as "John" is "John F.".
            rest = (*a.given[len(pairs) :], *b.given[len(pairs) :])
            spelt = any(p == q and len(p) > 1 for p, q in pairs) and all(len(word) == 1 for word in rest)
            return "same" if spelt else "initials"
    if sorted((*a.given, a.family)) == sorted((*b.given, b.family)):
        return "initials"  # The family name stands first in one.
    # A nickname, a second family name or a slip.
    shared = a.family == b.family or a.family in b.given or b.family in a.given
    initials = not (a.given and b.given) or any(p[0] == q[0] for p, q in product(a.given, b.given))
    return "near" if (shared and initials) or fuzzy.ratio(x, y) >= 85 else "different"


def owner_fit(names: list[str], author: str) -> int:
    """How well an author's name fits that of the page's owner, from 0 to 3. On one's own page, little is enough."""
    owner, other = _name(names[0]) if names else None, _name(author)
    if not (owner and other):
        return 0
    level = _compare_names(owner, other)
    if level in ("same", "initials"):
        return 3 if level == "same" else 2
    turned = owner.given and _compare_names(_Name(owner.given[0], (owner.family,), ""), other) in ("same", "initials")
    # The names in the other order, the family name alone, or a short form of the given one.
    short = not other.given or (owner.given and owner.given[0].startswith(other.given[0]))
    return int(bool(turned or (owner.family == other.family and short)))


def _mailbox(text: str) -> str:
    return text.strip().casefold().removeprefix("mailto:")


def _compare_mailboxes(a: str, b: str) -> str:
    """Two mailboxes at one host are most often two people's."""
    return "same" if a == b else "neighbour" if a.rpartition("@")[2] == b.rpartition("@")[2] else "elsewhere"


_UNITS = word_set(
    "department dept dep departement departamento dipartimento division faculty school group unit section"
)
_INSTITUTION = lazy(r"\b(?:univ|college|academy|hospital|polytechn|politecn|institute technology|inc\b|ltd\b|corp)")
_UNIVERSITY = lazy(r"\buniv\w*")
_INNER_UNIT = lazy(r"(?i)(?:college|center|centre) (?:of|for) [^,]*|[^,]* (?:lab|laboratory|center|centre)")
_PARTING = lazy(r"[,;()\n]")


class _Affiliation(NamedTuple):
    """Folded, without function words."""

    institution: str
    unit: frozenset[str]  # the words of the department or laboratory
    place: frozenset[str]  # the words just after the institution, such as a campus
    whole: str


@lru_cache(maxsize=1 << 12)
def _affiliation(text: str) -> _Affiliation | None:
    """None for a department of no stated institution."""
    pieces = ([word for word in fold(piece).split() if word not in FUNCTION_WORDS] for piece in _PARTING.split(text))
    parts = [_UNIVERSITY.sub("univ", " ".join(words)) for words in pieces if words]
    bodies = [at for at, part in enumerate(parts) if _INSTITUTION.search(part)]
    bodies.sort(key=lambda at: "univ" not in parts[at])
    bodies += [at for at, part in enumerate(parts) if _UNITS.isdisjoint(part.split())]
    if not bodies:
        return None
    at = bodies[0]
    after = parts[at + 1 :]
    units = [*parts[:at], *(part for part in after if not _UNITS.isdisjoint(part.split()))]
    place = next((part for part in after if part not in units), "")
    unit = frozenset(" ".join(units).split()) - _UNITS
    return _Affiliation(parts[at], unit, frozenset(place.split()), " ".join(parts))


def _affiliations(value: Any) -> list[_Affiliation]:
    """A homepage gives a department and its university as two values. The first then qualifies the second."""
    texts = plain_texts(value)[:_MOST_ITEMS]
    units = [text for text in texts if _affiliation(text) is None or _INNER_UNIT.fullmatch(text)]
    bodies = [body for text in texts if text not in units and (body := _affiliation(text))]
    if not bodies:
        return list(filter(None, map(_affiliation, texts)))
    words = frozenset(fold(" ".join(units)).split()) - _UNITS - FUNCTION_WORDS
    return [body if body.unit else body._replace(unit=words) for body in bodies]


def _compare_affiliations(a: _Affiliation, b: _Affiliation) -> str:
    # Where commas are missing, an institution lies inside the other's. One that was only guessed may be a country.
    within = (
        _INSTITUTION.search(x.institution) and f" {x.institution} " in f" {y.whole} " for x, y in ((a, b), (b, a))
    )
    if a.institution != b.institution and not any(within):
        return "different"
    same_unit = 2 * len(a.unit & b.unit) > min(len(a.unit), len(b.unit)) or not (a.unit and b.unit)
    same_place = a.place <= set(b.whole.split()) or b.place <= set(a.whole.split())
    return "same" if same_unit and same_place else "institution"


def _coauthors(value: Any) -> dict[str, list[_Name]]:
    """By family name."""
    found: dict[str, list[_Name]] = {}
    for name in filter(None, dict.fromkeys(map(_name, plain_texts(value)))):
        found.setdefault(name.family, []).append(name)
    return found


def _compare_coauthors(a: dict[str, list[_Name]], b: dict[str, list[_Name]]) -> str:
    """A co-author who agrees only by initials counts half."""
    worth = {"same": 1.0, "initials": 0.5}
    shared = sum(
        max(worth.get(_compare_names(x, y), 0.0) for x, y in product(a[family], b[family]))
        for family in a.keys() & b.keys()
    )
    return "several" if shared >= 2 else "one" if shared >= 1 else "none"


def _phone(text: str) -> str:
    return "".join(filter(str.isdecimal, text))[-_PHONE_DIGITS:]


NAME = _of_lists("person", _name, _compare_names, ("same", "initials", "near", "different"), lambda name: name.family)
EMAIL = _of_lists("email", _mailbox, _compare_mailboxes, ("same", "neighbour", "elsewhere"), unique=True)
_EACH_AFFILIATION = _of_lists(
    "affiliation",
    _affiliation,
    _compare_affiliations,
    ("same", "institution", "different"),
    lambda affiliation: affiliation.institution,
)
AFFILIATION = replace(
    _EACH_AFFILIATION,
    prepare=_affiliations,
    key=lambda value: "".join(each.institution for each in _affiliations(value)[:1]),
)
PHONE = _of_lists("phone", _phone, _equality, ("same", "different"))
URL = _of_lists("url", IDENTIFIER.key, _equality, ("same", "different"))
SAME_OBJECT = _of_lists("object", str, _equality, ("same", "different"))
COAUTHORS = Matcher(
    name="coauthors",
    prepare=_coauthors,
    compare=_compare_coauthors,
    levels=dict.fromkeys(("several", "one", "none"), 0.0),
    key=NAME.key,
)
