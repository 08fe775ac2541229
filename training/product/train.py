"""Remake the shipped product model and its weights for choosing: python -m training.product DATA

A CRF is first trained on invented pages, and then adapted to the real ones, each with and without its markup. The
weights for choosing are fitted to what such CRFs find on shops that they were not adapted to.
"""

import argparse
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from ecrf.crf import Chain, train_chain
from ecrf.datatypes import Block
from ecrf.document.html import read_page
from ecrf.extraction.features.lexicon import make_lexicon
from ecrf.extraction.features.templates import Featuriser
from ecrf.extraction.model import Model
from ecrf.extraction.model_file import save_model
from ecrf.kinds.product.blocks import build_block
from ecrf.kinds.product.choice import WEIGHTS_FILE, Weights
from ecrf.kinds.product.features import WINDOWS, WORD_WINDOWS
from ecrf.kinds.product.kind import LABELS, PRODUCT
from training.product.choosing import Lesson, fit_choices, gather_findings
from training.product.emptying import remove_product
from training.product.invented import invent_page
from training.product.labelling import LabelledPage, label_block
from training.product.real import RealPage, read_real_pages, strip_markup
from training.shared.ensemble import weighted_sum
from training.shared.partial import EncodedPages, encode_pages, find_common_keys, fit_known, select_known

SHIPPED = WEIGHTS_FILE.with_name("model.ecrf")
FOLDS = 5
# The invented pages, and their weights beside a real page's 1.
INVENTED = 3000  # for the first CRF
REPLAYED, REPLAYED_WEIGHT = 600, 0.5  # learnt beside the real ones, so that adapting forgets little
UNSEEN, UNSEEN_WEIGHT = 900, 0.2  # for choosing
# The weights of a real page without its markup, of one without its product, and of a camera's or a phone's.
STRIPPED_WEIGHT, EMPTIED_WEIGHT, OLD_SHOP_WEIGHT = 0.5, 0.3, 0.4
FIRST_SETTINGS = {"c1": 0.0, "c2": 2.0, "max_iterations": 60, "min_count": 3, "precondition": True}
ADAPTING_SETTINGS = {"c1": 0.0, "c2": 10.0, "max_iterations": 25, "min_count": 2, "precondition": True}
_FAMILIES = (
    "word|in_|opens_name|alone|title_share|count|agree|stale|hint_|excuse|turn",  # which leaves captions and looks
    "word|lead|trail|above|below|section|place|kin|form",  # which leaves markup, hints and agreement
)
_PLAIN_TEXT_SHARE = 0.06
_DOUBT = 0.1  # Where the first CRF gives a label that is not known this probability, the element is not learnt from.
_FORBIDDEN = -40.0
_LEXICON = make_lexicon({})


def invent_pages(count: int, seed: int) -> list[LabelledPage]:
    """Invent labelled pages. A few are reduced to plain text, from the heading down."""
    random, pages = Random(seed), []
    for _ in range(count):
        html, truth = invent_page(random)
        block = build_block(read_page(html.encode(), style_sheets=False))
        if random.random() < _PLAIN_TEXT_SHARE:
            block = Block(block.text[next(run.start for run in block.runs if "line=0 " in run.font) :])
        pages.append(label_block(block, truth, "invented"))
    return pages


def assign_folds(pages: Sequence[RealPage]) -> dict[str, int]:
    """Deal the shops into folds, those with the most modern pages first, so that the folds have about as many each."""
    sizes = dict.fromkeys(sorted({page.shop for page in pages}), 0.0)
    for page in pages:
        sizes[page.shop] += 1 if page.path.startswith("modern") else 0.01
    totals, folds = [0.0] * FOLDS, {}
    for shop in sorted(sizes, key=lambda shop: -sizes[shop]):
        folds[shop] = totals.index(min(totals))
        totals[folds[shop]] += max(sizes[shop], 1)
    return folds


def train_first_model(pages: Sequence[LabelledPage]) -> Model:
    """Train a CRF on invented pages alone."""
    encoded = _encode(pages)
    # One member sees every feature. The others each lack a family of them, and so cannot lean on it.
    subsets = [[not re.search(family, window) for window in WINDOWS] for family in _FAMILIES]
    members = (encoded.keys, *(np.ascontiguousarray(encoded.keys[:, subset]) for subset in subsets))
    chains = [fit_known(encoded, keys, np.ones(len(pages)), **FIRST_SETTINGS) for keys in members]
    return _make_model(weighted_sum(chains, [1 / len(chains)] * len(chains)))


