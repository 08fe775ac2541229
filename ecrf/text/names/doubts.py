"""Settles the two doubts that the form of a plain list can leave, by the classes of its words."""

from ecrf.text.names._words import classify
from ecrf.text.names.organisations import find_organisations
from ecrf.text.names.people import Name
from ecrf.text.names.words import FAMILY


def is_long_family(family: str, is_first: bool) -> bool:
    """Whether several words before initials are one family name. A list's first word may be a signal such as "See"."""
    first, *_, last = map(classify, family.split())
    if last[2] in "ON":
        return False
    return first[0] in "Pl" or (first[2] in "-p01" and (not is_first or first[1] in FAMILY))


def is_lone_person(text: str, name: Name) -> bool:
    """Whether a lone name's capitals are initials, unlike those of "Luc ROY", "Volvo AB" and "U.S. Congress"."""
    capitals = classify(name["given"])
    if capitals[0] in "TU":
        return capitals[1] in "-?fg" or classify(name["family"])[1] not in "GH"
    if capitals[2] != "o":
        return True
    _, is_organisation = find_organisations(text)[0][0]
    return not is_organisation
