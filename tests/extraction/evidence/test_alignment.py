import pytest

from ecrf.database.search.terms import split_words
from ecrf.extraction.evidence.alignment import BlockWords, align
from ecrf.schemas.paper import PAPER

TITLE = "peat its cutting and drying in the northern isles"


def aligned(text, record):
    words = split_words(text)
    if not (found := align(PAPER, BlockWords(words), record)):
        return None, {}
    places = {"title": found.key} | {each.label: sorted(set(each.positions)) for each in found.other_attributes}
    return found, {label: " ".join(words[place] for place in own) for label, own in places.items()}


def test_each_attribute_is_found_as_a_citation_prints_it(peat):
    found, words = aligned(f"Oake C, B. Lindqvist: {TITLE}. J. Mar. Stud. 12:40-55 (1999)", peat)
    assert found.exact
    assert found.probability > 0.99
    assert words == {
        "author": "oake c b lindqvist",
        "title": TITLE,
        "container": "j mar stud",
        "volume": "12",
        "pages": "40 55",
        "date": "1999",
    }


@pytest.mark.parametrize("title", [TITLE.replace("cutting", "cuting"), TITLE.replace("northern", "nor thern")])
def test_a_title_is_found_in_spite_of_slips(peat, title):
    assert aligned(f"C. Oake. {title}. 1999.", peat)[1]["title"] == title


def test_an_acronym_finds_the_name_spelt_out(peat):
    words = aligned(f"C. Oake. {TITLE}. In Workshop on Heath and Sea, 1999.", peat | {"container-title": "WHS"})[1]
    assert words["container"] == "workshop heath sea"


def test_another_title_does_not_align(peat):
    assert aligned("C. Oake and B. Lindqvist. Sorting tides by their height and their season. 1999.", peat)[0] is None


def test_a_short_title_by_other_people_is_improbable(peat):
    assert aligned("A. Voss. Peat and its uses. 2004.", peat | {"title": "Peat"})[0].probability < 0.01
