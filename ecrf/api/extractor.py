"""The face of a trained model: text and files in, results out."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO

from ecrf.api.batches import Failed, Item, Outcome, extract_stream, failed, within_limit
from ecrf.api.lines import file_items, line_items
from ecrf.datatypes import Block, Result
from ecrf.document.detect import File, open_document
from ecrf.document.text import without_terminal_codes
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.extraction.constraints import checked_block
from ecrf.extraction.model import Labeller, Model, save_model
from ecrf.version import __version__, check_version

if TYPE_CHECKING:
    from concurrent.futures import Executor

OnError = Callable[[EcrfError], object]
_WARNINGS = 10  # of one stream's bad blocks; a column with a million gaps must not give a million


class Extractor:
    """Labels blocks of one kind and builds their records. Get one from `ecrf.load` or `ecrf.train`.

    It may be pickled, and shared between threads. In the methods that read many blocks, one that fails does not stop
    the others: its error goes to `on_error`, or else becomes a warning.
    """

    def __init__(self, model: Model, informed: Labeller | None = None) -> None:
        self._model, self._labeller = model, informed or model

    def __repr__(self) -> str:
        return f"<ecrf.Extractor of {self.kind}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, (__version__, type(self)), self.__dict__

    @property
    def kind(self) -> str:
        """The kind's name."""
        return self._model.kind.name

    def extract(self, text: str | Block) -> Result:
        """Read the text as one block. An `ecrf.Block` brings its own looks and constraints."""
        return self._labeller.extract([within_limit(_as_block(text, 1))])[0]

    def extract_many(
        self, texts: Iterable[str | Block | None], *, executor: Executor | None = None, on_error: OnError | None = None
    ) -> Iterator[Result]:
        """Read each text as one block, lazily and in order. A dash for the authors repeats those of the text before.

        There is one result for each text. That of a missing or bad one has an empty record, and confidence 0.
        """
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            given = "one string" if isinstance(texts, str) else type(texts).__name__
            raise EcrfError(f"extract_many takes many texts, but got {given}: use extract or extract_text")
        return _past_failures(extract_stream(self, _items(texts), executor), on_error, self._empty)

    def extract_text(
        self,
        text: str,
        *,
        one_per_line: bool = False,
        source: str | None = None,
        executor: Executor | None = None,
        on_error: OnError | None = None,
    ) -> Iterator[Result]:
        """Find the blocks in a pasted text, such as a reference list, and read each."""
        lines = re.split(r"\r\n?|\n", without_terminal_codes(_as_text(text)).removeprefix("\ufeff"))
        items = line_items(self._model.kind, lines, source, one_per_line)
        return _past_failures(extract_stream(self, items, executor), on_error)

    def extract_file(
        self,
        file: str | os.PathLike[str] | BinaryIO,
        *,
        one_per_line: bool = False,
        encoding: str | None = None,
        source: str | None = None,
        executor: Executor | None = None,
        on_error: OnError | None = None,
    ) -> Iterator[Result]:
        """Find the blocks in a file or binary stream, of text or a PDF, and read each.

        `one_per_line` and `encoding` bear on plain text alone. A fault of the whole file is raised while iterating.
        """
        items = self._file_items(file, _source_of(file, source), one_per_line, encoding)
        return _past_failures(extract_stream(self, items, executor), on_error)

    def extract_files(
        self,
        files: Iterable[str | os.PathLike[str] | BinaryIO],
        *,
        one_per_line: bool = False,
        encoding: str | None = None,
        executor: Executor | None = None,
        isolate: bool = False,
        on_error: OnError | None = None,
    ) -> Iterator[Result]:
        """Read each file as `extract_file` does, lazily and in order. An executor is handed whole files.

        A file that fails does not stop the others either. That holds for a PDF that crashes its process too, with an
        executor of processes or with `isolate`, which starts one if need be and also limits each document's time.
        """
        from ecrf.api.files import by_file

        if isinstance(files, str) or hasattr(files, "read") or not isinstance(files, Iterable):
            raise EcrfError(f"extract_files takes many files, but got {type(files).__name__}: use extract_file")
        named = ((file, _source_of(file, None)) for file in files)
        each = by_file(self, named, one_per_line=one_per_line, encoding=encoding, executor=executor, isolate=isolate)
        return _past_failures(chain.from_iterable(each), on_error)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, which `ecrf.load` opens."""
        save_model(self._model, path)

    def _empty(self, failure: Failed) -> Result:
        return Result(
            kind=self.kind,
            text="",
            spans=(),
            record={},
            confidence=0.0,
            source=failure.source,
            number=failure.number or 0,
            definition=self._model.kind.definition,
        )

    def _file_items(self, file: File, source: str | None, one_per_line: bool, encoding: str | None) -> Iterator[Item]:
        with open_document(file, None if source == "-" else source) as document:
            if document.type is None:
                yield from file_items(self._model.kind, document, source, one_per_line, encoding)
            elif read := self._model.kind.documents.get(document.type.key):
                yield from read(document.content(), source)
            else:
                raise EcrfError(
                    f"{document.name}: this is {document.type.noun}, which the kind {self.kind} cannot read; "
                    "copy its text into a plain text file"
                )


def _blank(version: str, sort: type[Extractor]) -> Extractor:
    """Unpickling calls it before it opens the model."""
    check_version(version)
    return sort.__new__(sort)


def _source_of(file: File, source: str | None) -> str | None:
    if isinstance(file, str | os.PathLike):
        return os.fspath(file) if source is None else source
    if not hasattr(file, "read"):
        raise EcrfError(f"expected a path or a binary stream, but got {type(file).__name__}")
    return source


def _past_failures(
    outcomes: Iterable[Outcome], on_error: OnError | None, stand_in: Callable[[Failed], Result] | None = None
) -> Iterator[Result]:
    bad_blocks = 0
    for outcome in outcomes:
        if not isinstance(outcome, Failed):
            yield outcome
            continue
        bad_blocks += outcome.number is not None
        if on_error:
            on_error(outcome.error)
        elif outcome.number is None or bad_blocks <= _WARNINGS:
            warnings.warn(str(outcome.error), EcrfWarning, stacklevel=2)
        elif bad_blocks == _WARNINGS + 1:
            warnings.warn("more texts cannot be read; give on_error to learn of each", EcrfWarning, stacklevel=2)
        if stand_in:
            yield stand_in(outcome)


def _items(texts: Iterable[object]) -> Iterator[Item]:
    for place, text in enumerate(texts, 1):
        try:
            yield _as_block(text, place)
        except EcrfError as error:
            source, number = (text.source, text.number) if isinstance(text, Block) and text.source else (None, place)
            yield failed(source, number, error)


def _as_block(text: object, place: int) -> Block:
    """A block with no source is numbered by its place."""
    if not isinstance(text, Block):
        return Block(_as_text(text), None, place)
    return checked_block(replace(text, text=_as_text(text.text), number=text.number if text.source else place))


def _as_text(text: object) -> str:
    if not isinstance(text, str):
        raise EcrfError(f"expected text, but got {type(text).__name__}: decode bytes, and fill or drop missing values")
    return text
