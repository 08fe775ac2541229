"""The rule by which a shop's page is stored. It tells a page that is crawled again from one that has taken its name.

A wrong replacement loses an offer, while a missed one only leaves an old offer beside the new, so the test is strict.
"""

from typing import NamedTuple

from rapidfuzz import fuzz

from ecrf.database.matching.decision import MATCH_PROBABILITY
from ecrf.database.matching.schema import CONTEXT
from ecrf.database.storage import StorageRule
from ecrf.datatypes import Record
from ecrf.object_types import Mention
from ecrf.schemas.product import PRODUCT, make_product_record, read_offer
from ecrf.schemas.product_groups import find_different
from ecrf.schemas.product_records import SHARED
from ecrf.text.folding import fold

_CODES = ("sku", "gtin")
_MIN_LIKENESS = 90  # per cent, of a name that a shop has reworded


class Origin(NamedTuple):
    """Where and when a page was captured. Either may be unknown, and so empty."""

    host: str
    fetched: str  # in ISO 8601


def add_origin(record: Record, origin: Origin) -> Record:
    """Return a page's record with its origin in the context."""
    known = {key: value for key, value in origin._asdict().items() if value}
    return record | {CONTEXT: record.get(CONTEXT, {}) | known} if known else record


def _read_origin(record: Record) -> Origin:
    return Origin._make(record.get(CONTEXT, {}).get(key, "") for key in Origin._fields)


def is_older(record: Record, other: Record) -> bool:
    """Return whether a page is known to have been captured before another."""
    return "" < _read_origin(record).fetched < _read_origin(other).fetched


def revise_offer(old: Mention, new: Mention) -> Record | None:
    """Return the record that replaces `old`, or None if `new`, which has the same source, is another page.

    An older capture replaces nothing, so that archives may be stored in any order.
    """
    if not _is_same_page(old.record, new.record, is_address="://" in (new.source or "")):
        return None
    if is_older(new.record, old.record):
        return old.record
    before, context = old.record.get(CONTEXT, {}), dict(new.record.get(CONTEXT, {}))
    if new.record == make_product_record(read_offer(new.record)):  # It was not mined, and keeps what was before.
        context |= {key: before[key] for key in before.keys() - read_offer(old.record).keys() - {SHARED}}
    # A smaller crawl may not show that many products have an identifier.
    if shared := {field for field in before.get(SHARED, ()) if old.record.get(field) == new.record.get(field)}:
        context[SHARED] = sorted(shared.union(context.get(SHARED, ())))
    return new.record | ({CONTEXT: dict(sorted(context.items()))} if context else {})


def _is_same_page(old: Record, new: Record, *, is_address: bool) -> bool:
    """Return whether two records are of one shop's offer. A file's name may pass to another shop; an address cannot."""
    first, second = read_offer(old), read_offer(new)
    codes_agree = [first[key] == second[key] for key in _CODES if key in first and key in second]
    hosts = {_read_origin(old).host, _read_origin(new).host} - {""}
    if not (is_address or (all(codes_agree) and len(hosts) < 2)):
        return False
    names = fold(first.get("name", "")), fold(second.get("name", ""))
    if names[0] == names[1] and all(codes_agree):
        return True
    # Equal codes may be placeholders, such as "000", so the rest must bear them out.
    rest = [{key: value for key, value in record.items() if key not in _CODES} for record in (old, new)]
    if find_different(rest):
        return False
    likeness = fuzz.token_set_ratio(*names)
    if PRODUCT.probability(*(PRODUCT.profile(record, parsed=True) for record in rest)) >= MATCH_PROBABILITY:
        return is_address or any(codes_agree) or likeness >= _MIN_LIKENESS
    return any(codes_agree) and likeness >= _MIN_LIKENESS


OFFER = StorageRule(schema=PRODUCT, make_record=make_product_record, revise=revise_offer)
