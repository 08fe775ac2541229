"""Builds the record of a table's row."""

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter

from ecrf.datatypes import Record
from ecrf.formats.items import ACCESSIONS, CSL_KEYS, CSL_TYPES, DATABASES, MORE_URLS, NAME_KEYS, OTHERS, SHARED_KEYS
from ecrf.formats.readers.people import build_name, parse_name, parse_names, split_spaced_names
from ecrf.formats.readers.record import Field, build_record, is_number_an_issue, parse_extra, parse_labelled_field
from ecrf.formats.readers.table_cells import (
    CONVENTIONAL_KEYS,
    NUMERIC_IDENTIFIERS,
    Conventions,
    clean_cell,
    is_dated,
    is_rounded,
    restore_number,
)
from ecrf.formats.readers.table_columns import ADDED, USUAL, Column, Header
from ecrf.formats.readers.table_rows import Row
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
from ecrf.text.dates import read_status
from ecrf.text.identifiers import parse_doi
from ecrf.text.names import Name
from ecrf.text.patterns import lazy

_ROUNDED_WARNING = "a spreadsheet has rounded an identifier, so it is kept under custom; save that column as text"
_ORDER_WARNING = "the column does not show whether day or month comes first, so only the year is used; write YYYY-MM-DD"
_SPACED_WARNING = "only spaces part the names, so they were split by guess; put semicolons between them"
_LONGEST_NUMBER = 60  # characters of a volume, an issue or a page
# These stay under `custom`. In CSL, "references" is a legal case's history, and not the works that a paper cites.
_UNSTORED_KEYS = ("study", "imprint", "day", "references")
_REREAD_KEYS = CONVENTIONAL_KEYS | NUMERIC_IDENTIFIERS
# The cells of one of these keys are joined or divided. Any other cell is one field.
_RESHAPED_KEYS = NAME_KEYS | SHARED_KEYS | {"keyword", "standard-number", "abstract", "PMID", "PMCID", "URL"}
_KNOWN_BYTES = 4 << 20  # of remembered cells
_BYTES_IN_CELL = 300  # besides its text
# Between the values in the column `extra` of a table that ecrf wrote.
_EXTRA_SEPARATOR = lazy(rf"; (?=(?:{'|'.join(sorted(CSL_KEYS))}|season|custom\.[^:;]++): )")
_get_rank, _get_text = attrgetter("column.rank"), attrgetter("text")

Warn = Callable[[str], None]


class Cell:
    """A filled cell, cleaned. Equal cells may be one object, so none is changed."""

    __slots__ = ("column", "field", "key", "row", "text")

    def __init__(self, column: Column, text: str, row: int = 0) -> None:
        self.column, self.text = column, text
        self.row = row  # which of the entry's rows it is in, from 0
        self.key = key = _find_key(column, text)
        self.field = Field("" if key in _UNSTORED_KEYS else key, column.name, text)  # if no other cell bears on it


class CellReader:
    """Cleans the cells of one table, and remembers the latest. Types, journals and years recur, and so do works."""

    def __init__(self, header: Header, conventions: Conventions) -> None:
        self.header, self._conventions = header, conventions
        self._known: dict[tuple[int, str], Cell] = {}  # by column and text
        self._size = 0  # of the known cells
        self._is_ranked = any(column.rank != USUAL for column in header.columns.values())

    def read(self, rows: Iterable[Row], warn: Warn) -> list[Cell]:
        """Clean the cells of an entry's rows. Those whose columns are preferred come first."""
        if self._size > _KNOWN_BYTES:
            self._known, self._size = {}, 0
        cells: list[Cell] = []
        get = self._known.get
        for number, row in enumerate(rows):
            found = [get(place) or self._read_cell(place, row.cells, warn) for place in row.cells.items()]
            cells += filter(_get_text, [Cell(cell.column, cell.text, number) for cell in found] if number else found)
        if self._is_ranked:
            cells.sort(key=_get_rank)
        return cells

    def _read_cell(self, place: tuple[int, str], row: dict[int, str], warn: Warn) -> Cell:
        index, text = place
        column = self.header.columns[index]
        cell = Cell(column, clean_cell(column.key, text, is_ecrf_export=self.header.is_ecrf_export))
        if column.key in _REREAD_KEYS and not cell.text.isdecimal():
            cell = _reread_cell(cell, self.header, self._conventions, row, index, warn)
            if column.key not in NAME_KEYS:  # It may depend on its row, or need a warning.
                return cell
        self._known[place] = cell
        self._size += _BYTES_IN_CELL + len(text)
        return cell


