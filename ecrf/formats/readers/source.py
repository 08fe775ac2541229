"""What a reader takes, which is a `Source`, and what it yields, which is an `Entry` or a `Damage`."""

import io
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any, BinaryIO, TypeVar

from ecrf.datatypes import Record
from ecrf.document.compressed import open_unpacked
from ecrf.document.text import CHUNK_BYTES, decode_chunks, translate_read_errors
from ecrf.document.unsupported import SAVE_AS_LIBRARY
from ecrf.errors import EcrfError, InputError, LimitError
from ecrf.formats.items import mark_cut_lists
from ecrf.limits import MAX_ENTRY_CHARACTERS
from ecrf.object_types import Original

LibraryFile = str | os.PathLike[str] | tuple[BinaryIO, str]  # a path, or a binary stream and its name
_Built = TypeVar("_Built")

_LONGEST_START = 200  # characters that a match in `Source.split` may have, so that one across two chunks is found
_ZIP_SIGNATURE = b"PK\x03\x04"
_XML_DECLARATION = rb"""\s*+<\?xml\s[^>]{0,80}?encoding\s*+=\s*+["']([\w.:-]{1,40})"""


@dataclass(slots=True)
class Entry:
    """One work in a library. Its record is a CSL-JSON item with no `id` and no empty value."""

    id: str  # the id that the file gives, or else the entry's number in the file, from 1
    record: Record
    line: int
    original: Original

    def __reduce__(self) -> tuple[Any, ...]:  # several times as fast as what a dataclass is given
        return Entry, (self.id, self.record, self.line, self.original)


@dataclass(frozen=True, slots=True)
class Damage:
    """The report of an entry that could not be read."""

    message: str  # "FILE:LINE: cause; remedy"
    is_past_limit: bool = False

    def make_error(self) -> EcrfError:
        return (LimitError if self.is_past_limit else InputError)(self.message)


class PastLimit(str):
    """The problem of an entry that is not malformed, but too large or too deeply nested."""

    __slots__ = ()


Part = tuple[Any, ...] | Damage  # what was cut out of a file for one entry: the arguments from which it is built
Builder = Callable[["Source", Callable[..., Iterable[Any]], Iterable[Part]], Iterator[Any]]


def build_parts(
    source: "Source", build: Callable[..., Iterable[_Built]], parts: Iterable[Part]
) -> Iterator[_Built | Damage]:
    """Build the parts one by one, in this thread. This is the usual `Builder`."""
    for part in parts:
        if isinstance(part, Damage):
            yield part
        else:
            yield from build(source, *part)


