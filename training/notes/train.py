"""Retrain the model that finds the notes of a PDF, and measure it: python -m training.notes DATA"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np

from ecrf.crf import Chain, train_chain
from ecrf.crf.model_file import write_model
from ecrf.document.pdf.reader import open_pages
from ecrf.kinds.citation.in_pdf.lists import find_list_without_heading, find_lists
from ecrf.kinds.citation.in_pdf.notes import model
from ecrf.kinds.citation.in_pdf.notes.features import build_keys
from ecrf.kinds.citation.in_pdf.notes.marks import is_notes_heading, read_mark
from ecrf.kinds.citation.in_pdf.notes.rows import Page, locate, read_pages
from ecrf.kinds.citation.in_text.model import Keys, build_sequences
from training.notes.papers import Paper
from training.works.texts import Texts
from training.works.train import load_pools

PAPER_COUNT = 2200
Sample = tuple[Keys, list[int]]  # the features and labels of a paper's rows
_REAL_PAPERS = {"headers": "references.jsonl", "articles": "gold.jsonl"}


def draw_samples(texts: Texts, count: int) -> Iterator[Sample]:
    """Invent papers. Of some, pages are left out, as they are of a paper that has a list."""
    for _ in range(count):
        setter = Paper(texts).setter
        share = texts.random.choice([1, 1, 1, 1, 0.6]) if setter.design.placement != "end" else 1
        pages = list(read_pages(page for page in setter.lay_out() if page.number == 1 or texts.random.random() < share))
        yield _build_keys(pages), [setter.labels[row.page, row.baseline] for page in pages for row in page.rows]


def read_real_samples(data: Path) -> Iterator[Sample]:
    """Read the train papers as text without notes. They are not labelled, so rows that may be notes are dropped."""
    for pages in map(read_without_lists, list_train_papers(data)):
        keys = _build_keys(pages)[[not is_doubtful for page in pages for is_doubtful in _flag_doubtful(page)]]
        yield keys, [model.TEXT] * len(keys)


def list_train_papers(data: Path) -> Iterator[Path]:
    """List the whole PDFs of the train splits."""
    for folder, name in _REAL_PAPERS.items():
        for paper in map(json.loads, (data / folder / name).read_text(encoding="utf-8").splitlines()):
            if paper["split"] == "train":
                yield data / folder / paper["file"]


def _build_keys(pages: list[Page]) -> Keys:
    return build_keys(pages, [read_mark(row) for page in pages for row in page.rows])


def read_without_lists(path: Path) -> list[Page]:
    """Read the rows of a PDF's pages, but for those of its reference lists."""
    with open_pages(path, None) as pdf:
        numbers = range(1, pdf.count + 1)
        texts = list(map(pdf.read_plain_text, numbers))
        lists = list(find_lists(pdf, texts)) or [find_list_without_heading(pdf, texts)]
        listed = {locate(row) for entries in lists for entry in entries for row in entry}
        pages = read_pages(pdf[number] for number in numbers)
        return [Page([row for row in page.rows if locate(row) not in listed], page.height) for page in pages]


def _flag_doubtful(page: Page) -> list[bool]:
    """Flag the rows of marked paragraphs that stand under a heading of notes, or in small type at the foot."""
    is_headed = any(is_notes_heading(row.text) for row in page.rows)
    flags = []
    for _, group in groupby(page.rows, lambda row: row.paragraph):
        rows = list(group)
        last = rows[-1]
        larger = [row for row in page.rows if row.size > 1.03 * last.size and len(row.text) > 25]
        is_covered = any(r.baseline > last.baseline and r.left < last.right and r.right > last.left for r in larger)
        is_low = bool(larger) and not is_covered and last.baseline > 0.7 * page.height
        is_marked = any(read_mark(row).style and row.cells < 3 and len(row.text) > 15 for row in rows)
        flags += [is_marked and (is_headed or is_low)] * len(rows)
    return flags


def train(samples: Iterable[Sample]) -> Chain:
    """Fit the model to labelled papers."""
    keys, labels = zip(*samples, strict=True)
    sequences = build_sequences(np.vstack(keys), [0, *accumulate(map(len, keys))])
    return train_chain(
        sequences,
        np.concatenate(labels),
        model.LABELS,
        c1=0.5,
        c2=3.0,
        max_iterations=150,
        min_count=5,
        all_states=True,
    )


def evaluate(samples: Iterable[Sample], chain: Chain) -> dict[str, float]:
    """Return the F1 of the rows that open a note, and of all the rows of notes."""
    tally: Counter[tuple[str, bool, bool]] = Counter()
    opening = model.FOOTNOTE, model.ENDNOTE
    for keys, labels in samples:
        for wanted, found in zip(labels, model.label_rows(keys, chain), strict=True):
            tally["starts", wanted in opening, found in opening] += 1
            tally["rows", wanted != model.TEXT, found != model.TEXT] += 1
    right = {name: 2 * tally[name, True, True] for name in ("starts", "rows")}
    return {name: 100 * n / (n + tally[name, True, False] + tally[name, False, True]) for name, n in right.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled corpora")
    data = parser.parse_args().data
    texts = Texts(*load_pools(data), seed=0)
    chain = train([*draw_samples(texts, PAPER_COUNT), *read_real_samples(data)])
    write_model(model.MODEL_PATH, {}, chain.to_arrays())
    for name, f1 in evaluate(draw_samples(texts, 200), chain).items():
        print(f"{name}: F1 {f1:.1f} on 200 further invented papers")
