import ecrf
from ecrf.datatypes import Block
from ecrf.extraction.evidence.gathering import gather_evidence
from ecrf.schemas.paper import PAPER

CITED = "1. Oake C. Peat, its cutting and drying in the northern isles. Skerry Press, 12 (1999)"


def match(database, *texts):
    elements = ecrf.load("citation")._model.tokenise(list(map(Block, texts)))
    return elements, gather_evidence(elements, database._store, PAPER, windows=("db_field",)).findings["record"]


def test_a_record_says_nothing_of_the_words_that_print_none_of_its_values(database_of, peat):
    elements, finding = match(database_of(peat), "Kelp farming", CITED)
    silent = [word for n, word in enumerate(elements.texts) if not any(each[n] for each in finding.columns.values())]
    assert silent == ["Kelp", "farming", "1", "Skerry", "Press"]


def test_a_lone_number_is_never_a_constraint(database_of, peat):
    elements, finding = match(database_of(peat | {"issue": "1"}), CITED)
    sure = [word for word, confidence in zip(elements.texts, finding.confidence, strict=True) if confidence > 0.9]
    assert " ".join(sure) == "Peat its cutting and drying in the northern isles"


def test_a_batch_may_be_one_word(database_of):
    word = "Torfabbaugenehmigungsverfahrensordnungsentwurf"
    assert not match(database_of(), "Peat")[1].confidence.any()
    assert match(database_of({"title": word}), word)[1].columns["db_field"].all()
