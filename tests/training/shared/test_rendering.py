import re
from itertools import islice, pairwise
from random import Random

import pytest

from ecrf.kinds.citation.labels import LABELS
from training.shared.rendering.filters import page_range
from training.shared.rendering.grammar import Expansion, compile_rule
from training.shared.rendering.render import render_references

POOLS = {
    f"dblp_{name}": [value]
    for name, value in {
        "title": "Sorting tides in linear time",
        "book": "Tidal Computing",
        "topic": "Harbour Systems",
        "event": "Workshop on Harbour Systems",
        "journal": "Tidal Comput.",
        "acronym": "WHS",
        "series": "Notes on Tides",
        "surname": "Oake",
        "given": "Cara",
    }.items()
}


def test_every_reference_has_clean_text_and_ordered_spans():
    examples = list(islice(render_references(POOLS, Random(0)), 8000))
    assert {span.label for example in examples for span in example.spans} == set(LABELS)
    for example in examples:
        assert not re.search(r"[\x00-\x03]|\$[A-Za-z]|@[a-z_]+<", example.text)
        edges = [0, *(edge for span in example.spans for edge in (span.start, span.end)), len(example.text)]
        assert all(left <= right for left, right in pairwise(edges))


def test_a_seed_fixes_the_references():
    first, again, other = (list(islice(render_references(POOLS, Random(seed)), 50)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_rule_with_a_capital_keeps_its_text_through_a_reference():
    rules = {"Year": compile_rule("Year", "#1000-9999#"), "both": compile_rule("both", "$Year~@two<$Year>")}
    year, short = Expansion(rules, Random(0)).expand("both").split()
    assert year[2:] == short


@pytest.mark.parametrize("body", ["<a|b", "@nothing<a>", "{50%a"])
def test_a_malformed_rule_is_named(body):
    with pytest.raises(ValueError, match="rule 'broken'"):
        compile_rule("broken", body)


def test_page_ranges():
    assert [page_range("311-7", short=short) for short in (False, True)] == ["311-318", "311-8"]
