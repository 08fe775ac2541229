"""The subsets of the citation features that the members of the ensemble see."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ecrf.extraction.kind import KindSpec
from ecrf.kinds.citation.features import WINDOWS

_LEXICAL = re.compile(r"word|prefix|suffix|_first|_last|as_|_odds|listed|_emission")
BASIC = ("", "gap_before", "gap_after", "shape", "kind", "script")
FORM = tuple(window for window in WINDOWS if not _LEXICAL.search(window))  # all but the words and their counts
WORDS = tuple(window for window in WINDOWS if _LEXICAL.search(window) or window in BASIC)


def restrict_windows(kind: KindSpec, windows: Sequence[str]) -> KindSpec:
    """Return a copy of the kind that sees only these windows."""
    return replace(kind, features=replace(kind.features, windows=tuple(windows)))
