"""The matchers for a person's names, e-mail addresses, affiliations, co-authors and other details.

Values are lists, and two lists agree as well as their best pair of items does.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import product, starmap
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from ecrf.database.matching import IDENTIFIER, Matcher
from ecrf.database.matching.base import FUNCTION_WORDS, Findings, plain_texts
from ecrf.text.folding import fold
from ecrf.text.names import split_name
from ecrf.text.patterns import lazy, word_set

_MAX_ITEMS = 100
_PHONE_DIGITS = 7  # the end of a number, which is printed with or without its codes


# The findings. Two values that differ give none if one person often has both, as with two telephone numbers.
_SAME = "the same"
_INITIALS = "the same as far as initials show"
_SIMILAR = "similar, but not the same"
_DIFFERENT = "different"
_SAME_HOST = "another mailbox at the same host"
_SAME_INSTITUTION = "the same institution, but another department or place"
_OTHER_INSTITUTION = "another institution"
# The value of each finding, from the most favourable to the least.
_VALUES = {_SAME: 1, _INITIALS: 1, _SAME_INSTITUTION: 1, _SIMILAR: -1, _SAME_HOST: -1, _OTHER_INSTITUTION: -1}
_VALUES |= {_DIFFERENT: -1}
_RANKS = {finding: rank for rank, finding in enumerate([*_VALUES, ""])}


def _make_list_matcher(
    name: str,
    prepare: Callable[[str], Any],
    compare: Callable[[Any, Any], str] = lambda a, b: _SAME if a == b else "",
    key: Callable[[Any], str] = str,
) -> Matcher:
    """Make a matcher of lists from functions of one item. A list's key is that of its first item."""

    def prepare_items(value: Any) -> list[Any]:
        return list(filter(None, map(prepare, plain_texts(value)[:_MAX_ITEMS])))

    def compare_items(a: list[Any], b: list[Any]) -> Findings:
        best = (
            compare(a[0], b[0])
            if len(a) == len(b) == 1
            else min(starmap(compare, product(a, b)), key=_RANKS.__getitem__)
        )
        return {best: _VALUES[best]} if best else {}

    def make_key(value: Any) -> str:
        return "".join(map(key, prepare_items(plain_texts(value)[:1])))

    return Matcher(name=name, prepare=prepare_items, compare=compare_items, key=make_key)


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


@lru_cache(maxsize=1 << 14)
def _compare_names(a: _Name, b: _Name) -> str:
    """Return the finding on two names. They are the same only if they share a given name in full."""
    x, y = "".join((*a.given, a.family)), "".join((*b.given, b.family))
    if a.suffix and b.suffix and a.suffix != b.suffix:
        return _DIFFERENT
    if x == y:  # A lone Latin word, or initials, are shared by too many people.
        is_spelt_out = any(len(word) > 1 for word in (*a.given, *b.given)) or not (x.isascii() or a.given)
        return _SAME if is_spelt_out else _INITIALS
    if a.family == b.family and a.given and b.given:
        # Either may leave out its later given names.
        pairs = list(zip(a.given, b.given, strict=False))
        if all(p == q or (p[0] == q[0] and 1 in (len(p), len(q))) for p, q in pairs):
            # "John" and "John F." are the same, but "Wei" and "Wei Ming" are only compatible.
            rest = (*a.given[len(pairs) :], *b.given[len(pairs) :])
            is_spelt_out = any(p == q and len(p) > 1 for p, q in pairs) and all(len(word) == 1 for word in rest)
            return _SAME if is_spelt_out else _INITIALS
    if sorted((*a.given, a.family)) == sorted((*b.given, b.family)):
        return _INITIALS  # The family name stands first in one.
    # A nickname, a second family name or a typo.
    shared = a.family == b.family or a.family in b.given or b.family in a.given
    initials = not (a.given and b.given) or any(p[0] == q[0] for p, q in product(a.given, b.given))
    return _SIMILAR if (shared and initials) or fuzz.ratio(x, y) >= 85 else _DIFFERENT


