"""Puts a product together from its pages' offers and tuples, whether they were just read or come from a database."""

from collections.abc import Iterable, Mapping
from dataclasses import fields

from ecrf.mining.agreement import agree_features
from ecrf.product_types import MinedTuple, Offer, Product
from ecrf.schemas.product_groups import agree_record

_OFFER_FIELDS = [field.name for field in fields(Offer) if field.name != "source"]


def assemble_product(
    id_: int, offers: Mapping[str, Mapping[str, str]], tuples: Iterable[MinedTuple], names: Mapping[str, str]
) -> Product:
    """Return the product whose pages make these offers, by source. `names` has each attribute's name, by id."""
    return Product(
        id=id_,
        record=agree_record(offers.values()),
        offers=tuple(
            Offer(source=source, **{key: offer.get(key) for key in _OFFER_FIELDS}) for source, offer in offers.items()
        ),
        features=agree_features(tuples, names),
    )
