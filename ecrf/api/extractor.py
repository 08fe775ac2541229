"""`ecrf.Extractor`: a trained model that takes texts and files, and gives results."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO, Generic

from ecrf.api.batches import check_length, check_result, complete_source, extract_stream, fail_block
from ecrf.api.files import FileProgress, Input, TextOptions, extract_files, find_items, log_file, source_of
from ecrf.api.folders import list_folder
from ecrf.api.lines import find_in_string
from ecrf.datatypes import Block, Failed, Item, Outcome, RecordT, Result, Shape
from ecrf.errors import EcrfError, EcrfWarning, InputError
from ecrf.extraction.blocks import check_block
from ecrf.extraction.model import Labeller, Model
from ecrf.extraction.model_file import save_model
from ecrf.extraction.parts import extract_parts
from ecrf.version import __version__, check_version

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.database.store import Store

OnError = Callable[[EcrfError], object]
_MAX_WARNINGS = 10  # of one stream's bad blocks; a column with a million gaps must not give a million


class Extractor(Generic[RecordT]):
    """Labels blocks of one kind and builds their records. Get one from `ecrf.load` or `ecrf.train`.

    It may be pickled, and shared between threads. In the methods that read many blocks, one that fails does not stop
    the others: its error goes to `on_error`, or else becomes a warning. Their `executor` is any
    `concurrent.futures.Executor`, or a number of processes to start, where 0 means one for each core.

    `on_error` may raise the error to end the run. Without it, only the first ten bad blocks give warnings. A fault of
    the database or of the executor is always raised. A custom executor can state its size as `num_workers`.
    """

    def __init__(self, model: Model, store: Store | None = None, tau: float | None = None) -> None:
        self._model, self._tau = model, tau
        self._labeller: Labeller = model
        if store is not None:
            from ecrf.extraction.evidence.enhanced import TAU, EnhancedModel  # It imports SQLite and the matchers.

            self._labeller = EnhancedModel(model, store, tau or TAU)

    def __repr__(self) -> str:
        return f"<ecrf.Extractor of {self.kind}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _new_if_same_version, (__version__, type(self)), self.__dict__

    @property
    def kind(self) -> str:
        """The kind's name."""
        return self._model.kind.name

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that its spans may have."""
        return self._model.kind.labels

    @property
    def shape(self) -> Shape:
        """The form of its records, which decides the formats that they can be written in."""
        return self._model.kind.shape

    def extract(self, text: str | Block) -> Result[RecordT]:
        """Read the text as one block. An `ecrf.Block` brings its own looks and constraints.

        Of a text that cites several works, the record is that of the first, and the confidence is low.
        A short form such as "ibid." has no work to repeat here: `extract_many` ties it to an earlier text.
        A header with no title and no author raises an EcrfError.
        """
        [results] = extract_parts(self._labeller, [check_length(_make_block(text, 1))])
        [result] = report_failures(complete_source(self._model.kind, results, keep_numbers=True), None)
        return check_result(self._model.kind, result)

    def extract_many(
        self,
        texts: Iterable[str | Block | None],
        *,
        executor: Executor | int | None = None,
        on_error: OnError | None = None,
    ) -> Iterator[Result[RecordT]]:
        """Read each text as one block, lazily and in order. A dash for the authors repeats those of the text before.

        There is one result for each text. That of a missing or bad one has an empty record, and confidence 0.
        """
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            given = "one string" if isinstance(texts, str) else type(texts).__name__
            raise InputError(f"extract_many takes many texts, but got {given}: use extract or extract_text")
        outcomes = extract_stream(self._labeller, _make_items(texts), executor, keep_numbers=True)
        return report_failures(outcomes, on_error, self._make_empty_result)

    def extract_text(
        self,
        text: str,
        *,
        one_per_line: bool = False,
        source: str | None = None,
        executor: Executor | int | None = None,
        on_error: OnError | None = None,
    ) -> Iterator[Result[RecordT]]:
        """Find the blocks in a pasted text, such as a reference list, and read each. Each cited work is a result.

        With `one_per_line`, each line that is not blank is one block and gives one result. `source` is the results'
        source.
        """
        items = find_in_string(self._model.kind, _check_text(text), source, one_per_line)
        return report_failures(extract_stream(self._labeller, items, executor), on_error)

    def extract_file(
        self,
        file: str | os.PathLike[str] | BinaryIO,
        *,
        one_per_line: bool = False,
        encoding: str | None = None,
        source: str | None = None,
        executor: Executor | int | None = None,
        on_error: OnError | None = None,
    ) -> Iterator[Result[RecordT]]:
        """Find the blocks in a file or binary stream, of text, a PDF, a manuscript or a saved page, and read each.

        A file of corrected XML or JSON Lines keeps its labels, and its records are built from them.
        `one_per_line` bears on plain text alone. A fault of the whole file is raised while iterating.

        `encoding` is that of a text or a web page, and is detected by default. `source` is the results' source, in
        place of the file's own name.
        """
        name = source_of(file, source)
        items = find_items(self._model.kind, file, name, TextOptions(one_per_line, encoding))
        return report_failures(log_file(name, extract_stream(self._labeller, items, executor)), on_error)

    def extract_files(
        self,
        files: Iterable[Input],
        *,
        one_per_line: bool = False,
        encoding: str | None = None,
        executor: Executor | int | None = None,
        isolate: bool = False,
        on_error: OnError | None = None,
        progress: FileProgress | None = None,
    ) -> Iterator[Result[RecordT]]:
        """Read each file as `extract_file` does, lazily and in order. An executor is handed whole files.

        A folder stands for the files that `find_files` lists, an `io.StringIO` is a pasted text, and a pair
        (stream, name) names a stream. After each file, `progress` is told how many are done and how many of
        those failed.

        A file that fails does not stop the others. That holds for a PDF that crashes its process too, with an executor
        of processes or with `isolate`, which starts one if need be and also limits each document's time.
        """
        if isinstance(files, str) or hasattr(files, "read") or not isinstance(files, Iterable):
            raise InputError(
                f"extract_files takes many files, but got {type(files).__name__}: use extract_file, or a list"
            )
        outcomes = extract_files(
            self._labeller, files, TextOptions(one_per_line, encoding), executor, isolate, progress
        )
        return report_failures(outcomes, on_error)

    def find_files(
        self,
        folder: str | os.PathLike[str],
        *,
        skip: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] = (),
        on_error: OnError | None = None,
    ) -> list[str]:
        """List the files under a folder that this kind can read, in order of name, without those in `skip`.

        Hidden files are passed over. Files of other types are left out with a warning. `on_error` is given the error of
        a folder that cannot be listed.
        """
        skip = [skip] if isinstance(skip, str | os.PathLike) else skip
        paths, errors = list_folder(os.fspath(folder), self._model.kind, skip)
        list(report_failures(map(Failed, errors), on_error))
        return paths

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, which `ecrf.load` opens."""
        save_model(self._model, path)

    def _make_empty_result(self, failure: Failed) -> Result:
        return Result(
            kind=self.kind,
            text="",
            spans=(),
            record={},
            confidence=0.0,
            source=failure.source,
            number=failure.number or 0,
            shape=self.shape,
            definition=self._model.kind.definition,
        )


