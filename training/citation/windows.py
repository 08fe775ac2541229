"""Subsets of the citation features. A model that is made to do without some of them learns the rest better."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ecrf.extraction.kind import KindSpec
from ecrf.kinds.citation.features import EXTRA_WINDOWS, WINDOWS

_LEXICAL = re.compile(r"word|prefix|suffix|_first|_last|as_|_odds|listed|_emission")
BASIC = ("", "gap_before", "gap_after", "shape", "kind", "script")
FORM = tuple(window for window in WINDOWS if not _LEXICAL.search(window))  # all but the words and their counts
WORDS = tuple(window for window in WINDOWS if _LEXICAL.search(window) or window in BASIC)
# With tens of thousands of examples these add nothing, and they are the slowest to look up.
_NEIGHBOURS = ("word[-2]", "word[2]", "word[-1] word", "word[-1] marks_before", "marks_after word[1]")
SHIPPED_WINDOWS = tuple(window for window in WINDOWS + EXTRA_WINDOWS if window not in _NEIGHBOURS)

_OWN_WORD = re.compile(r"word(?!\[)|prefix|suffix|as_\w+(?![\w[])|_odds(?!\[)")
_IS_LEXICAL = np.array([bool(_LEXICAL.search(window)) for window in SHIPPED_WINDOWS])
_IS_OWN_WORD = np.array([bool(_OWN_WORD.search(window)) for window in SHIPPED_WINDOWS])
_FORM_ONLY_SHARE = 0.2  # of references
_UNKNOWN_SHARE = 0.1  # of words


def draw_shown_windows(lengths: NDArray[np.int64], random: np.random.Generator) -> NDArray[np.bool_]:
    """Draw which SHIPPED_WINDOWS each word shows. Some references show only their form, and some words are unknown."""
    form_only = np.repeat(random.random(len(lengths)) < _FORM_ONLY_SHARE, lengths)
    is_unknown = random.random(len(form_only)) < _UNKNOWN_SHARE
    return ~(np.outer(form_only, _IS_LEXICAL) | np.outer(is_unknown, _IS_OWN_WORD))


def restrict_windows(kind: KindSpec, windows: Sequence[str]) -> KindSpec:
    """Return a copy of the kind that sees only these windows."""
    return replace(kind, features=replace(kind.features, windows=tuple(windows)))
