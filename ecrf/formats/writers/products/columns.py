"""A catalogue's attributes as the columns of a table, each of text or of numbers in one unit."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ecrf.formats.items import one_line
from ecrf.product_types import Product, ProductFeature
from ecrf.text.units import convert, split_unit

_CONVERTED_DIGITS = 6  # significant ones, which is more than shops print
_CANDIDATE_UNITS = 5  # of an attribute's commonest units, one of which becomes that of its column


class Column(NamedTuple):
    """One attribute, over all products."""

    attribute: str
    name: str
    products: int  # how many state it
    unit: str | None  # of its numbers: "" if they have none, and None if it is a column of text

    @property
    def bare_name(self) -> str:
        """The name without a unit of its own, as in "Weight (kg)", if the column has one to put in its place."""
        return split_unit(self.name)[0] if self.unit else self.name

    def measure(self, feature: ProductFeature) -> float | None:
        """Return a value's number in the column's unit, or None if it has no such number."""
        return None if self.unit is None else _measure(feature, self.unit)


def list_columns(products: Iterable[Product]) -> list[Column]:
    """List a column for each attribute. Those that many products state, or make important, come first."""
    stated: dict[str, list[ProductFeature]] = defaultdict(list)
    for product in products:
        for feature in product.features:
            stated[feature.attribute].append(feature)
    ranked = sorted(stated.values(), key=lambda features: -sum(1 + feature.important for feature in features))
    return [Column(each[0].attribute, name_feature(each[0]), len(each), _choose_unit(each)) for each in ranked]


def name_feature(feature: ProductFeature) -> str:
    return one_line(feature.name or feature.attribute)


def _choose_unit(features: Sequence[ProductFeature]) -> str | None:
    """Return the commonest of the units that can express most values, or None if none expresses over half."""
    units = Counter(feature.unit or "" for feature in features if feature.number is not None)
    reach = {
        unit: sum(_measure(feature, unit) is not None for feature in features)
        for unit, _ in units.most_common(_CANDIDATE_UNITS)
    }
    best = max(reach, key=reach.__getitem__, default=None)
    return best if best is not None and 2 * reach[best] > len(features) else None


def _measure(feature: ProductFeature, unit: str) -> float | None:
    number = feature.number
    if number is not None and (feature.unit or "") != unit:
        converted = convert(number, feature.unit, unit or None)
        number = converted and float(f"{converted:.{_CONVERTED_DIGITS}g}")
    return number if number is not None and math.isfinite(number) else None