class Trainer:
    """Fits models to the real pages of some folds. It keeps each CRF, since the fits for choosing share them."""

    def __init__(self, real: Sequence[RealPage], first: Model | None = None) -> None:
        self.folds, self._first = assign_folds(real), first or train_first_model(invent_pages(INVENTED, 0))
        self._pages: list[LabelledPage] = []
        self._weights: list[float] = []
        for each in (each for each in real if each.is_for_training):
            weight = OLD_SHOP_WEIGHT if each.path.startswith(("camera", "phone")) else 1.0
            whole, stripped = (
                label_block(build_block(page), each.truth, each.shop) for page in (each.page, strip_markup(each.page))
            )
            self._pages += whole, stripped
            self._weights += weight, weight * STRIPPED_WEIGHT
        self._real_count = len(self._pages)
        self._pages += invent_pages(REPLAYED, 1)
        self._weights += [REPLAYED_WEIGHT] * REPLAYED
        self._encoded = self._encode_known()
        random = Random(0)
        self._emptied = [
            label_block(build_block(remove_product(each.page, random)), {}, each.shop)
            for each in real
            if each.is_for_training and each.truth
        ]
        self._unseen = invent_pages(UNSEEN, 2)
        self._models: dict[frozenset[int], Model] = {}

    def fit(self, left_out: Collection[int] = ()) -> tuple[Model, Weights]:
        """Return the CRF and the weights for choosing, fitted without the shops of some folds."""
        model = self._adapt(frozenset(left_out))
        lessons = _gather_lessons(model, [(page, UNSEEN_WEIGHT) for page in self._unseen])
        for fold in sorted(set(range(FOLDS)).difference(left_out)):
            inner = self._adapt(frozenset((fold, *left_out)))
            weighted = [
                *zip(self._pages, self._weights, strict=True),
                *((page, EMPTIED_WEIGHT) for page in self._emptied),
            ]
            lessons += _gather_lessons(inner, [pair for pair in weighted if self.folds.get(pair[0].source) == fold])
        return model, fit_choices(lessons)

    def _encode_known(self) -> EncodedPages:
        """Encode the pages, and leave unknown whatever may be a field that a page has no labels for."""
        encoded, first = _encode(self._pages), self._first
        elements = first.tokenise([page.block for page in self._pages])
        marginals = first.chain.marginals(first.score_states(elements), elements.starts)
        known = encoded.known.copy()
        for label in LABELS:
            is_open = [
                bool(page.truth) and page.source != "invented" and (label not in page.truth or label == "name")
                for page in self._pages
            ]
            probability = marginals[:, [state[2:] == label for state in first.chain.labels]].sum(axis=1)
            known &= ~(np.array(is_open)[encoded.page] & (probability > _DOUBT) & (encoded.states == "O"))
        return replace(encoded, known=known)

    def _adapt(self, left_out: frozenset[int]) -> Model:
        if left_out not in self._models:
            is_used = np.array([self.folds.get(page.source) not in left_out for page in self._pages])
            encoded = replace(self._encoded, known=self._encoded.known & is_used[self._encoded.page])
            # A word of the real pages is learnt only if enough shops have it. Rarer words' keys become 0.
            real = [page for page, flag in zip(self._pages[: self._real_count : 2], is_used[::2], strict=False) if flag]
            common = find_common_keys(PRODUCT, real, Featuriser(_WORD_FEATURES, WORD_WINDOWS, _LEXICON))
            keys = encoded.keys.copy()
            keys[:, : len(WORD_WINDOWS)] *= np.isin(keys[:, : len(WORD_WINDOWS)], common)
            sequences, pages = select_known(encoded, keys)
            prior = self._first.chain
            states, ids = np.unique(encoded.states[encoded.known], return_inverse=True)
            weights = np.array(self._weights)[pages]
            chain = train_chain(
                sequences, ids, states.tolist(), prior=prior, sequence_weights=weights, **ADAPTING_SETTINGS
            )
            self._models[left_out] = _make_model(chain)
        return self._models[left_out]


_WORD_FEATURES = replace(PRODUCT.features, context_functions=())


def _encode(pages: Sequence[LabelledPage]) -> EncodedPages:
    return encode_pages(PRODUCT, pages, Featuriser(PRODUCT.features, WINDOWS, _LEXICON))


def _gather_lessons(model: Model, weighted: Sequence[tuple[LabelledPage, float]]) -> list[Lesson]:
    findings = gather_findings(model, [page.block for page, _ in weighted])
    return [(found, page.truth, weight) for found, (page, weight) in zip(findings, weighted, strict=True)]


def _make_model(chain: Chain) -> Model:
    """Round a chain's weights, and forbid the transitions that break the B, I, E order of a field."""
    chain = weighted_sum([chain], [1.0])
    transitions = chain.transitions.copy()
    for row, before in enumerate(chain.labels):
        for column, after in enumerate(chain.labels):
            continues = before[0] in "BI"
            if continues != (after[0] in "IE") or (continues and before[2:] != after[2:]):
                transitions[row, column] = _FORBIDDEN
    return Model(PRODUCT, Chain.from_weights(chain.labels, *chain.to_weights(), transitions), WINDOWS, _LEXICON)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.product", description="Remake the shipped product model.")
    parser.add_argument("data", type=Path, help="the folder that holds products/")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED.parent, help="a folder; default: the package's")
    arguments = parser.parse_args()
    model, weights = Trainer(read_real_pages(arguments.data)).fit()
    save_model(model, path := arguments.output / SHIPPED.name)
    (arguments.output / WEIGHTS_FILE.name).write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
    print(f"{path}: {path.stat().st_size:,} bytes")
