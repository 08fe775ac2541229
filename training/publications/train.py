"""Remake the models that read publication lists: python -m training.publications DATA

Both learn from invented pages. The line model also learns from real ones, on which only the titles are labelled, or
nothing: a first model fills in the parts of their lines, under constraints from the titles or the headings.
"""

import argparse
import json
import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np

from ecrf.crf.estimator import CRF
from ecrf.crf.model_file import write_model
from ecrf.datatypes import Block, Example
from ecrf.document.html import Fragment, Page, read_page
from ecrf.document.html.blocks import blocks_of
from ecrf.errors import EcrfError
from ecrf.extraction.states import Field, states_of
from ecrf.kinds.citation.in_html.features import line_features, text_model
from ecrf.kinds.citation.in_html.find import ASIDE, ENTRY, LEAD, LED, MORE, OTHER, PAGE_MODEL, TITLE
from ecrf.kinds.citation.in_html.lines import Line, page_lines
from ecrf.kinds.citation.in_html.looks import LOOK_WEIGHTS, places, stretches
from ecrf.kinds.citation.in_html.words import YEAR
from training.citation.conventions import as_example
from training.publications.layouts import SUMMARY, invent_page
from training.shared.rendering.pools import Pools, dblp_pools
from training.shared.sources import Row, shippable_rows

PAGES = 1200
DRESSED = 8000  # references for the weights of looks
REAL_WEIGHT = 4.0
MARGIN = 1.5  # taken off the right states in training: the text model is surer of invented references than of real ones
BIASED = (
    "author",
    "title",
    "container",
    "publisher",
    "note",
)  # looks leave the choice among the other labels to the text
STEPS, RATE, PENALTY, LEAST_COUNT = 36, 0.8, 0.5, 8

Labelled = tuple[list[list[str]], list[str]]  # the features and the label of each line


def invented_pages(pools: Pools, rows: Sequence[Row], count: int) -> list[Page]:
    random = Random(0)
    references = [example for example in map(as_example, rows) if _is_whole(example)]
    return [read_page(invent_page(pools, references, random).encode(), style_sheets=False) for _ in range(count)]


def _is_whole(example: Example) -> bool:
    labels = [span.label for span in example.spans]
    return labels.count("title") == 1 and "date" in labels and len(example.text) < 350


def _mark(page: Page, fragment: Fragment) -> tuple[str, str]:
    """The number of a fragment's publication, and its label. Either may be empty."""
    number, _, label = page.nodes[fragment.node].attributes.get("value", "").partition(" ")
    return number, label


def marked_lines(page: Page) -> Labelled:
    lines = page_lines(page)
    labels: list[str] = []
    current, titled, last = "", False, 0
    for at, line in enumerate(lines):
        marks = [_mark(page, fragment) for fragment in line.fragments]
        number, fields = max(number for number, _ in marks), {label for _, label in marks} - {"", "citation-number"}
        if not number:
            labels.append(OTHER)
            continue
        if SUMMARY in fields:
            labels.append(ASIDE)
            continue
        if number != current:
            labels.append(TITLE if fields == {"title"} else ENTRY if "title" in fields else LEAD)
            current, titled = number, False
        else:
            labels[last + 1 :] = [ASIDE] * (at - last - 1)
            labels.append(LED if "title" in fields and not titled else MORE)
        titled, last = titled or "title" in fields, at
    return list(line_features(page, lines)), labels


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def real_pages(data: Path) -> Iterator[tuple[Page, list[str]]]:
    """The training pages, with their titles."""
    for row in _training_rows(data, "publications.jsonl"):
        yield read_page(data / "homepages" / row["file"]), row["titles"]


def _training_rows(data: Path, name: str) -> list[Row]:
    rows = map(json.loads, (data / "homepages" / name).read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["split"] == "train"]


def completed(model: CRF, page: Page, titles: Sequence[str]) -> Labelled:
    """The model's best labels that put a publication at each title, and nowhere else."""
    lines = page_lines(page)
    features, starts = list(line_features(page, lines)), _title_lines(lines, titles)
    allowed = {}
    for at in range(len(lines)):
        near = any(at - back in starts for back in range(1, 5))
        allowed[at] = {OTHER, *[LEAD] * (at + 1 in starts), *[MORE, ASIDE] * near}
        if at in starts:
            allowed[at] = {TITLE, ENTRY, LED}
    return features, model.predict([features], constraints=[allowed])[0]


def unlabelled_pages(data: Path) -> Iterator[Page]:
    """The training pages whose publications have no labels."""
    labelled = {row["file"] for row in _training_rows(data, "publications.jsonl")}
    for row in _training_rows(data, "gold.jsonl"):
        if row["file"] not in labelled:
            yield read_page(data / "homepages" / row["file"])
    with tarfile.open(data / "homepages" / "webkb_unlabelled.tar.xz") as archive:
        for member in archive:
            if "/train/" in member.name and (file := archive.extractfile(member)):
                with suppress(EcrfError):  # a page without text
                    yield read_page(file.read())


