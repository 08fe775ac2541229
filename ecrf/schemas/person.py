"""The person: lists of strings, gathered from every mention. docs/database.md says when two are one."""

from ecrf.database.matching import CONFLICT, TEXT, Matcher
from ecrf.database.matching.schema import CONTEXT, Attribute, Role, Schema, Weights
from ecrf.schemas.person_matchers import AFFILIATION, COAUTHORS, EMAIL, NAME, PHONE, SAME_OBJECT, URL


def _listed(name: str, matcher: Matcher = TEXT) -> Attribute:
    role: Role = "key" if matcher is NAME else "other" if matcher is TEXT else "important"
    return Attribute(name=name, role=role, matcher=matcher, label=name, gathered=True)


_MUTE = dict.fromkeys(TEXT.levels, 0.0)
_PAPER, _COAUTHOR, _PAGE = (f"{CONTEXT}.{key}" for key in ("paper", "coauthor", "page"))

# Set by reasoning, not fitted. Two records join from log-odds of 0.4, and are listed for review from -2.2. People move
# and change their company, so another affiliation, host or set of co-authors is only a lack of evidence.
_WEIGHTS = Weights(
    prior=-4.0,
    levels={
        "name": {"same": 3.0, "initials": 1.5, "near": -2.5, "different": CONFLICT},
        "email": {"same": 8.0, "elsewhere": 0.0, "neighbour": -3.0},
        "affiliation": {"same": 2.5, "institution": 1.0, "different": -0.4},
        "phone": {"same": 2.0, "different": 0.0},
        "url": {"same": 2.5, "different": 0.0},
        _PAPER: {"same": 6.0, "different": 0.0},
        _PAGE: {"same": 3.5, "different": 0.0},  # co-authors in one homepage's publications
        _COAUTHOR: {"several": 3.5, "one": 2.0, "none": 0.0},
        **dict.fromkeys(("designation", "address", "fax", "office", "education", "secretary"), _MUTE),
    },
)

PERSON = Schema(
    name="person",
    attributes=(
        _listed("name", NAME),
        _listed("designation"),
        _listed("affiliation", AFFILIATION),
        _listed("address"),
        _listed("email", EMAIL),
        _listed("phone", PHONE),
        *map(_listed, ("fax", "office", "education", "secretary")),
        _listed("url", URL),
        Attribute(name=_PAPER, role="important", matcher=SAME_OBJECT),
        Attribute(name=_PAGE, role="important", matcher=SAME_OBJECT),
        Attribute(name=_COAUTHOR, role="important", matcher=COAUTHORS),
    ),
    # These find one among hundreds of namesakes, and a name that is printed with initials.
    locators=(("name", _PAPER), ("name", "affiliation"), ("name", _COAUTHOR), ("name", _PAGE), ("name",)),
    # A name that is only near another is somebody else's, as Wei Zheng is not Wei Zhang, unless the mailbox is one.
    bars=lambda levels, a, b: levels.get("name") == "near" and levels.get("email") != "same",
    imported=_WEIGHTS,
)
