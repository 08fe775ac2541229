"""Dates of issue and of access, in the languages that reference lists commonly use."""

from collections.abc import Sequence
from functools import cache

from ecrf.datatypes import Record, Span
from ecrf.text.patterns import lazy

_MONTH_NAMES = (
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
_SEASON_NAMES = (
    "spring printemps frühjahr frühling primavera",
    "summer été sommer verano verão estate",
    "autumn fall automne herbst otoño outono autunno",
    "winter hiver invierno inverno",
)
_SEASONS = {name: number for number, names in enumerate(_SEASON_NAMES, 1) for name in names.split()}
_DAYS_IN_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)

_YEAR = lazy(r"(?<!\d)((?:1\d|20)\d\d)(?!\d)(?:([a-z])\b| ([a-f])$)?")
_YEAR_FIRST = lazy(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?)(?:(?: ?[-/.月월] ?)(\d\d?)(?!\d)|[月월])")
_YEAR_LAST = lazy(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4})(?!\d)")
_TOKEN = lazy(r"\d+|[^\W\d_]+")
_ORIGINAL = lazy(r"\[(\d{4})\]|\d{4}/\d{4}|(\b[Oo]rig)")
_RANGE = lazy(r"[-–—/]")
_UNDATED = lazy(r"(?i)\W*+(?:n\.? ?d|s\.? ?[daf]|o\.? ?j|no date|undated|б\. ?г)\b")
_STATUS = lazy(
    r"(?i)\W*+(in press|forthcoming|to appear|submitted|in preparation|accepted|im druck|sous presse|à paraître|"
    r"en prensa|no prelo|в печати)(?:[- ]([a-f]))?\W*$"
)
_WORD = r"[^\W\d_]{3,10}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_ACCESS = lazy(
    r"(?i)\b(?=[acdglrsvzд])(?:(?:last |date |data |zuletzt |letzter )?"
    r"(?:accessed|retrieved|cited|viewed|visited|consulted|downloaded|"
    r"access date|date of access|consultée?|consultad[oa]|consultato|consulta|recuperado|acesso|acessado|acedido|"
    r"abgerufen|abruf|aufgerufen|geprüft|zugriff|zugegriffen|stand(?=:)|geraadpleegd|дата обращения))"
    r"(?:[\s:,]{1,3}(?:on|online|le|el|em|am|il|op))?[\s:,]{1,3}"
    rf"(\d{{4}}[-/.]\s?\d\d?[-/.]\s?\d\d?|\d\d?[-/.]\s?\d\d?[-/.]\s?\d{{4}}|\d{{4}},?\s{_WORD}(?:\s\d\d?\b)?|"
    rf"(?:{_DAY}[\s-]?(?:de\s|of\s)?)?{_WORD}[\s-]?(?:{_DAY})?,?\s?(?:de\s)?\d{{4}}|\d{{4}})(?:,?\sfrom\b)?"
)
_PUBLISHED = lazy(r"(?i)(?:published(?: online)?|posted|(?:last )?(?:modified|updated))(?: on)?:? (.{4,20})$")
_BRACKETED_ACCESS = lazy(r"\[(\d{4}-\d\d-\d\d)\]")  # GB/T 7714 gives it no word


@cache
def _months() -> dict[str, int]:
    """Month numbers by name and by every abbreviation of three letters or more."""
    return {
        name[:length]: number
        for number, names in enumerate(_MONTH_NAMES, 1)
        for name in names.split()
        for length in range(3, len(name) + 1)
    }


def date_parts(value: str) -> list[int]:
    """[year], [year, month] or [year, month, day]; of a range, its start. Empty without a year."""
    year = _YEAR.search(value)
    if not year:
        return []
    number, month, day = int(year[1]), 0, 0
    if len(value) < 7:
        return [number]
    if match := _YEAR_FIRST.search(value):
        month, day = int(match[2]), int(match[3] or 0)
    elif match := _YEAR_LAST.search(value):
        day, month = int(match[1]), int(match[3])
        if month > 12:
            day, month = month, day
        elif match[2] == "/" and day <= 12 and day != month:
            month = 0  # 03/04/2020 is in March or in April
    else:
        months = _months()
        for token in _TOKEN.findall(value.lower()):
            if token.isdecimal():
                day = day or (int(token) if len(token) <= 2 else 0)
            else:
                month = month or months.get(token, 0)
    if not 1 <= month <= 12:
        return [number]
    return [number, month, day] if 1 <= day <= _DAYS_IN_MONTH[month - 1] else [number, month]


def read_date(value: str, record: Record) -> bool:
    """Put a date of issue into `record`. False if `value` holds no date."""
    years = _YEAR.findall(value)
    if not years:
        return read_status(value, record) or bool(_UNDATED.match(value))
    if len(years) == 2 and (original := _ORIGINAL.search(value)):  # "[1903] 2007", "1903/2007"
        early, late = sorted(int(year[0]) for year in years)
        if late - early > 1 or original.lastindex:
            record["issued"], record["original-date"] = {"date-parts": [[late]]}, {"date-parts": [[early]]}
            return True
    start = date_parts(value)
    end = _range_end(value, start) if _RANGE.search(value) else []
    record["issued"] = {"date-parts": [start, end] if end > start else [start]}
    if suffix := years[0][1] or years[0][2]:
        record["year-suffix"] = suffix
    if len(start) == 1 and len(value) > 7:
        for token in _TOKEN.findall(value.lower()):
            if token in _SEASONS:
                record["issued"]["season"] = _SEASONS[token]
                break
    return True


def _range_end(value: str, start: list[int]) -> list[int]:
    """The end of "1975-1980", "Nov-Dec 1998" or "26-30 August 2019": its last year, month and day."""
    tokens, months = _TOKEN.findall(value.lower()), _months()
    year = int(_YEAR.findall(value)[-1][0])
    named = [months[token] for token in tokens if token in months]
    days = [int(token) for token in tokens if token.isdecimal() and len(token) <= 2]
    if len(start) == 1:
        return [year]
    if not named:
        return []
    if len(start) == 2:
        return [year, named[-1]]
    return [year, named[-1], days[-1]] if 1 <= days[-1] <= _DAYS_IN_MONTH[named[-1] - 1] else []


def read_published(value: str, record: Record) -> bool:
    """Put a remark such as "Last modified May 4, 2018" into `record` as its date. False for any other."""
    match = _PUBLISHED.match(value)
    return bool(match and _YEAR.search(match[1]) and read_date(match[1], record))


def read_status(value: str, record: Record) -> bool:
    """Put "in press" and its like into `record`. False if `value` says anything else."""
    match = _STATUS.match(value)
    if match:
        record["status"] = match[1].lower()
        if match[2]:
            record["year-suffix"] = match[2]
    return bool(match)


def find_access_date(text: str, spans: Sequence[Span], record: Record) -> list[tuple[int, int]]:
    """Put a date that is introduced as one of access into `record`, and return where it stands."""
    # It follows the title, where "Rome visited 1850" means something else. An overlong title may end with it.
    title = next((span for span in spans if span.label == "title"), None)
    start = title.end if title else 0
    if title and (bracket := max(text.rfind("[", title.start, start), text.rfind("(", title.start, start))) >= 0:
        start = bracket
    match = _ACCESS.search(text, start) or ("OL" in text and _BRACKETED_ACCESS.search(text))
    if not match or not (parts := date_parts(match[1])):
        return []
    record["accessed"] = {"date-parts": [parts]}
    return [match.span()]
