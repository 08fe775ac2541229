from functools import partial
from random import Random

import pytest

from ecrf.kinds.citation.record import type_features as features
from ecrf.kinds.citation.record._scores import Slot, find_best_class
from ecrf.text.folding import fold

PIECES = [*"ababAB.(-é1森", "abab", "Abba", "ba" * 9, *"   \u00a0"]


@pytest.mark.parametrize("n_classes", [1, 5, 32])
@pytest.mark.parametrize("key", ["container", "opening", "address", "journal"])
def test_the_best_class_is_the_first_with_the_highest_sum_over_the_features(key, n_classes):
    random, classes = Random(0), [f"c{index}" for index in range(n_classes)]
    texts = ["".join(random.choices(PIECES, k=random.randrange(12))) for _ in range(300)] + ["a " * 24 + "b"]
    texts = list(map(fold, texts)) if key == "journal" else texts
    weights = {
        feature: {name: random.randint(-9, 3) for name in classes if random.random() < 0.5}
        for text in texts[::2]
        for feature in features.describe_value(key, text)
    }
    rows = {feature: " ".join(f"{name} {weight}" for name, weight in row.items()) for feature, row in weights.items()}
    slots = {key: Slot(partial(features.describe_word, key), rows, classes, *features.find_extents(key))}
    for text in texts:
        found = [weights.get(feature, {}) for feature in features.describe_value(key, text)]
        sums = [sum(row.get(name, 0) for row in found) for name in classes]
        assert find_best_class(slots, [(key, text)], n_classes) == sums.index(max(sums)), text


def test_an_item_is_described_once_until_the_cache_is_full():
    described = []
    slots = {"x": Slot(lambda item: described.append(item) or [], {}, [])}
    find_best_class(slots, [("x", item) for item in (0, 0, *range(1, 20_000), 0)], 1)
    assert described == [*range(20_000), 0]


def test_too_many_classes_are_refused():
    with pytest.raises(ValueError, match="too many"):
        Slot(list, {}, list(map(str, range(33))))


@pytest.mark.parametrize("row", ["film 3", "book", "book x"])
def test_a_broken_row_is_refused(row):
    with pytest.raises(ValueError, match="no row"):
        Slot(list, {"any": row}, ["book"])
