import pytest

from ecrf.kinds.citation.in_text.markers import MARKER, strip_back_links

REFERENCE = "Ames R. Noise on wards. J Nurs. 2011;20:33-9."


@pytest.mark.parametrize(
    "marker", ["[12] ", "12. ", "(12) ", "12) ", "12\t", "12", "［12］", "[^12]: ", "[Ame11] ", "• ", "- "]
)
def test_markers_end_where_the_reference_starts(marker):
    assert MARKER.match(marker + REFERENCE)[0] == marker


@pytest.mark.parametrize(
    "line", ["A. Roy, Dust", "10.5555/abc", "22-8.", "———. Dust", "*Dust*", "[Dust](https://example.org)"]
)
def test_other_starts_are_no_markers(line):
    assert MARKER.match(line) is None


@pytest.mark.parametrize("links", ["^ ", "^ a b c ", "^ Jump up to: a b ", "Jump up ^ ", "↑ 3.0 3.1 ", "^\na\nb\n"])
@pytest.mark.parametrize("text", ["de Witt, R. (2012). Fences.", "A b c of walls.", "d'Arcy 1999, p. 3."])
def test_back_links_go_and_the_number_stays(links, text):
    assert strip_back_links(links + text) == strip_back_links(text) == text
    assert strip_back_links(f"12. {links}{text}") == f"12. {text}"
