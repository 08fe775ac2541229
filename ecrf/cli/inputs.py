"""The inputs of `ecrf extract`, read one after another so that a bad one does not stop the rest."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, BinaryIO

from ecrf.api.batches import Failed, Outcome
from ecrf.cli.messages import report, say, status_line
from ecrf.document.detect import FILE_TYPES, folders_beside, is_hidden, may_be_text
from ecrf.errors import EcrfError, StoreError
from ecrf.formats.writers.table import format_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.api.database import Database
    from ecrf.api.extractor import Extractor
    from ecrf.api.ingest import Saving
    from ecrf.datatypes import Result

STANDARD_INPUT = "-"
_SAVED_TOGETHER = 100  # well under a batch of labelling, so that each batch is helped by nearly all before it


@dataclass(kw_only=True)
class Reading:
    """One run's options, and the count of inputs that were read to their end or failed."""

    one_per_line: bool
    encoding: str | None
    saving_to: Database | None = None
    saving: Saving | None = None
    shows_progress: bool = False
    done: int = 0
    failed: int = 0

    def files(
        self, paths: Iterable[str], sorts: Collection[str], output: str | None, database: str | None
    ) -> Iterator[str]:
        """The paths, with each folder replaced by its texts and documents of these sorts, less what this run writes."""
        nouns = ["plain text", *(sort.noun for sort in FILE_TYPES if sort.key in sorts)]
        own = {os.path.realpath(output)} if output else set()
        stored = {os.path.realpath(database) + ending for ending in ("", "-wal", "-shm")} if database else set()
        for path in paths:
            if path == STANDARD_INPUT or not os.path.isdir(path):
                yield path
                continue
            failed = self.failed
            wanted: list[str] = []
            skipped: list[str] = []
            for file in self._walk(path):
                if stored and os.path.realpath(file) in stored:
                    continue
                sort = next((sort.key for sort in FILE_TYPES if file.lower().endswith(sort.extensions)), None)
                if sort is None and _is_plain(file):
                    wanted.append(file)
                elif os.path.realpath(file) not in own:
                    (wanted if sort in sorts else skipped).append(file)
            if skipped:
                others = f" and {len(skipped) - 1} more" if skipped[1:] else ""
                report(
                    "warning",
                    f"{skipped[0]}{others}: left out, as not {' or '.join(nouns)}; name a file to have it read",
                )
            if not wanted and self.failed == failed:
                self._fail(f"{path}: the folder holds no file that is {' or '.join(nouns)}; check the path")
            yield from wanted

    def results(
        self, extractor: Extractor, texts: Iterable[str], files: Sequence[str], executor: Executor | None
    ) -> Generator[Result]:
        for text in texts:
            yield from self._saved(self._counted(self._of_text(self.saving.guided if self.saving else extractor, text)))
        each = self._by_file(extractor, files, executor)
        with status_line(self.shows_progress) as show, closing(each):
            count = 0
            for number, (file, results) in enumerate(zip(files, each, strict=True), 1):
                for result in self._saved(self._counted(_explained(file, results))):
                    count += 1
                    show(number - 1, len(files), count)
                    yield result
                show(number, len(files), count)

    def _of_text(self, extractor: Extractor, text: str) -> Iterator[Outcome]:
        errors: list[EcrfError] = []
        try:
            if not text.strip():
                raise EcrfError("--text is empty; give the text to read")
            yield from extractor.extract_text(text, one_per_line=self.one_per_line, on_error=errors.append)
        except StoreError:
            raise
        except EcrfError as error:
            errors.append(error)
        yield from (Failed(error, None, 0) for error in errors)

    def _by_file(
        self, extractor: Extractor, files: Sequence[str], executor: Executor | None
    ) -> Generator[Iterator[Outcome]]:
        """Even with one job, PDFs are read in a process apart, so that a crash or a hang costs one file."""
        if not files:
            return
        from ecrf.api.files import by_file

        named = ((_standard_input() if file == STANDARD_INPUT else file, file) for file in files)
        yield from by_file(
            extractor,
            named,
            one_per_line=self.one_per_line,
            encoding=self.encoding,
            executor=executor,
            isolate=True,
            saving=self.saving,
        )

    def _counted(self, outcomes: Iterator[Outcome]) -> Iterator[Result]:
        """An input is done if it was read to its end, unless all of its blocks failed."""
        failed, is_cut_short, has_results = self.failed, False, False
        for outcome in outcomes:
            if isinstance(outcome, Failed):
                self._fail(str(outcome.error))
                is_cut_short |= outcome.number is None
            else:
                has_results = True
                yield outcome
        self.done += not is_cut_short and (has_results or self.failed == failed)

    def _saved(self, results: Iterator[Result]) -> Iterator[Result]:
        if self.saving_to is None or self.saving is None:
            yield from results
            return
        listed_by = None
        while batch := list(islice(results, _SAVED_TOGETHER)):
            if batch[0].kind in self.saving.own_kinds.values():
                listed_by = batch.pop(0)
            for result, id_ in zip(batch, self.saving_to.add_many(batch, listed_by=listed_by), strict=True):
                yield replace(result, object=id_, evidence=result.evidence or ())

    def _walk(self, top: str) -> Iterator[str]:
        """In order of name, without hidden files or what a browser saves beside a page.

        Links to folders are not followed, as they may form a loop.
        """

        def unreadable(error: OSError) -> None:
            self._fail(f"{error.filename}: cannot list the folder ({error.strerror}); make it readable")

        for folder, folders, names in os.walk(top, onerror=unreadable):
            beside = folders_beside(names)
            folders[:] = sorted(name for name in folders if not is_hidden(name) and name not in beside)
            paths = (os.path.join(folder, name) for name in sorted(names) if not is_hidden(name))
            # Opening a named pipe would wait for ever. A broken link stays, to be reported.
            yield from (path for path in paths if os.path.isfile(path) or not os.path.exists(path))

    def _fail(self, message: str) -> None:
        self.failed += 1
        report("error", message)


def _explained(file: str, outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
    named_document = any(file.lower().endswith(sort.extensions) for sort in FILE_TYPES)
    if ". " in file and len(file.split()) > 4 and not os.path.lexists(file) and not named_document:
        message = f"{file}: no such file; check the path or, if this is a reference, put --text before it"
        return iter([Failed(EcrfError(message))])
    first = list(islice(outcomes, 1))
    is_refused = first and isinstance(first[0], Failed) and first[0].number is None  # and so needs no warning
    if not is_refused and not named_document and not _is_plain(file) and os.path.isfile(file):
        report("warning", f"{file}: read as plain text, markup and all; give the references as they are printed")
    return chain(first, outcomes)


def _is_plain(path: str) -> bool:
    return format_of(path) in (None, "text") and may_be_text(path)


class _Closed(io.BytesIO):
    """It fails in its turn, as any other input does."""

    def read(self, size: int | None = None, /) -> bytes:
        raise EcrfError("standard input is closed; name a file, or give --text")


def _standard_input() -> BinaryIO:
    if not sys.stdin:
        return _Closed()
    if not sys.stdin.isatty():
        return sys.stdin.buffer
    say(f"Paste the text, then press {'Ctrl-Z and Enter' if os.name == 'nt' else 'Ctrl-D'} on a new line.")
    return io.BytesIO(sys.stdin.buffer.read())  # a terminal signals its end only once
