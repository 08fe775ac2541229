"""Groups the records of pages into products, and agrees on each product's name, brand and MPN."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, product
from zlib import crc32

from ecrf.database.clustering import cluster_records
from ecrf.database.matching.schema import CONTEXT, Profile
from ecrf.database.mentions import canonical_json
from ecrf.datatypes import Record
from ecrf.schemas.product import PRODUCT
from ecrf.schemas.product_conflicts import Kinship, are_plainly_different
from ecrf.schemas.product_names import split_words
from ecrf.schemas.product_records import SHARED, is_stated, read_gtins, read_mpn, read_offer
from ecrf.text.folding import fold

_MIN_HOLDERS = 4  # differently named pages, for their identifier to be suspect
_MAX_SAMPLES = 6  # of the pages that share an identifier, or that form a product
_PLAUSIBLE = -2.5  # the log-odds from which two pages may be of one product
_UNLIKELY = -1.5  # the log-odds below which they may be plainly different
_MAX_GROUPS = 12  # that `find_different` compares
_LONG_NAME = 60  # characters


def group_products(records: Sequence[Record]) -> list[list[int]]:
    """Return the positions of each product's records, ordered by their first. The groups do not depend on order.

    A database decides alike if it is given the records of `mark_shared_identifiers` as parsed mentions.
    """
    return cluster_records(PRODUCT, [(record, True) for record in mark_shared_identifiers(records)]).groups


def mark_shared_identifiers(records: Sequence[Record]) -> list[Record]:
    """Return the records, with each GTIN or MPN that many products of the crawl share marked as no evidence."""
    marked = list(records)
    holders: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, record in enumerate(records):
        mpn = read_mpn(read_offer(record).get("mpn", ""))
        for key in [*(("gtin", gtin) for gtin in read_gtins(record)), *([("mpn", mpn.text)] if mpn else [])]:
            holders[key].append(at)
    for (field, _), places in holders.items():
        if len(places) >= _MIN_HOLDERS and _are_of_many_products([records[at] for at in places]):
            for at in places:
                marked[at] = _mark(marked[at], field)
    return marked


def _mark(record: Record, *fields: str) -> Record:
    context = record.get(CONTEXT, {})
    return record | {CONTEXT: context | {SHARED: sorted({*context.get(SHARED, ()), *fields})}}


def _are_of_many_products(records: Sequence[Record]) -> bool:
    """Return whether records that share an identifier mostly do not match without their GTINs and MPNs."""
    samples = [_profile(_mark(records[at], "gtin", "mpn")) for at in _choose_samples(records, range(len(records)))]
    alike = [_are_alike(a, b) for a, b in combinations(samples, 2)]
    return len(samples) >= _MIN_HOLDERS and 3 * sum(alike) < len(alike)


def _are_alike(a: Profile, b: Profile) -> bool:
    """Return whether two records may be of one product, and share more than a brand, as even translations do."""
    if PRODUCT.log_odds(a, b) < _PLAUSIBLE:
        return False
    evidence = PRODUCT.compare(a, b)
    agreements = (value > 0 for field in ("model", "amounts") for value in evidence.get(field, {}).values())
    return any(agreements) or "they share the name proper" in evidence.get("name", {})


def _choose_samples(records: Sequence[Record], places: Iterable[int]) -> list[int]:
    """Choose the positions of a few differently named records, by their content alone."""
    ranked = sorted(places, key=lambda at: crc32(canonical_json(records[at]).encode("utf-8", "replace")))
    return list({PRODUCT.search_text(records[at]): at for at in ranked}.values())[:_MAX_SAMPLES]


def _profile(record: Record) -> Profile:
    return PRODUCT.profile(record, parsed=True)


def find_different(
    records: Sequence[Record], find_kinship: Callable[[int, int], Kinship] = lambda *_: Kinship()
) -> tuple[int, int] | None:
    """Return the positions of two records that are plainly of different products, or None.

    It is not enough that two pages fail to match, as translations may. Most pages of the one's product must differ
    plainly from those of the other's, and none of the rest may resemble them. `find_kinship` is given two positions.
    """
    groups = sorted(group_products(records), key=lambda group: -len(group))[:_MAX_GROUPS]
    samples = [_choose_samples(records, group) for group in groups] if len(groups) > 1 else []
    profiles = {at: _profile(records[at]) for places in samples for at in places}
    for first, second in combinations(samples, 2):
        odds = {(min(a, b), max(a, b)): PRODUCT.log_odds(profiles[a], profiles[b]) for a, b in product(first, second)}
        different = {
            (a, b)
            for a, b in odds
            if odds[a, b] < _UNLIKELY and are_plainly_different(profiles[a], profiles[b], find_kinship(a, b))
        }
        if 2 * len(different) > len(odds) and all(odds[pair] < _PLAUSIBLE for pair in odds.keys() - different):
            return min(different)
    return None


def agree_record(offers: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """Return the name, brand and MPN of a product, given the offers of its pages in any order."""
    offers = list(offers)
    names, brands, mpns = ([each[key] for each in offers if each.get(key)] for key in ("name", "brand", "mpn"))
    words = Counter(word for name in names for word in set(split_words(name)))
    record = {
        "name": _choose_name(names, words),
        "brand": _vote([brand for brand in brands if is_stated(brand)] or brands, words),
        "mpn": _vote([mpn for mpn in mpns if is_stated(mpn)], words),
    }
    return {key: value for key, value in record.items() if value}


def _vote(values: Sequence[str], words: Counter[str]) -> str:
    """Return the value that most pages state, in its commonest spelling. A tie goes to one that the names have."""
    spellings = Counter(values)
    readings = Counter(fold(value).replace(" ", "") for value in values)

    def rank(value: str) -> tuple[float, ...]:
        named = min((words[word] for word in split_words(value)), default=0)
        return readings[fold(value).replace(" ", "")], named, spellings[value], not value.islower(), -len(value)

    return max(sorted(spellings), key=rank, default="")


def _choose_name(names: Sequence[str], words: Counter[str]) -> str:
    """Return the name that has most of the words that most pages have, and few others. Shouting counts against it."""
    usual = {word for word, count in words.items() if 2 * count > len(names)}

    def rank(name: str) -> tuple[float, int]:
        own = set(split_words(name))
        likeness = len(own & usual) / (len(own | usual) or 1)
        return likeness - 0.2 * (name.isupper() or "!" in name) - max(len(name) - _LONG_NAME, 0) / 400, -len(name)

    return max(sorted(set(names)), key=rank, default="")
