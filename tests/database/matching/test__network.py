"""The compiled network gives what its formula does."""

import math
import random
from array import array

import pytest

from ecrf.database.matching._network import evaluate

ROWS = {"title": {"same": 1, "slip": 2}, "year": {"same": 3}, "date": {"same": 3}}


@pytest.mark.parametrize("hidden", [0, 1, 40])
def test_random_networks(hidden):
    rng = random.Random(hidden)
    for _ in range(100):
        weights = [[rng.uniform(-1, 1) for _ in range(hidden + 2)] for _ in range(4)]
        output, strict = [rng.random() for _ in range(hidden)], rng.choice([0.0, 1.0])
        evidence = {
            field: {finding: rng.uniform(-2, 2) for finding in rng.sample(["same", "slip", "new"], rng.randrange(4))}
            for field in rng.sample([*ROWS, "new"], rng.randrange(5))
        }
        terms = [(1.0, 0)] + [
            (value, ROWS[field][finding])
            for field, findings in evidence.items()
            for finding, value in findings.items()
            if finding in ROWS.get(field, ())
        ]
        first, *units, last = (sum(value * weights[row][k] for value, row in terms) for k in range(hidden + 2))
        expected = first + strict * last + sum(w * math.tanh(unit) for w, unit in zip(output, units, strict=True))
        arrays = array("d", [weight for row in weights for weight in row]).tobytes(), array("d", output).tobytes()
        assert evaluate(evidence, ROWS, *arrays, strict) == pytest.approx(expected, abs=1e-12)
        assert evaluate(dict(reversed(evidence.items())), ROWS, *arrays, strict) == evaluate(
            evidence, ROWS, *arrays, strict
        )
