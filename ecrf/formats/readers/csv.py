"""Reads CSV and other delimited tables: those with the usual column names, Zotero's export, and ecrf's own.

Tables often pass through a spreadsheet. Cells that it changed are restored where possible. A row of totals or a full
row above the header is left out, and a rounded identifier is kept under `custom`, each with a warning.
"""

import csv
import math
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import islice
from typing import Any

from ecrf.datatypes import Record
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.formats.items import CSL_TYPES, DATE_KEYS, NAME_KEYS
from ecrf.formats.readers.people import parse_name, parse_names
from ecrf.formats.readers.record import Field, build_record, is_number_an_issue, parse_labelled_field
from ecrf.formats.readers.source import Damage, Entry, Source, is_code_fence
from ecrf.formats.readers.values import clean_text, unescape_html
from ecrf.formats.readers.vocabulary import csl_key, csl_type
from ecrf.formats.writers.csv import EXTRA_SEPARATOR, FORMULA_SIGNS
from ecrf.limits import MAX_ENTRY_CHARACTERS
from ecrf.text.dates import MONTH_ABBREVIATIONS
from ecrf.text.names import Name
from ecrf.text.patterns import lazy, word_set

_DELIMITERS = ",;\t|%"
_NO_DELIMITER = "\x1f"  # for a table of one column
_RULE_LINE = lazy(r"[-=:|+ \x1a]*+")  # under a Markdown table's header; or the Ctrl-Z that `copy` appends
_HEADER_LINES = 50
_LONE_HEADER_LINES = 4  # for one column; further down, a line that reads "Authors" is a heading in other text
_TOTALS_WARNING = "left out a row of totals"
_ROUNDED_WARNING = "a spreadsheet has rounded an identifier, so it is kept under custom; save that column as text"
_MAX_REREAD_LINES = 200  # the longest row while lines are reread; without a limit, rereading is quadratic
_PLACEHOLDERS = word_set(r"unknown na n/a n.a. #n/a <na> nan null none \n - -- – — ? [] n.d.") | {
    *("[no author name available]", "[no abstract available]", "[anonymous]")
}

# What spreadsheets and data frames do to cells, and the rows that they add.
_NUMERIC_KEYS = word_set("id year issued month volume issue number page page-first page-last PMID")
_NUMERIC_IDENTIFIERS = word_set("ISBN ISSN PMID")
_DAY_ZERO = date(1899, 12, 30)  # a date that has lost its format is saved as a count of days since this one
_WHOLE_FLOAT = lazy(r"[0-9]+\.0")  # how a data frame prints a column of whole numbers that has a gap
_ROUNDED = lazy(r" *+[0-9](?:[.,][0-9]++)?[Ee]\+[0-9]++ *+")
_RANGE_AS_DATE = lazy(r"([0-9][0-9]?)-([A-Z][a-z]{2})|([A-Z][a-z]{2})-([0-9][0-9])")
_TOTAL = lazy(
    r"(?i)(?:grand |sub-?)?(?:totals?|totale|totaal|total g[eé]n[eé]ral|sum|summe|gesamt\w*|ergebnis|average|count"
    r"|итого|合計|合计|总计) ?:?"
)
_PLAUSIBLE_YEAR = lazy(r"(?<![0-9])(?:1[4-9]|20)[0-9][0-9](?![0-9])")


