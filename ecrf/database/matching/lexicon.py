"""The shipped lexicon, which tells real words from slips, rare words from common ones, and titles that recur.

It is fixed, and not counted from the database, so that a comparison does not depend on what else has been stored.
training/matching/lexicon.py makes it.
"""

from functools import cache, lru_cache
from pathlib import Path

from ecrf.database.matching._scoring import Lexicon
from ecrf.database.matching._scoring import hash_entry as hash_entry

PATH = Path(__file__).with_name("lexicon.bin")  # n sorted 32-bit hashes, little-endian, and then their n codes
RECURRING = "="  # the prefix of an entry for a whole title, without its spaces
COMMON, COLUMN = 1, 2  # the codes of such entries: many works have the title, or one author's often do


class Code:
    """The bits of an entry's one-byte code. They are plain numbers, which are quicker to reach than an enum's."""

    FREQUENCY = 15  # 1 for the rarest, and 1 more for each doubling
    ENGLISH = 16  # it is in the English dictionary
    STRAY = 32  # it is far commoner in names and venues than in titles
    NAME = 64  # several people have it in their names


@cache
def _read_lexicon() -> Lexicon:
    return Lexicon(PATH.read_bytes())


def look_up(entry: str) -> int:
    """Return a folded word's code, or 0 if it is not listed."""
    return _read_lexicon().look_up(entry)


@lru_cache(maxsize=1 << 16)
def is_real(word: str) -> bool:
    """Return whether a word is in use. From Devanagari on, a sign is a syllable or a word, so any word is."""
    return bool(look_up(word) & Code.FREQUENCY) or word[0] >= "\u0900"


@lru_cache(maxsize=1 << 16)
def weigh_word(word: str) -> float:
    """Return a word's inverse document frequency, scaled to lie between 0.1 and 1."""
    return 0.5 if len(word) == 1 and word != "a" else min(1.0, 1.3 - 0.08 * (look_up(word) & Code.FREQUENCY))
