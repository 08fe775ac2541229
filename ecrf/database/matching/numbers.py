"""The matchers for dates, pages, and the numbers of volumes, issues and editions."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

from ecrf.database.matching.base import NUMERALS, Findings, Matcher, fold_value, plain_texts
from ecrf.formats.items import year_of
from ecrf.text.patterns import lazy

_YEAR = lazy(r"(?<![0-9])[12][0-9]{3}(?![0-9])")
_DIGITS = lazy(r"\d{1,12}")
_MIN_ARTICLE_DIGITS = 5  # A lone number of this length is seldom a page.


class Pages(NamedTuple):
    """A range of pages."""

    first: int
    last: int  # 0 if it is not given
    is_article_number: bool  # such as "e1002"


def _year_texts(value: Any) -> list[str]:
    try:  # This runs several times for each record, and reads a plain CSL date four times as fast as year_of().
        year = value["date-parts"][0][0]
        if type(year) is int:
            return [str(year)]
    except (KeyError, IndexError, TypeError):
        pass
    if isinstance(value, dict):
        return plain_texts(year_of(value))
    return [year[0] for year in map(_YEAR.search, plain_texts(value)) if year]


def _year_key(value: Any) -> str:
    return texts[0] if (texts := _year_texts(value)) else ""


def _prepare_date(value: Any) -> tuple[int, ...]:
    """Return the year, month and day, as far as they are stated. Exports fill in a missing month or day with 1."""
    year = _year_key(value)
    try:
        rest = list(map(int, value["date-parts"][0][1:3]))
    except (KeyError, IndexError, TypeError, ValueError):
        rest = []
    while rest and rest[-1] <= 1 and (len(rest) == 2 or len(value["date-parts"][0]) > 2):
        rest.pop()
    return (int(year), *rest) if year.isdecimal() else ()


def _compare_dates(a: tuple[int, ...], b: tuple[int, ...]) -> Findings:
    if years := abs(a[0] - b[0]):
        return {"another year": -1.0, "more than a year apart": -math.log(min(years, 8))}
    if len(a) == 1 or len(b) == 1:
        return {"the same year": 1.0}
    if a[: len(b)] == b[: len(a)]:
        return {"the same year": 1.0, "the same month or day": 1.0}
    return {"the same year": 1.0, "another day" if len(a) == len(b) == 3 else "another month": -1.0}


def _prepare_pages(value: Any) -> Pages | None:
    return _parse_pages(value if type(value) is str else " ".join(plain_texts(value)))


@lru_cache(maxsize=1 << 10)
def _parse_pages(text: str) -> Pages | None:
    numbers = _DIGITS.findall(text.partition(";")[0])  # "311-8; discussion 319"
    # "12:1-12:30" is article 12, and some publishers put the digits of a DOI here.
    if (len(numbers) == 4 and numbers[0] == numbers[2]) or (numbers and len(numbers[0]) > 10):
        del numbers[1:]
    if not numbers or not int(numbers[0]):
        return None
    first, last = numbers[0], numbers[-1]
    end = int(first[: -len(last)] + last) if len(numbers) > 1 else 0  # "311-8" ends at 318
    is_article_number = text[0] in "eE" or (len(first) >= _MIN_ARTICLE_DIGITS and end <= int(first))
    return Pages(int(first), end if end > int(first) else 0, is_article_number)


def _pages_key(value: Any) -> str:
    first = _DIGITS.search(value if type(value) is str else " ".join(plain_texts(value)))
    return first[0].lstrip("0") if first else ""


def _compare_pages(a: Pages, b: Pages) -> Findings:
    if a.first == b.first:
        if a.first == 1:  # Every issue has a first page, and so has every article that is not yet in one.
            return {"both start on page 1": 1.0} | ({"another last page": -1.0} if 0 != a.last != b.last != 0 else {})
        if a.last and b.last:
            return {"the same first page": 1.0} | (
                {"the same last page": 1.0} if a.last == b.last else {"another last page": -1.0}
            )
        return {"the same first page": 1.0}
    x, y = (a, b) if a.last else (b, a)
    if x.last and not y.last and f"{x.first}{x.last}" == str(y.first):  # One has lost its dash.
        return {"the same first page": 1.0, "the same last page": 1.0}
    if ((a.first == 1 and a.last > 3) or (b.first == 1 and b.last > 3)) and a.last != b.last:
        return {"one is numbered from page 1": -1.0}  # as an article is before it joins an issue
    if a.is_article_number != b.is_article_number:
        return {"an article number and pages": -1.0}
    if max(a[:2]) == max(b[:2]) or min(max(a[:2]), max(b[:2])) > max(a.first, b.first):
        return {"overlapping": 1.0}
    return {"other pages": -1.0, "two ranges that do not overlap": -float(bool(a.last and b.last))}


def _prepare_number(value: Any) -> tuple[str, ...]:
    """Return the numbers in a value such as "Vol. XII" or "3-4", followed by "" for a supplement or mere words."""
    text = value if type(value) is str and value.isascii() and value.isdecimal() else fold_value(value)
    if text.isdecimal():
        return (number,) if (number := text.lstrip("0")) else ()
    numbers = _DIGITS.findall(text) or [NUMERALS[word] for word in text.split() if word in NUMERALS]
    words = [""] if "sup" in text or not numbers else []
    return (*[str(int(number)) for number in numbers], *words) if text else ()


@lru_cache(maxsize=1 << 12)
def _compare_numbers(a: tuple[str, ...], b: tuple[str, ...]) -> Findings:
    if not (a[0] and b[0]):  # "2" may be "Spring"
        return {}
    x, y = (f" {' '.join(numbers).strip()} " for numbers in (a, b))
    if x in y or y in x:  # as with a double issue
        return {"the same": 1.0}
    return {"different, with a supplement": -1.0} if (a[-1] == "") != (b[-1] == "") else {"different": -1.0}


YEAR = Matcher(name="year", texts=_year_texts, prepare=_prepare_date, compare=_compare_dates, key=_year_key)
PAGES = Matcher(name="pages", prepare=_prepare_pages, compare=_compare_pages, key=_pages_key)
NUMBER = Matcher(name="number", prepare=_prepare_number, compare=_compare_numbers)
