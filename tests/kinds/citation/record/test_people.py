import pytest

from ecrf.datatypes import Span
from ecrf.kinds.citation.record.build import build_rated_records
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
    assert read_people(pattern.format("C. Oake and B. Ferro"), "author")[:2] == (roles, NAMES)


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
    assert read_people(value, "author")[:2] == (("author",), [name])


def build_from_authors(text, *fields):
    spans = [Span("author", text.index(field), text.index(field) + len(field)) for field in fields or [text]]
    return build_rated_records([(text, spans)])[0]


@pytest.mark.parametrize(
    "fields",
    [
        (),
        ("C. Oake, B. Ferro, inventors; Fen Tools AB",),
        ("C. Oake, B. Ferro", "Fen Tools AB"),
        ("C. Oake, B. Ferro, inventors", "Fen Tools AB, assignee"),
    ],
)
def test_a_patents_inventors_are_its_authors_and_its_assignee_is_a_note(fields):
    record, _ = build_from_authors("C. Oake, B. Ferro, inventors; Fen Tools AB, assignee", *fields)
    assert (record["author"], record["note"]) == (NAMES, "Fen Tools AB, assignee")


@pytest.mark.parametrize(
    ("text", "authors"),
    [
        ("C. Oake and B. Ferro (Inventors)", NAMES),
        ("Inventors: C. Oake and B. Ferro", NAMES),
        ("C. Oake and B. Ferro, inventors and assignees", NAMES),
        ("Fen Tools Ltd, assignee", [{"literal": "Fen Tools Ltd"}]),
        ("National Association of Inventors", [{"literal": "National Association of Inventors"}]),
    ],
)
def test_the_role_words_of_a_patent_are_no_names(text, authors):
    record, _ = build_from_authors(text)
    assert record["author"] == authors
    assert "note" not in record


def test_an_implausible_name_lowers_the_records_confidence():
    assert build_from_authors("Cara Maddock")[1] == 1
    assert build_from_authors("See Cara Maddock")[1] < 0.5
