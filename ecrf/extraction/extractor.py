"""The face of a trained model: text and files in, results out."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from ecrf.document.block import Block
from ecrf.document.sorts import File, opened
from ecrf.document.text import read_lines, without_terminal_codes
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.extraction.batches import extract_on, extract_serially
from ecrf.extraction.given import checked_block
from ecrf.extraction.kind import Kind
from ecrf.extraction.model import Labeller, Model, save_model
from ecrf.limits import MAX_BLOCK_CHARACTERS
from ecrf.results import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Extractor:
    """Labels blocks of one kind and builds their records. Get one from `ecrf.load` or `ecrf.train`.

    It may be pickled, and shared between threads.
    """

    def __init__(self, model: Model, informed: Labeller | None = None) -> None:
        self._model, self._labeller = model, informed or model

    def __repr__(self) -> str:
        return f"<ecrf.Extractor of {self.kind}>"

    @property
    def kind(self) -> str:
        """The kind's name."""
        return self._model.kind.name

    def extract(self, text: str | Block) -> Result:
        """Read the text as one block. An `ecrf.Block` brings its own looks and constraints."""
        return self._labeller.extract([_within_limit(_as_block(text, 1))])[0]

    def extract_many(self, texts: Iterable[str | Block], *, executor: Executor | None = None) -> Iterator[Result]:
        """Read each text as one block, lazily and in order. A dash for the authors repeats those of the text before."""
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            given = "one string" if isinstance(texts, str) else type(texts).__name__
            raise EcrfError(f"extract_many takes many texts, but got {given}: use extract or extract_text")
        return self._results((_as_block(text, number) for number, text in enumerate(texts, 1)), executor)

    def extract_text(
        self, text: str, *, one_per_line: bool = False, source: str | None = None, executor: Executor | None = None
    ) -> Iterator[Result]:
        """Find the blocks in a pasted text, such as a reference list, and read each."""
        lines = re.split(r"\r\n?|\n", without_terminal_codes(_as_text(text)).removeprefix("\ufeff"))
        return self._results(self._blocks(lines, source, one_per_line), executor)

    def extract_file(
        self,
        file: str | os.PathLike[str] | BinaryIO,
        *,
        one_per_line: bool = False,
        encoding: str | None = None,
        source: str | None = None,
        executor: Executor | None = None,
    ) -> Iterator[Result]:
        """Find the blocks in a file or binary stream, of text or a PDF, and read each.

        `one_per_line` and `encoding` bear on plain text alone. Faults are raised while iterating.
        """
        return self._results(self._file_blocks(file, _source_of(file, source), one_per_line, encoding), executor)

    def extract_files(
        self,
        files: Iterable[str | os.PathLike[str] | BinaryIO],
        *,
        one_per_line: bool = False,
        encoding: str | None = None,
        executor: Executor | None = None,
        isolate: bool = False,
        on_error: Callable[[EcrfError], object] | None = None,
    ) -> Iterator[Result]:
        """Read each file as `extract_file` does, lazily and in order. An executor is handed whole files.

        A file's error goes to `on_error`, or else becomes a warning, and the others are still read. That holds for a
        PDF that crashes its process too, with an executor of processes or with `isolate`, which starts one.
        """
        from ecrf.extraction.files import by_file

        if isinstance(files, str) or hasattr(files, "read") or not isinstance(files, Iterable):
            raise EcrfError(f"extract_files takes many files, but got {type(files).__name__}: use extract_file")
        named = ((file, _source_of(file, None)) for file in files)
        each = by_file(self, named, one_per_line=one_per_line, encoding=encoding, executor=executor, isolate=isolate)
        return _past_errors(each, on_error or _warn)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, which `ecrf.load` opens."""
        save_model(self._model, path)

    def _results(self, blocks: Iterable[Block], executor: Executor | None) -> Iterator[Result]:
        blocks = map(_within_limit, blocks)
        labeller = self._labeller
        results = extract_on(executor, labeller, blocks) if executor else extract_serially(labeller, blocks)
        return _carried_over(self._model.kind, results)

    def _file_blocks(self, file: File, source: str | None, one_per_line: bool, encoding: str | None) -> Iterator[Block]:
        with opened(file, None if source == "-" else source) as document:
            if document.sort is None:
                lines = read_lines(document.stream, encoding=encoding, name=document.name)
                yield from self._blocks(lines, source, one_per_line)
            elif read := self._model.kind.documents.get(document.sort.key):
                yield from read(document.content(), source)
            else:
                raise EcrfError(
                    f"{document.name}: this is {document.sort.noun}, which the kind {self.kind} cannot read; "
                    "copy its text into a plain text file"
                )

    def _blocks(self, lines: Iterable[str], source: str | None, one_per_line: bool) -> Iterator[Block]:
        if not one_per_line:
            return self._model.kind.find_blocks(lines, source)
        return (Block(text, source, number) for number, text in enumerate(filter(None, map(str.strip, lines)), 1))


def _source_of(file: File, source: str | None) -> str | None:
    if isinstance(file, str | os.PathLike):
        return os.fspath(file) if source is None else source
    if not hasattr(file, "read"):
        raise EcrfError(f"expected a path or a binary stream, but got {type(file).__name__}")
    return source


def _past_errors(each: Iterable[Iterator[Result]], on_error: Callable[[EcrfError], object]) -> Iterator[Result]:
    for results in each:
        try:
            yield from results
        except EcrfError as error:
            on_error(error)


def _warn(error: EcrfError) -> None:
    warnings.warn(str(error), EcrfWarning, stacklevel=3)


def _as_block(text: object, place: int) -> Block:
    """A block with no source is numbered by its place."""
    if not isinstance(text, Block):
        return Block(_as_text(text), None, place)
    return checked_block(replace(text, text=_as_text(text.text), number=text.number if text.source else place))


def _as_text(text: object) -> str:
    if not isinstance(text, str):
        raise EcrfError(f"expected text, but got {type(text).__name__}: decode bytes, and leave out missing values")
    return text


def _within_limit(block: Block) -> Block:
    if len(block.text) > MAX_BLOCK_CHARACTERS:
        raise EcrfError(
            f"{block.source or 'the input'}: block {block.number} has {len(block.text):,} characters, and the limit "
            f"is {MAX_BLOCK_CHARACTERS:,}: give each object on a line of its own"
        )
    return block


def _carried_over(kind: Kind, results: Iterator[Result]) -> Iterator[Result]:
    previous = None
    for result in results:
        if kind.carry_over and previous and previous.source == result.source:
            record = kind.carry_over(result.record, result.text, result.spans, previous.record)
            if record is not result.record:
                result = replace(result, record=record)
        previous = result
        yield result
