"""Reads dates, in the languages that reference lists commonly use, for printed and imported records alike.

`parse_date` turns text into a CSL date. Printed text and a library's date field are read by the same rules, except that
the field is first tried as ISO 8601. So "2010-11" is November in a field, but only 2010 in print, where it may mean two
years. A numeric date whose order is unknown, such as 03/04/2020, gives only its year. With hyphens, citation styles put
the day first, but a field may have been written by a spreadsheet in either order.

The `read_` functions and `find_access_date` add what else a printed reference says about its dates to its record.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from ecrf.datatypes import Record, Span
from ecrf.text.patterns import Substrings, lazy

Date = dict[str, Any]  # a CSL date: "date-parts" with an optional "season", or "literal"

# Each row starts with the English name.
MONTH_NAMES = (
    "january janvier januar jänner enero janeiro gennaio januari января январь",
    "february février fevrier februar febrero fevereiro febbraio februari февраля февраль",
    "march mars märz marzo março maart mrz марта",
    "april avril abril aprile апреля апрель",
    "may mai mayo maio maggio mei мая май",
    "june juin juni junio junho giugno июня июнь",
    "july juillet juli julio julho luglio июля июль",
    "august août aout agosto augustus августа",
    "september septembre septiembre setembro settembre сентября сентябрь",
    "october octobre oktober octubre outubro ottobre октября октябрь",
    "november novembre noviembre novembro ноября ноябрь",
    "december décembre dezember diciembre dezembro dicembre декабря декабрь",
)
MONTH_ABBREVIATIONS = tuple(names[:3] for names in MONTH_NAMES)  # "jan" to "dec", which are BibTeX's macros
_SEASON_NAMES = (
    "spring printemps frühjahr frühling primavera",
    "summer été sommer verano verão estate",
    "autumn fall automne herbst otoño outono autunno",
    "winter hiver invierno inverno",
)
_SEASONS = {name: number for number, names in enumerate(_SEASON_NAMES, 1) for name in names.split()}
_DAYS_IN_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)

_YEAR = lazy(r"(?<!\d)((?:1\d|20)\d\d)(?!\d)(?:([a-z])\b| ([a-f])$)?")  # with its suffix, as in "2019a" or "2019 a"
_STORED_YEAR = lazy(r"(?<!\d)[12]\d{3}(?!\d)")  # other calendars count past 2099
_ISO_DATE = r"(?=-|[0-9]{3})(-?[0-9]{1,4})(?:-([0-9][0-9]?)(?:-([0-9][0-9]?))?)?"
_ISO_INTERVAL = lazy(rf"{_ISO_DATE}(?:/{_ISO_DATE})?")
_ISO_START = lazy(r"([0-9]{4})[-/.]([0-9][0-9]?)(?![0-9])(?:[-/.]([0-9][0-9]?)(?![0-9]))?")  # as RIS's "2001/03//"
_ISO_COMPACT = lazy(r"([0-9]{4})([01][0-9])([0-3][0-9])$")
_PRINTED_ISO = lazy(r"((?:1\d|20)\d\d)(?:-(\d\d)(-\d\d)?(/\d{4}-[\d-]{2,5})?|[01]\d[0-3]\d)")
_YEAR_FIRST = lazy(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?)(?:(?: ?[-/.月월] ?)(\d\d?)(?!\d)|[月월])")
_YEAR_LAST = lazy(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4})(?!\d)")
_DAY_NUMBER = lazy(r"(?<!\d)(?<!\d:)\d\d?(?!\d|:\d\d\b)")  # but no part of a time of day
_LETTERS = lazy(r"[^\W\d_]+")
_REPRINT = lazy(r"\[(\d{4})\]|\d{4}/\d{4}|(\b[Oo]rig)")
_RANGE = lazy(r"[-–—/]")
# What may set a second date apart from the first: a word, or a bracket or semicolon that follows no range mark.
_ASIDE = lazy(r"([^\W\d_]{4,})|(?<![-–—/])(?<![-–—/] )[(\[;]")
_UNDATED = lazy(r"(?i)\W*+(?:n\.? ?d|s\.? ?[daf]|o\.? ?j|no date|undated|б\. ?г)\b")
_STATUS = lazy(
    r"(?i)\W*+(in press|forthcoming|to appear|submitted|in preparation|accepted|im druck|sous presse|à paraître|"
    r"en prensa|no prelo|в печати)(?:[- ]([a-f]))?\W*$"
)
_WORD = r"[^\W\d_]{3,10}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_ACCESS_DATE = (
    rf"(\d{{4}}[-/.]\s?\d\d?[-/.]\s?\d\d?|\d\d?[-/.]\s?\d\d?[-/.]\s?\d{{4}}|\d{{4}},?\s{_WORD}(?:\s\d\d?\b)?|"
    rf"(?:{_DAY}[\s-]?(?:de\s|of\s)?)?{_WORD}[\s-]?(?:{_DAY})?,?\s?(?:de\s)?\d{{4}}|\d{{4}})"
)
_ACCESS_CUES = (
    "accessed|retrieved|cited|viewed|visited|consulted|downloaded|access date|date of access|consultée?|consultad[oa]|"
    "consultato|consulta|citado|cité|ultimo accesso|dostęp|data dostępu|recuperado|acesso|acessado|acedido|abgerufen|"
    "abruf|aufgerufen|geprüft|zugriff|zugegriffen|stand(?=:)|geraadpleegd|дата обращения"
)
_ACCESS_CUE_STARTS = Substrings(*{cue[:5] for cue in _ACCESS_CUES.split("|")})
# The lookahead lists the first letters of the cues, so that the search skips other words quickly.
_ACCESS = lazy(
    rf"(?i)\b(?=[acdglrsuvzд])(?:last |date |data |zuletzt |letzter )?(?:{_ACCESS_CUES})"
    r"(?:[\s:,]{1,3}(?:on|online|le|el|em|am|il|op))?[\s:,]{1,3}"
    rf"{_ACCESS_DATE}(?:,?\sfrom\b)?"
)
# The date that follows an address, in "Accessed at ADDRESS on DATE".
_ACCESS_AFTER_ADDRESS = lazy(rf"[>.,)\]]{{0,2}}\s\(?(?:on|le|el|em|am|il|op)\s{_ACCESS_DATE}")
_PUBLISHED = lazy(r"(?i)(?:published(?: online)?|posted|(?:last )?(?:modified|updated))(?: on)?:? (.{4,20})$")
_BRACKETED_ACCESS = lazy(r"\[(\d{4}-\d\d-\d\d)\]")  # in GB/T 7714, after a type mark such as "[EB/OL]"


def parse_date(text: str, *, stored: bool = False) -> Date:
    """Parse a date or a range of dates. The result is empty if `text` has no year.

    `stored` says that `text` is a library's date field. It may then have any year that ISO 8601 allows, and without a
    year it is kept as a `literal`.
    """
    if stored:
        return _parse_iso(text) or _parse_words(text, _STORED_YEAR, day_first=".") or {"literal": text}
    return _parse_printed(text, _YEAR.findall(text))


def date_parts(value: str) -> list[int]:
    """Return [year], [year, month] or [year, month, day] of a printed date or a range's start; [] without a year."""
    date = parse_date(value)
    return date["date-parts"][0] if date else []


