"""Reads Excel workbooks (.xlsx)."""

import os
import zipfile
from collections.abc import Iterator
from itertools import chain, islice

from ecrf.errors import EcrfError
from ecrf.formats.readers.csv import read_table
from ecrf.formats.readers.source import Damage, Entry, Source
from ecrf.formats.readers.vocabulary import csl_key
from ecrf.limits import MAX_EXPANSION, MAX_TABLE_COLUMNS, MAX_WORKBOOK_TEXT_BYTES, UNPACKED_ALLOWANCE


def is_workbook(source: Source) -> bool:
    """Whether the file is a zip archive with a workbook's folder, or a broken one with a workbook's extension."""
    source.file.seek(0)
    if source.file.read(4) != b"PK\x03\x04":
        return False
    try:
        return any(name.startswith("xl/") for name in zipfile.ZipFile(source.file).namelist())
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        return source.name.lower().endswith((".xlsx", ".xlsm"))


def read_xlsx(source: Source) -> Iterator[Entry | Damage]:
    """Yield an entry for each row below the header of each sheet."""
    import openpyxl  # slow to import

    try:
        size = sum(part.file_size for part in zipfile.ZipFile(source.file).infolist())
    except zipfile.BadZipFile:
        raise EcrfError(f"{source.name}: the workbook is damaged or cut short; save it again") from None
    if size > min(MAX_WORKBOOK_TEXT_BYTES, UNPACKED_ALLOWANCE + MAX_EXPANSION * source.file.seek(0, os.SEEK_END)):
        raise EcrfError(f"{source.name}: the workbook unpacks to too much; save it as CSV")
    for sheet in openpyxl.load_workbook(source.file, read_only=True, data_only=True, keep_links=False).worksheets:
        sheet.reset_dimensions()
        rows = enumerate((["" if v is None else str(v) for v in row[:MAX_TABLE_COLUMNS]] for row in sheet.values), 1)
        if top := list(islice(rows, 50)):
            line, header = max(top, key=lambda row: len(set(map(csl_key, row[1])) - {""}))
            yield from read_table(source, header, (row for row in chain(top[line:], rows) if any(row[1])))
