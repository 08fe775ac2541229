"""The counts that a PRISMA flow diagram needs, for a database's imported entries."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from ecrf.database import queries, tallies
from ecrf.database.store import Store
from ecrf.object_types import PrismaCounts, SourceTotal
from ecrf.schemas.paper import PAPER


def count_sources(records: Mapping[str | None, int], works: Iterable[Collection[str | None]]) -> list[SourceTotal]:
    """Count what each source has added. `works` has the source of each record of a work, if that has several."""
    only_here = Counter(records)
    for sources in works:
        only_here.subtract(sources)
        if len(distinct := set(sources)) == 1:
            only_here.update(distinct)
    return [SourceTotal(source, number, only_here[source]) for source, number in records.items()]


def count_library(store: Store) -> PrismaCounts:
    """Count a database's imported entries as `ecrf.dedupe` would their files. Parsed references are no records."""
    with store.read_transaction() as connection:
        entries, repeats = tallies.count_entries(connection), tallies.read_repeats(connection)
        works = tallies.list_shared_sources(connection)
        doubts = [(first, second) for first, second, _ in queries.list_near_pairs(store, PAPER)]
        sources = tuple(
            each._replace(records=each.records + repeats.get(each.source, 0)) for each in count_sources(entries, works)
        )
        records, left = sum(each.records for each in sources), sum(entries.values()) - sum(map(len, works)) + len(works)
        return PrismaCounts(
            sources=sources,
            records=records,
            duplicates=records - left,
            by_user=tallies.count_merged_by_user(connection),
            left=left,
            doubts=tallies.count_imported_pairs(connection, doubts),
            versions=tallies.count_imported_pairs(connection, tallies.list_versions(connection)),
            parsed=tallies.count_parses(connection, PAPER.name),
        )
