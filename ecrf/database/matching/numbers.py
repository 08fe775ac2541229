"""The matchers for years, pages, editions, the numbers of volumes and issues, and amounts such as prices."""

from typing import Any

from ecrf.database.matching.base import CONFLICT, NUMERALS, Matcher, fold_value, plain_texts
from ecrf.formats.items import year_of
from ecrf.text.patterns import lazy

_YEAR = lazy(r"(?<![0-9])[12][0-9]{3}(?![0-9])")
_DIGITS = lazy(r"\d{1,12}")
# A whole part with any separators of thousands, and a decimal part.
_AMOUNT = lazy(r"((?:(?<!\S)[-−])?\d+(?:[,.' \xa0]\d{3}(?!\d))*)(?:[.,](\d+))?")
_MAX_ARTICLE_PAGES = 60

Pages = tuple[int, int]  # first and last; the last is 0 if it is not given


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
    return "".join(_year_texts(value)[:1])


def _prepare_year(value: Any) -> int:
    return int(_year_key(value) or 0)


def _compare_years(a: int, b: int) -> str:
    return "same" if a == b else "adjacent" if abs(a - b) == 1 else "different"


def _prepare_pages(value: Any) -> Pages | None:
    numbers = _DIGITS.findall(value if type(value) is str else " ".join(plain_texts(value)))
    if len(numbers) == 4 and numbers[0] == numbers[2]:  # "12:1-12:30" is article 12
        del numbers[1:]
    if len(numbers) == 1 and len(digits := numbers[0]) in (6, 8):  # "524532" has lost its dash
        first, last = digits[: len(digits) // 2], digits[len(digits) // 2 :]
        if 0 < int(last) - int(first) < _MAX_ARTICLE_PAGES:
            numbers = [first, last]
    if not numbers or not int(numbers[0]):
        return None
    first, last = numbers[0], numbers[-1]
    return int(first), int(first[: -len(last)] + last) if len(numbers) > 1 else 0  # "311-8" ends at 318


def _pages_key(value: Any) -> str:
    first = _DIGITS.search(value if type(value) is str else " ".join(plain_texts(value)))
    return first[0].lstrip("0") if first else ""


def _compare_pages(a: Pages, b: Pages) -> str:
    if a[0] == b[0]:
        if a[0] == 1:  # Every issue has a first page, and so has every article that is not yet in one.
            return "front" if a[1] == b[1] or not (a[1] and b[1]) else "unpaged"
        return "same" if a[1] == b[1] != 0 else "start"
    if a[1] and b[1] and (a[1] == b[1] or min(a[1], b[1]) > max(a[0], b[0])):
        return "overlap"
    return "unpaged" if any(first == 1 and last > 4 for first, last in (a, b)) else "different"


def _prepare_number(value: Any) -> frozenset[str]:
    """Return the numbers in a value such as "Vol. XII", "3-4" or "C-24", or its words if it has none."""
    text = fold_value(value)
    numbers = _DIGITS.findall(text) or [NUMERALS[word] for word in text.split() if word in NUMERALS]
    return frozenset(str(int(number)) for number in numbers) - {"0"} if numbers else frozenset(text.split())


def _compare_numbers(a: frozenset[str], b: frozenset[str]) -> str:
    if a <= b or b <= a:
        return "same"
    return "different" if min(a).isdecimal() == min(b).isdecimal() else "unclear"  # "2" may be "Spring"


def _compare_editions(a: frozenset[str], b: frozenset[str]) -> str:
    level = _compare_numbers(a, b)
    return "unclear" if level == "different" and not min(a).isdecimal() else level  # "rev." and "revised"


def _compare_edition_to_missing(edition: frozenset[str]) -> str:
    """Compare an edition with a record that states none, which is probably the first."""
    return "" if edition == {"1"} else "later"


YEAR = Matcher(
    name="year",
    texts=_year_texts,
    prepare=_prepare_year,
    compare=_compare_years,
    levels={"same": 1.5, "adjacent": -3.0, "different": -6.0},
    key=_year_key,
)
PAGES = Matcher(
    name="pages",
    prepare=_prepare_pages,
    compare=_compare_pages,
    levels={
        "same": 4.0,  # the same first and last page
        "start": 3.0,  # the same first page
        "front": 1.5,  # both start on page 1, and the last pages do not differ
        "overlap": 0.5,  # the ranges overlap
        "unpaged": -2.0,  # one is numbered from page 1, as an article is before it joins an issue
        "different": -6.0,
    },
    key=_pages_key,
)
NUMBER = Matcher(
    name="number",
    prepare=_prepare_number,
    compare=_compare_numbers,
    levels={
        "same": 1.0,  # one's numbers are among the other's, as with a double issue
        "unclear": 0.0,  # a number and a word
        "different": -4.0,
    },
)
EDITION = Matcher(
    name="edition",
    prepare=_prepare_number,
    compare=_compare_editions,
    levels={
        "same": 1.0,
        "unclear": 0.0,  # at least one is a word, such as "revised"
        "later": -2.0,  # only one record states an edition, and it is not the first
        "different": CONFLICT,
    },
    compare_to_missing=_compare_edition_to_missing,
)


def _read_amounts(value: Any) -> frozenset[tuple[tuple[str, str], ...]]:
    """Return the numbers in each text in a normal form, so that "$1,299.50" and "1.299,5 €" are equal."""
    numbers_by_text = (_AMOUNT.findall(text) for text in plain_texts(value))
    normal_form = str.maketrans("−", "-", ",.' \xa0")
    return frozenset(
        tuple((whole.translate(normal_form), part.rstrip("0")) for whole, part in numbers)
        for numbers in numbers_by_text
        if numbers
    )


def _compare_amounts(a: frozenset[object], b: frozenset[object]) -> str:
    return "different" if a.isdisjoint(b) else "same"


AMOUNT = Matcher(
    name="number", prepare=_read_amounts, compare=_compare_amounts, levels={"same": 2.0, "different": -4.0}
)
