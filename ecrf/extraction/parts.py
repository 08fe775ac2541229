"""Extraction from blocks that describe several objects, as a footnote may cite several works.

A batch is first extracted as it stands. The kind's `Division` then picks the results that may mix several objects, and
finds the parts of their texts. Each part is extracted afresh, so that no value and no look-up sees its neighbours.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import count, islice
from operator import attrgetter
from typing import Any

from ecrf.datatypes import Block, Failed, Outcome, Result, Run
from ecrf.extraction.columnar import set_fields
from ecrf.extraction.corrections import CorrectedBlock
from ecrf.extraction.kind import Division, Part
from ecrf.extraction.model import Labeller
from ecrf.extraction.stated import ListedBlock as ListedBlock
from ecrf.extraction.stated import StatedBlock

_FIRST_OF_SEVERAL = 0.3  # multiplies the confidence of a result that leaves out further objects of its text


@dataclass(frozen=True, slots=True, kw_only=True, repr=False, eq=False)
class _FirstPart(Result):
    """The result of a block that must give only one. Until `restore_text`, its text hides the block's other objects."""

    whole: Block


def extract_parts(labeller: Labeller, blocks: Sequence[Block]) -> list[Sequence[Result]]:
    """Return the results of each block. They are unfinished until `renumber` and `restore_text` have seen them."""
    division = labeller.kind.division
    if division is None:
        return list(zip(labeller.extract(blocks)))
    if any(isinstance(block, CorrectedBlock) for block in blocks):
        return list(zip(_extract_corrected(labeller, division, blocks)))
    results = labeller.extract(blocks)
    grouped: list[Sequence[Result]] = list(zip(results))
    suspects = [
        index for index, result in enumerate(results) if result.stated is not True and division.may_hold_several(result)
    ]
    if not suspects:
        return grouped

    divided: list[tuple[int, list[Part], list[Block]]] = []
    ratings: dict[int, float] = {}  # of the results that stay whole, if there is any doubt of that
    for index, parts in zip(suspects, division.find_parts([blocks[i].text for i in suspects]), strict=True):
        if len(parts) > 1 and (cores := _isolate_cores(blocks[index], parts)):
            divided.append((index, parts, cores))
        elif parts and (rating := _FIRST_OF_SEVERAL if parts[1:] else parts[0].confidence) < 1:
            ratings[index] = rating
    set_fields(
        [results[index] for index in ratings],
        confidence=[round(results[index].confidence * rating, 4) for index, rating in ratings.items()],
        split_confidence=ratings.values(),
    )
    found = iter(labeller.extract([core for _, _, cores in divided for core in cores]) if divided else ())
    for index, parts, cores in divided:
        block = blocks[index]
        widened = _widen_cores(block, parts, list(islice(found, len(cores))), division.marker_key)
        grouped[index] = widened if isinstance(block, ListedBlock) else [mark_as_first(widened[0], block)]
    return grouped


