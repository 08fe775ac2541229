"""Builds a CSL-JSON record from an entry's fields, in the same way for every format."""

from collections.abc import Iterable
from typing import NamedTuple

from ecrf.datatypes import Record
from ecrf.formats.items import CSL_KEYS, CSL_TYPES, DATE_KEYS, MORE_URLS, NAME_KEYS, TEXT_KEYS, lists_links, split_links
from ecrf.formats.readers.people import parse_names
from ecrf.formats.readers.values import clean_text, normalise_pages, strip_html
from ecrf.formats.readers.vocabulary import csl_type
from ecrf.text.dates import Date, parse_date, parse_month, reprint_years
from ecrf.text.identifiers import is_identifier_list, parse_doi, search_arxiv_id, search_doi, strip_prefix
from ecrf.text.names import Name
from ecrf.text.patterns import lazy

_REPEATABLE_KEYS = ("keyword", "note")
_TYPES_WITH_ISSUES = (None, "article-journal", "article-magazine", "article-newspaper", "review", "paper-conference")
_IDENTIFIER_KEYS = ("DOI", "ISBN", "ISSN", "PMID", "PMCID", "arxiv")
# Their text is stored as it is.
_VERBATIM_KEYS = TEXT_KEYS - {*_REPEATABLE_KEYS, *_IDENTIFIER_KEYS, "page", "page-first", "URL"}
# Where the keys that are only steps towards another one end up.
_FINAL_KEYS = {
    **{"year": "issued", "month": "issued", "season": "issued", "page-first": "page", "page-last": "page"},
    "arxiv": "custom.arxiv",
}
_EXTRA_LINE = lazy(r"(?i)citation[ -]key: ?(?P<key>\S++)|PMID: ?(?P<PMID>[0-9]{1,9})|PMCID: ?(?P<PMCID>PMC[0-9]{1,9})")


class Field(NamedTuple):
    """One named value of an entry."""

    key: str  # as `csl_key` gives it; "" for a value that belongs under `custom`
    name: str  # the field's name in the file, which is its key under `custom`
    value: str | list[Name]  # clean text; or names, already split


def build_record(fields: Iterable[Field], item_type: str = "") -> Record:
    """Build a record from fields, parsing their dates, identifiers, pages and names.

    Of two values for one key, the first is used. The other goes under `custom`, as does a value that cannot be parsed.
    """
    record: Record = {"type": item_type} if item_type else {}
    joined: dict[str, list[str]] = {}
    custom_values: dict[str, list[str]] = {}
    for key, name, value in fields:
        if not value:
            continue
        if isinstance(value, list):
            record.setdefault(key, []).extend(value)
        elif key in _VERBATIM_KEYS and key not in record:
            record[key] = value
        elif key in _REPEATABLE_KEYS:
            joined.setdefault(key, []).append(strip_html(value))
        else:
            first, *links = split_links(value) if key == "URL" and lists_links(value) else (value,)
            if not (key and _store_value(record, key, first)):
                custom_values.setdefault(custom_key(name), []).append(first)
            if links:
                custom_values.setdefault(MORE_URLS, []).extend(links)
    for key, texts in joined.items():
        if text := "; ".join(filter(None, texts)):
            record[key] = text
    custom = {name: "; ".join(texts) for name, texts in custom_values.items()} if custom_values else {}
    _combine_date(record, custom)
    if last := record.pop("page-last", ""):
        first = record.pop("page-first", "")
        record.setdefault("page", normalise_pages(f"{first}-{last}") if first and "-" not in first else first or last)
    elif "page-first" in record and "page" not in record:
        record["page"] = record.pop("page-first")
    if "DOI" not in record and "URL" in record and (doi := parse_doi(record["URL"])):
        record["DOI"] = doi
    if arxiv := record.pop("arxiv", "") or _find_arxiv_id(record):
        custom.setdefault("arxiv", arxiv)
    return record | {"custom": custom} if custom else record


def list_fed_keys(fields: Iterable[Field], item_type: str = "") -> list[str]:
    """List the key that `build_record` stores each field in: "custom.NAME" for one under `custom`, "" for no value."""
    record: Record = {"type": item_type} if item_type else {}
    keys = []
    for key, name, value in fields:
        if not value:
            keys.append("")
        elif isinstance(value, list) or key in _REPEATABLE_KEYS or (key and _store_value(record, key, value)):
            keys.append(_FINAL_KEYS.get(key, key))
        else:
            keys.append(f"custom.{custom_key(name)}")
    return keys


def custom_key(name: str) -> str:
    """Return the key under `custom` for a field's name: without control characters, and never empty."""
    return clean_text(name) or "unnamed"


