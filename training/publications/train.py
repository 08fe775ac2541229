"""Retrain the models that read publication lists: python -m training.publications DATA

Both learn from invented pages. The line model also learns from real pages, of which some have model-labelled titles and
most have no labels. A first model, trained on the invented pages, labels the lines of the real ones under constraints
from their titles or headings.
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
from ecrf.document.html.blocks import build_blocks
from ecrf.errors import EcrfError
from ecrf.extraction.states import Field, fields_to_states
from ecrf.kinds.citation.in_html.features import line_features, load_citation_model
from ecrf.kinds.citation.in_html.find import ASIDE, ENTRY, LEAD, LED, MORE, OTHER, PAGE_MODEL_PATH, TITLE
from ecrf.kinds.citation.in_html.lines import Line, split_lines
from ecrf.kinds.citation.in_html.looks import LOOK_WEIGHTS_PATH, find_segments, segment_positions
from ecrf.kinds.citation.in_html.words import YEAR
from training.citation.conventions import as_example
from training.publications.layouts import SUMMARY, invent_page
from training.shared.rendering.pools import Pools, dblp_pools
from training.shared.sources import Row, read_shippable_citations

PAGE_COUNT = 1200
REFERENCE_COUNT = 8000  # references from which the weights of looks are learnt
REAL_WEIGHT = 4.0  # of a real page with labelled titles, against any other page
# Subtracted from the right states' scores in training, since the citation model is surer of invented references than of
# real ones.
MARGIN = 1.5
BIASED_LABELS = ("author", "title", "container", "publisher", "note")  # the text alone chooses among the others
STEPS, RATE, PENALTY = 36, 0.8, 0.5  # of AdaGrad, with an L2 penalty
MIN_COUNT = 8  # a rarer feature of looks gets no weights

LabelledPage = tuple[list[list[str]], list[str]]  # the features and the label of each line


def invent_pages(pools: Pools, rows: Sequence[Row], count: int) -> list[Page]:
    """Invent and parse `count` pages, the same on every call. `rows` supply real references."""
    random = Random(0)
    references = [example for example in map(as_example, rows) if _is_complete(example)]
    return [read_page(invent_page(pools, references, random).encode(), style_sheets=False) for _ in range(count)]


def _is_complete(example: Example) -> bool:
    labels = [span.label for span in example.spans]
    return labels.count("title") == 1 and "date" in labels and len(example.text) < 350


def _read_mark(page: Page, fragment: Fragment) -> tuple[str, str]:
    """Return the number of an invented fragment's publication, and its label. Either may be empty."""
    number, _, label = page.nodes[fragment.node].attributes.get("value", "").partition(" ")
    return number, label


def label_invented_page(page: Page) -> LabelledPage:
    """Return the features of an invented page's lines, and their labels as derived from its marks."""
    lines = split_lines(page)
    labels: list[str] = []
    current, has_title, last = "", False, 0
    for index, line in enumerate(lines):
        marks = [_read_mark(page, fragment) for fragment in line.fragments]
        number, fields = max(number for number, _ in marks), {label for _, label in marks} - {"", "citation-number"}
        if not number:
            labels.append(OTHER)
            continue
        if SUMMARY in fields:
            labels.append(ASIDE)
            continue
        if number != current:
            labels.append(TITLE if fields == {"title"} else ENTRY if "title" in fields else LEAD)
            current, has_title = number, False
        else:
            labels[last + 1 :] = [ASIDE] * (index - last - 1)
            labels.append(LED if "title" in fields and not has_title else MORE)
        has_title, last = has_title or "title" in fields, index
    return list(line_features(page, lines)), labels


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def read_titled_pages(data: Path) -> Iterator[tuple[Page, list[str]]]:
    """Yield the real training pages whose titles are labelled, each with its titles."""
    for row in _read_training_rows(data, "publications.jsonl"):
        yield read_page(data / "homepages" / row["file"]), row["titles"]


