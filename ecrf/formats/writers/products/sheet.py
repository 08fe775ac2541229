"""A catalogue as one wide table: a row for each product, and a column for each common attribute."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from ecrf.formats.items import one_line
from ecrf.formats.writers.products.columns import Column, list_columns, name_feature
from ecrf.formats.writers.products.prices import format_price, list_cheapest, rank_currencies
from ecrf.product_types import Product

_FIRST = ("id", "name", "brand", "mpn", "price", "currency", "offers", "sources")
_LAST = ("other-prices", "other-features", "disagreements")
_ENOUGH_PRODUCTS = 5
_MAX_ATTRIBUTES = 200  # that get a column


def make_sheet(products: Sequence[Product]) -> tuple[list[str], Iterator[list[str | Decimal]]]:
    """Return the headings and the rows."""
    products = list(map(_drop_repeats_of_record, products))
    common = _choose_columns(products)
    columns = {column.attribute: column for column in common}
    currencies = rank_currencies(products)
    headings = [*_FIRST, *_make_headings(common), *_LAST]
    return headings, (_make_row(product, columns, currencies) for product in products)


def _drop_repeats_of_record(product: Product) -> Product:
    """Leave out a feature such as "Brand" if the record's column of that name says the same."""
    record = {(key, value.casefold()) for key, value in product.record.items()}
    features = (
        feature
        for feature in product.features
        if feature.disagreements or (feature.name.casefold(), feature.value.casefold()) not in record
    )
    return replace(product, features=tuple(features))


def _choose_columns(products: Sequence[Product]) -> list[Column]:
    """List the common attributes. Five products are always enough, so that each kind in a mixed crawl has its own."""
    least = min(_ENOUGH_PRODUCTS, len(products), max(2, math.ceil(len(products) / 10)))
    return [column for column in list_columns(products) if column.products >= least][:_MAX_ATTRIBUTES]


def _make_headings(columns: Sequence[Column]) -> Iterator[str]:
    """Name each column with its unit. A name that is taken, in any letter case, gets a number."""
    taken = {*_FIRST, *_LAST}
    for column in columns:
        heading = name = f"{column.bare_name} ({one_line(column.unit)})" if column.unit else column.name
        number = 1
        while heading.casefold() in taken:
            number += 1
            heading = f"{name} #{number}"
        taken.add(heading.casefold())
        yield heading


def _make_row(product: Product, columns: Mapping[str, Column], currencies: Sequence[str]) -> list[str | Decimal]:
    cheapest = list_cheapest(product, currencies)
    price, currency = (cheapest[0].price, cheapest[0].currency) if cheapest else (None, None)
    cells, others = _place_features(product, columns)
    disagreements = (
        f"{name_feature(feature)}: {value} ({source})"
        for feature in product.features
        for source, value in feature.disagreements.items()
    )
    return [
        str(product.id),
        *(one_line(product.record.get(key, "")) for key in ("name", "brand", "mpn")),
        one_line(price or ""),
        one_line(currency or ""),
        str(len(product.offers)),
        one_line("; ".join(offer.source for offer in product.offers)),
        *(cells.get(attribute, "") for attribute in columns),
        "; ".join(map(format_price, cheapest[1:])),
        one_line("; ".join(others)),
        one_line("; ".join(disagreements)),
    ]


def _place_features(product: Product, columns: Mapping[str, Column]) -> tuple[dict[str, str | Decimal], list[str]]:
    """Return a product's cells by attribute, and as "name: value" each feature that no column can hold."""
    cells: dict[str, str | Decimal] = {}
    others = []
    for feature in product.features:
        column = None if feature.attribute in cells else columns.get(feature.attribute)
        if column and column.unit is None:
            cells[feature.attribute] = one_line(feature.value)
        elif column and (number := column.measure(feature)) is not None:
            cells[feature.attribute] = Decimal(repr(number)).normalize()
        else:
            others.append(f"{name_feature(feature)}: {feature.value}")
    return cells, others
