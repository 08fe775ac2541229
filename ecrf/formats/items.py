"""CSL-JSON items, as readers and writers share them: their keys and types, and their values as text."""

from collections.abc import Mapping
from typing import Any

from ecrf.datatypes import Record, Result, Shape
from ecrf.text.patterns import lazy, word_set
from ecrf.text.printable import make_printable

Name = Mapping[str, Any]

# The variables and item types of CSL 1.0.2.
NAME_KEYS = word_set(
    "author chair collection-editor compiler composer container-author contributor curator director editor "
    "editorial-director executive-producer guest host illustrator interviewer narrator organizer original-author "
    "performer producer recipient reviewed-author script-writer series-creator translator"
)
DATE_KEYS = word_set("accessed available-date event-date issued original-date submitted")
TEXT_KEYS = word_set(
    "abstract annote archive archive_collection archive_location archive-place authority call-number chapter-number "
    "citation-key citation-label citation-number collection-number collection-title container-title "
    "container-title-short dimensions division DOI edition event-place event-title genre ISBN ISSN issue jurisdiction "
    "keyword language license medium note number number-of-pages number-of-volumes original-publisher "
    "original-publisher-place original-title page page-first part-number part-title PMCID PMID printing-number "
    "publisher publisher-place references reviewed-genre reviewed-title scale section source status supplement-number "
    "title title-short URL version volume volume-title volume-title-short year-suffix"
)
CSL_KEYS = NAME_KEYS | DATE_KEYS | TEXT_KEYS
# The variables that CSL-JSON's schema calls by other names.
SCHEMA_NAMES = {"part-number": "part", "printing-number": "printing", "supplement-number": "supplement"}
CSL_TYPES = word_set(
    "article article-journal article-magazine article-newspaper bill book broadcast chapter classic collection dataset "
    "document entry entry-dictionary entry-encyclopedia event figure graphic hearing interview legal_case legislation "
    "manuscript map motion_picture musical_score pamphlet paper-conference patent performance periodical "
    "personal_communication post post-weblog regulation report review review-book software song speech standard thesis "
    "treaty webpage"
)

# What a header tells of each author, and CSL's names have no place for.
DETAIL_KEYS = ("affiliation", "email", "address", "phone", "fax", "url", "degree")

# The keys of a record whose shape is PERSON.
PERSON_KEYS = (
    *("name", "designation", "affiliation", "address", "email", "phone", "fax", "office", "education", "secretary"),
    "url",
)
# The keys of a record whose shape is OFFER.
OFFER_KEYS = ("name", "brand", "sku", "gtin", "mpn", "price", "currency", "availability")

# The keys of `custom` for what most formats have and CSL lacks. Each holds a list that is joined by "; ".
FILES, ADDRESSES, ACCESSIONS, DATABASES, MORE_URLS = "file", "affiliation", "accession", "database", "urls"
SHARED_KEYS = frozenset((FILES, ADDRESSES, ACCESSIONS, DATABASES, MORE_URLS))
FILES_KEY = f"custom.{FILES}"
OTHER_KEYS = "ids"  # the citation keys that a work has beside its first
SOURCE_FILES = "source-files"  # the files that an export names as a work's sources
# The key of `custom` that lists the roles, such as "author", whose names are cut short by "et al.".
CUT_ROLES = "et-al"
# A reader ends a cut list with this name, and `mark_cut_lists` then replaces it by the mark.
OTHERS = {"literal": "others"}

FORMULA_SIGNS = tuple("=+-@＝＋－＠")  # A spreadsheet runs a cell that starts with one.
LEADING_KEYS = ("citation-number", "author", "title", "editor", "container-title", "issued", "volume", "issue", "page")
_GLUED_INITIALS = lazy(r"[^\W\d_]{2,3}|(?:[^\W\d_]\.){2,}")
_CONSONANTS = lazy(r"[B-DF-HJ-NP-TV-XZ]{2,4}")
_WHOLE_PATH = lazy(r"\.[A-Za-z][A-Za-z0-9]{1,4}$|^https?://")
_PATH_START = lazy(r"[\w-]++:[/\\]|[/\\~]")
_URL_SEPARATOR = lazy(r"[ ;|,]{1,3}(?=(?:https?|ftp)://)")
_PAGE_RANGE = lazy(r"(\w+) ?[-–] ?(\w+)")
_YEAR = lazy(r"\b[0-9]{4}\b")


