import re
from random import Random

from ecrf.text.names._plain_lists import split_initialled_list, split_spelt_out_list
from ecrf.text.names._words import classify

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


def is_long_family(family, is_first):
    return not (is_first and family.startswith("De"))


def split_initials_first(text):
    matches = INITIALS_FIRST.findall(text)
    return [(family, given) for given, family in matches] if matches[-1][0] else []


def split_by_patterns(text):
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


def invent_list(random):
    forms = random.choices(["{1} {0}", "{1}{0}", "{0} {1}", "{0}, {1}", "{0},{1}"], k=2)
    text = ""
    for index in range(random.randint(1, 3)):
        form = forms[index > 0 and random.random() < 0.5]
        text += random.choice(SEPARATORS) * (index > 0) + form.format(random.choice(FAMILIES), random.choice(INITIALS))
    text += random.choice(["", "", ".", ",", " and "])
    return text if random.random() < 0.8 else text[: random.randrange(len(text))]


def test_lists_are_split_as_by_the_patterns():
    random, n_split = Random(0), 0
    for text in (invent_list(random) for _ in range(20_000)):
        names = split_initialled_list(text, is_long_family)
        assert [(name["family"], name["given"]) for name in names] == split_by_patterns(text), text
        n_split += len(names) > 1
    assert n_split > 200


def is_sure_person(given, family):
    classes = given and f"{classify(given.split()[0])} {classify(family)}"
    return re.fullmatch(r"C[GH][^ONW] C(?:[EFSf][^ONW]|\?[01])", classes)


def test_spelt_out_lists_are_split_as_by_the_patterns():
    random, n_split = Random(0), 0
    givens = ["Nadia", "Nadia", "Anne B.", "Émile B. C.", "Anne B", "Al", "Research", "Schmidt", "Anne-Marie"]
    families = ["Schmidt", "Schmidt", "Torfinowski", "Müller", "Li", "Society", "Nadia", "Torfgesellschaft", "Van"]
    for _ in range(5000):
        forms = random.choices(["{} {}", "{} {}", "{1}, {0}"], k=random.randint(1, 3))
        names = [form.format(random.choice(givens), random.choice(families)) for form in forms]
        text = random.choice(SEPARATORS).join(names) + random.choice(["", "", ".", ",", " "])
        inverted = ONE_INVERTED.match(text)
        expected = [inverted.group(2, 1)] if inverted else GIVEN_FIRST.findall(text)
        expected = expected if all(is_sure_person(*name) for name in expected) else []
        assert [(name["given"], name["family"]) for name in split_spelt_out_list(text)] == expected, text
        n_split += len(expected) > 1
    assert n_split > 10
