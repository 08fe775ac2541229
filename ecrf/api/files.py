"""Many files through an extractor, in order and past any that fails.

A PDF, a page or a short text is one task. A long text is cut into blocks here, and each batch of them is a task.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.api.batches import BATCH_CHARACTERS, Failed, Item, Outcome, Packed, batched, carried_over, start_batch
from ecrf.api.lines import file_items
from ecrf.document.detect import Document, File, open_document
from ecrf.errors import EcrfError, StoreError, source_name
from ecrf.limits import MAX_PIPED_BYTES
from ecrf.parallel.runner import TaskRunner, WorkerCrashed, explained, until_fault
from ecrf.parallel.transfer import Copy, at_hand, copy_of_page

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.api.extractor import Extractor
    from ecrf.api.ingest import Saving

_WHOLE_TEXT_BYTES = 2 * BATCH_CHARACTERS


@dataclass(frozen=True, slots=True)
class _Input:
    source: str | None
    one_per_line: bool
    encoding: str | None
    saving: Saving | None = None

    def failed(self, error: Exception) -> Failed:
        return Failed(explained(source_name(self.source), error))


def by_file(
    extractor: Extractor,
    files: Iterable[tuple[File, str | None]],
    *,
    one_per_line: bool,
    encoding: str | None,
    executor: Executor | None,
    isolate: bool,
    saving: Saving | None = None,
) -> Generator[Iterator[Outcome]]:
    """For each (file, source), its outcomes. Use each up before the next."""
    faults: list[Exception] = []
    with TaskRunner(executor, extractor, isolate=isolate) as crew:
        tasks = (
            ((number, is_whole), finish)
            for number, (file, source) in enumerate(until_fault(files, faults))
            for is_whole, finish in _started(crew, file, _Input(source, one_per_line, encoding, saving))
        )
        for (_, is_whole), own in groupby(crew.ahead(tasks), itemgetter(0)):
            outcomes = chain.from_iterable(finish() for _, finish in own)
            yield outcomes if is_whole else carried_over(extractor._model.kind, outcomes)
    if faults:
        raise faults[0]


def _started(
    crew: TaskRunner[Extractor], file: File, given: _Input
) -> Iterator[tuple[bool, Callable[[], list[Outcome]]]]:
    """A file's tasks, of which there is at least one, each with whether it is the whole file."""
    faults: list[Exception] = []
    is_empty = True
    for part in until_fault(_parts(crew, file, given), faults):
        is_empty = False
        if not isinstance(part, list):
            content, documents = part
            if given.saving:
                finish = given.saving.start(crew, content, given.source)
            else:
                finish = crew.start(partial(_read, content, given), documents=documents)
            yield True, partial(_unless_lost, given, finish)
            return
        yield False, start_batch(TaskRunner(None, given.saving.guided) if given.saving else crew, part)
    if faults or is_empty:
        yield False, lambda: list(map(given.failed, faults))


def _parts(crew: TaskRunner[Extractor], file: File, given: _Input) -> Iterator[list[Item] | tuple[Path | Copy, bool]]:
    """Batches, or else the whole file with whether it is a PDF or page."""
    with open_document(file, None if given.source == "-" else given.source) as document:
        is_shared = crew.is_parallel and not given.saving
        is_short = is_shared and document.path and document.path.stat().st_size <= _WHOLE_TEXT_BYTES
        if document.type is None and not is_short:
            kind = crew.model._model.kind
            yield from batched(file_items(kind, document, given.source, given.one_per_line, given.encoding))
            return
        content = _sendable(document, crew.is_remote)
    yield content, document.type is not None


def _sendable(document: Document, is_remote: bool) -> Path | Copy:
    content = document.content()
    if isinstance(content, bytes):
        return Copy(document.name, content)
    if not is_remote:
        return content.absolute()
    if document.type and document.type.key == "html":
        return copy_of_page(content, document.name)
    if content.stat().st_size > MAX_PIPED_BYTES:
        raise EcrfError(f"{document.name}: it has more than {MAX_PIPED_BYTES >> 20:,} MB; read it on this machine")
    return Copy(document.name, content.read_bytes())


def _read(content: Path | Copy, given: _Input, extractor: Extractor) -> list[Outcome]:
    outcomes: list[Outcome] = Packed()
    try:
        with at_hand(content) as file:
            for result in extractor.extract_file(
                file,
                one_per_line=given.one_per_line,
                encoding=given.encoding,
                source=given.source,
                on_error=lambda error: outcomes.append(Failed(error, given.source, 0)),
            ):
                outcomes.append(result)
    except StoreError:  # no fault of this file
        raise
    except Exception as error:
        outcomes.append(given.failed(error))
    return outcomes


def _unless_lost(given: _Input, finish: Callable[[], list[Outcome]]) -> list[Outcome]:
    try:
        return finish()
    except WorkerCrashed as lost:
        return [given.failed(lost)]
