"""The schema of a person. Each attribute is a list of strings, collected from all of the person's mentions."""

from pathlib import Path

from ecrf.database.matching import TEXT, Matcher
from ecrf.database.matching.schema import CONTEXT, Attribute, Profile, Role, Schema
from ecrf.schemas.person_matchers import AFFILIATION, COAUTHORS, EMAIL, NAME, PHONE, SAME_OBJECT, URL, names_differ

_PAPER, _COAUTHOR, _PAGE = (f"{CONTEXT}.{key}" for key in ("paper", "coauthor", "page"))


def _make_list_attribute(name: str, matcher: Matcher = TEXT) -> Attribute:
    role: Role = "key" if matcher is NAME else "other" if matcher is TEXT else "important"
    return Attribute(name=name, role=role, matcher=matcher, label=name, multivalued=True)


def _are_unrelated(a: Profile, b: Profile) -> bool:
    """Return whether two records have plainly different names, which nothing else could outweigh."""
    if a.text[:1] == b.text[:1] and a.text[-3:] == b.text[-3:]:  # They are too alike to be worth parsing here.
        return False
    x, y = a.record.get("name", ()), b.record.get("name", ())
    return len(x) == len(y) == 1 and names_differ(x[0], y[0])


PERSON = Schema(
    name="person",
    attributes=(
        _make_list_attribute("name", NAME),
        _make_list_attribute("designation"),
        _make_list_attribute("affiliation", AFFILIATION),
        _make_list_attribute("address"),
        _make_list_attribute("email", EMAIL),
        _make_list_attribute("phone", PHONE),
        *map(_make_list_attribute, ("fax", "office", "education", "secretary")),
        _make_list_attribute("url", URL),
        Attribute(name=_PAPER, role="important", matcher=SAME_OBJECT),
        Attribute(name=_PAGE, role="important", matcher=SAME_OBJECT),  # the person whose page lists the paper
        Attribute(name=_COAUTHOR, role="important", matcher=COAUTHORS),
    ),
    # These find one among hundreds of namesakes, and a name that is printed with initials.
    blocking_keys=(("name", _PAPER), ("name", "affiliation"), ("name", _COAUTHOR), ("name", _PAGE), ("name",)),
    weights=Path(__file__).with_name("person_weights.json"),
    is_unrelated=_are_unrelated,
)
