"""Floors for the shipped model, on real citations that it never trained on."""

from pathlib import Path

import pytest

import ecrf
from benchmarks.accuracy.citations import rows_in_split, tally_sets
from training.citation.conventions import as_example
from training.shared.sources import read_citations, read_lists


@pytest.fixture(scope="module")
def rows(data):
    return read_citations(data)


@pytest.fixture(scope="module")
def tallies(rows):
    return tally_sets(ecrf.load("citation"), rows_in_split(rows, "test"))


def test_all_test_sets_together(tallies):
    assert tallies["all"].citations > 3800
    assert tallies["all"].f1 >= 96.5
    assert tallies["all"].whole_share >= 85


def test_each_test_set(tallies):
    assert len(tallies) == 8
    assert {name: tally.f1 for name, tally in tallies.items() if tally.f1 < 93} == {}


def test_confidence_is_honest(tallies):
    assert tallies["all"].sure_precision >= 97.5
    assert tallies["all"].sure_share >= 85


def test_twenty_corrections_are_learnt_and_cost_no_general_accuracy(rows):
    shipped, dev = ecrf.load("citation"), rows_in_split(rows, "dev")
    unseen = [as_example(row) for row in rows if row["set"].endswith("humanities") and row["split"] == "train"]
    wrong = {mistake.text for mistake in ecrf.evaluate(shipped, unseen).errors}
    corrections = [example for example in unseen if example.text in wrong][:20]
    assert len(corrections) == 20
    adjusted = ecrf.train("citation", corrections, base=shipped)
    assert ecrf.evaluate(adjusted, corrections).whole_records >= 0.85
    assert tally_sets(adjusted, dev)["all"].f1 >= tally_sets(shipped, dev)["all"].f1 - 0.3


def test_the_model_is_small():
    assert (Path(ecrf.__file__).parent / "kinds" / "citation" / "model.ecrf").stat().st_size <= 5_000_000


def test_books_and_footnotes(data):
    rows = [row for row in read_lists(data) if row["split"] == "test" or row["set"] == "bilbo-notes"]
    tallies = tally_sets(ecrf.load("citation"), rows)
    floors = {"bilbo-notes": 91, "jats": 99, "jats-books": 97, "linkedbooks": 96.5, "scielo": 98}
    assert {name: tallies[name].f1 for name, floor in floors.items() if tallies[name].f1 < floor} == {}
    assert tallies["bilbo-notes"].whole_share >= 72
    assert tallies["bilbo-notes"].sure_precision >= 96.5


@pytest.mark.parametrize("number", ["", "7. "])
@pytest.mark.parametrize("signal", ["See", "But see", "Compare", "Voir", "Véase", "Vedi", "Vgl.", "Zie", "Selon"])
def test_a_signal_stays_out_of_the_record(number, signal):
    text = f"{number}{signal} Alma Oake, The Cutting of Peat (London: Fen Press, 1963), 12."
    assert ecrf.load("citation").extract(text).record["author"] == [{"family": "Oake", "given": "Alma"}]
