"""Finds the range of a block's words that prints each value of an aligned record.

The key and the names are placed first, and then the other values from the longest. No word is given twice, so the year
in a meeting's name is not taken for the date. Positions are indices into the block's words.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ecrf.database.matching.schema import Schema
from ecrf.database.search.terms import split_words
from ecrf.extraction.evidence.alignment import Alignment, BlockWords, Found

# How a range fits its value. Models hold these numbers. A repeated value is printed exactly, but in several places.
PART, MOST, OPENING, CLOSING, BOTH_ENDS, REPEATED, EXACT = range(1, 8)
_FITS = ((MOST, CLOSING), (OPENING, BOTH_ENDS))  # by whether a range opens, and whether it closes, as its value does
_MAX_SKIPPED = 2  # words between two of a value's, such as "of the" or initials that the record lacks
_MAX_SHIFT = 4  # words between the end of a fuzzy match and the value's own first or last word
_MAX_TRIES = 16  # places at which the letters of one value are tried
_MIN_FUZZY_CHARACTERS, _MIN_SIMILARITY = 8, 80


class Placement(NamedTuple):
    """The words first:end print a value."""

    first: int
    end: int
    label: str
    fit: int


def place_values(schema: Schema, alignment: Alignment) -> tuple[list[Placement], set[str]]:
    """Place the record's values. Return the placements in order, and the labels of all its values, placed or not."""
    placer, label, key = _Placer(alignment.block), schema.attributes[0].label, alignment.key
    if alignment.exact:
        placer.take(key.start, key.stop, label, EXACT)
    else:
        placer.take_similar(key, label, alignment.key_words)
    attributes = alignment.other_attributes + [
        Found(label, 0.0, [], [split_words(value)], "")
        for name, label in schema.also_printed.items()
        if isinstance(value := alignment.record.get(name), str)
    ]
    values = []
    for found in attributes:
        if found.matcher == "names":
            placer.place_names(found)
        elif not found.runs_on:
            values += [("".join(words), words, found) for words in found.values if words]
    for text, words, found in sorted(values, key=lambda value: -len(value[0])):
        if not placer.place_exactly(text, found.label):
            placer.place_nearly(text, words, found)
    return sorted(placer.placements), {found.label for found in attributes}


class _Placer:
    """The placements in one block so far."""

    def __init__(self, block: BlockWords) -> None:
        self.placements: list[Placement] = []
        self._block, self._words, self._taken = block, block.words, bytearray(len(block.words))

    def take(self, first: int, end: int, label: str, fit: int) -> None:
        self.placements.append(Placement(first, end, label, fit))
        self._taken[first:end] = b"\1" * (end - first)

    def take_similar(self, match: range, label: str, value: list[str]) -> None:
        """Take a fuzzy match. It is as long as the value, so its ends are first moved to words that the value has."""
        shared = [position for position in match if self._words[position] in value] or match
        first = self._find_beside(value[0], match.start)
        last = self._find_beside(value[-1], match.stop - 1)
        first, last = shared[0] if first is None else first, shared[-1] if last is None else last
        if first > last or 1 in self._taken[first : last + 1]:
            first, last = shared[0], shared[-1]
        self.take(first, last + 1, label, self._rate_ends(first, last, value))

    def place_names(self, found: Found) -> None:
        """Place a list of people as one range."""
        if run := self._find_densest_run(found.positions, _MAX_SKIPPED + 1):
            printed = self._words[run[0] : run[-1] + 1]
            fit = _FITS[found.values[0][-1] in printed][found.values[-1][-1] in printed]
            # Ditto marks, which have no letters, may stand for the first of them: "--, --, and B. Lind".
            before = range(max(run[0] - _MAX_SKIPPED - 1, self._taken.rfind(1, 0, run[0]) + 1), run[0])
            first = next((position for position in before if not self._words[position]), run[0])
            self.take(first, run[-1] + 1, found.label, fit)

    def place_exactly(self, text: str, label: str) -> bool:
        """Take every range of free words that spells the text, and return whether there is any."""
        joined, position_at, ranges, start = self._block.joined, self._block.position_at, [], 0
        for _ in range(_MAX_TRIES):
            if (start := joined.find(text, start)) < 0:
                break
            first, end = position_at.get(start), position_at.get(start + len(text))
            if first is None or end is None or 1 in self._taken[first:end]:
                start += 1
            else:
                ranges.append((first, end))
                start += len(text)
        for first, end in ranges:
            self.take(first, end, label, REPEATED if len(ranges) > 1 else EXACT)
        return bool(ranges)

    def place_nearly(self, text: str, value: list[str], found: Found) -> None:
        """Place a value that is abbreviated, misspelt or printed in part."""
        run = self._find_densest_run(found.positions, _MAX_SKIPPED)
        if run and found.matcher == "pages":  # "1234-56"
            first, end = run[0], run[-1] + 1
            end += len(run) == 1 and self._taken[end : end + 1] == b"\0" and self._words[end].isdecimal()
            self.take(first, end, found.label, OPENING if self._words[first] == value[0] else PART)
        elif run and found.degree == 1 and len(run) >= len(found.positions) - 1:
            is_acronym = len(value) == 1 < len(run)
            fit = BOTH_ENDS if is_acronym else self._rate_ends(run[0], run[-1], value)
            self.take(run[0], run[-1] + 1, found.label, fit)
        elif (
            len(text) >= _MIN_FUZZY_CHARACTERS
            and (similar := self._block.find_similar(text, _MIN_SIMILARITY))
            and 1 not in self._taken[similar[0].start : similar[0].stop]
        ):
            self.take_similar(similar[0], found.label, value)
        elif run:
            fit = self._rate_ends(run[0], run[-1], value) if 2 * len(run) >= len(value) else PART
            self.take(run[0], run[-1] + 1, found.label, fit)

    def _find_beside(self, word: str, position: int) -> int | None:
        """Return the position of the word that is nearest to the given one, if it is near."""
        window = range(max(position - _MAX_SHIFT, 0), min(position + _MAX_SHIFT + 1, len(self._words)))
        return min(
            (each for each in window if self._words[each] == word), key=lambda each: abs(each - position), default=None
        )

    def _find_densest_run(self, positions: Sequence[int], max_skipped: int) -> list[int]:
        """Return the first of the largest groups of free positions that lie close, with no taken word between."""
        best: list[int] = []
        run: list[int] = []
        for position in sorted(set(positions)):
            if self._taken[position]:
                continue
            if run and (position - run[-1] > max_skipped + 1 or 1 in self._taken[run[-1] : position]):
                run = []
            run.append(position)
            if len(run) > len(best):
                best = run
        return best

    def _rate_ends(self, first: int, last: int, value: list[str]) -> int:
        """Return the fit of a range, by whether its first and last words are the value's, or abbreviate them."""
        ends = (self._words[first], value[0]), (self._words[last], value[-1])
        opens, closes = (a.startswith(b) or b.startswith(a) for a, b in ends)
        return _FITS[opens][closes]
