import numpy as np

from ecrf.datatypes import Block
from ecrf.extraction.elements import gather_elements, tokenise_words
from ecrf.extraction.states import Field, StateTable, fields_to_states


def fields(*rows):
    blocks = [Block("w " * len(row)) for row in rows]
    states = sorted({state for row in rows for state in row})
    table = StateTable(states)
    path = np.array([states.index(state) for row in rows for state in row], np.int32)
    found = table.find_fields(gather_elements(blocks, list(map(tokenise_words, blocks))), path)
    return [Field(table.labels[label], first, end) for label, first, end in zip(*found, strict=True)]


def test_neighbouring_fields_of_one_label_stay_apart():
    given = [Field("url", 0, 1), Field("url", 1, 4), Field("date", 5, 7)]
    assert fields(fields_to_states(given, 8)) == given


def test_a_field_ends_with_its_block_even_on_an_ill_formed_path():
    assert fields(["B-a", "I-a"], ["I-a", "I-b"]) == [Field("a", 0, 2), Field("a", 2, 3), Field("b", 3, 4)]
