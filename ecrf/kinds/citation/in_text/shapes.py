"""The shapes of the words, numbers and punctuation in many lines at once."""

import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.int64]  # one small number for each line

# A token is a run of letters, of digits or of one kind of punctuation. Kinds of character come first.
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
STOP, COMMA, COLON, SEMICOLON, OPEN, CLOSE, _, _, _, HYPHEN, DASH, SLASH = range(9, 21)
INITIAL, INITIALS, CAPITALS, LETTER, YEAR, LONG_NUMBER, RULE, SHAPES = range(25, 33)
_HEAD, _TAIL = 8, 5


@lru_cache(maxsize=1 << 14)
def _kind(code: int) -> int:
    character = chr(code)
    for kind, members in enumerate(_PUNCTUATION, STOP):
        if character in members:
            return kind
    if character.isspace():
        return BREAK if character == "\n" else SPACE
    category = unicodedata.category(character)
    if category == "Lo":
        return HAN if unicodedata.east_asian_width(character) == "W" else CASELESS
    return {"Lu": UPPER, "Lt": UPPER, "Nd": DIGIT, "Ll": LOWER, "Lm": LOWER, "Mn": LOWER, "Mc": LOWER}.get(
        category, SYMBOL
    )


_ASCII_KINDS = np.array([_kind(code) for code in range(128)], np.uint8)


def _tokens(text: str) -> tuple[NDArray[np.uint8], Column]:
    """Each token's shape, and its first two characters as a number that sorts alphabetically."""
    codes = np.frombuffer((text + "    ").encode("utf-32-le", "replace"), np.uint32)
    kinds = _ASCII_KINDS.take(codes, mode="clip")
    if not text.isascii():
        wide = np.flatnonzero(codes > 127)
        distinct, which = np.unique(codes[wide], return_inverse=True)
        kinds[wide] = np.array([_kind(code) for code in distinct.tolist()], np.uint8)[which]
    runs = kinds - ((kinds == UPPER) + (kinds == CASELESS) * np.uint8(2))  # letters of any case count as LOWER
    edges = np.flatnonzero(np.r_[True, (runs[1:] != runs[:-1]) | (runs[1:] == BREAK)])
    printed = np.flatnonzero(kinds[edges] != SPACE)
    starts, ends = edges[printed], edges[printed + 1]
    shapes, lengths = kinds[starts], ends - starts

    capitals = np.flatnonzero((shapes == UPPER) & (kinds[ends - 1] == UPPER))
    shapes[capitals] = np.array([0, INITIAL, INITIALS, INITIALS, CAPITALS], np.uint8).take(
        lengths[capitals], mode="clip"
    )
    shapes[(shapes == LOWER) & (lengths == 1)] = LETTER
    shapes[((shapes == HYPHEN) | (shapes == DASH)) & (lengths > 1)] = RULE
    numbers = np.flatnonzero((shapes == DIGIT) & (lengths > 3))
    century = (codes[starts[numbers]] & 15) * 10 + (codes[starts[numbers] + 1] & 15)
    shapes[numbers] = np.where((lengths[numbers] == 4) & (century >= 17) & (century <= 20), YEAR, LONG_NUMBER)
    return shapes, (codes[starts] | 32).astype(np.int64) << 21 | (codes[starts + 1] | 32)


def shape_columns(lines: list[str]) -> dict[str, Column]:
    """How each line starts and ends, and what it holds. No line may contain a line feed."""
    shapes, order = _tokens("\n".join(lines) + "\n")
    ends = np.flatnonzero(shapes == BREAK)
    starts = np.r_[0, ends[:-1] + 1]
    sizes = ends - starts
    rows = np.arange(len(lines))
    # Places past either end of a line fall on a BREAK.
    head_places = np.minimum(starts + np.arange(_HEAD)[:, None], ends)  # [_HEAD][lines]
    head = shapes[head_places].astype(np.int64)
    tail = shapes[np.maximum(ends - 1 - np.arange(_TAIL)[:, None], starts - 1)].astype(np.int64)
    columns: dict[str, Column] = {}
    for name, side in (("head", head), ("tail", tail)):
        packed = np.cumsum(side << (5 * np.arange(len(side)))[:, None], axis=0)
        columns |= {f"{name}{size}": column for size, column in enumerate(packed, 1)}

    owner = np.repeat(rows, sizes + 1)
    counts = np.bincount(owner * SHAPES + shapes, minlength=len(lines) * SHAPES).reshape(-1, SHAPES).T
    years = np.r_[np.flatnonzero(shapes == YEAR), len(shapes)]
    dated = counts[YEAR] > 0
    year = np.where(dated, years[np.searchsorted(years, starts)], ends)
    around_year = shapes[np.maximum(year - 1, 0)].astype(np.int64) * SHAPES + shapes.take(year + 1, mode="clip")
    words = counts[LOWER] + counts[UPPER] + counts[CAPITALS] + counts[CASELESS]
    names = np.cumsum((head == UPPER) | (head == CAPITALS), axis=0)
    return columns | {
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
        "first_name": order[head_places[np.argmax(names == 1, axis=0), rows]],
        "second_name": order[head_places[np.argmax(names == 2, axis=0), rows]],
    }
