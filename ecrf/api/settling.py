"""Applies the answers in tables of pairs to a database, as its user's own merges and splits, in one transaction."""

from __future__ import annotations

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from ecrf.api.pairs import Answer, find_answers
from ecrf.database import corrections, objects, regrouping
from ecrf.database.history import record_decision
from ecrf.database.matching.schema import Schema
from ecrf.database.search.candidates import CandidateIndex
from ecrf.database.store import Store
from ecrf.errors import InputError
from ecrf.formats.pair_table import read_pair_table
from ecrf.object_types import Action, Settled


def settle_tables(
    store: Store, paths: Sequence[str | os.PathLike[str]], find_schema: Callable[[str], Schema]
) -> Settled:
    """Make every answer in the tables hold, whatever the database held before, and count the rows."""
    if wrong := [path for path in paths if not isinstance(path, str | os.PathLike)]:
        raise InputError(f"expected the path of a table of pairs, but got {type(wrong[0]).__name__}")
    rows = read_pair_table(*paths)
    with store.write_transaction() as connection:
        answers = find_answers(connection, rows)
        counts = Counter(_foresee_effect(connection, answer) for answer in answers)
        for name in sorted({answer.schema for answer in answers}):
            schema, own = find_schema(name), [each for each in answers if each.schema == name]
            live_ids = {id_ for answer in own for id_ in _find_objects(connection, answer)}
            with record_decision(connection, schema, Action.SETTLE, live_ids):
                _apply(connection, schema, store.get_index(schema), own)
    blank = sum(row.is_same is None for row in rows)
    counts.update(blank=blank, unused=len(rows) - blank - len(answers))
    return Settled(*(counts[name] for name in Settled._fields))


def _apply(connection: sqlite3.Connection, schema: Schema, index: CandidateIndex, answers: Sequence[Answer]) -> None:
    """Store the answers. Merges go first, since one may bring together two mentions that a no then has to part."""
    groups = _group_mentions(answer for answer in answers if answer.is_same)
    for answer in sorted(answers, key=lambda answer: not answer.is_same):
        first, second = _find_objects(connection, answer)
        if answer.is_same:
            merges = objects.read_merges(connection, [first])
            merge = merges.get(answer.first)
            if not (merge and merge.made_by == "user" and merges.get(answer.second) == merge):
                corrections.merge(connection, schema, index, {first, second})
        elif first != second:
            objects.keep_apart(connection, first, [second])
        elif answer.second in groups.get(answer.first, ()):
            raise InputError(f"{answer.place}: this no contradicts a yes in other rows; change one of the answers")
        else:
            corrections.split_pair(connection, schema, index, answer.first, answer.second, groups)
    # A record that was held back because it fitted two objects may now join one.
    answered = {id_ for answer in answers for id_ in _find_objects(connection, answer)}
    regrouping.update_pairs(connection, schema, index, active=answered)


def _find_objects(connection: sqlite3.Connection, answer: Answer) -> tuple[int, int]:
    return objects.find_object(connection, answer.first), objects.find_object(connection, answer.second)


def _foresee_effect(connection: sqlite3.Connection, answer: Answer) -> str:
    """Name the field of `Settled` that counts an answer."""
    first, second = _find_objects(connection, answer)
    if answer.is_same:
        return "unchanged" if first == second else "merged"
    if first == second:
        return "split"
    return "unchanged" if second in objects.read_kept_apart(connection, first) else "kept_apart"


def _group_mentions(joins: Iterable[Answer]) -> dict[int, set[int]]:
    """Map each mention to all those that the answers join it to, directly or not, itself included."""
    groups: dict[int, set[int]] = {}
    for answer in joins:
        smaller, larger = sorted((groups.setdefault(id_, {id_}) for id_ in (answer.first, answer.second)), key=len)
        if smaller is not larger:
            larger |= smaller
            groups |= dict.fromkeys(smaller, larger)
    return groups
