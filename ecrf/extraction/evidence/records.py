"""Record match: a stored record that the block cites as a whole labels the block's other elements."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from ecrf.extraction.evidence.alignment import PAGE_WORDS, Alignment, BlockWords, align
from ecrf.extraction.evidence.counts import labels_of
from ecrf.extraction.evidence.words import Finding, Words, label_codes
from ecrf.extraction.features.templates import as_column

if TYPE_CHECKING:
    from ecrf.database.matching.schema import Schema
    from ecrf.database.store import Store

_CANDIDATES = 3
_LEAST_SCORE = 0.5  # of the index; below it, a key is too unlike the block to align
_LEAST_PROBABILITY = 0.2  # below it, a short title has turned up in the block by chance
_SEARCHED_WORDS, _WINDOW = 200, 40  # of a page, whose key would be lost among all its words at once
_TRUST = (0.5, 0.9, 0.99)


def find_records(words: Words, store: Store, schema: Schema) -> tuple[list[list[int]], list[list[Alignment]]]:
    """For each block, the objects worth a look, and those of their records that align with it, likeliest first."""
    blocks = [words.texts[first:end] for first, end in pairwise(words.elements.starts.tolist())]
    queries = list(map(_queries, blocks))
    hits = iter(store.candidates(schema, list(chain.from_iterable(queries)), _CANDIDATES))
    candidates = [
        list({object_: None for found in islice(hits, len(own)) for object_, score in found if score >= _LEAST_SCORE})
        for own in queries
    ]
    records = store.records({object_ for found in candidates for object_ in found})
    alignments = []
    for block, found in zip(map(BlockWords, blocks), candidates, strict=True):
        aligned = filter(None, [align(schema, block, records[object_]) for object_ in found])
        likely = [alignment for alignment in aligned if alignment.probability >= _LEAST_PROBABILITY]
        alignments.append(sorted(likely, key=lambda alignment: -alignment.probability))
    return candidates, alignments


def _queries(words: list[str]) -> list[str]:
    if len(words) <= PAGE_WORDS:
        return [" ".join(words)]
    return [" ".join(words[at : at + _WINDOW]) for at in range(0, _SEARCHED_WORDS, _WINDOW // 2)]


def record_match(words: Words, schema: Schema, best: Sequence[Alignment | None]) -> Finding:
    elements, labels = words.elements, labels_of(schema)
    index, block, codes = elements.index, elements.block, label_codes(labels)
    probability = np.array([match.probability if match else 0.0 for match in best])[block]
    trust = (1 + np.digitize(probability, _TRUST)) * (probability > 0)
    keys = np.array([(match.key.start, match.key.stop, match.exact) if match else (0, 0, 0) for match in best])
    first, end, exact = keys[block].T
    first, end = first + elements.first, end + elements.first
    inside = (first <= index) & (index < end)

    # The words of the other attributes. One that two attributes claim proposes no label.
    marks = [
        (start + place, labels.index(label), degree, len(places))
        for start, match in zip(elements.starts.tolist(), best, strict=False)
        if match
        for label, degree, places in match.others
        for place in places
    ]
    distinct = {(place, label): (degree, size) for place, label, degree, size in marks}
    claims = Counter(place for place, _ in distinct)
    marked = np.zeros(len(index), np.int64)
    label = np.full(len(index), labels.index(schema.attributes[0].label))
    degree, size = inside * np.where(exact, 1.0, 0.9), np.maximum(end - first, 1)
    if distinct:
        at, of = np.array(list(distinct)).T
        degrees, sizes = np.array(list(distinct.values())).T
        np.add.at(marked, at, codes[of] + (degrees > 0.7))
        label[at], size[at] = of, sizes
        degree[at] = degrees * [claims[place] == 1 for place in at.tolist()]

    distance = np.where(index < first, first - index, index - end + 1)
    side = np.where(inside, (index == first) + 2 * (index == end - 1), 4 + 3 * (index >= end) + np.minimum(distance, 3))
    types = as_column([str(match.record.get("type", "")) if match else "" for match in best])
    # Many words before the key that the record does not explain: it may be the volume that holds the cited work.
    unexplained = np.bincount(block, (index < first) & (marked == 0), len(best))[block]
    columns = {
        "db_lead": (1 + np.digitize(unexplained, (4, 8))) * (trust > 0),
        "db_key": (1 + side * 2 + exact) * (trust > 0),
        "db_side": (1 + (index >= first) + (index >= end)) * (trust > 0),
        "db_trust": trust,
        "db_marks": (marked + 1) * (trust > 1) * ~inside,
        "db_type": types[block] * (trust > 1),
    }
    # Figure 6 asks that both p0 and pj pass the threshold, which is to ask it of the smaller.
    return Finding(columns, label, np.minimum(probability, degree), size)
