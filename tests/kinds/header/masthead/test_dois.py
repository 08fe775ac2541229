import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.datatypes import Block
from ecrf.kinds.header.masthead.dois import Sighting, choose_doi, close_up_dois


def choose(*dois):
    return choose_doi([Sighting(doi, 1) for doi in dois])


@pytest.mark.parametrize(
    "doi",
    ["10.1145/nnnnnnn.nnnnnnn", "10.1145/1122445.1122456", "10.1109/ACCESS.2017.DOI", "10.5555/xxx", "10.5555/000"],
)
def test_a_templates_placeholder_is_no_doi(doi):
    assert choose(doi) == ""


@pytest.mark.parametrize("tail", ["/-/DCSupplemental", "/full", ".pdf", "/suppl_file", "?via=hub"])
def test_what_a_site_adds_is_cut_off(tail):
    assert choose(f"10.5555/ge.27{tail}") == "10.5555/ge.27"


def test_the_doi_of_a_figure_supports_its_papers():
    assert choose("10.5555/other", "10.5555/ge.27.g001", "10.5555/ge.27") == "10.5555/ge.27"


def test_a_doi_that_a_line_break_cut_short_supports_the_whole():
    cut = Sighting("10.5555/ge.2", 1, onward="10.5555/ge.27.Received")
    assert choose_doi([cut, Sighting("10.5555/ge.27", 0.5)]) == "10.5555/ge.27"


@given(st.lists(st.sampled_from(["doi:10.5555/", "https://doi.org/", "10.5555/", "ge.", "27", "\n", "\n\n", " ", "a"])))
def test_closing_up_moves_nothing_but_white_space(parts):
    text = "".join(parts)
    closed = close_up_dois(Block(text)).text
    assert (len(closed), "".join(closed.split())) == (len(text), "".join(text.split()))
