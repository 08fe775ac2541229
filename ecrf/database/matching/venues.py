"""Names of journals, meetings and publishers, which are abbreviated word by word or to an acronym."""

from functools import lru_cache
from typing import Any, NamedTuple

from ecrf.database.matching import fuzzy
from ecrf.database.matching.base import FUNCTION_WORDS, NUMERALS, Matcher, folded, plain_texts, without_markup
from ecrf.text.patterns import word_set

_MEETING = word_set("conference conf symposium symp sympos workshop congress meeting colloquium")
_PERIODICAL = word_set("journal j transactions trans letters lett magazine bulletin quarterly")
# Words that one citation of a venue has and the next leaves out.
_OPTIONAL = _MEETING | word_set("proceedings proc procs annual international int intl internat inc ltd co vol pp")
_MOST_WORDS = 40


class Venue(NamedTuple):
    words: tuple[str, ...]  # those that tell it from other venues
    initials: str  # of all but function words
    every_initial: str
    sort: str  # "meeting", "periodical" or ""


def _prepare(value: Any) -> Venue | None:
    return _venue(value if type(value) is str else " ".join(plain_texts(value)))


@lru_cache(maxsize=1 << 12)
def _venue(text: str) -> Venue | None:
    every = [word for word in folded(without_markup(text)).split()[:_MOST_WORDS] if not word[0].isdecimal()]
    # A last letter names a series, as in "Physical Review A".
    spelt = [word for word in every[:-1] if word not in FUNCTION_WORDS] + every[-1:]
    spelt = [word for word in spelt if word not in NUMERALS]
    if not spelt:
        return None
    sort = "meeting" if not _MEETING.isdisjoint(spelt) else "" if _PERIODICAL.isdisjoint(spelt) else "periodical"
    words = tuple(word for word in spelt if word not in _OPTIONAL) or tuple(spelt)
    return Venue(words, "".join(word[0] for word in spelt), "".join(word[0] for word in every), sort)


def _is_subsequence(short: str, long: str) -> bool:
    letters = iter(long)
    return all(letter in letters for letter in short)


def _abbreviates(a: str, b: str) -> bool:
    """Either way round: "comput" or "cmptr" for "computer", or a slip."""
    if a[0] != b[0]:
        return False
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    if long.startswith(short) or (len(short) > 2 and short[-1] == long[-1] and _is_subsequence(short, long)):
        return True
    return len(short) > 4 and fuzzy.ratio(a, b) >= 85


def _words_in_order(fewer: tuple[str, ...], more: tuple[str, ...]) -> int:
    found = start = 0
    for word in fewer:
        place = next((i for i in range(start, len(more)) if _abbreviates(word, more[i])), None)
        if place is not None:
            found, start = found + 1, place + 1
    return found


def _has_acronym(short: Venue, long: Venue) -> bool:
    if len(short.words) > 3 or len(long.initials) < 2:
        return False
    for word in short.words:
        if word == long.initials or word in long.words:
            continue
        if len(word) > 2 and (word in long.initials or word in long.every_initial):
            return True
        if 3 < len(word) < 8 and len(long.initials) > 2 and fuzzy.Indel.distance(word, long.initials) <= 1:
            return True
    # "JACM" is "Journal of the ACM", and "IJCAI" has a letter for each word.
    return not {long.initials, long.initials[:-1] + long.words[-1]}.isdisjoint(short.words)


@lru_cache(maxsize=1 << 14)
def _compare(a: Venue, b: Venue) -> str:
    if a.sort and b.sort and a.sort != b.sort:
        return "other sort"
    fewer, more = (a, b) if (len(a.words), a) <= (len(b.words), b) else (b, a)
    found = _words_in_order(fewer.words, more.words)
    if found == len(more.words) or "".join(a.words) == "".join(b.words):
        return "same"
    # A journal may be named after a meeting or another journal: "VLDB J." and "Very Large Data Bases".
    for short, long in ((fewer, more), (more, fewer)):
        if _has_acronym(short, long):
            return "namesake" if short.sort == "periodical" != long.sort else "acronym"
    if found == len(fewer.words):
        one_periodical = (a.sort == "periodical") != (b.sort == "periodical")
        return "namesake" if one_periodical or (fewer.sort == "meeting" and not more.sort and found > 1) else "within"
    if found > 1 and found >= 0.6 * len(fewer.words):
        return "overlap"
    # A meeting may have a nickname that no rule can derive: "SIGMOD" for "Management of Data".
    nameless = more.sort == "meeting" and more.words[-1] not in more.initials
    return "unclear" if len(fewer.words) == 1 < len(more.words) and nameless else "different"


VENUE = Matcher(
    name="venue",
    prepare=_prepare,
    compare=_compare,
    levels={
        **{"same": 1.5, "acronym": 1.5, "within": 0.8, "overlap": 0.0, "namesake": -1.5},
        **{"unclear": -1.0, "different": -4.0, "other sort": -6.0},
    },
)
