"""Features of how elements look and where they stand, for any kind whose blocks have runs.

Sizes are relative to the block's body text and places to its page, so they carry over to other layouts. A column is 0,
and so switched off, where a block lacks what it needs: runs for looks, boxes for places.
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

_SIZES = (0.72, 0.86, 0.97, 1.04, 1.16, 1.32, 1.6, 2.1)  # times the body's
_STEPS = (-0.5, 0.5, 1.35, 1.7, 2.3, 3.4, 6)  # from one line down to the next, in font sizes
_SPACES = (0.8, 2, 6)  # between two runs of a line, in font sizes
_SUB_BLOCK_STEP = 1.65
_LARGE = 1.25
_SAME_SIZE = 0.04
_NO_BOX = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class _Seen:
    """The run under each of N elements."""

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


def visual(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """A context function. It needs the column `breaks_before`, from the gap template `line_breaks`."""
    seen = _see(elements)
    dressed, placed = seen.length > 0, seen.width > 0
    lines = find_phrases(elements, columns["breaks_before"] > 0)
    # The element and the line before each. A block's first stands for its own, so no block sees its neighbour.
    earlier, above = np.maximum(elements.index - 1, elements.first), np.arange(len(lines.first)) - ~lines.opens_block
    # A line has the look of its longest run.
    count = len(elements.texts)
    main = np.maximum.reduceat(seen.length.astype(np.int64) * count + elements.index, lines.first) % count
    left, right = np.minimum.reduceat(seen.left, lines.first), np.maximum.reduceat(seen.right, lines.first)
    size, width = seen.size[main], np.maximum(seen.width[main], 1)
    step = (seen.bottom[main] - seen.bottom[main][above]) / size
    beside = (left > right[above]) | (right < left[above])

    # A sub-block is a stretch of lines of one size, set as closely as the block's lines are.
    apart = placed[main] & ((step < 0.5) | (step > _usual_step(elements, lines, step)) | beside)
    restyled = (seen.style[main] != seen.style[main][above]) & (seen.look[lines.first] != seen.look[lines.last][above])
    # A line that goes on with a sentence, or a large one that turns italic, only stresses some words.
    restyled &= ~np.array([elements.texts[first][0].islower() for first in lines.first.tolist()])
    restyled &= (size < _LARGE * seen.body[main]) | (abs(seen.style[main] - seen.style[main][above]) != 2)
    blank = ~placed[main] & (columns["breaks_before"][lines.first] > 1)
    opens = np.zeros(count, bool)
    opens[lines.first] = apart | restyled | blank | (_change(size / size[above]) != 1)
    sub_blocks = find_phrases(elements, opens)

    shift, middle = (left - left[above]) / size, (left + right) / 2
    of_line = {
        "step": 1 + np.digitize(step, _STEPS) + 8 * beside,
        "indent": np.where(abs(shift) < 0.3, 1, np.where(abs(middle - middle[above]) < size, 2, 3 + (shift > 0))),
        "top": 1
        + np.digitize(seen.top[main] / np.maximum(seen.height[main], 1), (0.07, 0.13, 0.22, 0.35, 0.55, 0.75, 0.9)),
        "left": 1 + np.digitize(left / width, (0.2, 0.48, 0.66)),
        "width": 1 + np.digitize((right - left) / width, (0.12, 0.28, 0.46, 0.62)),
        "centred": 1 + (abs(middle / width - 0.5) < 0.025),
        "short": 1 + np.digitize((right[above] - right) / size, (-1.5, 1.5)),
    }
    places = {name: column[lines.of] * placed for name, column in of_line.items()}
    space = np.digitize((seen.left - seen.right[earlier]) / seen.size, _SPACES)
    looks = {
        "size": 1 + np.digitize(seen.size / seen.body, _SIZES),
        "style": seen.style.astype(np.int64),
        "raised": 1 + (seen.raised > 0),
        "change": _change(seen.size / seen.size[earlier]) + 3 * (seen.look != seen.look[earlier]),
        "look": seen.look.astype(np.int64),  # only to group by: its values mean nothing to a model
        "points": np.round(size * 2).astype(np.int64)[lines.of],
    }
    return (
        places
        | {name: column * dressed for name, column in looks.items()}
        | {
            "dressed": dressed,
            "distance": np.where(columns["breaks_before"] > 0, places["step"] + 4, 1 + space) * placed,
            "opens_sub_block": elements.index == sub_blocks.first[sub_blocks.of],
        }
    )


def line_breaks(gap: str) -> int:
    return min(gap.count("\n"), 2)


def body_size(block: Block) -> float:
    """The size of most of the text."""
    characters: Counter[float] = Counter()
    for run in block.runs:
        characters[run.look.size] += run.end - run.start
    return max(characters, key=characters.__getitem__, default=1.0)


def mean_by_look(looks: Ints, values: NDArray[Any], weights: NDArray[Any]) -> Floats:
    """[N]: the weighted mean of the values over all elements that look like each one, wherever in its block."""
    return (np.bincount(looks, values * weights) / np.maximum(np.bincount(looks, weights), 1))[looks]


def _change(ratio: Floats) -> Ints:
    """1 for the same size as the one before, 2 for a smaller and 3 for a larger."""
    changes: Ints = 1 + (ratio < 1 - _SAME_SIZE) + 2 * (ratio > 1 + _SAME_SIZE)
    return changes


def _usual_step(elements: Elements, lines: Phrases, step: Floats) -> Floats:
    """[lines]: the longest step within a sub-block. It is longer on a double-spaced page."""
    steps = np.split(step, np.flatnonzero(lines.opens_block)[1:])
    medians = np.array([np.sort(own)[len(own) // 2] for own in steps])
    longest: Floats = np.clip(1.2 * medians, _SUB_BLOCK_STEP, 3)[np.cumsum(lines.opens_block) - 1]
    return longest


def _see(elements: Elements) -> _Seen:
    rows: list[tuple[float, ...]] = [(0, 1, 1, 0, 0, 0, 0, 0, *_NO_BOX)]
    under = np.zeros(len(elements.texts), np.int64)
    middles = (elements.begin + elements.end - 1) // 2
    looks: dict[tuple[object, ...], int] = {}
    for number, block in enumerate(elements.blocks):
        if not block.runs:
            continue
        own = slice(*elements.starts[number : number + 2])
        starts = np.array([run.start for run in block.runs])
        under[own] = len(rows) + np.maximum(np.searchsorted(starts, middles[own], side="right") - 1, 0)
        body, page = max(body_size(block), 1), block.page_size or (0, 0)
        for start, end, look, box, font, raised, _ in block.runs:
            style = 1 + look.bold + 2 * look.italic + 4 * (look.colour > 0) + 8 * (look.heading > 0)
            same = looks.setdefault((number, round(look.size * 2), style, font), len(looks) + 1)
            place = (*page, *box) if box else (0, 0, *_NO_BOX)
            rows.append((end - start, max(look.size, 1), body, style, same, raised, *place))
    return _Seen(*np.array(rows, np.float64)[under].T.copy())
