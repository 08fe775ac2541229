import json

import pytest

import ecrf
from ecrf.extraction.features.templates import uses_evidence
from ecrf.extraction.model import Model
from ecrf.extraction.training import Settings
from training.citation.conventions import as_example, drop_other_label
from training.citation.evidence import add_evidence
from training.citation.libraries import make_source
from training.shared.sources import read_shippable_citations


@pytest.fixture(scope="module")
def examples(data):
    return [drop_other_label(as_example(row)) for row in read_shippable_citations(data)[::30]]


@pytest.fixture(scope="module")
def parser(examples):
    shipped = ecrf.load("citation")._model
    windows = [window for window in shipped.featuriser.windows if not uses_evidence(window)]
    text_only = Model(shipped.kind, shipped.chain, windows, shipped.featuriser.lexicon)
    return ecrf.Extractor(add_evidence(text_only, examples, [], Settings(max_iterations=10)))


def test_evidence_weights_count_only_with_a_database(parser, examples):
    texts = [example.text for example in examples[:20]]
    spans = [result.spans for result in ecrf.load("citation").extract_many(texts)]
    with ecrf.Database(":memory:") as empty:
        for each in parser, ecrf.load(parser, database=empty):
            assert [result.spans for result in each.extract_many(texts)] == spans


def test_the_weights_mend_a_text_without_constraints(parser, labelled, tmp_path):
    text, spans = labelled(
        "{author oake lindqvist} {title peat and kelp} {container northern isles weekly} {date 1999}"
    )
    library = tmp_path / "library.json"
    library.write_text(json.dumps([make_source(ecrf.Example(text, spans)).record]))
    with ecrf.Database(":memory:") as database:
        database.import_file(library)
        alone, attached = (ecrf.load(parser, database=own, tau=1).extract(text) for own in (None, database))
    assert attached.record["title"] == "peat and kelp"
    assert attached.spans != alone.spans
