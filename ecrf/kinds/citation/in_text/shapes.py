"""Measuring the shapes of the words, numbers and punctuation in many lines at once, with array operations."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from ecrf.kinds.citation.in_text._scanning import Lines

Column = NDArray[np.int64]  # one integer for each line

# A token is a series of letters, of digits or of one class of punctuation. Its shape is a number below SHAPES, which
# takes five bits. It is the class of its first character, unless `_scanning` finds one of the finer shapes below.
NOTHING, SPACE, BREAK, LOWER, UPPER, CASELESS, HAN, DIGIT, SYMBOL = range(9)
_PUNCTUATION = [
    ".。．।",
    ",，、،",
    ":：",
    ";；",
    "(（",
    ")）",
    "[［【",
    "]］】",
    "\"'“”‘’„«»「」『』《》",
    "-‐‑\u00ad",
    "–—―_─⸺⸻",
]
_PUNCTUATION += ["/", "&", "?!？！", "*", "#"]
# The classes of punctuation are numbered from STOP, in the order above.
STOP, COMMA, COLON, SEMICOLON, OPEN, CLOSE, OPEN_SQUARE, _, _, HYPHEN, DASH, SLASH = range(9, 21)
# The finer shapes: "A", "AB", "ABCD", "a", "1999", "12345" and "---".
INITIAL, INITIALS, CAPITALS, LETTER, YEAR, LONG_NUMBER, RULE, SHAPES = range(25, 33)
_HEAD, _TAIL = 8, 5  # the number of tokens that describe a line's start, and its end


def classify_character(code: int) -> int:
    character = chr(code)
    for character_class, members in enumerate(_PUNCTUATION, STOP):
        if character in members:
            return character_class
    if character.isspace():
        return BREAK if character == "\n" else SPACE
    category = unicodedata.category(character)
    if category == "Lo":
        return HAN if unicodedata.east_asian_width(character) == "W" else CASELESS
    return {"Lu": UPPER, "Lt": UPPER, "Nd": DIGIT, "Ll": LOWER, "Lm": LOWER, "Mn": LOWER, "Mc": LOWER}.get(
        category, SYMBOL
    )


def _find_turns(shapes: NDArray[np.uint8]) -> Column:
    """Return the positions of the marks at which one reference seems to end and the names of another to begin."""
    marks = np.flatnonzero((shapes[:-4] == STOP) | (shapes[:-4] == SEMICOLON))
    before, first, second, third = (shapes[marks + offset] for offset in (-1, 1, 2, 3))
    after_number = (before == DIGIT) | (before == YEAR) | (before == LONG_NUMBER) | (before == CLOSE)
    is_name = (first == UPPER) | (first == CAPITALS)
    inverted = is_name & ((second == INITIAL) | (second == INITIALS) | (second == COMMA) & (third == INITIAL))
    after_word = (shapes[marks] == STOP) & (before == UPPER)
    turns: Column = marks[after_number & (is_name | (first == INITIAL)) | after_word & inverted]
    return turns


def measure_shapes(lines: Lines) -> dict[str, Column]:
    """Compute columns that describe how each line starts and ends, and what it holds.

    "head3" packs the shapes of the first three tokens, and "tail2" those of the last two. "around_year" has the shapes
    on both sides of the first year, and "year_place" says where it stands. "turns" counts the places inside the line
    where a new reference may start, and "last_turn" tells whether a year follows the last of them. Most others are
    capped counts or shares.
    """
    shapes, offsets, counts = lines.cut_tokens()
    ends = np.flatnonzero(shapes == BREAK)
    starts = np.append(0, ends[:-1] + 1)
    sizes = ends - starts
    rows = np.arange(len(ends))
    # A position past either end of a line is moved onto the BREAK token there.
    head_positions = np.minimum(starts + np.arange(_HEAD)[:, None], ends)  # [_HEAD][lines]
    head = shapes[head_positions].astype(np.int64)
    tail = shapes[np.maximum(ends - 1 - np.arange(_TAIL)[:, None], starts - 1)].astype(np.int64)
    columns: dict[str, Column] = {}
    for name, side in (("head", head), ("tail", tail)):
        packed = np.cumsum(side << (5 * np.arange(len(side)))[:, None], axis=0)
        columns |= {f"{name}{size}": column for size, column in enumerate(packed, 1)}

    years = np.append(np.flatnonzero(shapes == YEAR), len(shapes))
    dated = counts[YEAR] > 0
    year = np.where(dated, years[np.searchsorted(years, starts)], ends)
    around_year = shapes[np.maximum(year - 1, 0)].astype(np.int64) * SHAPES + shapes.take(year + 1, mode="clip")
    words = counts[LOWER] + counts[UPPER] + counts[CAPITALS] + counts[CASELESS]
    names = np.cumsum((head == UPPER) | (head == CAPITALS), axis=0)
    turns = _find_turns(shapes)
    turns_so_far = np.searchsorted(turns, ends)
    last_turn = np.append(-1, turns)[turns_so_far]

    def pack_name(number: int) -> Column:
        """Pack the first two characters of each line's first or second name into a number that sorts as they do."""
        at = offsets[head_positions[np.argmax(names == number, axis=0), rows]]
        packed: Column = (lines.codes[at] | 32).astype(np.int64) << 21 | (lines.codes[at + 1] | 32)
        return packed

    return columns | {
        "turns": np.minimum(np.diff(turns_so_far, prepend=0), 2),
        "last_turn": (last_turn >= starts) * (1 + (years[np.searchsorted(years, last_turn)] < ends)),
        "years": np.minimum(counts[YEAR], 2),
        "dated": dated.astype(np.int64),
        "around_year": dated * around_year,
        "year_place": dated * (1 + np.searchsorted([1, 3, 9, 18], year - starts, "right") + 5 * (ends - year < 4)),
        "tokens": np.searchsorted([1, 2, 3, 5, 8, 13, 22, 40], sizes, "right"),
        "numbers": np.minimum(counts[DIGIT] + counts[LONG_NUMBER], 3),
        "initials": np.minimum(counts[INITIAL] + counts[INITIALS], 3),
        "stops": np.minimum(counts[STOP], 4),
        "commas": np.minimum(counts[COMMA], 3),
        "slashes": np.minimum(counts[SLASH], 2),
        "lowercase": (5 * counts[LOWER] + words // 2) // np.maximum(words, 1),
        "capitals": (3 * counts[CAPITALS] + words // 2) // np.maximum(words, 1),
        "punctuation": np.minimum(12 * counts[STOP : SLASH + 1].sum(axis=0) // np.maximum(sizes, 1), 5),
        "script": (counts[HAN] > 0) + 2 * (counts[CASELESS] > 0),
        # A list is sorted by its first capitalised word or, where given names come first, by its second.
        "first_name": pack_name(1),
        "second_name": pack_name(2),
    }
