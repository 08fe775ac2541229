"""The table of doubtful pairs, which a user fills in with a spreadsheet and hands back.

`write_pair_table` writes it, and `read_pair_table` reads it back. A row names its two records by `name_record`, which
depends only on what a record says. So a table fits any run or database that holds the same records, whatever the files
are called by then. The caller looks the names up, and reports those that it lacks with `warn_of_unknown`.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Container, Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple, TextIO

from ecrf.atomic import replace_atomically
from ecrf.datatypes import Record
from ecrf.errors import EcrfError, EcrfWarning, InputError
from ecrf.formats.items import flatten_record
from ecrf.formats.pair_answers import ANSWER, NAME_PREFIX, NAMES, PairRow, check_consistent, is_pair_table, read_rows
from ecrf.formats.writers._json import encode_canonical
from ecrf.formats.writers.objects import describe_origin, print_reference, summarise_record
from ecrf.object_types import Mention, Reason
from ecrf.text.plurals import name_first
from ecrf.text.printable import make_printable

if TYPE_CHECKING:
    from ecrf.formats.readers.source import LibraryFile

__all__ = [
    "Pair",
    "PairRow",
    "check_replaceable",
    "is_pair_table",
    "name_encoded",
    "name_record",
    "read_pair_table",
    "warn_of_unknown",
    "write_pair_table",
]

_Path = str | os.PathLike[str]
_PAPER_HEADINGS = ("title 1", "title 2", "authors 1", "authors 2")  # left out if no record has such parts
_HEADINGS = (
    *(ANSWER, "probability", *_PAPER_HEADINGS, "details 1", "details 2"),
    *("for", "against", "source 1", "source 2", *NAMES),
)
_CITES = "one cites the other"
_OVERRULED = "other records: one of the two also fits another work, or has a duplicate that disagrees"
_MAX_CELL_CHARACTERS = 1000
_MAX_LISTED_LINES = 10


class Pair(NamedTuple):
    """Two objects that may be one. Each is shown and named by one of its mentions, best the two that are most alike."""

    first: Mention
    second: Mention
    probability: float
    reasons: Sequence[Reason] = ()
    is_overruled: bool = False  # whether the two match, and were held apart only because of other records
    is_citation: bool = False  # whether one cites the other

    def join_reasons(self) -> tuple[str, str]:
        """Return what speaks for the pair and what speaks against it, each with the weightiest first."""
        reasons = sorted(self.reasons, key=lambda reason: -abs(reason.weight))
        pros = [f"{field}: {finding}" for field, finding, weight in reasons if weight > 0]
        cons = [f"{field}: {finding}" for field, finding, weight in reasons if weight < 0]
        return "; ".join(pros), "; ".join([_OVERRULED] * self.is_overruled + [_CITES] * self.is_citation + cons)


def name_record(record: Record) -> str:
    """Return the name of a mention's record in a table, such as "rec-5f0c1e9ab2d47783". Equal records share it."""
    return name_encoded(encode_canonical(record).encode())


def name_encoded(encoded: bytes) -> str:
    """Return the name of the record that has this canonical JSON."""
    return NAME_PREFIX + blake2b(encoded, digest_size=8).hexdigest()


def read_pair_table(*paths: LibraryFile) -> list[PairRow]:
    """Return the rows of one table or several, saved as CSV or as workbooks. Those left blank have `is_same` None.

    Raises `EcrfError` if a file is no such table, if an answer cannot be understood, or if answers contradict each
    other, even by way of a third record.
    """
    rows = [row for path in paths for row in read_rows(path)]
    check_consistent(rows)
    return rows


def warn_of_unknown(rows: Iterable[PairRow], known: Container[str]) -> list[PairRow]:
    """Return the answered rows whose two names are `known`, and warn once of the other answered ones."""
    usable: list[PairRow] = []
    unknown: list[PairRow] = []
    for row in rows:
        if row.is_same is not None:
            (usable if row.first in known and row.second in known else unknown).append(row)
    if unknown:
        first, *others = unknown
        places = [row.place.removeprefix(f"{first.file}:") for row in others]
        also = f" (also {name_first(places, _MAX_LISTED_LINES)})" if others else ""
        warnings.warn(
            f"{first.place}{also}: the answer was not used, as it names a record that is absent or has changed; "
            "give all the files that the table was made from, or answer the pair again in a new table",
            EcrfWarning,
            stacklevel=1,
        )
    return usable


