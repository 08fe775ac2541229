from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.search.terms import split_words
from ecrf.extraction.evidence.alignment import BlockWords, align
from ecrf.extraction.evidence.placement import BOTH_ENDS, EXACT, OPENING, REPEATED, place_values
from ecrf.schemas.paper import PAPER
from tests.extraction.evidence.conftest import PEAT

TITLE = "peat its cutting and drying in the northern isles"


def placed(text, record):
    words = split_words(text)
    placements, _ = place_values(PAPER, align(PAPER, BlockWords(words), record))
    return [(label, " ".join(words[first:end]), fit) for first, end, label, fit in placements]


def test_each_value_gets_its_range(peat):
    assert placed(f"Oake, C. J. and Lindqvist, B. {TITLE}. J. Mar. Stud. 12, 40-5 (1999)", peat) == [
        ("author", "oake c j and lindqvist b", BOTH_ENDS),
        ("title", TITLE, EXACT),
        ("container", "j mar stud", BOTH_ENDS),
        ("volume", "12", EXACT),
        ("pages", "40 5", OPENING),
        ("date", "1999", EXACT),
    ]


def test_a_year_inside_a_longer_value_is_not_the_date(peat):
    found = placed(f"{TITLE}. Fen Days 1999, 12 (12), 1999", peat | {"container-title": "Fen Days 1999"})
    assert found[1:] == [
        ("container", "fen days 1999", EXACT),
        *[("volume", "12", REPEATED)] * 2,
        ("date", "1999", EXACT),
    ]


@pytest.mark.parametrize("title", [TITLE.replace("and", "and the slow"), TITLE.replace(" and", "")])
def test_a_title_of_another_length_keeps_its_ends(peat, title):
    assert ("title", TITLE, BOTH_ENDS) in placed(f"Oake C. {TITLE}. Ecol. Lett. 3", peat | {"title": title})


def test_values_that_are_not_compared_are_placed_too():
    record = {"title": TITLE, "genre": "Working paper", "number": "WP-7", "authority": "Fen Court"}
    assert [each[:2] for each in placed(f"{TITLE}. Working Paper WP 7, Fen Court", record)[1:]] == [
        ("genre", "working paper"),
        ("identifier", "wp 7"),
        ("institution", "fen court"),
    ]


def test_a_ditto_mark_belongs_to_the_names(peat):
    placements, _ = place_values(PAPER, align(PAPER, BlockWords(["", "and", "b", "lindqvist", *TITLE.split()]), peat))
    assert placements[0][:3] == (0, 4, "author")


WORDS = st.lists(st.sampled_from([*split_words(str(PEAT)), "", "j", "mar", "c"]), max_size=12)


@given(WORDS, WORDS, WORDS, st.sampled_from([TITLE, TITLE.replace("tt", "t"), TITLE[5:]]))
def test_placements_never_overlap(before, after, publisher, title):
    words = [*before, *title.split(), *after]
    record = PEAT | {"publisher": " ".join(publisher), "editor": PEAT["author"]}
    placements, _ = place_values(PAPER, align(PAPER, BlockWords(words), record))
    assert all(0 <= each.first < each.end <= len(words) for each in placements)
    assert all(first.end <= second.first for first, second in pairwise(placements))


def test_a_meeting_s_place_and_dates_are_not_placed_as_its_name():
    name, record = "Proceedings of the Fifth Fen Symposium", {"title": TITLE, "issued": {"date-parts": [[1999]]}}
    text = f"{TITLE}. {name}, Ely, England, May 1999"
    assert placed(text, record | {"event-title": f"{name}, Ely, England, May 1999"})[1:] == [("date", "1999", EXACT)]
    assert placed(text, record | {"event-title": name})[1] == ("container", name.lower(), EXACT)