def _read_training_rows(data: Path, name: str) -> list[Row]:
    rows = map(json.loads, (data / "homepages" / name).read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["split"] == "train"]


def label_from_titles(model: CRF, page: Page, titles: Sequence[str]) -> LabelledPage:
    """Label a page with the model's best path that has a publication at each title, and none elsewhere."""
    lines = split_lines(page)
    features, starts = list(line_features(page, lines)), _find_title_lines(lines, titles)
    allowed = {}
    for index in range(len(lines)):
        near = any(index - back in starts for back in range(1, 5))
        allowed[index] = {OTHER, *[LEAD] * (index + 1 in starts), *[MORE, ASIDE] * near}
        if index in starts:
            allowed[index] = {TITLE, ENTRY, LED}
    return features, model.predict([features], constraints=[allowed])[0]


def read_unlabelled_pages(data: Path) -> Iterator[Page]:
    """Yield the real training pages whose publications have no labels."""
    labelled = {row["file"] for row in _read_training_rows(data, "publications.jsonl")}
    for row in _read_training_rows(data, "gold.jsonl"):
        if row["file"] not in labelled:
            yield read_page(data / "homepages" / row["file"])
    with tarfile.open(data / "homepages" / "webkb_unlabelled.tar.xz") as archive:
        for member in archive:
            if "/train/" in member.name and (file := archive.extractfile(member)):
                with suppress(EcrfError):  # a page without text
                    yield read_page(file.read())


def label_from_headings(model: CRF, page: Page) -> LabelledPage:
    """Label a page under soft constraints: publications are likely under a "works" heading, or else near a year."""
    lines = split_lines(page)
    features, dated = list(line_features(page, lines)), [bool(YEAR.search(line.block.text)) for line in lines]
    soft_constraints = {}
    for index, line in enumerate(lines):
        near = any(dated[max(index - 1, 0) : index + 3])
        if line.section == "works":
            soft_constraints[index] = {OTHER: 0.5 if line.heading else 0.05 if near else 0.25}
        else:
            soft_constraints[index] = {OTHER: 0.999 if not near else 0.9 if "others" in line.section else 0.5}
    return features, model.predict([features], constraints=[soft_constraints])[0]


def _find_title_lines(lines: Sequence[Line], titles: Sequence[str]) -> set[int]:
    """Return the index of the line on which each title starts, preferring a line in a "works" section."""
    texts = [_letters(line.block.text) for line in lines]
    starts: set[int] = set()
    for title in titles:
        candidates = [index for index, text in enumerate(texts) if _letters(title)[:40] in text and index not in starts]
        if candidates:
            starts.add(
                max(candidates, key=lambda index: (lines[index].section.startswith("works"), not lines[index].heading))
            )
    return starts


def fit_line_model(invented: Sequence[LabelledPage], real: Sequence[LabelledPage] = ()) -> CRF:
    """Fit the CRF that labels lines. Each page of `real` counts REAL_WEIGHT times."""
    features, labels = zip(*invented, *real, strict=True)
    model = CRF(
        c1=0.1, c2=1.5, max_iterations=120, min_count=4, all_possible_transitions=True, all_possible_states=True
    )
    return model.fit(features, labels, sample_weight=[1.0] * len(invented) + [REAL_WEIGHT] * len(real))


def extract_references(pages: Sequence[Page]) -> Iterator[tuple[Block, list[str]]]:
    """Yield each publication of the invented pages as a block, with the label of each of its runs."""
    for page in pages:
        groups = defaultdict(list)
        for fragment in page.fragments:
            number, label = _read_mark(page, fragment)
            if number and (label != SUMMARY or int(number) % 4 == 0):  # the line model lets some summaries in
                groups[number].append(fragment)
        for block, group in zip(build_blocks(page, groups.values(), None), groups.values(), strict=True):
            yield block, [_read_mark(page, fragment)[1].replace(SUMMARY, "note") for fragment in group]


