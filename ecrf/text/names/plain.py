"""Splits the commonest lists by their form, so that they pay little or nothing for the model."""

from ecrf.text.names._initialled import split_initialled_list
from ecrf.text.names._words import classify
from ecrf.text.names.organisations import find_organisations
from ecrf.text.names.people import Name
from ecrf.text.names.words import FAMILY
from ecrf.text.patterns import lazy

# The last branch takes any rest that does not fit.
_SEPARATOR_OR_REST = r"(?:[,;]? (?:and|AND|&|und|et(?! al)) | ?[,;] ?|\.?$)|(?s:.+)"
_SPELT_OUT = r"[A-ZÀ-Þ][a-zß-ÿ]{2,}+"
_GIVEN_FIRST = lazy(rf"({_SPELT_OUT})((?: [A-Z]\.)*+) ({_SPELT_OUT}){_SEPARATOR_OR_REST}")
_ONE_INVERTED = lazy(rf"({_SPELT_OUT}), ({_SPELT_OUT})((?: [A-Z]\.)*+)\.?$")


def split_plain_list(text: str) -> list[Name]:
    """Split a list whose reading is beyond doubt. Empty for any other list."""
    whole = text.replace(" .", ".").rstrip(" ,;:")
    text = whole.removesuffix(" et al").removesuffix(" et al.")
    if not (names := split_initialled_list(text, _is_long_family)):
        return _split_spelt_out(text) if text[1:2].islower() else []
    if len(names) == 1 and len(names[0]["given"]) > 1 and "," not in whole and text == whole:
        return names if _is_lone_person(text, names[0]) else []
    return names


def _is_long_family(family: str, is_first: bool) -> bool:
    """Whether several words before initials are one family name. A list's first word may be a signal such as "See"."""
    first, *_, last = map(classify, family.split())
    if last[2] in "ON":
        return False
    return first[0] in "Pl" or (first[2] in "-p01" and (not is_first or first[1] in FAMILY))


def _is_lone_person(text: str, name: Name) -> bool:
    """Whether a lone name's capitals are initials, unlike those of "Luc ROY", "Volvo AB" and "U.S. Congress"."""
    capitals = classify(name["given"])
    if capitals[0] in "TU":
        return capitals[1] in "-?fg" or classify(name["family"])[1] not in "GH"
    return capitals[2] != "o" or not find_organisations(text)[0][0].is_organisation


def _split_spelt_out(text: str) -> list[Name]:
    """Split "Oake, Cara" or "Cara Oake and Ben T. Ferro", if each word can be nothing else."""
    inverted = _ONE_INVERTED.match(text)
    matches = [inverted.group(2, 3, 1)] if inverted else _GIVEN_FIRST.findall(text)
    for given, _, family in matches:
        if not given:
            return []
        first, last = classify(given), classify(family)
        if first[0] + last[0] != "CC" or first[1] not in "GH" or first[2] in "ONW":
            return []
        if last[1:] not in ("?0", "?1") and (last[1] not in FAMILY or last[2] in "ONW"):
            return []
    return [{"family": family, "given": given + initials} for given, initials, family in matches]
