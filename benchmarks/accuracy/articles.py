"""Accuracy of the record that a whole article gives of itself, beside its publisher's metadata."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import ecrf
from benchmarks.accuracy.headers import TRAINING_FILES, train_without_layouts
from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.datatypes import Record
from ecrf.extraction.model import Model
from ecrf.kinds.header.blocks import find_header_in_pdf
from training.header.pages import letters
from training.mastheads import train
from training.mastheads.real import RealPage, read_articles, read_real_pages

Row = dict[str, Any]

FILES = ("articles/gold.jsonl", "articles/pdf")
FIELDS = ("title", "container", "year", "volume", "pages", "doi")
_NOTE = "Per cent right, of the values that the first two pages print. An article is citable if all of them are right."


def compare_record(record: Record, article: Row) -> dict[str, bool]:
    """Judge each field that the article prints. Pages are judged by the first, and a journal may be abbreviated."""
    year = record.get("issued", {}).get("date-parts", [[""]])[0][0]
    found = {"year": str(year), "pages": record.get("page", ""), "doi": record.get("DOI", "")}
    found |= {"title": record.get("title", ""), "container": record.get("container-title", "")}
    found["volume"] = record.get("volume", "")
    printed = [field for field in FIELDS if article[field] and field not in article["not_printed"]]
    return {field: _is_right(field, found[field], article[field]) for field in printed}


def _is_right(field: str, found: str, wanted: str) -> bool:
    if field == "pages":
        return re.findall(r"\d+", found)[:1] == re.findall(r"\d+", wanted)[:1]
    return letters(found) == letters(wanted) or (field == "container" and _abbreviates(found, wanted))


def _abbreviates(short: str, full: str) -> bool:
    parts, words = re.findall(r"\w+", short.casefold()), iter(re.findall(r"\w+", full.casefold()))
    return len(parts) > 1 and all(any(word.startswith(part) for word in words) for part in parts)


def judge_articles(data: Path, articles: Sequence[Row], header: Model, tagger: Model | None) -> list[dict[str, bool]]:
    """Read each article with a header model and a masthead tagger, and judge its fields."""
    blocks = [next(find_header_in_pdf(data / "articles" / row["file"], None, tagger)) for row in articles]
    return [compare_record(result.record, row) for result, row in zip(header.extract(blocks), articles, strict=True)]


def summarise(judged: Sequence[dict[str, bool]]) -> dict[str, float]:
    """Return the number of articles, and the percentage that is right for each field and for all at once."""
    verdicts = {field: [each[field] for each in judged if field in each] for field in FIELDS}
    verdicts["citable"] = [all(each.values()) for each in judged]
    return {"articles": len(judged)} | {
        name: 100 * sum(right) / len(right) for name, right in verdicts.items() if right
    }


def score_articles(setting: Setting) -> Iterator[Table]:
    data = setting.need(*FILES)
    judged = judge_articles(data, read_articles(data, [setting.split]), ecrf.load("header")._model, None)
    yield Table("Articles", {setting.split: summarise(judged)}, _NOTE, 1)


def score_unseen_layouts(setting: Setting) -> Iterator[Table]:
    """Score each half of the training layouts with a header model and a tagger that were trained without it."""
    data = setting.need(*FILES, *TRAINING_FILES, "citations", "lists", "references")
    articles, real = read_articles(data, ["train"]), read_real_pages(data)
    invented = train.invent_pages(data, train.INVENTED)
    draft = train.train_draft(invented)
    order = [layout for layout, _ in Counter(row["layout"] for row in articles).most_common()]
    judged = []
    for layouts in order[::2], order[1::2]:
        tested = [row for row in articles if row["layout"] in layouts]
        tagger = train.train_tagger(draft, invented, [page for page in real if not _is_like(page, tested)])
        judged += judge_articles(data, tested, train_without_layouts(data, layouts), tagger)
    yield Table("Articles", {"training layouts, each left out": summarise(judged)}, _NOTE, 1)


def _is_like(page: RealPage, articles: Sequence[Row]) -> bool:
    """Whether a page has an article's layout. GROBID's have none on record, so a publisher's DOI prefix tells."""
    return any(
        page.layout == row["layout"] or (row["doi"] and row["doi"].partition("/")[0] in page.block.text)
        for row in articles
    )
