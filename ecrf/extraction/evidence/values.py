"""Attribute match: ranges of elements that spell a whole stored value, in full or abbreviated."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ecrf.database.search.terms import ANY_LABEL, SHORT, WHOLE, hash_phrases
from ecrf.extraction.evidence.words import Finding, TermCounts, Words, discount_for_chance, label_codes

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Ints = NDArray[np.int64]

_MAX_PIECES = 12  # in a range that is looked up


def match_attributes(words: Words, counts: TermCounts) -> Finding:
    """Propose for each element the most frequent label of the longest stored value that covers it.

    Every match gives features, but only one that is bounded by punctuation or line breaks has any confidence.
    """
    index = words.elements.index
    first, end, value_counts = _find_stored_values(words, counts)
    # Rank the matches by length, list the elements that each covers, and keep each element's highest rank.
    order = np.argsort(end - first, kind="stable")
    sizes = (end - first)[order]
    covered = np.repeat(first[order] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    rank = np.full(len(index), -1)
    np.maximum.at(rank, covered, np.repeat(np.arange(len(order)), sizes))
    is_matched = rank >= 0
    if not is_matched.any():
        zeros = np.zeros(len(index), np.int64)
        empty_columns = dict.fromkeys(("db_value", "db_value_edge"), zeros)
        return Finding(empty_columns, zeros, np.zeros(len(index)), zeros + 1)

    match = order[rank]
    size, label = (end - first)[match], value_counts.argmax(axis=0)[match]
    share = (value_counts.max(axis=0) / np.maximum(value_counts.sum(axis=0), 1))[match]
    lines = words.lines
    opens, closes = (index == lines.first[lines.ids])[first[match]], (index == lines.last[lines.ids])[end[match] - 1]
    quality = np.digitize(size, (2, 3, 5)) * 4 + (opens & closes) * 2 + (share > 0.8)
    columns = {
        "db_value": (label_codes(counts.labels)[label] + quality) * is_matched,
        "db_value_edge": (1 + (index == first[match]) + 2 * (index == end[match] - 1)) * is_matched,
    }
    return Finding(columns, label, share * discount_for_chance(size) * (is_matched & opens & closes), size)


def _find_stored_values(words: Words, counts: TermCounts) -> tuple[Ints, Ints, NDArray[np.float32]]:
    """Find the R ranges that are stored values. Return their first elements [R], ends [R] and counts [L, R]."""
    pieces, block = words.pieces, words.elements.block
    # The ranges to try are all sequences of up to _MAX_PIECES pieces within one block.
    start = np.arange(len(pieces.first))[:, None]
    stop = start + np.arange(_MAX_PIECES)
    is_in_block = stop <= pieces.ids[words.elements.last[pieces.first]][:, None]
    first, end = pieces.first[np.broadcast_to(start, stop.shape)[is_in_block]], pieces.last[stop[is_in_block]] + 1

    # A range can match an abbreviation if it begins and ends with a stem, and has at least two.
    has_stem = words.stems > 0
    stems_before = np.concatenate(([0], np.cumsum(has_stem)))
    abbreviable = np.flatnonzero(has_stem[first] & has_stem[end - 1] & (stems_before[end] - stems_before[first] > 1))
    stem_hashes = hash_phrases(words.stems[has_stem], stems_before[first[abbreviable]], stems_before[end[abbreviable]])
    queries = (WHOLE, np.arange(len(first)), hash_phrases(words.hashes, first, end)), (SHORT, abbreviable, stem_hashes)
    matches, value_counts = [], []
    for term_type, ranges, hashes in queries:
        # One look-up under ANY_LABEL rules out most ranges, before the rest are looked up under every label.
        is_stored = counts.look_up(term_type, hashes, block[first[ranges]], (ANY_LABEL,))[0] > 0
        matches.append(ranges[is_stored])
        value_counts.append(counts.look_up(term_type, hashes[is_stored], block[first[matches[-1]]]))
    match = np.concatenate(matches)
    return first[match], end[match], np.concatenate(value_counts, axis=1)
