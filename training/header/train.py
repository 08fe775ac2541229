"""Remake the shipped header model: python -m training.header DATA

It is the weighted sum of CRFs that see every feature, only the text, and mostly the look, and of the weights for a
database's evidence. They learn from real first pages, and from text corpora both plain and set in invented layouts.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

import ecrf
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.model import Model, save_model
from ecrf.kinds.header.features import LEXICON_CLASSES, TEXT_WINDOWS, VISUAL_WINDOWS, WINDOWS, WORD_WINDOWS
from ecrf.kinds.header.kind import HEADER
from training.header.bylines import invented_headers
from training.header.conventions import Header
from training.header.corpora import cora_headers, grobid_headers
from training.header.evidence import EVIDENCE_WINDOWS, evidence_weights
from training.header.layouts import body_paragraphs, set_in_layout
from training.header.pages import label_page, read_first_pages
from training.shared.ensemble import weighted_sum
from training.shared.partial import common_keys, encode, fit_known

SHIPPED = Path(__file__).resolve().parents[2] / "ecrf" / "kinds" / "header" / "model.ecrf"
BASIC = ("", "shape", "kind", "gap_before", "gap_after", "name_odds form", "phrase_length phrase_edge phrase_sort")
MEMBERS = ((0.5, WINDOWS), (0.25, WORD_WINDOWS + TEXT_WINDOWS), (0.25, BASIC + VISUAL_WINDOWS))
BESIDE_EVIDENCE = (*BASIC, "line_number line_sort", "heading heading_lines", "rank", "sub_edge")
EVIDENCE_SHARE = 1.5  # The whole model is surer of itself than the narrow one beside which the evidence is learnt.
CORPUS_WEIGHTS = {"grobid": 0.5, "cora": 0.2, "invented": 0.4}
INVENTED = 500
PLAIN_SHARE = 0.3
SETTINGS = {"c1": 0.02, "c2": 0.5, "max_iterations": 60, "min_count": 5}


def word_counts() -> Lexicon:
    """The citation model's counts of names, title words and places. They come from DBLP, not from any header."""
    return ecrf.load("citation")._model.featuriser.lexicon.only(LEXICON_CLASSES)


def without_looks(header: Header) -> Header:
    return replace(header, example=replace(header.example, runs=(), page_size=None))


def training_headers(pages: Sequence[Header], corpora: Sequence[Header]) -> tuple[list[Header], list[float]]:
    """With their weights. A layout counts for little more by having many pages."""
    random, bodies = Random(0), body_paragraphs(pages)
    layouts = Counter(page.layout for page in pages)
    weighted = [(page, 3 / layouts[page.layout] ** 0.5) for page in pages]
    weighted += [(without_looks(page), weight / 2) for page, weight in weighted if random.random() < PLAIN_SHARE]
    for header in [*corpora, *invented_headers(corpora, INVENTED, random)]:
        dressed = set_in_layout(header, bodies, random)
        shown = random.choice((header, without_looks(dressed))) if random.random() < PLAIN_SHARE else dressed
        weighted.append((shown, CORPUS_WEIGHTS[header.source]))
    return [header for header, _ in weighted], [weight for _, weight in weighted]


def train_model(
    pages: Sequence[Header], corpora: Sequence[Header], members: Sequence[tuple[float, Sequence[str]]] = MEMBERS
) -> Model:
    lexicon = word_counts()
    headers, weights = training_headers(pages, corpora)
    encoded = encode(HEADER, headers, Featuriser(HEADER.features, WINDOWS, lexicon))
    of_words = encoded.keys[:, : len(WORD_WINDOWS)]
    of_words *= np.isin(
        of_words, common_keys(HEADER, [*pages, *corpora], Featuriser(HEADER.features, WORD_WINDOWS, lexicon))
    )
    chains = [
        fit_known(encoded, encoded.keys[:, list(map(WINDOWS.index, own))], weights, **SETTINGS) for _, own in members
    ]
    return Model(HEADER, weighted_sum(chains, [share for share, _ in members]), WINDOWS, lexicon)


def with_evidence(model: Model, pages: Sequence[Header], corpora: Sequence[Header]) -> Model:
    lexicon = model.featuriser.lexicon
    headers = (*pages[::2], *map(without_looks, pages[1::2]), *corpora[::5])
    examples = [header.example for header in headers if not header.unknown]
    chain = weighted_sum([model.chain, evidence_weights(examples, BESIDE_EVIDENCE, lexicon)], [1.0, EVIDENCE_SHARE])
    return Model(HEADER, chain, WINDOWS + EVIDENCE_WINDOWS, lexicon)


def main() -> None:
    parser = argparse.ArgumentParser(description="Remake the shipped header model.")
    parser.add_argument("data", type=Path, help="the folder that holds headers/")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    pages = list(map(label_page, read_first_pages(arguments.data, ("train", "dev"))))
    corpora = grobid_headers(arguments.data) + cora_headers(arguments.data)
    model = train_model(pages, corpora)
    save_model(with_evidence(model, pages, corpora), arguments.output)
    print(f"{arguments.output}: {arguments.output.stat().st_size:,} bytes")
