"""Dates of issue and of access, in the languages that reference lists commonly use."""

from functools import cache

from ecrf.patterns import lazy
from ecrf.results import Record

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
_SEASONS = {"spring": 1, "summer": 2, "autumn": 3, "fall": 3, "winter": 4}
_DAYS_IN_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)

_YEAR = lazy(r"(?<!\d)((?:1\d|20)\d\d)(?!\d)([a-z]\b)?")
_YEAR_FIRST = lazy(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?)(?:(?: ?[-/.月월] ?)(\d\d?)(?!\d)|[月월])")
_YEAR_LAST = lazy(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4})(?!\d)")
_TOKEN = lazy(r"\d+|[^\W\d_]+")
_ORIGINAL = lazy(r"\[(\d{4})\]|(\d{4})/\d{4}")
_UNDATED = lazy(r"(?i)\W*(?:n\.? ?d|s\.? ?[daf]|o\.? ?j|no date|undated|б\. ?г)\b")
_STATUS = lazy(
    r"(?i)\W*(in press|forthcoming|to appear|submitted|in preparation|accepted|im druck|sous presse|à paraître|"
    r"en prensa|no prelo|в печати)\W*$"
)
_WORD = r"[^\W\d_]{3,10}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_ACCESS = lazy(
    r"(?i)\b(?:(?:last |date |zuletzt |letzter )?(?:accessed|retrieved|cited|viewed|visited|consulted|downloaded|"
    r"access date|date of access|consultée?|consultad[oa]|consultato|consulta|recuperado|acesso|acessado|acedido|"
    r"abgerufen|aufgerufen|zugriff|zugegriffen|stand(?=:)|geraadpleegd|дата обращения))"
    r"(?:[\s:,]{1,3}(?:on|online|le|el|em|am|il|op))?[\s:,]{1,3}"
    rf"(\d{{4}}[-/.]\s?\d\d?[-/.]\s?\d\d?|\d\d?[-/.]\s?\d\d?[-/.]\s?\d{{4}}|\d{{4}},?\s{_WORD}(?:\s\d\d?\b)?|"
    rf"(?:{_DAY}[\s-]?(?:de\s|of\s)?)?{_WORD}[\s-]?(?:{_DAY})?,?\s?(?:de\s)?\d{{4}}|\d{{4}})(?:,?\sfrom\b)?"
)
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
    if len(value) == 4 and value.isdecimal():
        record["issued"] = {"date-parts": [[int(value)]]}
        return True
    years = _YEAR.findall(value)
    if not years:
        return read_status(value, record) or bool(_UNDATED.match(value))
    if len(years) == 2 and (original := _ORIGINAL.search(value)):  # "[1903] 2007", "1903/2007"
        early, late = sorted(int(year) for year, _ in years)
        if late - early > 1 or original[1]:
            record["issued"], record["original-date"] = {"date-parts": [[late]]}, {"date-parts": [[early]]}
            return True
    parts = date_parts(value)
    record["issued"] = {"date-parts": [parts]}
    if years[0][1]:
        record["year-suffix"] = years[0][1]
    if len(parts) == 1 and len(value) > 8:
        for token in _TOKEN.findall(value.lower()):
            if token in _SEASONS:
                record["issued"]["season"] = _SEASONS[token]
                break
    return True


def read_status(value: str, record: Record) -> bool:
    """Put "in press" and its like into `record`. False if `value` says anything else."""
    match = _STATUS.match(value)
    if match:
        record["status"] = match[1].lower()
    return bool(match)


def find_access_date(text: str, record: Record) -> list[tuple[int, int]]:
    """Put a date that is introduced as one of access into `record`, and return where it stands."""
    match = _ACCESS.search(text) or ("OL" in text and _BRACKETED_ACCESS.search(text))
    if not match or not (parts := date_parts(match[1])):
        return []
    record["accessed"] = {"date-parts": [parts]}
    return [match.span()]
