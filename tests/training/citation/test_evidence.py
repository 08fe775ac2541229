import ecrf
from ecrf.extraction.training import Settings
from training.citation.conventions import as_example
from training.citation.evidence import add_evidence
from training.shared.sources import read_shippable_citations


def test_evidence_weights_count_only_with_a_database(data):
    examples = list(map(as_example, read_shippable_citations(data)[::60]))
    texts, shipped = [example.text for example in examples[:20]], ecrf.load("citation")
    changed = ecrf.Extractor(add_evidence(shipped._model, examples, [], Settings(max_iterations=10)))
    results = list(shipped.extract_many(texts))
    assert list(changed.extract_many(texts)) == results
    database = ecrf.Database(":memory:")
    database.add_many(results)
    before, after = (list(ecrf.load(parser, database=database).extract_many(texts)) for parser in (shipped, changed))
    assert before != after
