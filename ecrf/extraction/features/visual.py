"""Visual features: the look and position of each element, for any kind whose blocks have runs.

Sizes are relative to the block's body text and positions to its page, so they carry over to other layouts. A column is
0, and so switched off, where a block lacks what it needs: runs for looks, and boxes for positions.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.datatypes import Block
from ecrf.extraction.elements import Elements
from ecrf.extraction.features.context import Phrases, find_phrases
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
    Ints = NDArray[np.int64]

_SIZE_EDGES = (0.72, 0.86, 0.97, 1.04, 1.16, 1.32, 1.6, 2.1)  # as multiples of the body text's size
_STEP_EDGES = (-0.5, 0.5, 1.35, 1.7, 2.3, 3.4, 6)  # from one line down to the next, in font sizes
_SPACE_EDGES = (0.8, 2, 6)  # between two runs of a line, in font sizes
_TOP_EDGES = (0.07, 0.13, 0.22, 0.35, 0.55, 0.75, 0.9)  # as shares of the page's height
_MIN_SUB_BLOCK_STEP = 1.65  # a step down must be longer than this, in font sizes, to start a sub-block
_LARGE_SIZE = 1.25  # times the body text's size
_SIZE_TOLERANCE = 0.04  # sizes that differ by a smaller share are the same
_NO_BOX = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class _RunTable:
    """The properties [N] of the run that each element lies in."""

    length: Floats  # in characters; 0 without a run
    size: Floats  # in points
    body: Floats  # the size of most of the block's text
    style: Floats  # 1 + bits for bold, italic, coloured and heading
    look: Floats  # a number for each distinct look of the batch
    raised: Floats
    width: Floats  # of the page; 0 without a box
    height: Floats
    left: Floats
    top: Floats
    right: Floats
    bottom: Floats


def visual_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Compute the visual columns. This context function needs the gap template `"breaks": count_line_breaks`.

    Of the element's line, where there are boxes:
        step      the distance down from the line above, and whether the line is beside that one instead
        indent    1 if it starts where the line above does, 2 if it is centred on it, 3 if outdented, 4 if indented
        short     whether it ends after, with or before the line above
        top, left, width, centred   its position and extent on the page
        distance  the space before the element: from the previous run or, at a line's start, from the line above
    Of the element's look, where there are runs:
        size, style, raised   its size relative to the body text; bold, italic, colour and heading; superscript
        change    how its size and look differ from those of the previous element; 1 if they do not
        look      a number that all text of one look in the block shares, to group by and not to use in a window
        points    the size of its line, in half points
        dressed   whether the element has a run at all
    And always `opens_sub_block`: whether the element is the first of a sub-block.
    """
    runs = _tabulate_runs(elements)
    has_look, has_box = runs.length > 0, runs.width > 0
    lines = find_phrases(elements, columns["breaks_before"] > 0)
    # The previous element [N] and line [lines]. A block's first is its own predecessor, so no block sees another.
    previous, above = np.maximum(elements.index - 1, elements.first), np.arange(len(lines.first)) - ~lines.opens_block
    # A line has the look of its longest run. The maximum of length * count + index finds an element of that run.
    count = len(elements.texts)
    main = np.maximum.reduceat(runs.length.astype(np.int64) * count + elements.index, lines.first) % count
    left, right = np.minimum.reduceat(runs.left, lines.first), np.maximum.reduceat(runs.right, lines.first)
    size, width = runs.size[main], np.maximum(runs.width[main], 1)
    step = (runs.bottom[main] - runs.bottom[main][above]) / size
    is_beside = (left > right[above]) | (right < left[above])

    # A sub-block is a paragraph as the eye sees it: consecutive lines of one size and style, at the usual spacing.
    is_apart = has_box[main] & ((step < 0.5) | (step > _max_step_in_sub_block(elements, lines, step)) | is_beside)
    is_restyled = (runs.style[main] != runs.style[main][above]) & (
        runs.look[lines.first] != runs.look[lines.last][above]
    )
    # A new style is only emphasis if the line continues a sentence, or is large and differs only in being italic.
    is_restyled &= ~np.array([elements.texts[first][0].islower() for first in lines.first.tolist()])
    is_restyled &= (size < _LARGE_SIZE * runs.body[main]) | (abs(runs.style[main] - runs.style[main][above]) != 2)
    follows_blank_line = ~has_box[main] & (columns["breaks_before"][lines.first] > 1)
    opens = np.zeros(count, bool)
    opens[lines.first] = is_apart | is_restyled | follows_blank_line | (_size_change(size / size[above]) != 1)
    sub_blocks = find_phrases(elements, opens)

    shift, middle = (left - left[above]) / size, (left + right) / 2
    line_positions = {
        "step": 1 + np.digitize(step, _STEP_EDGES) + 8 * is_beside,
        "indent": np.where(abs(shift) < 0.3, 1, np.where(abs(middle - middle[above]) < size, 2, 3 + (shift > 0))),
        "top": 1 + np.digitize(runs.top[main] / np.maximum(runs.height[main], 1), _TOP_EDGES),
        "left": 1 + np.digitize(left / width, (0.2, 0.48, 0.66)),
        "width": 1 + np.digitize((right - left) / width, (0.12, 0.28, 0.46, 0.62)),
        "centred": 1 + (abs(middle / width - 0.5) < 0.025),
        "short": 1 + np.digitize((right[above] - right) / size, (-1.5, 1.5)),
    }
    positions = {name: column[lines.ids] * has_box for name, column in line_positions.items()}
    space = np.digitize((runs.left - runs.right[previous]) / runs.size, _SPACE_EDGES)
    looks = {
        "size": 1 + np.digitize(runs.size / runs.body, _SIZE_EDGES),
        "style": runs.style.astype(np.int64),
        "raised": 1 + (runs.raised > 0),
        "change": _size_change(runs.size / runs.size[previous]) + 3 * (runs.look != runs.look[previous]),
        "look": runs.look.astype(np.int64),
        "points": np.round(size * 2).astype(np.int64)[lines.ids],
    }
    return (
        positions
        | {name: column * has_look for name, column in looks.items()}
        | {
            "dressed": has_look,
            "distance": np.where(columns["breaks_before"] > 0, positions["step"] + 4, 1 + space) * has_box,
            "opens_sub_block": elements.index == sub_blocks.first[sub_blocks.ids],
        }
    )