def parse_month(text: str, year: int) -> Date:
    """Parse a library's month field, such as "5", "May 20", "Nov-Dec" or "Spring", as a date in `year`."""
    if _DAY_NUMBER.fullmatch(text):
        return {"date-parts": [valid_parts(year, text)]}
    return _parse_in_years(text, year, year)


def valid_parts(year: str | int, month: str | int | None = None, day: str | int | None = None) -> list[int]:
    """Return the year, month and day as numbers, up to the first that is absent or impossible."""
    parts = [int(year), int(month or 0), int(day or 0)]
    if not 1 <= parts[1] <= 12:
        return parts[:1]
    return parts if 1 <= parts[2] <= _DAYS_IN_MONTH[parts[1] - 1] else parts[:2]


def reprint_years(text: str, *, stored: bool = False) -> list[int]:
    """Return the original year and the year of the reprint in "[1903] 2007" or "1903/2007"; [] for any other date.

    Consecutive years are a range, unless one is marked as the original. So is "1903/2007" in a `stored` field.
    """
    mark = _REPRINT.search(text)
    if not mark or (stored and not mark.lastindex):
        return []
    years = sorted(int(year[0]) for year in _YEAR.findall(text))
    return years if len(years) == 2 and (years[1] - years[0] > 1 or mark.lastindex) else []


