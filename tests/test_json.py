import json
from functools import partial

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ecrf._json import Encoder
from ecrf.datatypes import Span

plain = partial(json.dumps, ensure_ascii=False)
TEXTS = st.text(st.sampled_from('a"\\\n\0\x7fé巻😀\ud800\udc00 '), max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.floats(0, 1) | TEXTS,
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(TEXTS | st.integers(), inner),
    max_leaves=8,
)


@given(VALUES)
@example([steps / 10_000 for steps in range(-2, 10_003)])
@example([-0.0, 1e-5, 0.00015, 0, 2**63 - 1, 2**63, -(2**70), {"a": 1, 2: 3}, [*map(chr, range(256))]])
@example(json.loads("[" * 60 + "]" * 60))
def test_it_writes_what_the_standard_encoder_does(value):
    assert Encoder(plain, Span).encode(value) == plain(value)


def test_the_named_tuple_is_an_object():
    span = Span("title", 0, 12, 0.25)
    assert Encoder(plain, Span).encode((span, span)) == plain([span._asdict()] * 2)


def test_a_value_that_json_lacks_is_refused_and_leaves_nothing_behind():
    encoder = Encoder(plain, Span)
    with pytest.raises(TypeError):
        encoder.encode([1, {2}])
    assert encoder.encode([]) == "[]"