def is_number_an_issue(item_type: str | None) -> bool:
    """Whether a field called "number" holds the issue, in a record of this type that has no issue field."""
    return (item_type or None) in _TYPES_WITH_ISSUES


def mark_preprint(record: Record) -> Record:
    """Give a generic entry with an arXiv id CSL's type for preprints. BibTeX and RIS have no such type."""
    is_preprint = record["type"] == "document" and "arxiv" in record.get("custom", ())
    return record | {"type": "article"} if is_preprint else record


def parse_labelled_field(label: str, value: str) -> Field | None:
    """Parse a note "label: value", which the writers use for a key that a format lacks. None for any other note."""
    if label.startswith("custom.") or label == "crossref":
        return Field("", label.removeprefix("custom."), value)
    if label in _IDENTIFIER_KEYS and not is_identifier_list(value):
        return None  # a note that only starts with one
    if label in CSL_KEYS or label in ("arxiv", "season") or (label == "type" and value in CSL_TYPES):
        return Field(label, label, value)
    return None


def parse_extra(lines: Iterable[str], fields: Iterable[Field]) -> list[Field]:
    """Read the key and PubMed's ids from the lines of Zotero's Extra, unless one of `fields` gives them."""
    given = {field.key for field in fields if field.value}
    found: dict[str, Field] = {}
    for match in filter(None, map(_EXTRA_LINE.fullmatch, map(clean_text, lines))):
        if (key := "citation-key" if match["key"] else str(match.lastgroup)) not in given:
            found.setdefault(key, Field(key, key, match[str(match.lastgroup)]))
    return list(found.values())


def _store_value(record: Record, key: str, text: str) -> bool:
    """Parse `text` and store it under `key`. Returns False if the caller should keep the text under `custom`."""
    if key in ("issued", "year") and not text.isdecimal() and (years := reprint_years(text, stored=True)):
        return _store_value(record, key, str(years[1])) and _store_value(record, "original-date", str(years[0]))
    value: object = text
    if key == "type":
        key, value = ("genre", text) if "type" in record or not csl_type(text) else (key, csl_type(text))
    elif key in NAME_KEYS:
        value = parse_names(text)
    elif key in DATE_KEYS:
        value = date = parse_date(text, stored=True)
        if record.get(key) == {"date-parts": date.get("date-parts", [])[:1]}:  # a range replaces its own start
            del record[key]
    elif key == "DOI":
        if not (value := parse_doi(text)) and (doi := search_doi(text)):
            record.setdefault(key, doi)  # The text around it is kept too, under `custom`.
    elif key in _IDENTIFIER_KEYS:
        value = strip_prefix(key, text)
    elif key in ("page", "page-first", "page-last") and not (value := normalise_pages(text)):
        return True
    return bool(value) and key != "id" and record.setdefault(key, value) == value


def _combine_date(record: Record, custom: dict[str, str]) -> None:
    """Combine the date, year, month and season fields into `issued`. If they disagree, the year field wins."""
    unused_month_key = "month" if "month" in record else "date"
    year, month, season = record.pop("year", ""), record.pop("month", ""), record.pop("season", "")
    date = record.get("issued", {})
    year_date = _parse_year(year) if year else {}
    if not date:
        date = year_date
    elif "date-parts" in year_date and "literal" in date:  # a date such as "MAR 4", beside its year
        month, date = month or date["literal"], year_date
    elif "date-parts" in year_date and year_date["date-parts"][0][0] != date["date-parts"][0][0]:
        custom["date"], date = "-".join(f"{part:02}" for part in date["date-parts"][0]), year_date
    parts = date.get("date-parts", [])
    if month and not (parts and len(parts[0]) > 1):
        refined = parse_month(month, parts[0][0]) if parts else {}
        if not parts or refined == {"date-parts": parts[:1]}:
            custom[unused_month_key] = month
        elif len(parts) > 1:  # a range of years keeps its end
            date = refined | {"date-parts": [refined["date-parts"][0], parts[1]]}
        else:
            date = refined
    if season and parts:
        date["season"] = int(season) if season in ("1", "2", "3", "4") else season
    elif season:
        custom["season"] = season
    if date:
        record["issued"] = date


def _parse_year(text: str) -> Date:
    is_plain = len(text) == 4 and text.isascii() and text.isdecimal() and text >= "1"
    return {"date-parts": [[int(text)]]} if is_plain else parse_date(text, stored=True)


def _find_arxiv_id(record: Record) -> str:
    """Find an arXiv id where exports put one: in the journal, the volume, the URL, or at the start of a note."""
    for key in ("container-title", "volume", "URL"):
        if key in record and (arxiv := search_arxiv_id(record[key])):
            return arxiv
    return search_arxiv_id(record["note"], at_start=True) if "note" in record else ""