def read_date(value: str, record: Record) -> bool:
    """Put a printed date of issue, or a status such as "in press", into `record`.

    Returns whether `value` was understood, which "n.d." is too.
    """
    years = _YEAR.findall(value)
    if len(years) == 2 and (reprint := reprint_years(value)):
        record["issued"], record["original-date"] = {"date-parts": [reprint[1:]]}, {"date-parts": [reprint[:1]]}
        return True
    if not (date := _parse_printed(value, years)):
        return read_status(value, record) or bool(_UNDATED.match(value))
    record["issued"] = date
    if years and (suffix := years[0][1] or years[0][2]):
        record["year-suffix"] = suffix
    return True


def read_published(value: str, record: Record) -> bool:
    """Put the date of a note such as "Last modified May 4, 2018" into `record`. Returns whether it is such a note."""
    match = _PUBLISHED.match(value)
    return bool(match and _YEAR.search(match[1]) and read_date(match[1], record))


def read_status(value: str, record: Record) -> bool:
    """Put a status such as "in press" into `record`. Returns whether `value` is a status and nothing more."""
    match = _STATUS.match(value)
    if match:
        record["status"] = match[1].lower()
        if match[2]:
            record["year-suffix"] = match[2]
    return bool(match)


def find_access_date(
    text: str, spans: Sequence[Span], record: Record, ends: Iterable[int] = ()
) -> list[tuple[int, int]]:
    """Put the date after a cue such as "Accessed" into `record`. Returns its (start, end) in a list, or [].

    `ends` are those of the text's addresses, after which "on" is cue enough.
    """
    # The search starts after the title, in which "Rome visited 1850" means something else. It includes the title's
    # last bracket, because a title span that is too long may end with the date.
    start = 0
    for span in spans:
        if span.label == "title":
            bracket = max(text.rfind("[", span.start, span.end), text.rfind("(", span.start, span.end))
            start = span.end if bracket < 0 else bracket
            break
    has_cue = _ACCESS_CUE_STARTS.occur_in(text[start:].lower())
    match = (has_cue and _ACCESS.search(text, start)) or ("OL" in text and _BRACKETED_ACCESS.search(text))
    if not match and "URL" in record:
        match = next(filter(None, (_ACCESS_AFTER_ADDRESS.match(text, end) for end in ends)), None)
    if not match or not (parts := date_parts(match[1])):
        return []
    record["accessed"] = {"date-parts": [parts]}
    return [match.span()]


def _parse_printed(text: str, years: list[tuple[str, str, str]]) -> Date:
    """Parse a printed date, given the matches of `_YEAR` in it."""
    if len(text) < 7:  # Most dates are a bare year, and nothing this short has room for a month.
        return {"date-parts": [[int(years[0][0])]]} if years else {}
    if _is_unambiguous_iso(text):
        return _parse_iso(text)
    if len(years) == 1:
        return _parse_in_years(text, int(years[0][0]), int(years[0][0]), day_first=".-")
    return _parse_words(text, _YEAR, day_first=".-")


def _parse_words(text: str, year_pattern: re.Pattern[str], *, day_first: str) -> Date:
    """Parse the first date or range of a text. An aside with another date, as in "2020 Mar (Epub 2019)", is left out.

    `day_first` holds the separators after which a date in figures is known to start with its day.
    """
    years = list(year_pattern.finditer(text))
    if not years:
        return {}
    for aside in _ASIDE.finditer(text, years[0].end(), years[-1].start()) if years[1:] else ():
        word = (aside[1] or "").lower()
        if word not in _SEASONS and not _month_numbers([word]):
            text, years = text[: aside.start()], [year for year in years if year.end() <= aside.start()]
            break
    return _parse_in_years(text, int(years[0][0][:4]), int(years[-1][0][:4]), day_first)


