"""What spreadsheets and data frames do to a table's cells and add to its rows."""

from collections.abc import Sequence
from datetime import date, timedelta

from ecrf.formats.items import DATE_KEYS
from ecrf.text.dates import MONTH_ABBREVIATIONS
from ecrf.text.patterns import lazy, word_set

_COUNTS = word_set("id year issued month volume issue number page page-first page-last PMID")
_IDENTIFIERS = word_set("ISBN ISSN PMID")
_DAY_ZERO = date(1899, 12, 30)  # of the numbers that a spreadsheet saves for dates that have lost their format
_WHOLE_FLOAT = lazy(r"[0-9]+\.0")  # how a data frame prints a column of whole numbers that has a gap
_ROUNDED = lazy(r" *+[0-9](?:[.,][0-9]++)?[Ee]\+[0-9]++ *+")
_RANGE_AS_DATE = lazy(r"([0-9][0-9]?)-([A-Z][a-z]{2})|([A-Z][a-z]{2})-([0-9][0-9])")
_TOTAL = lazy(
    r"(?i)(?:grand |sub-?)?(?:totals?|totale|totaal|total g[eé]n[eé]ral|sum|summe|gesamt\w*|ergebnis|average|count"
    r"|итого|合計|合计|总计) ?:?"
)
_YEAR = lazy(r"(?<![0-9])(?:1[4-9]|20)[0-9][0-9](?![0-9])")


def restored(key: str, text: str) -> str:
    """A cell as it was typed, where that can be told."""
    if text.startswith('="') and text.endswith('"'):  # how exports keep a spreadsheet from reading digits as a number
        return text[2:-1] if key in _IDENTIFIERS or key in _COUNTS else text
    if key in _COUNTS and _WHOLE_FLOAT.fullmatch(text):
        text = text[:-2]
    if key in DATE_KEYS and len(text) == 5 and text.isdecimal():
        return str(_DAY_ZERO + timedelta(int(text)))
    match = _RANGE_AS_DATE.fullmatch(text) if key in ("page", "issue") else None
    if match and (month := (match[2] or match[3]).lower()) in MONTH_ABBREVIATIONS:
        # "3-12" comes back as "12-Mar" or "03-Dec", by country; but a range ascends. An issue may be a true date.
        first, last = sorted((MONTH_ABBREVIATIONS.index(month) + 1, int(match[1] or match[4])))
        if key == "page" or last == first + 1:
            return f"{first}-{last}"
    return text


def is_rounded(key: str, cell: str) -> bool:
    """Whether an identifier has lost its last digits, so that different works would share it."""
    return key in _IDENTIFIERS and bool(_ROUNDED.fullmatch(cell))


def is_total(keys: Sequence[str], cells: Sequence[str]) -> bool:
    """Numbers and no year, beside a word such as "Total" or only in columns that describe no work."""
    labelled, numbered = False, []
    for key, cell in zip(keys, map(str.strip, cells), strict=False):
        if _TOTAL.fullmatch(cell):
            labelled = True
        elif any(map(str.isalpha, cell)) or ((key == "year" or key in DATE_KEYS) and _YEAR.search(cell)):
            return False
        elif any(map(str.isdecimal, cell)):
            numbered.append(key)
    return bool(numbered) and (labelled or not any(numbered))
