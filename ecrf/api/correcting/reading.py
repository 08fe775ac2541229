"""Reads files into listings. The results are those of `Extractor.extract_files`, before they are completed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from ecrf.api.batches import extract_batch, make_batches
from ecrf.api.correcting.drafts import Draft
from ecrf.api.correcting.listings import Listing
from ecrf.api.files import Input, TextOptions, fail_file
from ecrf.api.finding import Found, find_in_files, label_lister, make_finder
from ecrf.datatypes import Block, Failed, Item, Result
from ecrf.errors import EcrfError, InputError, LimitError, WorkerCrashed, source_name
from ecrf.extraction.kind import KindSpec, Part
from ecrf.extraction.model import Labeller, Model
from ecrf.extraction.parts import restore_text
from ecrf.limits import MAX_CORRECTED_BLOCKS
from ecrf.parallel.runner import TaskRunner

if TYPE_CHECKING:
    from concurrent.futures import Executor


def read_listings(
    model: Model,
    labeller: Labeller,
    files: Iterable[Input],
    options: TextOptions,
    executor: Executor | int | None,
    on_error: Callable[[EcrfError], object],
) -> Iterator[Listing]:
    """Yield a listing for each file. One that fails or holds nothing has no drafts, and `on_error` is told why."""
    total = 0
    with TaskRunner(executor, make_finder(model), isolate=True) as runner:
        for source, parts in find_in_files(runner, model.kind, files, options):
            found: list[Found] = []
            for _, each in parts:
                found.append(Found([fail_file(source, each)]) if isinstance(each, WorkerCrashed) else each)
                if (total := total + len(found[-1].listed)) > MAX_CORRECTED_BLOCKS:
                    raise LimitError(
                        f"{source_name(source, 'the text')}: over {MAX_CORRECTED_BLOCKS:,} blocks are too many to "
                        "correct at once; give fewer, or use `ecrf extract`"
                    )
            items = [item for each in found for item in each.listed]
            if not items:
                on_error(InputError(f"{source_name(source, 'the text')}: no {model.kind.name} was found in it"))
            drafts = list(_make_drafts(labeller, items, on_error))
            lister = label_lister(found[0], source_name(source), lambda model: model) if drafts else None
            yield Listing(source, drafts, lister)


def _make_drafts(labeller: Labeller, items: Sequence[Item], on_error: Callable[[EcrfError], object]) -> Iterator[Draft]:
    kind, lost = labeller.kind, 0
    blocks = {item.number: item for item in items if isinstance(item, Block)}
    parts: dict[int, list[Part]] = {}  # for each divided block, those whose results are still to come
    for outcome in chain.from_iterable(extract_batch(labeller, batch) for batch in make_batches(items)):
        if isinstance(outcome, Failed):
            on_error(outcome.error)
            lost += bool(outcome.number)
            continue
        draft = _make_draft(kind, outcome, lost)
        block, lost = blocks.get(outcome.number), 0
        if kind.division and block and block.text != outcome.text and not outcome.corrected:
            if outcome.number not in parts:
                [parts[outcome.number]] = kind.division.find_parts([block.text])
            if parts[outcome.number]:
                draft = _set_aside(draft, parts[outcome.number].pop(0))
        yield draft


def _make_draft(kind: KindSpec, result: Result, lost_before: int) -> Draft:
    whole = restore_text(result)
    first_end = len(result.text) if whole.text != result.text else 0
    key = kind.division.marker_key if kind.division else ""
    return Draft(
        replace(whole, confidence=result.confidence, corrected=False, repeats=None),
        confirmed=result.corrected,
        stands_alone=bool(result.repeats),
        asides=((first_end, len(whole.text)),) if first_end else (),
        first_end=first_end,
        marker="" if any(span.label == key for span in result.spans) else result.record.get(key, ""),
        lost_before=lost_before,
    )


def _set_aside(draft: Draft, part: Part) -> Draft:
    """Note what lies round the core of a part, which was not labelled with it."""
    text = draft.result.text
    core_end = len(text[: part.core_end - part.start].rstrip(" ;,；"))
    stretches = (part.marker_end - part.start, part.core_start - part.start), (core_end, len(text))
    return replace(draft, asides=tuple((low, high) for low, high in stretches if low < high))
