"""Which objects, of some candidates, a mention describes."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from ecrf.database.matching.base import CONFLICT
from ecrf.database.matching.schema import UNRELATED, Profile, Schema, logistic

JOIN = 0.6  # above a half, since a wrong merge costs more than a missed one
DOUBT = 0.1
_SURE = 0.9

# One pair's say in a mean of log-odds is bounded, so that a garbled mention cannot decide for a whole object.
_LEAST, _MOST = -8.0, 5.0
_DISSENT = 3.0  # how many times a mismatch of two imported records counts, since it is seldom due to noise
MOST_COMPARED = 12  # mentions of one object


@dataclass(frozen=True, slots=True)
class Decision:
    join: tuple[int, ...] = ()  # best first; more than one are to be merged with each other
    doubtful: tuple[tuple[int, float], ...] = ()  # (object, probability), likeliest first


def identify(schema: Schema, mention: Profile, candidates: Mapping[int, Sequence[Profile]]) -> Decision:
    """The mention joins the likeliest object. Another is merged with those two only if it matches them together.

    So a vague mention that fits two works does not chain them, while one that shows two objects to be halves of one
    work unites them, whichever arrived first.
    """
    scores = []
    for id_, profiles in candidates.items():
        if (probability := _belonging(schema, mention, profiles)) >= DOUBT:
            scores.append((-probability, id_))
    join: list[int] = []
    doubtful = []
    group = [mention]
    for score, id_ in sorted(scores):
        probability = -score
        if join and (probability >= JOIN or schema.merges_doubtful):
            probability = _linkage(schema, group, candidates[id_])
        if probability >= JOIN:
            join.append(id_)
            group += candidates[id_]
        elif probability >= DOUBT:
            doubtful.append((id_, probability))
    return Decision(tuple(join), tuple(sorted(doubtful, key=lambda pair: -pair[1])))


def _belonging(schema: Schema, mention: Profile, profiles: Sequence[Profile]) -> float:
    if len(profiles) == 1:
        probability = schema.probability(mention, profiles[0])
        # Joining equal records loses no value, so even odds are enough.
        return JOIN if 0.5 <= probability < JOIN and mention.record == profiles[0].record else probability
    probability = _linkage(schema, [mention], profiles)
    # A mention that only repeats one of an object's own belongs there, however unlike the rest are: a user may have
    # merged them.
    if probability < JOIN and any(_repeats(schema, mention, other) for other in profiles):
        return JOIN
    return probability


def _repeats(schema: Schema, mention: Profile, other: Profile) -> bool:
    if mention.text != other.text:
        return False
    if mention.record == other.record:
        return schema.probability(mention, other) >= 0.5
    telling = (a.name for a in schema.attributes if a.role != "other" and a.name in mention.record)
    return all(name in other.record for name in telling) and schema.probability(mention, other) >= _SURE


def _linkage(schema: Schema, these: Sequence[Profile], those: Sequence[Profile]) -> float:
    """The probability that two groups of mentions describe one object, from the mean log-odds of their pairs."""
    total = count = conflicts = 0.0
    related = False
    vague = UNRELATED  # the best odds of a pair that shares too little to have a say
    these, those = _spread(these), _spread(those)
    # The prior odds that a reference cites a work grow with the number of ways in which it has been cited already.
    favour = math.log(max(len(these), len(those)))
    for a, b in product(these, those):
        odds = schema.log_odds(a, b, favour=favour)
        if UNRELATED < odds < 0 and not schema.disagree(a, b):
            vague = max(vague, odds)
            continue
        weight = _DISSENT if odds < 0 and odds != UNRELATED and not (a.parsed or b.parsed) else 1.0
        total, count = total + weight * min(max(odds, _LEAST), _MOST), count + weight
        conflicts += weight * (odds == CONFLICT)
        related = related or odds > UNRELATED
    if not related:
        return 0.0 if count else logistic(vague)
    return logistic(total / count) if 4 * conflicts <= count else 0.0


def _spread(profiles: Sequence[Profile]) -> Sequence[Profile]:
    if len(profiles) <= MOST_COMPARED:
        return profiles
    return [profiles[i * len(profiles) // MOST_COMPARED] for i in range(MOST_COMPARED)]
