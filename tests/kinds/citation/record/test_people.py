import pytest

from ecrf.kinds.citation.record.people import read_people

NAMES = [{"family": "Oake", "given": "C."}, {"family": "Ferro", "given": "B."}]
PATTERNS = {
    ("author",): ["{}", "by {}"],
    ("editor",): [
        *("In {} (Eds.)", "in: {}, editors", "edited by {}", "Ed. {}", "ed. by {}", "Compiled by {}", "Revised by {}"),
        *("{} (Hrsg.)", "{} (Hg.)", "hg. von {}", "herausgegeben von {}", "{}, éds", "sous la direction de {}"),
        *("dans {} (dir.)", "a cura di {}", "a c. di {}", "En {} (Coords.)", "{}, orgs", "{}, red.", "под ред. {}"),
        *("{}, EDITORS", "editado por {}", "édité par {}", "{}, comps."),
    ],
    ("translator",): [
        "Translated by {}",
        "trans. {}",
        "tr. {}",
        "{} (Trans.)",
        "übers. von {}",
        "trad. de {}",
        "пер. {}",
    ],
    ("editor", "translator"): ["Edited and translated by {}", "{} (ed. and trans.)", "Trans. and ed. {}"],
    ("director",): ["Directed by {}", "{}, Directors"],
    ("producer",): ["Produced by {}", "{}, Producers"],
}


@pytest.mark.parametrize(
    ("roles", "pattern"), [(roles, pattern) for roles, patterns in PATTERNS.items() for pattern in patterns]
)
def test_role_words_name_the_role_and_are_no_names(roles, pattern):
    assert read_people(pattern.format("C. Oake and B. Ferro"), "author") == (roles, NAMES)


@pytest.mark.parametrize(
    ("value", "name"),
    [
        ("Ed Oake", {"family": "Oake", "given": "Ed"}),
        ("Oake, Ed", {"family": "Oake", "given": "Ed"}),
        ("Oake ED", {"family": "Oake", "given": "ED"}),
        ("In-Su Tran", {"family": "Tran", "given": "In-Su"}),
    ],
)
def test_names_that_look_like_role_words(value, name):
    assert read_people(value, "author") == (("author",), [name])
