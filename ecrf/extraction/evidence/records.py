"""Record match: find a stored record that the block describes, and propose labels from all of its attributes.

"The key" is the schema's first attribute, such as a paper's title, by which records are searched.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from ecrf.extraction.evidence.alignment import MAX_SHORT_BLOCK_WORDS, Alignment, BlockWords, align
from ecrf.extraction.evidence.words import Finding, Words, label_codes, schema_labels
from ecrf.extraction.features.templates import to_column

if TYPE_CHECKING:
    from ecrf.database.matching.schema import Schema
    from ecrf.database.store import Store

_CANDIDATES_PER_QUERY = 3
_MIN_SEARCH_SCORE = 0.5  # a hit with a lower score is too unlike the block to align
_MIN_PROBABILITY = 0.01  # of an alignment that is kept
LIKELY = 0.2  # An alignment below this is often a short key that occurs in the block by chance.
# The key would be lost among all the words of a long block, so its opening is searched in overlapping queries.
_SEARCHED_WORDS, _QUERY_WORDS = 200, 40
_TRUST_EDGES = (0.5, 0.9, 0.99)


def find_records(words: Words, store: Store, schema: Schema) -> tuple[list[list[int]], list[list[Alignment]]]:
    """Search the database for each block.

    Return each block's candidates, as object ids, and the alignments of those that are confirmed, best first.
    """
    blocks = [words.texts[first:end] for first, end in pairwise(words.elements.starts.tolist())]
    candidates = find_candidates(blocks, store, schema)
    witnesses = store.read_witnesses(schema, {object_id for object_ids in candidates for object_id in object_ids})
    alignments = []
    for block, object_ids in zip(map(BlockWords, blocks), candidates, strict=True):
        aligned = filter(None, [align(schema, block, *witnesses[id_]) for id_ in object_ids if id_ in witnesses])
        likely = [alignment for alignment in aligned if alignment.probability >= _MIN_PROBABILITY]
        alignments.append(sorted(likely, key=lambda alignment: -alignment.probability))
    return candidates, alignments


def find_candidates(blocks: Iterable[list[str]], store: Store, schema: Schema) -> list[list[int]]:
    """Return the ids of the objects that each block, given as its folded words, may describe."""
    queries = list(map(_make_queries, blocks))
    hits_by_query = iter(store.find_similar(schema, list(chain.from_iterable(queries)), _CANDIDATES_PER_QUERY))
    candidates = []
    for block_queries in queries:
        hits = chain.from_iterable(islice(hits_by_query, len(block_queries)))
        candidates.append(list({object_id: None for object_id, score in hits if score >= _MIN_SEARCH_SCORE}))
    return candidates


def _make_queries(words: list[str]) -> list[str]:
    if len(words) <= MAX_SHORT_BLOCK_WORDS:
        return [" ".join(words)]
    return [" ".join(words[start : start + _QUERY_WORDS]) for start in range(0, _SEARCHED_WORDS, _QUERY_WORDS // 2)]


def match_records(words: Words, schema: Schema, best: Sequence[Alignment | None]) -> Finding:
    """Propose labels for the words that print the attributes of each block's best alignment, if it has one."""
    elements, labels = words.elements, schema_labels(schema)
    best = [match if match and match.probability >= LIKELY else None for match in best]
    index, block, codes = elements.index, elements.block, label_codes(labels)
    probability = np.array([match.probability if match else 0.0 for match in best])[block]
    trust = (1 + np.digitize(probability, _TRUST_EDGES)) * (probability > 0)
    keys = np.array([(match.key.start, match.key.stop, match.exact) if match else (0, 0, 0) for match in best])
    first, end, exact = keys[block].T
    first, end = first + elements.first, end + elements.first
    in_key = (first <= index) & (index < end)

    # The other attributes claim the words that print them. A word with two claims gets no confidence.
    claims = [
        (start + position, labels.index(label), degree, len(word_positions))
        for start, match in zip(elements.starts.tolist(), best, strict=False)
        if match
        for label, degree, word_positions, *_ in match.other_attributes
        for position in word_positions
    ]
    distinct = {(position, label): (degree, size) for position, label, degree, size in claims}
    claim_counts = Counter(position for position, _ in distinct)
    claim_codes = np.zeros(len(index), np.int64)
    label = np.full(len(index), labels.index(schema.attributes[0].label))
    degree, size = in_key * np.where(exact, 1.0, 0.9), np.maximum(end - first, 1)
    if distinct:
        positions, label_ids = np.array(list(distinct)).T
        degrees, sizes = np.array(list(distinct.values())).T
        np.add.at(claim_codes, positions, codes[label_ids] + (degrees > 0.7))
        label[positions], size[positions] = label_ids, sizes
        degree[positions] = degrees * [claim_counts[position] == 1 for position in positions.tolist()]

    distance = np.where(index < first, first - index, index - end + 1)
    # 0 to 3 inside the key, for its edges; 5 to 7 before it and 8 to 10 after it, by distance.
    side = np.where(in_key, (index == first) + 2 * (index == end - 1), 4 + 3 * (index >= end) + np.minimum(distance, 3))
    types = to_column([str(match.record.get("type", "")) if match else "" for match in best])
    # If many words before the key are unexplained, the record may only be the volume that contains the block's work.
    unexplained = np.bincount(block, (index < first) & (claim_codes == 0), len(best))[block]
    # The columns are switched off without an alignment, and the last two also with an improbable one.
    columns = {
        "db_lead": (1 + np.digitize(unexplained, (4, 8))) * (trust > 0),
        "db_key": (1 + side * 2 + exact) * (trust > 0),
        "db_side": (1 + (index >= first) + (index >= end)) * (trust > 0),
        "db_trust": trust,
        "db_marks": (claim_codes + 1) * (trust > 1) * ~in_key,
        "db_type": types[block] * (trust > 1),
    }
    # The confidence is the smaller of the paper's p0 and pj (its figure 6), so that both must pass the threshold.
    return Finding(columns, label, np.minimum(probability, degree), size)
