"""Floors for what a database adds."""

import pytest

import ecrf
from benchmarks.accuracy import evidence
from benchmarks.accuracy.citations import rows_in_split, tally_sets
from benchmarks.papers import cora
from training.shared.sources import read_citations


@pytest.fixture(scope="module")
def cora_1879(data):
    return rows_in_split(evidence.read_cora_1879(data), "dev")


def test_a_database_of_own_parses_does_no_harm(cora_1879):
    alone, *attached = evidence.tally_own_parses(ecrf.load("citation"), cora_1879).values()
    assert min(tally.whole for tally in attached) >= alone.whole


def test_a_library_of_the_cited_works_removes_errors(data, database_of):
    rows = rows_in_split(read_citations(data), "dev")
    database = database_of(*evidence.cite_from_labels(rows, noisy=True).records)
    alone, attached = (tally_sets(ecrf.load("citation", database=own), rows)["all"].f1 for own in (None, database))
    assert attached >= alone + 0.8


def test_errors_fall_as_a_library_covers_more_works(data):
    cited = evidence.cite_from_labels(rows_in_split(read_citations(data), "dev"), noisy=False)
    alone, half, whole = evidence.count_wrong(ecrf.load("citation"), cited, coverages=(50, 100))
    assert alone > half > whole
    assert whole <= 0.6 * alone


def test_records_from_other_citations_remove_errors(cora_1879):
    alone, attached = evidence.count_wrong(ecrf.load("citation"), evidence.cite_within_clusters(cora_1879), (), (100,))
    assert attached <= 0.95 * alone


def test_the_methods_of_the_cora_experiment_keep_their_order(data):
    hmm, words, elements = (scores.instance for _, scores in cora.score_baselines(cora.read_cora(data)[1][:1]))
    assert hmm + 15 < words < elements - 4
    assert elements >= 78
