"""Retrain the section model of manuscripts: python -m training.manuscripts DATA"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from ecrf.crf.estimator import CRF
from ecrf.datatypes import Block
from ecrf.document.pdf import read_pages
from ecrf.kinds.citation.in_manuscript.features import describe_lines
from ecrf.kinds.citation.in_manuscript.lists import SECTION_MODEL_PATH
from ecrf.kinds.citation.in_pdf.rows import is_list_heading
from ecrf.kinds.citation.in_text.lines import nonblank_lines
from ecrf.text.typography import mend
from training.header.pages import read_first_pages
from training.lists.text import Filler
from training.manuscripts.sections import Material, invent_section
from training.shared.sources import read_shippable_citations, read_shippable_lists

SECTION_COUNT = 8000
_TITLE_LINES = 20  # at the top of a first page; a manuscript has a paragraph for each
_GROUP_SIZE = 20  # of the citations that come from no list


def read_material(data: Path, random: Random) -> Material:
    """Gather the training lists and papers."""
    rows, citations, lists = read_shippable_lists(data), read_shippable_citations(data), defaultdict(list)
    for row in rows:
        lists[row["document"]].append(row["text"])
    for number, row in enumerate(citations):  # They are more varied than journals' lists.
        lists[number // _GROUP_SIZE].append(" ".join(row["text"].split()))
    titles = [title for row in rows if (title := row["fields"].get("title", "")).strip()]
    families = sorted(
        {word for row in rows if (word := row["text"].split()[0].strip(",")).isalpha() and word.istitle()}
    )
    pages = [page.block for page in read_first_pages(data, ["train"])]
    first_pages = [list_paragraphs([page]) for page in pages]
    first_pages += [list_paragraphs([Block("\n\n".join(page.text.split("\n")[:_TITLE_LINES]))]) for page in pages]
    articles = list(read_bodies(data, "train"))
    papers = [paper for paper in first_pages + articles * 10 if paper]
    return Material(list(lists.values()), papers, Filler(random, titles, families))


def read_bodies(data: Path, split: str) -> Iterator[list[str]]:
    """Yield the paragraphs of each article that has a heading over its list, up to that heading's page."""
    for row in map(json.loads, (data / "articles" / "gold.jsonl").read_text(encoding="utf-8").splitlines()):
        if row["split"] == split:
            pages = []
            for page in read_pages(data / "articles" / row["file"], row["file"]):
                if any(map(is_list_heading, page.text.split("\n"))):
                    yield list_paragraphs(pages)
                    break
                pages.append(page)


def list_paragraphs(pages: Iterable[Block]) -> list[str]:
    """Return the pages' paragraphs, each on one line. Those with a DOI are left out: they cite the paper itself."""
    paragraphs = (mend(paragraph) for page in pages for paragraph in page.text.split("\n\n"))
    return [text for text in paragraphs if len(text) > 10 and "doi" not in text.lower()]


def fit_section_model(material: Material, random: Random, count: int) -> CRF:
    """Fit the model on `count` sections."""
    features, labels = [], []
    for _ in range(count):
        place, lines = invent_section(material, random)
        gap = random.choice([1, 1, 2])  # Some writers put an empty paragraph between the others.
        numbered = enumerate(text for line, _ in lines for text in [line, ""][:gap])
        if lines:
            features.append(describe_lines(list(nonblank_lines(numbered)), place))
            labels.append([label for _, label in lines])
    return CRF(c1=0.5, c2=2.0, max_iterations=200).fit(features, labels)


def main() -> None:
    parser = argparse.ArgumentParser(description="Remake the section model of manuscripts.")
    parser.add_argument("data", type=Path, help="the folder that holds lists/, citations/, headers/ and articles/")
    random = Random(0)
    fit_section_model(read_material(parser.parse_args().data, random), random, SECTION_COUNT).save(SECTION_MODEL_PATH)
