"""Streams the rows of an Excel workbook (.xlsx), which table.py turns into entries.

A workbook is a zip archive of XML parts. They are checked for size and for entities before openpyxl reads any.
"""

import os
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from typing import Any
from xml.parsers import expat

from ecrf.errors import EcrfError, InputError, LimitError
from ecrf.formats.readers.source import Damage, Entry, Source, is_workbook
from ecrf.formats.readers.table import Sheet, read_sheets
from ecrf.formats.readers.table_cells import YEARS
from ecrf.formats.readers.table_rows import Row
from ecrf.formats.readers.values import clean_text
from ecrf.formats.rich_text import format_script
from ecrf.limits import MAX_EXPANSION, MAX_TABLE_COLUMNS, MAX_WORKBOOK_TEXT_BYTES, UNPACKED_ALLOWANCE
from ecrf.text.dates import MONTH_ABBREVIATIONS
from ecrf.text.patterns import lazy

_RESAVE = "open it in a spreadsheet, and save it as .xlsx or CSV"
_PROLOGUE_BYTES = 1 << 16
_NOT_A_DATE_CODE = lazy(r'"[^"]*+"?|\[[^\]]*+\]?|\\.')  # quoted text, a colour or locale, and an escaped character
_WEB_ADDRESS = lazy(r"(?i)https?://")
_ESCAPE = lazy(r"_x([0-9A-Fa-f]{4})_")  # how a workbook writes a control character


def read_xlsx(source: Source) -> Iterator[Entry | Damage]:
    """Yield an entry for each row of each sheet that holds a library."""
    with open_sheets(source) as sheets:
        yield from read_sheets(source, "xlsx", sheets)


@contextmanager
def open_sheets(source: Source) -> Iterator[Iterator[Sheet]]:
    """Check and open a workbook, and give its sheets, whose rows are read as they are asked for."""
    if not is_workbook(source):
        raise InputError(f"{source.name}: this is not an .xlsx workbook; name its true format, or let ecrf detect it")
    allowance = UNPACKED_ALLOWANCE + MAX_EXPANSION * source.file.seek(0, os.SEEK_END)
    with _translate_errors(source.name), warnings.catch_warnings(action="ignore"):  # of styles and other things unused
        _check_parts(source, allowance)
        book = _load_workbook(source)
    with closing(book):
        reader = _RowReader(source.name, allowance)
        is_alone = len(book.worksheets) == 1
        yield (Sheet("" if is_alone else clean_text(sheet.title), reader.read(sheet)) for sheet in book.worksheets)


def _load_workbook(source: Source) -> Any:
    """Read all but the rows. Unlike `openpyxl.load_workbook`, this does not pass over a sheet whose part is missing."""
    from openpyxl.reader.excel import ExcelReader  # slow to import

    reader = ExcelReader(source.file, read_only=True, data_only=True, keep_links=False, rich_text=True)
    reader.read()
    if any(link.target not in reader.valid_files for _, link in reader.parser.find_sheets()):
        raise FileNotFoundError
    return reader.wb


