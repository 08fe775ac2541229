"""Validation of a `Block` that a caller has built, with its runs, page size and constraints."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from ecrf.datatypes import Block, Look, Run, Span
from ecrf.errors import InputError

_MAX_POINTS = 1e9  # the bound on a size or coordinate, which also rules out infinity and NaN


def check_block(block: Block) -> Block:
    """Return the block with its runs and constraints as tuples, or raise an EcrfError that says what is wrong."""
    if block.page_size is not None and not (_are_points(block.page_size, 2) and min(block.page_size) > 0):
        raise InputError(f"the page size is {block.page_size!r:.40}: give a width and a height in points")
    runs, previous_end = _check_list(block.runs, "runs"), 0
    for run in runs:
        if not _is_run(run):
            raise InputError(f"{run!r:.80} is no run: give an ecrf.Run with offsets, a Look and a box of four numbers")
        if not previous_end <= run.start <= run.end <= len(block.text):
            raise InputError(f"the run at {run.start}-{run.end} is out of order or outside the text: sort the runs")
        if run.box is not None and block.page_size is None:
            raise InputError("the runs have boxes but the page has no size: give page_size=(width, height)")
        previous_end = run.end
    constraints = _check_list(block.constraints, "constraints")
    return replace(block, runs=runs, constraints=tuple(_check_constraint(c, len(block.text)) for c in constraints))


def _check_list(items: object, name: str) -> tuple[Any, ...]:
    # A lone Run or Span is iterable too, since it is a tuple.
    if isinstance(items, str | Run | Span) or not isinstance(items, Iterable):
        raise InputError(f"the {name} are a {type(items).__name__}: give a list")
    return tuple(items)


def _are_points(values: Any, count: int) -> bool:
    """Whether `values` is a sequence of `count` usable measurements in points."""
    if not isinstance(values, Sequence) or len(values) != count:
        return False
    return all(isinstance(value, Real) and abs(float(value)) < _MAX_POINTS for value in values)


def _is_run(run: object) -> bool:
    match run:
        case Run(Integral(), Integral(), Look(size, bold, italic, Integral(), Integral()), box, str(), _, str()):
            return _are_points([size], 1) and {bold, italic} <= {0, 1} and (box is None or _are_points(box, 4))
    return False


def _check_constraint(value: Any, text_length: int) -> Span:
    if isinstance(value, tuple | list) and len(value) in (3, 4):
        label, start, end, confidence = span = Span(*value)
        are_numbers = isinstance(start, Integral) and isinstance(end, Integral) and isinstance(confidence, Real)
        if isinstance(label, str) and are_numbers and 0 <= start < end <= text_length and 0 <= confidence <= 1:
            return span
    raise InputError(
        f"{value!r:.60} is no constraint: give a label, offsets into the text and a confidence from 0 to 1"
    )
