"""`to_dict` gives what JSON Lines hold, as plain data of the caller's own."""

import io
import json

from hypothesis import given
from hypothesis import strategies as st

import ecrf
from ecrf.object_types import Link, Original

TEXT, SHARE, NUMBER = st.text(max_size=4), st.floats(0, 1), st.integers(0, 20_000)
SOURCE = st.none() | TEXT


def several(strategy):
    return st.lists(strategy, max_size=2).map(tuple)


def keyed(strategy):
    return st.dictionaries(TEXT, strategy, max_size=2)


VALUES = st.recursive(TEXT | NUMBER, lambda inner: st.lists(inner, max_size=2) | keyed(inner), max_leaves=4)
RECORDS = keyed(VALUES)
LOOKS = st.builds(ecrf.Look, size=st.sampled_from([12, 9.5]), bold=st.booleans(), heading=st.integers(0, 2))
RUNS = st.builds(ecrf.Run, NUMBER, NUMBER, LOOKS, st.none() | st.tuples(*[SHARE] * 4), TEXT, st.booleans(), TEXT)
RESULTS = st.builds(
    ecrf.Result, kind=st.just("moth"), text=TEXT, spans=several(st.builds(ecrf.Span, TEXT, NUMBER, NUMBER, SHARE)),
    record=RECORDS, confidence=SHARE, source=SOURCE, object=st.none() | NUMBER, evidence=st.none() | several(TEXT),
    runs=several(RUNS), page_size=st.none() | st.tuples(SHARE, SHARE), repeats=st.none() | NUMBER,
    stated=st.just(True) | several(TEXT),
)  # fmt: skip
ORIGINALS = st.builds(Original, TEXT, TEXT, TEXT, several(st.tuples(TEXT, VALUES)), several(TEXT))
MENTIONS = st.builds(ecrf.Mention, RECORDS, SOURCE, TEXT | NUMBER, st.booleans(), original=st.none() | ORIGINALS)
OBJECTS = st.builds(
    ecrf.Object, id=NUMBER, kind=TEXT, record=RECORDS, mentions=several(MENTIONS), provenance=keyed(several(NUMBER)),
    links=keyed(several(st.builds(Link, NUMBER, TEXT, RECORDS))), edits=keyed(st.none() | VALUES),
)  # fmt: skip
FEATURES = st.builds(
    ecrf.ProductFeature, attribute=TEXT, name=TEXT, value=TEXT, number=st.none() | SHARE, sources=several(TEXT),
    disagreements=keyed(TEXT),
)  # fmt: skip
OFFERS = st.builds(ecrf.Offer, source=TEXT, price=SOURCE)
PRODUCTS = st.builds(ecrf.Product, id=NUMBER, record=keyed(TEXT), offers=several(OFFERS), features=several(FEATURES))


def empty(value):
    """Clear every list and dict in a value."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            empty(item)
        value.clear()


def check(item, **options):
    stream = io.StringIO()
    ecrf.write(item, stream, format="jsonl", **options)
    line = repr(json.loads(stream.getvalue()))  # Unlike ==, this tells the order of keys, and True from 1.
    assert repr(item.to_dict(**options)) == line
    empty(item.to_dict(**options))
    assert repr(item.to_dict(**options)) == line


@given(RESULTS, st.booleans())
def test_a_result(result, runs):
    check(result, runs=runs)


@given(OBJECTS, st.booleans())
def test_an_object(stored, details):
    check(stored, details=details)


@given(PRODUCTS)
def test_a_product(product):
    check(product)
