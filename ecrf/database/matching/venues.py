"""The matcher for journals, meetings and publishers. It tolerates abbreviations, acronyms and numbering."""

from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from ecrf.database.matching.base import (
    FUNCTION_WORDS,
    NUMERALS,
    Findings,
    Matcher,
    fold_value,
    plain_texts,
    strip_markup,
)
from ecrf.text.patterns import lazy, word_set

_MEETING = word_set("conference conf symposium symp sympos workshop congress meeting colloquium")
_PERIODICAL = word_set("journal j transactions trans letters lett magazine bulletin quarterly")
# Words that one citation of a venue has and the next leaves out.
_OPTIONAL = _MEETING | word_set("proceedings proc procs annual international int intl internat inc ltd co vol pp")
_ADDED_MEETING = lazy(r"(?i)(?<=\w)\. ?conference:")  # as databases add it to a journal that prints its abstracts
_MAX_WORDS = 40


class Venue(NamedTuple):
    """A venue's folded name, without its numbers."""

    words: tuple[str, ...]  # those that tell it from other venues
    initials: str  # of all but function words
    all_initials: str
    category: str  # "meeting", "periodical" or ""


def _prepare(value: Any) -> Venue | None:
    return _parse_venue(value if type(value) is str else " ".join(plain_texts(value)))


@lru_cache(maxsize=1 << 12)
def _parse_venue(text: str) -> Venue | None:
    """Fold a venue's name, or return None if no word is left."""
    text = _ADDED_MEETING.split(text, 1)[0]
    all_words = [word for word in fold_value(strip_markup(text)).split()[:_MAX_WORDS] if not word[0].isdecimal()]
    # A last letter names a series, as in "Physical Review A".
    series = [word for word in all_words[-1:] if len(word) == 1 and word in FUNCTION_WORDS]
    content_words = [word for word in all_words if word not in FUNCTION_WORDS and word not in NUMERALS] + series
    if not content_words:
        return None
    category = ""
    if not _MEETING.isdisjoint(content_words):
        category = "meeting"
    elif not _PERIODICAL.isdisjoint(content_words):
        category = "periodical"
    words = tuple(word for word in content_words if word not in _OPTIONAL)
    return Venue(words, "".join(word[0] for word in content_words), "".join(word[0] for word in all_words), category)


def _is_subsequence(short: str, long: str) -> bool:
    letters = iter(long)
    return all(letter in letters for letter in short)


def _is_abbreviation(a: str, b: str) -> bool:
    """Return whether either word abbreviates the other, as "comput" and "cmptr" do "computer", or is a typo of it."""
    if a[0] != b[0]:
        return False
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    if long.startswith(short) or (len(short) > 2 and short[-1] == long[-1] and _is_subsequence(short, long)):
        return True
    return len(short) > 4 and fuzz.ratio(a, b) >= 85


def _count_shared_in_order(fewer: tuple[str, ...], more: tuple[str, ...]) -> int:
    shared = start = 0
    for word in fewer:
        place = next((i for i in range(start, len(more)) if _is_abbreviation(word, more[i])), None)
        if place is not None:
            shared, start = shared + 1, place + 1
    return shared


def _has_acronym(short: Venue, long: Venue) -> bool:
    """Return whether a word of `short` is an acronym of `long`."""
    if len(long.initials) < 2:
        return False
    if len(short.words) > 3:  # "ICIS 2017: Transforming Society with Digital Innovation"
        return len(short.words[0]) > 3 and long.initials.endswith(short.words[0])
    for word in short.words:
        if word == long.initials or word in long.words:
            continue
        if len(word) > 2 and (word in long.initials or word in long.all_initials):
            return True
        if 3 < len(word) < 8 and len(long.initials) > 2 and Indel.distance(word, long.initials) <= 1:
            return True
    # "JACM" is "Journal of the ACM", and "IJCAI" has a letter for each word.
    return not {long.initials, long.initials[:-1] + "".join(long.words[-1:])}.isdisjoint(short.words)


@lru_cache(maxsize=1 << 14)
def _compare(a: Venue, b: Venue) -> Findings:
    fewer, more = (a, b) if (len(a.words), a) <= (len(b.words), b) else (b, a)
    shared = _count_shared_in_order(fewer.words, more.words)
    findings = {}
    if shared == len(more.words) or "".join(a.words) == "".join(b.words):
        findings["the same name"] = 1.0
    elif not fewer.words:
        findings["one is cut too short to tell"] = -1.0  # "Proceedings of the"
    elif shared == len(fewer.words) or _has_acronym(a, b) or _has_acronym(b, a):
        findings["one name is short for the other"] = 1.0
    elif len(fewer.words) == 1 < len(more.words) and more.category == "meeting":
        findings["one may be a nickname"] = -1.0  # "SIGMOD" for "Management of Data"
    else:
        # Two names that are both whole are surer to differ than a name and a scrap.
        is_whole = a.category == b.category and (a.category or len(more.words) == 1)
        findings["two different meetings or journals" if is_whole else "different names"] = -1.0
        findings["few shared words"] = shared / len(fewer.words) - 1
    # A journal may be named after a meeting, as "VLDB J." is.
    categories = {a.category, b.category}
    if categories == {"meeting", "periodical"}:
        findings["a meeting and a periodical"] = -1.0
    elif categories == {"periodical", ""}:
        findings["only one is named as a periodical"] = -1.0
    return findings


VENUE = Matcher(name="venue", prepare=_prepare, compare=_compare)
