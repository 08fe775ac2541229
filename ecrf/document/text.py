"""Plain text files, read as a stream of lines."""

import codecs
import io
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from ecrf.document.unsupported import SAVE_AS_TEXT, refuse_binary, refuse_tagged
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.limits import MAX_BLOCK_CHARACTERS

CHUNK_BYTES = 1 << 16
LONG_LINE = f"the line is longer than {MAX_BLOCK_CHARACTERS:,} characters; break it into shorter lines"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # strictest first: nearly any bytes are valid Windows-1252
# Text copied from a PDF has a few of these; binary data has about one in ten bytes.
_CONTROL_CHARACTERS = r"[\x01-\x08\x0e-\x1a\x1c-\x1f]"
# A terminal's control sequences (colours, erasing), choices of character set, and the two ends of a link.
_TERMINAL_CODES = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\(B|\]8;[^\x07\x1b\r\n]*+(?:\x07|\x1b\\))"


def read_lines(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    encoding: str | None = None,
    name: str | None = None,
    too_long: str | None = None,
) -> Iterator[str]:
    """Yield the lines of a file or binary stream, without their ends or terminal codes. A stream is left open.

    Without `encoding`, the text may be UTF-8, UTF-16 with a byte-order mark, or Windows-1252.
    `name` is what messages call the source; by default, its path. A line past the limit is an error, unless `too_long`
    is given to stand in its place.
    """
    if isinstance(source, str | os.PathLike):
        name = name or os.fspath(source)
        with reading(name), open(source, "rb") as stream:
            yield from _lines(stream, encoding, name, too_long)
    else:
        name = name or str(getattr(source, "name", "the input"))
        with reading(name):
            yield from _lines(source, encoding, name, too_long)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn the system's faults in reading the file called `name` into one-line errors."""
    try:
        yield
    except FileNotFoundError:
        raise EcrfError(f"{name}: no such file; check the path") from None
    except IsADirectoryError:
        raise EcrfError(f"{name}: this is a folder; name a file in it") from None
    except PermissionError:
        raise EcrfError(f"{name}: permission denied; make the file readable") from None
    except OSError as error:
        raise EcrfError(f"{name}: cannot be read ({error.strerror or error}); check the file") from None


def without_terminal_codes(text: str) -> str:
    """`text` as a terminal shows it, if it is the saved output of a program such as `grep --color`."""
    return re.sub(_TERMINAL_CODES, "", text) if "\x1b" in text else text


def check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)  # unlike codecs.lookup, this refuses codecs that are not for text
    except (LookupError, UnicodeError):
        raise EcrfError(f"unknown encoding {encoding!r}; use a name such as utf-8, cp1251 or shift_jis") from None


def _lines(stream: BinaryIO, encoding: str | None, name: str, too_long: str | None) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished, count, blank, skipping = "", 0, True, False
    for text, last in decoded_chunks(stream, encoding, name, SAVE_AS_TEXT):
        if "\0" in text or (blank and len(re.findall(_CONTROL_CHARACTERS, text)) > 2 + len(text) // 20):
            raise _not_text(name)
        if blank:
            refuse_tagged(text, name, importable_too=True)
        blank = blank and not text.strip().strip("\ufeff")
        lines = (unfinished + newlines.decode(text, last)).split("\n")
        if skipping or len(lines[0]) > MAX_BLOCK_CHARACTERS:  # the others are no longer than a chunk
            if too_long is None:
                raise EcrfError(f"{name}:{count + 1}: {LONG_LINE}")
            lines[0], skipping = too_long, len(lines) == 1
        unfinished = lines.pop()
        count += len(lines)
        for line in lines:
            yield without_terminal_codes(line).removeprefix("\ufeff")  # not only the first: files get concatenated
    if blank:
        raise EcrfError(f"{name}: there is no text in it; check that it was saved")
    if unfinished:
        yield without_terminal_codes(unfinished).removeprefix("\ufeff")


def decoded_chunks(stream: BinaryIO, encoding: str | None, name: str, remedy: str) -> Iterator[tuple[str, bool]]:
    """Yield (text, whether it is the last). ASCII reads alike in every encoding, so the guess waits for other bytes.

    `remedy` is for a file that is no text, such as a word processor's.
    """
    if encoding is not None:
        check_encoding(encoding)
    decoder = codecs.getincrementaldecoder(encoding)() if encoding else None
    chunk = stream.read(CHUNK_BYTES)
    if isinstance(chunk, str):
        raise EcrfError(f"{name}: the stream gives text, not bytes; open it in binary mode")
    refuse_binary(chunk, name, remedy)
    while True:
        if decoder is None and not chunk.isascii():
            chunk += _rest_of_character(chunk, stream)
            encoding = _guess_encoding(chunk, name)
            decoder = codecs.getincrementaldecoder(encoding)()
        try:
            text = decoder.decode(chunk, not chunk) if decoder else chunk.decode("ascii")
        except UnicodeError:
            raise EcrfError(
                f"{name}: not all of it is valid {encoding}; save it as UTF-8, or name its encoding with --encoding"
            ) from None
        yield text, not chunk
        if not chunk:
            return
        chunk = stream.read(CHUNK_BYTES)


def _rest_of_character(chunk: bytes, stream: BinaryIO) -> bytes:
    """The bytes that finish a character cut by the chunk's end, since half a character would mislead the guess."""
    if b"\0" in chunk:  # two-byte units, of which a high surrogate needs the next
        high_byte = chunk[-2:][:1] if chunk.startswith(codecs.BOM_UTF16_BE) else chunk[-1:]
        return stream.read(2) if b"\xd8" <= high_byte <= b"\xdb" else b""
    partial = codecs.getincrementaldecoder("utf-8")("ignore")
    partial.decode(chunk[-3:])
    rest = b""
    while partial.getstate()[0] and len(rest) < 3 and (byte := stream.read(1)):
        partial.decode(byte)
        rest += byte
    return rest


def _guess_encoding(sample: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # References are full of punctuation and mixed scripts, which the default threshold takes for a wrong decoding.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    if not matches:
        raise _not_text(name)
    encoding = min((match.encoding for match in matches), key=_ENCODINGS.index)
    if encoding == "cp1252" and sample.count(0) > len(sample) // 4:  # UTF-32, or UTF-16 without its mark
        raise _not_text(name)
    if encoding == "cp1252":  # Cyrillic, Greek or Chinese text passes for it too
        message = f"{name}: not UTF-8, so read as Windows-1252; if letters look wrong, give --encoding"
        warnings.warn(message, EcrfWarning, stacklevel=1)
    return encoding


def _not_text(name: str) -> EcrfError:
    return EcrfError(
        f"{name}: this is binary data, or text in an unusual encoding; "
        "give a plain text file, or name its encoding with --encoding"
    )
