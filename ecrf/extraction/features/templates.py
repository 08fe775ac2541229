"""Templates, columns and windows: how a kind describes its features, and how they are computed.

- A template is a function of one string, an element or a gap, that returns a string or an integer.
- A column holds one integer for each element of a batch: a template's values, with strings hashed, or an array that a
  context function computes from other columns.
- A window, such as "word[-1] gap_before", names some columns at some offsets. At each element it gives one feature,
  whose key is a hash of the window's text and those values.

An empty string or a zero means "no value", and switches off every window that uses it. That is why many columns add 1
to a count.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ecrf.crf import Chain, Sequences, hash_strings
from ecrf.crf._hashing import to_column as to_column
from ecrf.errors import InputError
from ecrf.extraction._tokens import Pieces
from ecrf.extraction.elements import Elements
from ecrf.extraction.features._tables import Numbering, take_clipped, take_columns
from ecrf.extraction.features._windows import Parts, Scorer, Windows
from ecrf.forks import LockedCache

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ecrf.extraction.features.lexicon import Lexicon

Template = Callable[[str], str] | Callable[[str], int]
Columns = dict[str, "NDArray[Any]"]  # each [N], of integers or booleans
ContextFunction = Callable[[Elements, Columns, "Lexicon"], Columns]

CACHED_STRINGS = 120_000  # a TemplateCache is emptied when it holds more
CACHED_SCORES = 4_500_000  # the floats that a BatchScorer may keep as the summed weights of bundles
_PART = re.compile(r"(\w+)(?:\[([+-]?\d{1,2})\])?")  # of a window: a column's name, and perhaps an offset


@dataclass(frozen=True)
class Features:
    """A kind's features: the functions that make its columns, and the windows over them.

    A trained model holds the hashes of windows and of their values. So columns and windows may be added, but an
    existing column's name and values must never change.
    """

    element_templates: Mapping[str, Template]  # each gives the column of its name
    gap_templates: Mapping[str, Template]  # each gives the columns NAME_before and NAME_after
    context_functions: tuple[ContextFunction, ...]  # run in order; each sees the columns made so far, and adds more
    windows: tuple[str, ...]  # for a new model; a trained one keeps its own list
    identity_columns: tuple[str, ...] = ()  # those that identify the word, which word dropout blanks in training
    # A bundle is a set of columns at offsets whose values tend to recur together. The weights of all windows within a
    # bundle are summed once for each combination of its values, and cached. Bundles affect only speed.
    bundles: tuple[str, ...] = ()


@dataclass(frozen=True)
class Derived:
    """A template that is a function of another's value. A cache that has both computes that value only once."""

    source: Callable[[str], str]
    derive: Callable[[str], int]

    def __call__(self, string: str) -> int:
        return self.derive(self.source(string))


