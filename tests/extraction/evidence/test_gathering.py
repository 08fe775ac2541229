import math

import numpy as np
import pytest

import ecrf
from ecrf.datatypes import Block
from ecrf.extraction.evidence.gathering import Evidence, constraint_biases, gather_evidence
from ecrf.extraction.evidence.words import Finding
from ecrf.schemas.paper import PAPER

CITED = "C. Oake, B. Lindqvist. Peat, its cutting and drying in the northern isles. J. Mar. Stud., 12, 1999."


def gathered(database, texts, hidden=()):
    elements = ecrf.load("citation")._model.tokenise(list(map(Block, texts)))
    return elements, gather_evidence(elements, database._store, PAPER, hidden)


def proposals(database, text, evidence_type, min_confidence):
    elements, evidence = gathered(database, [text])
    finding, found = evidence.findings[evidence_type], {}
    for word, label, confidence in zip(elements.texts, finding.label, finding.confidence, strict=True):
        if confidence > min_confidence:
            found[evidence.labels[label]] = f"{found.get(evidence.labels[label], '')} {word}".strip()
    return found


def test_emission_follows_the_counts(database_of):
    database = database_of(*({"title": f"Volume {n}", "publisher": "Skerry Sound Books"} for n in range(20)))
    found = proposals(database, "A. Voss. Volume. Skerry Sound Books, 2004.", "emission", 0.8)
    assert found == {"publisher": "Skerry Sound Books"}


def test_whole_values_match_in_full_or_abbreviated(database_of, peat):
    found = proposals(database_of(peat), "Lindqvist B: Kelp. J. Mar. Stud., 2004.", "attribute", 0.8)
    assert found == {"author": "Lindqvist B", "container": "J Mar Stud"}


def test_a_whole_value_may_stand_on_a_line_of_its_own(database_of, peat):
    found = proposals(database_of(peat), "Kelp farming\nJournal of Marine Studies\nSpecial number", "attribute", 0.8)
    assert found == {"container": "Journal of Marine Studies"}


def test_a_matching_record_labels_the_other_elements(database_of, peat):
    assert proposals(database_of(peat), CITED, "record", 0.9) == {
        "author": "C Oake B Lindqvist",
        "title": "Peat its cutting and drying in the northern isles",
        "container": "J Mar Stud",
        "volume": "12",
        "date": "1999",
    }


def test_a_hidden_record_is_as_good_as_absent(database_of, peat):
    other = {"title": "Drying kelp", "author": peat["author"][:1]}
    elements, evidence = gathered(database_of(peat, other), [CITED, CITED], hidden={0})
    absent, present = (gathered(database_of(*records), [CITED])[1] for records in ([other], [peat, other]))
    for name, column in evidence.columns.items():
        assert column[elements.block == 0].tolist() == absent.columns[name].tolist(), name
        assert column[elements.block == 1].tolist() == present.columns[name].tolist(), name


def test_only_the_surest_proposal_above_tau_constrains_and_never_wholly():
    def finding(labels, confidences, sizes):
        return Finding({}, np.array(labels), np.array(confidences), np.array(sizes))

    findings = {"a": finding([0, 0, 0], [0.95, 0.9, 1.0], [1, 1, 2]), "b": finding([1, 1, 1], [0.98, 0.5, 0], [1] * 3)}
    states = [("title",), ("journal", "container"), ("",)]
    biases = constraint_biases(Evidence(("title", "container"), findings, {}, [], []), states, 0.9)
    assert biases == pytest.approx(np.array([[0, math.log(49), 0], [0, 0, 0], [math.log(999) / 2, 0, 0]]), abs=1e-5)


def test_a_record_is_found_on_a_whole_page_and_names_only_its_byline(database_of, peat):
    prose = " ".join(f"word{a}{b}" for a in "abcdefghijklmnop" for b in "abcdefghij")
    page = f"{prose[:500]}. {peat['title']}. Cara Oake, Bo Lindqvist. {prose}. Write to Oake. 1999"
    assert proposals(database_of(peat), page, "record", 0.9)["author"] == "Cara Oake Bo Lindqvist"
