from random import Random

import numpy as np

import ecrf
from ecrf.datatypes import Example
from ecrf.extraction.features.templates import Featuriser
from ecrf.kinds.homepage.features import WORD_WINDOWS
from ecrf.kinds.homepage.kind import HOMEPAGE, LABELS
from training.homepage.layouts import invent_page
from training.homepage.pages import LabelledPage
from training.homepage.train import SHIPPED, common_word_keys, read_training_pages
from training.shared.partial import encode_pages


def test_a_word_needs_five_documents_from_three_sources():
    def kept(sources):
        return common_word_keys([LabelledPage(Example("Quillfeather", ()), source) for source in sources]).size

    assert kept("aabbc") > kept("aabbb") == kept("abcd") == 0


def test_the_shipped_model_has_no_rare_word(data):
    model, (pages, texts) = ecrf.load("homepage")._model, read_training_pages(data)
    keys = encode_pages(
        HOMEPAGE, [*pages, *texts], Featuriser(HOMEPAGE.features, WORD_WINDOWS, model.featuriser.lexicon)
    ).keys
    shipped = np.intersect1d(keys, model.chain.to_weights()[0])
    assert len(shipped) > 1000
    assert np.isin(shipped, common_word_keys([*pages, *texts])).all()
    assert SHIPPED.stat().st_size < 5_000_000


def test_invented_pages_have_tidy_spans_of_every_label():
    random, seen = Random(1), set()
    for _ in range(100):
        example = invent_page(random, ["Some filler.", "More filler."]).example
        for label, start, end, _ in example.spans:
            seen.add(label)
            assert example.text[start:end] == example.text[start:end].strip() != ""
    assert seen == set(LABELS)