def shape_of_columns(columns: tuple[str, ...]) -> Shape:
    """Return the shape of a stored object's record, given the columns of its kind."""
    return Shape.PERSON if columns == PERSON_KEYS else Shape.ATTRIBUTES if columns else Shape.CSL_ITEM


def one_line(value: object) -> str:
    """Return a value as one line of printable text."""
    return " ".join(make_printable(str(value)).split())


def cut_roles(record: Record) -> list[str]:
    """List the roles whose names are cut short by "et al."."""
    roles = record.get("custom", {}).get(CUT_ROLES)
    return roles.split("; ") if isinstance(roles, str) else []


def mark_cut_lists(record: Record) -> Record:
    """Remove `OTHERS` from the end of each list of names, and mark that list as cut. The record is changed in place."""
    for role in NAME_KEYS.intersection(record):
        if record[role][-1] == OTHERS:
            if names := [name for name in record[role] if name != OTHERS]:
                record[role] = names
                record.setdefault("custom", {})[CUT_ROLES] = "; ".join(sorted({*cut_roles(record), role}))
            else:
                del record[role]
    return record


def unmark_cut_lists(record: Record) -> Record:
    """Return the record with `OTHERS` at the end of each cut list, and without the mark."""
    if CUT_ROLES not in (custom := record.get("custom") or {}):
        return record
    lists = {role: [*record[role], OTHERS] for role in cut_roles(record) if role in NAME_KEYS and record.get(role)}
    return record | lists | {"custom": {key: value for key, value in custom.items() if key != CUT_ROLES}}


def split_keywords(text: str) -> list[str]:
    """Split a record's keywords at semicolons or, if it has none, at commas."""
    return list(filter(None, map(str.strip, text.split(";" if ";" in text else ","))))


def split_items(key: str, text: str) -> list[str]:
    """Split the value of a key that holds a list, such as "keyword", "note" or "custom.file"."""
    if key == "keyword":
        return split_keywords(text)
    return split_paths(text) if key == FILES_KEY else text.split("; ")


def split_paths(text: str) -> list[str]:
    """Split a record's files at "; ", but not within a name such as "Reed; Hale - Mills.pdf"."""
    paths: list[list[str]] = []
    for piece in text.split("; "):
        if paths and not _WHOLE_PATH.search(paths[-1][-1]) and not _PATH_START.match(piece):
            paths[-1].append(piece)
        else:
            paths.append([piece])
    return ["; ".join(pieces) for pieces in paths]


def list_files(value: object) -> list[str]:
    """List the paths in a record's files. They keep their spaces as they are, or they would lead nowhere."""
    return list(filter(str.strip, split_paths(value if isinstance(value, str) else as_text(value))))


def split_links(text: str) -> list[str]:
    """Split a value that lists several URLs."""
    return [url for part in _URL_SEPARATOR.split(text) if (url := part.strip(" ;"))]


def split_pages(pages: str) -> tuple[str, str]:
    """Return the first and the last page. Each must stand alone, so "737-8" ends on page 738."""
    if not (match := _PAGE_RANGE.fullmatch(pages)):
        return pages, ""
    first, last = match.groups()
    if last.isdecimal() and first[-len(last) - 1 :].isdecimal() and len(last) < len(first):
        last = whole if (whole := first[: -len(last)] + last) > first else last
    return first, last


def lists_links(text: str) -> bool:
    """Whether a value starts with one URL, and goes on to another."""
    return text.count("://") > 1 and len(urls := split_links(text)) > 1 and "://" in urls[0].partition(" ")[0]


def name_parts(name: Name) -> tuple[str, str, str]:
    """Return (family, given, suffix), with each particle joined to its side. An organisation has only the first."""
    if "literal" in name:
        return one_line(name["literal"]), "", ""
    particle = name.get("non-dropping-particle", "")
    gap = "" if particle.endswith(("'", "’", "-")) else " "  # "d'Alembert", "al-Farabi"
    family = f"{particle}{gap}{name.get('family', '')}"
    given = f"{name.get('given', '')} {name.get('dropping-particle', '')}"
    family, given = one_line(family), one_line(given)
    return family or given, given if family else "", one_line(name.get("suffix", ""))


