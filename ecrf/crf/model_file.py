"""The model file: a zip archive of one JSON header and raw little-endian arrays. It holds no code and no pickle."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO, TextIOBase, UnsupportedOperation
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ecrf.atomic import replace_atomically
from ecrf.errors import EcrfError, InputError, LimitError
from ecrf.limits import MAX_EXPANSION, MAX_MODEL_BYTES, UNPACKED_ALLOWANCE

if TYPE_CHECKING:
    from typing_extensions import TypeIs

ModelFile = str | os.PathLike[str] | IO[bytes]

FORMAT_VERSION = 1
CRFSUITE_MAGIC = b"lCRF"  # how a model of CRFsuite starts
_FORMAT = "ecrf-model"
_HEADER = "model.json"
_DTYPES = {"|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8"}
# A member is deflated only if it shrinks below this share of its size. Keys and weights barely shrink, and inflating
# them would take most of a cold start.
_MAX_DEFLATED_SHARE = 0.5
_DAMAGE_ERRORS = (
    zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, OverflowError, RuntimeError, TypeError, ValueError,
)  # fmt: skip
# What is often mistaken for a model, by its first two bytes.
_MISTAKES = {
    b"": "it is empty, or a stream at its end; fetch it again, or rewind the stream",
    b"\x1f\x8b": "it is compressed with gzip; unpack it first",
    **{bytes([0x80, protocol]): "it is a pickle; open it as it was saved, if you trust it" for protocol in range(2, 6)},
}


def write_model(target: ModelFile, metadata: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """Write a model to a binary stream, or replace a path with it atomically."""
    if is_path(target):
        content = pack_model(metadata, arrays)
        with replace_atomically(target) as file:
            file.write(content)
        return
    _check_stream(target, "write")
    rest = pack_model(metadata, arrays)
    try:
        while rest:  # An unbuffered stream may take only a part, and some streams do not say how much they took.
            written = target.write(rest)
            rest = rest[written:] if isinstance(written, int) else b""
    except (OSError, TypeError, ValueError) as error:
        raise EcrfError(
            f"cannot write {name_of(target)}: {_explain(error)}; give a binary stream that is open for writing"
        ) from error


def pack_model(metadata: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """Return the content of a model file. The same metadata and arrays always give the same bytes."""
    stored = {name: arrays[name].astype(arrays[name].dtype.newbyteorder("<"), copy=False) for name in sorted(arrays)}
    for name, array in stored.items():
        if array.dtype.str not in _DTYPES:
            raise InputError(f"the array {name!r} holds {array.dtype}; a model file holds only numbers")
    layout = {name: {"dtype": array.dtype.str, "shape": array.shape} for name, array in stored.items()}
    header = {"format": _FORMAT, "version": FORMAT_VERSION, "metadata": metadata, "arrays": layout}
    members = {_HEADER: json.dumps(header, separators=(",", ":")).encode()}
    members |= {f"arrays/{name}": array.tobytes() for name, array in stored.items()}
    unpacked = sum(map(len, members.values()))
    if unpacked > MAX_MODEL_BYTES:
        raise LimitError(
            f"the model takes {unpacked:,} bytes, over the limit of {MAX_MODEL_BYTES:,}; train with c1 > 0"
        )

    packed = BytesIO()  # Built in memory: zipfile writes other bytes to a target that cannot seek.
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)  # Its default date is fixed, at 1980.
            member.create_system = 3  # Unix, whichever system writes it.
            size = len(zlib.compress(content))
            # `read_model` refuses an archive that expands too much, so such a member is stored uncompressed.
            expands_too_much = unpacked > UNPACKED_ALLOWANCE and size * MAX_EXPANSION < 2 * len(content)
            if size < _MAX_DEFLATED_SHARE * len(content) and not expands_too_much:
                member.compress_type = zipfile.ZIP_DEFLATED
            archive.writestr(member, content)
    return packed.getvalue()


def read_model(path: str | os.PathLike[str]) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Return a model file's metadata and read-only arrays. The caller must check that they make a valid model."""
    with open_model(path) as file:
        return unpack_model(file, name_of(path))


def is_path(file: object) -> "TypeIs[str | os.PathLike[str]]":
    """Return whether this can name a file. Bytes cannot, since they are more likely to be a model's content."""
    return isinstance(file, str | os.PathLike) and "\0" not in os.fsdecode(file)


