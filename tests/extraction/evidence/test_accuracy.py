"""Floors for what a database adds."""

from random import Random

import ecrf
from benchmarks.accuracy.citations import rows_in_split, tally_sets
from benchmarks.papers import cora
from training.citation.conventions import as_example
from training.citation.libraries import simulate_record
from training.shared.sources import read_citations


def test_a_library_of_the_cited_works_removes_errors(data, database_of):
    rows, random = rows_in_split(read_citations(data), "dev"), Random(0)
    database = database_of(*(simulate_record(as_example(row), random) for row in rows))
    alone, attached = (tally_sets(ecrf.load("citation", database=own), rows)["all"].f1 for own in (None, database))
    assert attached >= alone + 0.8


def test_the_methods_of_the_cora_experiment_keep_their_order(data):
    hmm, words, elements = (scores.instance for _, scores in cora.score_baselines(cora.read_cora(data)[1][:1]))
    assert hmm + 15 < words < elements - 4
    assert elements >= 78
