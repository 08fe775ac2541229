import pytest

from ecrf.formats.items import as_text, flatten_record, year_of


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (12, "12"),
        (None, ""),
        (" a\r\nb ", "a b"),
        ([{"family": "Gogh", "non-dropping-particle": "van", "given": "V."}, {"given": "Cher"}], "van Gogh, V.; Cher"),
        (
            [{"family": "Alembert", "non-dropping-particle": "d'", "given": "J.", "dropping-particle": "le"}],
            "d'Alembert, J. le",
        ),
        (["a@example.org", "b@example.org"], "a@example.org; b@example.org"),
        ({"date-parts": [["2001", "2"], [2002]]}, "2001-02/2002"),
        ({"date-parts": [[2001, 21]]}, "2001"),
        ({"date-parts": [[]], "literal": "n.d."}, "n.d."),
    ],
)
def test_values_as_other_programs_write_them(value, text):
    assert as_text(value) == text


def test_flattening_loses_nothing():
    record = {"note": "a", "issued": {"date-parts": [[2001]], "season": 2}, "custom": {"note": "b", "arxiv": "1"}}
    assert flatten_record(record) == {"issued": "2001", "note": "a", "season": "2", "custom-note": "b", "arxiv": "1"}
    assert year_of(None) == ""


def test_a_cut_list_is_shown_with_et_al_and_without_its_mark():
    record = {"author": [{"family": "Reed", "given": "A."}], "custom": {"et-al": "author"}}
    assert flatten_record(record) == {"author": "Reed, A.; et al."}
