"""Has workers score pairs of papers, while the writer waits."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from ecrf.database.matching.decision import NEAR_MISS_ODDS
from ecrf.errors import WorkerCrashed
from ecrf.parallel.runner import START_FACTOR, Task, TaskRunner
from ecrf.schemas.paper import PAPER

if TYPE_CHECKING:
    from ecrf.database.lookahead import SamplePair

# Fewer than these are done sooner than they are shared out.
MIN_PAIRS = 600 * START_FACTOR
MIN_QUERIES = 1000  # for each thread
_MAX_PAIRS = 2000  # in one task


class SharedComparer:
    """A `Comparer` of papers on a runner's workers. What they fail at is done here."""

    def __init__(self, runner: TaskRunner[Any]) -> None:
        self._runner = runner

    def score(self, pairs: Sequence[SamplePair]) -> Iterator[float]:
        """Yield what `Grouping.screen` gives for each pair, or nothing if there are few."""
        if len(pairs) < MIN_PAIRS:
            return
        size = min(len(pairs) // (3 * self._runner.count_workers()) + 1, _MAX_PAIRS)
        tasks = (Task(pairs[start : start + size]) for start in range(0, len(pairs), size))
        with self._runner.with_model(None) as runner:
            for some, scores in runner.map(_score, tasks):
                yield from _score(None, some) if isinstance(scores, WorkerCrashed) else scores

    def count_threads(self, queries: int) -> int:
        """Return how many threads may search for so many texts."""
        return max(1, min(self._runner.count_workers(), os.cpu_count() or 1, queries // MIN_QUERIES))


def _score(_: None, pairs: Sequence[SamplePair]) -> list[float]:
    samples = {id(record): (record, parsed) for record, parsed in chain.from_iterable(pairs)}
    profiles = {key: PAPER.profile(record, parsed=parsed) for key, (record, parsed) in samples.items()}
    return [PAPER.log_odds(profiles[id(a)], profiles[id(b)], NEAR_MISS_ODDS) for (a, _), (b, _) in pairs]
