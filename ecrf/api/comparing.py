"""Has workers search among papers' titles and score pairs of papers, while the writer waits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from operator import call
from typing import TYPE_CHECKING, Any, TypeVar

from ecrf.database.matching.decision import NEAR_MISS_ODDS
from ecrf.database.search.keys import SearchKeys, search_signed_texts
from ecrf.errors import WorkerCrashed
from ecrf.parallel.runner import Task, TaskRunner
from ecrf.schemas.paper import PAPER

if TYPE_CHECKING:
    from ecrf.database.lookahead import SamplePair, SignedText

_Shared = TypeVar("_Shared")
_Item = TypeVar("_Item")
_Value = TypeVar("_Value")

# Fewer than these are done sooner than they are sent.
MIN_PAIRS = 400
MIN_QUERIES = 5000
_MAX_PAIRS = 2000  # in one task
_MAX_SEARCHERS = 4  # Each is sent all the texts, and builds their index.


class SharedComparer:
    """A `Comparer` of papers on a runner's workers. What they fail at, or is too little for them, is done here."""

    def __init__(self, runner: TaskRunner[Any]) -> None:
        self._runner = runner

    def score(self, pairs: Sequence[SamplePair]) -> Iterator[float]:
        """Yield what `Grouping.screen` gives for each pair, or nothing if there are few."""
        if len(pairs) < MIN_PAIRS:
            return iter(())
        return self._map(_score, None, pairs, min(len(pairs) // (3 * self._runner.count_workers()) + 1, _MAX_PAIRS))

    def search(self, indexed: Sequence[SignedText], queries: Sequence[SearchKeys]) -> Iterator[list[int]]:
        """Do as `search_signed_texts` does."""
        if len(queries) < MIN_QUERIES:
            return search_signed_texts(indexed, queries)
        size = len(queries) // min(self._runner.count_workers(), _MAX_SEARCHERS) + 1
        return self._map(_search, indexed, list(map(tuple, queries)), size)  # Plain tuples are pickled faster.

    def _map(
        self,
        work: Callable[[tuple[_Shared, Sequence[_Item]]], list[_Value]],
        shared: _Shared,
        items: Sequence[_Item],
        size: int,
    ) -> Iterator[_Value]:
        tasks = (Task((shared, items[start : start + size])) for start in range(0, len(items), size))
        with self._runner.with_model(work) as runner:
            for task, values in runner.map(call, tasks):
                yield from work(task) if isinstance(values, WorkerCrashed) else values


def _score(task: tuple[None, Sequence[SamplePair]]) -> list[float]:
    samples = {id(record): (record, parsed) for record, parsed in chain.from_iterable(task[1])}
    profiles = {key: PAPER.profile(record, parsed=parsed) for key, (record, parsed) in samples.items()}
    return [PAPER.log_odds(profiles[id(a)], profiles[id(b)], NEAR_MISS_ODDS) for (a, _), (b, _) in task[1]]


def _search(task: tuple[Sequence[SignedText], Sequence[tuple[Any, ...]]]) -> list[list[int]]:
    return list(search_signed_texts(task[0], list(map(SearchKeys._make, task[1]))))
