import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecrf
from ecrf.formats.writers.keys import assign_keys

MILLS = "author = {Reed, Ann}, title = {Water mills of the northern dales}, year = 1999"
MILLS_RIS = "TY  - BOOK\nID  - {}\nAU  - Reed, Ann\nTI  - Water mills of the northern dales\nPY  - 1999\nER  - \n"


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


@pytest.mark.parametrize("key", ["12345", "Müller:2014/a+b", "_a", "a|b"])
def test_a_bibtex_key_comes_back_in_every_format(shelf, key):
    shelf.add(f"@book{{{key}, {MILLS}}}")
    assert list(shelf.bibtex()) == [key]
    assert shelf.csl()[0]["id"] == shelf.ris()[0]["id"] == key


def test_a_key_that_biber_refuses_comes_back_with_a_warning(shelf):
    shelf.add(f"@book{{o'hara, {MILLS}}}")
    with pytest.warns(ecrf.EcrfWarning, match=r"biber .*\(o'hara\)"):
        assert list(shelf.bibtex()) == ["o'hara"]


def test_a_key_with_a_space_is_replaced_with_a_warning(shelf):
    shelf.add(f"@book{{Reed 1999, {MILLS}}}")
    with pytest.warns(ecrf.EcrfWarning, match=r"cannot hold .*\(Reed 1999\)"):
        assert list(shelf.bibtex()) == ["reed1999water"]


def test_a_record_number_is_a_key_only_in_its_own_format_and_never_beats_bibtex(shelf):
    shelf.add(MILLS_RIS.format(17), "a.ris")
    assert (shelf.ris()[0]["id"], list(shelf.bibtex())) == ("17", ["reed1999water"])
    shelf.add(MILLS_RIS.format("WOS:1"), "b.ris")
    shelf.add(f"@book{{mills, {MILLS}}}")
    assert (shelf.ris()[0]["id"], shelf.ris()[0]["notes"]) == ("mills", ["custom.ids: WOS:1; 17"])
    assert shelf.bibtex()["mills"]["ids"] == "WOS:1"


@pytest.mark.parametrize("extension", ["bib", "ris", "json", "csv"])
def test_every_key_of_a_merged_work_survives_an_export(shelf, new_shelf, extension):
    shelf.add(f"@book{{a, ids = {{old}}, {MILLS}}} @book{{b, {MILLS}}}")
    second = new_shelf()
    second.add(shelf.text(extension), f"again.{extension}")
    assert second.bibtex()["a"]["ids"] == "old, b"


def test_a_key_that_was_set_wins_and_the_old_one_stays_valid(shelf):
    shelf.add(f"@book{{a, {MILLS}}}")
    shelf.set(1, {"citation-key": "mine"})
    assert shelf.bibtex()["mine"]["ids"] == "a"


def test_a_stated_citation_key_wins_in_another_format(shelf):
    shelf.add('[{"id": "http://example.org/items/7", "citation-key": "mills", "title": "Mills"}]', "a.json")
    assert shelf.bibtex() == {"mills": {"@": "misc", "title": "Mills"}}
    assert shelf.csl()[0]["id"] == "http://example.org/items/7"


@given(st.lists(st.sampled_from(["", "ref", "Ref", "ref-2", "ref-3"]), max_size=6))
@pytest.mark.filterwarnings("ignore::ecrf.EcrfWarning")
def test_an_imported_key_beats_a_generated_one_wherever_it_stands(written, ids):
    objects = (
        ecrf.Object(id=1, kind="paper", record={}, mentions=(ecrf.Mention({}, "a.bib", own, not own),), provenance={})
        for own in ids
    )
    given_keys = [item["id"] for item in json.loads(written(objects, "csl"))]
    assert len(set(map(str.lower, given_keys))) == len(ids)
    lower = [own.lower() for own in ids]
    assert all(given_keys[index] == own for index, own in enumerate(ids) if own and lower.index(own.lower()) == index)
