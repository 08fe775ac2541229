"""Has workers score pairs of papers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from ecrf.errors import WorkerCrashed
from ecrf.parallel.runner import Task, TaskRunner
from ecrf.schemas.paper import PAPER

if TYPE_CHECKING:
    from ecrf.database.lookahead import SamplePair

MIN_PAIRS = 200  # in a task; fewer are scored sooner than they are sent
_MAX_PAIRS = 2000


def score_pairs(runner: TaskRunner[Any], pairs: Sequence[SamplePair]) -> Iterator[float | None]:
    """Yield the log-odds of each pair, or None for one that is left to the caller."""
    size = min(max(MIN_PAIRS, len(pairs) // (2 * runner.count_workers()) + 1), _MAX_PAIRS)
    if len(pairs) < 2 * MIN_PAIRS:
        yield from [None] * len(pairs)
        return
    with runner.with_model(None) as scorer:
        tasks = (Task(pairs[start : start + size]) for start in range(0, len(pairs), size))
        for some, scores in scorer.map(_score, tasks):
            yield from [None] * len(some) if isinstance(scores, WorkerCrashed) else scores


def _score(_: None, pairs: Sequence[SamplePair]) -> list[float]:
    samples = {id(record): (record, parsed) for record, parsed in chain.from_iterable(pairs)}
    profiles = {key: PAPER.profile(record, parsed=parsed) for key, (record, parsed) in samples.items()}
    return [PAPER.log_odds(profiles[id(a)], profiles[id(b)]) for (a, _), (b, _) in pairs]
