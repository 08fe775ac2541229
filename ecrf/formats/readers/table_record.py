"""Builds the record of a table's row."""

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from ecrf.datatypes import Record
from ecrf.formats.items import ACCESSIONS, CSL_TYPES, DATABASES, MORE_URLS, NAME_KEYS, OTHERS, SHARED_KEYS
from ecrf.formats.readers.people import build_name, parse_name, parse_names, split_spaced_names
from ecrf.formats.readers.record import Field, build_record, is_number_an_issue, parse_extra, parse_labelled_field
from ecrf.formats.readers.table_cells import Conventions, clean_cell, is_dated, is_rounded, restore_number
from ecrf.formats.readers.table_columns import ADDED, Column, Header
from ecrf.formats.readers.table_values import (
    find_type,
    is_database_name,
    join_lists,
    names_journal,
    parse_citation,
    parse_study_label,
    split_extra,
    split_standard_numbers,
    split_urls,
    strip_pubmed_address,
)
from ecrf.formats.readers.vocabulary import normalise_name
from ecrf.formats.readers.wos import build_wos_record
from ecrf.formats.writers.csv import EXTRA_SEPARATOR
from ecrf.text.dates import read_status
from ecrf.text.identifiers import parse_doi
from ecrf.text.names import Name

_ROUNDED_WARNING = "a spreadsheet has rounded an identifier, so it is kept under custom; save that column as text"
_ORDER_WARNING = "the column does not show whether day or month comes first, so only the year is used; write YYYY-MM-DD"
_SPACED_WARNING = "only spaces part the names, so they were split by guess; put semicolons between them"
_LONGEST_NUMBER = 60  # characters of a volume, an issue or a page
# These stay under `custom`. In CSL, "references" is a legal case's history, and not the works that a paper cites.
_UNSTORED_KEYS = ("study", "imprint", "day", "references")

Warn = Callable[[str], None]


class Cell(NamedTuple):
    """A filled cell, cleaned."""

    column: Column
    text: str
    row: int  # which of the entry's rows it is in, from 0


def read_cells(header: Header, conventions: Conventions, rows: Iterable[dict[int, str]], warn: Warn) -> list[Cell]:
    """Clean the cells of an entry's rows. Those whose columns are preferred come first."""
    cells = []
    for number, row in enumerate(rows):
        year = next((row[i][:4] for i in header.year_columns if i in row and header.columns[i].key == "year"), "")
        for index, cell in row.items():
            column = header.get_column(index)
            text = clean_cell(column.key, cell, is_ecrf_export=header.is_ecrf_export)
            if is_rounded(column.key, text):
                warn(_ROUNDED_WARNING)
                column = Column(column.name, tag=f"{column.name} (rounded)")
            elif is_dated(column.key) and not text.isdecimal():
                if (ordered := conventions.order_date(index, column.key, text, year)) is None:
                    warn(_ORDER_WARNING)
                elif ordered != text:
                    column, text = (
                        column._replace(key="issued") if column.key == "month" else column,
                        restore_number(column.key, ordered),
                    )
            elif column.key == "keyword" and not header.is_ecrf_export:
                text = conventions.join_keywords(index, text)
            elif column.key in NAME_KEYS and not header.is_ecrf_export:
                text = conventions.mark_names(index, text)
            if text:
                cells.append(Cell(column, text, number))
    return sorted(cells, key=attrgetter("column.rank"))


