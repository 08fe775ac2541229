"""Recognises the tables in which a shop sums up its customers' ratings, by their numbers and so in any language."""

import re
from collections.abc import Sequence

from ecrf.text.units import split_unit

_STARS = re.compile(r"([1-5])(?: ?[^\W\d_]+| ?[★☆]+)?|[^\W\d_]+ ([1-5])")
_COUNT = re.compile(r"\(?(\d{1,3}(?:[., ]\d{3})+|\d{1,6})\)?(?:;? \(?\d{1,3}(?:[.,]\d)? ?%\)?)?")
_SHARE = re.compile(r"\(?(\d{1,3})(?:[.,]\d\d?)? ?%\)?(?:;? \(?\d{1,6}\)?)?")
_GRADE = re.compile(r"(?:[0-4][.,]\d\d?|5[.,]00?)|(?:\d|10)(?:[.,]\d\d?)? ?(?:/|[^\W\d_]{1,4}(?: of)?) ?(?:5|10)")
_LEVELS = 5  # of nearly every scale


def is_rating_table(names: Sequence[str], values: Sequence[str], *, among_reviews: bool) -> bool:
    """Return whether the rows of a list count votes for each level of a scale, or give the mean grade of each aspect.

    `among_reviews` says that the list's heading or classes speak of something other than the product itself.
    """
    if not 3 <= len(names) <= 2 * _LEVELS:
        return False
    stars = {match[1] or match[2] for name in names if (match := _STARS.fullmatch(name))}
    if len(stars) >= _LEVELS - 1 and any(name[0].isdigit() for name in names):
        return True
    if not all(value[0].isdigit() or value[0] == "(" for value in values):
        return False
    if any(split_unit(name)[1] for name in names):
        return False
    if all(map(_GRADE.fullmatch, values)):
        return among_reviews or all(value.endswith(("/5", "/10", " 5", " 10")) for value in values)
    if counts := _read_all(_COUNT, values):
        return among_reviews or _is_scale_of_votes(counts)
    # The fibres of a fabric also add up to 100, but they are listed from the largest, and none is 0.
    shares = _read_all(_SHARE, values)
    is_composition = 0 not in shares and shares == sorted(shares, reverse=True)
    return abs(sum(shares) - 100) <= 3 and (among_reviews or (len(shares) == _LEVELS and not is_composition))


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
