"""The matchers for a person's names, e-mail addresses, affiliations, co-authors and other details.

Values are lists, and two lists agree as well as their best pair of items does. The weights are in person.py.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from ecrf.database.matching import IDENTIFIER, Matcher
from ecrf.database.matching.base import FUNCTION_WORDS, plain_texts
from ecrf.text.folding import fold
from ecrf.text.names import split_name
from ecrf.text.patterns import lazy, word_set

_MAX_ITEMS = 100
_PHONE_DIGITS = 7  # the end of a number, which is printed with or without its codes


def _make_list_matcher(
    name: str,
    prepare: Callable[[str], Any],
    compare: Callable[[Any, Any], str],
    levels: tuple[str, ...],  # best first
    key: Callable[[Any], str] = str,
    unique: bool = False,
) -> Matcher:
    """Make a matcher of lists from functions of one item. A list's key is that of its first item."""

    def prepare_items(value: Any) -> list[Any]:
        return list(filter(None, map(prepare, plain_texts(value)[:_MAX_ITEMS])))

    return Matcher(
        name=name,
        prepare=prepare_items,
        compare=lambda a, b: min((compare(x, y) for x, y in product(a, b)), key=levels.index),
        levels=dict.fromkeys(levels, 0.0),  # The schema has the weights.
        key=lambda value: "".join(map(key, prepare_items(plain_texts(value)[:1]))),
        unique=unique,
    )


def _compare_exactly(a: object, b: object) -> str:
    return "same" if a == b else "different"


class _Name(NamedTuple):
    family: str  # its last word
    given: tuple[str, ...]  # the other words
    suffix: str


@lru_cache(maxsize=1 << 14)
def _parse_name(text: str) -> _Name | None:
    parts = split_name(text)
    given, family = parts.get("given", ""), parts.get("family") or parts.get("literal", "")
    if given.isupper() and given.isalpha() and len(given) <= 3 and not family.isupper():
        given = " ".join(given)
    particles = f"{parts.get('dropping-particle', '')} {parts.get('non-dropping-particle', '')}"
    words = fold(f"{given} {particles} {family}").split()
    return _Name(words[-1], tuple(words[:-1]), fold(parts.get("suffix", ""))) if words else None


def _compare_names(a: _Name, b: _Name) -> str:
    """Return the level of two names:

    same        equal, or compatible with a given name in full on both sides
    initials    compatible, but only by initials or in another order
    near        a possible nickname, second family name or typo
    different   anything else
    """
    x, y = "".join((*a.given, a.family)), "".join((*b.given, b.family))
    if a.suffix and b.suffix and a.suffix != b.suffix:
        return "different"
    if x == y:  # A lone Latin word, or initials, are shared by too many people.
        is_spelt_out = any(len(word) > 1 for word in (*a.given, *b.given)) or not (x.isascii() or a.given)
        return "same" if is_spelt_out else "initials"
    if a.family == b.family and a.given and b.given:
        # Either may leave out its later given names.
        pairs = list(zip(a.given, b.given, strict=False))
        if all(p == q or (p[0] == q[0] and 1 in (len(p), len(q))) for p, q in pairs):
            # "John" and "John F." are the same, but "Wei" and "Wei Ming" are only compatible.
            rest = (*a.given[len(pairs) :], *b.given[len(pairs) :])
            is_spelt_out = any(p == q and len(p) > 1 for p, q in pairs) and all(len(word) == 1 for word in rest)
            return "same" if is_spelt_out else "initials"
    if sorted((*a.given, a.family)) == sorted((*b.given, b.family)):
        return "initials"  # The family name stands first in one.
    # A nickname, a second family name or a typo.
    shared = a.family == b.family or a.family in b.given or b.family in a.given
    initials = not (a.given and b.given) or any(p[0] == q[0] for p, q in product(a.given, b.given))
    return "near" if (shared and initials) or fuzz.ratio(x, y) >= 85 else "different"


def score_owner_name(names: list[str], author: str) -> int:
    """Score from 0 to 3 how well an author's name fits that of a page's owner.

    This is more lenient than matching, since the owner is very likely an author of the papers on their own page.
    """
    owner, other = _parse_name(names[0]) if names else None, _parse_name(author)
    if not (owner and other):
        return 0
    level = _compare_names(owner, other)
    if level in ("same", "initials"):
        return 3 if level == "same" else 2
    is_reversed = owner.given and _compare_names(_Name(owner.given[0], (owner.family,), ""), other) in (
        "same",
        "initials",
    )
    # The names in the other order, the family name alone, or a short form of the given one.
    is_short_form = not other.given or (owner.given and owner.given[0].startswith(other.given[0]))
    return int(bool(is_reversed or (owner.family == other.family and is_short_form)))


def _normalise_email(text: str) -> str:
    return text.strip().casefold().removeprefix("mailto:")


def _compare_emails(a: str, b: str) -> str:
    """Compare two addresses. Different ones at the same host are "neighbour", and most often belong to two people."""
    return "same" if a == b else "neighbour" if a.rpartition("@")[2] == b.rpartition("@")[2] else "elsewhere"


_UNITS = word_set(
    "department dept dep departement departamento dipartimento division faculty school group unit section"
)
_INSTITUTION = lazy(r"\b(?:univ|college|academy|hospital|polytechn|politecn|institute technology|inc\b|ltd\b|corp)")
_UNIVERSITY = lazy(r"\buniv\w*")
_INNER_UNIT = lazy(r"(?i)(?:college|center|centre) (?:of|for) [^,]*|[^,]* (?:lab|laboratory|center|centre)")
_SEPARATOR = lazy(r"[,;()\n]")


