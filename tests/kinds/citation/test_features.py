import pytest

import ecrf
from ecrf.datatypes import Block
from ecrf.extraction.elements import gather_elements
from ecrf.extraction.features.lexicon import make_lexicon
from ecrf.extraction.features.templates import Featuriser
from ecrf.kinds.citation.features import FEATURES
from ecrf.kinds.citation.words import tokenise_reference


def words_where(texts, condition):
    blocks = list(map(Block, texts))
    elements = gather_elements(blocks, list(map(tokenise_reference, blocks)))
    featuriser = Featuriser(FEATURES, FEATURES.windows, make_lexicon({}))
    columns = featuriser.add_context(elements, featuriser.template_columns(elements))
    return " ".join(word for word, chosen in zip(elements.texts, condition(columns), strict=True) if chosen)


@pytest.mark.parametrize(
    ("texts", "quoted"),
    [
        (["Oake, \"Peat's end,\" in Kay's book"], "Peat s end"),
        (["Oake: „Torf heute“, Moor"], "Torf heute"),
        (["Oake: »Torf«, in: »Moor« 3"], "Torf Moor"),
        (["Oake, ``Peat,'' Soil"], "Peat"),
        (["‘Peat cutters’, Soil"], "Peat cutters"),
        (['Oake, "Peat never closed', 'nor opened", Soil'], ""),
    ],
)
def test_quotations(texts, quoted):
    assert words_where(texts, lambda columns: columns["quoted"]) == quoted


def test_a_key_is_the_number_or_bracket_that_opens_a_block():
    texts = ["[Oak 99] C. Oake (1999)", "12. Peat [online]", "Oake [1999]"]
    assert words_where(texts, lambda columns: columns["key"] % 2 == 0) == "Oak 99 12"


def test_a_last_word_v_does_not_reach_into_the_next_reference():
    parser, text = ecrf.load("citation"), "Oake A. Peat. Fen Press, 1999, fol. 3 v"
    first, second = (next(parser.extract_many([text, following])) for following in ("Smith 2001.", "1999, 45."))
    assert first.spans == second.spans
