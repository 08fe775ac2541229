"""Alignment of a block with a stored record: where each attribute is printed, and whether both describe one object.

"The key" is the schema's first attribute, such as a paper's title. Positions are indices into the block's words.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple

from rapidfuzz import fuzz, process

from ecrf.database.matching.schema import Schema
from ecrf.database.search.terms import split_words, stem_abbreviation
from ecrf.datatypes import Record
from ecrf.forks import cached_property

MAX_SHORT_BLOCK_WORDS = 120  # a longer block is a whole page, with much text besides the object's attributes
_MIN_KEY_SIMILARITY = 82  # per cent
_MAX_VALUES = 50  # the most values of one attribute, and positions of one word, that are examined
_MAX_FUZZY_WORDS = 1000  # a misspelt family name is sought only in a shorter block
# The log-odds that the block and the record describe one object are the sum of a prior, a term for each character of
# the key, and a term for each other attribute. That term depends on the attribute's role, and runs from the first
# figure, if either side lacks the attribute, to the second, if it matches fully.
_PRIOR_LOG_ODDS, _LOG_ODDS_PER_CHARACTER, _MAX_KEY_CHARACTERS = -3.0, 0.1, 50
_LOG_ODDS_BY_ROLE = {"key": (-2.5, 2.5), "important": (0.0, 0.7), "other": (0.0, 0.2)}


class Found(NamedTuple):
    """An attribute other than the key, and the block's words that its values have too."""

    label: str
    degree: float  # of the match, from 0 to 1: the extraction paper's pj
    positions: list[int]
    values: list[list[str]]  # the words of each
    matcher: str  # its name
    runs_on: bool = False  # whether its value may hold other fields too, and so does not show where its own field ends


@dataclass(frozen=True, slots=True)
class Alignment:
    """Where a record's attributes are printed in a block."""

    block: BlockWords
    record: Record
    key_words: list[str]  # the record's
    key: range  # the positions of the words that print the key
    exact: bool  # whether they print it exactly
    probability: float  # that both describe one object: the extraction paper's p0
    other_attributes: list[Found]


class BlockWords:
    """One block's folded words, indexed for searching."""

    def __init__(self, words: list[str]) -> None:
        self.words, self.joined = words, "".join(words)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each word begins in `joined`, and where the last one ends."""
        return list(accumulate(map(len, self.words), initial=0))

    @cached_property
    def position_at(self) -> dict[int, int]:
        """The inverse of `offsets`."""
        return {offset: position for position, offset in enumerate(self.offsets)}

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """The positions of the words with each abbreviation stem."""
        positions = defaultdict(list)
        for position, stem in enumerate(map(stem_abbreviation, self.words)):
            positions[stem].append(position)
        return dict(positions)

    def find(self, word: str, excluded: range, abbreviated: bool = False) -> list[int]:
        """Return a word's positions outside `excluded`. If `abbreviated`, either word may be a prefix of the other."""
        stem = stem_abbreviation(word)
        same_stem = (position for position in self.positions.get(stem, ())[:_MAX_VALUES] if position not in excluded)
        if abbreviated and stem and not word.isdecimal():
            return [
                position
                for position in same_stem
                if self.words[position].startswith(word) or word.startswith(self.words[position])
            ]
        return [position for position in same_stem if self.words[position] == word]

    def find_similar(self, text: str, min_similarity: int) -> tuple[range, float] | None:
        """Return the positions of the words that best match a text, and their similarity from 0 to 1.

        Both texts are compared without spaces, since PDFs and OCR drop and add them.
        """
        if not text or len(text) > len(self.joined):
            return None
        start = self.joined.find(text)
        end, similarity = start + len(text), 1.0
        if start < 0:
            if not (best := fuzz.partial_ratio_alignment(text, self.joined, score_cutoff=min_similarity)):
                return None
            start, end, similarity = best.dest_start, best.dest_end, best.score / 100
        offsets = self.offsets
        first, last = bisect_right(offsets, start) - 1, bisect_left(offsets, end)
        if similarity == 1 and (offsets[first], offsets[last]) != (start, end):
            similarity = 0.95  # the match begins or ends inside a word
        first += 2 * start > offsets[first] + offsets[first + 1]  # A word counts if its middle is inside.
        last -= 2 * end <= offsets[last - 1] + offsets[last]
        return (range(first, last), similarity) if first < last else None