def write_pair_table(pairs: Iterable[Pair], file: _Path | TextIO, *, earlier: Sequence[PairRow] = ()) -> int:
    """Write the pairs as CSV, with an empty column for the answers, and return their number.

    `earlier` is what `read_pair_table` gave. Its rows that have an answer, or a note in a column of the user's own, are
    written again below the others. A path is replaced atomically, and only if `check_replaceable` allows it.
    """
    from ecrf.formats.writers.csv import render_table  # Most runs write no table.

    kept = _merge_filled_rows(earlier)
    rows = []
    for pair in pairs:
        cells = _make_cells(pair)
        rows.append(kept.pop(frozenset(cells[name] for name in NAMES), {}) | cells)
    count = len(rows)
    rows += kept.values()
    used = dict.fromkeys(heading for row in rows for heading in row)
    own = (heading for heading in _HEADINGS if heading in used or heading not in _PAPER_HEADINGS or not rows)
    headings = list(dict.fromkeys([*own, *used]))
    lines = render_table(headings, ([_clean(row.get(heading, "")) for heading in headings] for row in rows))
    if isinstance(file, str | os.PathLike):
        check_replaceable(file, earlier)
        with replace_atomically(file) as binary:
            binary.write("".join(lines).encode("utf-8-sig"))  # Without the mark, Excel does not read UTF-8.
    else:
        file.writelines(lines)
    return count


def check_replaceable(path: _Path, earlier: Sequence[PairRow] = ()) -> None:
    """Raise `EcrfError` if writing a table to `path` would lose anything: an answer or note that `earlier` lacks.

    A file that cannot be read as a table of pairs is refused too, and so is the name of a workbook.
    """
    name = os.fspath(path)
    if name.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods")):
        raise InputError(f"{name}: the table of pairs is written as CSV; give a name that ends in .csv")
    if not (os.path.isfile(path) and os.path.getsize(path)):
        return
    try:
        present = read_rows(path)
    except EcrfError as error:
        raise type(error)(f"{name} may hold answers, so it is not replaced: {error}") from None
    kept = {(row.names, *entry) for row in earlier for entry in _list_entries(row)}
    for row in present:
        if any((row.names, *entry) not in kept for entry in _list_entries(row)):
            raise InputError(
                f"{row.place}: the table has been filled in, and a new one would replace it; "
                "hand it back as the answers too, or write to another file"
            )


def _list_entries(row: PairRow) -> Iterator[tuple[str, str]]:
    """Yield the heading and the text of each cell that the user has filled."""
    if row.is_same is not None:
        yield ANSWER, "yes" if row.is_same else "no"
    yield from ((heading, text) for heading, text in row.cells.items() if heading not in _HEADINGS)


def _merge_filled_rows(rows: Iterable[PairRow]) -> dict[frozenset[str], dict[str, str]]:
    """Return the cells of each pair for which the user has filled any. A pair may be in several rows or tables."""
    merged: dict[frozenset[str], dict[str, str]] = {}
    for row in rows:
        for heading, text in _list_entries(row):
            shown = {own: cell for own, cell in row.cells.items() if own in _HEADINGS}
            cells = merged.setdefault(row.names, shown | dict(zip(NAMES, (row.first, row.second), strict=True)))
            old = cells.get(heading, "")
            cells[heading] = old if text in old else f"{old}; {text}" if old else text
    return merged


def _make_cells(pair: Pair) -> dict[str, str]:
    cells = dict(zip(("for", "against"), pair.join_reasons(), strict=True))
    cells["probability"] = f"{min(pair.probability, 0.99):.0%}"  # A decimal point would be misread in many countries.
    for side, mention in enumerate((pair.first, pair.second), 1):
        texts = {**_describe(mention.record), "source": describe_origin(mention)}
        cells |= {f"{heading} {side}": _shorten(text) for heading, text in texts.items()}
        cells[NAMES[side - 1]] = name_record(mention.record)
    return cells


def _describe(record: Record) -> dict[str, str]:
    """Part a record into title, authors and details. One that is no CSL item, such as a person's, has only details."""
    if not any(isinstance(value, str) for value in record.values()):
        return {"details": summarise_record(record)}
    values = flatten_record(record)
    rest = print_reference({key: value for key, value in record.items() if key not in ("title", "author")}).text
    details = f"{rest} [{values['type']}]" if "type" in values else rest
    return {"title": values.get("title", ""), "authors": values.get("author", ""), "details": details.strip()}


def _shorten(text: str) -> str:
    return text if len(text) <= _MAX_CELL_CHARACTERS else f"{text[:_MAX_CELL_CHARACTERS]}…"


def _clean(cell: str) -> str:
    return "\n".join(map(make_printable, cell.strip().split("\n")))
