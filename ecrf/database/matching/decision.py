"""Decides which of its candidate objects a mention describes.

A mention is compared with several of an object's samples, and the log-odds of those pairs are averaged (average
linkage). `Schema.log_odds` scores each pair.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from ecrf.database.matching.base import CONFLICT
from ecrf.database.matching.schema import UNRELATED, Profile, Schema, logistic

MATCH_PROBABILITY = 0.6  # above a half, since a wrong merge costs more than a missed one
NEAR_MISS_PROBABILITY = 0.1
_SURE_PROBABILITY = 0.9

# A pair's log-odds are clipped before averaging, so that a garbled mention cannot decide for a whole object.
_MIN_LOG_ODDS, _MAX_LOG_ODDS = -8.0, 5.0
_IMPORTED_MISMATCH_WEIGHT = 3.0  # in the average, since a mismatch of two imported records is seldom due to noise
MAX_COMPARED = 12  # samples of one object


@dataclass(frozen=True, slots=True)
class Decision:
    """The objects that a mention matches, and those that it nearly matches."""

    matches: tuple[int, ...] = ()  # best first; if there are several, they are to be merged
    near_misses: tuple[tuple[int, float], ...] = ()  # (object, probability), likeliest first


def identify(schema: Schema, mention: Profile, candidates: Mapping[int, Sequence[Profile]]) -> Decision:
    """Choose the objects that a mention matches, given each candidate's sample profiles.

    The mention joins the likeliest object. A further object is merged with those two only if it matches them together.
    So a vague mention that fits two works does not chain them, while a full one unites two halves of one work,
    whichever arrived first.
    """
    scores = []
    for id_, profiles in candidates.items():
        if (probability := _score_candidate(schema, mention, profiles)) >= NEAR_MISS_PROBABILITY:
            scores.append((-probability, id_))
    matches: list[int] = []
    near_misses = []
    group = [mention]
    for score, id_ in sorted(scores):
        probability = -score
        if matches and (probability >= MATCH_PROBABILITY or schema.merges_near_misses):
            probability = _score_groups(schema, group, candidates[id_])
        if probability >= MATCH_PROBABILITY:
            matches.append(id_)
            group += candidates[id_]
        elif probability >= NEAR_MISS_PROBABILITY:
            near_misses.append((id_, probability))
    return Decision(tuple(matches), tuple(sorted(near_misses, key=lambda pair: -pair[1])))


def _score_candidate(schema: Schema, mention: Profile, profiles: Sequence[Profile]) -> float:
    """Return the probability that a mention belongs to the object with these samples."""
    if len(profiles) == 1:
        probability = schema.probability(mention, profiles[0])
        # Joining equal records loses no value, so even odds are enough.
        if 0.5 <= probability < MATCH_PROBABILITY and mention.record == profiles[0].record:
            return MATCH_PROBABILITY
        return probability
    probability = _score_groups(schema, [mention], profiles)
    # A mention that repeats one sample belongs to the object even if the other samples differ, since a user may have
    # merged them.
    if probability < MATCH_PROBABILITY and any(_is_repeat(schema, mention, other) for other in profiles):
        return MATCH_PROBABILITY
    return probability


def _is_repeat(schema: Schema, mention: Profile, other: Profile) -> bool:
    """Return whether a mention matches another, and has no key or important attribute that the other lacks."""
    if mention.text != other.text:
        return False
    if mention.record == other.record:
        return schema.probability(mention, other) >= 0.5
    names = (a.name for a in schema.attributes if a.role != "other" and a.name in mention.record)
    return all(name in other.record for name in names) and schema.probability(mention, other) >= _SURE_PROBABILITY


def _score_groups(schema: Schema, first: Sequence[Profile], second: Sequence[Profile]) -> float:
    """Return the probability that two groups of mentions describe one object, from the mean log-odds of their pairs.

    A pair whose odds are low only because its records share few attributes is left out of the mean. The result is 0 if
    more than a quarter of the pairs, by weight, conflict.
    """
    total = count = conflicts = 0.0
    any_related = False
    best_omitted = UNRELATED  # the best log-odds among the pairs that are left out
    first, second = _subsample(first), _subsample(second)
    # The prior odds that a reference cites a work grow with the number of ways in which it has been cited already.
    prior_bonus = math.log(max(len(first), len(second)))
    for a, b in product(first, second):
        odds = schema.log_odds(a, b, prior_bonus=prior_bonus)
        if UNRELATED < odds < 0 and not schema.has_disagreement(a, b):
            best_omitted = max(best_omitted, odds)
            continue
        weight = _IMPORTED_MISMATCH_WEIGHT if odds < 0 and odds != UNRELATED and not (a.parsed or b.parsed) else 1.0
        total, count = total + weight * min(max(odds, _MIN_LOG_ODDS), _MAX_LOG_ODDS), count + weight
        conflicts += weight * (odds == CONFLICT)
        any_related = any_related or odds > UNRELATED
    if not any_related:
        return 0.0 if count else logistic(best_omitted)
    return logistic(total / count) if 4 * conflicts <= count else 0.0


def _subsample(profiles: Sequence[Profile]) -> Sequence[Profile]:
    """Return up to MAX_COMPARED evenly spaced profiles, starting with the first."""
    if len(profiles) <= MAX_COMPARED:
        return profiles
    return [profiles[i * len(profiles) // MAX_COMPARED] for i in range(MAX_COMPARED)]
