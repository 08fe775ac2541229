import numpy as np

from ecrf.datatypes import Block, Look, Run
from ecrf.extraction.elements import gather_elements, tokenise_words
from ecrf.extraction.features.visual import mean_by_look, visual_columns
from ecrf.extraction.features.words import count_line_breaks

LINES = [("Big", 20, 100), ("Title", 20, 124), ("Name", 10, 160), ("Runningtext", 10, 200), ("continues", 10, 212)]


def page(scale=1, boxes=True):
    text, runs = "", []
    for words, size, bottom in LINES:
        box = tuple(scale * edge for edge in (70, bottom - size, 300, bottom)) if boxes else None
        runs.append(Run(len(text), len(text) + len(words), Look(size * scale), box))
        text += words + "\n"
    return Block(text, runs=tuple(runs), page_size=(600 * scale, 800 * scale) if boxes else None)


def columns_of(*blocks):
    elements = gather_elements(blocks, list(map(tokenise_words, blocks)))
    breaks = np.array(list(map(count_line_breaks, elements.gaps)))[elements.index + elements.block]
    return {name: column.tolist() for name, column in visual_columns(elements, {"breaks_before": breaks}, None).items()}


def test_sub_blocks_part_at_a_change_of_size_or_a_space():
    assert columns_of(page())["opens_sub_block"] == [True, False, True, True, False]


def test_sizes_and_places_are_relative():
    small, large = columns_of(page()), columns_of(page(2))
    assert [name for name in small if small[name] != large[name]] == ["points"]
    assert small["size"][0] > small["size"][2]


def test_looks_work_without_boxes():
    columns = columns_of(page(boxes=False))
    assert columns["size"] == columns_of(page())["size"]
    assert not any(columns["top"] + columns["distance"])


def test_plain_text_has_no_visual_features():
    columns = columns_of(Block("Big\nTitle\n\nName"))
    assert [name for name, column in columns.items() if any(column)] == ["opens_sub_block"]


def test_a_block_looks_the_same_in_any_batch():
    alone, last = columns_of(page()), columns_of(page(3), Block("Plain"), page())
    assert [name for name in alone if alone[name] != last[name][-len(LINES) :]] == ["look"]


def test_a_mean_is_shared_by_all_of_one_look():
    assert mean_by_look(np.array([1, 2, 1]), np.array([1, 1, 0]), np.array([3, 1, 1])).tolist() == [0.75, 1, 0.75]