@dataclass(frozen=True, slots=True)
class Source:
    """The open file of a library, whose text can be streamed any number of times.

    Some formats need two passes, because a parent entry may follow its children. Each streaming method starts from the
    top of the file, so only one may be in use at a time.
    """

    name: str
    file: BinaryIO
    encoding: str | None = None
    companions: Iterable["Source"] = ()  # the other files of the import that have this format
    builder: Builder = build_parts

    def chunks(self) -> Iterator[str]:
        """Yield the text in pieces of any length, with a line feed for every line end."""
        after_return = False
        with translate_read_errors(self.name):
            for chunk, _ in decode_chunks(
                open_unpacked(self.file, self.name), self.encoding, self.name, SAVE_AS_LIBRARY
            ):
                text = chunk.removeprefix("\n") if after_return else chunk
                after_return = chunk.endswith("\r") if chunk else after_return
                if "\r" in text:  # Splitting at one character is much faster than replacing two.
                    first, *others = text.split("\r")
                    text = "\n".join([first, *map(str.removeprefix, others, repeat("\n"))])
                yield text.replace("\ufeff", "")  # joined files have several such marks

    def lines(self) -> Iterator[str]:
        """Yield the lines, without their ends."""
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

    def split(self, start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
        """Cut the text before each match of `start`, and yield (first line number, text) for each section."""
        text, line = "", 1
        for chunk in self.chunks():
            searched, cut = max(1, len(text) - _LONGEST_START), 0
            text += chunk
            for match in start.finditer(text, searched):
                section, cut = text[cut : match.start()], match.start()
                yield line, section
                line += section.count("\n")
            text = text[cut:]
            self.check_length(len(text), line)
        yield line, text

    def build(self, build: Callable[..., Iterable[_Built]], parts: Iterable[Part]) -> Iterator[_Built | Damage]:
        """Yield, in order, what `build(source, *part)` yields for each part. A `Damage` is passed on.

        The builder may read many parts ahead, and build them in other processes. So `build` must be pure, it and the
        parts must be fit to pickle, and it must not read from its source.
        """
        return self.builder(self, build, parts)

    def build_originals(
        self, build: Callable[[Original], Record], parts: Iterable[tuple[int, int, Original] | Damage]
    ) -> Iterator[Entry | Damage]:
        """Call `build` in that way, for parts that are an entry's number, line and original."""
        return self.build(partial(_build_original, build), parts)

    def check_length(self, length: int, line: int) -> None:
        """Raise EcrfError if the entry at `line` is too long to hold in memory."""
        if length > MAX_ENTRY_CHARACTERS:
            raise LimitError(
                f"{self.name}:{line}: an entry is longer than {MAX_ENTRY_CHARACTERS:,} characters; "
                "check that the file is a library, and shorten the entry"
            )

    def make_damage(self, line: int, problem: str) -> Damage:
        return Damage(f"{self.name}:{line}: {problem}", isinstance(problem, PastLimit))

    def make_entry(self, entry_id: str, number: int, record: Record, line: int, original: Original) -> Entry | Damage:
        """Return the file's `number`th entry, or a `Damage` if its record holds no more than a type."""
        if len(record) > ("type" in record):
            return Entry(entry_id or str(number), mark_cut_lists(record), line, original)
        return self.make_damage(line, "the entry has no values; fill it in or remove it")


def _build_original(
    build: Callable[[Original], Record], source: Source, number: int, line: int, original: Original
) -> list[Entry | Damage]:
    return [source.make_entry(original.key, number, build(original), line, original)]


def is_workbook(source: Source) -> bool:
    """Whether the file is a zip archive with a workbook's folder, or a broken one with a workbook's extension."""
    source.file.seek(0)
    if source.file.read(4) != _ZIP_SIGNATURE:
        return False
    import zipfile  # slow to import

    try:
        return any(name.startswith("xl/") for name in zipfile.ZipFile(source.file).namelist())
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        return source.name.lower().endswith((".xlsx", ".xlsm"))


def is_code_fence(line: str) -> bool:
    """Whether `line` is a Markdown code fence, which may have been copied along with the library."""
    return line.startswith("```") and (line[3:].strip() or "text").isalpha()


def name_library(given: LibraryFile) -> str:
    """Return a library's path, or the name that its stream was given. Anything else is refused."""
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    match given:
        case (stream, str(name)) if name and hasattr(stream, "read") and not isinstance(stream, io.TextIOBase):
            return name
    raise InputError(f"expected the path of a library, or a binary stream and its name, but got {type(given).__name__}")


def is_seekable(stream: BinaryIO) -> bool:
    """Whether a stream can be read more than once. It may have no method but `read`."""
    return hasattr(stream, "seekable") and stream.seekable()


@contextmanager
def open_source(given: LibraryFile, encoding: str | None) -> Iterator[Source]:
    """Open a library's file. A stream is read from its start, and left open.

    A pipe is copied to a temporary file, so that it can be read more than once.
    """
    name = name_library(given)
    with ExitStack() as stack:
        with translate_read_errors(name):
            file = stack.enter_context(open(given, "rb")) if isinstance(given, str | os.PathLike) else given[0]
            if not is_seekable(file):
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
            encoding = encoding or _find_declared_encoding(file, name)
        yield Source(name, file, encoding)


def _find_declared_encoding(file: BinaryIO, name: str) -> str | None:
    """Return the encoding that an XML declaration names, or None if there is none or it is plainly out of date.

    An editor that saves a file in Unicode leaves its declaration as it was.
    """
    head = open_unpacked(file, name).read(CHUNK_BYTES)
    if not (match := re.match(_XML_DECLARATION, head)):
        return None
    declared = match[1].decode().lower()
    is_utf8 = not head.isascii() and "\ufffd" not in head.decode(errors="replace")[:-1]
    if is_utf8 or declared.startswith(("utf", "ucs", "unicode", "us-ascii", "ascii")):
        return None
    try:
        "".encode(declared)
    except (LookupError, UnicodeError):
        raise InputError(f"{name}: it declares the unknown encoding {declared!r}; give --encoding") from None
    return "cp1252" if declared in ("iso-8859-1", "latin1") else declared  # as Windows programs mean it
