"""What the roles and matchers of a user's kind promise, whatever its other attributes."""

from itertools import product

import pytest

import ecrf
from ecrf.database.matching.decision import MATCH_PROBABILITY
from ecrf.kinds.custom.schema import build_schema

KETTLES = "A study of tea kettles"
SAME = [
    *(("text", "Stock pot", other) for other in ("Stock pot", "STOCK-POT", "Stockpot", "Stcok pot", "Stock pots")),
    ("text", "Brassgate", "Brasgate"),
    ("text", "Dunmarrow whisk", "Dunmorrow whisk"),
    *(("title", KETTLES, other) for other in (KETTLES, "A study of tea ketltes", f"{KETTLES}: Their rise and fall")),
    ("title", "Editorial", "EDITORIAL"),
    ("title", "Emma", "Emma"),
    ("title", "Kettles", "Kettles: A short history of boiling water in the northern dales"),
    *(("name", "Ada Oake", other) for other in ("Ada Oake", "A. Oake", "Oake, Ada")),
    ("name", "Oake", "Oake"),
    ("identifier", "KT 555 0100", "kt5550100"),
    *(("number", "5 l", other) for other in ("5 litres", "5000 ml", "5")),
    ("year", "May 1999", "1999"),
    (str.startswith, "Corvane", "Corv"),
]
DIFFERENT = [
    *(("text", "Stock pot", other) for other in ("Tea strainer", "Stock pan", "Stock pot lid", "Stock pot 2")),
    ("text", "Steel toaster", "Steel roaster"),
    ("text", "Cotton shirt XL", "Cotton shirt XS"),
    ("text", "Halcott camera A7", "Halcott camera A7R"),
    *(("title", KETTLES, other) for other in ("A history of toast", "A study of tin kettles", f"{KETTLES} II")),
    ("title", "Maternal smoking and the growth of children", "Paternal smoking and the growth of children"),
    ("title", "Annual report on the weirs of the dales, 2019", "Annual report on the weirs of the dales, 2020"),
    ("title", "Corvane gooseneck kettle with thermometer, black", "Corvane gooseneck kettle with thermometer, white"),
    ("title", "Cooking with gas in the northern dales", "Cooking without gas in the northern dales"),
    *(("name", "Ada Oake", other) for other in ("Ben Oake", "Amy Oake", "Ada Lind")),
    ("identifier", "555 0100", "555 0101"),
    *(("number", "5 l", other) for other in ("6 l", "5 ml")),
    ("number", "$5", "5 €"),
    *(("year", "1999", other) for other in ("2000", "2010")),
    (str.startswith, "Corvane", "Halcott"),
]
FILLERS = [("text", "Elmsworth"), ("title", "Water mills of the northern dales"), ("year", "1987"), ("name", "Bo Lind")]


def list_probabilities(role, matcher, first, second, *, code=None):
    """Compare two values in kinds with many numbers of further attributes, which all agree."""
    found = []
    for keys, important, other, filler in product((0, 1, 5), (0, 8), (0, 8), FILLERS):
        roles = ["key"] * (keys + (role != "key")) + ["important"] * important + ["other"] * other
        attributes = {f"a{n}": {"role": each, "matcher": filler[0]} for n, each in enumerate(roles)}
        shared = {name: [filler[1]] for name in attributes} | {"code": code}
        attributes |= {"value": {"role": role, "matcher": matcher}, "code": {"matcher": "identifier"}}
        schema = build_schema(ecrf.Kind(name="thing", attributes=attributes))
        a, b = (schema.profile(shared | {"value": [value]}, parsed=True) for value in (first, second))
        found.append(schema.probability(a, b))
        assert schema.probability(b, a) == pytest.approx(found[-1])
    return found


@pytest.mark.parametrize("role", ["key", "important", "other"])
@pytest.mark.parametrize("values", SAME, ids=str)
def test_noise_does_not_part_records(role, values):
    assert min(list_probabilities(role, *values)) >= MATCH_PROBABILITY


@pytest.mark.parametrize("role", ["key", "important"])
@pytest.mark.parametrize("values", DIFFERENT, ids=str)
def test_a_difference_parts_records_unless_they_share_an_identifier(role, values):
    assert max(list_probabilities(role, *values)) < 0.5
    assert min(list_probabilities(role, *values, code=["K-17"])) >= MATCH_PROBABILITY


@pytest.mark.parametrize("values", DIFFERENT, ids=str)
def test_in_another_role_only_an_identifier_parts_records(values):
    is_match = {each >= MATCH_PROBABILITY for each in list_probabilities("other", *values)}
    assert is_match == {values[0] != "identifier"}


def compare(attributes, first, second):
    schema = build_schema(ecrf.Kind(name="thing", attributes=attributes))
    a, b = schema.profile(first, parsed=True), schema.profile(second, parsed=True)
    return schema.probability(a, b), schema.explain(a, b)


@pytest.mark.parametrize("count", [1, 3, 6, 20])
def test_equal_keys_match_however_many_other_attributes_differ(count):
    others = {f"a{n}": {} for n in range(count)}
    first, second = ({"product": ["Stock pot"]} | {name: [value] for name in others} for value in ("Red", "Blue"))
    assert compare({"product": {"role": "key"}, **others}, first, second)[0] >= MATCH_PROBABILITY


@pytest.mark.parametrize("second", [{}, {"brand": ["Corvane"]}, {"colour": ["Red"]}])
def test_a_record_without_its_key_joins_nothing(second):
    attributes = {"product": {"role": "key"}, "brand": {"role": "important"}, "colour": {}}
    first = {"product": ["Stock pot"], "brand": ["Corvane"], "colour": ["Red"]}
    assert compare(attributes, first, second)[0] < MATCH_PROBABILITY


def test_an_explanation_names_the_attributes():
    attributes = {"product": {"role": "key"}, "size": {"role": "important", "matcher": "number"}}
    _, reasons = compare(attributes, *({"product": ["Stock pot"], "size": [size]} for size in ("5 l", "5 ml")))
    found = {(reason.field, reason.finding, reason.weight > 0) for reason in reasons}
    assert found == {("product", "the same", True), ("size", "another unit or currency", False)}
