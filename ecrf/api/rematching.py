"""Decides a database afresh, kind by kind, and finds out which objects that changed."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable

from ecrf.database.matching.schema import Schema
from ecrf.database.store import Store
from ecrf.errors import EcrfError, EcrfWarning, StoreError
from ecrf.log import Log
from ecrf.object_types import RematchReport

_log = Log(__name__)


def rematch_all(store: Store, find_schema: Callable[[str], Schema]) -> RematchReport:
    """Decide every kind in the database afresh. One that cannot be compared here is left as it is, with a warning."""
    with store.read_transaction() as connection:
        names = [name for (name,) in connection.execute("SELECT DISTINCT schema FROM objects WHERE size > 0")]
    total = RematchReport({}, {}, [])
    for name in sorted(names):
        try:
            done = rematch_kind(store, find_schema(name))
        except StoreError:
            raise
        except EcrfError as error:  # A user's kind may compare by a function that is not at hand.
            warnings.warn(f"the kind {name} was left as it was: {error}", EcrfWarning, stacklevel=1)
        else:
            _log.info("decided the kind %s afresh: %d merges, %d splits", name, len(done.merged), len(done.split))
            total = RematchReport(total.merged | done.merged, total.split | done.split, total.disputed + done.disputed)
    return total


def rematch_kind(store: Store, schema: Schema) -> RematchReport:
    """Decide one kind afresh, and tell what changed by where each mention was before."""
    before = _map_mentions(store, schema)
    disputed = store.rematch(schema).disputed
    moves = {(before[mention], new) for mention, new in _map_mentions(store, schema).items() if mention in before}
    return RematchReport(_find_forks((new, old) for old, new in moves), _find_forks(moves), list(disputed))


def _map_mentions(store: Store, schema: Schema) -> dict[int, int]:
    """Map each of the schema's mentions to its object."""
    query = "SELECT mentions.id, object FROM mentions CROSS JOIN objects ON objects.id = object WHERE schema = ?"
    with store.read_transaction() as connection:
        return dict(connection.execute(query, (schema.name,)))


def _find_forks(pairs: Iterable[tuple[int, int]]) -> dict[int, tuple[int, ...]]:
    """Map each id that is the first of several pairs to their second ids."""
    seconds: dict[int, list[int]] = {}
    for first, second in sorted(pairs):
        seconds.setdefault(first, []).append(second)
    return {first: tuple(ids) for first, ids in seconds.items() if len(ids) > 1}