def _reread_cell(
    cell: Cell, header: Header, conventions: Conventions, row: dict[int, str], index: int, warn: Warn
) -> Cell:
    """Read a cell again in the light of its column's conventions and its row's year."""
    column, text = cell.column, cell.text
    if column.key in NAME_KEYS:
        text = text if header.is_ecrf_export else conventions.mark_names(index, text)
    elif column.key == "keyword":
        text = text if header.is_ecrf_export else conventions.join_keywords(index, text)
    elif is_rounded(column.key, text):
        warn(_ROUNDED_WARNING)
        column = Column(column.name, tag=f"{column.name} (rounded)")
    elif is_dated(column.key):
        year = next((row[i][:4] for i in header.year_columns if i in row and header.columns[i].key == "year"), "")
        if (ordered := conventions.order_date(index, column.key, text, year)) is None:
            warn(_ORDER_WARNING)
        elif ordered != text:
            text = restore_number(column.key, ordered)
            column = column._replace(key="issued") if column.key == "month" else column
    return cell if column is cell.column and text == cell.text else Cell(column, text)


def find_cell(cells: list[Cell], key: str) -> Cell | None:
    """Return the first cell whose column has this key."""
    for cell in cells:
        if cell.column.key == key:
            return cell
    return None


def build_row_record(header: Header, cells: list[Cell], warn: Warn) -> tuple[str, Record]:
    """Return an entry's id, or "", and its record."""
    id_cell = find_cell(cells, "id")
    entry_id = id_cell.text if id_cell else ""
    if header.has_wos_tags:
        from ecrf.formats.readers.wos import build_wos_record  # Other tables need no reader of tagged text.

        record = build_wos_record((cell.column.tag or cell.column.name, cell.text) for cell in cells)
        if record["type"] == "document" and (item_type := find_type("", record.get("genre", ""), True)[0]):
            record["type"] = item_type
        return entry_id, record
    others = [cell for cell in cells if cell.key != "id" or cell.column != id_cell.column] if id_cell else cells
    if header.is_ecrf_export:
        return entry_id, _build_exported_record(others)
    fields = _make_fields(others, warn)
    if "note" in header.keys:
        extra = [line for cell in others if cell.column.name.lower() == "extra" for line in split_extra(cell.text)]
        fields += parse_extra(extra, fields)
    if entry_id.startswith(("WOS:", "https://", "http://")):  # a database's own id
        fields.append(Field("", ACCESSIONS, entry_id))
    if "10." in entry_id and (doi := parse_doi(entry_id)):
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
    is_numbered = "volume" in keys or "issue" in keys
    if is_numbered and keys.isdisjoint(("type", "event-title")) and any(map(names_journal, fields)):
        item_type = "article-journal"
    if "number" in keys and "issue" not in keys and is_number_an_issue(item_type):
        kept = [_read_as_issue(field) if field.key == "number" else field for field in kept]
    record = build_record(kept, item_type)
    first, _, last = record.get("page", "").partition("-")
    if last and first == last:  # an article's number, given as both its first and its last page
        record["page"] = first
    return record


def _read_as_issue(field: Field) -> Field:
    """Turn a number into the issue, unless its column's name says what it numbers."""
    return Field("issue", field.name, field.value) if normalise_name(field.name) in ("number", "num") else field


