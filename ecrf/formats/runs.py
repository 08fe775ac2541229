"""Encodes a block's runs as JSON and reads them back, so that a labelled corpus keeps the look of its text."""

import json
from dataclasses import replace
from typing import Any

from ecrf.datatypes import Example, Look, Result, Run
from ecrf.errors import InputError

_LOOK_DEFAULTS = Look._field_defaults
_DEFAULTS = _LOOK_DEFAULTS | {key: value for key, value in Run._field_defaults.items() if key != "look"}
_MAX_NUMBER = 1 << 24  # holds any colour, and any page in points


def encode_runs(result: Result) -> str:
    """Encode `page_size` and `runs` as members of a JSON object, without its braces. Default values are left out."""
    return json.dumps({"page_size": result.page_size, "runs": [run.to_dict() for run in result.runs]})[1:-1]


def attach_runs(example: Example, row: dict[str, Any]) -> Example:
    """Return `example` with the `page_size` and `runs` of the JSON object `row`, after validating them."""
    size, items = row.get("page_size"), row.get("runs") or []
    if size is not None and not (_is_number_list(size, 2) and min(size) > 0):
        raise InputError(f"{example.origin}: page_size is {json.dumps(size)[:60]}; give [width, height] in points")
    runs: list[Run] = []
    for item in items if isinstance(items, list) else [items]:
        run = _parse_run(item)
        if run is None:
            raise InputError(f"{example.origin}: {json.dumps(item)[:60]} is not a run; keep runs as ecrf wrote them")
        if not (runs[-1].end if runs else 0) <= run.start <= run.end <= len(example.text):
            raise InputError(
                f"{example.origin}: the run at {run.start}-{run.end} is out of order or outside the text; "
                "change the labels only, or remove the runs"
            )
        runs.append(run)
    return replace(example, runs=tuple(runs), page_size=tuple(size) if size else None)


def _parse_run(item: object) -> Run | None:
    """Parse one run, or return None if it is malformed."""
    if not (isinstance(item, dict) and type(item.get("start")) is type(item.get("end")) is int):
        return None
    values = {key: item[key] for key in _DEFAULTS if item.get(key) is not None}
    if not all(_is_valid_value(key, value) for key, value in values.items()):
        return None
    if "box" in values:
        values["box"] = tuple(values["box"])
    look = Look(**{key: values.pop(key) for key in _LOOK_DEFAULTS if key in values})
    return Run(item["start"], item["end"], look, **values)


def _is_valid_value(key: str, value: Any) -> bool:
    if key == "box":
        return _is_number_list(value, 4)
    if key == "size":
        return _is_number_list([value], 1) and bool(value >= 0)
    return type(value) is type(_DEFAULTS[key]) and (type(value) is not int or 0 <= value < _MAX_NUMBER)


def _is_number_list(values: object, count: int) -> bool:
    """Whether `values` is a list of `count` numbers of a plausible size."""
    return (
        isinstance(values, list)
        and len(values) == count
        and all(type(value) in (int, float) and abs(value) < _MAX_NUMBER for value in values)  # NaN fails this too
    )