def _element_states(block: Block, labels: Sequence[str], begins: Sequence[int]) -> list[str]:
    """Convert the labels of a block's runs to the states of its elements, which start at the offsets `begins`."""
    fields: list[Field] = []
    runs = np.searchsorted([run.start for run in block.runs], begins, side="right") - 1
    for index, label in enumerate(labels[run] for run in runs):
        if fields and fields[-1].label == label and fields[-1].end == index:
            fields[-1] = fields[-1]._replace(end=index + 1)
        elif label:
            fields.append(Field(label, index, index + 1))
    return fields_to_states(fields, len(begins))


def fit_look_weights(references: Sequence[tuple[Block, list[str]]], path: Path) -> None:
    """Fit the weights of looks, and write them to `path`.

    AdaGrad maximises the likelihood of the citation CRF with the biases added and its own weights fixed.
    """
    model = load_citation_model()
    elements, states = model.tokenise([block for block, _ in references]), model.chain.labels
    plain = model.tokenise([Block(block.text) for block, _ in references])
    base = model.score_states(plain)
    begins = np.split(elements.begin, elements.starts[1:-1])
    state_index = defaultdict(int, {state: index for index, state in enumerate(states)})
    gold = [
        state_index[state]
        for reference, offsets in zip(references, begins, strict=True)
        for state in _element_states(*reference, offsets.tolist())
    ]
    base[np.arange(len(gold)), gold] -= MARGIN
    occurrences = [
        (f"{position} {feature}", low, high)
        for first, end, features in find_segments(elements)
        for position, low, high in segment_positions(first, end)
        for feature in features
    ]
    counts = Counter(name for name, _, _ in occurrences)
    occurrences = sorted(item for item in occurrences if counts[item[0]] >= MIN_COUNT)
    members: dict[str, list[int]] = defaultdict(list)
    for name, low, high in occurrences:
        members[name] += range(low, high)
    feature_elements = [np.array(indices) for indices in members.values()]
    biased = [index for index, state in enumerate(states) if state[2:] in BIASED_LABELS]
    weights = np.zeros((len(feature_elements), len(biased)), np.float32)
    squares, mean = np.ones_like(weights), np.zeros_like(weights)
    for step in range(STEPS):
        scores, biases = base.copy(), np.zeros((len(base), len(biased)), np.float32)
        for indices, row in zip(feature_elements, weights, strict=True):
            biases[indices] += row
        scores[:, biased] += biases
        errors = model.chain.marginals(scores, elements.starts)
        errors[np.arange(len(gold)), gold] -= 1
        errors = np.ascontiguousarray(errors[:, biased])
        gradient = np.array([errors[indices].sum(axis=0) for indices in feature_elements]) + PENALTY * weights
        squares += gradient**2
        weights -= RATE * gradient / np.sqrt(squares)
        mean += (weights - mean) * 4 / (step + 4)  # a running mean that favours the last steps
    metadata = {"states": [states[index] for index in biased], "features": list(members)}
    write_model(path, metadata, {"weights": mean.round(2).ravel()})


def main() -> None:
    parser = argparse.ArgumentParser(description="Remake the models that read publication lists.")
    parser.add_argument("data", type=Path, help="the folder that holds citations/, references/ and homepages/")
    data = parser.parse_args().data
    pages = invent_pages(dblp_pools(data), read_shippable_citations(data), PAGE_COUNT)
    invented = list(map(label_invented_page, pages))
    first = fit_line_model(invented)
    invented += [label_from_headings(first, page) for page in read_unlabelled_pages(data)]
    titled = [label_from_titles(first, page, titles) for page, titles in read_titled_pages(data)]
    fit_line_model(invented, titled).save(PAGE_MODEL_PATH)
    fit_look_weights(list(extract_references(pages))[:REFERENCE_COUNT], LOOK_WEIGHTS_PATH)
