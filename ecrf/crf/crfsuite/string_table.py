"""The chunk "CQDB", in which a CRFsuite model numbers its labels or its attributes.

Numbers are little-endian uint32, and offsets count from the chunk's start.

    header     "CQDB", size, flags, byte-order mark, number of strings, offset of the index
    directory  256 times: offset of a hash table, its number of slots
    records    for each string: its number, its length with a closing NUL, its bytes
    tables     for each slot: a string's hash and its record's offset, or zeros
    index      for each string: its record's offset

A string is in table hash % 256, in the first free slot from (hash >> 8) % slots on.
"""

import struct

import numpy as np
from numpy.typing import NDArray

from ecrf.crf.crfsuite._lookup3 import hash_names
from ecrf.crf.sequences import Offsets, offsets_of

_HEADER = struct.Struct("<4s5I")
_RECORD = struct.Struct("<2I")
_BYTE_ORDER_MARK = 0x62445371
_TABLES = 256
_FIRST_RECORD = _HEADER.size + 8 * _TABLES


class Damage(Exception):
    """A part of the file breaks the format. The message says which."""


def require(condition: object, cause: str) -> None:
    if not condition:
        raise Damage(cause)


def read_words(chunk: memoryview, offset: int, count: int) -> Offsets:
    """Read `count` uint32 numbers, widened so that sums of them cannot overflow."""
    require(offset + 4 * count <= len(chunk), "a list runs past the end of its chunk")
    return np.frombuffer(chunk, "<u4", count, offset).astype(np.int64)


def read_strings(chunk: memoryview, count: int) -> list[bytes]:
    """Return the chunk's strings in the order of their numbers, after checking that it holds exactly `count`."""
    require(len(chunk) >= _FIRST_RECORD, "a table of names is cut short")
    *_, mark, indexed, index_offset = _HEADER.unpack_from(chunk)
    require((mark, indexed) == (_BYTE_ORDER_MARK, count), "a table of names disagrees with the header")
    records = read_words(chunk, index_offset, count)
    require(((records >= _FIRST_RECORD) & (records + _RECORD.size < len(chunk))).all(), "a name lies outside its table")
    content = np.frombuffer(chunk, np.uint8)
    heads = np.lib.stride_tricks.sliding_window_view(content, _RECORD.size)[records]
    numbers, lengths = np.ascontiguousarray(heads).view("<u4").astype(np.int64).T
    require((numbers == np.arange(count)).all(), "a name has the wrong number")
    firsts = records + _RECORD.size
    ends = firsts + lengths - 1
    # The bound on the sum keeps names that overlap from taking more memory than the file.
    require(
        ((firsts <= ends) & (ends < len(chunk))).all() and lengths.sum() < len(chunk), "a name has the wrong length"
    )
    text = bytes(chunk)
    names = [text[first:end] for first, end in zip(firsts.tolist(), ends.tolist(), strict=True)]
    require(not content[ends].any() and b"\0" not in b"".join(names), "a name has the wrong length")
    require(len(set(names)) == count, "a name is listed twice")
    _check_tables(chunk, records, hash_names(names))
    return names


def _check_tables(chunk: memoryview, records: Offsets, hashes: NDArray[np.uint32]) -> None:
    """Check that CRFsuite would find each string, and nothing else. The hashes also serve as the strings' checksums."""
    cause = "a name does not match its hash table"
    directory = read_words(chunk, _HEADER.size, 2 * _TABLES).reshape(-1, 2)
    sizes = directory[:, 1]
    require(8 * sizes.sum() < len(chunk) and ((directory[:, 0] == 0) == (sizes == 0)).all(), cause)
    slots = np.concatenate([read_words(chunk, offset, 2 * size) for offset, size in directory.tolist()]).reshape(-1, 2)
    is_free = slots[:, 1] == 0
    places = np.flatnonzero(~is_free)
    places, order = places[np.argsort(slots[places, 1])], np.argsort(records)
    require(np.array_equal(slots[places], np.column_stack([hashes, records])[order]), cause)

    bounds, tables = offsets_of(sizes), slots[places, 0] % _TABLES
    firsts, ends = bounds[tables], bounds[tables + 1]
    require(((firsts <= places) & (places < ends)).all(), cause)
    homes, free_before = firsts + (slots[places, 0] >> 8) % sizes[tables], offsets_of(is_free)
    wrapped = (places < homes) * (free_before[ends] - free_before[firsts])
    require(not (free_before[places] - free_before[homes] + wrapped).any(), cause)


def pack_strings(names: list[bytes]) -> bytes:
    """Return the chunk that numbers these strings, none of which may hold a NUL."""
    body = [_RECORD.pack(number, len(name) + 1) + name + b"\0" for number, name in enumerate(names)]
    *records, first_table = (_FIRST_RECORD + offsets_of([len(record) for record in body])).tolist()
    hashes = hash_names(names)
    sizes = 2 * np.bincount(hashes % _TABLES, minlength=_TABLES)
    tables = [[(0, 0)] * size for size in sizes.tolist()]
    for value, record in zip(hashes.tolist(), records, strict=True):
        table = tables[value % _TABLES]
        place = (value >> 8) % len(table)
        while table[place][1]:
            place = (place + 1) % len(table)
        table[place] = value, record
    bounds = first_table + 8 * offsets_of(sizes)
    index_offset = int(bounds[-1])
    header = b"CQDB", index_offset + 4 * len(names), 0, _BYTE_ORDER_MARK, len(names), index_offset if names else 0
    directory = np.column_stack([bounds[:-1] * (sizes > 0), sizes]).astype("<u4")
    tail = [np.array(numbers, "<u4").tobytes() for numbers in (*tables, records)]
    return b"".join([_HEADER.pack(*header), directory.tobytes(), *body, *tail])
