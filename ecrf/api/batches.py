"""Streams of blocks through a model, in batches. A block that fails costs only itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import accumulate, chain, pairwise, repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ecrf.datatypes import Block, Result, Span, by_columns
from ecrf.errors import EcrfError, StoreError
from ecrf.limits import MAX_BLOCK_CHARACTERS
from ecrf.parallel.runner import TaskRunner, WorkerCrashed, explained, until_fault

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ecrf.api.extractor import Extractor
    from ecrf.extraction.kind import KindSpec

BATCH_CHARACTERS = 60_000  # about 400 references: enough to hide NumPy's cost a call, and few enough for the caches
BLOCK_OVERHEAD = 40  # characters' worth, so that a stream of empty blocks fills batches too

_T = TypeVar("_T")


class Failed(NamedTuple):
    """It stands in a stream for one block, numbered 0 if its place is unknown, or else for the rest of a file."""

    error: EcrfError
    source: str | None = None
    number: int | None = None


Item = Block | Failed
Outcome = Result | Failed


def failed(source: str | None, number: int, error: Exception) -> Failed:
    name = f"{source}: block {number}" if source else f"text {number}"
    named = EcrfError(f"{name}: {error}") if isinstance(error, EcrfError) else explained(name, error)
    return Failed(named, source, number)


def within_limit(block: Block) -> Block:
    if len(block.text) > MAX_BLOCK_CHARACTERS:
        raise EcrfError(
            f"it has {len(block.text):,} characters, and the limit is {MAX_BLOCK_CHARACTERS:,}: "
            "give each object on a line of its own"
        )
    return block


def extract_stream(extractor: Extractor, items: Iterable[Item], executor: Executor | None) -> Iterator[Outcome]:
    """An outcome for each item. A fault of the source is raised after the outcomes of all that it gave before."""
    faults: list[Exception] = []
    with TaskRunner(executor, extractor) as crew:
        started = (start_batch(crew, batch) for batch in until_fault(batched(items), faults))
        yield from carried_over(extractor._model.kind, chain.from_iterable(finish() for finish in crew.ahead(started)))
    if faults:
        raise faults[0]


def batched(items: Iterable[Item]) -> Iterator[list[Item]]:
    """If the source fails midway, the items read before the fault still come out."""
    batch: list[Item] = Packed()
    size, faults = 0, list[Exception]()
    for item in until_fault(items, faults):
        if isinstance(item, Block):
            try:
                size += len(within_limit(item).text)
            except EcrfError as error:
                item = failed(item.source, item.number, error)
        batch.append(item)
        size += BLOCK_OVERHEAD
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = Packed(), 0
    if batch:
        yield batch
    if faults:
        raise faults[0]


def start_batch(crew: TaskRunner[Extractor], batch: list[Item]) -> Callable[[], list[Outcome]]:
    return partial(_past_crashes, crew, batch, crew.start(partial(_extracted, batch)))


def _past_crashes(crew: TaskRunner[Extractor], batch: list[Item], finish: Callable[[], list[Outcome]]) -> list[Outcome]:
    try:
        return finish()
    except WorkerCrashed as lost:
        return _by_halves(
            batch, lost, lambda half: _past_crashes(crew, half, partial(crew.alone, partial(_extracted, half)))
        )


def _extracted(batch: list[Item], extractor: Extractor) -> list[Outcome]:
    blocks = [item for item in batch if isinstance(item, Block)]
    try:
        results = iter(extractor._labeller.extract(blocks) if blocks else ())
    except StoreError:  # no fault of any block
        raise
    except Exception as error:
        return _by_halves(batch, error, partial(_extracted, extractor=extractor))
    return Packed(next(results) if isinstance(item, Block) else item for item in batch)


def _by_halves(batch: list[Item], error: Exception, attempt: Callable[[list[Item]], list[Outcome]]) -> list[Outcome]:
    """Narrow a batch's failure down to the blocks that cause it."""
    if middle := len(batch) // 2:
        return [*attempt(batch[:middle]), *attempt(batch[middle:])]
    return [failed(item.source, item.number, error) if isinstance(item, Block) else item for item in batch]


def carried_over(kind: KindSpec, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Complete each record from the one before it, unless that one failed."""
    previous = None
    for outcome in outcomes:
        if isinstance(outcome, Failed):
            previous = None
        else:
            if kind.carry_over and previous and previous.source == outcome.source:
                record = kind.carry_over(outcome.record, outcome.text, outcome.spans, previous.record)
                if record is not outcome.record:
                    outcome = replace(outcome, record=record)
            previous = outcome
        yield outcome


class Packed(list[_T]):
    """Blocks or results that are pickled by columns. One by one, they would cost a fifth as much as labelling them."""

    def __reduce__(self) -> tuple[Any, ...]:
        sorts = set(map(type, self))
        if sorts not in ({Block}, {Result}):
            return list, (list(self),)
        sort: Any = sorts.pop()
        columns = {field.name: list(map(attrgetter(field.name), self)) for field in fields(sort)}
        spans = columns.pop("spans", [])
        return _unpacked, (sort, columns, list(map(len, spans)), list(zip(*chain.from_iterable(spans), strict=True)))


def _unpacked(sort: Any, columns: dict[str, list[Any]], counts: list[int], parts: Sequence[Any]) -> list[Any]:
    if sort is Result:
        spans = tuple(map(tuple.__new__, repeat(Span), zip(*parts, strict=True)))
        columns["spans"] = [spans[low:high] for low, high in pairwise(accumulate(counts, initial=0))]
    return by_columns(sort, len(columns["text"]), **columns)