def renumber(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Number one source's fresh outcomes from 1. A failure that has no number gets none."""
    numbers = count(1)
    for outcome in outcomes:
        if isinstance(outcome, Failed):
            yield outcome._replace(number=next(numbers)) if outcome.number else outcome
        else:
            # No one else holds the result yet, and copying each would take a twentieth of the command's time.
            object.__setattr__(outcome, "number", next(numbers))
            yield outcome


def restore_text(result: Result) -> Result:
    """Give the result of a block's first object the block's whole text and, unless corrected, a low confidence."""
    if isinstance(result.antecedent, _FirstPart):
        result = replace(result, antecedent=restore_text(result.antecedent))
    if not isinstance(result, _FirstPart):
        return result
    confidence = result.confidence if result.corrected else round(result.confidence * _FIRST_OF_SEVERAL, 4)
    changes: dict[str, Any] = {"text": result.whole.text, "runs": result.whole.runs, "confidence": confidence}
    return Result(**_list_values(result) | changes)


def mark_as_first(result: Result, block: Block) -> Result:
    """Mark the result of the first object in a block, so that `restore_text` gives it the whole text."""
    return _FirstPart(**_list_values(result), whole=block)


def _list_values(result: Result) -> dict[str, Any]:
    return {field.name: getattr(result, field.name) for field in fields(Result)}


def _isolate_cores(block: Block, parts: list[Part]) -> list[Block]:
    """Return the blocks to extract in place of this one, or none if the caller's constraints say that it is whole."""
    if not block.constraints:
        wanted = parts if isinstance(block, ListedBlock) else parts[:1]
        return [_isolate_core(block, part, part is parts[0]) for part in wanted]
    end = parts[0].end
    if any(span.end > end and span.label and span.confidence > 0.5 for span in block.constraints):
        return []
    constraints = (
        span._replace(end=min(span.end, end)) for span in block.constraints if span.start < parts[0].core_end
    )
    kept = tuple(span for span in constraints if any(map(str.isalnum, block.text[span.start : span.end])))
    return [replace(block, text=block.text[:end], runs=cut_runs(block.runs, 0, end), constraints=kept)]


def _find_offset(block: Block, part: Part) -> int:
    """Return where, in a block's text, the text that is extracted for a part starts."""
    return part.start if part.marker_end > part.start or block.constraints else part.core_start


def _isolate_core(block: Block, part: Part, is_first: bool) -> Block:
    """Return a block of a part's core and marker. What lies between them is blanked, so that the offsets hold."""
    offset = _find_offset(block, part)
    marker = block.text[offset : part.marker_end].ljust(part.core_start - offset)
    core = block.text[part.core_start : part.core_end].rstrip(" ;,；")
    runs = cut_runs(block.runs, offset, part.core_start + len(core))
    if isinstance(block, StatedBlock) and is_first:
        return replace(block, text=marker + core, runs=runs)
    return Block(marker + core, block.source, block.number, runs, block.page_size)


def _widen_cores(block: Block, parts: list[Part], cores: list[Result], marker_key: str) -> list[Result]:
    """Give the results of a block's cores the whole texts of their parts, and all the number of the first."""
    shared = {key: value for key, value in cores[0].record.items() if key == marker_key}
    results = []
    for part, result in zip(parts, cores, strict=False):
        shift = _find_offset(block, part) - part.start
        results.append(
            replace(
                result,
                text=block.text[part.start : part.end],
                spans=tuple(span._replace(start=span.start + shift, end=span.end + shift) for span in result.spans),
                record=result.record | shared,
                confidence=round(result.confidence * part.confidence, 4),
                split_confidence=part.confidence,
                runs=cut_runs(block.runs, part.start, part.end),
            )
        )
    return results


def cut_runs(runs: tuple[Run, ...], start: int, end: int) -> tuple[Run, ...]:
    """Return the runs of text[start:end], with offsets from `start`."""
    overlapping = runs[
        bisect_right(runs, start, key=attrgetter("end")) : bisect_left(runs, end, key=attrgetter("start"))
    ]
    return tuple(run._replace(start=max(run.start - start, 0), end=min(run.end, end) - start) for run in overlapping)


def _extract_corrected(labeller: Labeller, division: Division, blocks: Sequence[Block]) -> list[Result]:
    """Extract corrected blocks, which are never divided.

    Where only the first of several objects is labelled, the others stay out of its record. The number that a part took
    over from its list has no span, and is kept as the file gives it.
    """
    narrowed, shared = [], []
    for block, parts in zip(blocks, division.find_parts([block.text for block in blocks]), strict=True):
        marker = {}
        if isinstance(block, CorrectedBlock) and not block.is_whole:
            if parts[1:] and all(span.end <= parts[0].end for span in block.spans):
                block = replace(block, text=block.text[: parts[0].end], runs=cut_runs(block.runs, 0, parts[0].end))
            if block.marker:
                marker = {division.marker_key: block.marker}
        narrowed.append(block)
        shared.append(marker)
    results = (
        replace(r, record=r.record | marker) for r, marker in zip(labeller.extract(narrowed), shared, strict=True)
    )
    return [
        result if result.text == block.text else mark_as_first(result, block)
        for block, result in zip(blocks, results, strict=True)
    ]
