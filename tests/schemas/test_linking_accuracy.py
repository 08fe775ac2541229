"""Floors under the figures of docs/benchmarks.md. Raise them when the figures rise."""

from benchmarks.accuracy.linking import cora_scores, dblp_acm_scores, digital_work_scores


def test_cora_strings_in_two_orders(data):
    assert min(score.f1 for score in cora_scores(data, "dev", (None, 0))) >= 99


def test_dblp_acm(data):
    assert dblp_acm_scores(data, "dev")[0].f1 >= 98.3


def test_a_literature_search_has_no_false_merge(data):
    [score] = digital_work_scores(data)
    assert score.found == score.right
    assert score.f1 >= 98.7
