"""Which objects, of some candidates, a mention describes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ecrf.database.matchers.base import CONFLICT
from ecrf.database.schema import UNRELATED, Profile, Schema, logistic

JOIN = 0.6  # above a half, since a wrong merge costs more than a missed one
DOUBT = 0.1

# One pair's say in a mean of log-odds is bounded, so that a garbled mention cannot decide for a whole object.
_LEAST, _MOST = -8.0, 8.0
_MOST_COMPARED = 12  # mentions of one object


@dataclass(frozen=True, slots=True)
class Decision:
    join: tuple[int, ...] = ()  # best first; more than one are to be merged with each other
    doubtful: tuple[tuple[int, float], ...] = ()  # (object, probability), likeliest first


def identify(schema: Schema, mention: Profile, candidates: Mapping[int, Sequence[Profile]]) -> Decision:
    """The mention joins the likeliest object. Another is merged with those two only if it matches them together.

    So a vague mention that fits two works does not chain them, while one that shows two objects to be halves of one
    work unites them, whichever arrived first.
    """
    scores = [(linkage(schema, [mention], profiles), id_) for id_, profiles in candidates.items()]
    join: list[int] = []
    doubtful = []
    group = [mention]
    for probability, id_ in sorted((s for s in scores if s[0] >= DOUBT), key=lambda score: (-score[0], score[1])):
        if probability >= JOIN and join:
            probability = min(probability, linkage(schema, group, candidates[id_]))
        if probability >= JOIN:
            join.append(id_)
            group += candidates[id_]
        elif probability >= DOUBT:
            doubtful.append((id_, probability))
    return Decision(tuple(join), tuple(sorted(doubtful, key=lambda pair: -pair[1])))


def linkage(schema: Schema, these: Sequence[Profile], those: Sequence[Profile]) -> float:
    """The probability that two groups of mentions describe one object, from the mean log-odds of their pairs."""
    if len(these) == len(those) == 1:
        return schema.probability(these[0], those[0])
    odds = [schema.log_odds(a, b) for a in _spread(these) for b in _spread(those)]
    if max(odds, default=UNRELATED) <= UNRELATED or 4 * odds.count(CONFLICT) > len(odds):
        return 0.0
    return logistic(sum(min(max(value, _LEAST), _MOST) for value in odds) / len(odds))


def _spread(profiles: Sequence[Profile]) -> Sequence[Profile]:
    if len(profiles) <= _MOST_COMPARED:
        return profiles
    return [profiles[i * len(profiles) // _MOST_COMPARED] for i in range(_MOST_COMPARED)]
