from random import Random

import pytest

from training.shared.sources import read_lists
from training.ties.notes import list_real_documents, read_references, write_notes, write_series
from training.ties.train import Choice, fit_softmax, measure


@pytest.fixture(scope="module")
def rows(data):
    return [row for row in read_lists(data) if row["split"] == "dev"]


def test_the_fit_finds_the_odds_of_a_feature():
    options = [["cue"], []]
    weights = fit_softmax([Choice(options, 0, 900.0), Choice(options, 1, 100.0)])
    assert weights["cue"] == pytest.approx(2.2, abs=0.03)


def test_no_real_list_loses_an_entry(rows):
    assert measure(list_real_documents(rows)) == {"new work kept": len(rows)}


def test_no_list_of_like_entries_loses_one(rows):
    references, random = read_references(rows[::3]), Random(2)
    assert measure(write_series(references, random) for _ in range(60)) == {"new work kept": 720}


def test_short_forms_of_unseen_references_are_tied(rows):
    references, random = read_references(rows[::3]), Random(2)
    counts = measure(write_notes(references, random) for _ in range(100))
    assert counts["repeat right"] / (counts["repeat right"] + counts["repeat wrong"] + counts["repeat missed"]) > 0.88
    assert counts["new work tied"] / counts["new work kept"] < 0.005
