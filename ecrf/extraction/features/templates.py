"""From elements to feature keys.

A template is a plain function of one string. Its values over a batch form a column, and so do the arrays that context
functions work out from other columns. A feature is a window such as "word[-1] gap_before": it joins the values of some
columns at some offsets. An empty string or a zero is "no value", and switches off every feature that would use it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.crf import Chain, Sequences, hash_strings
from ecrf.errors import EcrfError
from ecrf.extraction._elements import Numbering, columns_of
from ecrf.extraction.elements import Elements
from ecrf.extraction.features._windows import Parts, Scorer, Windows
from ecrf.forks import LockedCache

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.extraction.features.lexicon import Lexicon

Template = Callable[[str], str] | Callable[[str], int]
Columns = dict[str, "NDArray[Any]"]  # each [N], of integers or booleans
Context = Callable[[Elements, Columns, "Lexicon"], Columns]

CACHED_STRINGS = 120_000
CACHED_SCORES = 3_000_000  # floats, in the rows of bundles
_PART = re.compile(r"(\w+)(?:\[([+-]?\d{1,2})\])?")


@dataclass(frozen=True)
class Features:
    """How a kind describes its elements. A model stores its windows, so a column's meaning must never change."""

    element: Mapping[str, Template]
    gap: Mapping[str, Template]  # each gives the columns NAME_before and NAME_after
    context: tuple[Context, ...]  # in order; each sees the columns made so far
    windows: tuple[str, ...]
    identities: tuple[str, ...] = ()  # the columns that tell which word this is; training blanks them now and then
    # Sets of columns at offsets whose values recur together. The weights of the windows that use only one bundle's
    # columns are summed once for each combination of its values. This bears on speed alone.
    bundles: tuple[str, ...] = ()


class TemplateCache(LockedCache):
    """The values of some templates, worked out once for each distinct string."""

    def __init__(self, templates: Mapping[str, Template]) -> None:
        self._templates = list(templates.values())
        super().__init__()

    def _empty(self) -> None:
        self._rows = Numbering()  # by the strings' hashes
        self._values = np.empty((0, len(self._templates)), np.int64)

    def look_up(self, strings: list[str]) -> NDArray[np.int64]:
        """[templates, strings]"""
        hashes = hash_strings(strings)
        with self._lock:
            if self._rows.count > CACHED_STRINGS:
                self._rows = Numbering()
            try:
                rows, unseen = self._rows.add(hashes)
                if len(unseen):
                    self._add([strings[place] for place in unseen.tolist()])
            except BaseException:  # some strings have a row with no values
                self._rows = Numbering()
                raise
            return columns_of(self._values, rows)

    def _add(self, strings: list[str]) -> None:
        used, needed = self._rows.count - len(strings), self._rows.count
        if needed > len(self._values):
            grown = np.empty((needed + min(needed, CACHED_STRINGS // 4), len(self._templates)), np.int64)
            grown[:used] = self._values[:used]
            self._values = grown
        for column, template in enumerate(self._templates):
            self._values[used:needed, column] = as_column(list(map(template, strings)))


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
        gaps = self._gaps.look_up(elements.gaps)
        for side, places in ("before", before), ("after", before + 1):
            columns.update(zip([f"{name}_{side}" for name in self._features.gap], gaps.take(places, 1), strict=True))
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


class Weigher(LockedCache):
    """A chain's scores for the windows of a featuriser, without the keys of a whole batch. Threads may share one."""

    def __init__(self, chain: Chain, windows: Sequence[str], bundles: Sequence[str]) -> None:
        self._chain, self._windows, self._bundles = chain, windows, bundles
        super().__init__()

    def _empty(self) -> None:
        self._scorers: dict[bool, tuple[_Windows, Scorer]] = {}

    def scores(self, elements: Elements, columns: Columns, evidence: Columns | None = None) -> NDArray[np.float32]:
        """[N, states]: what the chain makes of `Featuriser.sequences`."""
        informed = evidence is not None
        with self._lock:
            if informed not in self._scorers:
                self._scorers[informed] = self._scorer([w for w in self._windows if informed or not is_evidence(w)])
            windows, scorer = self._scorers[informed]
            return scorer.scores(windows.parts(elements, columns | (evidence or {})))

    def _scorer(self, loose: list[str]) -> tuple[_Windows, Scorer]:
        bundled: list[str] = []
        sizes = []
        for bundle in self._bundles:
            parts = set(bundle.split())
            if own := [window for window in loose if parts.issuperset(window.split())]:
                bundled, loose = bundled + own, [window for window in loose if window not in own]
                sizes.append(len(own))
        windows, labels = _Windows(bundled + loose), len(self._chain.labels)
        weigh = partial(self._chain.unchecked_scores, values=None)
        kept = CACHED_SCORES // labels
        return windows, Scorer(windows.seeds, windows.numbers, sizes, weigh, labels, kept)


def is_evidence(window: str) -> bool:
    """Whether a window uses a column that comes from a database."""
    return any(part.startswith("db_") for part in window.split())


class _Windows:
    def __init__(self, windows: Sequence[str]) -> None:
        parsed = [_parse_window(window) for window in windows]
        self._parts = sorted({part for parts in parsed for part in parts})
        number = {part: place for place, part in enumerate(self._parts)}
        self.seeds, self.numbers = hash_strings(list(windows)), [[number[part] for part in parts] for parts in parsed]

    def parts(self, elements: Elements, columns: Columns) -> Parts:
        try:
            return Parts([(columns[name], offset) for name, offset in self._parts], elements.starts)
        except KeyError as name:
            raise EcrfError(
                f"the model uses a feature {name} that its kind lacks: upgrade ecrf, or train again"
            ) from None

    def sequences(self, elements: Elements, columns: Columns) -> Sequences:
        keys = Windows(self.seeds, self.numbers).keys(self.parts(elements, columns))
        return Sequences(elements.starts, np.arange(len(keys) + 1, dtype=np.int64) * keys.shape[1], keys.reshape(-1))


def _parse_window(window: str) -> list[tuple[str, int]]:
    """ "word[-1] shape" -> [("word", -1), ("shape", 0)]. The empty window is the bias."""
    parts = []
    for part in window.split():
        if not (found := _PART.fullmatch(part)):
            raise EcrfError(f"cannot read the feature {window!r}: write column names with offsets, as in 'word[-1]'")
        parts.append((found[1], int(found[2] or 0)))
    return parts