class TemplateCache(LockedCache):
    """Applies some templates to strings, and caches the values of each distinct string."""

    def __init__(self, templates: Mapping[str, Template]) -> None:
        self._templates: list[Callable[[str], str | int]] = list(templates.values())
        super().__init__()

    def _empty(self) -> None:
        self._rows = Numbering()  # from a string's hash to its row of `_values`
        self._values = np.empty((0, len(self._templates)), np.int64)

    def look_up(self, strings: list[str] | Pieces) -> NDArray[np.int64]:
        """Return the values [templates, strings]."""
        hashes = strings.hashes() if isinstance(strings, Pieces) else hash_strings(strings)
        with self._lock:
            if self._rows.count > CACHED_STRINGS:
                self._rows = Numbering()
            try:
                rows, unseen = self._rows.add(hashes)
                if len(unseen):
                    self._add([strings[position] for position in unseen.tolist()])
            except BaseException:  # some strings now have a row that was never filled
                self._rows = Numbering()
                raise
            return take_columns(self._values, rows)

    def _add(self, strings: list[str]) -> None:
        """Fill the rows of the strings that have just been numbered."""
        used, needed = self._rows.count - len(strings), self._rows.count
        if needed > len(self._values):
            grown = np.empty((needed + min(needed, CACHED_STRINGS // 4), len(self._templates)), np.int64)
            grown[:used] = self._values[:used]
            self._values = grown
        found: dict[object, list[Any]] = {}
        for template in self._templates:
            function, arguments = template, strings
            if isinstance(template, Derived) and template.source in found:
                function, arguments = template.derive, found[template.source]
            found[template] = [function(argument) for argument in arguments]  # calls faster than `map` does
        values = to_column(itertools.chain(*map(found.__getitem__, self._templates)))
        self._values[used:needed] = values.reshape(len(self._templates), len(strings)).T


class Featuriser:
    """Computes a model's columns and, for training, its feature keys."""

    def __init__(self, features: Features, windows: Sequence[str], lexicon: Lexicon) -> None:
        self.windows, self.lexicon, self._features = tuple(windows), lexicon, features
        self._elements, self._gaps = TemplateCache(features.element_templates), TemplateCache(features.gap_templates)
        gap_names = [f"{name}_{side}" for name in features.gap_templates for side in ("before", "after")]
        self._template_names = [*features.element_templates, *gap_names]
        self._all_windows = _CompiledWindows(windows)
        self._text_windows = _CompiledWindows([w for w in windows if not uses_evidence(w)])

    def template_columns(self, elements: Elements) -> Columns:
        """Return the columns of the element and gap templates."""
        before = elements.index + elements.block
        after = before + 1
        gaps = self._gaps.look_up(elements.gaps)
        values = [
            *self._elements.look_up(elements.texts),
            *(take_clipped(row, side) for row in gaps for side in (before, after)),
        ]
        return dict(zip(self._template_names, values, strict=True))

    def add_context(self, elements: Elements, columns: Columns) -> Columns:
        """Return the columns together with those that the context functions add."""
        for function in self._features.context_functions:
            columns = columns | function(elements, columns, self.lexicon)
        return columns

    def make_sequences(self, elements: Elements, columns: Columns, evidence: Columns | None = None) -> Sequences:
        """Return each element's feature keys. Without `evidence`, the windows that use a database are left out."""
        if evidence is None:
            return self._text_windows.sequences(elements, columns)
        return self._all_windows.sequences(elements, columns | evidence)


class BatchScorer(LockedCache):
    """Computes a chain's state scores straight from columns. Threads may share one.

    It gives what `chain.scores(featuriser.make_sequences(...))` does, but faster: it never holds a whole batch of keys,
    and it caches the summed weights of each bundle.
    """

    def __init__(self, chain: Chain, windows: Sequence[str], bundles: Sequence[str]) -> None:
        self._chain, self._windows, self._bundles = chain, windows, bundles
        super().__init__()

    def _empty(self) -> None:
        self._scorers: dict[bool, tuple[_CompiledWindows, Scorer]] = {}  # by whether there is evidence

    def score(self, elements: Elements, columns: Columns, evidence: Columns | None = None) -> NDArray[np.float32]:
        """Return the scores [N, states]. Without `evidence`, the windows that use a database are left out."""
        has_evidence = evidence is not None
        with self._lock:
            if has_evidence not in self._scorers:
                self._scorers[has_evidence] = self._build_scorer(
                    [w for w in self._windows if has_evidence or not uses_evidence(w)]
                )
            windows, scorer = self._scorers[has_evidence]
            return scorer.scores(windows.parts(elements, columns | evidence if evidence else columns))

    def _build_scorer(self, unbundled: list[str]) -> tuple[_CompiledWindows, Scorer]:
        """Give each window to the first bundle that has all its parts, and compile them in that order."""
        bundled: list[str] = []
        sizes = []
        for bundle in self._bundles:
            parts = set(bundle.split())
            if members := [window for window in unbundled if parts.issuperset(window.split())]:
                bundled, unbundled = bundled + members, [window for window in unbundled if window not in members]
                sizes.append(len(members))
        windows, state_count = _CompiledWindows(bundled + unbundled), len(self._chain.labels)
        cached_rows = CACHED_SCORES // state_count
        return windows, Scorer(windows.seeds, windows.numbers, sizes, self._chain.table, state_count, cached_rows)


def uses_evidence(window: str) -> bool:
    """Whether a window uses a column that comes from a database."""
    return any(part.startswith("db_") for part in window.split())


class _CompiledWindows:
    """Windows as the compiled code takes them: a hash seed for each, and the numbers of its (column, offset) parts."""

    def __init__(self, windows: Sequence[str]) -> None:
        parsed = [_parse_window(window) for window in windows]
        self._parts = sorted({part for parts in parsed for part in parts})
        number = {part: index for index, part in enumerate(self._parts)}
        self.seeds, self.numbers = hash_strings(list(windows)), [[number[part] for part in parts] for parts in parsed]

    def parts(self, elements: Elements, columns: Columns) -> Parts:
        try:
            return Parts([(columns[name], offset) for name, offset in self._parts], elements.starts)
        except KeyError as name:
            raise InputError(
                f"the model uses a feature {name} that its kind lacks: upgrade ecrf, or train again"
            ) from None

    def sequences(self, elements: Elements, columns: Columns) -> Sequences:
        keys = Windows(self.seeds, self.numbers).keys(self.parts(elements, columns))
        return Sequences(elements.starts, np.arange(len(keys) + 1, dtype=np.int64) * keys.shape[1], keys.reshape(-1))


def _parse_window(window: str) -> list[tuple[str, int]]:
    """Parse "word[-1] shape" into [("word", -1), ("shape", 0)]. The empty window is the bias feature."""
    parts = []
    for part in window.split():
        if not (match := _PART.fullmatch(part)):
            raise InputError(f"cannot read the feature {window!r}: write column names with offsets, as in 'word[-1]'")
        parts.append((match[1], int(match[2] or 0)))
    return parts
