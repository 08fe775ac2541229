"""A CSL-JSON item from named values, whichever format they came from."""

from collections.abc import Iterable
from typing import NamedTuple

from ecrf.datatypes import Record
from ecrf.formats.items import CSL_KEYS, CSL_TYPES, DATE_KEYS, NAME_KEYS
from ecrf.formats.readers.people import people
from ecrf.formats.readers.values import clean, read_date, read_doi, read_pages, within_year, without_html
from ecrf.formats.readers.vocabulary import type_of
from ecrf.text.names import Name
from ecrf.text.patterns import lazy

_JOINED = ("keyword", "note")
_IN_ISSUES = (None, "article-journal", "article-magazine", "article-newspaper", "review", "paper-conference")
_IDENTIFIERS = ("DOI", "ISBN", "ISSN", "PMID", "PMCID", "arxiv")
_IDENTIFIER_LIST = lazy(r"\S++(?: [0-9(]\S*+)*+")
_ARXIV = lazy(
    r"(?i)(?:\barxiv: ?|arxiv\.org/(?:abs|pdf)/|^abs/)([0-9]{4}\.[0-9]{4,5}|[a-z-]{2,8}(?:\.[a-z]{2})?/[0-9]{7})\b"
    r"|(?:\barxiv: ?|arxiv\.org/(?:abs|pdf)/)([0-9]{4}\.[0-9]{4,5})v[0-9]"
)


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
    if label in _IDENTIFIERS and not _IDENTIFIER_LIST.fullmatch(value):
        return None  # a note that only starts with one
    if label in CSL_KEYS or label in ("arxiv", "season") or (label == "type" and value in CSL_TYPES):
        return Field(label, label, value)
    return None


def _put(record: Record, key: str, text: str) -> bool:
    """False if `text` has no place under `key`."""
    value: object = text
    if key == "type":
        key, value = ("genre", text) if "type" in record or not type_of(text) else (key, type_of(text))
    elif key in NAME_KEYS:
        value = people(text)
    elif key in DATE_KEYS:
        value = date = read_date(text)
        if record.get(key) == {"date-parts": date.get("date-parts", [])[:1]}:  # a range, after its own start
            del record[key]
    elif key == "DOI":
        value = read_doi(text)
    elif key in ("page", "page-first", "page-last") and not (value := read_pages(text)):
        return True
    return bool(value) and key != "id" and record.setdefault(key, value) == value


def _join_date(record: Record, custom: dict[str, str]) -> None:
    """Make `issued` of a date, a year, a month and a season. Where they disagree, the year is trusted."""
    spare = "month" if "month" in record else "date"  # the name for what cannot be used
    year, month, season = record.pop("year", ""), record.pop("month", ""), record.pop("season", "")
    date = record.get("issued", {})
    stated = read_date(year) if year else {}
    if not date:
        date = stated
    elif "date-parts" in stated and "literal" in date:  # a date such as "MAR 4", beside its year
        month, date = month or date["literal"], stated
    elif "date-parts" in stated and stated["date-parts"][0][0] != date["date-parts"][0][0]:
        custom["date"], date = "-".join(f"{part:02}" for part in date["date-parts"][0]), stated
    parts = date.get("date-parts", [])
    if month and len(parts) == 1 and len(parts[0]) == 1 and (finer := within_year(parts[0][0], month)) != date:
        date = finer
    elif month and not (parts and len(parts[0]) > 1):
        custom[spare] = month
    if season and parts:
        date["season"] = int(season) if season in ("1", "2", "3", "4") else season
    elif season:
        custom["season"] = season
    if date:
        record["issued"] = date


def _arxiv_id(record: Record) -> str:
    """Exports name a preprint in the journal's place, in the address, or at the start of a note."""
    for key in ("container-title", "volume", "URL"):
        if match := _ARXIV.search(record.get(key, "")):
            return match[1] or match[2]
    match = _ARXIV.match(record.get("note", ""))
    return match[1] or match[2] if match else ""
