"""Attribute match: runs of words that are the whole of some stored value, as it stands or abbreviated."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ecrf.database.search.terms import ANY_LABEL, SHORT, WHOLE, run_hashes
from ecrf.extraction.evidence.counts import TermCounts
from ecrf.extraction.evidence.words import Finding, Words, beyond_chance, label_codes

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Ints = NDArray[np.int64]

_MOST_PIECES = 12


def attribute_match(words: Words, counts: TermCounts) -> Finding:
    """Each element takes the longest matching run that covers it."""
    index = words.elements.index
    first, end, found = _matching_runs(words, counts)
    order = np.argsort(end - first, kind="stable")
    sizes = (end - first)[order]
    covered = np.repeat(first[order] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    rank = np.full(len(index), -1)
    np.maximum.at(rank, covered, np.repeat(np.arange(len(order)), sizes))
    matched = rank >= 0
    if not matched.any():
        nothing = np.zeros(len(index), np.int64)
        silent = dict.fromkeys(("db_value", "db_value_edge"), nothing)
        return Finding(silent, nothing, np.zeros(len(index)), nothing + 1)

    run = order[rank]
    size, label = (end - first)[run], found.argmax(axis=0)[run]
    share = (found.max(axis=0) / np.maximum(found.sum(axis=0), 1))[run]
    phrases = words.lines
    opens, closes = (index == phrases.first[phrases.of])[first[run]], (index == phrases.last[phrases.of])[end[run] - 1]
    quality = np.digitize(size, (2, 3, 5)) * 4 + (opens & closes) * 2 + (share > 0.8)
    columns = {
        "db_value": (label_codes(counts.labels)[label] + quality) * matched,
        "db_value_edge": (1 + (index == first[run]) + 2 * (index == end[run] - 1)) * matched,
    }
    return Finding(columns, label, share * beyond_chance(size) * (matched & opens & closes), size)


def _matching_runs(words: Words, counts: TermCounts) -> tuple[Ints, Ints, NDArray[np.float32]]:
    """The first element [R] and the end [R] of each run that the database knows, and its counts [L, R]."""
    pieces, block = words.pieces, words.elements.block
    start = np.arange(len(pieces.first))[:, None]
    stop = start + np.arange(_MOST_PIECES)
    inside = stop <= pieces.of[words.elements.last[pieces.first]][:, None]
    first, end = pieces.first[np.broadcast_to(start, stop.shape)[inside]], pieces.last[stop[inside]] + 1

    kept = words.stems > 0
    before = np.concatenate(([0], np.cumsum(kept)))
    short = np.flatnonzero(kept[first] & kept[end - 1] & (before[end] - before[first] > 1))
    sorts = (
        (WHOLE, np.arange(len(first)), run_hashes(words.hashes, first, end)),
        (SHORT, short, run_hashes(words.stems[kept], before[first[short]], before[end[short]])),
    )
    runs, found = [], []
    for sort, tried, hashes in sorts:
        known = counts.look_up(sort, hashes, block[first[tried]], (ANY_LABEL,))[0] > 0
        runs.append(tried[known])
        found.append(counts.look_up(sort, hashes[known], block[first[runs[-1]]]))
    run = np.concatenate(runs)
    return first[run], end[run], np.concatenate(found, axis=1)
