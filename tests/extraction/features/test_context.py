import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ecrf.datatypes import Block
from ecrf.extraction.elements import gather_elements, tokenise_words
from ecrf.extraction.features import context

FLAGS = st.lists(st.lists(st.booleans(), max_size=7), min_size=1, max_size=4).filter(any)


def lay_out(rows):
    blocks = [Block("w " * len(row)) for row in rows]
    return gather_elements(blocks, list(map(tokenise_words, blocks))), np.array(
        [flag for row in rows for flag in row], bool
    )


def first_flag(flags):
    return flags.index(True) + 1 if True in flags else 0


@given(FLAGS)
def test_counts_and_distances_stay_inside_their_block(rows):
    elements, flags = lay_out(rows)
    places = [(row, at) for row in rows for at in range(len(row))]
    before, after = context.count_around(elements, flags)
    assert before.tolist() == [sum(row[:at]) for row, at in places]
    assert after.tolist() == [sum(row[at + 1 :]) for row, at in places]
    assert context.distance_back(elements, flags).tolist() == [first_flag(row[at::-1]) for row, at in places]
    assert context.distance_ahead(elements, flags).tolist() == [first_flag(row[at:]) for row, at in places]


def test_phrases_know_their_neighbours():
    elements, flags = lay_out([[False, False, True], [], [False, True, False]])
    phrases = context.find_phrases(elements, flags)
    assert phrases.length.tolist() == [2, 1, 1, 2]
    assert phrases.previous(phrases.length).tolist() == [-1, 2, -1, 1]
    assert phrases.next(phrases.length).tolist() == [1, -1, 2, -1]


def test_the_values_of_phrases_become_columns_with_edge_codes():
    phrases = context.find_phrases(*lay_out([[False, False, False, True], [False]]))
    columns = phrases.to_columns("line", {"length": phrases.length})
    assert {name: column.tolist() for name, column in columns.items()} == {
        "line_length": [3, 3, 3, 1, 1],
        "line_edge": [2, 1, 3, 4, 4],
    }


def test_a_phrase_hash_depends_on_words_and_order_alone():
    elements, flags = lay_out([[True, False, True, False], [True, False]])
    first, turned, same = context.find_phrases(elements, flags).hashes(np.array([5, 9, 9, 5, 5, 9]))
    assert first == same != turned


def test_an_opening_mark_that_never_closes_encloses_nothing():
    elements, opened = lay_out([[False, True, False, False, True], [False, False]])
    closed = np.array([False, False, True, False, False, False, True])
    assert context.is_enclosed(elements, opened, closed).tolist() == [False, True, True, False, False, False, False]
