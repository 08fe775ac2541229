import random
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecrf
from ecrf.datatypes import Block
from ecrf.extraction.elements import gather_elements, tokenise_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("K.L.Marrow (2019a)", ["K", "L", "Marrow", "2019", "a"]),
        ("O'Dorran, l’école", ["O'Dorran", "l’école"]),
        ("grav- ity and Oyama-\nReed", ["grav- ity", "and", "Oyama", "Reed"]),
        ("Sch¨olkopf, Mu\u0308ller", ["Sch¨olkopf", "Mu\u0308ller"]),
        ("see https://example.org/a?b=1. Next", ["see", "https://example.org/a?b=1", "Next"]),
        ("doi:10.5555/j.x.2013.04, 7", ["doi", "10.5555/j.x.2013.04", "7"]),
        ("第18巻，हिन्दी भाषा।", ["第", "18", "巻", "हिन्दी", "भाषा"]),
        ("—— . ,", []),
    ],
)
def test_cutting(text, expected):
    assert tokenise_words(Block(text))[1::2] == expected


@given(st.lists(st.text(), max_size=5))
def test_every_element_keeps_its_offsets(texts):
    blocks = [Block(text) for text in texts]
    cuts = [tokenise_words(block) for block in blocks]
    elements = gather_elements(blocks, cuts)
    assert ["".join(pieces) for pieces in cuts] == texts
    assert [
        texts[b][i:j] for b, i, j in zip(elements.block, elements.begin, elements.end, strict=True)
    ] == elements.texts


def test_decomposed_text_has_the_elements_and_scores_of_its_composed_form():
    chance, model = random.Random(0), ecrf.load("citation")._model
    parts = [*"ÉéüệЖй한글がパかa.,'’()≠  ", "Ab", "12", "- ", "é- a", "http://a.fr/"]
    texts = ["".join(chance.choices(parts, k=20)) for _ in range(300)]
    composed = model.tokenise([Block(text) for text in texts])
    decomposed = model.tokenise([Block(normalize("NFD", text)) for text in texts])
    assert (decomposed.texts[:], decomposed.gaps[:]) == (composed.texts[:], composed.gaps[:])
    assert (model.score_states(decomposed) == model.score_states(composed)).all()
    extents = zip(decomposed.block, decomposed.begin, decomposed.end, strict=True)
    assert [normalize("NFC", decomposed.blocks[n].text[begin:end]) for n, begin, end in extents] == composed.texts[:]
