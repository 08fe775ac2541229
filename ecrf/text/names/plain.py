"""Splits the commonest lists by patterns, so that they pay little or nothing for the model."""

from ecrf.text.names.organisations import find_organisations
from ecrf.text.names.people import Name
from ecrf.text.names.words import FAMILY, classify
from ecrf.text.patterns import lazy

# Each pattern reads one name and its separator. Its last branch takes any rest that does not fit.
_WORD = r"(?![JS][rR]\b|Collab|Group|Team|I+\b)[A-ZÀ-ÞČŁŘŚŞŠŻŽ][A-Za-zÀ-ž'’‐-]++"
_PARTICLES = r"(?:(?:[Vv][ao]n|[Dd](?:e[nrl]?|[aiu]|os)|[Ll][ae]|te[nr]|[AE]l) (?=.[a-zß-ÿ]))*+"
_FAMILY = rf"({_PARTICLES}{_WORD}(?: (?=[A-Z][a-zß-ÿ]{{2}}){_WORD})?+)"
_DOTTED = r"[A-ZÀ-Þ]\.(?:[ -]?[A-ZÀ-Þ]\.)*+"
_BARE = r"[A-Z](?:[ -][A-Z])++|[A-Z][B-DF-HJ-NP-TV-XZ](?![AEIOUY]{2})[A-Z]{2}|[A-ZÀ-Þ]{1,3}+"
_SEPARATOR_OR_REST = r"(?:[,;]? (?:and|AND|&|und|et(?! al)) | ?[,;] ?|\.?$)|(?s:.+)"
_INITIALS_FIRST = lazy(rf"({_DOTTED}) ?({_PARTICLES}{_WORD}){_SEPARATOR_OR_REST}")
_INITIALS_LAST = lazy(rf"{_FAMILY}(?:,? |,)({_DOTTED}|{_BARE}){_SEPARATOR_OR_REST}")
_FIRST_INVERTED = lazy(rf"({_PARTICLES}{_WORD}), ({_DOTTED})(?:,? (?:and|&) |, )(?=.\.)")
_SPELT_OUT = r"[A-ZÀ-Þ][a-zß-ÿ]{2,}+"
_GIVEN_FIRST = lazy(rf"({_SPELT_OUT})((?: [A-Z]\.)*+) ({_SPELT_OUT}){_SEPARATOR_OR_REST}")
_ONE_INVERTED = lazy(rf"({_SPELT_OUT}), ({_SPELT_OUT})((?: [A-Z]\.)*+)\.?$")


def split_plain_list(text: str) -> list[Name]:
    """Split a list whose reading is beyond doubt. Empty for any other list."""
    whole = text.replace(" .", ".").rstrip(" ,;:")
    text = whole.removesuffix(" et al").removesuffix(" et al.")
    if text[1:2] == ".":
        names = _split_initials_first(text)
    elif (matches := _INITIALS_LAST.findall(text)) and matches[-1][0]:
        names = [{"family": family, "given": given} for family, given in matches]
        if "." not in matches[0][1]:  # the stop of "Smith AB, Jones C." ends the sentence
            names[-1]["given"] = matches[-1][1].removesuffix(".")
        for family, _ in matches:
            if " " in family and not _is_long_family(family, family is matches[0][0]):
                return []
    elif first := _FIRST_INVERTED.match(text):  # "Oake, C., B. Ferro, and A. Lee"
        others = _split_initials_first(text[first.end() :])
        return others and [{"family": first[1], "given": first[2]}, *others]
    else:
        return _split_spelt_out(text) if len(matches) == 1 else []
    if len(names) == 1 and len(names[0]["given"]) > 1 and "," not in whole and text == whole:
        return names if _is_lone_person(text, names[0]) else []
    return names


def _split_initials_first(text: str) -> list[Name]:
    matches = _INITIALS_FIRST.findall(text)
    return [{"family": family, "given": given} for given, family in matches] if matches[-1][0] else []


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