def _is_unambiguous_iso(text: str) -> bool:
    """Whether printed text can only be an ISO date. "2019-03" can, but "2001-03" may be the years 2001 to 2003."""
    if not (match := _PRINTED_ISO.fullmatch(text)):
        return False
    year, month, day, end = match.groups()
    return text.isascii() and bool(not month or day or end or not 1 <= (int(month) - int(year)) % 100 <= 12)


def _parse_iso(text: str) -> Date:
    """Parse an ISO 8601 date or interval, or text that starts with a date in that order. Empty for any other."""
    if (match := _ISO_INTERVAL.fullmatch(text)) and int(match[1]):
        start, end = match.groups()[:3], match.groups()[3:]
        return {"date-parts": [valid_parts(*parts) for parts in (start, end) if parts[0]]}
    if (match := _ISO_START.match(text) or _ISO_COMPACT.match(text)) and int(match[1]):
        return {"date-parts": [valid_parts(*match.groups())]}
    return {}


def _parse_in_years(text: str, first_year: int, last_year: int, day_first: str = ".") -> Date:
    """Find the months, days or season of a date whose years are known.

    A range such as "1975-1980", "Nov-Dec 1998" or "26-30 August 2019" ends at its last year, month and day.
    """
    words = _LETTERS.findall(text.lower())
    months, days = _month_numbers(words), _DAY_NUMBER.findall(text)
    in_figures = _numeric_month_and_day(text, first_year, day_first) if days else None
    month_and_day = in_figures or (months[0] if months else 0, days[0] if days else 0)
    start = end = valid_parts(first_year, *month_and_day)
    if _RANGE.search(text):
        if len(start) == 1:
            end = [last_year]
        elif months and (len(start) == 2 or len(days) > 1):
            end = valid_parts(last_year, months[-1], days[-1] if len(start) == 3 else 0)
    date: Date = {"date-parts": [start, end] if len(end) == len(start) and end > start else [start]}
    if len(start) == 1 and (seasons := [_SEASONS[word] for word in words if word in _SEASONS]):
        date["season"] = seasons[0]
    return date


def _numeric_month_and_day(text: str, year: int, day_first: str) -> tuple[int, int] | None:
    """Return the month and day of a date in figures in `year`: (0, 0) if their order is unknown, None if none."""
    if (match := _YEAR_FIRST.search(text)) and int(match[1]) == year:
        return int(match[2]), int(match[3] or 0)
    if not (match := _YEAR_LAST.search(text)):
        return None
    first, second = int(match[1]), int(match[3])
    if second > 12:
        return first, second
    # 03/04/2020 is in March or in April, depending on the country.
    return (second, first) if match[2] in day_first or first > 12 or first == second else (0, 0)


def _month_numbers(words: list[str]) -> list[int]:
    """Return the numbers of the months that lower-case `words` name, in order.

    If no word is in the table, one counts that is nearly a month's name: a misspelling, or a related language's.
    """
    table = _month_table()
    months = [table[word] for word in words if word in table]
    return months or [table[word[:3]] for word in words if _is_nearly_a_month(word)]


def _is_nearly_a_month(word: str) -> bool:
    """Whether a word is like "Feburary" or "marzec", and not like "Marine" or "marraskuuta", which is November."""
    if word[:3] not in MONTH_ABBREVIATIONS:
        return False
    from difflib import get_close_matches  # Few runs come this far.

    return bool(get_close_matches(word, MONTH_NAMES[MONTH_ABBREVIATIONS.index(word[:3])].split(), cutoff=0.7))


@cache
def _month_table() -> dict[str, int]:
    """Map each month's names, and all their abbreviations of three letters or more, to its number."""
    return {
        name[:length]: number
        for number, names in enumerate(MONTH_NAMES, 1)
        for name in names.split()
        for length in range(3, len(name) + 1)
    }