def report_failures(
    outcomes: Iterable[Outcome], on_error: OnError | None, placeholder: Callable[[Failed], Result] | None = None
) -> Iterator[Result]:
    """Yield the results, and pass each failure to `on_error` or warn of it. `placeholder` makes a result for one."""
    bad_blocks = 0
    for outcome in outcomes:
        if not isinstance(outcome, Failed):
            yield outcome
            continue
        bad_blocks += outcome.number is not None
        if on_error:
            on_error(outcome.error)
        elif outcome.number is None or bad_blocks <= _MAX_WARNINGS:
            warnings.warn(str(outcome.error), EcrfWarning, stacklevel=2)
        elif bad_blocks == _MAX_WARNINGS + 1:
            warnings.warn("more texts cannot be read; give on_error to learn of each", EcrfWarning, stacklevel=2)
        if placeholder:
            yield placeholder(outcome)


def _new_if_same_version(version: str, cls: type[Extractor]) -> Extractor:
    """Start to unpickle an extractor. The version is checked before its model is opened."""
    check_version(version)
    return cls.__new__(cls)


def _make_items(texts: Iterable[object]) -> Iterator[Item]:
    for position, text in enumerate(texts, 1):
        try:
            yield _make_block(text, position)
        except EcrfError as error:
            source, number = (text.source, text.number) if isinstance(text, Block) and text.source else (None, position)
            yield fail_block(source, number, error)


def _make_block(text: object, position: int) -> Block:
    """Check what the caller gave as one block. A block with no source is numbered by its position."""
    if not isinstance(text, Block):
        return Block(_check_text(text), None, position)
    return check_block(replace(text, text=_check_text(text.text), number=text.number if text.source else position))


def _check_text(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"expected text, but got {type(text).__name__}: decode bytes, and fill or drop missing values")
    return text
