"""Compares the ordinary words of two aligned names."""

from __future__ import annotations

from itertools import pairwise

from ecrf.database.matching.base import Findings
from ecrf.schemas.product_alignment import Alignment, Side
from ecrf.schemas.product_names import Token
from ecrf.schemas.product_words import Part


def compare_words(alignment: Alignment) -> Findings:
    """Compare the ordinary words of two names. Those in a script that the other lacks are left out."""
    tallies = a, b = _Tally(*alignment.sides), _Tally(*alignment.sides[::-1])
    codes = {token.text for side in alignment.sides for token in side.own.codes}
    added = (a.gaps & b.neighbours) | (b.gaps & a.neighbours)
    shares = [each.found / (each.found + each.missing + each.foreign) if each.found else 0.0 for each in tallies]
    heads = sorted(each.head for each in tallies)
    tails = sorted(each.missing - each.head for each in tallies)
    found = {
        "they share words": min(a.found, b.found, 5) / 5,
        "they share the name proper": min(a.found_in_head, b.found_in_head, 3) / 3,
        "the same": float(min(shares) == 1),
        "one has all the words of the other": float(max(shares) == 1),
        "most words are shared": max(shares) * min(shares),
        "the other page states a word": min(a.stated + b.stated, 2) / 2,
        "they have next to nothing in common": -float(min(a.found, b.found) < 2),
        "each has words that the other lacks": -min(heads[0], 1.0),
        "each has several that the other lacks": -min(max(heads[0] - 1, 0), 2) / 2,
        "one has a further word": -min(heads[1], 1.0),
        "one has several further words": -min(max(heads[1] - 1, 0), 3) / 3,
        "each has words in another script": -min(a.foreign, b.foreign, 3) / 3,
        "the descriptions differ": -min(tails[0], 2) / 2,
        "one has a longer description": -min(tails[1], 4) / 4,
        "they begin differently": -float(a.is_start_missing and b.is_start_missing),
        "only one begins with a word": -float(a.is_start_missing != b.is_start_missing),
        "the series differ": -float(a.is_series_missing and b.is_series_missing),
        "only one has a word before the code": -float(a.is_series_missing != b.is_series_missing),
        "only one has a word after the code": -float(a.is_sequel_missing != b.is_sequel_missing),
        "other words follow the code": -float(a.is_sequel_missing and b.is_sequel_missing),
        "a word is replaced": -float(not a.gaps.isdisjoint(b.gaps)),
        "the word after the code is replaced": -float(any(gap[0] in codes for gap in a.gaps & b.gaps)),
        "a word is put in after the code": -float(any(gap[0] in codes for gap in added)),
        "a word is put in": -float(any(all(gap) for gap in added)),
        "a word is added at the end": -float(any(not gap[1] for gap in added)),
        "they differ in just one word": -float(0 < heads[0] <= heads[1] <= 1 and not tails[1]),
        "just one word is added": -float(heads[0] == 0 < heads[1] <= 1 and not tails[1]),
        "each has initials that the other lacks": -float(a.has_initials and b.has_initials),
        "only one has initials": -float(a.has_initials != b.has_initials),
    }
    return {finding: value for finding, value in found.items() if value}


def _is_excused(token: Token, opposite: Side) -> bool:
    """Return whether a missing word is a size where the other name has one, or a common noun that it leaves out."""
    if token.part is Part.SIZE:
        return bool(opposite.own.name.sizes or any(opposite.iter_missing(Part.SIZE)))
    return token.part is Part.NOUN and not any(opposite.iter_missing(Part.NOUN, Part.WORD, Part.ACCESSORY))


class _Tally:
    """Counts the words of one name by whether the other has them, and notes where those stand that it lacks."""

    def __init__(self, side: Side, opposite: Side) -> None:
        tokens, other = side.own.name.tokens, side.other
        scripts = {token.script for token in other.name.tokens if not token.code}
        self.found = self.found_in_head = self.foreign = self.stated = self.missing = self.head = 0.0
        self.is_start_missing = False
        is_missing = [False] * len(tokens)
        for at, token in enumerate(tokens):
            if side.is_found[at]:
                self.found += token.weight
                self.found_in_head += token.weight * (token.is_head and token.text not in side.own.brand)
            elif token.code or token.text in side.own.brand or _is_excused(token, opposite):
                continue
            elif token.script not in scripts:
                self.foreign += token.weight * token.is_head
            elif token.text in other.words:
                self.stated += token.weight
            elif token.part is not Part.WEARER or not at:
                self.is_start_missing |= not at
                # The first word may be a brand that the other name leaves out.
                is_missing[at] = bool(at or side.own.brand or len(tokens) < 3 or not any(opposite.is_found[:1]))
                self.missing += token.weight * is_missing[at]
                self.head += token.weight * token.is_head * is_missing[at]
        head = [at for at, token in enumerate(tokens) if token.is_head]
        shared = side.shared if side.shared in head else None
        self.is_series_missing = bool(shared and tokens[shared].is_joined and is_missing[shared - 1])
        self.is_sequel_missing = any(is_missing[at] and tokens[at].is_joined for at in head if at - 1 == shared)
        self.has_initials = any(
            is_missing[at] and tokens[at].text.isascii() and len(tokens[at].text) < 3 for at in head
        )
        # A gap is a short run of missing words in the name proper. It is known by the words, or the ends, around it.
        texts = ["", *(tokens[at].text for at in head), ""]
        kept = [0, *(place for place, at in enumerate(head, 1) if not is_missing[at]), len(head) + 1]
        runs = {(texts[x], texts[y]): sum(tokens[at].weight for at in head[x : y - 1]) for x, y in pairwise(kept)}
        self.neighbours = {ends for ends, weight in runs.items() if not weight}
        self.gaps = {ends for ends, weight in runs.items() if 0 < weight <= 2}
