"""The schema of a product. A record describes one page's offer, and an object's record collects those of its pages."""

from collections.abc import Mapping, Sequence

from ecrf.database.matching import IDENTIFIER, TEXT
from ecrf.database.matching.schema import CONTEXT, Attribute, Schema
from ecrf.datatypes import Record

_FIELDS = ("name", "brand", "mpn", "gtin", "sku")  # Each is a list of strings.
_TERMS = ("price", "currency", "availability")  # They belong to one page, and so are kept in its context.


def make_product_record(offer: Mapping[str, str], pairs: Sequence[tuple[str, str]] = ()) -> Record:
    """Return the record by which a page is matched, given its offer and the (name, value) pairs that it states."""
    record: Record = {field: [offer[field]] for field in _FIELDS if offer.get(field)}
    context = {field: offer[field] for field in _TERMS if offer.get(field)}
    return record | ({CONTEXT: context} if context else {})


def read_offer(record: Record) -> dict[str, str]:
    """Return the offer that a record was made of. Of an object's record, return the first value of each field."""
    context = record.get(CONTEXT, {})
    offer = {field: record[field][0] for field in _FIELDS if record.get(field)}
    return offer | {field: context[field] for field in _TERMS if field in context}


PRODUCT = Schema(
    name="product",
    attributes=(
        Attribute(name="name", role="key", matcher=TEXT, multivalued=True),
        Attribute(name="brand", role="important", matcher=TEXT, multivalued=True),
        Attribute(name="mpn", role="important", matcher=IDENTIFIER, multivalued=True),
        Attribute(name="gtin", role="important", matcher=IDENTIFIER, multivalued=True),
        Attribute(name="sku", role="other", matcher=TEXT, multivalued=True),
    ),
)
