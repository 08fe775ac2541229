"""The first paper's Table 3, which scores the labels of headers' words."""

import re
from collections.abc import Iterator, Sequence

from benchmarks.accuracy.headers import FILES, TRAINING_FILES, model_variants
from benchmarks.papers.baselines import label_with_hmm, label_with_word_crf, score_words
from benchmarks.papers.printed import TABLE_3, word_tables
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.datatypes import Block, Span
from ecrf.extraction.examples import example_to_block
from ecrf.extraction.model import Labeller
from training.header.conventions import Header
from training.header.corpora import read_cora_headers, read_grobid_headers
from training.header.pages import label_page, read_first_pages
from training.header.train import MEMBERS, train_model

PAGE_FIELDS = ("author", "title", "affiliation", "address", "email")
CORA_FIELDS = ("phone", "url", "degree")
CORA_TRAINING = 500  # as in the papers that use the set
_WORD = re.compile(r"\S*\w\S*")


def word_labels(text: str, spans: Sequence[Span]) -> list[str]:
    """Give each word the label of its first character that is in a field other than a footnote mark."""
    labels = [""] * len(text)
    for label, start, end, _ in spans:
        labels[start:end] = ["" if label == "marker" else label] * (end - start)
    return [next(filter(None, labels[slice(*word.span())]), "other") for word in _WORD.finditer(text)]


def _label_with_baselines(learnt: Sequence[Header], tested: Sequence[Header]) -> dict[str, list[list[str]]]:
    words, test = ([_WORD.findall(header.example.text) for header in headers] for headers in (learnt, tested))
    labels = [word_labels(header.example.text, header.example.spans) for header in learnt]
    return {"HMM": label_with_hmm(words, labels, test), "word-level CRF": label_with_word_crf(words, labels, test)}


def _label_words(labeller: Labeller, blocks: Sequence[Block]) -> list[list[str]]:
    return [word_labels(block.text, spans) for block, spans in zip(blocks, labeller.label(blocks), strict=True)]


def _tables(
    title: str, tested: Sequence[Header], found: dict[str, list[list[str]]], fields: Sequence[str], note: str
) -> Iterator[Table]:
    wanted = [word_labels(header.example.text, header.example.spans) for header in tested]
    rows = {name: score_words(wanted, labels, fields) for name, labels in found.items()}
    note = f"The paper's PDFs are not available. Ours are {len(tested)} {note}"
    fullest = "with database" if "with database" in rows else "text only"
    return word_tables(title, rows, TABLE_3 | {fullest: TABLE_3["ecrf"]}, note)


def run_table_3(setting: Setting) -> Iterator[Table]:
    data = setting.need(*FILES, *TRAINING_FILES)
    pages = read_first_pages(data, ["test"])
    tested = [header for header in map(label_page, pages) if not header.unknown]
    learnt = list(map(label_page, read_first_pages(data, ["train", "dev"])))
    grobid, cora = read_grobid_headers(data), read_cora_headers(data)
    found = _label_with_baselines([header for header in learnt if not header.unknown] + grobid[::2] + cora[::4], tested)
    for name, (labeller, prepare) in model_variants(pages).items():
        found[name] = _label_words(labeller, [prepare(example_to_block(header.example)) for header in tested])
    note = (
        "fully labelled first pages, in layouts that training never saw. The database holds their titles and authors."
    )
    yield from _tables("First paper, Table 3: first pages", tested, found, PAGE_FIELDS, note)

    known, tested = cora[:CORA_TRAINING], cora[CORA_TRAINING:]
    model = train_model(learnt[::8], known, [(1.0, MEMBERS[1][1])])
    found = _label_with_baselines(known, tested) | {
        "text only": _label_words(model, [example_to_block(one.example) for one in tested])
    }
    note = f"Cora headers, which are plain text, after training on the other {CORA_TRAINING}."
    yield from _tables("First paper, Table 3: the rarer fields", tested, found, CORA_FIELDS, note)


def ablate_like_looks(setting: Setting) -> Iterator[Table]:
    """Ablate the features that replace the paper's rule that sub-blocks which look alike have the same labels."""
    data = setting.need(*FILES, *TRAINING_FILES)
    learnt, corpora = list(map(label_page, read_first_pages(data, ["train", "dev"]))), read_grobid_headers(data)[::4]
    tested = [header for header in map(label_page, read_first_pages(data, ["test"])) if not header.unknown]
    all_windows = MEMBERS[0][1]
    variants = {
        "with features of like looks": all_windows,
        "without": [window for window in all_windows if "alike" not in window],
    }
    blocks = [example_to_block(header.example) for header in tested]
    found = {
        name: _label_words(train_model(learnt, corpora, [(1.0, windows)]), blocks) for name, windows in variants.items()
    }
    note = "first pages, read by a single CRF that learnt from the other pages and a quarter of GROBID's headers."
    yield from _tables("First paper, like looks", tested, found, PAGE_FIELDS, note)
