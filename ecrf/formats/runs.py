"""A block's runs as JSON, so that a labelled corpus keeps the look of its text."""

import json
from dataclasses import replace
from typing import Any

from ecrf.datatypes import Example, Look, Result, Run
from ecrf.errors import EcrfError

_LOOK = Look._field_defaults
_DEFAULTS = _LOOK | {key: value for key, value in Run._field_defaults.items() if key != "look"}
_MAX_NUMBER = 1 << 24  # holds any colour, and any page in points


def runs_as_json(result: Result) -> str:
    """The members `page_size` and `runs` of a JSON object. A run leaves out the values that are its defaults."""
    runs = [
        {key: value for key, value in (run._asdict() | run.look._asdict()).items() if _is_written(key, value)}
        for run in result.runs
    ]
    return json.dumps({"page_size": result.page_size, "runs": runs})[1:-1]


def with_runs(example: Example, row: dict[str, Any]) -> Example:
    """`example` with the `page_size` and `runs` that a JSON object has, if any."""
    size, items = row.get("page_size"), row.get("runs") or []
    if size is not None and not (_are_numbers(size, 2) and min(size) > 0):
        raise EcrfError(f"{example.origin}: page_size is {json.dumps(size)[:60]}; give [width, height] in points")
    runs: list[Run] = []
    for item in items if isinstance(items, list) else [items]:
        run = _run(item)
        if run is None:
            raise EcrfError(f"{example.origin}: {json.dumps(item)[:60]} is not a run; keep runs as ecrf wrote them")
        if not (runs[-1].end if runs else 0) <= run.start <= run.end <= len(example.text):
            raise EcrfError(
                f"{example.origin}: the run at {run.start}-{run.end} is out of order or outside the text; "
                "change the labels only, or remove the runs"
            )
        runs.append(run)
    return replace(example, runs=tuple(runs), page_size=tuple(size) if size else None)


def _is_written(key: str, value: object) -> bool:
    return key != "look" and (key not in _DEFAULTS or value != _DEFAULTS[key])


def _run(item: object) -> Run | None:
    if not (isinstance(item, dict) and type(item.get("start")) is type(item.get("end")) is int):
        return None
    values = {key: item[key] for key in _DEFAULTS if item.get(key) is not None}
    if not all(_fits(key, value) for key, value in values.items()):
        return None
    if "box" in values:
        values["box"] = tuple(values["box"])
    look = Look(**{key: values.pop(key) for key in _LOOK if key in values})
    return Run(item["start"], item["end"], look, **values)


def _fits(key: str, value: Any) -> bool:
    if key == "box":
        return _are_numbers(value, 4)
    if key == "size":
        return _are_numbers([value], 1) and bool(value >= 0)
    return type(value) is type(_DEFAULTS[key]) and (type(value) is not int or 0 <= value < _MAX_NUMBER)


def _are_numbers(values: object, count: int) -> bool:
    return (
        isinstance(values, list)
        and len(values) == count
        and all(type(value) in (int, float) and abs(value) < _MAX_NUMBER for value in values)  # NaN is not
    )
