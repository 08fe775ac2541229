"""How far header records agree with the labelled first pages."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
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
from training.header.pages import Page, label_page, letters, read_first_pages
from training.header.train import train_model

Gold = dict[str, Any]
Counts = tuple[int, int, int]  # right, found, wanted

FILES = ("headers/gold.jsonl", "headers/pages-test.tar.xz")
TRAINING_FILES = ("headers/pages-train.tar.xz", "headers/pages-dev.tar.xz", "headers/corpora")
MEASURES = ("title", "authors", "e-mail", "affiliations", "ties", "abstract")
_NAME_PARTS = {"given", "dropping-particle", "non-dropping-particle", "family", "suffix", "literal"}


def _name(person: str | Record) -> str:
    """Its letters, sorted, since either part may be printed first."""
    printed = person if isinstance(person, str) else "".join(person[part] for part in _NAME_PARTS & set(person))
    return "".join(sorted(letters(printed)))


def _same_place(one: str, other: str) -> bool:
    return SequenceMatcher(None, letters(one), letters(other), autojunk=False).ratio() >= 0.8


def _same_abstract(one: str, other: str) -> bool:
    first, second = (
        Counter(re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", t).casefold())) for t in (one, other)
    )
    return 2 * (first & second).total() >= 0.9 * (first.total() + second.total())


def _match(found: Iterable[Any], wanted: Iterable[Any], same: Callable[[Any, Any], bool] = str.__eq__) -> Counts:
    left, free = list(found), list(wanted)
    total = len(free)
    for value in left:
        if (at := next((at for at, other in enumerate(free) if same(value, other)), None)) is not None:
            del free[at]
    return total - len(free), len(left), total


def compare(record: Record, gold: Gold) -> dict[str, Counts]:
    """Only for the fields that the page has labels for."""
    authors = record.get("author", [])
    counts = {
        "title": _match([letters(record.get("title", ""))], [letters(gold["title"])]),
        "authors": _match(set(map(_name, authors)), set(map(_name, gold["authors"]))),
    }
    if gold.get("abstract"):
        counts["abstract"] = _match([record.get("abstract", "")], [gold["abstract"]], _same_abstract)
    if "emails" in gold:
        counts["e-mail"] = _match(*(set(map(str.casefold, own)) for own in (record.get("email", []), gold["emails"])))
    if "affiliations" in gold:
        places, partial = gold["affiliations"], gold.get("affiliations_partial")
        right, found, wanted = _match(record.get("affiliation", []), places, _same_place)
        counts["affiliations"] = right, right if partial else found, wanted
        if gold.get("author_details") and not partial:
            counts["ties"] = _match(
                [(_name(author), place) for author in authors for place in author.get("affiliation", [])],
                [
                    (_name(one["name"]), places[at])
                    for one in gold["author_details"]
                    for at in one.get("affiliations", [])
                ],
                lambda one, other: one[0] == other[0] and _same_place(one[1], other[1]),
            )
    return counts


def over_pages(compared: Sequence[dict[str, Counts]]) -> dict[str, float]:
    """F1 in per cent. For the title and the abstract, of which a page has one, that is the share of right pages."""
    scores = {}
    for measure in MEASURES:
        right, found, wanted = (sum(page[measure][at] for page in compared if measure in page) for at in range(3))
        if found + wanted:
            scores[measure] = 200 * right / (found + wanted)
    return scores


def over_layouts(compared: Sequence[dict[str, Counts]], layouts: Sequence[str]) -> dict[str, float]:
    groups = defaultdict(list)
    for page, layout in zip(compared, layouts, strict=True):
        groups[layout].append(page)
    scores = list(map(over_pages, groups.values()))
    return {measure: mean(own[measure] for own in scores if measure in own) for measure in MEASURES}


def plain(block: Block) -> Block:
    return replace(block, runs=(), page_size=None)


def variants(pages: Sequence[Page]) -> dict[str, tuple[Labeller, Callable[[Block], Block]]]:
    """The shipped model with each sort of feature. The database holds every page's title and authors."""
    model = ecrf.load("header")._model
    library = build_library(catalogue_record(page.gold["title"], page.gold["authors"]) for page in pages)
    free, own = replace(model.kind, single=(), required=()), model.featuriser
    return {
        "text only": (model, plain),
        "with visual": (model, replace),
        "with database": (EnhancedModel(model, library, TAU), replace),
        "with visual, and any number of titles": (Model(free, model.chain, own.windows, own.lexicon), replace),
    }


def _records(name: str, pages: Sequence[Page], results: Sequence[Result]) -> Table:
    compared = [compare(result.record, page.gold) for page, result in zip(pages, results, strict=True)]
    by_layout = over_layouts(compared, [page.gold["layout"] for page in pages])
    note = "F1 in per cent. The database holds each page's title and authors."
    return Table("Headers", {name: over_pages(compared), f"{name}: mean over layouts": by_layout}, note, 1)


def accuracy(setting: Setting) -> Iterator[Table]:
    pages = read_first_pages(setting.need(*FILES), [setting.split])
    for name, (labeller, shown) in variants(pages).items():
        yield _records(name, pages, labeller.extract([shown(page.block) for page in pages]))


def layouts(setting: Setting) -> Iterator[Table]:
    """Each half of the train and dev layouts, read by a model that learnt from the other half."""
    data = setting.need(*FILES, *TRAINING_FILES)
    pages, corpora = read_first_pages(data, ["train", "dev"]), read_grobid_headers(data) + read_cora_headers(data)
    order = [layout for layout, _ in Counter(page.gold["layout"] for page in pages).most_common()]
    halves = [[page for page in pages if page.gold["layout"] in order[half::2]] for half in (0, 1)]
    results = []
    for tested, learnt in halves, halves[::-1]:
        results += train_model(list(map(label_page, learnt)), corpora).extract([page.block for page in tested])
    yield _records("cross-validation", halves[0] + halves[1], results)
