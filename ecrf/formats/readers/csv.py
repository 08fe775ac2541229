"""CSV: a plain table with the usual column names, Zotero's export, and ecrf's own."""

import csv
import math
import warnings
from collections import deque
from collections.abc import Iterator
from itertools import islice

from ecrf.datatypes import Record
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.formats.items import CSL_TYPES, NAME_KEYS
from ecrf.formats.readers.entries import Damage, Entry
from ecrf.formats.readers.people import people, person
from ecrf.formats.readers.record import Field, build_record, labelled_field, number_is_issue
from ecrf.formats.readers.source import Source, is_fence
from ecrf.formats.readers.spreadsheets import is_rounded, is_total, restored
from ecrf.formats.readers.values import clean, unescaped
from ecrf.formats.readers.vocabulary import key_of, type_of
from ecrf.formats.writers.csv import EXTRA_SEPARATOR, FORMULA_SIGNS
from ecrf.limits import MAX_ENTRY_CHARACTERS
from ecrf.text.names import Name
from ecrf.text.patterns import lazy, word_set

_DELIMITERS = ",;\t|%"
_NO_DELIMITER = "\x1f"
_RULE = lazy(r"[-=:|+ \x1a]*+")  # as under a Markdown table's header; or the Ctrl-Z with which `copy` ends a file
_HEADER_LINES = 50
_LONE_HEADER_LINES = 4  # Further down, a line that reads "Authors" is a heading in some other text.
_TOTALS = "left out a row of totals"
_ROUNDED = "a spreadsheet has rounded an identifier, so it is kept under custom; save that column as text"
_MOST_LINES_AGAIN = 200  # in a row that an unclosed quote ran over, or every such row might run on to the end
_PLACEHOLDERS = word_set(r"unknown na n/a n.a. #n/a <na> nan null none \n - -- – — ? [] n.d.") | {
    *("[no author name available]", "[no abstract available]", "[anonymous]")
}


def read_table(source: Source) -> Iterator[Entry | Damage]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ENTRY_CHARACTERS))
    skipped, delimiter, header = _find_header(source)
    keys = _keys(header)
    is_own = {"container-title", "publisher-place", "extra"} <= set(header)
    _check_above(source, skipped, delimiter, len(header))
    number = 0
    left_out: dict[str, list[int]] = {}  # lines, by what is said of them
    for line, cells in _rows(islice(source.lines(), skipped, None), skipped + 1, delimiter, len(header)):
        if isinstance(cells, str):
            number += 1
            yield source.damage(line, cells)
        elif is_total(keys, cells):
            left_out.setdefault(_TOTALS, []).append(line)
        elif list(map(clean, cells)) != header:  # repeated where files were joined
            number += 1
            if any(map(is_rounded, keys, cells)):
                left_out.setdefault(_ROUNDED, []).append(line)
            fields = [_field(*column, is_own) for column in zip(keys, header, cells, strict=False) if column[2]]
            own_id = next((field for field in fields if field.key == "id" and field.value), None)
            fields = [field for field in fields if field.value and field is not own_id]
            record = _own_record(fields) if is_own else _record(fields)
            yield source.entry(str(own_id.value) if own_id else "", number, record, line)
    for message, lines in left_out.items():
        _warn(source, lines, message)


def _warn(source: Source, lines: list[int], message: str) -> None:
    others = f" (and {len(lines) - 1:,} more)" if lines[1:] else ""
    warnings.warn(f"{source.name}:{lines[0]}{others}: {message}", EcrfWarning, stacklevel=1)


def _check_above(source: Source, header_line: int, delimiter: str, width: int) -> None:
    """A caption fills a cell or two. A fuller row may be an entry, if the header was sorted with the rest."""
    above = (line.split(delimiter) for line in islice(source.lines(), header_line - 1))
    if lines := [line for line, cells in enumerate(above, 1) if sum(map(bool, cells)) > max(2, width // 2)]:
        _warn(source, lines, "left out a row above the header; if it is an entry, move the header to the top")


def _find_header(source: Source) -> tuple[int, str, list[str]]:
    """(line, delimiter, names) of the row that has the most known names among the first lines."""
    best, found = 0, None
    for number, line in enumerate(islice(source.lines(), _HEADER_LINES), 1):
        for delimiter in _NO_DELIMITER + _DELIMITERS:
            names = [clean(name) for name in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
            keys = set(map(key_of, names)) - {""}
            whole = len(names) > 1 or (
                number <= _LONE_HEADER_LINES and not any(mark in line for mark in _DELIMITERS + ":")
            )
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
        fits = len(cells) >= width and not any(cells[width:])
        # Tables with tabs often quote nothing, so there a lone quotation mark is text.
        if misquoted and not (fits and (delimiter == "\t" or not any(cell.count('"') % 2 for cell in cells))):
            after_damage = True
            yield line, "a quoted cell is not closed properly; close it, and double each quotation mark inside it"
        elif is_fence(taken[0]) or _RULE.fullmatch(taken[0]):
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
    if not (is_own and key == "number"):
        text = restored(key, text)
    if is_rounded(key, text):
        return Field("", name, text)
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
