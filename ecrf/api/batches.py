"""Labels a stream of blocks in batches. A block that fails costs only itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import accumulate, chain, pairwise, repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

from ecrf.datatypes import Block, Failed, Item, Outcome, Result, Span
from ecrf.errors import EcrfError, InputError, LimitError, StoreError, WorkerCrashed, source_name
from ecrf.extraction.columnar import make_many
from ecrf.extraction.kind import KindSpec
from ecrf.extraction.model import Labeller
from ecrf.extraction.parts import ListedBlock, extract_parts, renumber, restore_text
from ecrf.extraction.repeats import carry_over
from ecrf.limits import MAX_BLOCK_CHARACTERS
from ecrf.parallel.runner import Task, TaskRunner, explain_failure

if TYPE_CHECKING:
    from concurrent.futures import Executor

BATCH_CHARACTERS = 120_000  # about 700 references: enough to hide NumPy's cost a call, and few enough for the caches
BLOCK_OVERHEAD = 40  # characters' worth, so that a stream of empty blocks fills batches too

_T = TypeVar("_T")


def extract_stream(
    labeller: Labeller, items: Iterable[Item], executor: Executor | int | None, *, keep_numbers: bool = False
) -> Iterator[Outcome]:
    """Yield the outcomes of each item. If `items` raises, that is raised after the outcomes of all it gave before.

    The items are those of one source, unless `keep_numbers` says that the caller has numbered them.
    """
    with TaskRunner(executor, labeller) as runner:
        done = runner.map(extract_batch, map(Task, make_batches(items)))
        outcomes = chain.from_iterable(recover_batch(runner, batch, value) for batch, value in done)
        yield from complete_source(labeller.kind, outcomes, keep_numbers=keep_numbers)


def complete_source(kind: KindSpec, outcomes: Iterable[Outcome], *, keep_numbers: bool = False) -> Iterator[Outcome]:
    """Do what needs all of a source's batches in order: number its outcomes, and complete those that point back."""
    for outcome in carry_over(kind, renumber(outcomes) if kind.division and not keep_numbers else outcomes):
        yield outcome if isinstance(outcome, Failed) else restore_text(outcome)


def make_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Group items by the length of their texts. If `items` raises, those read before still come out."""
    batch: list[Item] = Packed()
    size = 0
    try:
        for item in items:
            if isinstance(item, Block):
                try:
                    size += len(check_length(item).text)
                except EcrfError as error:
                    item = fail_block(item.source, item.number, error)
            batch.append(item)
            size += BLOCK_OVERHEAD
            if size >= BATCH_CHARACTERS:
                yield batch
                batch, size = Packed(), 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def extract_batch(labeller: Labeller, batch: list[Item]) -> list[Outcome]:
    """Return the outcomes of each item of one batch. This is the work that a worker does."""
    blocks = [item for item in batch if isinstance(item, Block)]
    try:
        results = iter(extract_parts(labeller, blocks) if blocks else ())
    except StoreError:  # no fault of any block
        raise
    except Exception as error:
        return _bisect(batch, error, lambda half: extract_batch(labeller, half))
    outcomes: list[Outcome] = Packed(
        chain.from_iterable(next(results) if isinstance(item, Block) else (item,) for item in batch)
    )
    if labeller.kind.explain_useless:
        outcomes[:] = [_fail_if_useless(labeller.kind, outcome) for outcome in outcomes]
    return outcomes


def check_result(kind: KindSpec, result: Result) -> Result:
    """Return the result, unless its kind finds it of no use. One that a person has corrected is always kept."""
    if kind.explain_useless and not result.corrected and (message := kind.explain_useless(result)):
        raise InputError(message)
    return result


def _fail_if_useless(kind: KindSpec, outcome: Outcome) -> Outcome:
    if isinstance(outcome, Failed):
        return outcome
    try:
        return check_result(kind, outcome)
    except EcrfError as error:
        if outcome.source and outcome.number == 1:  # Most such files have only this block.
            return Failed(type(error)(f"{source_name(outcome.source)}: {error}"), outcome.source, outcome.number)
        return fail_block(outcome.source, outcome.number, error)


def recover_batch(
    runner: TaskRunner[Labeller], batch: list[Item], value: list[Outcome] | WorkerCrashed
) -> list[Outcome]:
    """Return a batch's outcomes. If it crashed its worker, only the blocks that do so alone are given up."""
    if not isinstance(value, WorkerCrashed):
        return value
    return _bisect(batch, value, lambda half: recover_batch(runner, half, runner.run_alone(extract_batch, half)))


def _bisect(batch: list[Item], error: Exception, retry: Callable[[list[Item]], list[Outcome]]) -> list[Outcome]:
    """Narrow a batch's failure down to the blocks that cause it, by trying each half again."""
    if middle := len(batch) // 2:
        return [*retry(batch[:middle]), *retry(batch[middle:])]
    return [fail_block(item.source, item.number, error) if isinstance(item, Block) else item for item in batch]


def fail_block(source: str | None, number: int, error: Exception) -> Failed:
    """Make the failure of one block, with its place at the start of the message."""
    name = f"{source}: block {number}" if source else f"text {number}"
    named = type(error)(f"{name}: {error}") if isinstance(error, EcrfError) else explain_failure(name, error)
    return Failed(named, source, number)


def check_length(block: Block) -> Block:
    """Return the block, unless it is too long to label."""
    if len(block.text) > MAX_BLOCK_CHARACTERS:
        raise LimitError(
            f"it has {len(block.text):,} characters, and the limit is {MAX_BLOCK_CHARACTERS:,}: "
            "give each object on a line of its own"
        )
    return block


class Packed(list[_T]):
    """A list of blocks or results that is pickled field by field.

    Pickling dataclasses and named tuples one by one would take a fifth as long as labelling them.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        types = set(map(type, self))
        if types not in ({Block}, {ListedBlock}, {Result}):
            return list, (list(self),)
        item_type: Any = types.pop()
        columns = {field.name: list(map(attrgetter(field.name), self)) for field in fields(item_type)}
        spans = columns.pop("spans", [])
        return _unpack, (item_type, columns, list(map(len, spans)), list(zip(*chain.from_iterable(spans), strict=True)))


def _unpack(item_type: Any, columns: dict[str, list[Any]], counts: list[int], span_columns: Sequence[Any]) -> list[Any]:
    if item_type is Result:
        spans = tuple(map(tuple.__new__, repeat(Span), zip(*span_columns, strict=True)))
        columns["spans"] = [spans[low:high] for low, high in pairwise(accumulate(counts, initial=0))]
    return make_many(item_type, len(columns["text"]), **columns)
