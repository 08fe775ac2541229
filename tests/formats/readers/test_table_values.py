import pytest

from ecrf.formats.items import OTHERS
from ecrf.formats.readers.table_values import find_type, parse_citation, parse_study_label, split_standard_numbers


@pytest.mark.parametrize(
    ("text", "item_type", "is_exact"),
    [
        ("Journal Article", "article-journal", True),
        ("Letter", "article-journal", False),
        ("Article; Early Access", "article-journal", True),
        ("Scholarly Journals", "article-journal", True),
        ("IEEE Conferences", "paper-conference", True),
        ("Conference Abstract", "paper-conference", False),
        ("Mill Press eBook Chapters", "chapter", True),
        ("Doctoral thesis", "thesis", False),
        ("Recipes", "", False),
    ],
)
def test_types(text, item_type, is_exact):
    assert find_type("Type", text, has_container=True) == (item_type, is_exact)


def test_a_letter_outside_a_journal_is_personal():
    assert find_type("Type", "Letter", has_container=False) == ("personal_communication", True)


@pytest.mark.parametrize(
    ("name", "text", "numbers"),
    [
        ("isbn", "1234567x", ["1234-567X", ""]),
        ("ISSN", "1234-5678 (electronic),2345-6789", ["1234-5678, 2345-6789", ""]),
        ("ISSN/ISBN", "978-0-262-03384-8 1234-5678", ["1234-5678", "978-0-262-03384-8"]),
        ("ISBN", "0 262 03384 4 (pbk.)", ["", "0 262 03384 4 (pbk.)"]),
    ],
)
def test_standard_numbers(name, text, numbers):
    assert [field.value for field in split_standard_numbers([(name, text)])] == numbers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("van Adler 2001b", [[{"family": "van Adler"}], "2001"]),
        ("Adler et al., 2001", [[{"family": "Adler"}, OTHERS], "2001"]),
        ("Adler & Baines (2001)", [[{"family": "Adler"}, {"family": "Baines"}], "2001"]),
        ("S12", []),
    ],
)
def test_study_labels(text, values):
    assert [field.value for field in parse_study_label(text)] == values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (
            "Ovens. 2001 Mar 5;3(2):e1-20. doi: 10.1/x.",
            {"issued": "2001 Mar 5", "volume": "3", "issue": "2", "page": "e1-20"},
        ),
        ("Ovens. 2001 Mar-Apr. Online ahead of print.", {"issued": "2001 Mar-Apr"}),
        ("Ovens (2001) 3:2 (1-20). Date", {"year": "2001", "volume": "3", "issue": "2", "page": "1-20"}),
        ("Ovens (2001) 3:2 May Article Number: e7.", {"year": "2001", "volume": "3", "issue": "2", "number": "e7"}),
        ("12", {}),
    ],
)
def test_citations(text, values):
    assert {field.key: field.value for field in parse_citation(text)} == values