def separate_initials(name: Name) -> Name:
    """Write "JD" or "J.D." as "J. D.". A citation style would take "JD" for one name, and shorten it to "J."."""
    given = str(name.get("given", ""))
    # Beside a family name in capitals, capitals with a vowel may be a name too: "LI, WEI".
    glued = _GLUED_INITIALS.fullmatch(given) and ("." in given or not str(name.get("family", "")).isupper())
    if given.isupper() and (glued or _CONSONANTS.fullmatch(given)):
        return {**name, "given": " ".join(f"{letter}." for letter in given.replace(".", ""))}
    return name


def invert_name(name: Name) -> str:
    """Write a name with the family name first, as in "King, Martin Luther, Jr."."""
    return ", ".join(filter(None, name_parts(name)))


def show_name(name: Name) -> str:
    """Invert a name, or write "et al." for the end of a cut list."""
    return "et al." if name == OTHERS else invert_name(name)


def date_parts(date: Mapping[str, Any] | None, *, end: bool = False) -> list[int]:
    """Return as many of year, month and day as are known, of a range's start or end. A single date has no end."""
    parts: list[int] = []
    for part in [*((date or {}).get("date-parts") or ()), [], []][end][:3]:
        if not str(part).removeprefix("-").isdecimal():
            break
        parts.append(int(part))
    return parts[:1] if parts[1:] and not 1 <= parts[1] <= 12 else parts  # CSL has seasons as months 13 to 24


def year_of(date: Mapping[str, Any] | None) -> str:
    """Return a date's year, even if the date is kept as free text, or "" if it has none."""
    if parts := date_parts(date):
        return str(parts[0])
    match = _YEAR.search(as_text(date))
    return match[0] if match else ""


def as_text(value: object) -> str:
    """Write any CSL value on one line: names inverted and parted by "; ", dates as in ISO 8601."""
    if isinstance(value, list):
        return "; ".join(filter(None, (show_name(item) if isinstance(item, dict) else as_text(item) for item in value)))
    if not isinstance(value, dict):
        return "" if value is None else one_line(value)
    if start := date_parts(value):
        ends = filter(None, (start, date_parts(value, end=True)))
        return "/".join("-".join(f"{part:02}" for part in parts) for parts in ends)
    if not value.keys().isdisjoint(("date-parts", "literal", "raw")):
        return one_line(value.get("literal") or value.get("raw") or "")
    return "; ".join(f"{one_line(key)}: {as_text(item)}" for key, item in value.items())


def flatten_record(record: Record, *, mark_custom: bool = False) -> dict[str, str]:
    """Return each value that is not empty as text, with the keys of `custom` and a date's season among the others.

    `mark_custom` names those keys, "arxiv" aside, "custom.KEY", so that a reader can tell them from running text.
    """
    record = unmark_cut_lists(record)
    ordered = {key: record[key] for key in LEADING_KEYS if key in record} | record
    fields = {key: text for key, value in ordered.items() if key != "custom" and (text := as_text(value))}
    if season := (record.get("issued") or {}).get("season"):
        fields["season"] = one_line(season)
    for key, value in (record.get("custom") or {}).items():
        if text := as_text(value):
            name = f"custom.{key}" if mark_custom and key != "arxiv" else key
            fields[f"custom-{key}" if name in fields else name] = text
    return fields


def display_fields(record: Record, kind: str, shape: Shape) -> tuple[str, dict[str, str], list[tuple[str, str]]]:
    """Return what a report shows of a record: its CSL type or else its kind, its values, and its authors' details."""
    if not shape.is_csl:  # Keys such as "type" and "issued" then mean nothing special.
        return kind, {key: text for key, value in record.items() if (text := as_text(value))}, []
    fields = flatten_record(record)
    return fields.pop("type", kind), fields, author_details(record)


def author_details(record: Record) -> list[tuple[str, str]]:
    """List (name, "affiliation: ... | email: ...") for each author of whom the record tells more than the name."""
    details = (
        (invert_name(name), " | ".join(f"{key}: {as_text(name[key])}" for key in DETAIL_KEYS if name.get(key)))
        for name in record.get("author") or ()
        if isinstance(name, dict) and not name.keys().isdisjoint(DETAIL_KEYS)
    )
    return [(name, text) for name, text in details if text]


def record_or_text(result: Result[Record]) -> Record:
    """Return the record, for a format that holds no text. A reference with no fields keeps its text as a note."""
    if result.shape is Shape.CSL_ITEM and result.record.keys() <= {"type"} and (text := one_line(result.text)):
        return {**result.record, "note": text}
    return result.record
