"""Cleans a table's cells, and undoes what spreadsheets and data frames do to them."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta

from ecrf.formats.items import ADDRESSES, DATE_KEYS, FILES, FORMULA_SIGNS, NAME_KEYS
from ecrf.formats.readers.markup import strip_markup
from ecrf.formats.readers.values import clean_text, unescape_html
from ecrf.text.dates import MONTH_ABBREVIATIONS
from ecrf.text.patterns import lazy, word_set

_PLACEHOLDERS = word_set(
    r"unknown na n/a n.a. <na> nan null none \n - -- – — ? [] n.d. #n/a #value! #ref! #name? #div/0! #num! #null!"
) | {"[no author name available]", "[no abstract available]", "[anonymous]"}
_LONGEST_PLACEHOLDER = max(map(len, _PLACEHOLDERS))
NUMERIC_IDENTIFIERS = word_set("ISBN ISSN PMID standard-number accession")
_NUMERIC_KEYS = NUMERIC_IDENTIFIERS | word_set(
    "id year issued month day volume issue number page page-first page-last number-of-pages edition"
)
# The keys of the columns from which `Conventions` learns.
CONVENTIONAL_KEYS = NAME_KEYS | DATE_KEYS | {"keyword", "year", "month"}
_LIST_KEYS = NAME_KEYS | {"keyword", FILES, ADDRESSES}  # whose items may stand on lines of their own
_LONGEST_PLAIN_NUMBER = 4  # digits; one of five may be a date that has lost its format
_FULL_WIDTH_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")
_DAY_ZERO = date(1899, 12, 30)  # a date that has lost its format is saved as a count of days since this one
YEARS = range(1800, 2100)
_PLAUSIBLE_NUMBERS = {"year": YEARS} | dict.fromkeys(
    ("volume", "issue", "page", "page-first", "page-last"), range(2100)
)
_WHOLE_FLOAT = lazy(r"[0-9]+\.0")  # how a data frame prints a column of whole numbers that has a gap
_PLAIN_RANGE = lazy(r"[0-9]++-[0-9]++")
_ROUNDED = lazy(r"[0-9](?:[.,][0-9]++)?[Ee]\+[0-9]++")
_RANGE_AS_DATE = lazy(r"([0-9][0-9]?)-([A-Z][a-z]{2})|([A-Z][a-z]{2})-([0-9][0-9])")
_RANGE_AS_MONTH = lazy(r"([A-Z][a-z]{2}) [0-9]{2}([0-9]{2})")
_RANGE_AS_DAY = lazy(r"[0-9]{4}-([01][0-9])-([0-3][0-9])")
# Day and month in either order, then perhaps a year, and perhaps a time.
_FIGURES = lazy(
    r"([0-9][0-9]?)([-/.]) ?([0-9][0-9]?)(?:\2 ?([0-9]{4}|[0-9]{2}))?(?:,? [0-9][0-9]?:[0-9:]++(?: ?[AP]M)?)?"
)
_INVERTED = lazy(r"[\w'’-]++, ?\w")
_TWO_HALVES = lazy(r"(?!.*\b(?:and|et al)\b)[^,;&|.]++, [^,;&|]++")
_KEYWORD = lazy(r"(?:[^,(]|\([^()]*+\)?)++")  # A comma in brackets parts nothing.


def clean_cell(key: str, cell: str, *, is_ecrf_export: bool) -> str:
    """Return a cell's plain text. In ecrf's own export, nothing is taken for a placeholder or for HTML."""
    if len(cell) <= _LONGEST_PLAIN_NUMBER and cell.isdecimal() and cell.isascii():  # as many cells are
        return cell
    if key in _LIST_KEYS and ";" not in cell:
        cell = "; ".join(filter(None, map(str.strip, cell.splitlines())))
    text = clean_text(unescape_html(cell) if "&" in cell and not is_ecrf_export else cell)
    if text[:1] == "'" and text[1:].startswith(FORMULA_SIGNS):
        text = text[1:]
    if is_ecrf_export:
        return text if key == "number" else _restore(key, text)
    is_placeholder = len(text) <= _LONGEST_PLACEHOLDER and text.lower() in _PLACEHOLDERS
    if is_placeholder and (key != "title" or not text.istitle()):  # a book may be called "Unknown"
        return ""
    text = strip_markup(text)
    return _restore(key, text) if key in _NUMERIC_KEYS or key in DATE_KEYS else text


def is_rounded(key: str, text: str) -> bool:
    """Whether a spreadsheet has rounded an identifier, as to "9.78026E+12", so that different works would share it."""
    return key in NUMERIC_IDENTIFIERS and bool(_ROUNDED.fullmatch(text))


def restore_number(key: str, text: str) -> str:
    """Undo the date format of a cell that holds a year or a small number: it shows 2002 as 1905-06-24."""
    if key in _PLAUSIBLE_NUMBERS and text.startswith("190") and _RANGE_AS_DAY.fullmatch(text):
        with suppress(ValueError):
            days = (date.fromisoformat(text) - _DAY_ZERO).days
            if (number := days - (days < 61)) in _PLAUSIBLE_NUMBERS[key]:  # Excel has a 29th of February 1900
                return str(number)
    return text


def _restore(key: str, text: str) -> str:
    """Undo what a spreadsheet or a data frame did to a cell, where the original can be inferred."""
    if key in _NUMERIC_KEYS:
        if key == "page" and _PLAIN_RANGE.fullmatch(text):
            return text
        text = text if text.isascii() else text.translate(_FULL_WIDTH_DIGITS)
        if text.startswith('="') and text.endswith('"'):  # how exports keep digits from being read as a number
            return text[2:-1]
        if _WHOLE_FLOAT.fullmatch(text):
            text = text[:-2]
        text = restore_number(key, text)
    if key in DATE_KEYS and len(text) == 5 and text.isdecimal():
        return str(_DAY_ZERO + timedelta(int(text)))
    if key in ("page", "issue") and (ends := _find_range(key, text)):
        # "3-12" comes back as the 12th of March or the 3rd of December, by country; but a range ascends.
        first, last = sorted(ends)
        if key == "page" or last == first + 1:  # An issue may be a true date.
            return f"{first}-{last}"
    return text


def _find_range(key: str, text: str) -> tuple[int, int] | None:
    """Return the two numbers that a spreadsheet may have taken for this date, or None if `text` is no date."""
    if match := _RANGE_AS_DAY.fullmatch(text):
        return int(match[1]), int(match[2])
    if match := _RANGE_AS_DATE.fullmatch(text):
        month, number = match[2] or match[3], match[1] or match[4]
    elif key == "page" and (match := _RANGE_AS_MONTH.fullmatch(text)):
        month, number = match.groups()
    else:
        return None
    month = month.lower()
    return (MONTH_ABBREVIATIONS.index(month) + 1, int(number)) if month in MONTH_ABBREVIATIONS else None


@dataclass(slots=True)
class Conventions:
    """What only a whole column shows: the order of its days and months, and what commas do in its lists."""

    day_first: set[int] = field(default_factory=set)  # the indices of columns with a date such as 25/03/2001
    month_first: set[int] = field(default_factory=set)
    with_semicolons: set[int] = field(default_factory=set)  # between keywords
    inverted: set[int] = field(default_factory=set)  # with a name such as "Adler, Ruth"
    with_listing_commas: set[int] = field(default_factory=set)  # with a list such as "R. Adler, T. Baines"

    def observe(self, index: int, key: str, cell: str) -> None:
        """Learn from one cell."""
        if key == "keyword" and any(mark in cell for mark in ";|\n"):
            self.with_semicolons.add(index)
        elif key in NAME_KEYS and _INVERTED.match(cell):
            self.inverted.add(index)
        elif key in NAME_KEYS and ";" not in cell and (cell.count(",") > 1 or "." in cell.rpartition(",")[0]):
            self.with_listing_commas.add(index)
        elif not cell.isdecimal() and is_dated(key) and (match := _match_figures(cell)):
            first, second = int(match[1]), int(match[3])
            if second <= 12 < first <= 31:
                self.day_first.add(index)
            elif first <= 12 < second <= 31:
                self.month_first.add(index)

    def order_date(self, index: int, key: str, text: str, year: str) -> str | None:
        """Rewrite a date in figures as in ISO 8601, or return None if its order is unknown. Other text is unchanged.

        `year` is the row's, or "". It completes a date that has no year, or only its last two digits.
        """
        if not (match := _match_figures(text)):
            return text
        first, second, own_year = int(match[1]), int(match[3]), match[4] or ""
        if len(own_year) == 4:
            year = own_year
        elif key not in ("issued", "month") or not (len(year) == 4 and year.isdecimal() and year.endswith(own_year)):
            return text
        if first > 12 or second > 12 or first == second:
            is_day_first = first > 12
        elif (index in self.day_first) != (index in self.month_first):
            is_day_first = index in self.day_first
        elif match[2] == ".":
            is_day_first = True
        else:
            return None
        day, month = (first, second) if is_day_first else (second, first)
        return f"{year}-{month:02}-{day:02}"

    def mark_names(self, index: int, text: str) -> str:
        """End "Lloyd Webb, Anna Rose" with a semicolon, which makes it one name, if its column inverts names."""
        is_inverted = index in self.inverted and index not in self.with_listing_commas
        return f"{text};" if is_inverted and _TWO_HALVES.fullmatch(text) else text

    def join_keywords(self, index: int, text: str) -> str:
        """Part a cell's keywords by "; ". Commas part them only in a column that has no other separator."""
        parts = text.replace("|", ";").split(";") if index in self.with_semicolons else _KEYWORD.findall(text)
        return "; ".join(filter(None, map(str.strip, parts)))


def is_dated(key: str) -> bool:
    """Whether a column with this key may hold a whole date."""
    return key in DATE_KEYS or key in ("year", "month")


def _match_figures(text: str) -> re.Match[str] | None:
    match = _FIGURES.fullmatch(text)
    return None if match and match[2] != "/" and not match[4] else match  # "3-4" is a range of months
