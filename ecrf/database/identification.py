"""Which objects, of some candidates, a mention describes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ecrf.database.schema import Profile, Schema


@dataclass(frozen=True, slots=True)
class Decision:
    join: tuple[int, ...] = ()  # best first; more than one are to be merged with each other
    doubtful: tuple[tuple[int, float], ...] = ()  # (object, probability), likeliest first


def identify(schema: Schema, mention: Profile, candidates: Mapping[int, Sequence[Profile]]) -> Decision:
    scores = [
        (id_, max((schema.probability(mention, other) for other in profiles), default=0.0))
        for id_, profiles in candidates.items()
    ]
    scores.sort(key=lambda score: -score[1])
    return Decision(tuple(id_ for id_, p in scores if p >= 0.6), tuple(s for s in scores if 0.2 <= s[1] < 0.6))
