"""The compiled network gives what its formula does, and the lexicon what a dict would."""

import math
import random
from array import array
from zlib import crc32

import pytest

from ecrf.database.matching._scoring import Lexicon, evaluate, hash_entry

RNG = random.Random(0)
WORDS = sorted({"".join(RNG.choices("abé語\ud800", k=RNG.randrange(7))) for _ in range(400)})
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


def test_a_hash_is_the_crc_of_the_bytes():
    assert list(map(hash_entry, WORDS)) == [crc32(word.encode("utf-8", "surrogatepass")) for word in WORDS]


@pytest.mark.parametrize("count", [0, 1, 2, 100])
def test_listed_words_have_their_codes_and_others_none(count):
    codes = {word: 255 - at for at, word in enumerate(sorted(WORDS[:count], key=hash_entry))}
    lexicon = Lexicon(b"".join(hash_entry(word).to_bytes(4, "little") for word in codes) + bytes(codes.values()))
    assert list(map(lexicon.look_up, WORDS)) == [codes.get(word, 0) for word in WORDS]