@contextmanager
def _translate_errors(name: str) -> Iterator[None]:
    """Turn whatever a damaged workbook makes openpyxl raise into an `EcrfError`. It has no error type of its own."""
    try:
        yield
    except (EcrfError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{name}: the workbook is damaged or cut short; {_RESAVE}") from error


def _check_parts(source: Source, allowance: int) -> None:
    """Refuse a workbook that is binary or encrypted, unpacks to too much, or could declare entities."""
    archive = zipfile.ZipFile(source.file)
    parts = archive.infolist()
    if "xl/workbook.bin" in archive.namelist():
        raise InputError(f"{source.name}: this is a binary workbook (.xlsb); {_RESAVE}")
    if any(part.flag_bits & 1 for part in parts):
        raise InputError(f"{source.name}: the workbook is encrypted; save it without a password")
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise InputError(f"{source.name}: the workbook is packed by an unusual method; {_RESAVE}")
    if sum(part.file_size for part in parts) > allowance:  # zipfile reads no part past its stated size
        raise _expansion_error(source.name)
    if sum(part.file_size for part in parts if "worksheets/" not in part.filename) > MAX_WORKBOOK_TEXT_BYTES:
        raise LimitError(
            f"{source.name}: it has more than {MAX_WORKBOOK_TEXT_BYTES >> 20:,} MB of text; save it as CSV"
        )
    for part in parts:
        with archive.open(part) as stream:
            if _may_declare_entities(stream.read(_PROLOGUE_BYTES)) and not part.filename.endswith(".svg"):
                raise InputError(f"{source.name}: the workbook has a DTD, which no spreadsheet writes; {_RESAVE}")


def _may_declare_entities(head: bytes) -> bool:
    """Whether a part starts as XML does, and has a document type or no element yet."""
    found: list[str] = []

    def stop_at(kind: str) -> None:
        found.append(kind)
        raise expat.ExpatError

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = lambda *_: stop_at("doctype")
    parser.StartElementHandler = lambda *_: stop_at("element")
    with suppress(expat.ExpatError):
        parser.Parse(head)
        return len(head) == _PROLOGUE_BYTES
    return found == ["doctype"]


def _expansion_error(name: str) -> EcrfError:
    return LimitError(f"{name}: it unpacks to over {MAX_EXPANSION} times its size; if that is right, save it as CSV")


class _RowReader:
    """Reads the sheets of one workbook, and counts their text: any number of cells may share one long string."""

    def __init__(self, name: str, allowance: int) -> None:
        self._name, self._characters_left = name, allowance

    def read(self, sheet: Any) -> Iterator[Row]:
        with _translate_errors(self._name):
            targets = _read_links(sheet)
            for line, cells in _parse_sheet(sheet):
                filled = {cell["column"] - 1: text for cell in cells if (text := _format_cell(sheet, cell).strip())}
                links = tuple((index, targets[line, index]) for index in filled if (line, index) in targets)
                self._characters_left -= sum(map(len, filled.values())) + sum(len(target) for _, target in links)
                if self._characters_left < 0:
                    raise _expansion_error(self._name)
                if max(filled, default=0) >= MAX_TABLE_COLUMNS:
                    yield Row(
                        line,
                        {},
                        problem=f"a cell is beyond column {MAX_TABLE_COLUMNS:,}; remove it",
                        is_past_limit=True,
                    )
                elif not any(cell["unsaved"] for cell in cells):
                    yield Row(line, dict(sorted(filled.items())), links=links)
                elif filled:
                    yield Row(line, dict(sorted(filled.items())), unsaved=True, links=links)
                else:
                    yield Row(line, {}, problem=f"the row's formulas have no saved results; {_RESAVE}")


def _read_links(sheet: Any) -> dict[tuple[int, int], str]:
    """Return the web address that each cell links to, by its row's number and its column's index.

    A sheet lists its links after its rows, and only by id. The addresses are in a part of their own.
    """
    from openpyxl.packaging.relationship import get_rels_path
    from openpyxl.utils.cell import coordinate_to_tuple

    archive, part = sheet.parent._archive, get_rels_path(sheet._worksheet_path)
    related = _find_elements(archive, part, "Relationship") if part in archive.namelist() else []
    addresses = {each.get("Id"): each["Target"] for each in related if _WEB_ADDRESS.match(each.get("Target", ""))}
    links = {}
    for link in _find_elements(archive, sheet._worksheet_path, "hyperlink") if addresses else ():
        if address := addresses.get(link.get("id", "")):
            row, column = coordinate_to_tuple(link["ref"].partition(":")[0])
            links[row, column - 1] = f"{address}#{link['location']}" if link.get("location") else address
    return links


def _find_elements(archive: zipfile.ZipFile, part: str, tag: str) -> list[dict[str, str]]:
    """Return the attributes of a part's elements with this tag. All names are taken without their prefixes."""
    found = []

    def note(name: str, attributes: dict[str, str]) -> None:
        if name.rpartition(":")[2] == tag:
            found.append({key.rpartition(":")[2]: value for key, value in attributes.items()})

    parser = expat.ParserCreate()
    parser.StartElementHandler = note
    with archive.open(part) as stream:
        parser.ParseFile(stream)
    return found


def _parse_sheet(sheet: Any) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """Yield the number and the cells of each row that the sheet stores.

    This is the parser behind `sheet.iter_rows`. That method trusts the sheet's stated size, drops rows and cells that
    are out of order, fills every gap up to a far cell, and shows a formula without a result as an empty cell.
    """
    from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

    with sheet._get_source() as stream:
        parser = WorkSheetParser(stream, sheet._shared_strings, data_only=True, rich_text=True)
        parse_cell = parser.parse_cell

        def parse_and_mark(element: Any) -> dict[str, Any]:
            cell: dict[str, Any] = parse_cell(element)
            is_empty_text = cell["data_type"] == "str" and element.find(VALUE_TAG) is not None
            cell["unsaved"] = cell["value"] is None and not is_empty_text and element.find(FORMULA_TAG) is not None
            return cell

        parser.parse_cell = parse_and_mark
        parser.parse_extensions = lambda element: None  # It would only warn that they are unsupported.
        for row in parser.parse():
            parser.row_dimensions.clear()  # It would grow with the sheet.
            yield row


def _format_cell(sheet: Any, cell: dict[str, Any]) -> str:
    """Return a cell's value as text. A date is only as exact as its format shows it."""
    value = cell["value"]
    if value is None:
        return ""
    if isinstance(value, list):  # runs with fonts of their own
        value = "".join(map(_format_run, value))
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value) if "_x" in value else value
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return str(value).removesuffix(" 00:00:00")
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.utils.datetime import from_excel

    styled = ReadOnlyCell(sheet, cell["row"], cell["column"], value, "n", cell["style_id"] or 0)
    if cell["style_id"] and styled.is_date:
        with suppress(OverflowError, ValueError):
            return _format_date(value, from_excel(value, sheet.parent.epoch), styled.number_format)
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    is_padded = cell["style_id"] and not styled.number_format.strip("0")  # as "00000000" keeps an ISSN's zeros
    return text.zfill(len(styled.number_format)) if is_padded else text


def _format_run(run: Any) -> str:
    text = str(run)
    style = None if isinstance(run, str) else run.font.vertAlign
    if style in ("subscript", "superscript") and (script := text.strip()):
        return text.replace(script, format_script(style[:3], script))
    return text


def _format_date(value: float, moment: object, number_format: str) -> str:
    codes = _NOT_A_DATE_CODE.sub("", number_format).lower()
    if not isinstance(moment, datetime) or "d" in codes or "y" not in codes:
        return str(moment).removesuffix(" 00:00:00")
    if value in YEARS and moment.day > 1:  # A year was typed. A month or a year as a date would start on the first.
        return f"{value:.0f}"
    return f"{MONTH_ABBREVIATIONS[moment.month - 1].title()} {moment.year}" if "m" in codes else str(moment.year)
