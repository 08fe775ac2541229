import numpy as np
import pytest

from ecrf.kinds.citation.in_text._templates import Templates, WeightRows, bucket, sum_nearby

PARTS = [[("a", 0)], [("b", -1), ("a", 2)], [("a", -2), ("b", 0), ("b", 1)]]
SEEDS = np.array([0, 2**64 - 1, 12345], np.uint64)
SIZES = (0, 1, 2, 64, 150)


def draw_columns(size):
    return dict(zip("ab", np.random.default_rng(size).integers(-1, 4, (2, size)), strict=True))


def compute_key(columns, line, seed, parts):
    first, *others = (
        int(columns[name][line + by]) if 0 <= line + by < len(columns[name]) else -1 for name, by in parts
    )
    key = seed + first
    for value in others:
        key = key * 0x9E3779B97F4A7C15 + value
    return key % 2**64


@pytest.mark.parametrize("size", SIZES)
def test_keys_match_brute_force(size):
    columns = draw_columns(size)
    expected = [
        [compute_key(columns, t, *each) for each in zip(SEEDS.tolist(), PARTS, strict=True)] for t in range(size)
    ]
    assert Templates(SEEDS, PARTS).hash(columns).tolist() == expected


@pytest.mark.parametrize("size", SIZES)
def test_scores_match_brute_force(size):
    rng, templates, columns = np.random.default_rng(0), Templates(SEEDS, PARTS), draw_columns(size)
    known = np.unique(templates.hash(draw_columns(100)))[::2].tolist()
    weights = {(key, label): float(rng.integers(-9, 9)) for label in (0, 7, 27) for key in known}
    keys, labels = zip(*weights, strict=True)
    rows = WeightRows(np.array(keys, np.uint64), np.array(labels), np.array([*weights.values()], np.float32), 28)
    expected = [
        [sum(weights.get((key, label), 0) for key in line) for label in range(28)]
        for line in templates.hash(columns).tolist()
    ]
    assert templates.score(columns, rows).tolist() == expected


@pytest.mark.parametrize("size", SIZES)
def test_sums_and_buckets_match_brute_force(size):
    values = draw_columns(size)["a"]
    assert sum_nearby(values, 3).tolist() == [values[max(t - 3, 0) : t + 4].sum() for t in range(size)]
    assert bucket(values / 2, 0, 0.5, 1.2).tolist() == np.searchsorted([0, 0.5, 1.2], values / 2, "right").tolist()


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="disagree"):
        Templates(SEEDS, PARTS).hash({"a": np.arange(3), "b": np.arange(2)})
    with pytest.raises(ValueError, match="offset"):
        Templates(SEEDS[:1], [[("a", 3)]])
    with pytest.raises(ValueError, match="out of range"):
        WeightRows(SEEDS, np.array([0, 1, 2]), np.ones(3, np.float32), 2)
