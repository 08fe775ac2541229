"""Finds the words in which two texts differ."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ecrf.formats.writers.markup import escape_html
from ecrf.text.folding import fold
from ecrf.text.patterns import lazy

_ABBREVIATED_KEYS = ("author", "editor", "container-title")
_MAX_SKIPPED_WORDS = 2  # that an abbreviation leaves out in a row, as "of the"
# A word; or a symbol that may change the meaning, or a character of a script that has no spaces.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = lazy(rf"((?:[^\W_{_UNSPACED}][\u0300-\u036f]*+)++|[{_UNSPACED}+#%<>=$€£±≤≥])")


class Stretch(NamedTuple):
    """A piece of a text."""

    text: str
    differs: bool


def compare_values(key: str, first: str, second: str) -> tuple[list[Stretch], list[Stretch]]:
    """Find the differences between two records' values for a key."""
    if key == "issued" and (first.startswith(second) or second.startswith(first)):  # One date is only more exact.
        return _leave_whole(first), _leave_whole(second)
    return find_differences(first, second, may_abbreviate=key in _ABBREVIATED_KEYS)


def mark_stretches(stretches: list[Stretch]) -> str:
    """Write a text as HTML, with `<mark>` around what differs."""
    return "".join(f"<mark>{escape_html(text)}</mark>" if differs else escape_html(text) for text, differs in stretches)


def find_differences(first: str, second: str, *, may_abbreviate: bool = False) -> tuple[list[Stretch], list[Stretch]]:
    """Cut both texts into stretches, of which those differ whose words the other text lacks in that place.

    Case, accents and punctuation are no difference. Nor, with `may_abbreviate`, is a word set against its own
    first letters. Nothing is marked beside an empty text.
    """
    if first == second or not (first and second):
        return _leave_whole(first), _leave_whole(second)
    pieces = _WORD.split(first), _WORD.split(second)  # The words are at the odd places.
    codes: dict[str, int] = {}
    words = [[fold(word) or word for word in side[1::2]] for side in pieces]
    a, b = ([codes.setdefault(word, len(codes)) for word in side] for side in words)
    shared: tuple[set[int], set[int]] = set(), set()
    done = 0, 0
    for block in Indel.editops(a, b).as_matching_blocks():  # The last is empty, and stands at both ends.
        if may_abbreviate:
            for i, j in _pair_abbreviations(words[0][done[0] : block.a], words[1][done[1] : block.b]):
                shared[0].add(done[0] + i)
                shared[1].add(done[1] + j)
        done = block.a + block.size, block.b + block.size
        shared[0].update(range(block.a, block.a + block.size))
        shared[1].update(range(block.b, block.b + block.size))
    return _mark(pieces[0], shared[0]), _mark(pieces[1], shared[1])


def _leave_whole(text: str) -> list[Stretch]:
    return [Stretch(text, False)] if text else []


def _pair_abbreviations(first: list[str], second: list[str]) -> Iterator[tuple[int, int]]:
    """Yield, in order, the places of two words of which one starts the other. An initial must follow on directly."""
    start = after = 0
    for i, word in enumerate(first):
        for j, other in enumerate(second[start : start + _MAX_SKIPPED_WORDS + 1], start):
            may_pair = min(len(word), len(other)) > 1 or (i, j) == (after, start)
            if may_pair and (word + other).isalpha() and (word.startswith(other) or other.startswith(word)):
                yield i, j
                after, start = i + 1, j + 1
                break


def _mark(pieces: list[str], shared: set[int]) -> list[Stretch]:
    """Join gaps and words, marking each run of the words whose numbers are not in `shared`."""

    def is_marked(place: int) -> bool:
        return 0 < place < len(pieces) - 1 and place // 2 not in shared and (place - 1) // 2 not in shared

    runs = groupby(range(len(pieces)), is_marked)
    return [Stretch(text, marked) for marked, places in runs if (text := "".join(pieces[place] for place in places))]
