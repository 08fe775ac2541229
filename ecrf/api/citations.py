"""Reads the links between papers: which cites which, how often each is cited, and which are versions of one work."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter

from ecrf.database import objects, queries, relations
from ecrf.database.store import Store
from ecrf.kinds.registry import find_kind
from ecrf.object_types import Citation, Cited, Object
from ecrf.schemas.paper import PAPER
from ecrf.schemas.storage import CITED_BY_PAPER

_PAGE_SIZE = 1000


def iter_citations(store: Store) -> Iterator[Citation]:
    """Yield one link for each paper and work that it cites, by the paper's id and then as in its list of references."""
    with store.read_transaction() as connection:
        links = relations.list_links(connection, CITED_BY_PAPER.relation)
    for citing, group in groupby(links, itemgetter(0)):
        numbers = {cited: number for _, cited, number in group}
        found = {each.id: each.record for each in queries.fetch_objects(store, PAPER, [citing, *numbers], links=False)}
        for cited, number in numbers.items():
            if citing in found and cited in found:  # Another process may have merged or removed one.
                yield Citation(citing, cited, number, found[citing], found[cited])


def iter_versions(store: Store) -> Iterator[tuple[Object, Object]]:
    """Yield each pair of versions once, by id."""
    with store.read_transaction() as connection:
        pairs = sorted({tuple(sorted(link[:2])) for link in relations.list_links(connection, relations.VERSION)})
    for ids in pairs:
        if len(found := queries.fetch_objects(store, PAPER, ids)) == 2:  # Another process may have removed one.
            yield found[0], found[1]


def list_most_cited(store: Store, limit: int) -> list[Cited]:
    """Rank works by the papers that cite them, and the lists of references that have no paper. Each counts once."""
    rule = find_kind("citation").require_storage_rule()
    with store.read_transaction() as connection:
        counts = Counter(cited for _, cited, _ in relations.list_links(connection, CITED_BY_PAPER.relation))
        lists = set()
        unlinked = iter(relations.list_unlinked_parses(connection))
        while page := objects.read_mentions_by_id(connection, islice(unlinked, _PAGE_SIZE)):
            lists |= {(id_, mention.source) for _, id_, mention in page if rule.has_stored(connection, mention)}
        counts.update(id_ for id_, _ in lists)
        ids = sorted(counts, key=lambda id_: (-counts[id_], id_))[:limit]
        return [Cited(work, counts[work.id]) for work in queries.fetch_objects(store, PAPER, ids)]
