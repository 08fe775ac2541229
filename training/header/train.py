"""Remake the shipped header model: python -m training.header DATA

The model is a weighted sum of CRFs, and of the weights for database evidence. Three CRFs know all the labels: one sees
the text and the looks, one only the text, and one mostly the looks. They learn from real first pages, and from the
GROBID and Cora headers and invented ones, most of them set in invented layouts. The CRFs of specialists.py add what
they know of titles and bylines. Where a page's labels omit a field, the places that could hold it are not learnt from.
The recipe takes about three minutes.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.model import Model
from ecrf.extraction.model_file import save_model
from ecrf.kinds.header.kind import HEADER
from ecrf.kinds.header.windows import TEXT_WINDOWS, VISUAL_WINDOWS, WINDOWS, WORD_WINDOWS
from training.header.bylines import invent_headers
from training.header.conventions import Header
from training.header.corpora import read_cora_headers, read_grobid_headers
from training.header.evidence import EVIDENCE_WINDOWS, fit_evidence
from training.header.languages import Language, read_languages
from training.header.layouts import find_body_paragraphs, set_in_layout, set_in_varied_layout
from training.header.pages import label_article_page, label_page, read_article_pages, read_first_pages
from training.header.specialists import fit_specialists, sum_with_specialists
from training.header.varied import invent_inner_pages, invent_varied_headers, settle_labels
from training.shared.ensemble import weighted_sum
from training.shared.evidence import add_evidence_chains
from training.shared.lexicon import load_page_lexicon
from training.shared.partial import EncodedPages, encode_pages, find_common_keys, fit_known

SHIPPED = Path(__file__).resolve().parents[2] / "ecrf" / "kinds" / "header" / "model.ecrf"
BASIC = ("", "shape", "kind", "gap_before", "gap_after", "name_odds form", "phrase_length phrase_edge phrase_sort")
MEMBERS = (
    (0.5, WORD_WINDOWS + TEXT_WINDOWS + VISUAL_WINDOWS),
    (0.25, WORD_WINDOWS + TEXT_WINDOWS),
    (0.25, BASIC + VISUAL_WINDOWS),
)
WINDOWS_BESIDE_EVIDENCE = (*BASIC, "line_number line_sort", "heading heading_lines", "rank", "sub_edge")
EVIDENCE_SHARE = 3.5  # The full model's scores are larger than those of the CRF that learns the evidence.
CORPUS_WEIGHTS = {"grobid": 0.5, "cora": 0.2, "invented": 0.4}
INVENTED = 500
VARIED, INNER_PAGES, VARIED_WEIGHT = 2600, 120, 0.3  # for the specialists
PLAIN_SHARE = 0.3  # of the headers that are seen without looks
SETTINGS = {"c1": 0.02, "c2": 0.5, "max_iterations": 60, "min_count": 5}


def strip_looks(header: Header) -> Header:
    return replace(header, example=replace(header.example, runs=(), page_size=None))


def build_training_set(pages: Sequence[Header], corpora: Sequence[Header]) -> tuple[list[Header], list[float]]:
    """Return the training headers and their weights.

    A page's weight falls with the square root of the number of pages in its layout, so that no layout dominates.
    """
    random, bodies = Random(0), find_body_paragraphs(pages)
    layouts = Counter(page.layout for page in pages)
    weighted = [(page, 3 / layouts[page.layout] ** 0.5) for page in pages]
    weighted += [(strip_looks(page), weight / 2) for page, weight in weighted if random.random() < PLAIN_SHARE]
    for header in [*corpora, *invent_headers(corpora, INVENTED, random)]:
        typeset = set_in_layout(header, bodies, random)
        shown = random.choice((header, strip_looks(typeset))) if random.random() < PLAIN_SHARE else typeset
        weighted.append((shown, CORPUS_WEIGHTS[header.source]))
    return [header for header, _ in weighted], [weight for _, weight in weighted]


def build_varied_set(pages: Sequence[Header], corpora: Sequence[Header], languages: Sequence[Language]) -> list[Header]:
    """Return the invented headers and inner pages that only the specialists learn from."""
    random, bodies, headers = Random(1), find_body_paragraphs(pages), []
    invented = invent_varied_headers(corpora, languages, VARIED, random)
    for header in invented + invent_inner_pages(bodies, languages, INNER_PAGES, random):
        typeset = set_in_varied_layout(header, bodies, random)
        shown = random.choice((header, strip_looks(typeset))) if random.random() < PLAIN_SHARE else typeset
        headers.append(settle_labels(shown))
    return headers


def encode_headers(headers: Sequence[Header], real: Sequence[Header], lexicon: Lexicon) -> EncodedPages:
    """Encode the headers. The keys of words that are rare in the `real` ones become 0, so that none is memorised."""
    encoded = encode_pages(HEADER, headers, Featuriser(HEADER.features, WINDOWS, lexicon))
    word_keys = encoded.keys[:, : len(WORD_WINDOWS)]
    word_keys *= np.isin(word_keys, find_common_keys(HEADER, real, Featuriser(HEADER.features, WORD_WINDOWS, lexicon)))
    return encoded


def train_model(
    pages: Sequence[Header], corpora: Sequence[Header], members: Sequence[tuple[float, Sequence[str]]] = MEMBERS
) -> Model:
    """Train the CRFs that know all the labels. Each member is its share of the sum and the windows that it sees."""
    lexicon = load_page_lexicon()
    headers, weights = build_training_set(pages, corpora)
    encoded = encode_headers(headers, [*pages, *corpora], lexicon)
    chains = [
        fit_known(encoded, encoded.keys[:, list(map(WINDOWS.index, windows))], weights, **SETTINGS)
        for _, windows in members
    ]
    return Model(HEADER, weighted_sum(chains, [share for share, _ in members]), WINDOWS, lexicon)


def add_specialists(
    model: Model, pages: Sequence[Header], corpora: Sequence[Header], languages: Sequence[Language]
) -> Model:
    """Return the model with the specialists' weights. They also learn from half of the corpora's headers."""
    headers, weights = build_training_set(pages, corpora[::2])
    varied, lexicon = build_varied_set(pages, corpora, languages), model.featuriser.lexicon
    encoded = encode_headers(headers + varied, [*pages, *corpora], lexicon)
    specialists = fit_specialists(encoded, weights + [VARIED_WEIGHT] * len(varied))
    return Model(HEADER, sum_with_specialists(model.chain, specialists), WINDOWS, lexicon)


def add_evidence(model: Model, pages: Sequence[Header], corpora: Sequence[Header]) -> Model:
    """Return the model with evidence weights, learnt from a sample of the fully labelled headers."""
    headers = (*pages[::2], *map(strip_looks, pages[1::2]), *corpora[::5])
    examples = [header.example for header in headers if not header.unknown]
    chain = fit_evidence(examples, WINDOWS_BESIDE_EVIDENCE, model.featuriser.lexicon)
    return add_evidence_chains(model, [chain], EVIDENCE_WINDOWS, EVIDENCE_SHARE)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.header", description="Remake the shipped header model.")
    parser.add_argument("data", type=Path, help="the folder that holds headers/, articles/, citations/ and lists/")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED, help="default: the shipped file")
    arguments = parser.parse_args()
    pages = list(map(label_page, read_first_pages(arguments.data, ("train", "dev"))))
    corpora = read_grobid_headers(arguments.data) + read_cora_headers(arguments.data)
    articles = list(map(label_article_page, read_article_pages(arguments.data, ("train",))))
    model = add_specialists(train_model(pages, corpora), pages + articles, corpora, read_languages(arguments.data))
    save_model(add_evidence(model, pages, corpora), arguments.output)
    print(f"{arguments.output}: {arguments.output.stat().st_size:,} bytes")
