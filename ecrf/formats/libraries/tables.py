"""CSV: a plain table with the usual column names, Zotero's export, and ecrf's own."""

import csv
import math
from collections import deque
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

from ecrf.errors import EcrfError
from ecrf.formats.csv import EXTRA_SEPARATOR, FORMULA_SIGNS
from ecrf.formats.items import CSL_TYPES, DATE_KEYS, NAME_KEYS
from ecrf.formats.libraries.building import Field, build_record, labelled_field, number_is_issue
from ecrf.formats.libraries.entries import Damage, Entry
from ecrf.formats.libraries.people import people, person
from ecrf.formats.libraries.source import Source, is_fence
from ecrf.formats.libraries.values import clean, unescaped
from ecrf.formats.libraries.vocabulary import key_of, type_of
from ecrf.limits import MAX_ENTRY_CHARACTERS
from ecrf.names import Name
from ecrf.patterns import lazy, word_set
from ecrf.results import Record

_DELIMITERS = ",;\t|%"
_NO_DELIMITER = "\x1f"
_HEADER_LINES = 50
_MOST_LINES_AGAIN = 200  # in a row that an unclosed quote ran over, or every such row might run on to the end
_PLACEHOLDERS = word_set(r"unknown na n/a n.a. #n/a <na> nan null none \n - -- – — ? [] n.d.") | {
    *("[no author name available]", "[no abstract available]", "[anonymous]")
}
_COUNTS = word_set("id year issued month volume issue number page page-first page-last PMID")
_DAY_ZERO = date(1899, 12, 30)  # of the numbers that a spreadsheet saves for dates that have lost their format
_WHOLE_FLOAT = lazy(r"[0-9]+\.0")  # how a data frame prints a column of whole numbers that has a gap


def read_table(source: Source) -> Iterator[Entry | Damage]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ENTRY_CHARACTERS))
    skipped, delimiter, header = _find_header(source)
    keys = _keys(header)
    is_own = {"container-title", "publisher-place", "extra"} <= set(header)
    number = 0
    for line, cells in _rows(islice(source.lines(), skipped, None), skipped + 1, delimiter, len(header)):
        if isinstance(cells, str):
            number += 1
            yield source.damage(line, cells)
        elif list(map(clean, cells)) != header:  # repeated where files were joined
            number += 1
            fields = [_field(*column, is_own) for column in zip(keys, header, cells, strict=False) if column[2]]
            own_id = next((field for field in fields if field.key == "id" and field.value), None)
            fields = [field for field in fields if field.value and field is not own_id]
            record = _own_record(fields) if is_own else _record(fields)
            yield source.entry(str(own_id.value) if own_id else "", number, record, line)


