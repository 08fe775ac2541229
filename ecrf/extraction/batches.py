"""Streams of blocks through a model, in batches: in order, and with bounded memory."""

from __future__ import annotations

import os
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

from ecrf.document.block import Block
from ecrf.extraction.model import Labeller
from ecrf.results import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

BATCH_CHARACTERS = 60_000  # about 400 references: enough to hide NumPy's cost a call, and few enough for the caches
BLOCK_OVERHEAD = 40  # characters' worth, so that a stream of empty blocks fills batches too
_WORKER_MODELS = 4

_Model = TypeVar("_Model")
_tickets: WeakKeyDictionary[object, str] = WeakKeyDictionary()
_models: OrderedDict[str, Any] = OrderedDict()  # in a worker: the models that it was last sent, by ticket


def batched(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """If the source fails midway, the blocks read before the fault still come out."""
    batch: list[Block] = []
    size = 0
    try:
        for block in blocks:
            batch.append(block)
            size += len(block.text) + BLOCK_OVERHEAD
            if size >= BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def extract_serially(model: Labeller, blocks: Iterable[Block]) -> Iterator[Result]:
    for batch in batched(blocks):
        yield from model.extract(batch)


def extract_on(executor: Executor, model: Labeller, blocks: Iterable[Block]) -> Iterator[Result]:
    """Tasks name the model by a ticket. A worker that lacks it says so, and only that task is sent again with it."""
    ticket = ticket_of(model)
    pending: deque[tuple[list[Block], Future[list[Result] | None]]] = deque()

    def oldest() -> list[Result]:
        batch, future = pending.popleft()
        return future.result() or executor.submit(_work, ticket, batch, model).result() or []

    batches = batched(blocks)
    try:
        while True:
            try:
                batch = next(batches)
            except StopIteration:
                break
            except Exception:
                while pending:
                    yield from oldest()
                raise
            pending.append((batch, executor.submit(_work, ticket, batch, None)))
            if len(pending) >= in_flight():
                yield from oldest()
        while pending:
            yield from oldest()
    finally:
        for _, future in pending:
            future.cancel()


def in_flight() -> int:
    """How many tasks are sent ahead: enough to keep every core busy."""
    return 2 * (os.cpu_count() or 1) + 2


def ticket_of(model: object) -> str:
    return _tickets.setdefault(model, os.urandom(16).hex())


def held(ticket: str, sent: _Model | None) -> _Model | None:
    """In a worker: the model with this ticket, if it was sent now or earlier."""
    if sent is not None and ticket not in _models:
        _models[ticket] = sent
        if len(_models) > _WORKER_MODELS:
            _models.popitem(last=False)
    model: _Model | None = _models.get(ticket, sent)
    return model


def _work(ticket: str, batch: list[Block], sent: Labeller | None) -> list[Result] | None:
    model = held(ticket, sent)
    return None if model is None else model.extract(batch)
