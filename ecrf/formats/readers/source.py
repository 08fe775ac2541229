"""The text of a library's file, which can be streamed more than once: a parent entry may follow its children."""

import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import BinaryIO

from ecrf.datatypes import Record
from ecrf.document.compressed import unpacked
from ecrf.document.text import decoded_chunks, reading
from ecrf.document.unsupported import SAVE_AS_LIBRARY
from ecrf.errors import EcrfError
from ecrf.formats.readers.entries import Damage, Entry
from ecrf.limits import MAX_ENTRY_CHARACTERS

_LONGEST_START = 200  # of an entry, as `blocks` looks for it


@dataclass(frozen=True, slots=True)
class Source:
    """An open file. Each method that streams it starts from the top, so only one may be in use at a time."""

    name: str
    file: BinaryIO
    encoding: str | None = None

    def chunks(self) -> Iterator[str]:
        """The text in pieces of any length, with "\\n" for every line end."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        with reading(self.name):
            for text, last in decoded_chunks(unpacked(self.file, self.name), self.encoding, self.name, SAVE_AS_LIBRARY):
                yield newlines.decode(text, last).replace("\ufeff", "")  # not only the first: files get concatenated

    def lines(self) -> Iterator[str]:
        """The lines, without their ends."""
        unfinished, count = "", 0
        for chunk in self.chunks():
            lines = chunk.split("\n")
            lines[0] = unfinished + lines[0]
            self.check_length(len(lines[0]), count + 1)
            unfinished = lines.pop()
            count += len(lines)
            yield from lines
        if unfinished:
            yield unfinished

    def blocks(self, start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
        """(first line, text) for the whole text, cut before each match of `start`."""
        text, line = "", 1
        for chunk in self.chunks():
            searched, cut = max(1, len(text) - _LONGEST_START), 0
            text += chunk
            for match in start.finditer(text, searched):
                block, cut = text[cut : match.start()], match.start()
                yield line, block
                line += block.count("\n")
            text = text[cut:]
            self.check_length(len(text), line)
        yield line, text

    def check_length(self, length: int, line: int) -> None:
        if length > MAX_ENTRY_CHARACTERS:
            raise EcrfError(
                f"{self.name}:{line}: an entry is longer than {MAX_ENTRY_CHARACTERS:,} characters; "
                "check that the file is a library, and shorten the entry"
            )

    def damage(self, line: int, problem: str) -> Damage:
        return Damage(f"{self.name}:{line}: {problem}")

    def entry(self, own_id: str, number: int, record: Record, line: int) -> Entry | Damage:
        if len(record) > ("type" in record):
            return Entry(own_id or str(number), record, line)
        return self.damage(line, "the entry has no values; fill it in or remove it")


def is_fence(line: str) -> bool:
    """Whether `line` opens or closes a block of code in Markdown, from which the library was copied."""
    return line.startswith("```") and (line[3:].strip() or "text").isalpha()


@contextmanager
def opened(path: str | os.PathLike[str], encoding: str | None) -> Iterator[Source]:
    name = os.fspath(path)
    with ExitStack() as stack:
        with reading(name):
            file: BinaryIO = stack.enter_context(open(path, "rb"))
            if not file.seekable():  # a pipe
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
        yield Source(name, file, encoding)
