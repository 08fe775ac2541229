"""Floors under the figures of docs/benchmarks.md. Raise them when the figures rise."""

import pytest

from benchmarks.accuracy.linking import cora_scores, score_labelled_pairs
from benchmarks.accuracy.searches import read_search, score_search

# The labels miss this duplicate. Both records have one Ukrainian title, year, issue and range of pages, and one author,
# whose name is in Cyrillic in one and in Latin letters in the other.
UNLABELLED_DUPLICATES = {"digital_work": {"id_3000384": "id_0000000"}}


def test_cora_strings_in_two_orders(data):
    assert min(score.f1 for score in cora_scores(data, "dev", (None, 0))) >= 99


def test_dblp_acm(data):
    assert score_labelled_pairs(data, "DBLP-ACM", "dev").f1 >= 98.3


def test_dblp_scholar(data):
    score = score_labelled_pairs(data, "DBLP-Scholar", "dev")
    assert score.f1 >= 93
    assert score.precision >= 99


@pytest.mark.parametrize(("name", "floor"), [("stroke", 99.3), ("diabetes", 99.3), ("digital_work", 98.7)])
def test_a_literature_search_has_no_false_merge(data, name, floor):
    rows, works = read_search(data, name)
    score = score_search(rows, works | UNLABELLED_DUPLICATES.get(name, {}))
    assert score["false merges"] == 0
    assert score["F1"] >= floor
    assert score["doubts in 100 records"] <= 3
