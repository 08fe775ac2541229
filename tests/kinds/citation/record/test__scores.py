from random import Random

import pytest

from ecrf.kinds.citation.record._scores import Slot, find_best_class


@pytest.mark.parametrize("n_classes", [1, 5, 32])
def test_the_best_class_is_the_first_with_the_highest_sum(n_classes):
    random, columns = Random(0), {f"c{index}": index for index in range(n_classes)}
    weights = {
        (key, letter): {name: random.randint(-9, 3) for name in columns if random.random() < 0.5}
        for key in "xy"
        for letter in "abcd"
    }
    rows = {place: " ".join(f"{name} {weight}" for name, weight in row.items()) for place, row in weights.items()}
    slots = {key: Slot(list, {letter: rows[key, letter] for letter in "abcd"}, columns) for key in "xy"}
    for _ in range(200):
        words = [(key, ["".join(random.choices("abcdef", k=random.randrange(4))) for _ in range(2)]) for key in "xyx"]
        features = [(key, letter) for key, items in words for letter in "".join(items)]
        sums = [sum(weights.get(feature, {}).get(name, 0) for feature in features) for name in columns]
        assert find_best_class(slots, words, n_classes) == sums.index(max(sums))


def test_an_item_is_described_once_until_the_cache_is_full():
    described = []
    slots = {"x": Slot(lambda item: described.append(item) or [], {}, {})}
    find_best_class(slots, [("x", [0, 0, *range(1, 20_000), 0])], 1)
    assert described == [*range(20_000), 0]


def test_too_many_classes_are_refused():
    with pytest.raises(ValueError, match="too many"):
        Slot(list, {}, {"last": 32})
