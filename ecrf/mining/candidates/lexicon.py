"""The seed words: a few names of features."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from ecrf.document.text import read_lines
from ecrf.errors import EcrfError
from ecrf.mining.candidates.words import UNSPACED, terms

NEAR = 0.3  # the paper's threshold, on edit distance divided by the longer word's length
_FOLDER = Path(__file__).parent / "lexicons"

Lexicon = Iterable[str] | str | os.PathLike[str] | None


def shipped_lexicons() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.txt"))


def read_seeds(lexicon: Lexicon) -> tuple[str, ...]:
    """Folded words from a list, a file, a shipped lexicon's name, or words between commas."""
    if lexicon is None:
        return ()
    if isinstance(lexicon, str) and lexicon.lower() in shipped_lexicons() and not os.path.isfile(lexicon):
        lexicon = _FOLDER / f"{lexicon.lower()}.txt"
    if isinstance(lexicon, os.PathLike) or (isinstance(lexicon, str) and _names_file(lexicon)):
        lexicon = [line for line in read_lines(lexicon) if not line.lstrip().startswith("#")]
    entries = list(lexicon) if isinstance(lexicon, Iterable) and not isinstance(lexicon, str) else [lexicon]
    seeds: set[str] = set()
    for entry in entries:
        if not isinstance(entry, str):
            raise EcrfError(f"the lexicon holds {entry!r:.40}: give words, a file, or a shipped lexicon's name")
        for name in re.split(r"[,;\t]", entry):
            words = [word for word in terms(name) if word.isalpha()]
            # Of "depth of field", "of" is no seed.
            seeds.update([word for word in words if len(word) > 2] or words)
    return tuple(sorted(seeds))


def _names_file(text: str) -> bool:
    return os.path.isfile(text) or ("," not in text and bool(re.search(r"[/\\]|\.(txt|csv|tsv)$", text, re.I)))


def near_seeds(words: Iterable[str], seeds: tuple[str, ...]) -> dict[str, str]:
    """Those of the folded words that are near a seed, each with its seed."""
    distinct = [word for word in set(words) if word.isalpha()]
    if not distinct or not seeds:
        return {}
    distances = cdist(distinct, seeds, scorer=Levenshtein.normalized_distance, score_cutoff=NEAR)
    near = {distinct[row]: seeds[distances[row].argmin()] for row in (distances.min(1) < NEAR).nonzero()[0]}
    for seed in filter(UNSPACED.match, seeds):
        near |= {word: seed for word in distinct if seed in word}
    return near
