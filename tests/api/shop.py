"""Invented shop pages, and a crawl that stores them as `ecrf.catalogue` does."""

from ecrf.api.stored_products import StoredCatalogue
from ecrf.product_types import MinedTuple
from ecrf.schemas.product import make_product_record

KETTLE = {"name": "Corvane KT-4410 Electric Kettle 1.7 l", "brand": "Corvane", "mpn": "KT-4410"}
DRILL = {"name": "Halden HD-72 Cordless Drill 18 V", "brand": "Halden", "mpn": "HD-72", "gtin": "0012345678905"}
LAMP = {"name": "Mirelle Arc Floor Lamp, Brass", "brand": "Mirelle", "sku": "LMP/88213"}


def page(source, offer, features=None, **changes):
    return source, offer | {"price": "20.00", "currency": "EUR", "availability": "InStock"} | changes, features or {}


def add(catalogue, pages):
    records = [(source, make_product_record(offer, list(features.items()))) for source, offer, features in pages]
    return catalogue.add_pages(records, [repr(features).encode() for _, _, features in pages])


def mine(pages):
    return {
        source: [
            MinedTuple(source=source, feature=name, value=value, attribute=name.lower(), confidence=1, important=False)
            for name, value in features.items()
        ]
        for source, _, features in pages
    }


def crawl(db, *pages):
    catalogue = StoredCatalogue(db)
    ids = add(catalogue, pages)
    catalogue.save_features(mine(pages), catalogue.load_vocabulary())
    return ids


def prices(db):
    return {each.id: [(offer.source, offer.price) for offer in each.offers] for each in db.products()}


def values(product):
    return {feature.attribute: feature.value for feature in product.features}


def dump(db):
    with db._store.read_transaction() as connection:
        return list(connection.iterdump())
