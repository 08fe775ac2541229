import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.datatypes import Block
from ecrf.kinds.homepage.blocks import find_homepage_in_html, find_homepage_in_text
from ecrf.kinds.homepage.words import tokenise_homepage


def block(page):
    (found,) = find_homepage_in_html(page.encode(), None)
    return found


def test_markup_becomes_lines():
    page = """<title>Ann Oake</title><meta name=author content="A. Oake">
        <script type="application/ld+json">{broken</script>
        <script type="application/ld+json">{"@graph": [{"@type": "Person", "worksFor": [{"name": "Acme"}]}]}</script>
        <p>Hello<p><a href="MAILTO:ann%40x.org?subject=Hi">Write</a><p><a href="mailto:b@x.org">b@x.org</a>"""
    assert block(page).text.splitlines() == [
        *("[title] Ann Oake", "[author] A. Oake", "[employer] Acme", "Hello", "Write", "[mailto] ann@x.org", "b@x.org")
    ]


def test_a_long_page_keeps_its_top_and_its_contact_lines():
    filler = (
        "<p>Notes on sorting, with remarks upon the merits of several well known heaps and their many variants." * 2000
    )
    found = block(f"<h1>Ann Oake</h1>{filler}<p><b>Phone:</b> 555-010-0199{filler}")
    assert found.text.startswith("Ann Oake\n")
    assert "\n\nPhone: 555-010-0199\n\n" in found.text
    assert len(found.text) < 3000
    assert [found.text[run.start : run.end] for run in found.runs if run.look.bold] == ["Ann Oake", "Phone:"]


def test_a_block_stays_small_whatever_the_page_holds():
    assert len(block("<p>Professor, a@b.org " * 20_000 + "<p>" + "x " * 100_000).text) < 20_000


def test_empty_text_has_no_block():
    assert not list(find_homepage_in_text(["", " "], None))


@pytest.mark.parametrize(
    "element",
    ["a.b@x.org", "ann [at] x.org", "ann at cs dot x dot edu", "+44 (0)20 7946 0000", "555-0199 ext. 12", "Ph.D"],
)
def test_one_element(element):
    assert tokenise_homepage(Block(f"see: {element}; more"))[1::2] == ["see", element, "more"]


@given(st.text("a1 @.()[]-\nAt"))
def test_elements_add_up_to_the_text(text):
    assert "".join(tokenise_homepage(Block(text))) == text


def test_microdata_names_the_person_and_not_a_nested_item():
    page = """<div itemscope itemtype="https://schema.org/Person"><p itemprop=name>Ann <b>Oake</b></p>
        <p itemprop=knows itemscope><span itemprop=name>Bo Lind</span></p></div><p itemprop=name>Acme"""
    assert block(page).text.splitlines() == ["[name] Ann Oake", "Ann Oake", "Bo Lind", "Acme"]