def align(schema: Schema, block: BlockWords, record: Record, part: Record | None = None) -> Alignment | None:
    """Align a record with a block. Return None unless the block prints the record's key, or nearly.

    If a `part` of the record is given, the rest only counts towards the probability, and is left out of the alignment.
    """
    key_attribute, *rest = schema.attributes
    part = record if part is None else part
    texts = key_attribute.texts(part[key_attribute.name]) if key_attribute.name in part else []
    key_words = split_words(texts[0]) if texts else []
    key_text = "".join(key_words)
    if not (location := block.find_similar(key_text, _MIN_KEY_SIMILARITY)):
        return None
    key, similarity = location
    log_odds = _PRIOR_LOG_ODDS + _LOG_ODDS_PER_CHARACTER * min(len(key_text), _MAX_KEY_CHARACTERS) * similarity**4
    other_attributes = []
    for attribute in rest:
        texts = attribute.texts(record[attribute.name]) if attribute.label and attribute.name in record else []
        low, high = _LOG_ODDS_BY_ROLE[attribute.role]
        if texts and (values := list(filter(None, map(split_words, texts[:_MAX_VALUES])))):
            degree, positions = _FINDERS.get(attribute.matcher.name, _find_words)(values, block, key)
            log_odds += low + (high - low) * degree
            if attribute.name in part:
                runs_on = attribute.name in schema.running_on and "," in texts[0]
                other_attributes.append(
                    Found(attribute.label, degree, positions, values, attribute.matcher.name, runs_on)
                )
        else:
            log_odds += low
    return Alignment(block, part, key_words, key, similarity == 1, 1 / (1 + math.exp(-log_odds)), other_attributes)


def _find_words(values: list[list[str]], block: BlockWords, excluded: range) -> tuple[float, list[int]]:
    """Find the words of an attribute's values. Return the share of them that the block has, and their positions."""
    occurrences = [block.find(word, excluded) for value in values for word in value if stem_abbreviation(word)]
    return sum(map(bool, occurrences)) / max(len(occurrences), 1), [
        position for positions in occurrences for position in positions
    ]


def _find_venue(values: list[list[str]], block: BlockWords, excluded: range) -> tuple[float, list[int]]:
    """Find a venue's name, and return its matching degree and positions.

    Either side may abbreviate, the record may give an acronym, and the block may leave out "journal".
    """
    venue_words = [word for value in values for word in value if stem_abbreviation(word)]
    occurrences = [block.find(word, excluded, abbreviated=True) for word in venue_words]
    if len(venue_words) == 1 and not occurrences[0] and len(venue_words[0]) > 2:
        significant = [
            position
            for position, word in enumerate(block.words)
            if stem_abbreviation(word) and position not in excluded
        ]
        start = "".join([block.words[position][0] for position in significant]).find(venue_words[0])
        occurrences = [significant[start : start + len(venue_words[0])] if start >= 0 else []]
    occurrences = [
        positions for word, positions in zip(venue_words, occurrences, strict=True) if positions or word != "journal"
    ]
    return sum(map(bool, occurrences)) / max(len(occurrences), 1), [
        position for positions in occurrences for position in positions
    ]


def _find_people(values: list[list[str]], block: BlockWords, excluded: range) -> tuple[float, list[int]]:
    """Find each family name with the given names or initials beside it, and return the matching degree and positions.

    The first person alone gives a degree of 0.9, since "et al." may stand for the rest.
    """
    words, positions, is_present = block.words, [], []
    for *given_names, family in values:
        occurrences = block.find(family, excluded)
        if not occurrences and len(family) > 4 and len(words) < _MAX_FUZZY_WORDS:
            best = process.extractOne(family, words, scorer=fuzz.ratio, score_cutoff=80)
            occurrences = [best[2]] if best and best[2] not in excluded else []
        if len(words) > MAX_SHORT_BLOCK_WORDS:  # Names recur on a page, so take the one nearest to the key.
            occurrences = sorted(occurrences, key=lambda position: abs(position - excluded.stop))[:1]
        is_present.append(bool(occurrences))
        initials = "".join([name[0] for name in given_names])
        for position in occurrences:
            positions.append(position)
            for side in range(position - 1, -1, -1), range(position + 1, len(words)):
                for neighbour in islice(side, len(given_names)):
                    if neighbour in excluded or not (words[neighbour] in given_names or words[neighbour] in initials):
                        break
                    positions.append(neighbour)
    return max(sum(is_present) / len(is_present), 0.9 * is_present[0]), positions


_FINDERS = {"names": _find_people, "venue": _find_venue}  # by matcher; any other uses _find_words
