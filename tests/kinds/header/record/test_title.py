import pytest

from ecrf.datatypes import Block, Look, Run, Span
from ecrf.kinds.header.record.page import HeaderPage
from ecrf.kinds.header.record.title import read_title

LARGE, SMALL, LIGHT, SLANTED = Look(18, True), Look(13, True), Look(18), Look(18, True, True)


@pytest.mark.parametrize(
    ("first", "second", "look", "expected"),
    [
        ("Pebbles", "A Field Guide", SMALL, "Pebbles: A Field Guide"),
        ("Pebbles", "A Field Guide", LIGHT, "Pebbles: A Field Guide"),
        ("Pebbles", "A Guide to the Shore", SLANTED, "Pebbles: A Guide to the Shore"),
        ("Pebbles:", "A Field Guide", SMALL, "Pebbles: A Field Guide"),
        ("Why Pebbles?", "A Field Guide", SMALL, "Why Pebbles? A Field Guide"),
        ("Pebbles", "– A Field Guide", SMALL, "Pebbles – A Field Guide"),
        ("Pebbles", "and How to Sort Them", SMALL, "Pebbles and How to Sort Them"),
        ("The Pebbles of", "Northern Beaches", SMALL, "The Pebbles of Northern Beaches"),
        ("Sorting Wet", "Pebbles by Touch", LARGE, "Sorting Wet Pebbles by Touch"),
        ("Sorting the Limpet", "Patella vulgata", SLANTED, "Sorting the Limpet Patella vulgata"),
    ],
)
def test_a_line_that_is_set_apart_is_a_subtitle(first, second, look, expected):
    text = f"{first}\n{second}"
    block = Block(text, runs=(Run(0, len(first), LARGE), Run(len(first) + 1, len(text), look)))
    assert read_title(HeaderPage(block, [Span("title", 0, len(text))])) == expected
