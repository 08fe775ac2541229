"""The inputs of `ecrf extract`: texts, files, folders and standard input, as the library takes them."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO

from ecrf.api.folders import file_type_by_name
from ecrf.cli.messages import report, say
from ecrf.errors import InputError

if TYPE_CHECKING:
    from ecrf.api.extractor import Extractor
    from ecrf.api.files import Input

STANDARD_INPUT = "-"


class Inputs:
    """One run's inputs, and how they have fared. Each error is printed as it comes."""

    def __init__(self, extractor: Extractor, texts: Iterable[str], paths: Iterable[str], skip: list[str]) -> None:
        """Folders are listed at once, without the files in `skip`."""
        self.has_errors = False
        self.done = self.failed = 0
        self.texts: list[str] = []
        self.files: list[str] = []
        for text in texts:
            if text.strip():
                self.texts.append(text)
            else:
                self.report_error("--text is empty; give the text to read")
        for path in paths:
            if path != STANDARD_INPUT and os.path.isdir(path):
                self.files += extractor.find_files(path, skip=skip, on_error=self.report_error)
            elif _looks_like_a_reference(path):
                self.report_error(
                    f"{path}: no such file; check the path or, if this is a reference, put --text before it"
                )
            else:
                self.files.append(path)

    def __len__(self) -> int:
        return len(self.texts) + len(self.files)

    @property
    def any_exists(self) -> bool:
        return bool(self.texts) or any(file == STANDARD_INPUT or os.path.exists(file) for file in self.files)

    @property
    def any_succeeded(self) -> bool:
        return self.done > self.failed

    def open(self) -> Iterable[Input]:
        """Yield each input. Standard input is opened only when its turn comes."""
        yield from map(io.StringIO, self.texts)
        yield from ((_open_standard_input(), file) if file == STANDARD_INPUT else file for file in self.files)

    def report_error(self, error: object) -> None:
        self.has_errors = True
        report("error", error)


def _looks_like_a_reference(path: str) -> bool:
    return ". " in path and len(path.split()) > 4 and not os.path.lexists(path) and not file_type_by_name(path)


class _ClosedInput(io.BytesIO):
    """A standard input that is closed. It fails in its turn, as any other input does."""

    def read(self, size: int | None = None, /) -> bytes:
        raise InputError("standard input is closed; name a file, or give --text")


def _open_standard_input() -> BinaryIO:
    if not sys.stdin:
        return _ClosedInput()
    if not sys.stdin.isatty():
        return sys.stdin.buffer
    say(f"Paste the text, then press {'Ctrl-Z and Enter' if os.name == 'nt' else 'Ctrl-D'} on a new line.")
    return io.BytesIO(sys.stdin.buffer.read())  # a terminal signals its end only once
