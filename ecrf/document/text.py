"""Reading plain text files as a stream of lines, in bounded memory."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from ecrf.document.decoding import make_decoder
from ecrf.document.unsupported import SAVE_AS_TEXT, refuse_binary, refuse_tagged
from ecrf.errors import EcrfError, InputError, LimitError
from ecrf.limits import MAX_BLOCK_CHARACTERS

CHUNK_BYTES = 1 << 16
LONG_LINE_MESSAGE = f"the line is longer than {MAX_BLOCK_CHARACTERS:,} characters; break it into shorter lines"
_MAX_STRAY_NULS = 2  # in a chunk
# Text copied from a PDF has a few control characters; in binary data they are about one byte in ten.
_CONTROL_CHARACTERS = r"[\x01-\x08\x0e-\x1a\x1c-\x1f]"
# ANSI escapes: control sequences (colours, erasing), the choice of character set, and the two ends of a link.
_TERMINAL_CODES = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\(B|\]8;[^\x07\x1b\r\n]*+(?:\x07|\x1b\\))"


def read_lines(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    encoding: str | None = None,
    name: str | None = None,
    too_long: str | None = None,
) -> Iterator[str]:
    """Yield the lines of a file or binary stream, without line ends or terminal codes. A stream is left open.

    Without `encoding`, it is detected. `name` is what messages call the source; by default, its path. A line longer
    than `MAX_BLOCK_CHARACTERS` is an error, unless `too_long` gives a string to yield in its place.
    """
    if isinstance(source, str | os.PathLike):
        name = name or os.fspath(source)
        with translate_read_errors(name), open(source, "rb") as stream:
            yield from _read_stream_lines(stream, encoding, name, too_long)
    else:
        name = name or str(getattr(source, "name", "the input"))
        with translate_read_errors(name):
            yield from _read_stream_lines(source, encoding, name, too_long)


@contextmanager
def translate_read_errors(name: str) -> Iterator[None]:
    """Turn an `OSError` raised inside the `with` block into a one-line `EcrfError` about the file called `name`."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name}: no such file; check the path") from None
    except IsADirectoryError:
        raise InputError(f"{name}: this is a folder; name a file in it") from None
    except PermissionError:
        raise InputError(f"{name}: permission denied; make the file readable") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror or error}); check the file") from None


def strip_terminal_codes(text: str) -> str:
    """Remove terminal escape codes, which the saved output of a program such as `grep --color` contains."""
    return re.sub(_TERMINAL_CODES, "", text)


def _read_stream_lines(stream: BinaryIO, encoding: str | None, name: str, too_long: str | None) -> Iterator[str]:
    """Decode a stream chunk by chunk and yield its lines. Refuse one that is binary, empty or a bibliography file."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished, line_count = "", 0  # `unfinished` is the start of a line that continues in the next chunk
    all_blank = True  # nothing but white space has been read so far
    skipping = False  # the rest of an overlong line is being discarded
    for text, is_last in decode_chunks(stream, encoding, name, SAVE_AS_TEXT):
        if "\0" in text and "\0" in (text := text.replace("\0", "", _MAX_STRAY_NULS)):
            raise _not_text_error(name)
        if all_blank and len(re.findall(_CONTROL_CHARACTERS, text)) > 2 + len(text) // 20:
            raise _not_text_error(name)
        if all_blank:
            refuse_tagged(text, name)
        all_blank = all_blank and not text.strip().strip("\ufeff")
        lines = (unfinished + newlines.decode(text, is_last)).split("\n")
        if skipping or len(lines[0]) > MAX_BLOCK_CHARACTERS:  # later lines cannot be longer than a chunk
            if too_long is None:
                raise LimitError(f"{name}:{line_count + 1}: {LONG_LINE_MESSAGE}")
            lines[0], skipping = too_long, len(lines) == 1
        unfinished = lines.pop()
        line_count += len(lines)
        for line in strip_terminal_codes("\n".join(lines)).split("\n") if lines else ():  # no code spans a line break
            yield line.removeprefix("\ufeff")  # a BOM may start any line of joined files
    if all_blank:
        raise InputError(f"{name}: there is no text in it; check that it was saved")
    if unfinished:
        yield strip_terminal_codes(unfinished).removeprefix("\ufeff")


def decode_chunks(stream: BinaryIO, encoding: str | None, name: str, remedy: str) -> Iterator[tuple[str, bool]]:
    """Decode a binary stream chunk by chunk, yielding (text, whether it is the last chunk).

    Without `encoding`, it is detected. `remedy` is the advice to give if the file turns out to be in a binary format,
    such as a word processor's.
    """
    chunk = stream.read(CHUNK_BYTES)
    if isinstance(chunk, str):
        raise InputError(f"{name}: the stream gives text, not bytes; open it in binary mode")
    decoder = make_decoder(chunk, encoding, name)
    refuse_binary(chunk, name, remedy)
    while chunk:
        yield decoder.decode(chunk), False
        chunk = stream.read(CHUNK_BYTES)
    yield decoder.decode(b"", True), True


def _not_text_error(name: str) -> EcrfError:
    return InputError(
        f"{name}: this is binary data, or text in an unusual encoding; "
        "give a plain text file, or name its encoding with --encoding"
    )