def read_csv(source: Source) -> Iterator[Entry | Damage]:
    """Yield an entry for each row below the header, and then warn of what was left out."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ENTRY_CHARACTERS))
    header_line, delimiter, header = _find_header(source)
    _check_rows_above(source, header_line, delimiter, len(header))
    rows = _read_rows(islice(source.lines(), header_line, None), header_line + 1, delimiter, len(header))
    yield from read_table(source, header, rows)


def read_table(source: Source, header: list[str], rows: Iterator[tuple[int, Any]]) -> Iterator[Entry | Damage]:
    """Yield an entry for each row, which is (line, cells), or a `Damage` for one that is (line, problem)."""
    keys = _column_keys(header)
    is_ecrf_export = {"container-title", "publisher-place", "extra"} <= set(header)
    number = 0
    warned_lines: dict[str, list[int]] = {}  # by message
    for line, cells in rows:
        if isinstance(cells, str):
            number += 1
            yield source.make_damage(line, cells)
        elif _is_total_row(keys, cells):
            warned_lines.setdefault(_TOTALS_WARNING, []).append(line)
        elif list(map(clean_text, cells)) != header:  # repeated where files were joined
            number += 1
            if any(map(_is_rounded, keys, cells)):
                warned_lines.setdefault(_ROUNDED_WARNING, []).append(line)
            fields = [
                _parse_cell(*column, is_ecrf_export) for column in zip(keys, header, cells, strict=False) if column[2]
            ]
            entry_id = next((field for field in fields if field.key == "id" and field.value), None)
            fields = [field for field in fields if field.value and field is not entry_id]
            record = _build_exported_record(fields) if is_ecrf_export else _build_row_record(fields)
            yield source.make_entry(str(entry_id.value) if entry_id else "", number, record, line)
    for message, lines in warned_lines.items():
        _warn(source, lines, message)


def _warn(source: Source, lines: list[int], message: str) -> None:
    others = f" (and {len(lines) - 1:,} more)" if lines[1:] else ""
    warnings.warn(f"{source.name}:{lines[0]}{others}: {message}", EcrfWarning, stacklevel=1)


def _check_rows_above(source: Source, header_line: int, delimiter: str, width: int) -> None:
    """Warn of full rows above the header. A caption fills a cell or two, but sorting may have put entries there."""
    above = (line.split(delimiter) for line in islice(source.lines(), header_line - 1))
    if lines := [line for line, cells in enumerate(above, 1) if sum(map(bool, cells)) > max(2, width // 2)]:
        _warn(source, lines, "left out a row above the header; if it is an entry, move the header to the top")


def _find_header(source: Source) -> tuple[int, str, list[str]]:
    """Return (line, delimiter, column names) of the row that has the most known names among the first lines."""
    most_keys, header = 0, None
    for number, line in enumerate(islice(source.lines(), _HEADER_LINES), 1):
        for delimiter in _NO_DELIMITER + _DELIMITERS:
            names = [
                clean_text(name) for name in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            keys = set(map(csl_key, names)) - {""}
            may_be_header = len(names) > 1 or (
                number <= _LONE_HEADER_LINES and not any(mark in line for mark in _DELIMITERS + ":")
            )
            if may_be_header and len(keys) > most_keys and not keys.isdisjoint(("title", "author", "DOI")):
                most_keys, header = len(keys), (number, delimiter, names)
    if header is None:
        raise EcrfError(
            f"{source.name}: this is not BibTeX, RIS, CSL-JSON or DBLP's XML, and no row names a column such as title "
            "or authors; give a table a header, or read a plain list of references with `ecrf extract`"
        )
    return header


def _column_keys(header: list[str]) -> list[str]:
    """Return the key of each column, or "" for one that goes to `custom`."""
    keys = list(map(csl_key, header))
    if "container-title" not in keys:  # "Source" is then the journal, not the catalogue
        stand_in = next((key for key in ("source", "event-title") if key in keys), None)
        keys = ["container-title" if key == stand_in else key for key in keys]
    authors = [i for i, key in enumerate(keys) if key == "author"]
    for i in authors[1:]:
        if not header[i][-1].isdigit() and header[i] != header[authors[0]]:
            keys[i] = ""  # the same people in another form
    return keys


def _read_rows(lines: Iterator[str], line: int, delimiter: str, width: int) -> Iterator[tuple[int, list[str] | str]]:
    """Yield (first line, cells) for each row, or (first line, problem) for a damaged one.

    An unclosed quote costs only its own row, because the lines that it ran over are read again.
    """
    to_reread: deque[str] = deque()
    row_lines: list[str] = []

    def feed_lines() -> Iterator[str]:
        max_lines = _MAX_REREAD_LINES if to_reread else math.inf
        while (
            len(row_lines) < max_lines and (text := to_reread.popleft() if to_reread else next(lines, None)) is not None
        ):
            row_lines.append(text)
            yield text + "\n"

    after_damage = False
    while True:
        try:
            cells = next(csv.reader(feed_lines(), delimiter=delimiter, skipinitialspace=True, strict=True), None)
            if cells is None:
                return
            misquoted = len(row_lines) > 1 and len(cells) != width
        except csv.Error:
            cells, misquoted = [], True
        if misquoted:
            to_reread.extendleft(reversed(row_lines[1:]))
            del row_lines[1:]
            cells = row_lines[0].split(
                delimiter
            )  # a file that quotes nothing may have a title that starts with a quote
        fits = len(cells) >= width and not any(cells[width:])
        # Tables with tabs often quote nothing, so there a lone quotation mark is text.
        if misquoted and not (fits and (delimiter == "\t" or not any(cell.count('"') % 2 for cell in cells))):
            after_damage = True
            yield line, "a quoted cell is not closed properly; close it, and double each quotation mark inside it"
        elif is_code_fence(row_lines[0]) or _RULE_LINE.fullmatch(row_lines[0]):
            pass
        elif any(map(str.strip, cells[width:])) or (
            len(cells) < width and any(map(str.strip, cells)) and (after_damage or len(cells) == 1 < width - 1)
        ):
            yield line, f"the header has {width} cells and this row {len(cells)}; check its delimiters and quotes"
        elif any(map(str.strip, cells)):
            after_damage = False
            yield line, [_unquote(cell) for cell in cells] if misquoted else cells
        line += len(row_lines)
        row_lines.clear()


def _unquote(cell: str) -> str:
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _parse_cell(key: str, name: str, cell: str, is_ecrf_export: bool) -> Field:
    """Clean one cell. In ecrf's own export, nothing is taken for a placeholder or an HTML escape."""
    if key in NAME_KEYS and ";" not in cell:
        cell = cell.strip().replace("\n", "; ")
    text = clean_text(cell if is_ecrf_export else unescape_html(cell))
    if text[:1] == "'" and text[1:].startswith(FORMULA_SIGNS):
        text = text[1:]
    if not (is_ecrf_export and key == "number"):
        text = _restore_cell(key, text)
    if _is_rounded(key, text):
        return Field("", name, text)
    if is_ecrf_export:
        return Field(key, name, text)
    if text.lower() in _PLACEHOLDERS and (key != "title" or not text.istitle()):  # a book may be called "Unknown"
        text = ""
    return Field(key, name or "column", parse_names(text) if key == "author" and text else text)


