"""Chooses each field's value among the CRF's candidates, and decides whether the page shows a product at all.

A CRF labels each mention alone, but a page has one price. So each field has a log-linear model over its candidates and
"none", and the page has a logistic one. training/product/ fits their weights, `choice_weights.json`, to what the CRF
finds on shops that it has not seen.
"""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Span
from ecrf.extraction.elements import Elements
from ecrf.kinds.product.candidates import Candidate, gather_candidates
from ecrf.kinds.product.subject import gather_page_evidence
from ecrf.kinds.product.survey import survey_blocks

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Weights = Mapping[str, Mapping[str, float]]  # by label or PAGE, and then by the name of a piece of evidence

WEIGHTS_FILE = Path(__file__).with_name("choice_weights.json")
PAGE = "page"
LEAST_VALUE_PROBABILITY = 0.4  # about half of the F1, which is where giving a value starts to pay
LEAST_PAGE_PROBABILITY = 0.25  # below a half, since a page that is wrongly skipped is lost


@cache
def load_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


def choose_spans(elements: Elements, states: Sequence[str], marginals: NDArray[np.float32]) -> list[tuple[Span, ...]]:
    """Return, for each block, the spans of the chosen values. A web page that shows no single product has none."""
    weights, chosen = load_weights(), list[tuple[Span, ...]]()
    for survey in survey_blocks(elements):
        candidates = gather_candidates(survey, states, marginals[survey.low : survey.high])
        is_page = survey.block.runs and survey.texts and not survey.block.constraints
        if is_page and not shows_product(gather_page_evidence(survey, candidates), weights):
            chosen.append(())
        else:
            chosen.append(choose_values(candidates, weights))
    return chosen


def shows_product(evidence: Mapping[str, float], weights: Weights) -> bool:
    """Whether the evidence of `gather_page_evidence` speaks for a single product."""
    return compute_probabilities([evidence], weights[PAGE])[0] >= LEAST_PAGE_PROBABILITY


def choose_values(candidates: Mapping[str, Sequence[Candidate]], weights: Weights) -> tuple[Span, ...]:
    """Return the spans of each label's best candidate, with its probability, in order and without overlaps.

    A label that a user has added has no weights, and keeps every span that is more likely than not.
    """
    firsts, others = [], []
    for label, found in candidates.items():
        if label not in weights:
            others += [span for candidate in found for span in candidate.spans if span.confidence > 0.5]
        elif found:
            probabilities = compute_probabilities([candidate.evidence for candidate in found], weights[label])
            best = max(probabilities)
            # Every product has a name, so the best of them is taken.
            if best >= LEAST_VALUE_PROBABILITY or label == "name":
                first, *rest = found[probabilities.index(best)].spans
                firsts.append([span._replace(confidence=round(best, 4)) for span in (first, *rest)])
                others += [span._replace(confidence=round(best, 4)) for span in rest if span.confidence > 0.5]
    kept: list[Span] = []
    # Each value gets its likeliest free span before any gets a second. The price and the name come first.
    firsts.sort(key=lambda spans: (spans[0].label != "price", spans[0].label != "name", len(spans)))
    for options in (*firsts, *([span] for span in others)):
        kept += [span for span in options if all(span.end <= old.start or old.end <= span.start for old in kept)][:1]
    return tuple(sorted(kept, key=lambda span: span.start))


def compute_probabilities(options: Sequence[Mapping[str, float]], weights: Mapping[str, float]) -> list[float]:
    """Return the probability of each option. What they leave of 1 is the probability that none is right."""
    odds = [math.exp(sum(weights.get(name, 0.0) * value for name, value in option.items())) for option in options]
    total = 1 + sum(odds)
    return [each / total for each in odds]
