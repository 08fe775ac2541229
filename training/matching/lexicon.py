"""Makes the lexicon that ecrf/database/matching/lexicon.py reads."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ecrf.database.matching.lexicon import COLUMN, COMMON, RECURRING, Code, hash_entry
from ecrf.text.folding import fold
from training.shared.lexicon import read_word_list
from training.shared.sources import Row

# SCOWL, as Debian's packages wamerican-large and wbritish-large install it.
DICTIONARIES = [Path("/usr/share/dict", f"{name}-english-large") for name in ("american", "british")]
MIN_TITLES = 6  # that must hold a word which no dictionary has, since common typos recur too
MIN_CITED_TITLES = 2
MIN_USERS = 6  # the first authors who use a common title
MIN_INSTALMENTS, MIN_INSTALMENT_SHARE = 4, 0.15  # of the records with a column's title
MIN_NAMES = 3  # of people, or of people and venues
STRAY_RATIO = 3  # how many times as often a stray word is in names and venues as in titles
_CITATION_WORDS = (
    "et al proc procs proceedings conf int intl vol pp pages eds appear available url http www jan feb apr"
)


def count_words(texts: Iterable[str]) -> Counter[str]:
    """Count the texts that hold each folded word."""
    return Counter(word for text in texts for word in set(fold(text).split()) if not word.isdecimal())


def read_dictionaries(paths: Iterable[Path] = DICTIONARIES) -> set[str]:
    """Read files of one word a line."""
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return {fold(line) for line in lines if line.isalpha()}


def build_lexicon(dblp: Sequence[Row], citations: Sequence[Row], english: set[str]) -> bytes:
    """Return the lexicon's file.

    A word's frequency is its higher share of two sets of titles: DBLP's, and those of the citations, which are few but
    from all subjects.
    """
    cited_titles = [row["fields"]["title"] for row in citations if row["fields"].get("title")]
    titles = [row["title"] for row in dblp if row["type"] != "proceedings"]
    in_titles, in_cited = count_words(titles), count_words(cited_titles)
    counts = Counter({word: n for word, n in in_titles.items() if n >= MIN_TITLES})
    scale = len(titles) / len(cited_titles)
    counts |= {word: round((n - 1) * scale) for word, n in in_cited.items() if n >= MIN_CITED_TITLES}
    codes = Counter(dict.fromkeys(english, Code.ENGLISH | 1))
    for word, count in counts.items():
        codes[word] = codes[word] & Code.ENGLISH | _encode_frequency(count / 4)
    elsewhere = count_words({name for row in dblp for name in row["authors"]})
    for word in (word for word, people in elsewhere.items() if people >= MIN_NAMES):
        codes[word] |= Code.NAME
    elsewhere += count_words(row["title"] if row["type"] == "proceedings" else row.get("venue", "") for row in dblp)
    strays = {
        word for word, n in elsewhere.items() if n >= max(MIN_NAMES, STRAY_RATIO * max(in_titles[word], counts[word]))
    }
    # A place may be all that tells two titles apart.
    places = count_words(read_word_list("places"))
    for word in {word for word in strays if word not in places} | set(_CITATION_WORDS.split()):
        codes[word] |= Code.STRAY
    codes.update({RECURRING + letters: code for letters, code in find_recurring_titles(dblp).items()})
    by_hash = dict(sorted((hash_entry(entry), int(code)) for entry, code in codes.items()))
    return np.array(list(by_hash), "<u4").tobytes() + bytes(by_hash.values())


def find_recurring_titles(dblp: Iterable[Row]) -> dict[str, int]:
    """Return the code of each title that many people use, or that one first author often uses twice in a year."""
    uses = Counter((fold(row["title"]).replace(" ", ""), tuple(row["authors"][:1]), row["year"]) for row in dblp)
    users = Counter(letters for letters, _ in {use[:2] for use in uses})
    records, instalments = Counter(), Counter()
    for (letters, _, _), count in uses.items():
        records[letters] += count
        instalments[letters] += count * (count > 1)
    return {letters: COMMON for letters, count in users.items() if count >= MIN_USERS} | {
        letters: COLUMN
        for letters, count in instalments.items()
        if count >= max(MIN_INSTALMENTS, MIN_INSTALMENT_SHARE * records[letters])
    }


def _encode_frequency(count: float) -> int:
    return min(Code.FREQUENCY, 1 + int(math.log2(count)))
