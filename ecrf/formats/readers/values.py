"""Text, dates and identifiers as libraries store them, brought to one form."""

import html.entities
import re
import unicodedata
from typing import Any
from urllib.parse import unquote

from ecrf.document.text import without_terminal_codes
from ecrf.formats.items import MONTHS
from ecrf.text.patterns import lazy

Date = dict[str, Any]

_SEASONS = {"spring": 1, "summer": 2, "autumn": 3, "fall": 3, "winter": 4}

_NOT_TEXT = lazy(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff]")
_REFERENCE = lazy(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_HTML_NOTE = lazy(r"<(?:div|p|h[1-6])[ >]")
_HTML_TAG = lazy(r"</?(?:(div|p|h[1-6]|br|hr|[uo]l|li|blockquote|pre|table|t[rdh])|[a-z]++)(?:[ /][^<>]*+)?>")
_ISO = r"(-?[0-9]{1,4})(?:-([0-9][0-9]?)(?:-([0-9][0-9]?))?)?"
_ISO_RANGE = lazy(rf"(?=-|[0-9]{{3}}){_ISO}(?:/(?=-|[0-9]{{3}}){_ISO})?")
_YEAR_FIRST = lazy(r"([0-9]{4})[-/.]([0-9][0-9]?)(?![0-9])(?:[-/.]([0-9][0-9]?)(?![0-9]))?")
_COMPACT = lazy(r"([0-9]{4})([01][0-9])([0-3][0-9])$")
_YEAR_LAST = lazy(r"([0-9][0-9]?)([-/.])([0-9][0-9]?)[-/.]([0-9]{4})\b")
_YEAR = lazy(r"(?<![0-9])[12][0-9]{3}(?![0-9])")
_DAY = lazy(r"(?<![0-9:])[0-9][0-9]?(?![0-9:])")
_MONTH_NAME = lazy(rf"\b(?:{'|'.join(MONTHS)})")
_SEASON_NAME = lazy("|".join(_SEASONS))
_PAGES_WORD = lazy(r"(?i)^(?:pages?|pp?)(?:\. ?| )(?=\w)")
_DASH = lazy(r" ?[-‐‑‒–—−]+ ?")
_DOI = lazy(r"(?i)(?:doi:? ?|(?:https?://)?(?:[\w-]+\.)?doi[.-][\w.-]+/(?:doi/)?){0,2}(10\.[0-9.]+(?:/|%2f)\S.*)")


def clean(text: str) -> str:
    """`text` on one line, composed, without terminal codes, control characters or lone surrogates."""
    if not text.isprintable() or "  " in text:
        text = " ".join(_NOT_TEXT.sub("", without_terminal_codes(text)).split())
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", text.strip())


def unescaped(text: str) -> str:
    """`text` with HTML's character references read. Only whole ones count: "?a=1&copy=2" has none."""
    if "&" not in text:
        return text
    return _REFERENCE.sub(_character, text.replace("&amp;", "&"))  # web exports often escape twice


def without_html(note: str) -> str:
    """The text of a note that is an HTML document, as Zotero's are. Any other is left as it is."""
    return clean(_HTML_TAG.sub(lambda tag: " " if tag[1] else "", note)) if _HTML_NOTE.match(note) else note


def _character(match: re.Match[str]) -> str:
    reference = match[0]
    return html.unescape(reference) if reference[1] == "#" else html.entities.html5.get(reference[1:], reference)


def read_date(text: str) -> Date:
    """A CSL date: `date-parts` if `text` has a year, else `literal`."""
    if match := _ISO_RANGE.fullmatch(text):
        ends = [valid_date(*match.groups()[at : at + 3]) for at in (0, 3) if match[at + 1]]
        if ends[0][0]:
            return {"date-parts": ends}
    if (match := _YEAR_FIRST.match(text) or _COMPACT.match(text)) and int(match[1]):
        return {"date-parts": [valid_date(*match.groups())]}
    if match := _YEAR_LAST.match(text):
        day, month = int(match[1]), int(match[3])
        if month > 12:
            day, month = month, day
        elif match[2] != "." and day <= 12 and day != month:
            month = 0  # 03/04/2020 is in March or in April
        return {"date-parts": [valid_date(match[4], month, day)]}
    if not (year := _YEAR.search(text)):
        return {"literal": text}
    return within_year(int(year[0]), text)


def within_year(year: int, text: str) -> Date:
    """The date in `year` that a month's number, or text such as "May 20" or "Spring", names."""
    text = text.lower()
    number = _DAY.search(text)
    if number and number[0] == text:
        return {"date-parts": [valid_date(year, text)]}
    if month := _MONTH_NAME.search(text):
        return {"date-parts": [valid_date(year, MONTHS.index(month[0]) + 1, number[0] if number else None)]}
    if season := _SEASON_NAME.search(text):
        return {"date-parts": [[year]], "season": _SEASONS[season[0]]}
    return {"date-parts": [[year]]}


def valid_date(year: str | int, month: str | int | None = None, day: str | int | None = None) -> list[int]:
    """Year, month and day, up to the first that is absent or impossible."""
    parts = [int(year), int(month or 0), int(day or 0)]
    return parts[: 1 if not 1 <= parts[1] <= 12 else 2 if not 1 <= parts[2] <= 31 else 3]


def read_pages(text: str) -> str:
    """ "pp. 3 -- 9" gives "3-9", and a lone dash nothing."""
    text = _DASH.sub("-", _PAGES_WORD.sub("", text)).rstrip(".,")
    return text if text.strip("-") else ""


def read_doi(text: str) -> str:
    """The DOI without "doi:" or a resolver's address. Empty if `text` is not one."""
    if not (match := _DOI.fullmatch(text)):
        return ""
    return match[1] if not match.start(1) else clean(unquote(match[1]))