def _make_fields(cells: list[Cell], warn: Warn) -> list[Field]:
    """Turn cells into fields. What a label or a citation says is used only where no column says it."""
    by_key: dict[str, list[Cell]] = {}
    for cell in cells:
        by_key.setdefault(cell.key, []).append(cell)
    given, fields = set(by_key), []
    if "day" in given and given >= {"year", "month"} and by_key["day"][0].text.isdecimal():
        year, month, day = by_key["year"][0].text, by_key.pop("month")[0].text, by_key.pop("day")[0].text
        date = f"{year}-{month}-{day}" if month.isdecimal() else f"{day} {month} {year}"
        fields.append(Field("issued", "date", date))
    for key, found in by_key.items():
        if key not in _RESHAPED_KEYS:
            for cell in found:
                fields.append(cell.field)
        elif key in NAME_KEYS:
            fields += _make_name_fields(key, found, warn)
        elif key not in ("URL", MORE_URLS):
            fields += _make_text_fields(key, found)
    if "URL" in given or MORE_URLS in given:
        fields += split_urls(*([cell.text for cell in by_key.get(key, [])] for key in ("URL", MORE_URLS)))
    if "study" not in given and "imprint" not in given:
        return fields
    given |= {key for key, part in (("page", "page-first"), ("year", "issued")) if part in given}
    implied = [field for cell in by_key.get("study", [])[:1] for field in parse_study_label(cell.text)]
    implied += [field for cell in by_key.get("imprint", [])[:1] for field in parse_citation(cell.text)]
    return fields + [field for field in implied if field.key not in given]


def _find_key(column: Column, text: str) -> str:
    """Return the key of a cell's column, unless the text shows that it holds something else."""
    key = column.key
    if key in ("volume", "issue", "page-first", "page-last"):
        return "" if len(text) > _LONGEST_NUMBER else key
    if column.name.lower() == "source" and (
        is_database_name(text) or (key == "imprint" and not any(map(str.isdecimal, text)))
    ):
        return DATABASES
    if key == "title-short" and "(" in text and parse_study_label(text):
        return "study"
    return "" if key == "status" and not read_status(text, {}) else key  # not one such as "Included" or "To read"


def _make_text_fields(key: str, cells: list[Cell]) -> Iterable[Field]:
    """Make the fields of the cells that have one of the `_RESHAPED_KEYS`, other than names and links."""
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
    return [Field(key, cell.column.name, strip_pubmed_address(key, cell.text)) for cell in cells]


def _make_name_fields(role: str, cells: list[Cell], warn: Warn) -> Iterator[Field]:
    """Make one list of a role's cells. A further column that lists the same people in another form goes to `custom`."""
    if len(cells) == 1 and not cells[0].column.part:
        yield Field(role, role, _move_others_last(_parse_listed_names(cells[0].text, warn)))
        return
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
        found = [name for name in _parse_listed_names(cell.text, warn) if tuple(name.values()) not in seen]
        if cell.column == main and len(whole) > 1:  # "Author 1" may repeat the first of "Authors".
            seen.update(tuple(name.values()) for name in found)
        names += found
    yield Field(role, role, _move_others_last(names))


def _parse_listed_names(text: str, warn: Warn) -> list[Name]:
    if spaced := split_spaced_names(text):
        warn(_SPACED_WARNING)
    return spaced or parse_names(text)


def _move_others_last(names: list[Name]) -> list[Name]:
    return [*(name for name in names if name != OTHERS), OTHERS] if OTHERS in names else names


def _join_name_parts(cells: list[Cell]) -> Iterator[Name]:
    """Join the cells that hold parts of names. Each may list several people's, parted by semicolons."""
    people: dict[tuple[int, str, int], dict[str, list[str]]] = {}
    for cell in cells:
        for place, part in enumerate(cell.text.removesuffix(";").split(";")):
            person = people.setdefault((cell.row, cell.column.person.zfill(3), place), {"family": [], "given": []})
            person[cell.column.part].append(part.strip())
    for _, person in sorted(people.items()):
        family, given = " ".join(person["family"]), " ".join(person["given"])
        if family or given:
            yield build_name(family, given) if given else {"family": family}


def _build_exported_record(cells: list[Cell]) -> Record:
    """Build the record of a row that ecrf wrote: types are CSL's, names are inverted, and `extra` has other keys."""
    fields, item_type = [], ""
    for cell in cells:
        column, value = cell.column, cell.text
        if column.name == "type" and value in CSL_TYPES:
            item_type = value
        elif column.name == "extra":
            for part in _EXTRA_SEPARATOR.split(value):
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
