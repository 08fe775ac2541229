from collections import defaultdict
from random import Random

import numpy as np
import pytest

import ecrf
from benchmarks.accuracy.headers import compare_record, f1_over_pages
from ecrf.datatypes import Block
from ecrf.extraction.features.templates import Featuriser
from ecrf.kinds.header.features import WORD_WINDOWS
from ecrf.kinds.header.kind import HEADER
from training.header.bylines import invent_headers
from training.header.corpora import read_cora_headers, read_grobid_headers
from training.header.layouts import set_in_layout
from training.header.pages import Page, label_page, read_first_pages
from training.header.train import SHIPPED
from training.shared.partial import encode_pages

FLOORS = {"title": 97, "authors": 96.5, "e-mail": 96, "affiliations": 92, "ties": 93, "abstract": 93}


@pytest.fixture(scope="module")
def corpora(data):
    return read_grobid_headers(data) + read_cora_headers(data)


def fields(example):
    return [(span.label, example.text[span.start : span.end]) for span in example.spans]


def test_accuracy_on_unseen_layouts(data):
    pages = read_first_pages(data, ["test"])
    results = ecrf.load("header")._model.extract([page.block for page in pages])
    scores = f1_over_pages(
        [compare_record(result.record, page.gold) for page, result in zip(pages, results, strict=True)]
    )
    assert {measure: scores[measure] for measure, floor in FLOORS.items() if scores[measure] < floor} == {}


def test_the_model_is_small():
    assert SHIPPED.stat().st_size <= 5_000_000


def test_the_model_knows_only_words_of_five_documents_from_three_sources(data, corpora):
    headers = [*map(label_page, read_first_pages(data, ["train", "dev"])), *corpora]
    model = ecrf.load("header")._model
    encoded = encode_pages(HEADER, headers, Featuriser(HEADER.features, WORD_WINDOWS, model.featuriser.lexicon))
    rows, columns = np.isin(encoded.keys, model.chain.keys).nonzero()
    documents = defaultdict(set)
    for key, number in zip(encoded.keys[rows, columns].tolist(), encoded.page[rows].tolist(), strict=True):
        documents[key].add(number)
    assert len(documents) > 1000
    assert min(map(len, documents.values())) >= 5
    assert min(len({headers[number].source for number in own}) for own in documents.values()) >= 3


def test_gold_is_found_in_a_page():
    text = "On Mo-\nths\n\nZoë Oake1,*\n1 Lund University, Lund, Sweden\n\n* Corresponding author: zoe@example.org"
    gold = {"title": "On moths", "authors": ["Zoe Oake"], "affiliations": ["Lund University, Lund Sweden"]}
    header = label_page(Page(gold | {"source": "s", "layout": "l"}, b"", Block(text)))
    assert fields(header.example) == [
        *(("title", "On Mo-\nths"), ("author", "Zoë Oake"), ("marker", "1"), ("marker", "*"), ("marker", "1")),
        *(("affiliation", "Lund University"), ("address", "Lund, Sweden"), ("marker", "*")),
        *(("note", "Corresponding author"), ("email", "zoe@example.org")),
    ]
    assert not header.unknown


def test_a_field_that_gold_lacks_is_unknown():
    text = "On Moths\n\nAnn Oake\n\nLund University"
    header = label_page(
        Page({"title": "On Moths", "authors": ["Ann Oake"], "source": "s", "layout": "l"}, b"", Block(text))
    )
    assert [text[start:end].strip() for start, end in header.unknown if text[start:end].strip()] == ["Lund University"]


def test_a_layout_keeps_the_fields(corpora):
    def folded(example):
        return [(label, "".join(value.upper().split())) for label, value in fields(example)]

    for header in invent_headers(corpora, 40, Random(0)):
        example = set_in_layout(header, ["some running text"], Random(len(header.example.text))).example
        assert example.runs
        assert folded(example) == folded(header.example)
