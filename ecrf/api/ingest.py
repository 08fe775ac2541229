"""Reads files into a database that also guides their labels: the work behind `Database.ingest` and `--save`.

Each batch is guided by all that was stored before it, so only the caller can label it, in its turn. Workers find the
blocks of documents, which needs no database. The results then do not depend on who works, or how fast.

A document that lists blocks has a block of its own too: a paper has a header, and a publication list has an owner.
The kind's storage rule names the kind of that block. It is stored first, and the listed blocks are linked to it.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ecrf.api.batches import complete_source, extract_batch, extract_stream
from ecrf.api.files import FileProgress, Input, Part, TextOptions, fail_file, find_items, make_tasks, track_files
from ecrf.database.connection import database_files
from ecrf.database.store import Store
from ecrf.datatypes import Block, Failed, Item, Outcome, Result, Shape
from ecrf.document.detect import open_document
from ecrf.errors import EcrfWarning, WorkerCrashed, source_name
from ecrf.extraction.evidence.enhanced import EnhancedModel
from ecrf.extraction.model import Model
from ecrf.kinds.registry import find_kind, load_shipped_model
from ecrf.parallel.runner import TaskRunner
from ecrf.parallel.transfer import Copy, open_in_worker

if TYPE_CHECKING:
    from concurrent.futures import Executor

_STORED_TOGETHER = 100  # well under a batch of labelling, so that each batch is helped by nearly all before it


class _Finder(NamedTuple):
    """What a worker needs to find blocks."""

    model: Model  # It is sent for its kind: a shipped model is pickled as its name.
    lister_kinds: Mapping[str, str]  # for each type of document, the kind of its own block


class _Found(NamedTuple):
    """The blocks that a document lists, and its own block if the storage rule asks for one."""

    listed: list[Item]
    lister_kind: str | None = None
    lister: Item | None = None


class Ingestion:
    """Labels and stores the blocks of files, one file after another."""

    def __init__(self, model: Model, store: Store, tau: float, add_many: Callable[..., list[int | None]]) -> None:
        self._store, self._tau, self._add_many = store, tau, add_many
        self._labeller = EnhancedModel(model, store, tau)
        listings = model.kind.require_storage_rule().listings
        lister_kinds = {key: kind for kind, listing in listings.items() for key in listing.document_types}
        self._finder = _Finder(model, lister_kinds)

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
            kind, own_files = self._labeller.kind, database_files(self._store.location)
            tasks = make_tasks(kind, files, options, remote=runner.is_remote, whole_texts=False, skip=own_files)
            found = runner.map(_find_blocks, (task._replace(local=not task.documents) for task in tasks))
            by_file = groupby(found, lambda done: (done[0].source, done[0].file_number))
            yield from track_files(((source, self._ingest_file(parts)) for (source, _), parts in by_file), progress)

    def _ingest_file(self, parts: Iterator[tuple[Part, _Found | WorkerCrashed]]) -> Iterator[Outcome]:
        part, found = next(parts)
        if isinstance(found, WorkerCrashed):
            yield fail_file(part.source, found)
        elif isinstance(part.content, list):
            outcomes = complete_source(self._labeller.kind, self._label_text(found, parts))
            yield from self._store_results(outcomes, None)
        else:
            listed = list(extract_stream(self._labeller, found.listed, None))
            has_results = any(isinstance(outcome, Result) for outcome in listed)
            lister = self._label_lister(found, source_name(part.source)) if has_results else None
            yield from self._store_results(listed, lister)

    def _label_text(self, first: _Found, rest: Iterator[tuple[Part, _Found | WorkerCrashed]]) -> Iterator[Outcome]:
        """Label a text's batches, each only when the results before it have been taken."""
        yield from extract_batch(self._labeller, first.listed)
        for _, found in rest:
            assert isinstance(found, _Found)  # A batch never leaves this process.
            yield from extract_batch(self._labeller, found.listed)

    def _label_lister(self, found: _Found, name: str) -> Result | None:
        """Label a document's own block. If that fails, warn: what the document lists is still worth storing."""
        if found.lister_kind is None:
            return None
        labeller = EnhancedModel(load_shipped_model(found.lister_kind), self._store, self._tau)
        lister = next(extract_stream(labeller, [found.lister], None)) if found.lister else None
        if not isinstance(lister, Result):
            fault = lister.error if lister else f"{name}: it has no {found.lister_kind}"
            warnings.warn(f"{fault}; what it lists is not linked to it", EcrfWarning, stacklevel=1)
            return None
        if not lister.record and lister.shape is Shape.PERSON:
            warnings.warn(f"{name}: no owner was found, to link what it lists to", EcrfWarning, stacklevel=1)
        return lister

    def _store_results(self, outcomes: Iterable[Outcome], lister: Result | None) -> Iterator[Outcome]:
        """Store the results a few at a time, and yield each with its object's id. Failures pass at once."""
        pending: list[Result] = []
        for outcome in outcomes:
            if isinstance(outcome, Failed):
                yield outcome
                continue
            pending.append(outcome)
            if len(pending) == _STORED_TOGETHER:
                yield from self._commit(pending, lister)
                pending = []
        if pending:
            yield from self._commit(pending, lister)

    def _commit(self, results: list[Result], lister: Result | None) -> Iterator[Result]:
        for result, id_ in zip(results, self._add_many(results, listed_by=lister), strict=True):
            yield replace(result, object=id_)


def _find_blocks(finder: _Finder, part: Part) -> _Found:
    """Find the blocks of a document. This is the work that a worker does; a text's batch has its blocks already."""
    if isinstance(part.content, list):
        return _Found(part.content)
    listed: list[Item] = []
    try:
        with open_in_worker(part.content) as file:
            listed.extend(find_items(finder.model.kind, file, part.source, part.options))
    except Exception as error:
        listed.append(fail_file(part.source, error))
    if not finder.lister_kinds or not any(isinstance(item, Block) for item in listed):
        return _Found(listed)
    return _Found(listed, *_find_lister(finder.lister_kinds, part.content, part.source))


def _find_lister(kinds: Mapping[str, str], content: Path | Copy, source: str | None) -> tuple[str | None, Item | None]:
    """Return the kind of a document's own block, and that block."""
    kind = None
    try:
        with open_in_worker(content) as file, open_document(file, source_name(source)) as document:
            if not document.type or not (kind := kinds.get(document.type.key)):
                return None, None
            return kind, next(
                iter(find_kind(kind).finders_by_file_type[document.type.key](document.read_content(), source)), None
            )
    except Exception as error:
        return kind, fail_file(source, error)