@lru_cache(maxsize=1 << 14)
def names_differ(a: str, b: str) -> bool:
    """Return whether two names are plainly different."""
    x, y = _parse_name(a), _parse_name(b)
    return bool(x and y and _compare_names(x, y) == _DIFFERENT)


def score_owner_name(names: list[str], author: str) -> int:
    """Score from 0 to 3 how well an author's name fits that of a page's owner.

    This is more lenient than matching, since the owner is very likely an author of the papers on their own page.
    """
    owner, other = _parse_name(names[0]) if names else None, _parse_name(author)
    if not (owner and other):
        return 0
    if (finding := _compare_names(owner, other)) in (_SAME, _INITIALS):
        return 3 if finding == _SAME else 2
    turned = owner.given and _Name(owner.given[0], (owner.family,), "")
    is_reversed = turned and _compare_names(turned, other) in (_SAME, _INITIALS)
    # The names in the other order, the family name alone, or a short form of the given one.
    is_short_form = not other.given or (owner.given and owner.given[0].startswith(other.given[0]))
    return int(bool(is_reversed or (owner.family == other.family and is_short_form)))


def _normalise_email(text: str) -> str:
    return text.strip().casefold().removeprefix("mailto:")


def _compare_emails(a: str, b: str) -> str:
    return _SAME if a == b else _SAME_HOST if a.rpartition("@")[2] == b.rpartition("@")[2] else ""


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
    """Compare two affiliations. The unit and the place count only where both state one."""
    # Where commas are missing, an institution lies inside the other's. One that was only guessed may be a country.
    within = (
        _INSTITUTION.search(x.institution) and f" {x.institution} " in f" {y.whole} " for x, y in ((a, b), (b, a))
    )
    if a.institution != b.institution and not any(within):
        return _OTHER_INSTITUTION
    same_unit = 2 * len(a.unit & b.unit) > min(len(a.unit), len(b.unit)) or not (a.unit and b.unit)
    same_place = a.place <= set(b.whole.split()) or b.place <= set(a.whole.split())
    return _SAME if same_unit and same_place else _SAME_INSTITUTION


def _group_coauthors(value: Any) -> dict[str, list[_Name]]:
    """Parse names, and group them by family name."""
    by_family: dict[str, list[_Name]] = {}
    for name in filter(None, dict.fromkeys(map(_parse_name, plain_texts(value)))):
        by_family.setdefault(name.family, []).append(name)
    return by_family


def _compare_coauthors(a: dict[str, list[_Name]], b: dict[str, list[_Name]]) -> Findings:
    """Say how many co-authors are shared. One who agrees only by initials counts half."""
    shared = 0.0
    for family in a.keys() & b.keys():
        found = set(starmap(_compare_names, product(a[family], b[family])))
        shared += 1.0 if _SAME in found else 0.5 * (_INITIALS in found)
    return {"several are shared" if shared >= 2 else "one is shared": 1.0} if shared >= 1 else {}


def _normalise_phone(text: str) -> str:
    return "".join(filter(str.isdecimal, text))[-_PHONE_DIGITS:]


NAME = _make_list_matcher("person", _parse_name, _compare_names, lambda name: name.family)
EMAIL = replace(_make_list_matcher("email", _normalise_email, _compare_emails), unique=True)
AFFILIATION = replace(
    _make_list_matcher("affiliation", _parse_affiliation, _compare_affiliations),
    prepare=_prepare_affiliations,
    key=lambda value: "".join(first.institution for first in _prepare_affiliations(value)[:1]),
)
PHONE = _make_list_matcher("phone", _normalise_phone)
URL = _make_list_matcher("url", IDENTIFIER.key)
SAME_OBJECT = _make_list_matcher("object", str)
COAUTHORS = Matcher(name="coauthors", prepare=_group_coauthors, compare=_compare_coauthors, key=NAME.key)
