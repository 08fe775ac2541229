"""Record match by whole fields: columns that say which value each word prints, and what lies around the other words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ecrf.extraction.evidence.alignment import Alignment
from ecrf.extraction.evidence.placement import BOTH_ENDS, EXACT, place_values
from ecrf.extraction.evidence.records import LIKELY
from ecrf.extraction.evidence.words import Finding, Words, label_codes, schema_labels
from ecrf.extraction.features.templates import Columns, TemplateCache, to_column

if TYPE_CHECKING:
    from ecrf.database.matching.schema import Schema

_TRUST_EDGES = (LIKELY, 0.5, 0.9, 0.99)
_MARKS = TemplateCache({"marks": lambda gap: "".join(gap.split())[:2] or ("space" if gap else "none")})
_ABSENT, _UNPLACED, _NEARLY, _PLACED = range(1, 5)  # what became of a record's value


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
    firsts, ends, label_ids, fits = np.array([(-1, -1, 0, 0), *rows, (count, count, 0, 0)]).T
    status = np.full((len(best), len(labels)), _ABSENT)
    status.flat[stated] = _UNPLACED
    status[block[firsts[1:-1]], label_ids[1:-1]] = np.where(fits[1:-1] >= BOTH_ENDS, _PLACED, _NEARLY)

    probability = np.array([match.probability if match else 0.0 for match in best])[block]
    is_on = probability > 0
    latest = np.searchsorted(firsts, index, "right") - 1  # the last placement that begins at or before each element
    is_placed = index < ends[latest]
    is_free = (probability >= 0.5) & ~is_placed
    before, after = latest - is_placed, latest + 1
    codes, fit = label_codes(labels)[label_ids], fits[latest]
    gaps = _MARKS.look_up(elements.gaps)[0]
    opens, closes = index == firsts[latest], index == ends[latest] - 1
    is_bounded = words.phrases.first[words.phrases.ids] == index, words.phrases.last[words.phrases.ids] == index
    # If many words before the key are unexplained, the record may only be the volume that contains the block's work.
    key_starts = np.array([match.key.start if match else 0 for match in best])[block] + elements.first
    unexplained = np.bincount(block, ~is_placed & (index < key_starts), len(best))[block]
    columns: Columns = {
        "db_match": (1 + np.digitize(probability, _TRUST_EDGES)) * is_on,
        "db_sort": to_column([str(match.record.get("type", "?")) if match else "" for match in best])[block],
        "db_field": np.where(is_placed, codes[latest], 1) * is_on,
        "db_fit": fit * is_placed,
        "db_edge": (1 + opens + 2 * closes) * is_placed,
        "db_bounds": (1 + is_bounded[0][firsts[latest]] + 2 * is_bounded[1][ends[latest] - 1]) * is_placed,
        "db_opening": gaps[index + block] * (is_on & (opens | (index == ends[latest]))),
        "db_closing": gaps[index + block + 1] * (is_on & (closes | (is_free & (index + 1 == firsts[after])))),
        "db_before": np.where(firsts[before] >= elements.first, codes[before], 1) * is_on,
        "db_after": np.where(firsts[after] <= elements.last, codes[after], 1) * is_on,
        "db_since": np.minimum(index - ends[before] + 1, 3) * (firsts[before] >= elements.first) * is_free,
        "db_until": np.minimum(firsts[after] - index, 3) * (firsts[after] <= elements.last) * is_free,
        "db_fit_before": fits[before] * is_free,
        "db_fit_after": fits[after] * is_free,
        "db_free": is_free,
        "db_likely": (1 + np.digitize(probability, (LIKELY, 0.5))) * is_on,
        "db_unexplained": (1 + np.digitize(unexplained, (2, 4, 8))) * is_on,
        "db_agreement": (1 + np.minimum((status == _PLACED).sum(axis=1), 6))[block] * is_on,
    }
    columns |= {f"db_has_{label}": status[block, number] * is_on for number, label in enumerate(labels)}
    is_proposed = is_placed & (fit == EXACT) & (label_ids[latest] < len(known))
    size = np.maximum(ends - firsts, 1)[latest]
    return Finding(columns, label_ids[latest] * is_proposed, probability * is_proposed, size)
