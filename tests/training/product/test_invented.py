"""The invented pages and their labels, on which the product model is trained."""

import pytest

import ecrf
from ecrf.kinds.product.candidates import make_key
from ecrf.kinds.product.record import build_record
from training.product.choosing import fit_choices, gather_findings
from training.product.train import invent_pages


@pytest.fixture(scope="module")
def pages():
    return invent_pages(120, seed=99)


def test_the_labels_give_back_the_truth(pages):
    for page in pages:
        record = build_record(page.block, page.example.spans)
        assert bool(record) <= bool(page.truth)
        for label in record.keys() - {"currency"}:
            assert make_key(label, record[label]) == make_key(label, page.truth[label][0])


def test_the_shipped_model_reads_new_invented_pages(pages):
    results = ecrf.load("product")._model.extract([page.block for page in pages])
    pairs = list(zip(results, pages, strict=True))
    assert sum(bool(result.record) != bool(page.truth) for result, page in pairs if page.block.runs) <= 4
    prices = [
        (result.record.get("price", "0"), page.truth["price"][0]) for result, page in pairs if page.truth.get("price")
    ]
    assert sum(float(found) == float(true) for found, true in prices) >= 0.88 * len(prices) > 50


def test_choosing_learns_to_follow_the_crf(pages):
    findings = gather_findings(ecrf.load("product")._model, [page.block for page in pages])
    weights = fit_choices([(found, page.truth, 1.0) for found, page in zip(findings, pages, strict=True)])
    assert weights["price"]["odds"] > 0.3
    assert weights["page"]["finds price"] > 0
