import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.formats.items import as_text, flatten_record, year_of
from ecrf.formats.writers.keys import assign_keys


def keys(records):
    return [key for key, _ in assign_keys(records)]


@pytest.mark.parametrize(
    ("record", "key"),
    [
        (
            {"author": [{"family": "Łęcki-Groß"}], "issued": {"date-parts": [[1984]]}, "title": "The Art"},
            "leckigross1984art",
        ),
        ({"editor": [{"literal": "World Bank"}], "title": "A Survey"}, "worldsurvey"),
        ({"author": [{"literal": "王小明"}], "issued": {"raw": "spring 2010"}}, "ref2010"),
        ({"id": "DBLP:conf/x/Y99", "title": "Kept"}, "DBLP:conf/x/Y99"),
        ({"id": 7}, "7"),
        ({"id": "a,b}", "title": "Unsafe"}, "refunsafe"),
    ],
)
def test_keys(record, key):
    assert keys([record]) == [key]


def test_repeated_keys_are_numbered():
    assert keys([{}, {}, {}]) == ["ref", "ref-2", "ref-3"]


@given(st.lists(st.sampled_from(["a", "A", "a-2", "a-3", "A-2", "a-2-2"])))
def test_keys_differ_even_without_their_case(ids):
    assert len({key.lower() for key in keys({"id": own} for own in ids)}) == len(ids)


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
