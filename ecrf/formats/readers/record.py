"""A CSL-JSON item from named values, whichever format they came from."""

from collections.abc import Iterable
from typing import NamedTuple

from ecrf.datatypes import Record
from ecrf.formats.items import CSL_KEYS, CSL_TYPES, DATE_KEYS, NAME_KEYS
from ecrf.formats.readers.people import people
from ecrf.formats.readers.values import clean, read_pages, without_html
from ecrf.formats.readers.vocabulary import type_of
from ecrf.text.dates import parse_date, parse_month, reprint_years
from ecrf.text.identifiers import is_identifier_list, parse_doi, search_arxiv_id, search_doi, strip_prefix
from ecrf.text.names import Name

_JOINED = ("keyword", "note")
_IN_ISSUES = (None, "article-journal", "article-magazine", "article-newspaper", "review", "paper-conference")
_IDENTIFIERS = ("DOI", "ISBN", "ISSN", "PMID", "PMCID", "arxiv")


class Field(NamedTuple):
    key: str  # as `key_of` gives it; "" for a value that belongs under `custom`
    name: str  # the file's own, under which a value goes to `custom`
    value: str | list[Name]  # clean text; or names, already split


def build_record(fields: Iterable[Field], item_type: str = "") -> Record:
    """Of two values for one key, the first is taken. The other goes under `custom`, as does a misshapen one."""
    record: Record = {"type": item_type} if item_type else {}
    joined: dict[str, list[str]] = {}
    others: dict[str, list[str]] = {}
    for key, name, value in fields:
        if not value:
            continue
        if isinstance(value, list):
            record.setdefault(key, []).extend(value)
        elif key in _JOINED:
            joined.setdefault(key, []).append(without_html(value))
        elif not (key and _put(record, key, value)):
            others.setdefault(custom_key(name), []).append(value)
    record |= {key: text for key, texts in joined.items() if (text := "; ".join(filter(None, texts)))}
    custom = {name: "; ".join(texts) for name, texts in others.items()}
    _join_date(record, custom)
    if last := record.pop("page-last", ""):
        first = record.pop("page-first", "")
        record.setdefault("page", read_pages(f"{first}-{last}") if first and "-" not in first else first or last)
    elif "page-first" in record and "page" not in record:
        record["page"] = record.pop("page-first")
    if "DOI" not in record and "URL" in record and (doi := parse_doi(record["URL"])):
        record["DOI"] = doi
    if arxiv := record.pop("arxiv", "") or _arxiv_id(record):
        custom.setdefault("arxiv", arxiv)
    return record | {"custom": custom} if custom else record


def custom_key(name: str) -> str:
    """The key under `custom` for a field that the file calls `name`, without control characters and never empty."""
    return clean(name) or "unnamed"


def number_is_issue(item_type: str | None) -> bool:
    """Whether a field called "number" holds the issue, in a record that has no other."""
    return (item_type or None) in _IN_ISSUES


def with_preprint_type(record: Record) -> Record:
    """BibTeX and RIS have no type for a preprint, so it is a generic entry with an arXiv id."""
    is_preprint = record["type"] == "document" and "arxiv" in record.get("custom", ())
    return record | {"type": "article"} if is_preprint else record


def labelled_field(label: str, value: str) -> Field | None:
    """What the writers put as "label: value" where a format has no place for it. None if this is other text."""
    if label.startswith("custom.") or label == "crossref":
        return Field("", label.removeprefix("custom."), value)
    if label in _IDENTIFIERS and not is_identifier_list(value):
        return None  # a note that only starts with one
    if label in CSL_KEYS or label in ("arxiv", "season") or (label == "type" and value in CSL_TYPES):
        return Field(label, label, value)
    return None


def _put(record: Record, key: str, text: str) -> bool:
    """False if `text` has no place under `key`."""
    if key in ("issued", "year") and (years := reprint_years(text, stored=True)):
        return _put(record, key, str(years[1])) and _put(record, "original-date", str(years[0]))
    value: object = text
    if key == "type":
        key, value = ("genre", text) if "type" in record or not type_of(text) else (key, type_of(text))
    elif key in NAME_KEYS:
        value = people(text)
    elif key in DATE_KEYS:
        value = date = parse_date(text, stored=True)
        if record.get(key) == {"date-parts": date.get("date-parts", [])[:1]}:  # a range, after its own start
            del record[key]
    elif key == "DOI":
        if not (value := parse_doi(text)) and (doi := search_doi(text)):
            record.setdefault(key, doi)  # The text around it is kept too, under `custom`.
    elif key in _IDENTIFIERS:
        value = strip_prefix(key, text)
    elif key in ("page", "page-first", "page-last") and not (value := read_pages(text)):
        return True
    return bool(value) and key != "id" and record.setdefault(key, value) == value


def _join_date(record: Record, custom: dict[str, str]) -> None:
    """Make `issued` of a date, a year, a month and a season. Where they disagree, the year is trusted."""
    spare = "month" if "month" in record else "date"  # the name for what cannot be used
    year, month, season = record.pop("year", ""), record.pop("month", ""), record.pop("season", "")
    date = record.get("issued", {})
    stated = parse_date(year, stored=True) if year else {}
    if not date:
        date = stated
    elif "date-parts" in stated and "literal" in date:  # a date such as "MAR 4", beside its year
        month, date = month or date["literal"], stated
    elif "date-parts" in stated and stated["date-parts"][0][0] != date["date-parts"][0][0]:
        custom["date"], date = "-".join(f"{part:02}" for part in date["date-parts"][0]), stated
    parts = date.get("date-parts", [])
    if month and not (parts and len(parts[0]) > 1):
        refined = parse_month(month, parts[0][0]) if parts else {}
        if not parts or refined == {"date-parts": parts[:1]}:
            custom[spare] = month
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


def _arxiv_id(record: Record) -> str:
    """Exports name a preprint in the journal's place, in the address, or at the start of a note."""
    for key in ("container-title", "volume", "URL"):
        if key in record and (arxiv := search_arxiv_id(record[key])):
            return arxiv
    return search_arxiv_id(record.get("note", ""), at_start=True)
