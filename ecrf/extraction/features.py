"""From elements to feature keys.

A template is a plain function of one string. Its values over a batch form a column, and so do the arrays that context
functions work out from other columns. A feature is a window such as "word[-1] gap_before": it joins the values of some
columns at some offsets. An empty string or a zero is "no value", and switches off every feature that would use it.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf._windows import combine
from ecrf.crf import Sequences, hash_strings
from ecrf.errors import EcrfError
from ecrf.extraction.elements import Elements

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.extraction.lexicon import Lexicon

Template = Callable[[str], str] | Callable[[str], int]
Columns = dict[str, "NDArray[Any]"]  # each [N], of integers or booleans
Context = Callable[[Elements, Columns, "Lexicon"], Columns]

CACHED_STRINGS = 120_000
_PART = re.compile(r"(\w+)(?:\[([+-]?\d{1,2})\])?")


@dataclass(frozen=True)
class Features:
    """How a kind describes its elements. A model stores its windows, so a column's meaning must never change."""

    element: Mapping[str, Template]
    gap: Mapping[str, Template]  # each gives the columns NAME_before and NAME_after
    context: tuple[Context, ...]  # in order; each sees the columns made so far
    windows: tuple[str, ...]
    identities: tuple[str, ...] = ()  # the columns that tell which word this is; training blanks them now and then


class TemplateCache:
    """The values of some templates, worked out once for each distinct string."""

    def __init__(self, templates: Mapping[str, Template]) -> None:
        self._templates = list(templates.values())
        self._lock = threading.Lock()
        self._rows: dict[str, int] = {}
        self._values = np.empty((0, len(templates)), np.int64)

    def look_up(self, strings: list[str]) -> NDArray[np.int64]:
        """[templates, strings]"""
        with self._lock:
            if len(self._rows) > CACHED_STRINGS:
                self._rows = {}
            if unseen := list(set(strings).difference(self._rows)):
                self._add(unseen)
            rows = np.fromiter(map(self._rows.__getitem__, strings), np.int64, len(strings))
            return np.ascontiguousarray(self._values.take(rows, axis=0).T)

    def _add(self, strings: list[str]) -> None:
        used, needed = len(self._rows), len(self._rows) + len(strings)
        if needed > len(self._values):
            grown = np.empty((needed + min(needed, CACHED_STRINGS // 4), len(self._templates)), np.int64)
            grown[:used] = self._values[:used]
            self._values = grown
        for column, template in enumerate(self._templates):
            self._values[used:needed, column] = as_column(list(map(template, strings)))
        self._rows.update(zip(strings, range(used, needed), strict=True))


def as_column(values: list[Any]) -> NDArray[np.int64]:
    """Strings as their hashes, the empty one as 0; integers as they are."""
    if not values or not isinstance(values[0], str):
        return np.array(values, np.int64)
    hashes = hash_strings(["", *values]).view(np.int64)
    return np.where(hashes[1:] == hashes[0], 0, hashes[1:])


class Featuriser:
    """Features with their windows compiled and their templates cached."""

    def __init__(self, features: Features, windows: Sequence[str], lexicon: Lexicon) -> None:
        self.windows, self.lexicon, self._features = tuple(windows), lexicon, features
        self._elements, self._gaps = TemplateCache(features.element), TemplateCache(features.gap)
        self._all, self._own = _Windows(windows), _Windows([w for w in windows if not is_evidence(w)])

    def template_columns(self, elements: Elements) -> Columns:
        columns: Columns = dict(zip(self._features.element, self._elements.look_up(elements.texts), strict=True))
        before = elements.index + elements.block
        for name, values in zip(self._features.gap, self._gaps.look_up(elements.gaps), strict=True):
            columns[f"{name}_before"], columns[f"{name}_after"] = values[before], values[before + 1]
        return columns

    def add_context(self, elements: Elements, columns: Columns) -> Columns:
        for context in self._features.context:
            columns = columns | context(elements, columns, self.lexicon)
        return columns

    def sequences(self, elements: Elements, columns: Columns, evidence: Columns | None = None) -> Sequences:
        """Without a database's evidence, the windows that use it are left out."""
        if evidence is None:
            return self._own.sequences(elements, columns)
        return self._all.sequences(elements, columns | evidence)


def is_evidence(window: str) -> bool:
    """Whether a window uses a column that comes from a database."""
    return any(part.startswith("db_") for part in window.split())


class _Windows:
    def __init__(self, windows: Sequence[str]) -> None:
        parsed = [_parse_window(window) for window in windows]
        self._names = sorted({name for parts in parsed for name, _ in parts})
        self._seeds = hash_strings(list(windows))
        self._bounds = np.cumsum([0, *map(len, parsed)], dtype=np.int64)
        flat = [(self._names.index(name), offset) for parts in parsed for name, offset in parts]
        self._parts = np.array(flat, np.int64).reshape(-1, 2)

    def sequences(self, elements: Elements, columns: Columns) -> Sequences:
        count, width = len(elements.texts), len(self._seeds)
        stacked = np.empty((len(self._names), count), np.int64)
        for row, name in enumerate(self._names):
            if name not in columns:
                raise EcrfError(f"the model uses a feature {name!r} that its kind lacks: upgrade ecrf, or train again")
            stacked[row] = columns[name]
        keys = np.empty((count, width), np.uint64)
        combine(stacked.view(np.uint64), elements.starts, self._seeds, self._bounds, self._parts, keys)
        return Sequences(elements.starts, np.arange(count + 1, dtype=np.int64) * width, keys.reshape(-1))


def _parse_window(window: str) -> list[tuple[str, int]]:
    """ "word[-1] shape" -> [("word", -1), ("shape", 0)]. The empty window is the bias."""
    parts = []
    for part in window.split():
        if not (found := _PART.fullmatch(part)):
            raise EcrfError(f"cannot read the feature {window!r}: write column names with offsets, as in 'word[-1]'")
        parts.append((found[1], int(found[2] or 0)))
    return parts
