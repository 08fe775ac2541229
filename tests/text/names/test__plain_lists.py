import re
from random import Random

import pytest

from ecrf.text.names._plain_lists import split_plain_list
from ecrf.text.names._words import classify
from ecrf.text.names.doubts import is_lone_person, is_long_family

# Each pattern reads one name and its separator. Its last branch takes any rest that does not fit.
WORD = r"(?![JS][rR]\b|Collab|Group|Team|I+\b)[A-ZÀ-ÞČŁŘŚŞŠŻŽ][A-Za-zÀ-ž'’‐-]++"
PARTICLES = r"(?:(?:[Vv][ao]n|[Dd](?:e[nrl]?|[aiu]|os)|[Ll][ae]|te[nr]|[AE]l) (?=.[a-zß-ÿ]))*+"
FAMILY = rf"({PARTICLES}{WORD}(?: (?=[A-Z][a-zß-ÿ]{{2}}){WORD})?+)"
DOTTED = r"[A-ZÀ-Þ]\.(?: ?-?[A-ZÀ-Þ]\.)*+"
BARE = r"[A-Z](?:[ -][A-Z])++|[A-Z][B-DF-HJ-NP-TV-XZ](?![AEIOUY]{2})[A-Z]{2}|[A-ZÀ-Þ]{1,3}+"
AND = r"(?:and|AND|&|und|et) "
SEPARATOR_OR_REST = rf"(?: ?[,;] ?+(?!et al)(?:{AND})?| (?!et al){AND}|\.?$)|.+"
INITIALS_FIRST = re.compile(rf"({DOTTED}) ?({PARTICLES}{WORD}){SEPARATOR_OR_REST}")
INITIALS_LAST = re.compile(rf"{FAMILY}(?:,? |,)({DOTTED}|{BARE}){SEPARATOR_OR_REST}")
FIRST_INVERTED = re.compile(rf"({PARTICLES}{WORD}), ({DOTTED})(?:,? (?:and|&) |, )(?=.\.)")
SPELT_OUT = "[A-ZÀ-Þ][a-zß-ÿ]{2,}+"
GIVEN_FIRST = re.compile(rf"({SPELT_OUT}(?: [A-Z]\.)*+) ({SPELT_OUT}){SEPARATOR_OR_REST}")
ONE_INVERTED = re.compile(rf"({SPELT_OUT}), ({SPELT_OUT}(?: [A-Z]\.)*+)\.?$")

FAMILIES = [
    *("Oake", "Li", "O'Dorran", "Żak", "ROY", "Ruiz Olmedal", "van der Berg", "De Li", "te Oake", "Van LI", "Al"),
    *("Jr", "Sra", "III", "Iida", "Groupe", "Ruiz Team", "Иванов", "X", ""),
]
INITIALS = ["A.", "É. B.", "A.-B.", "A. -B.", "A.- B.", "A", "AB", "A B", "A-B", "ABC", "BJMA", "LUNT", "BRAE", "A.B"]
SEPARATORS = [", ", ", ", ", ", ",", "; ", " ,", " and ", ", & ", " ,and ", " et ", ", et al", " und ", " ", ". "]


def split_initials_first(text):
    matches = INITIALS_FIRST.findall(text)
    return [(family, given) for given, family in matches] if matches[-1][0] else []


def split_initialled(text):
    if text[1:2] == ".":
        return split_initials_first(text)
    if (names := INITIALS_LAST.findall(text)) and names[-1][0]:
        if "." not in names[0][1]:
            names[-1] = names[-1][0], names[-1][1].removesuffix(".")
        is_sure = all(is_long_family(family, i == 0) for i, (family, _) in enumerate(names) if " " in family)
        return names if is_sure else []
    first = FIRST_INVERTED.match(text)
    others = split_initials_first(text[first.end() :]) if first else []
    return others and [first.groups(), *others]


def is_sure_person(family, given):
    classes = given and f"{classify(given.split()[0])} {classify(family)}"
    return re.fullmatch(r"C[GH][^ONW] C(?:[EFSf][^ONW]|\?[01])", classes)


def split_by_patterns(text):
    whole = text.replace(" .", ".").rstrip(" ,;:")
    text = whole.removesuffix(" et al").removesuffix(" et al.")
    if not (names := split_initialled(text)):
        inverted = ONE_INVERTED.match(text)
        names = [inverted.groups()] if inverted else [(family, given) for given, family in GIVEN_FIRST.findall(text)]
        return names if all(is_sure_person(*name) for name in names) else []
    if len(names) == 1 and len(names[0][1]) > 1 and "," not in whole and text == whole:
        return names if is_lone_person(text, {"family": names[0][0], "given": names[0][1]}) else []
    return names


def invent_list(random):
    forms = random.choices(["{1} {0}", "{1}{0}", "{0} {1}", "{0}, {1}", "{0},{1}"], k=2)
    text = ""
    for index in range(random.randint(1, 3)):
        form = forms[index > 0 and random.random() < 0.5]
        text += random.choice(SEPARATORS) * (index > 0) + form.format(random.choice(FAMILIES), random.choice(INITIALS))
    text += random.choice(["", "", ".", ",", " and ", " .", " et al", " et al.;"])
    return text if random.random() < 0.8 else text[: random.randrange(len(text))]


def invent_spelt_out_list(random):
    givens = ["Nadia", "Nadia", "Anne B.", "Émile B. C.", "Anne B", "Al", "Research", "Schmidt", "Anne-Marie"]
    families = ["Schmidt", "Schmidt", "Torfinowski", "Müller", "Li", "Society", "Nadia", "Torfgesellschaft", "Van"]
    forms = random.choices(["{} {}", "{} {}", "{1}, {0}"], k=random.randint(1, 3))
    names = [form.format(random.choice(givens), random.choice(families)) for form in forms]
    return random.choice(SEPARATORS).join(names) + random.choice(["", "", ".", ",", " ", " et al"])


@pytest.mark.parametrize(("invent", "minimum"), [(invent_list, 200), (invent_spelt_out_list, 20)])
def test_lists_are_split_as_by_the_patterns(invent, minimum):
    random, n_split = Random(0), 0
    for text in [*(invent(random) for _ in range(15_000)), "A.Li,B.Li", "Li A,Li B," * 50]:
        names = split_plain_list(text)
        assert [(name["family"], name["given"]) for name in names] == split_by_patterns(text), text
        n_split += len(names) > 1
    assert n_split > minimum
