"""Reads many files with one model, in order and past any that fails.

A document or a short text is one task. A long text is cut into blocks here, and each batch of them is a task.
"""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, cast

from ecrf.api.batches import (
    BATCH_CHARACTERS,
    Packed,
    complete_source,
    extract_batch,
    extract_stream,
    make_batches,
    recover_batch,
)
from ecrf.api.exports import TABLE_EXTENSIONS, warn_of_markup
from ecrf.api.folders import file_type_by_name, is_plain_text, list_folder
from ecrf.api.lines import find_in_string, find_in_text_file
from ecrf.api.naming import is_named_file
from ecrf.datatypes import Failed, Item, Outcome
from ecrf.document.detect import MANUSCRIPT_KEYS, Document, File, open_document
from ecrf.errors import EcrfError, InputError, StoreError, WorkerCrashed, source_name
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Labeller
from ecrf.log import Log
from ecrf.parallel.runner import Task, TaskRunner, explain_failure
from ecrf.parallel.transfer import Copy, open_in_worker, prepare_document

if TYPE_CHECKING:
    from concurrent.futures import Executor

_log = Log(__name__)
Input = File | io.StringIO | tuple[BinaryIO | io.StringIO, str]  # A pair gives a stream the name of its source.
FileProgress = Callable[[int, int], object]  # is told how many files are done, and how many of those failed
_WHOLE_TEXT_BYTES = BATCH_CHARACTERS  # A shorter text goes to a worker as it is, to be split there.


class TextOptions(NamedTuple):
    """How plain text is read. The encoding holds for web pages too."""

    one_per_line: bool = False
    encoding: str | None = None


class Part(NamedTuple):
    """The item of one task: a whole file, or a batch of a text's blocks. Every file has at least one."""

    file_number: int
    source: str | None
    options: TextOptions
    content: Path | Copy | list[Item]


def extract_files(
    labeller: Labeller,
    files: Iterable[Input],
    options: TextOptions,
    executor: Executor | int | None,
    isolate: bool,
    progress: FileProgress | None,
) -> Iterator[Outcome]:
    """Yield the outcomes of each file in turn."""
    with TaskRunner(executor, labeller, isolate=isolate) as runner:
        tasks = make_tasks(labeller.kind, files, options, remote=runner.is_remote, whole_texts=runner.is_parallel)
        by_file = groupby(runner.map(_extract_part, tasks), lambda done: (done[0].source, done[0].file_number))
        outcomes = ((source, _join_parts(runner, labeller.kind, parts)) for (source, _), parts in by_file)
        yield from track_files(outcomes, progress)


def find_items(kind: KindSpec, file: File | io.StringIO, source: str | None, options: TextOptions) -> Iterator[Item]:
    """Find the blocks in one file, with the kind's finder for its type. Without one, a manuscript is read as text."""
    if isinstance(file, io.StringIO):
        yield from find_in_string(kind, file.read(), source, options.one_per_line)
        return
    with open_document(file, None if source == "-" else source) as document:
        if document.type is None:
            yield from find_in_text_file(kind, document, source, *options)
        elif document.type.key in MANUSCRIPT_KEYS and (
            options.one_per_line or document.type.key not in kind.finders_by_file_type
        ):
            from ecrf.document.office.reader import read_manuscript  # slow to import, and seldom needed

            text = read_manuscript(document.read_content(), source).to_text()
            yield from find_in_string(kind, text, source, options.one_per_line)
        elif find_blocks := kind.finders_by_file_type.get(document.type.key):
            if options.encoding is None:
                yield from find_blocks(document.read_content(), source)
                return
            with open_in_worker(prepare_document(document, remote=False, encoding=options.encoding)) as recoded:
                yield from find_blocks(recoded if isinstance(recoded, Path) else recoded.read(), source)
        else:
            raise InputError(
                f"{document.name}: this is {document.type.noun}, which the kind {kind.name} cannot read; "
                "copy its text into a plain text file"
            )


def source_of(file: object, source: str | os.PathLike[str] | None = None) -> str | None:
    """Return the name that a file's results carry: `source` if it is given, else the path. Refuse what is no file."""
    if isinstance(file, str | os.PathLike):
        source = file if source is None else source
    elif not hasattr(file, "read"):
        raise InputError(f"expected a path or a binary stream, but got {type(file).__name__}")
    if not isinstance(source, str | os.PathLike | None):
        raise InputError(f"the source is a {type(source).__name__}: name it with a string")
    return None if source is None else os.fspath(source)


def make_tasks(
    kind: KindSpec,
    files: Iterable[Input],
    options: TextOptions,
    *,
    remote: bool,
    whole_texts: bool,
    skip: Iterable[str] = (),
) -> Iterator[Task[Part]]:
    """Cut files into tasks. A file's fault becomes a last batch that holds only the failure.

    `remote` says that workers cannot open the caller's files, and `whole_texts` that they may be given a short text.
    The files in `skip` are left out of folders.
    """
    for number, (file, source) in enumerate(_expand_folders(kind, files, skip)):
        part, has_task = Part(number, source, options, []), False
        try:
            if isinstance(file, EcrfError):
                raise file
            for content, documents in _split_file(kind, file, part, remote, whole_texts):
                has_task = True
                yield Task(part._replace(content=content), documents)
        except Exception as error:
            yield Task(part._replace(content=[fail_file(source, error)]), local=True)
        else:
            if not has_task:
                yield Task(part, local=True)


