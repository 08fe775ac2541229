"""The first paper's Table 4, which scores the labels of homepages' words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import ecrf
from benchmarks.accuracy.homepages import FILES, values_table
from benchmarks.papers.baselines import Scores, score_words
from benchmarks.papers.printed import TABLE_4, word_tables
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.datatypes import Span
from ecrf.extraction.examples import example_to_block
from ecrf.extraction.model import Model
from ecrf.kinds.homepage.features import TEXT_WINDOWS, WORD_WINDOWS
from training.homepage.pages import LabelledPage, label_arnetminer_page, label_page, read_gold
from training.homepage.train import read_training_pages, train_model

ARNETMINER = ("designation", "affiliation", "address", "email", "phone", "fax")


def word_labels(page: LabelledPage, spans: Sequence[Span]) -> list[str]:
    """Return the label of each word that has a letter or digit, leaving out those whose true label is unknown."""
    text = page.example.text
    labels = [""] * len(text)
    for label, start, end, _ in (*spans, *(Span("?", *place) for place in page.unknown)):
        labels[start:end] = [label] * (end - start)
    return [label for word in re.finditer(r"[^\W_]\S*", text) if (label := labels[word.start()]) != "?"]


def word_scores(model: Model, pages: Sequence[LabelledPage], labels: Sequence[str]) -> Scores:
    found = model.label([example_to_block(page.example) for page in pages])
    wanted = [word_labels(page, page.example.spans) for page in pages]
    return score_words(wanted, list(map(word_labels, pages, found)), labels)


def run_table_4(setting: Setting) -> Iterator[Table]:
    data = setting.need(*FILES, "homepages/aminer")
    shipped, gold, labels = ecrf.load("homepage")._model, read_gold(data, "test"), list(TABLE_4["with visual"]["ECRF"])
    pages = [label_page(data, page) for page in gold]
    text_only = train_model(*read_training_pages(data), WORD_WINDOWS + TEXT_WINDOWS)
    plain = [replace(labelled, example=replace(labelled.example, runs=())) for labelled in pages]
    rows = {"with visual": word_scores(shipped, pages, labels), "text only": word_scores(text_only, plain, labels)}
    note = (
        f"The paper's pages are not available. Ours are {len(gold)} model-labelled ones, from institutions that "
        "training never saw. The model on text only is trained afresh."
    )
    yield from word_tables("First paper, Table 4: homepages", rows, TABLE_4, note)
    yield values_table("text only, trained afresh", text_only, gold, plain)
    texts = [label_arnetminer_page(page, as_tagged=True) for page in read_gold(data, "test", "aminer")]
    yield Table("ArnetMiner's texts", {"word F1": word_scores(shipped, texts, ARNETMINER).f1}, "By their own tags.", 1)
