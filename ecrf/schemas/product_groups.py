"""Groups the records of pages into products, and agrees on each product's name, brand and MPN."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from ecrf.database.clustering import cluster_records
from ecrf.datatypes import Record
from ecrf.schemas.product import PRODUCT


def group_products(records: Sequence[Record]) -> list[list[int]]:
    """Return the positions of each product's records, ordered by their first. The groups do not depend on order.

    The records count as parsed, as they must in a database for it to decide alike.
    """
    return cluster_records(PRODUCT, [(record, True) for record in records]).groups


def find_different(records: Sequence[Record]) -> tuple[int, int] | None:
    """Return the positions of two records that are plainly of different products, or None."""
    texts = [set(PRODUCT.search_text(record).split()) for record in records]
    pairs = combinations(range(min(len(records), 50)), 2)
    return next(((a, b) for a, b in pairs if texts[a] and texts[b] and texts[a].isdisjoint(texts[b])), None)


def agree_record(offers: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """Return the name, brand and MPN of a product, given the offers of its pages."""
    offers = list(offers)
    votes = {field: Counter(offer[field] for offer in offers if offer.get(field)) for field in ("name", "brand", "mpn")}
    return {field: min(counts, key=lambda text: (-counts[text], text)) for field, counts in votes.items() if counts}
