"""Reads the web pages that a WARC file holds.

warcio parses each record's headers and decodes its payload. The records are found here, because warcio's own iterator
stops at the first damage, prints to standard error, and refuses a file that was compressed as a whole.
"""

import io
import logging
import re
import zlib
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from w3lib.encoding import http_content_type_encoding
from warcio.bufferedreaders import BufferedReader
from warcio.recordloader import ArcWarcRecordLoader

from ecrf.errors import EcrfError, InputError, LimitError
from ecrf.limits import MAX_EXPANSION, MAX_PAGE_BYTES, UNPACKED_ALLOWANCE

_RECORD_START, _MEMBER_START = b"WARC/1.", b"\x1f\x8b\x08"
_CHUNK_BYTES = 1 << 16  # also the most that a record's headers may take
_AFTER_RECORD = re.compile(rb"\r\n\r\n|[\r\n]*+(?:WARC/|\Z)")  # Some writers leave out the two line ends.
_FIRST_LINE = re.compile(rb"WARC/1\.\d\r?\n")
_LOADER = ArcWarcRecordLoader(verify_http=False)

logging.getLogger("warcio").addHandler(logging.NullHandler())  # or it prints each address that it mends


class Capture(NamedTuple):
    """One page, as a crawler fetched it."""

    address: str
    date: str  # ISO 8601, or empty
    content: bytes
    encoding: str | None  # the one that the server named, unless that is UTF-8


class Damage(NamedTuple):
    """A record that cannot be read."""

    place: str  # its address or, if that is lost, the file's name and its number
    error: EcrfError


def read_captures(file: IO[bytes], name: str) -> Iterator[Capture | Damage]:
    """Yield each page of a seekable WARC file, and each damaged record. The file may be compressed with gzip.

    Requests, redirects, error responses, pictures and the like are passed over.
    """
    number, is_after_damage = 0, False
    for part in _unpack_members(file, name) if _peek(file, 0, 3) == _MEMBER_START else [file]:
        for record in [None] if part is None else _find_records(part):
            if record is None and is_after_damage:  # One fault may leave several scraps.
                continue
            number, is_after_damage = number + 1, record is None
            place = f"{name}, record {number}"
            try:
                if record is None:
                    raise InputError("it is damaged or cut short; fetch its page again")
                if capture := _read_capture(record):
                    yield capture
            except EcrfError as error:
                yield Damage(place, type(error)(f"{place}: {error}"))


def _unpack_members(file: IO[bytes], name: str) -> Iterator[IO[bytes] | None]:
    """Yield the content of each gzip member, which is usually one record, and None after one that is damaged."""
    size = file.seek(0, io.SEEK_END)
    start, bytes_left = 0, UNPACKED_ALLOWANCE + MAX_EXPANSION * size
    while start < size:
        with SpooledTemporaryFile(MAX_PAGE_BYTES) as member:
            file.seek(start)
            unpacker = zlib.decompressobj(16 + zlib.MAX_WBITS)
            try:
                while not unpacker.eof and (packed := unpacker.unconsumed_tail or file.read(_CHUNK_BYTES)):
                    bytes_left -= member.write(unpacker.decompress(packed, 16 * _CHUNK_BYTES))
                    if bytes_left < 0:
                        raise LimitError(
                            f"{name}: it unpacks to over {MAX_EXPANSION} times its size; "
                            "if that is right, unpack it first"
                        )
            except zlib.error:
                member.truncate(0)  # Nothing tells where the wrong bytes begin.
            end = file.tell() - len(unpacker.unused_data)
            yield member
        start = end if unpacker.eof else _find(file, _MEMBER_START, start + 1)
        if not unpacker.eof:
            yield None


def _find_records(file: IO[bytes]) -> Iterator[Any]:
    """Yield each record with its body unread, and None for a stretch that is no whole record."""
    start, size = 0, file.seek(0, io.SEEK_END)
    while start < size:
        head = io.BytesIO(_peek(file, start, _CHUNK_BYTES))
        if blanks := len(head.getvalue()) - len(head.getvalue().lstrip(b"\r\n")):
            start += blanks
            continue
        record = _parse_headers(head)
        body = start + head.tell()
        end = body + record.length if record and record.length is not None else size + 1
        if end <= size and _AFTER_RECORD.match(_peek(file, end, 16)):
            file.seek(body)
            record.raw_stream.stream = file
            yield record
            start = end
        else:
            yield None
            start = _find(file, _RECORD_START, start + 1)


def _parse_headers(head: io.BytesIO) -> Any:
    """Return warcio's record for the WARC headers at the start of `head`, or None if they are not valid."""
    try:
        record = _LOADER.parse_record_stream(head, known_format="warc", no_record_parse=True)
    except Exception:  # warcio raises several types, none of them documented
        return None
    return None if _FIRST_LINE.search(head.getvalue(), 1, head.tell()) else record  # They run into the next record.


def _read_capture(record: Any) -> Capture | None:
    """Return the page in a record, or None if it holds something else."""
    address = record.rec_headers.get_header("WARC-Target-URI")
    if record.rec_type not in ("response", "resource") or not address:
        return None
    content_type = record.content_type or ""
    try:
        record.http_headers = _LOADER.load_http_headers(record.rec_type, address, record.raw_stream, record.length)
    except EOFError:
        return None
    if headers := record.http_headers:
        if headers.get_statuscode() not in ("200", "203"):
            return None
        content_type = headers.get_header("Content-Type") or "text/html"
    if "html" not in content_type.lower():
        return None
    packing = (headers and headers.get_header("Content-Encoding", "").lower().removeprefix("x-")) or "identity"
    if packing in ("br", "zstd", "compress") and packing not in BufferedReader.get_supported_decompressors():
        remedy = "install brotlicffi" if packing == "br" else "crawl it again, accepting only gzip"
        raise InputError(f"{address} is compressed as {packing}; {remedy}")
    try:
        content = record.content_stream().read(MAX_PAGE_BYTES + 1)
    except Exception:  # each decompressor's own type
        raise InputError(f"the content of {address} is damaged; fetch it again") from None
    encoding = http_content_type_encoding(content_type)
    date = record.rec_headers.get_header("WARC-Date", "")
    return Capture(address, date, content, None if encoding == "utf-8" else encoding)


def _peek(file: IO[bytes], start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)


def _find(file: IO[bytes], wanted: bytes, start: int) -> int:
    """Return the next offset of some bytes, or else the file's size."""
    while len(chunk := _peek(file, start, _CHUNK_BYTES)) >= len(wanted):
        if (offset := chunk.find(wanted)) >= 0:
            return start + offset
        start += len(chunk) - len(wanted) + 1
    return file.seek(0, io.SEEK_END)
