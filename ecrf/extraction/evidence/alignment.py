"""Where in a block each attribute of one record is printed, and how likely the two are to describe one object."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate, islice

from rapidfuzz import fuzz, process

from ecrf.database.matching.schema import Schema
from ecrf.database.search.terms import shortened, words_of
from ecrf.datatypes import Record
from ecrf.forks import cached_property

PAGE_WORDS = 120  # a longer block is a page, and says much besides the object's attributes
_LEAST_SIMILARITY = 82  # per cent, of the leading key attribute
_MOST_VALUES = 50  # of one attribute, and places of one word: beyond these, more say nothing new
# The log-odds of one object: a prior, a term for each character of the leading key, and for each other attribute a
# term that runs from the first figure, if either side lacks it, to the second.
_PRIOR, _A_CHARACTER, _MOST_CHARACTERS = -3.0, 0.1, 50
_ROLES = {"key": (-2.5, 2.5), "important": (0.0, 0.7), "other": (0.0, 0.2)}


@dataclass(frozen=True, slots=True)
class Alignment:
    record: Record
    key: range  # the words that print the leading key attribute
    exact: bool
    probability: float  # the paper's p0
    others: list[tuple[str, float, list[int]]]  # a label, its matching degree (the paper's pj), and its words


class BlockWords:
    """One block's folded words."""

    def __init__(self, words: list[str]) -> None:
        self.words, self.joined = words, "".join(words)

    @cached_property
    def offsets(self) -> list[int]:
        return list(accumulate(map(len, self.words), initial=0))

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """By shortened word."""
        places = defaultdict(list)
        for place, stem in enumerate(map(shortened, self.words)):
            places[stem].append(place)
        return dict(places)

    def find(self, word: str, taken: range, abbreviated: bool = False) -> list[int]:
        """The places of a word outside the taken ones."""
        stem = shortened(word)
        near = (place for place in self.places.get(stem, ())[:_MOST_VALUES] if place not in taken)
        if abbreviated and stem and not word.isdecimal():
            return [at for at in near if self.words[at].startswith(word) or word.startswith(self.words[at])]
        return [place for place in near if self.words[place] == word]


def align(schema: Schema, block: BlockWords, record: Record) -> Alignment | None:
    """None unless the block prints the record's leading key attribute, or nearly."""
    leading, *rest = schema.attributes
    texts = leading.texts(record[leading.name]) if leading.name in record else []
    wanted = "".join(words_of(texts[0])) if texts else ""
    if not (located := _locate(wanted, block)):
        return None
    key, similarity = located
    odds = _PRIOR + _A_CHARACTER * min(len(wanted), _MOST_CHARACTERS) * similarity**4
    others = []
    for attribute in rest:
        texts = attribute.texts(record[attribute.name]) if attribute.label and attribute.name in record else []
        low, high = _ROLES[attribute.role]
        if texts and (values := list(filter(None, map(words_of, texts[:_MOST_VALUES])))):
            degree, places = _FINDERS.get(attribute.matcher.name, _find_words)(values, block, key)
            odds += low + (high - low) * degree
            others.append((attribute.label, degree, places))
        else:
            odds += low
    return Alignment(record, key, similarity == 1, 1 / (1 + math.exp(-odds)), others)


def _locate(wanted: str, block: BlockWords) -> tuple[range, float] | None:
    """Spaces are left out on both sides, since PDFs and OCR both drop and add them."""
    if not wanted or len(wanted) > len(block.joined):
        return None
    start = block.joined.find(wanted)
    end, similarity = start + len(wanted), 1.0
    if start < 0:
        if not (near := fuzz.partial_ratio_alignment(wanted, block.joined, score_cutoff=_LEAST_SIMILARITY)):
            return None
        start, end, similarity = near.dest_start, near.dest_end, near.score / 100
    offsets = block.offsets
    first, last = bisect_right(offsets, start) - 1, bisect_left(offsets, end)
    if similarity == 1 and (offsets[first], offsets[last]) != (start, end):
        similarity = 0.95
    first += 2 * start > offsets[first] + offsets[first + 1]  # A word counts if its middle is inside.
    last -= 2 * end <= offsets[last - 1] + offsets[last]
    return (range(first, last), similarity) if first < last else None


def _find_words(values: list[list[str]], block: BlockWords, taken: range) -> tuple[float, list[int]]:
    found = [block.find(word, taken) for value in values for word in value if shortened(word)]
    return sum(map(bool, found)) / max(len(found), 1), [place for places in found for place in places]


def _find_venue(values: list[list[str]], block: BlockWords, taken: range) -> tuple[float, list[int]]:
    """Either side may abbreviate, and the record may give an acronym. The block may leave out "journal"."""
    wanted = [word for value in values for word in value if shortened(word)]
    found = [block.find(word, taken, abbreviated=True) for word in wanted]
    if len(wanted) == 1 and not found[0] and len(wanted[0]) > 2:
        spelt = [place for place, word in enumerate(block.words) if shortened(word) and place not in taken]
        at = "".join([block.words[place][0] for place in spelt]).find(wanted[0])
        found = [spelt[at : at + len(wanted[0])] if at >= 0 else []]
    found = [places for word, places in zip(wanted, found, strict=True) if places or word != "journal"]
    return sum(map(bool, found)) / max(len(found), 1), [place for places in found for place in places]


def _find_people(values: list[list[str]], block: BlockWords, taken: range) -> tuple[float, list[int]]:
    """Each family name, with the given names or initials beside it. "Et al." may stand for all but the first."""
    words, places, present = block.words, [], []
    for *given, family in values:
        found = block.find(family, taken)
        if not found and len(family) > 4 and len(words) < 20 * _MOST_VALUES:
            near = process.extractOne(family, words, scorer=fuzz.ratio, score_cutoff=80)
            found = [near[2]] if near and near[2] not in taken else []
        if len(words) > PAGE_WORDS:  # The name recurs in notes, addresses and citations.
            found = sorted(found, key=lambda place: abs(place - taken.stop))[:1]
        present.append(bool(found))
        initials = "".join([name[0] for name in given])
        for place in found:
            places.append(place)
            for side in range(place - 1, -1, -1), range(place + 1, len(words)):
                for at in islice(side, len(given)):
                    if at in taken or not (words[at] in given or words[at] in initials):
                        break
                    places.append(at)
    return max(sum(present) / len(present), 0.9 * present[0]), places


_FINDERS = {"names": _find_people, "venue": _find_venue}