def name_of(file: ModelFile) -> str:
    """Return what messages call a path or a stream."""
    if is_path(file):
        return os.fsdecode(file) or "''"
    return os.fsdecode(name) if is_path(name := getattr(file, "name", None)) and name else "<stream>"


@contextmanager
def open_model(source: ModelFile) -> Iterator[IO[bytes]]:
    """Yield a file that can seek and holds only the model. A stream is read to its end, and is left open."""
    if not is_path(source):
        _check_stream(source, "read")
        yield _copy_stream(source)
        return
    try:
        with open(source, "rb") as file:
            yield file if file.seekable() else _copy_stream(file)
    except OSError as error:
        raise InputError(f"cannot read the model {name_of(source)}: {error.strerror}; check the path") from error


def _check_stream(stream: object, method: str) -> None:
    if isinstance(stream, TextIOBase) or not hasattr(stream, method):
        raise InputError(f"the model's file is {stream!r:.40}; give a path, or a binary stream such as io.BytesIO")


def _explain(error: Exception) -> str:
    """Say why a stream failed. Python's whole message for a stream in the wrong mode is "read" or "write"."""
    return "it is open in another mode" if isinstance(error, UnsupportedOperation) else str(error)


def _copy_stream(stream: IO[bytes]) -> BytesIO:
    copy = BytesIO()
    try:
        while copy.tell() <= MAX_MODEL_BYTES and (piece := stream.read(1 << 20)):
            copy.write(piece)
    except Exception as error:  # Each kind of stream has its own errors, such as those of unpacking a damaged file.
        raise InputError(
            f"cannot read the model {name_of(stream)}: {_explain(error)}; give an open binary stream of a whole model"
        ) from error
    if copy.tell() > MAX_MODEL_BYTES:
        raise LimitError(f"{name_of(stream)} has over {MAX_MODEL_BYTES:,} bytes, too many for a model; check the file")
    return copy


def is_crfsuite(file: IO[bytes]) -> bool:
    """Return whether a file starts as a model of CRFsuite does, and rewind it."""
    file.seek(0)
    start = file.read(len(CRFSUITE_MAGIC))
    file.seek(0)
    return start == CRFSUITE_MAGIC


def unpack_model(file: IO[bytes], name: str) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Do as `read_model`, with a file from `open_model`. `name` is for messages."""
    if is_crfsuite(file):
        raise InputError(f"{name} is a model of CRFsuite, not an extractor; open it with ecrf.CRF.load")
    try:
        size = file.seek(0, os.SEEK_END)
        with zipfile.ZipFile(file) as archive:
            _check_members(name, archive, size)
            header = json.loads(_read_member(archive, _HEADER))
            if header["format"] == _FORMAT and header["version"] > FORMAT_VERSION:
                raise InputError(
                    f"{name} has model format {header['version']}, and this ecrf reads up to {FORMAT_VERSION}; "
                    "upgrade ecrf"
                )
            if (header["format"], header["version"], type(header["metadata"])) != (_FORMAT, FORMAT_VERSION, dict):
                raise ValueError("foreign header")
            return header["metadata"], {
                key: _read_array(archive, key, **layout) for key, layout in dict(header["arrays"]).items()
            }
    except EcrfError:
        raise
    except _DAMAGE_ERRORS as error:
        file.seek(0)
        if mistake := _MISTAKES.get(file.read(2)):
            raise InputError(f"{name} is not an ecrf model: {mistake}") from error
        raise InputError(f"{name} is not an ecrf model, or is damaged; fetch or train it again") from error


def _check_members(name: str, archive: zipfile.ZipFile, file_size: int) -> None:
    """Refuse an archive that uses an unknown compression, or would unpack to more than the limits allow."""
    members = archive.infolist()
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise ValueError("foreign compression")
    unpacked = sum(member.file_size for member in members)
    if unpacked > min(MAX_MODEL_BYTES, UNPACKED_ALLOWANCE + MAX_EXPANSION * file_size):
        raise LimitError(f"{name} would unpack to {unpacked:,} bytes, too many for a model; fetch or train it again")


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    # Asking for the declared size bounds what is inflated, even if the declaration is false.
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def _read_array(archive: zipfile.ZipFile, name: str, dtype: str, shape: list[int]) -> NDArray[Any]:
    if dtype not in _DTYPES:
        raise ValueError("foreign array type")
    array = np.frombuffer(_read_member(archive, f"arrays/{name}"), dtype).reshape(shape)
    return array.astype(array.dtype.newbyteorder("="), copy=False)
