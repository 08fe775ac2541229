"""Writes a database's doubts as a table of pairs, and finds the mentions that the rows of such a table name."""

from __future__ import annotations

import os
import sqlite3
import warnings
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TextIO

from ecrf.database import objects
from ecrf.database.matching.schema import CONTEXT
from ecrf.database.mentions import from_json
from ecrf.database.objects import StoredMention
from ecrf.datatypes import Record
from ecrf.errors import EcrfError, EcrfWarning, InputError
from ecrf.formats.pair_table import Pair, PairRow, name_record, read_pair_table, warn_of_unknown, write_pair_table
from ecrf.formats.writers.objects import describe_origin
from ecrf.object_types import Doubt, Verdict
from ecrf.schemas.registry import PRODUCT_KIND
from ecrf.text.plurals import name_first


class Answer(NamedTuple):
    """What a user has said of two stored mentions."""

    schema: str
    first: int  # the id of a mention
    second: int
    is_same: bool
    place: str  # "FILE:LINE", for messages


def write_doubts(doubts: Iterable[Doubt], file: str | os.PathLike[str] | TextIO) -> int:
    """Write a row for each doubt, and return their number. What a user has filled in at that path is kept."""
    earlier: list[PairRow] = []
    if isinstance(file, str | os.PathLike) and os.path.isfile(file):
        with suppress(EcrfError):  # The writer then refuses to replace the file, and says why.
            earlier = read_pair_table(file)
    return write_pair_table(map(_make_pair, doubts), file, earlier=earlier)


def _make_pair(doubt: Doubt) -> Pair:
    if not isinstance(doubt, Doubt):
        raise InputError(f"expected doubts, but got a {type(doubt).__name__}: give what `review` or `compare` returns")
    first, second = doubt.first.mentions[doubt.mentions[0] - 1], doubt.second.mentions[doubt.mentions[1] - 1]
    first, second = (replace(each, record=_drop_prices(doubt.first.kind, each.record)) for each in (first, second))
    is_overruled, is_citation = doubt.verdict is Verdict.OVERRULED, doubt.verdict is Verdict.CITES
    return Pair(first, second, doubt.probability, doubt.reasons, is_overruled, is_citation)


def _drop_prices(kind: str, record: Record) -> Record:
    """Leave out a product's context, so that a table still fits once the pages have been crawled again."""
    return {key: value for key, value in record.items() if key != CONTEXT} if kind == PRODUCT_KIND else record


def find_answers(connection: sqlite3.Connection, rows: Sequence[PairRow]) -> list[Answer]:
    """Find the mentions of each answered row. A row that fits no pair of objects, or several, gives a warning."""
    holders = _find_holders(connection, {name for row in rows if row.is_same is not None for name in row.names})
    answers, unclear = [], []
    for row in warn_of_unknown(rows, holders):
        found = [
            Answer(schema, *pair, bool(row.is_same), row.place)
            for schema, firsts in holders[row.first].items()
            if (pair := _choose_pair(row, firsts, holders[row.second].get(schema, [])))
        ]
        if len(found) == 1:
            answers += found
        else:
            unclear.append(row.place)
    if unclear:
        warnings.warn(
            f"{name_first(unclear)}: the answer was not used, as equal records leave open which two objects it means; "
            "settle the pair by its ids, with `ecrf db merge` or `ecrf db split`",
            EcrfWarning,
            stacklevel=1,
        )
    return answers


def _find_holders(connection: sqlite3.Connection, names: Collection[str]) -> dict[str, dict[str, list[StoredMention]]]:
    """Return {name: {schema: the mentions that have that record}}. No index has the names, so all are read."""
    query = "SELECT mentions.id, schema, mentions.record FROM mentions CROSS JOIN objects ON objects.id = object"
    named = {
        id_: (name, schema)
        for id_, schema, record in (connection.execute(query) if names else ())
        if (name := name_record(_drop_prices(schema, from_json(record)))) in names
    }
    holders: dict[str, dict[str, list[StoredMention]]] = {}
    for stored in objects.read_mentions_by_id(connection, named):
        name, schema = named[stored.id]
        holders.setdefault(name, {}).setdefault(schema, []).append(stored)
    return holders


def _choose_pair(row: PairRow, firsts: list[StoredMention], seconds: list[StoredMention]) -> tuple[int, int] | None:
    """Choose the two mentions that a row means. Where records are equal, the row's sources tell them apart."""
    firsts, seconds = _narrow(firsts, row.cells.get("source 1", "")), _narrow(seconds, row.cells.get("source 2", ""))
    if firsts == seconds and len(firsts) == 2:
        return firsts[0].id, firsts[1].id
    if any(len({stored.object for stored in side}) != 1 for side in (firsts, seconds)):
        return None
    return None if firsts[0].id == seconds[-1].id else (firsts[0].id, seconds[-1].id)


def _narrow(holders: list[StoredMention], origin: str) -> list[StoredMention]:
    """Keep the mentions that have this origin, or else this file name and id, or else all of them."""

    def describe_briefly(stored: StoredMention) -> str:
        return describe_origin(replace(stored.mention, source=os.path.basename(stored.mention.source or "-")))

    exact = [stored for stored in holders if describe_origin(stored.mention) == origin]
    return exact or [stored for stored in holders if origin.endswith(describe_briefly(stored))] or holders
