"""Record match by whole fields: columns that say which value each word prints, and how well the record fits.

The other words get no features. Libraries leave out much that references print, so a record's silence means nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ecrf.extraction.evidence.alignment import Alignment
from ecrf.extraction.evidence.placement import BOTH_ENDS, EXACT, place_values
from ecrf.extraction.evidence.records import LIKELY
from ecrf.extraction.evidence.words import Finding, Words, discount_for_chance, label_codes, schema_labels
from ecrf.extraction.features.templates import Columns, TemplateCache, to_column

if TYPE_CHECKING:
    from ecrf.database.matching.schema import Schema

_TRUST_EDGES = (LIKELY, 0.5, 0.9, 0.99)
_ODDS_PER_LACK = 12.0  # This undoes what the alignment counts against the record.
_MARKS = TemplateCache({"marks": lambda gap: "".join(gap.split())[:2] or ("space" if gap else "none")})
_ABSENT, _MISFIT, _FITTING = range(3)  # whether a record has a value for a label, and the block prints it whole


def match_fields(words: Words, schema: Schema, best: Sequence[Alignment | None]) -> Finding:
    """Propose its value's label for each range of words that prints a value of the block's best alignment."""
    elements, known = words.elements, schema_labels(schema)
    labels = tuple(dict.fromkeys((*known, *schema.also_printed.values())))
    numbers = {label: number for number, label in enumerate(labels)}
    index, block, count = elements.index, elements.block, len(elements.texts)

    rows, stated = [], []
    for number, (start, match) in enumerate(zip(elements.starts.tolist(), best, strict=False)):
        if match:
            placements, record_labels = place_values(schema, match)
            rows += [(start + first, start + end, numbers[label], fit) for first, end, label, fit in placements]
            stated += [number * len(labels) + numbers[label] for label in record_labels]
    # Two placements outside the batch ensure that every element has one before it and one after.
    firsts, ends, label_ids, fits = np.array([(-1, 0, 0, 0), *rows, (count, count, 0, 0)]).T
    status = np.full((len(best), len(labels)), _ABSENT)
    status.flat[stated] = _MISFIT
    status[block[firsts[1:-1]], label_ids[1:-1]] = np.where(fits[1:-1] >= BOTH_ENDS, _FITTING, _MISFIT)

    latest = np.searchsorted(firsts, index, "right") - 1  # the last placement that begins at or before each element
    first, end, fit, is_placed = firsts[latest], ends[latest], fits[latest], index < ends[latest]
    probability = np.array([_rate_match(schema, match) if match else 0.0 for match in best])[block]
    codes, gaps = label_codes(labels)[label_ids], _MARKS.look_up(elements.gaps)[0]
    opens, closes, phrases = index == first, index == end - 1, words.phrases
    opens_phrase, closes_phrase = phrases.first[phrases.ids] == index, phrases.last[phrases.ids] == index
    # If many words before the key are unexplained, the record may only be the volume that contains the block's work.
    key_starts = np.array([match.key.start if match else 0 for match in best])[block] + elements.first
    unexplained = np.bincount(block, ~is_placed & (index < key_starts), len(best))[block]
    columns: Columns = {
        "db_field": codes[latest],
        "db_fit": fit,
        "db_edge": 1 + opens + 2 * closes,
        "db_bounds": 1 + opens_phrase[first] + 2 * closes_phrase[end - 1],
        "db_opening": gaps[index + block] * opens,
        "db_closing": gaps[index + block + 1] * closes,
        "db_before": np.where(firsts[latest - 1] >= elements.first, codes[latest - 1], 1),
        "db_after": np.where(firsts[latest + 1] <= elements.last, codes[latest + 1], 1),
        "db_match": 1 + np.digitize(probability, _TRUST_EDGES),
        "db_likely": 1 + np.digitize(probability, _TRUST_EDGES[:2]),
        "db_sort": to_column([str(match.record.get("type", "?")) if match else "" for match in best])[block],
        "db_unexplained": 1 + np.digitize(unexplained, (2, 4, 8)),
        "db_agreement": 1 + np.minimum((status == _FITTING).sum(axis=1), 6)[block],
        "db_misfits": 1 + np.minimum((status == _MISFIT).sum(axis=1), 3)[block],
    }
    is_proposed, size = is_placed & (fit == EXACT) & (label_ids[latest] < len(known)), np.maximum(end - first, 1)
    confidence = probability * discount_for_chance(size) * is_proposed
    columns = {name: column * is_placed for name, column in columns.items()}
    return Finding(columns, label_ids[latest] * is_proposed, confidence, size)


def _rate_match(schema: Schema, match: Alignment) -> float:
    """Return the probability of a match, without holding it against a record that it lacks a year, for example."""
    lacking = sum(attribute.name not in match.record for attribute in schema.key_attributes)
    odds = match.probability * _ODDS_PER_LACK**lacking
    return odds / (odds + 1 - match.probability)
