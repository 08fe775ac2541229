"""Accuracy of header records on the labelled first pages."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from statistics import mean
from typing import Any

import ecrf
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.datatypes import Block, Record, Result
from ecrf.extraction.evidence.enhanced import TAU, EnhancedModel
from ecrf.extraction.model import Labeller, Model
from training.header.corpora import read_cora_headers, read_grobid_headers
from training.header.evidence import build_library, catalogue_record
from training.header.languages import read_languages
from training.header.pages import Page, label_article_page, label_page, letters, read_article_pages, read_first_pages
from training.header.train import add_specialists, train_model

Gold = dict[str, Any]
Counts = tuple[int, int, int]  # right, found, wanted

FILES = ("headers/gold.jsonl", "headers/pages-test.tar.xz")
TRAINING_FILES = ("headers/pages-train.tar.xz", "headers/pages-dev.tar.xz", "headers/corpora")
MEASURES = ("title", "authors", "e-mail", "affiliations", "ties", "abstract")
_NAME_PARTS = {"given", "dropping-particle", "non-dropping-particle", "family", "suffix", "literal"}


def _name_key(person: str | Record) -> str:
    """Return a name's letters in sorted order, since either part of it may be printed first."""
    printed = person if isinstance(person, str) else "".join(person[part] for part in _NAME_PARTS & set(person))
    return "".join(sorted(letters(printed)))


def _is_same_affiliation(one: str, other: str) -> bool:
    return SequenceMatcher(None, letters(one), letters(other), autojunk=False).ratio() >= 0.8


def _is_same_abstract(one: str, other: str) -> bool:
    first, second = (
        Counter(re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", t).casefold())) for t in (one, other)
    )
    return 2 * (first & second).total() >= 0.9 * (first.total() + second.total())


def _count_matches(
    found: Iterable[Any], wanted: Iterable[Any], same: Callable[[Any, Any], bool] = str.__eq__
) -> Counts:
    """Pair each found value with at most one wanted value, and count the pairs."""
    left, unmatched = list(found), list(wanted)
    total = len(unmatched)
    for value in left:
        if (index := next((index for index, other in enumerate(unmatched) if same(value, other)), None)) is not None:
            del unmatched[index]
    return total - len(unmatched), len(left), total


def compare_record(record: Record, gold: Gold) -> dict[str, Counts]:
    """Count the matches for each measure that the page has labels for. "ties" are (author, affiliation) pairs."""
    authors = record.get("author", [])
    counts = {
        "title": _count_matches([letters(record.get("title", ""))], [letters(gold["title"])]),
        "authors": _count_matches(set(map(_name_key, authors)), set(map(_name_key, gold["authors"]))),
    }
    if gold.get("abstract"):
        counts["abstract"] = _count_matches([record.get("abstract", "")], [gold["abstract"]], _is_same_abstract)
    if "emails" in gold:
        counts["e-mail"] = _count_matches(
            *(set(map(str.casefold, emails)) for emails in (record.get("email", []), gold["emails"]))
        )
    if "affiliations" in gold:
        places, partial = gold["affiliations"], gold.get("affiliations_partial")
        right, found, wanted = _count_matches(record.get("affiliation", []), places, _is_same_affiliation)
        counts["affiliations"] = right, right if partial else found, wanted
        if gold.get("author_details") and not partial:
            counts["ties"] = _count_matches(
                [(_name_key(author), place) for author in authors for place in author.get("affiliation", [])],
                [
                    (_name_key(one["name"]), places[index])
                    for one in gold["author_details"]
                    for index in one.get("affiliations", [])
                ],
                lambda one, other: one[0] == other[0] and _is_same_affiliation(one[1], other[1]),
            )
    return counts


def f1_over_pages(compared: Sequence[dict[str, Counts]]) -> dict[str, float]:
    """Return each measure's F1 in per cent. For the title and the abstract, that is the share of right pages."""
    scores = {}
    for measure in MEASURES:
        right, found, wanted = (sum(page[measure][index] for page in compared if measure in page) for index in range(3))
        if found + wanted:
            scores[measure] = 200 * right / (found + wanted)
    return scores


def f1_over_layouts(compared: Sequence[dict[str, Counts]], layouts: Sequence[str]) -> dict[str, float]:
    """Return the mean of the layouts' F1 scores, so that each layout counts equally."""
    groups = defaultdict(list)
    for page, layout in zip(compared, layouts, strict=True):
        groups[layout].append(page)
    scores = list(map(f1_over_pages, groups.values()))
    return {
        measure: mean(layout_scores[measure] for layout_scores in scores if measure in layout_scores)
        for measure in MEASURES
    }


def _strip_looks(block: Block) -> Block:
    return replace(block, runs=(), page_size=None)


def model_variants(pages: Sequence[Page]) -> dict[str, tuple[Labeller, Callable[[Block], Block]]]:
    """Return variants of the shipped model, each with the function that prepares a block for it.

    The database holds every page's title and authors.
    """
    model = ecrf.load("header")._model
    library = build_library(catalogue_record(page.gold["title"], page.gold["authors"]) for page in pages)
    unconstrained, featuriser = replace(model.kind, unique_labels=(), required_labels=()), model.featuriser
    return {
        "text only": (model, _strip_looks),
        "with visual": (model, replace),
        "with database": (EnhancedModel(model, library, TAU), replace),
        "with visual, and any number of titles": (
            Model(unconstrained, model.chain, featuriser.windows, featuriser.lexicon),
            replace,
        ),
    }


def _score_records(name: str, pages: Sequence[Page], results: Sequence[Result]) -> Table:
    compared = [compare_record(result.record, page.gold) for page, result in zip(pages, results, strict=True)]
    by_layout = f1_over_layouts(compared, [page.gold["layout"] for page in pages])
    note = "F1 in per cent. The database holds each page's title and authors."
    return Table("Headers", {name: f1_over_pages(compared), f"{name}: mean over layouts": by_layout}, note, 1)


def score_headers(setting: Setting) -> Iterator[Table]:
    pages = read_first_pages(setting.need(*FILES), [setting.split])
    for name, (labeller, prepare) in model_variants(pages).items():
        yield _score_records(name, pages, labeller.extract([prepare(page.block) for page in pages]))


def train_without_layouts(data: Path, layouts: Collection[str]) -> Model:
    """Train the header model by its recipe, but on no page of these layouts."""
    pages = [page for page in read_first_pages(data, ["train", "dev"]) if page.gold["layout"] not in layouts]
    articles = [page for page in read_article_pages(data, ["train"]) if page.gold["layout"] not in layouts]
    headers, corpora = list(map(label_page, pages)), read_grobid_headers(data) + read_cora_headers(data)
    further = list(map(label_article_page, articles))
    return add_specialists(train_model(headers, corpora), headers + further, corpora, read_languages(data))


def cross_validate_layouts(setting: Setting) -> Iterator[Table]:
    """Score each half of the train and dev layouts with a model trained on the other half."""
    data = setting.need(*FILES, *TRAINING_FILES, "articles", "citations", "lists")
    pages = read_first_pages(data, ["train", "dev"])
    order = [layout for layout, _ in Counter(page.gold["layout"] for page in pages).most_common()]
    tested, results = [], []
    for layouts in order[::2], order[1::2]:
        half = [page for page in pages if page.gold["layout"] in layouts]
        results += train_without_layouts(data, layouts).extract([page.block for page in half])
        tested += half
    yield _score_records("cross-validation", tested, results)
