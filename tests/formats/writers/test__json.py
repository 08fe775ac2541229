"""The compiled encoder writes what the standard library does."""

import json
import random

import pytest

from ecrf.datatypes import Result, Shape, Span
from ecrf.formats.writers._json import encode, encode_canonical, encode_compact, encode_result

CHARACTERS = [*map(chr, range(0x100)), *"\u2027\u2028\u2029\u202a\u2068\ud800\udfff漢😀"]


def encode_plainly(value):
    encoded = json.dumps(value, ensure_ascii=False)
    return encoded.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def draw_text(rng):
    return "".join(rng.choices(CHARACTERS, k=rng.choice([0, 1, 5, 5, 2000])))


def draw_value(rng, depth=0):
    match rng.randrange(7 if depth < 3 else 4):
        case 0:
            return draw_text(rng)
        case 1:
            return rng.choice([rng.randrange(-20, 11_000), 10**30, True, False, None, Shape.PERSON])
        case 2:
            return rng.choice([rng.random(), 0.0, -0.0, 1.0, 1e-5, 0.99999, 1e300, float("inf"), float("nan")])
        case 3:
            return round(rng.uniform(-1, 2), 4)
        case 4:
            return rng.choice([list, tuple])(draw_value(rng, depth + 1) for _ in range(rng.randrange(4)))
    keys = rng.choices([draw_text(rng), "a", "b", "\u2028", 7], k=rng.randrange(4))
    return {key: draw_value(rng, depth + 1) for key in keys}


def test_random_values():
    rng = random.Random(0)
    for _ in range(2000):
        value = draw_value(rng)
        assert encode(value) == encode_plainly(value)


@pytest.mark.parametrize(("encode_ascii", "sort_keys"), [(encode_compact, False), (encode_canonical, True)])
def test_random_values_in_the_stored_form(encode_ascii, sort_keys):
    rng = random.Random(1)
    for value in [{2: "b", 1: "a"}, "\U0010ffff\U00010000\uffff\u0800\u07ff", *(draw_value(rng) for _ in range(2000))]:
        try:
            expected = json.dumps(value, separators=(",", ":"), sort_keys=sort_keys)
        except TypeError:  # Numbers and strings do not sort together.
            with pytest.raises(TypeError):
                encode_ascii(value)
        else:
            assert encode_ascii(value) == expected


@pytest.mark.parametrize("encode_ascii", [encode_compact, encode_canonical])
def test_a_record_that_is_emptied_while_it_is_written(encode_ascii):
    class Emptying(dict):
        def items(self):
            record["a"].clear()
            record.clear()
            return super().items()

    record = {"a": [[Emptying(x=1), list(range(2))]], "b": list(range(3))}
    assert encode_ascii(record) == '{"a":[[{"x":1},[0,1]]],"b":[0,1,2]}'


def test_each_character_at_each_place_in_plain_text():
    texts = [f"{'a' * place}{character}{'z' * 16}" for character in CHARACTERS for place in range(9)]
    assert encode(texts) == encode_plainly(texts)
    assert encode_compact(texts) == json.dumps(texts, separators=(",", ":"))


def test_every_probability_and_small_number():
    values = [number / divisor if divisor else number for number in range(10_002) for divisor in (0, 10_000)]
    assert encode(values) == encode_plainly(values)


def test_a_deep_value_is_written_and_a_circular_one_is_refused():
    innermost = value = []
    for _ in range(100):
        value = [{"a": value}]
    assert encode(value) == encode_plainly(value)
    innermost.append(value)
    with pytest.raises(ValueError, match="Circular"):
        encode(value)


@pytest.mark.parametrize("count", range(3))
def test_the_line_of_a_result(count):
    spans = (Span("title", 0, 4, 0.25), Span('a "b"', 5, 20_000))[:count]
    result = Result(kind="citation", text="Peat\u2028é", spans=spans, record={"title": "Peat"}, confidence=0.5)
    row = {"source": None, "text": result.text, "spans": [span._asdict() for span in spans], "record": result.record}
    assert encode_result(result, ', "repeats": 3') == encode_plainly(row | {"confidence": 0.5, "repeats": 3}) + "\n"
