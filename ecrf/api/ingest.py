"""Reads files into a database that also guides their labels: the work behind `Database.ingest` and `--save`.

Each batch is guided by all that was stored before it, so only the caller can label it, in its turn. Workers find the
blocks of documents, which needs no database. The results then do not depend on who works, or how fast.

A document's own block, such as a paper's header, is stored first, and the blocks that it lists are linked to it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from ecrf.api.batches import complete_source, extract_batch, extract_stream
from ecrf.api.files import FileProgress, Input, Part, TextOptions, fail_file, track_files
from ecrf.api.finding import Found, find_in_files, label_lister, make_finder
from ecrf.database.connection import database_files
from ecrf.database.store import Store
from ecrf.datatypes import Outcome, Result
from ecrf.errors import WorkerCrashed, source_name
from ecrf.extraction.columnar import set_fields
from ecrf.extraction.evidence.enhanced import EnhancedModel
from ecrf.extraction.model import Model
from ecrf.parallel.runner import TaskRunner

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Ingestion:
    """Labels and stores the blocks of files, one file after another."""

    def __init__(self, model: Model, store: Store, tau: float, add_many: Callable[..., list[int | None]]) -> None:
        self._store, self._tau, self._add_many = store, tau, add_many
        self._labeller = EnhancedModel(model, store, tau, identifies=False)
        self._finder = make_finder(model)

    def run(
        self,
        files: Iterable[Input],
        options: TextOptions,
        executor: Executor | int | None,
        isolate: bool,
        progress: FileProgress | None,
    ) -> Iterator[Outcome]:
        """Yield each failure, and each result once it is stored."""
        with TaskRunner(executor, self._finder, isolate=isolate) as runner:
            found = find_in_files(runner, self._labeller.kind, files, options, database_files(self._store.location))
            yield from track_files(((source, self._ingest_file(parts)) for source, parts in found), progress)

    def _ingest_file(self, parts: Iterator[tuple[Part, Found | WorkerCrashed]]) -> Iterator[Outcome]:
        part, found = next(parts)
        if isinstance(found, WorkerCrashed):
            yield fail_file(part.source, found)
        elif isinstance(part.content, list):
            for batch in self._label_text(chain([found], (more for _, more in parts))):
                yield from self._store_results(batch, None)
        else:
            listed = list(extract_stream(self._labeller, found.listed, None))
            has_results = any(isinstance(outcome, Result) for outcome in listed)
            attach = partial(EnhancedModel, store=self._store, tau=self._tau, identifies=False)
            lister = label_lister(found, source_name(part.source), attach) if has_results else None
            yield from self._store_results(listed, lister)

    def _label_text(self, batches: Iterable[Found | WorkerCrashed]) -> Iterator[list[Outcome]]:
        """Yield the outcomes of each of a text's batches. A batch is labelled only when it is asked for."""
        size = 0

        def label() -> Iterator[Outcome]:
            nonlocal size
            for found in batches:
                assert isinstance(found, Found)  # A batch never leaves this process.
                size = len(outcomes := extract_batch(self._labeller, found.listed))
                yield from outcomes

        completed = complete_source(self._labeller.kind, label())
        for first in completed:
            yield [first, *islice(completed, size - 1)]

    def _store_results(self, outcomes: list[Outcome], lister: Result | None) -> list[Outcome]:
        """Store the results among some outcomes, give each its object's id, and return the outcomes."""
        if results := [outcome for outcome in outcomes if isinstance(outcome, Result)]:
            set_fields(results, object=self._add_many(results, listed_by=lister))
        return outcomes