def _build_row_record(fields: list[Field]) -> Record:
    """Build the record of a row that another program wrote."""
    item_type = next((csl_type(str(field.value)) for field in fields if field.key == "type"), "")
    if is_number_an_issue(item_type) and all(field.key != "issue" for field in fields):
        fields = [field._replace(key="issue") if field.key == "number" else field for field in fields]
    return build_record(fields)


def _build_exported_record(cells: list[Field]) -> Record:
    """Build the record of a row that ecrf wrote: types are CSL's, names are inverted, and `extra` has other keys."""
    fields, item_type = [], ""
    for key, name, value in cells:
        if name == "type" and value in CSL_TYPES:
            item_type = str(value)
        elif name == "extra":
            for part in EXTRA_SEPARATOR.split(str(value)):
                label, _, text = part.partition(": ")
                fallback = Field("", label, text) if text else Field("note", name, part)
                fields.append(parse_labelled_field(label, text) or fallback)
        else:
            fields.append(Field("" if name == "source" else key, name, value))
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
    return [name for part in parts if (name := parse_name(part) if "," in part else {"literal": part})]


def _restore_cell(key: str, text: str) -> str:
    """Undo what a spreadsheet or a data frame did to a cell, where the original can be inferred."""
    if text.startswith('="') and text.endswith('"'):  # how exports keep a spreadsheet from reading digits as a number
        return text[2:-1] if key in _NUMERIC_IDENTIFIERS or key in _NUMERIC_KEYS else text
    if key in _NUMERIC_KEYS and _WHOLE_FLOAT.fullmatch(text):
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


def _is_rounded(key: str, cell: str) -> bool:
    """Whether a spreadsheet has rounded an identifier, as to "9.78026E+12", so that different works would share it."""
    return key in _NUMERIC_IDENTIFIERS and bool(_ROUNDED.fullmatch(cell))


def _is_total_row(keys: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether a row holds totals: numbers but no year, beside a word like "Total" or only in unknown columns."""
    has_label, numeric_keys = False, []
    for key, cell in zip(keys, map(str.strip, cells), strict=False):
        if _TOTAL.fullmatch(cell):
            has_label = True
        elif any(map(str.isalpha, cell)) or ((key == "year" or key in DATE_KEYS) and _PLAUSIBLE_YEAR.search(cell)):
            return False
        elif any(map(str.isdecimal, cell)):
            numeric_keys.append(key)
    return bool(numeric_keys) and (has_label or not any(numeric_keys))