class _Affiliation(NamedTuple):
    """An affiliation in its parts, folded and without function words."""

    institution: str
    unit: frozenset[str]  # the words of the department or laboratory
    place: frozenset[str]  # the words just after the institution, such as a campus
    whole: str


@lru_cache(maxsize=1 << 12)
def _parse_affiliation(text: str) -> _Affiliation | None:
    """Split an affiliation around its institution, or return None if it names only a department.

    The institution is the first part that names a university, or else another institution, or else is no department.
    """
    pieces = ([word for word in fold(piece).split() if word not in FUNCTION_WORDS] for piece in _SEPARATOR.split(text))
    parts = [_UNIVERSITY.sub("univ", " ".join(words)) for words in pieces if words]
    positions = [position for position, part in enumerate(parts) if _INSTITUTION.search(part)]
    positions.sort(key=lambda position: "univ" not in parts[position])
    positions += [position for position, part in enumerate(parts) if _UNITS.isdisjoint(part.split())]
    if not positions:
        return None
    position = positions[0]
    after = parts[position + 1 :]
    units = [*parts[:position], *(part for part in after if not _UNITS.isdisjoint(part.split()))]
    place = next((part for part in after if part not in units), "")
    unit = frozenset(" ".join(units).split()) - _UNITS
    return _Affiliation(parts[position], unit, frozenset(place.split()), " ".join(parts))


def _prepare_affiliations(value: Any) -> list[_Affiliation]:
    """Parse a list of affiliations.

    A person's page may give a department and its university as two values. The department then becomes the unit of each
    institution that has none.
    """
    texts = plain_texts(value)[:_MAX_ITEMS]
    units = [text for text in texts if _parse_affiliation(text) is None or _INNER_UNIT.fullmatch(text)]
    institutions = [institution for text in texts if text not in units and (institution := _parse_affiliation(text))]
    if not institutions:
        return list(filter(None, map(_parse_affiliation, texts)))
    words = frozenset(fold(" ".join(units)).split()) - _UNITS - FUNCTION_WORDS
    return [institution if institution.unit else institution._replace(unit=words) for institution in institutions]


def _compare_affiliations(a: _Affiliation, b: _Affiliation) -> str:
    """Return "same" if the institution agrees, and so do the unit and the place where both state one.

    The level is "institution" if only that agrees.
    """
    # Where commas are missing, an institution lies inside the other's. One that was only guessed may be a country.
    within = (
        _INSTITUTION.search(x.institution) and f" {x.institution} " in f" {y.whole} " for x, y in ((a, b), (b, a))
    )
    if a.institution != b.institution and not any(within):
        return "different"
    same_unit = 2 * len(a.unit & b.unit) > min(len(a.unit), len(b.unit)) or not (a.unit and b.unit)
    same_place = a.place <= set(b.whole.split()) or b.place <= set(a.whole.split())
    return "same" if same_unit and same_place else "institution"


def _group_coauthors(value: Any) -> dict[str, list[_Name]]:
    """Parse names, and group them by family name."""
    by_family: dict[str, list[_Name]] = {}
    for name in filter(None, dict.fromkeys(map(_parse_name, plain_texts(value)))):
        by_family.setdefault(name.family, []).append(name)
    return by_family


def _compare_coauthors(a: dict[str, list[_Name]], b: dict[str, list[_Name]]) -> str:
    """Return a level for the number of shared co-authors. One who agrees only by initials counts half."""
    scores = {"same": 1.0, "initials": 0.5}
    shared = sum(
        max(scores.get(_compare_names(x, y), 0.0) for x, y in product(a[family], b[family]))
        for family in a.keys() & b.keys()
    )
    return "several" if shared >= 2 else "one" if shared >= 1 else "none"


def _normalise_phone(text: str) -> str:
    return "".join(filter(str.isdecimal, text))[-_PHONE_DIGITS:]


NAME = _make_list_matcher(
    "person", _parse_name, _compare_names, ("same", "initials", "near", "different"), lambda name: name.family
)
EMAIL = _make_list_matcher("email", _normalise_email, _compare_emails, ("same", "neighbour", "elsewhere"), unique=True)
_AFFILIATION_ITEMS = _make_list_matcher(
    "affiliation",
    _parse_affiliation,
    _compare_affiliations,
    ("same", "institution", "different"),
    lambda affiliation: affiliation.institution,
)
AFFILIATION = replace(
    _AFFILIATION_ITEMS,
    prepare=_prepare_affiliations,
    key=lambda value: "".join(first.institution for first in _prepare_affiliations(value)[:1]),
)
PHONE = _make_list_matcher("phone", _normalise_phone, _compare_exactly, ("same", "different"))
URL = _make_list_matcher("url", IDENTIFIER.key, _compare_exactly, ("same", "different"))
SAME_OBJECT = _make_list_matcher("object", str, _compare_exactly, ("same", "different"))
COAUTHORS = Matcher(
    name="coauthors",
    prepare=_group_coauthors,
    compare=_compare_coauthors,
    levels=dict.fromkeys(("several", "one", "none"), 0.0),
    key=NAME.key,
)