def guessed(model: CRF, page: Page) -> Labelled:
    """The best labels if publications are likely under a heading of works, and elsewhere need a year near by."""
    lines = page_lines(page)
    features, dated = list(line_features(page, lines)), [bool(YEAR.search(line.block.text)) for line in lines]
    doubts = {}
    for at, line in enumerate(lines):
        near = any(dated[max(at - 1, 0) : at + 3])
        if line.section == "works":
            doubts[at] = {OTHER: 0.5 if line.heads else 0.05 if near else 0.25}
        else:
            doubts[at] = {OTHER: 0.999 if not near else 0.9 if "others" in line.section else 0.5}
    return features, model.predict([features], constraints=[doubts])[0]


def _title_lines(lines: Sequence[Line], titles: Sequence[str]) -> set[int]:
    texts = [_letters(line.block.text) for line in lines]
    starts: set[int] = set()
    for title in titles:
        holding = [at for at, text in enumerate(texts) if _letters(title)[:40] in text and at not in starts]
        if holding:
            starts.add(max(holding, key=lambda at: (lines[at].section.startswith("works"), not lines[at].heads)))
    return starts


def fit_lines(invented: Sequence[Labelled], real: Sequence[Labelled] = ()) -> CRF:
    features, labels = zip(*invented, *real, strict=True)
    model = CRF(
        c1=0.1, c2=1.5, max_iterations=120, min_count=4, all_possible_transitions=True, all_possible_states=True
    )
    return model.fit(features, labels, sample_weight=[1.0] * len(invented) + [REAL_WEIGHT] * len(real))


def dressed_references(pages: Sequence[Page]) -> Iterator[tuple[Block, list[str]]]:
    """Each publication, with the label of each of its runs."""
    for page in pages:
        groups = defaultdict(list)
        for fragment in page.fragments:
            number, label = _mark(page, fragment)
            if number and (label != SUMMARY or int(number) % 4 == 0):  # the line model lets some summaries in
                groups[number].append(fragment)
        for block, group in zip(blocks_of(page, groups.values(), None), groups.values(), strict=True):
            yield block, [_mark(page, fragment)[1].replace(SUMMARY, "note") for fragment in group]


def _states(block: Block, labels: Sequence[str], begins: Sequence[int]) -> list[str]:
    fields: list[Field] = []
    runs = np.searchsorted([run.start for run in block.runs], begins, side="right") - 1
    for at, label in enumerate(labels[run] for run in runs):
        if fields and fields[-1].label == label and fields[-1].end == at:
            fields[-1] = fields[-1]._replace(end=at + 1)
        elif label:
            fields.append(Field(label, at, at + 1))
    return states_of(fields, len(begins))


def fit_looks(references: Sequence[tuple[Block, list[str]]], path: Path) -> None:
    """Maximise the likelihood of the citation CRF with the biases added and its own weights fixed, by AdaGrad."""
    model = text_model()
    elements, states = model.elements([block for block, _ in references]), model.chain.labels
    plain = model.elements([Block(block.text) for block, _ in references])
    base = model.scores(plain)
    begins = np.split(elements.begin, elements.starts[1:-1])
    number = defaultdict(int, {state: at for at, state in enumerate(states)})
    right = [number[s] for pair, own in zip(references, begins, strict=True) for s in _states(*pair, own.tolist())]
    base[np.arange(len(right)), right] -= MARGIN
    found = [
        (f"{place} {feature}", low, high)
        for first, end, features in stretches(elements)
        for place, low, high in places(first, end)
        for feature in features
    ]
    counts = Counter(name for name, _, _ in found)
    found = sorted(item for item in found if counts[item[0]] >= LEAST_COUNT)
    members: dict[str, list[int]] = defaultdict(list)
    for name, low, high in found:
        members[name] += range(low, high)
    rows = [np.array(own) for own in members.values()]
    biased = [at for at, state in enumerate(states) if state[2:] in BIASED]
    weights = np.zeros((len(rows), len(biased)), np.float32)
    squares, mean = np.ones_like(weights), np.zeros_like(weights)
    for step in range(STEPS):
        scores, biases = base.copy(), np.zeros((len(base), len(biased)), np.float32)
        for own, row in zip(rows, weights, strict=True):
            biases[own] += row
        scores[:, biased] += biases
        errors = model.chain.marginals(scores, elements.starts)
        errors[np.arange(len(right)), right] -= 1
        errors = np.ascontiguousarray(errors[:, biased])
        gradient = np.array([errors[own].sum(axis=0) for own in rows]) + PENALTY * weights
        squares += gradient**2
        weights -= RATE * gradient / np.sqrt(squares)
        mean += (weights - mean) * 4 / (step + 4)  # mostly of the last steps
    metadata = {"states": [states[at] for at in biased], "features": list(members)}
    write_model(path, metadata, {"weights": mean.round(2).ravel()})


def main() -> None:
    parser = argparse.ArgumentParser(description="Remake the models that read publication lists.")
    parser.add_argument("data", type=Path, help="the folder that holds citations/, references/ and homepages/")
    data = parser.parse_args().data
    pages = invented_pages(dblp_pools(data), shippable_rows(data), PAGES)
    invented = list(map(marked_lines, pages))
    first = fit_lines(invented)
    invented += [guessed(first, page) for page in unlabelled_pages(data)]
    fit_lines(invented, [completed(first, *pair) for pair in real_pages(data)]).save(PAGE_MODEL)
    fit_looks(list(dressed_references(pages))[:DRESSED], LOOK_WEIGHTS)