def body_size(block: Block) -> float:
    """Return the font size that most of the block's characters have."""
    characters: Counter[float] = Counter()
    for run in block.runs:
        characters[run.look.size] += run.end - run.start
    return max(characters, key=characters.__getitem__, default=1.0)


def find_runs(block: Block, offsets: Ints) -> Ints:
    """Return the index of the last run that starts at or before each offset into the block's text, or -1 for none."""
    return np.searchsorted([run.start for run in block.runs], offsets, side="right") - 1


def mean_by_look(looks: Ints, values: NDArray[Any], weights: NDArray[Any]) -> Floats:
    """Return for each element the weighted mean of the values over all elements with the same `look` number."""
    return (np.bincount(looks, values * weights) / np.maximum(np.bincount(looks, weights), 1))[looks]


def _size_change(ratio: Floats) -> Ints:
    """Code the ratio of a size to the previous one: 1 for the same, 2 for smaller and 3 for larger."""
    changes: Ints = 1 + (ratio < 1 - _SIZE_TOLERANCE) + 2 * (ratio > 1 + _SIZE_TOLERANCE)
    return changes


def _max_step_in_sub_block(elements: Elements, lines: Phrases, step: Floats) -> Floats:
    """Return for each line the longest step that continues a sub-block. It is longer on a double-spaced page."""
    steps = np.split(step, np.flatnonzero(lines.opens_block)[1:])
    medians = np.array([np.sort(block_steps)[len(block_steps) // 2] for block_steps in steps])
    longest: Floats = np.clip(1.2 * medians, _MIN_SUB_BLOCK_STEP, 3)[np.cumsum(lines.opens_block) - 1]
    return longest


def _tabulate_runs(elements: Elements) -> _RunTable:
    # One row for each run, in the order of _RunTable's fields. Row 0 is for elements without a run.
    rows: list[tuple[float, ...]] = [(0, 1, 1, 0, 0, 0, 0, 0, *_NO_BOX)]
    row_of_element = np.zeros(len(elements.texts), np.int64)
    look_ids: dict[tuple[object, ...], int] = {}
    for number, block in enumerate(elements.blocks):
        if not block.runs:
            continue
        in_block = slice(*elements.starts[number : number + 2])
        row_of_element[in_block] = len(rows) + np.maximum(find_runs(block, elements.middle[in_block]), 0)
        body, page = max(body_size(block), 1), block.page_size or (0, 0)
        for start, end, look, box, font, raised, _ in block.runs:
            style = 1 + look.bold + 2 * look.italic + 4 * (look.colour > 0) + 8 * (look.heading > 0)
            look_id = look_ids.setdefault((number, round(look.size * 2), style, font), len(look_ids) + 1)
            geometry = (*page, *box) if box else (0, 0, *_NO_BOX)
            rows.append((end - start, max(look.size, 1), body, style, look_id, raised, *geometry))
    return _RunTable(*np.array(rows, np.float64)[row_of_element].T.copy())
