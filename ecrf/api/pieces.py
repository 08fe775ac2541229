"""Shares the reading of one library among workers.

The caller cuts the file into parts, one for each entry, so no worker needs the file. A worker builds the entries of a
piece, which is a run of parts, and prepares them for matching. A piece that a worker fails at is built by the caller.
"""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from ecrf.errors import EcrfError
from ecrf.formats.readers.source import Entry, Part, Source, build_parts
from ecrf.object_types import Mention
from ecrf.parallel.runner import START_FACTOR, Task, TaskRunner

if TYPE_CHECKING:
    from ecrf.database.lookahead import Prepared

SMALL_PIECE = 500  # parts
MIN_SHARED = 3000 * START_FACTOR  # Fewer parts are built sooner than workers start.

Prepare = Callable[[list[Entry]], "Prepared"]  # must be fit to pickle
_Build = Callable[..., Iterable[Any]]


class Plan(NamedTuple):
    """How a library is shared."""

    runner: TaskRunner[Any]
    choose_preparation: Callable[[], Prepare | None]  # asked anew for each piece
    size: int  # of a piece. Pieces end at its multiples, counted from the file's first part.
    ahead: int | None = None  # the pieces in flight, as for `TaskRunner.map`


class _Piece(NamedTuple):
    parts: bytes  # pickled, or empty if the caller builds them
    prepare: Prepare | None


class PieceBuilder:
    """The `Builder` of one library. It works in the caller until it has a `plan`, which may follow the first entry."""

    def __init__(self, plan: Plan | None = None) -> None:
        self.plan = plan
        self._prepared: list[Prepared] = []
        self._count = 0  # of the parts so far

    def __call__(self, source: Source, build: _Build, parts: Iterable[Part]) -> Iterator[Any]:
        parts = iter(parts)
        if not self.plan:
            self._count += 1
            yield from build_parts(source, build, islice(parts, 1))
        if not (plan := self.plan) or not plan.runner.is_parallel:
            yield from build_parts(source, build, parts)
            return
        first, rest = _read_ahead(parts, max(enough := plan.size * 3 // 2, MIN_SHARED))
        if len(first) < MIN_SHARED:
            self._count += len(first)
            yield from build_parts(source, build, chain(first, rest))
        else:
            size = plan.size if len(first) >= enough else SMALL_PIECE  # One large piece would only be waited for.
            yield from self._share(plan, source, build, chain(first, rest), size)

    def take_prepared(self) -> list[Prepared]:
        """Hand over what is prepared for the pieces that have been begun since the last call."""
        taken, self._prepared = self._prepared, []
        return taken

    def _cut(self, parts: Iterator[Part], size: int) -> Iterator[list[Part]]:
        while True:
            piece, parts_after = _read_ahead(parts, size - self._count % size)
            if piece:
                self._count += len(piece)
                yield piece
            if parts_after is not parts:
                next(parts_after, None)  # raises the fault that ended the piece, if one did
                return

    def _share(self, plan: Plan, source: Source, build: _Build, all_parts: Iterator[Part], size: int) -> Iterator[Any]:
        """Have the workers build the pieces. One that was begun here is finished here, while they start."""
        waiting: list[list[Part]] = []
        is_begun = self._count % size > 0

        def make_tasks() -> Iterator[Task[_Piece]]:
            for number, parts in enumerate(self._cut(all_parts, size)):
                waiting.append(parts)
                pickled = b"" if is_begun and not number else _pickle(parts)
                yield Task(_Piece(pickled, plan.choose_preparation()), local=not pickled)

        with plan.runner.with_model((source.name, build), is_new=True) as runner:
            for _, reply in runner.map(_build_piece, make_tasks(), ahead=plan.ahead):
                parts = waiting.pop(0)
                if isinstance(reply, bytes) and reply:
                    built, prepared = pickle.loads(reply)
                    self._prepared += [prepared] if prepared else []
                    yield from built
                else:
                    yield from build_parts(source, build, parts)


def make_mention(source: str, entry: Entry) -> Mention:
    return Mention(entry.record, source, entry.id, parsed=False, original=entry.original)


def _read_ahead(parts: Iterator[Part], count: int) -> tuple[list[Part], Iterator[Part]]:
    """Return so many parts and the same iterator, or else fewer and one that ends, or fails, as that did."""
    taken: list[Part] = []
    try:
        taken.extend(islice(parts, count))
    except EcrfError as error:
        return taken, _raise_later(error)
    return taken, parts if len(taken) == count else iter(())


def _raise_later(error: EcrfError) -> Iterator[Part]:
    yield from ()
    raise error


def _build_piece(reader: tuple[str, _Build], piece: _Piece) -> bytes:
    """Return what a piece gives and what is prepared of it, pickled. Nothing is returned if the caller must do it."""
    name, build = reader
    if not piece.parts:
        return b""
    try:
        built = list(build_parts(Source(name, io.BytesIO()), build, pickle.loads(piece.parts)))
        entries = [each for each in built if isinstance(each, Entry)]
        prepared = piece.prepare(entries) if piece.prepare else None
        return _pickle((_swap_originals(built, prepared) if prepared and prepared.rows else built, prepared))
    except (EcrfError, RecursionError):  # The caller will meet it in its turn, after the entries that come before.
        return b""


def _swap_originals(built: list[Any], prepared: Prepared) -> list[Any]:
    """Give entries that will only be stored their originals in encoded form, which halves the cost of sending them."""
    encoded: Iterator[Any] = (original for _, _, original in prepared.rows)
    return [Entry(each.id, each.record, each.line, next(encoded)) if type(each) is Entry else each for each in built]


def _pickle(value: object) -> bytes:
    """Pickle a value, or return nothing if it is nested too deeply for that, as JSON may be."""
    try:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    except RecursionError:
        return b""
