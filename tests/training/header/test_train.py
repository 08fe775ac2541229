import unicodedata
from collections import defaultdict
from random import Random

import numpy as np
import pytest

import ecrf
from benchmarks.accuracy.headers import compare_record, f1_over_pages
from ecrf.datatypes import Block
from ecrf.extraction.features.templates import Featuriser
from ecrf.kinds.header.kind import HEADER
from ecrf.kinds.header.windows import WORD_WINDOWS
from training.header.bylines import invent_headers
from training.header.corpora import read_cora_headers, read_grobid_headers
from training.header.languages import Language
from training.header.layouts import set_in_layout, set_in_varied_layout
from training.header.pages import Page, label_article_page, label_page, read_article_pages, read_first_pages
from training.header.train import SHIPPED
from training.header.varied import invent_varied_headers, settle_labels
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
    pages = read_first_pages(data, ["train", "dev"]) + read_article_pages(data, ["train"])
    headers = [*map(label_page, pages), *corpora]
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


def test_a_paragraph_in_another_language_under_the_title_is_its_translation():
    text = "The moths of the coast\n\nAs traças da costa do norte\n\nAnn Oake, Bo Lind"
    gold = {"title": "The moths of the coast", "authors": ["Ann Oake", "Bo Lind"], "source": "s", "layout": "l"}
    header = label_article_page(Page(gold, b"", Block(text)))
    assert fields(header.example)[1] == ("translation", "As traças da costa do norte")
    assert not header.unknown


def folded(example):
    return [(label, "".join(unicodedata.normalize("NFKC", value).upper().split())) for label, value in fields(example)]


def test_a_layout_keeps_the_fields(corpora):
    for header in invent_headers(corpora, 40, Random(0)):
        example = set_in_layout(header, ["some running text"], Random(len(header.example.text))).example
        assert example.runs
        assert folded(example) == folded(header.example)


def test_a_varied_layout_keeps_the_fields(corpora):
    languages = [
        Language("en", ["Sorting pebbles: a field guide"]),
        *(Language(code, ()) for code in ("nl", "tr", "ko")),
    ]
    for number, header in enumerate(invent_varied_headers(corpora, languages, 150, Random(0))):
        typeset = set_in_varied_layout(header, ["some running text"], Random(number))
        example = settle_labels(typeset).example
        assert example.runs
        assert folded(example) == folded(settle_labels(header).example)
        assert [span.label for span in example.spans].count("title") == 1
        assert {span.label for span in example.spans} <= set(HEADER.labels)