def _find_header(source: Source) -> tuple[int, str, list[str]]:
    """(line, delimiter, names) of the row that has the most known names among the first lines."""
    best, found = 0, None
    for number, line in enumerate(islice(source.lines(), _HEADER_LINES), 1):
        for delimiter in _NO_DELIMITER + _DELIMITERS:
            names = [clean(name) for name in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
            keys = set(map(key_of, names)) - {""}
            whole = delimiter != _NO_DELIMITER or not any(mark in line for mark in _DELIMITERS)
            if whole and len(keys) > best and not keys.isdisjoint(("title", "author", "DOI")):
                best, found = len(keys), (number, delimiter, names)
    if found is None:
        raise EcrfError(
            f"{source.name}: this is not BibTeX, RIS, CSL-JSON or DBLP's XML, and no row names a column such as title "
            "or authors; give a table a header, or read a plain list of references with `ecrf extract`"
        )
    return found


def _keys(header: list[str]) -> list[str]:
    keys = list(map(key_of, header))
    if "container-title" not in keys:  # "Source" is then the journal, not the catalogue
        stand_in = next((key for key in ("source", "event-title") if key in keys), None)
        keys = ["container-title" if key == stand_in else key for key in keys]
    authors = [i for i, key in enumerate(keys) if key == "author"]
    for i in authors[1:]:
        if not header[i][-1].isdigit() and header[i] != header[authors[0]]:
            keys[i] = ""  # the same people in another form
    return keys


def _rows(lines: Iterator[str], line: int, delimiter: str, width: int) -> Iterator[tuple[int, list[str] | str]]:
    """(first line, cells or a problem). An unclosed quote costs its own row: the lines after it are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        most = _MOST_LINES_AGAIN if again else math.inf
        while len(taken) < most and (text := again.popleft() if again else next(lines, None)) is not None:
            taken.append(text)
            yield text + "\n"

    after_damage = False
    while True:
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True), None)
            if cells is None:
                return
            misquoted = len(taken) > 1 and len(cells) != width
        except csv.Error:
            cells, misquoted = [], True
        if misquoted:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].split(delimiter)  # a file that quotes nothing may have a title that starts with a quote
        if misquoted and (len(cells) != width or any(cell.count('"') % 2 for cell in cells)):
            after_damage = True
            yield line, "a quoted cell is not closed properly; close it, and double each quotation mark inside it"
        elif is_fence(taken[0]):
            pass
        elif any(map(str.strip, cells[width:])) or (
            len(cells) < width and any(map(str.strip, cells)) and (after_damage or len(cells) == 1 < width - 1)
        ):
            yield line, f"the header has {width} cells and this row {len(cells)}; check its delimiters and quotes"
        elif any(map(str.strip, cells)):
            after_damage = False
            yield line, [_unquoted(cell) for cell in cells] if misquoted else cells
        line += len(taken)
        taken.clear()


def _unquoted(cell: str) -> str:
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _field(key: str, name: str, cell: str, is_own: bool) -> Field:
    if key in NAME_KEYS and ";" not in cell:
        cell = cell.strip().replace("\n", "; ")
    text = clean(cell if is_own else unescaped(cell))
    if text[:1] == "'" and text[1:].startswith(FORMULA_SIGNS):
        text = text[1:]
    if key in _COUNTS and _WHOLE_FLOAT.fullmatch(text) and not (is_own and key == "number"):
        text = text[:-2]
    if key in DATE_KEYS and len(text) == 5 and text.isdecimal():
        text = str(_DAY_ZERO + timedelta(int(text)))
    if is_own:
        return Field(key, name, text)
    if text.lower() in _PLACEHOLDERS and (key != "title" or not text.istitle()):  # a book may be called "Unknown"
        text = ""
    return Field(key, name or "column", people(text) if key == "author" and text else text)


def _record(fields: list[Field]) -> Record:
    item_type = next((type_of(str(field.value)) for field in fields if field.key == "type"), "")
    if number_is_issue(item_type) and all(field.key != "issue" for field in fields):
        fields = [field._replace(key="issue") if field.key == "number" else field for field in fields]
    return build_record(fields)


def _own_record(cells: list[Field]) -> Record:
    """A row that ecrf wrote, where types are CSL's, names are inverted, and `extra` holds the other keys."""
    fields, item_type = [], ""
    for key, name, value in cells:
        if name == "type" and value in CSL_TYPES:
            item_type = str(value)
        elif name == "extra":
            for part in EXTRA_SEPARATOR.split(str(value)):
                label, _, text = part.partition(": ")
                other = Field("", label, text) if text else Field("note", name, part)
                fields.append(labelled_field(label, text) or other)
        else:
            fields.append(Field("" if name == "source" else key, name, value))
    return build_record(
        [field._replace(value=_inverted(str(field.value))) if field.key in NAME_KEYS else field for field in fields],
        item_type,
    )


def _inverted(text: str) -> list[Name]:
    parts = filter(None, map(str.strip, text.split(";")))
    return [name for part in parts if (name := person(part) if "," in part else {"literal": part})]
