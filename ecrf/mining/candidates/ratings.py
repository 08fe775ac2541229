"""Recognises the rows in which a shop sums up its customers' ratings.

Their numbers alone seldom settle it, since the ports of a television may be counted 4, 2, 1, 1, 0 too. So the names of
the levels, the heading or the classes must speak for it as well.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from ecrf.mining.candidates.words import WordList, has_measure, has_trade_word, terms
from ecrf.text.units import split_unit

_REVIEW_WORDS = WordList("reviews.txt", in_compounds=True)
_LEVEL_WORDS = WordList("levels.txt")
_NUMBERED = re.compile(r"[^\d]{0,12}(10|\d)[^\d]{0,16}")
_STAR = re.compile(
    r"(?i)[★☆⭐星성]|\b(?:stars?|ster(?:ne?|ren)?|[ée]toiles?|estrell?as?|stell?[ae]|stj[äe]rn|gwiazd|hv[ěi]|зв[её]зд)"
)
_NUMBER = r"\d{1,3}(?:[., ]\d{3}){1,2}|\d{1,6}"
_PERCENTAGE = r"(?:[.,]\d\d?)? ?%"
_NOUN = r"(?: ?[^\W\d_]{1,14})?"
_COUNT = re.compile(rf"\(?({_NUMBER}){_NOUN}\)?(?:[; /|-]{{0,3}}\(?\d{{1,3}}{_PERCENTAGE}\)?)?")
_SHARE = re.compile(rf"\(?(\d{{1,3}}){_PERCENTAGE}\)?(?:[; /|-]{{0,3}}\(?(?:{_NUMBER}){_NOUN}\)?)?")
_GRADE = re.compile(rf"(?:\d|10)(?:[.,]\d\d?)? ?(?:/|[^\W\d_]{{1,4}}(?: of)?) ?(?:5|10)(?:[.,]0)?{_NOUN}")

_ITEM = re.compile(r"(\d?[^\d(]{0,30}[^\W\d])[ :–-]{1,3}(\(?\d.*)")
_MEAN = re.compile(rf"\d[.,]\d\d?{_NOUN}")
_STARS = re.compile(r"(?i)\d{1,2}(?:[.,]5)?[ -]?stars?")
# The words before "rating" that make it somebody's opinion, and words for what is awarded stars by a standard.
_OPINION = frozenset(
    terms(
        "overall average avg mean total user users buyer owner member reader editor editors expert s my your product "
        "item star shop store service quality value"
    )
)
_STANDARDS = frozenset(terms("energy water freezer safety efficiency ncap class"))
_LEVELS = 5  # of nearly every scale
_MIN_VOTES = 20  # from which their shape means something


def find_ratings(names: Sequence[str], values: Sequence[str], *, among_reviews: bool) -> list[int]:
    """Return the rows of a table that count the votes for a level of a scale, or give the mean grade of an aspect.

    `among_reviews` says that the table's heading or classes speak of reviews.
    """
    found = set()
    for is_numbered, group in groupby(range(len(names)), lambda row: bool(_NUMBERED.fullmatch(names[row]))):
        rows = list(group)
        if is_numbered and _is_numbered_scale([names[row] for row in rows], [values[row] for row in rows]):
            found.update(rows)
    for is_tally, group in groupby(range(len(names)), lambda row: _is_tally(names[row], values[row])):
        rows = list(group)
        if not is_tally or len(rows) < 2:
            continue
        levels = [row for row in rows if _is_level(names[row]) or _REVIEW_WORDS.occur_in(values[row])]
        is_whole = len(rows) == len(names)
        if (among_reviews and 2 * len(rows) > len(names)) or (is_whole and _has_shape_of_ratings(names, values)):
            found.update(rows)
        elif _are_several(names, levels, len(rows)):
            found.update(rows if is_whole and len(rows) <= _LEVELS else range(levels[0], levels[-1] + 1))
    if found and (after := max(found) + 1) < len(names):  # A last row may add up the votes.
        total = sum(_read_all(_COUNT, [values[row] for row in found]))
        found.update([after] if total and _read_all(_COUNT, [values[after]]) == [total] else [])
    return sorted(found)


def is_list_of_ratings(items: Sequence[str]) -> bool:
    """Return whether a list's items each hold a level and its votes, as "Very good (12)" does."""
    rows = [match for item in items if len(item) < 50 and (match := _ITEM.fullmatch(item))]
    names, values = [row[1] for row in rows], [row[2] for row in rows]
    return 2 * len(rows) > len(items) and 2 * len(find_ratings(names, values, among_reviews=False)) > len(items)


def is_review_heading(text: str) -> bool:
    """Return whether a heading speaks of reviews. "Electrical ratings" does not."""
    return _REVIEW_WORDS.occur_in(text) and not is_class_rating(text.removesuffix("s"), "")