def build_row_record(header: Header, cells: list[Cell], warn: Warn) -> tuple[str, Record]:
    """Return an entry's id, or "", and its record."""
    id_cell = next((cell for cell in cells if cell.column.key == "id"), None)
    entry_id = id_cell.text if id_cell else ""
    if header.has_wos_tags:
        record = build_wos_record((cell.column.tag or cell.column.name, cell.text) for cell in cells)
        if record["type"] == "document" and (item_type := find_type("", record.get("genre", ""), True)[0]):
            record["type"] = item_type
        return entry_id, record
    others = [cell for cell in cells if cell.column != id_cell.column] if id_cell else cells
    if header.is_ecrf_export:
        return entry_id, _build_exported_record(others)
    fields = list(_make_fields(others, warn))
    if extra := [line for cell in others if cell.column.name.lower() == "extra" for line in split_extra(cell.text)]:
        fields += parse_extra(extra, fields)
    if entry_id.startswith(("WOS:", "https://", "http://")):  # a database's own id
        fields.append(Field("", ACCESSIONS, entry_id))
    if doi := parse_doi(entry_id):
        fields.append(Field("DOI", "id", doi))
    return entry_id, _build_foreign_record(fields)


def _build_foreign_record(fields: list[Field]) -> Record:
    """Build the record of a row that another program wrote, or a person."""
    keys = {field.key for field in fields}
    item_type, kept = "", []
    for field in fields:
        if field.key != "type":
            kept.append(field)
            continue
        found, is_exact = find_type(field.name, str(field.value), "container-title" in keys)
        # Beside a first type, a second such as "Working paper" is a genre. "Article" would add nothing.
        if not is_exact or (item_type and not found.startswith("article")):
            kept.append(field._replace(key="genre"))
        item_type = item_type or found
    is_numbered = not keys.isdisjoint(("volume", "issue"))
    if is_numbered and keys.isdisjoint(("type", "event-title")) and any(map(names_journal, fields)):
        item_type = "article-journal"
    if is_number_an_issue(item_type) and "issue" not in keys:
        kept = [field._replace(key="issue") if _is_bare_number(field) else field for field in kept]
    record = build_record(kept, item_type)
    first, _, last = record.get("page", "").partition("-")
    if last and first == last:  # an article's number, given as both its first and its last page
        record["page"] = first
    return record


def _is_bare_number(field: Field) -> bool:
    return field.key == "number" and normalise_name(field.name) in ("number", "num")


def _make_fields(cells: list[Cell], warn: Warn) -> Iterator[Field]:
    """Turn cells into fields. What a label or a citation says is used only where no column says it."""
    by_key: dict[str, list[Cell]] = {}
    for cell in cells:
        by_key.setdefault(_find_key(cell), []).append(cell)
    given = set(by_key)
    if given >= {"year", "month", "day"} and by_key["day"][0].text.isdecimal():
        year, month, day = by_key["year"][0].text, by_key.pop("month")[0].text, by_key.pop("day")[0].text
        yield Field("issued", "date", f"{year}-{month}-{day}" if month.isdecimal() else f"{day} {month} {year}")
    for key, found in by_key.items():
        if key in NAME_KEYS:
            yield from _make_name_fields(key, found, warn)
        elif key not in ("URL", MORE_URLS):
            yield from _make_text_fields(key, found)
    if "URL" in given or MORE_URLS in given:
        yield from split_urls(*([cell.text for cell in by_key.get(key, [])] for key in ("URL", MORE_URLS)))
    if "study" not in given and "imprint" not in given:
        return
    given |= {key for key, part in (("page", "page-first"), ("year", "issued")) if part in given}
    implied = [field for cell in by_key.get("study", [])[:1] for field in parse_study_label(cell.text)]
    implied += [field for cell in by_key.get("imprint", [])[:1] for field in parse_citation(cell.text)]
    yield from (field for field in implied if field.key not in given)


def _find_key(cell: Cell) -> str:
    """Return the key of a cell's column, unless the text shows that it holds something else."""
    key, text = cell.column.key, cell.text
    if cell.column.name.lower() == "source" and (
        is_database_name(text) or (key == "imprint" and not any(map(str.isdecimal, text)))
    ):
        return DATABASES
    if key == "title-short" and "(" in text and parse_study_label(text):
        return "study"
    if key in ("volume", "issue", "page-first", "page-last") and len(text) > _LONGEST_NUMBER:
        return ""
    return "" if key == "status" and not read_status(text, {}) else key  # not one such as "Included" or "To read"


