"""Finds the blocks of files in workers, for a caller that labels them itself.

A document that lists blocks has a block of its own too: a paper has a header, and a publication list has an owner.
The kind's storage rule names the kind of that block.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ecrf.api.batches import extract_stream
from ecrf.api.files import Input, Part, TextOptions, fail_file, find_items, make_tasks
from ecrf.datatypes import Block, Item, Result, Shape
from ecrf.document.detect import open_document
from ecrf.errors import EcrfWarning, WorkerCrashed, source_name
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Labeller, Model
from ecrf.kinds.registry import find_kind, load_shipped_model
from ecrf.parallel.runner import TaskRunner
from ecrf.parallel.transfer import Copy, open_in_worker


class Finder(NamedTuple):
    """What a worker needs to find blocks."""

    model: Model  # It is sent for its kind: a shipped model is pickled as its name.
    lister_kinds: Mapping[str, str]  # for each type of document, the kind of its own block


class Found(NamedTuple):
    """The blocks that a document lists, and its own block if the storage rule asks for one."""

    listed: list[Item]
    lister_kind: str | None = None
    lister: Item | None = None


def make_finder(model: Model) -> Finder:
    listings = model.kind.storage_rule().listings if model.kind.storage_rule else {}
    return Finder(model, {key: kind for kind, listing in listings.items() for key in listing.document_types})


def find_in_files(
    runner: TaskRunner[Finder], kind: KindSpec, files: Iterable[Input], options: TextOptions, skip: Iterable[str] = ()
) -> Iterator[tuple[str | None, Iterator[tuple[Part, Found | WorkerCrashed]]]]:
    """Yield each file's source, with what was found in each of its parts. Only documents go to the workers."""
    tasks = make_tasks(kind, files, options, remote=runner.is_remote, whole_texts=False, skip=skip)
    found = runner.map(_find_blocks, (task._replace(local=not task.documents) for task in tasks))
    return (
        (source, parts) for (source, _), parts in groupby(found, lambda done: (done[0].source, done[0].file_number))
    )


def label_lister(found: Found, name: str, attach: Callable[[Model], Labeller]) -> Result | None:
    """Label a document's own block. If that fails, warn: what the document lists is still worth storing."""
    if found.lister_kind is None:
        return None
    labeller = attach(load_shipped_model(found.lister_kind))
    lister = next(extract_stream(labeller, [found.lister], None)) if found.lister else None
    if not isinstance(lister, Result):
        fault = lister.error if lister else f"{name}: it has no {found.lister_kind}"
        warnings.warn(f"{fault}; what it lists is not linked to it", EcrfWarning, stacklevel=1)
        return None
    if not lister.record and lister.shape is Shape.PERSON:
        warnings.warn(f"{name}: no owner was found, to link what it lists to", EcrfWarning, stacklevel=1)
    return lister


def _find_blocks(finder: Finder, part: Part) -> Found:
    """Find the blocks of a document. This is the work that a worker does; a text's batch has its blocks already."""
    if isinstance(part.content, list):
        return Found(part.content)
    listed: list[Item] = []
    try:
        with open_in_worker(part.content) as file:
            listed.extend(find_items(finder.model.kind, file, part.source, part.options))
    except Exception as error:
        listed.append(fail_file(part.source, error))
    if not finder.lister_kinds or not any(isinstance(item, Block) for item in listed):
        return Found(listed)
    return Found(listed, *_find_lister(finder.lister_kinds, part.content, part.source))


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
