"""The schema of a person. Each attribute is a list of strings, collected from all of the person's mentions."""

from ecrf.database.matching import CONFLICT, TEXT, Matcher
from ecrf.database.matching.schema import CONTEXT, Attribute, Role, Schema, Weights
from ecrf.schemas.person_matchers import AFFILIATION, COAUTHORS, EMAIL, NAME, PHONE, SAME_OBJECT, URL


def _make_list_attribute(name: str, matcher: Matcher = TEXT) -> Attribute:
    role: Role = "key" if matcher is NAME else "other" if matcher is TEXT else "important"
    return Attribute(name=name, role=role, matcher=matcher, label=name, multivalued=True)


_ZERO_WEIGHTS = dict.fromkeys(TEXT.levels, 0.0)
_PAPER, _COAUTHOR, _PAGE = (f"{CONTEXT}.{key}" for key in ("paper", "coauthor", "page"))

# These were set by reasoning, not fitted. Two records match from log-odds of 0.4, and are a near miss from -2.2. People
# move and change collaborators, so another affiliation, mail host or set of co-authors counts little or nothing.
_WEIGHTS = Weights(
    prior=-4.0,
    levels={
        "name": {"same": 3.0, "initials": 1.5, "near": -2.5, "different": CONFLICT},
        "email": {"same": 8.0, "elsewhere": 0.0, "neighbour": -3.0},
        "affiliation": {"same": 2.5, "institution": 1.0, "different": -0.4},
        "phone": {"same": 2.0, "different": 0.0},
        "url": {"same": 2.5, "different": 0.0},
        _PAPER: {"same": 6.0, "different": 0.0},
        _PAGE: {"same": 3.5, "different": 0.0},  # Both are co-authors in one person's list of papers.
        _COAUTHOR: {"several": 3.5, "one": 2.0, "none": 0.0},
        **dict.fromkeys(("designation", "address", "fax", "office", "education", "secretary"), _ZERO_WEIGHTS),
    },
)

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
        Attribute(name=_PAGE, role="important", matcher=SAME_OBJECT),
        Attribute(name=_COAUTHOR, role="important", matcher=COAUTHORS),
    ),
    # These find one among hundreds of namesakes, and a name that is printed with initials.
    blocking_keys=(("name", _PAPER), ("name", "affiliation"), ("name", _COAUTHOR), ("name", _PAGE), ("name",)),
    # Similar names, such as Wei Zheng and Wei Zhang, are different people unless they share an e-mail address.
    veto=lambda levels, a, b: levels.get("name") == "near" and levels.get("email") != "same",
    imported_weights=_WEIGHTS,
)
