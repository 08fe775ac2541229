"""The models that usaddress and probablepeople install, with their own features, on invented addresses and names."""

import pytest

from benchmarks.speed.crfsuite import load_parser, measure_agreement


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("usaddress", 2000),
        ("probablepeople, generic", 1400),
        ("probablepeople, person", 300),
        ("probablepeople, company", 300),
    ],
)
def test_an_installed_model_tags_as_in_crfsuite(name, count):
    parser = load_parser(name, count)
    X = parser.list_features()
    agreement = measure_agreement(parser, X)
    assert (agreement["texts"], agreement["labelled differently"]) == (count, 0)
    assert agreement["marginals' gap"] < 2e-5
    assert len({label for labels in parser.crf.predict(X) for label in labels}) >= 5
    assert all(parser.parse(text) == parser.their_parse(text) for text in parser.texts[:20])
