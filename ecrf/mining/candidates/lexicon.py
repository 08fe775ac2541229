"""Reads the lexicon of seeds, which are a few words that name features, and matches words against it."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from ecrf.document.text import read_lines
from ecrf.errors import InputError
from ecrf.mining.candidates.words import UNSPACED, terms

_MAX_DISTANCE = 0.3  # the mining paper's threshold, on edit distance divided by the longer word's length
_FOLDER = Path(__file__).parent / "lexicons"

Lexicon = Iterable[str] | str | os.PathLike[str] | None


def _shipped_lexicons() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.txt"))


def read_seeds(lexicon: Lexicon) -> tuple[str, ...]:
    """Return the folded seed words of a list, a file, a shipped lexicon's name, or a comma-separated string."""
    if lexicon is None:
        return ()
    if isinstance(lexicon, str) and lexicon.lower() in _shipped_lexicons() and not os.path.isfile(lexicon):
        lexicon = _FOLDER / f"{lexicon.lower()}.txt"
    if isinstance(lexicon, os.PathLike) or (isinstance(lexicon, str) and _is_file_name(lexicon)):
        lexicon = [line for line in read_lines(lexicon) if not line.lstrip().startswith("#")]
    entries = list(lexicon) if isinstance(lexicon, Iterable) and not isinstance(lexicon, str) else [lexicon]
    seeds: set[str] = set()
    for entry in entries:
        if not isinstance(entry, str):
            raise InputError(f"the lexicon holds {entry!r:.40}: give words, a file, or a shipped lexicon's name")
        for name in re.split(r"[,;\t]", entry):
            words = [word for word in terms(name) if word.isalpha()]
            # Short words, such as "of" in "depth of field", are seeds only if the name has no others.
            seeds.update([word for word in words if len(word) > 2] or words)
    return tuple(sorted(seeds))


def parse_lexicon(text: str) -> Path | list[str]:
    """Return the shipped lexicon of this name, or else the text as words. It is never taken for a user's file."""
    return _FOLDER / f"{text.lower()}.txt" if text.lower() in _shipped_lexicons() else [text]


def _is_file_name(text: str) -> bool:
    return os.path.isfile(text) or ("," not in text and bool(re.search(r"[/\\]|\.(txt|csv|tsv)$", text, re.I)))


def match_seeds(words: Iterable[str], seeds: tuple[str, ...]) -> dict[str, str]:
    """Map each folded word that is spelt much like a seed to the nearest seed.

    In a script without spaces, a word also matches any seed that it contains.
    """
    distinct = [word for word in set(words) if word.isalpha()]
    if not distinct or not seeds:
        return {}
    distances = cdist(distinct, seeds, scorer=Levenshtein.normalized_distance, score_cutoff=_MAX_DISTANCE)
    rows = (distances.min(1) < _MAX_DISTANCE).nonzero()[0]
    matches = {distinct[row]: seeds[distances[row].argmin()] for row in rows}
    for seed in filter(UNSPACED.match, seeds):
        matches |= {word: seed for word in distinct if seed in word}
    return matches