def track_files(
    files: Iterable[tuple[str | None, Iterable[Outcome]]], progress: FileProgress | None
) -> Iterator[Outcome]:
    """Join the outcomes of each (source, outcomes), and tell `progress` after each file.

    A file has failed if it could not be read to its end, or if all of its blocks failed.
    """
    failed_files = 0
    for done, (source, outcomes) in enumerate(files, 1):
        is_cut_short = has_failures = has_results = False
        for position, outcome in enumerate(log_file(source, outcomes)):
            if isinstance(outcome, Failed):
                has_failures, is_cut_short = True, is_cut_short or outcome.number is None
            else:
                has_results = True
            if position == 0 and source and not is_cut_short and not getattr(outcome, "corrected", False):
                _warn_of_markup(source)
            yield outcome
        failed_files += is_cut_short or (has_failures and not has_results)
        if progress:
            progress(done, failed_files)


def log_file(source: str | None, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Yield a file's outcomes, and then log their numbers."""
    count = errors = 0
    for outcome in outcomes:
        count, errors = count + 1, errors + isinstance(outcome, Failed)
        yield outcome
    _log.info("read %r: %d results, %d errors", source_name(source), count - errors, errors)


def fail_file(source: str | None, error: Exception) -> Failed:
    """Make the failure that stands for the rest of a file."""
    return Failed(explain_failure(source_name(source), error))


def _expand_folders(
    kind: KindSpec, files: Iterable[Input], skip: Iterable[str]
) -> Iterator[tuple[File | io.StringIO | EcrfError, str | None]]:
    """Yield each file with its source. A folder stands for the files in it, and for the errors in listing it."""
    for file in files:
        if isinstance(file, tuple) and is_named_file(file):
            yield file[0], source_of(*file)
        elif isinstance(file, str | os.PathLike) and os.path.isdir(file):
            paths, errors = list_folder(os.fspath(file), kind, skip)
            yield from ((error, None) for error in errors)
            yield from ((path, path) for path in paths)
        else:
            yield cast("File", file), source_of(file)


def _split_file(
    kind: KindSpec, file: File | io.StringIO, part: Part, remote: bool, whole_texts: bool
) -> Iterator[tuple[Path | Copy | list[Item], int]]:
    """Yield batches of blocks, or else the whole file, each with the number of documents that it holds."""
    if isinstance(file, io.StringIO):
        yield from ((batch, 0) for batch in make_batches(find_items(kind, file, part.source, part.options)))
        return
    with open_document(file, None if part.source == "-" else part.source) as document:
        if document.type is None and not (whole_texts and _is_short(document)):
            items = find_in_text_file(kind, document, part.source, *part.options)
            yield from ((batch, 0) for batch in make_batches(items))
            return
        content = prepare_document(document, remote=remote, encoding=part.options.encoding)
    yield content, int(document.type is not None)


def _is_short(document: Document) -> bool:
    return document.path is not None and document.path.stat().st_size <= _WHOLE_TEXT_BYTES


def _extract_part(labeller: Labeller, part: Part) -> list[Outcome]:
    """Return the outcomes of one part. This is the work that a worker does."""
    if isinstance(part.content, list):
        return extract_batch(labeller, part.content)
    outcomes: list[Outcome] = Packed()
    try:
        with open_in_worker(part.content) as file:
            # What was extracted before a fault stays in the list.
            outcomes.extend(extract_stream(labeller, find_items(labeller.kind, file, part.source, part.options), None))
    except StoreError:  # no fault of this file
        raise
    except Exception as error:
        outcomes.append(fail_file(part.source, error))
    return outcomes


def _join_parts(
    runner: TaskRunner[Labeller], kind: KindSpec, parts: Iterator[tuple[Part, list[Outcome] | WorkerCrashed]]
) -> Iterator[Outcome]:
    """Yield one file's outcomes. A whole file's are complete; those of batches still need completing."""
    part, value = first = next(parts)
    if not isinstance(part.content, list):
        yield from [fail_file(part.source, value)] if isinstance(value, WorkerCrashed) else value
        return
    batches = ((part.content, value) for part, value in chain([first], parts) if isinstance(part.content, list))
    yield from complete_source(kind, chain.from_iterable(recover_batch(runner, *batch) for batch in batches))


def _warn_of_markup(source: str) -> None:
    """Warn of a file that was read as text against its extension. The reader of lines speaks for tables."""
    if file_type_by_name(source) is None and not (is_plain_text(source) or source.lower().endswith(TABLE_EXTENSIONS)):
        warn_of_markup(source)
