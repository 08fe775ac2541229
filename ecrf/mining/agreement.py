"""Chooses the value that a product's pages agree on for each attribute, and finds those that contradict it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ecrf.product_types import MinedTuple, ProductFeature
from ecrf.text.units import read_amount


def agree_features(tuples: Iterable[MinedTuple], names: Mapping[str, str]) -> tuple[ProductFeature, ...]:
    """Return one feature for each attribute of a product's lined-up tuples, with the important ones first."""
    by_attribute = defaultdict(list)
    for row in tuples:
        by_attribute[row.attribute].append(row)
    features = []
    for attribute, rows in by_attribute.items():
        votes = Counter(row.value for row in rows)
        best = max(rows, key=lambda row: (votes[row.value], row.confidence))
        number, unit = read_amount(best.value, best.feature or "") or (None, None)
        features.append(
            ProductFeature(
                attribute=attribute,
                name=names.get(attribute, attribute),
                value=best.value,
                number=number,
                unit=unit,
                important=any(row.important for row in rows),
                sources=tuple(dict.fromkeys(row.source for row in rows)),
            )
        )
    return tuple(sorted(features, key=lambda feature: not feature.important))
