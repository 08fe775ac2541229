"""An approximate n-gram index, which finds a title from a misspelt copy or from a whole reference that contains it.

_text_keys.pxd defines a text's keys, and _ngrams.pyx the search. Only the first 1,000 symbols of a text are indexed.
The index is spread over segments (see segments.py). A segment's numbers are little-endian, and of 32 bits unless
stated:

    header      the number of texts (at most 2 ** 20), the directory's `bits`, and the number of postings
    starts      where each record begins, and where the last ends
    directory   2 ** bits + 1 offsets into the postings, by a key's top bits
    postings    from the top: a key's low 8 bits, 20 bits of a text's number, and 4 bits of that text's size / 8;
                a key has at most 1,024
    records     a 64-bit id, and the text's symbols between two spaces; shorter texts come first

A text that is removed from a large segment only has its id struck out, until the segment is next built.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ecrf.database.search import _ngrams, _postings
from ecrf.database.search.held import Sieve, pack_texts
from ecrf.database.search.segments import Segment, Segments

if TYPE_CHECKING:
    from numpy.typing import NDArray

    # Record r, an id and a text, is data[starts[r]:starts[r + 1]].
    _Records = tuple[NDArray[np.uint8], NDArray[np.int64]]

_HEADER_BYTES = 12
_ID_BYTES = 8
_STRUCK = _ngrams.STRUCK_ID  # the id of a text that has been removed
_MIN_STRUCK_TEXTS = 4096  # A smaller segment is built again in a few milliseconds.
_MAX_STRUCK_SHARE = 1 / 8


class TextIndex:
    """An n-gram index of folded texts, each under an id."""

    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._segments = Segments(connection, f"texts:{name}")

    def add(self, ids: Sequence[int], texts: Sequence[str]) -> None:
        """Index the texts inside the caller's transaction. An id may have several; empty texts are never found."""
        for count, records in _pack(ids, texts):
            self._segments.append(count, _postings.MAX_TEXTS, partial(_build_segment, records))

    def remove(self, is_removed: Callable[[NDArray[np.int64]], NDArray[np.bool_]]) -> None:
        """Remove the texts whose ids `is_removed` picks from an array."""
        self._remove_records(lambda ids, _: is_removed(ids))

    def remove_texts(self, ids: Sequence[int], texts: Sequence[str]) -> None:
        """Take back what `add` did for these texts. Other texts under the same ids stay."""
        unwanted = {_get_record(records, place) for count, records in _pack(ids, texts) for place in range(count)}

        def pick(stored_ids: NDArray[np.int64], records: _Records) -> NDArray[np.bool_]:
            picked = np.isin(stored_ids, ids)
            picked[picked] = [_get_record(records, place) in unwanted for place in np.flatnonzero(picked).tolist()]
            return picked

        if unwanted:
            self._remove_records(pick)

    def _remove_records(self, pick: Callable[[NDArray[np.int64], _Records], NDArray[np.bool_]]) -> None:
        for segment in self._segments.refresh():
            data, starts = _read_records(segment)
            ids = _read_ids(data, starts)
            if not (removed := pick(ids, (data, starts)) & (ids != _STRUCK)).any():
                continue
            kept = ~removed & (ids != _STRUCK)
            if len(ids) >= _MIN_STRUCK_TEXTS and 1 - kept.mean() <= _MAX_STRUCK_SHARE:
                offsets = len(segment.memory) - len(data) + starts[:-1][removed, None] + np.arange(_ID_BYTES)
                self._segments.overwrite(segment, offsets.ravel(), _STRUCK & 0xFF)
            else:
                self._segments.delete(segment)
                if kept.any():
                    self._segments.write(*_build_segment(_select(data, starts, kept), []), segment.number)

    def search(
        self, texts: Sequence[str], limit: int, sieves: list[Sieve] | None = None
    ) -> list[list[tuple[int, float]]]:
        """Return, for each text, up to `limit` pairs of (id, score) with distinct ids, best first and then by id.

        The score is the share of the indexed text's trigrams that the query has, lowered a little for the query's
        other trigrams: 1 for an equal text, and about 0.8 for a title within a reference. A text's sieve then
        drops some of its pairs.
        """
        return self._segments.read(lambda segments: _ngrams.search(segments, texts, limit, sieves))

    def refresh(self) -> None:
        """Pick up what other connections have committed, and forget what was rolled back."""
        self._segments.refresh()


def _pack(ids: Sequence[int], texts: Sequence[str]) -> Iterator[tuple[int, _Records]]:
    """Yield what `pack_texts` does as arrays, with the number of records."""
    for data, starts in pack_texts(ids, texts):
        yield len(starts) - 1, (np.frombuffer(data, np.uint8), np.frombuffer(starts, np.int64))


def _get_record(records: _Records, place: int) -> bytes:
    data, starts = records
    return data[starts[place] : starts[place + 1]].tobytes()


def _read_records(segment: Segment) -> _Records:
    """Return a segment's records for merging, after checking their offsets, which the compiled loops trust."""
    head = segment.load_range(0, _HEADER_BYTES + 4 * (segment.items + 1))
    starts = head[_HEADER_BYTES:].view("<u4").astype(np.int64)
    sizes = np.diff(starts)
    if (
        head[:4].view("<u4")[0] != segment.items
        or starts[0]
        or sizes.min() < _postings.MIN_RECORD_BYTES
        or sizes.max() > _postings.MAX_RECORD_BYTES
    ):
        raise segment.make_damage_error()
    return segment.load_range(len(segment.memory) - int(starts[-1])), starts


def _read_ids(data: NDArray[np.uint8], starts: NDArray[np.int64]) -> NDArray[np.int64]:
    at_every_byte = np.ndarray(len(data) - _ID_BYTES + 1, "<i8", data, strides=(1,))
    return at_every_byte[starts[:-1]]


def _select(data: NDArray[np.uint8], starts: NDArray[np.int64], kept: NDArray[np.bool_]) -> _Records:
    sizes = np.diff(starts)
    return (data, starts) if kept.all() else (data[np.repeat(kept, sizes)], np.append(0, np.cumsum(sizes[kept])))


def _gather_records(new: _Records, absorbed: list[Segment]) -> _Records:
    """Join the new records to those of the absorbed segments, whose memory is freed."""
    parts = [new, *(_select(*each, _read_ids(*each) != _STRUCK) for each in map(_read_records, absorbed))]
    for segment in absorbed:
        segment.unload()
    sizes = np.concatenate([np.diff(starts) for _, starts in parts])
    return np.concatenate([data for data, _ in parts]), np.append(0, np.cumsum(sizes))


def _build_segment(new: _Records, absorbed: list[Segment]) -> tuple[int, NDArray[np.uint8]]:
    """Index the new records with those of the absorbed segments. Return the number of texts, and the bytes."""
    data, starts = _gather_records(new, absorbed)
    return len(starts) - 1, np.frombuffer(_postings.build_segment(data, starts), np.uint8)
