from itertools import islice
from random import Random

import pytest

from training.shared.rendering.csl import list_styles, print_in_csl_styles, print_items
from training.shared.rendering.items import Inventor
from training.shared.rendering.pieces import Form

CHAPTER = {
    "type": "chapter",
    "author": [{"family": "Oake", "given": "Cara"}],
    "editor": [{"family": "Brandt", "given": "Ute"}],
    "title": "Tides and Tolls",
    "title-short": "Tides",
    "container-title": "Ports",
    "publisher": "Ouse Press",
    "page": "3-9",
    "issued": {"date-parts": [[1998]]},
}


def print_chapter(name, locale, citations=()):
    [style] = [style for style in list_styles() if style.path.stem == name]
    return print_items(style, locale, [CHAPTER], citations)


def test_an_entry_reads_as_the_style_prints_it():
    [pieces] = print_chapter("apa", "en-US")
    text = "".join(piece.text for piece in pieces)
    assert text == "Oake, C. (1998). Tides and Tolls. In U. Brandt (Ed.), Ports (pp. 3–9). Ouse Press."
    assert [piece.label for piece in pieces[1::2]] == [
        "author",
        "date",
        "title",
        "editor",
        "container",
        "pages",
        "publisher",
    ]


def test_a_later_note_is_short():
    _, later = print_chapter("chicago-notes-bibliography", "en-US", [(0, "4"), (0, "7")])
    assert "".join(piece.text for piece in later) == "Oake, “Tides,” 7."
    assert [(piece.label, piece.text) for piece in later[1::2]] == [
        ("author", "Oake"),
        ("title", "Tides"),
        ("pages", "7"),
    ]


@pytest.mark.parametrize("form", [Form.ENTRY, Form.NOTE, Form.SHORT])
def test_titles_are_those_of_the_items(pools, form):
    def letters(text):
        return "".join(filter(str.isalnum, text.casefold()))

    printed = list(islice(print_in_csl_styles(Inventor(pools), form, Random(0)), 200))
    assert {reference.form for reference in printed} == ({form, Form.IBID} if form is Form.SHORT else {form})
    assert len({reference.style for reference in printed}) > 8
    for reference in printed:
        for title in (piece.text for piece in reference.pieces if piece.label == "title"):
            assert letters(reference.item["title-short"]) in letters(title)