def _make_text_fields(key: str, cells: list[Cell]) -> Iterable[Field]:
    """Make the fields of the cells that have one key."""
    if key == "keyword":
        return [Field(key, key, join_lists(cell.text for cell in cells))]
    if key in SHARED_KEYS:
        return [Field("", key, join_lists(cell.text for cell in cells))]
    if key == "standard-number":
        return split_standard_numbers((cell.column.name, cell.text) for cell in cells)
    if key == "abstract":  # It may go on in the rows below.
        parts: dict[str, list[str]] = {}
        for cell in cells:
            parts.setdefault(cell.column.name, []).append(cell.text)
        return [Field(key, name, " ".join(texts)) for name, texts in parts.items()]
    if key in ("PMID", "PMCID"):
        return [Field(key, cell.column.name, strip_pubmed_address(key, cell.text)) for cell in cells]
    return [Field("" if key in _UNSTORED_KEYS else key, cell.column.name, cell.text) for cell in cells]


def _make_name_fields(role: str, cells: list[Cell], warn: Warn) -> Iterator[Field]:
    """Make one list of a role's cells. A further column that lists the same people in another form goes to `custom`."""
    names: list[Name] = []
    whole = [cell for cell in cells if not cell.column.part]
    main = next((cell.column for cell in whole if cell.column.rank != ADDED), None)
    parts = [cell for cell in cells if cell.column.part]
    if parts and not main:
        names += _join_name_parts(parts)
    else:
        yield from (Field("", cell.column.name, cell.text) for cell in parts)
    seen: set[tuple[str, ...]] = set()
    for cell in sorted(whole, key=lambda cell: cell.row):
        if cell.column != main and cell.column.rank != ADDED:
            yield Field("", cell.column.name, cell.text.removesuffix(";"))
            continue
        if spaced := split_spaced_names(cell.text):
            warn(_SPACED_WARNING)
        found = [name for name in spaced or parse_names(cell.text) if not seen or tuple(name.values()) not in seen]
        if cell.column == main and len(whole) > 1:  # "Author 1" may repeat the first of "Authors".
            seen.update(tuple(name.values()) for name in found)
        names += found
    yield Field(role, role, [name for name in names if name != OTHERS] + [OTHERS] * (OTHERS in names))


def _join_name_parts(cells: list[Cell]) -> Iterator[Name]:
    """Join the cells that hold parts of names. Each may list several people's, parted by semicolons."""
    people: dict[tuple[int, str, int], dict[str, list[str]]] = {}
    for column, text, row in cells:
        for place, part in enumerate(text.removesuffix(";").split(";")):
            person = people.setdefault((row, column.person.zfill(3), place), {"family": [], "given": []})
            person[column.part].append(part.strip())
    for _, person in sorted(people.items()):
        family, given = " ".join(person["family"]), " ".join(person["given"])
        if family or given:
            yield build_name(family, given) if given else {"family": family}


def _build_exported_record(cells: list[Cell]) -> Record:
    """Build the record of a row that ecrf wrote: types are CSL's, names are inverted, and `extra` has other keys."""
    fields, item_type = [], ""
    for column, value, _ in cells:
        if column.name == "type" and value in CSL_TYPES:
            item_type = value
        elif column.name == "extra":
            for part in EXTRA_SEPARATOR.split(value):
                label, _, text = part.partition(": ")
                fallback = Field("", label, text) if text else Field("note", column.name, part)
                fields.append(parse_labelled_field(label, text) or fallback)
        else:
            fields.append(Field(column.key, column.name, value))
    return build_record(
        [
            field._replace(value=_parse_inverted_names(str(field.value))) if field.key in NAME_KEYS else field
            for field in fields
        ],
        item_type,
    )


def _parse_inverted_names(text: str) -> list[Name]:
    """Parse names as ecrf writes them: separated by semicolons, with a comma in each but an organisation's."""
    parts = filter(None, map(str.strip, text.split(";")))
    return [
        name for part in parts if (name := parse_name(part) if "," in part or part == "et al." else {"literal": part})
    ]
