"""Streams of blocks through a model, in batches: in order, and with bounded memory."""

from __future__ import annotations

import os
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from ecrf.document.block import Block
from ecrf.extraction.model import Labeller
from ecrf.results import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

BATCH_CHARACTERS = 60_000  # about 400 references: enough to hide NumPy's cost a call, and few enough for the caches
BLOCK_OVERHEAD = 40  # characters' worth, so that a stream of empty blocks fills batches too
_WORKER_MODELS = 4

_tickets: WeakKeyDictionary[Labeller, str] = WeakKeyDictionary()
_models: OrderedDict[str, Labeller] = OrderedDict()  # in a worker: the models that it was last sent, by ticket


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
    ticket = _tickets.setdefault(model, os.urandom(16).hex())
    in_flight = 2 * (os.cpu_count() or 1) + 2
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
            if len(pending) >= in_flight:
                yield from oldest()
        while pending:
            yield from oldest()
    finally:
        for _, future in pending:
            future.cancel()


def _work(ticket: str, batch: list[Block], model: Labeller | None) -> list[Result] | None:
    if model is not None and ticket not in _models:
        _models[ticket] = model
        if len(_models) > _WORKER_MODELS:
            _models.popitem(last=False)
    model = _models.get(ticket, model)
    return None if model is None else model.extract(batch)