def is_class_rating(name: str, value: str) -> bool:
    """Return whether a row is a rating by some standard, such as that of energy or power, and not by customers."""
    words = terms(name.partition(" (")[0])
    kind, is_rating = (words[:-1], True) if words[-1:] == ("rating",) else (words, False)
    if _OPINION.issuperset(kind) or has_trade_word(" ".join(kind)):
        return False
    if not _STANDARDS.isdisjoint(kind):
        return is_rating or bool(_STARS.fullmatch(value))
    return is_rating and not _GRADE.fullmatch(value)


def is_opinion(name: str, value: str) -> bool:
    """Return whether a single row gives the customers' grade, as "Overall rating: 4 stars" does."""
    if not (value[:1].isdigit() and (_GRADE.fullmatch(value) or _STARS.fullmatch(value))):
        return False
    return _REVIEW_WORDS.occur_in(name) and not is_class_rating(name, value)


def _is_tally(name: str, value: str) -> bool:
    """Return whether a row's value is a count, a share or a grade, and no measurement."""
    if len(value) > 30 or not value.lstrip("(")[:1].isdigit():
        return False
    is_number = any(pattern.fullmatch(value) for pattern in (_COUNT, _SHARE, _MEAN))
    return bool(_GRADE.fullmatch(value)) or (is_number and not _is_measure(value) and not split_unit(name)[1])


def _is_measure(value: str) -> bool:
    return "%" not in value and has_measure(value)


def _is_level(name: str) -> bool:
    """Return whether a name is that of a level, as "Very good" is. "Average speed" is not, as its last word shows."""
    words = [word for word in terms(name) if word != "it" and word.isalpha()]
    return 0 < len(words) <= 3 and (_LEVEL_WORDS.occur_in(words[-1]) or bool(_STAR.fullmatch(words[-1])))


def _are_several(names: Sequence[str], levels: list[int], row_count: int) -> bool:
    """Return whether enough of some rows are levels. Two names that end alike, such as two averages, are not."""
    endings = {terms(names[row])[-1:] for row in levels}
    return len(levels) >= _LEVELS - 1 or len(endings) > (1 if row_count <= _LEVELS else 2)


def _is_numbered_scale(names: Sequence[str], values: Sequence[str]) -> bool:
    """Return whether names with one number each are "5 stars" to "1 star", and not the speeds of a fan."""
    if len(names) < 3 or any(map(_is_measure, values)):
        return False
    numbers = [int(re.sub(r"\D", "", name)) for name in names]
    if len(set(numbers)) > 2 and all(map(_STAR.search, names)):
        return True
    return numbers == list(range(_LEVELS, 0, -1)) and all(name[0].isdigit() for name in names)


def _has_shape_of_ratings(names: Sequence[str], values: Sequence[str]) -> bool:
    """Return whether a table of tallies is one of ratings, though no known word says so."""
    if all(map(_GRADE.fullmatch, values)):  # A maker's own grades, such as a coffee's strength, are whole numbers.
        return any(value[1] in ".," for value in values)
    if shares := _read_all(_SHARE, values):
        # The fibres of a fabric also add up to 100, but they are listed from the largest, and none is 0.
        is_composition = 0 not in shares and shares == sorted(shares, reverse=True)
        has_counts = not any(value.endswith(("%", "%)")) for value in values)
        return abs(sum(shares) - 100) <= 3 and (has_counts or (len(shares) == _LEVELS and not is_composition))
    counts = _read_all(_COUNT, values)
    if not _is_scale_of_votes(counts):
        return False
    is_graded = any(map(_is_level, names)) or _has_degrees(names)
    return all("(" in value or "%" in value for value in values) or (is_graded and sum(counts) >= _MIN_VOTES)


def _has_degrees(names: Sequence[str]) -> bool:
    """Return whether both ends of a scale add a word to their neighbours, as in "Very good", "Good"."""
    words = [set(terms(name)) for name in names]
    return words[0] > words[1] and words[-1] > words[-2]


def _read_all(pattern: re.Pattern[str], values: Sequence[str]) -> list[int]:
    """Return the number of each value, or none unless all match the pattern."""
    numbers = [int(re.sub(r"\D", "", match[1])) for value in values if (match := pattern.fullmatch(value))]
    return numbers if len(numbers) == len(values) else []


def _is_scale_of_votes(counts: list[int]) -> bool:
    """Return whether the counts have the usual shape of votes: most at one end, and fewer towards the middle."""
    return len(counts) == _LEVELS and any(
        max(ordered[:2]) == max(ordered) and min(ordered[:2]) >= ordered[2] and min(ordered[2:]) * 3 <= max(ordered)
        for ordered in (counts, counts[::-1])
    )
