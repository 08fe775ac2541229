"""Fits the weights that choose among the CRF's candidates, and those that say whether a page shows a product."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ecrf.datatypes import Block
from ecrf.extraction.model import Model
from ecrf.kinds.product.candidates import Candidate, gather_candidates, make_key
from ecrf.kinds.product.choice import PAGE, Weights
from ecrf.kinds.product.kind import LABELS
from ecrf.kinds.product.subject import gather_page_evidence
from ecrf.kinds.product.survey import survey_blocks
from training.product.labelling import Truth

_VALUE_PENALTY, _PAGE_PENALTY = 0.5, 0.15  # L2
# The penalty pulls the weights towards these, and the others towards zero: trust the CRF and captions, and believe
# what a page says that it is. Few real pages without a product are at hand, so the data alone would not teach that.
_START = {
    **{
        "odds": 1.0,
        "unlikely": -1.0,
        "captioned": 2.0,
        "printed as old": -1.5,
        "marks up a product": 1.5,
        "marks up its heading": 2.0,
        "type is product": 1.0,
    },
    **{
        "a price of its own": 1.0,
        "one price and no other": 1.0,
        "a price and a button": 2.0,
        "a table nearby": 1.5,
        "a table and no menu": 2.0,
        "a button of its own": 1.0,
        "marks up another type": -1.5,
        "marks up other products": -1.0,
    },
    **{"opens with a table": 3.0, "opens with a price": 2.5, "contradicts markup": -2.0},
    **{"titled help": -3.0, "titled missing": -3.0, "titled home": -1.0, "titled listing": -1.0},
    **{"headed as an article": -1.5, "prices only in prose": -1.0, "titled total": -2.0, "nothing but a table": 2.5},
    **{"only of another product": -3.0, "in cents": -3.0, "another is printed": -2.0},
    **{"opens with cards": -2.0, "first with no excuse": 1.0, "holds a badge": -2.0},
    **{"marks up an offer": 1.0, "address is the root": -2.0, "heading is the site": -1.0},
}


@dataclass(frozen=True)
class Findings:
    """What a CRF finds in one block, before anything is chosen."""

    block: Block
    candidates: Mapping[str, Sequence[Candidate]]
    page_evidence: Mapping[str, float]


Lesson = tuple[Findings, Truth, float]  # with its weight
_Question = tuple[Sequence[Mapping[str, float]], Sequence[bool], float]  # options, which are right, and its weight


def gather_findings(model: Model, blocks: Sequence[Block]) -> list[Findings]:
    """Run the CRF on the blocks, and gather their candidates and evidence."""
    elements = model.tokenise(blocks)
    marginals = model.chain.marginals(model.score_states(elements), elements.starts)
    findings = []
    for survey in survey_blocks(elements):
        candidates = gather_candidates(survey, model.chain.labels, marginals[survey.low : survey.high])
        findings.append(Findings(survey.block, candidates, gather_page_evidence(survey, candidates)))
    return findings


def fit_choices(lessons: Sequence[Lesson]) -> Weights:
    """Fit the weights of each label and of the page. The findings must be those of a CRF that did not see the shops."""
    pages = [([found.page_evidence], [bool(truth)], weight) for found, truth, weight in lessons if found.block.runs]
    weights = {PAGE: _fit(pages, _PAGE_PENALTY)}
    for label in LABELS:
        questions: list[_Question] = []
        for found, truth, weight in lessons:
            if label in truth and (candidates := found.candidates[label]) and (label != "name" or truth[label]):
                keys = {make_key(label, value) for value in truth[label]}
                are_right = [make_key(label, candidate.value) in keys for candidate in candidates]
                questions.append(([candidate.evidence for candidate in candidates], are_right, weight))
        weights[label] = _fit(questions, _VALUE_PENALTY)
    return weights


def _fit(questions: Sequence[_Question], penalty: float) -> dict[str, float]:
    """Maximise the probability of the right options, or of "none" where no option is right."""
    rows = [option for options, _, _ in questions for option in options]
    names = sorted({name for row in rows for name in row})
    values = np.array([[row.get(name, 0.0) for name in names] for row in rows], float)
    is_right = np.array([flag for _, flags, _ in questions for flag in flags])
    question = np.repeat(np.arange(len(questions)), [len(options) for options, _, _ in questions])
    shares, start = np.array([weight for *_, weight in questions]), np.array([_START.get(name, 0.0) for name in names])
    none_is_right = np.bincount(question, is_right) == 0

    def compute_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(values @ weights, -50, 50))
        total, right = 1 + np.bincount(question, odds), none_is_right + np.bincount(question, odds * is_right)
        slopes = shares[question] * odds * (1 / total[question] - is_right / right[question])
        change = weights - start
        return shares @ np.log(total / right) + penalty * change @ change, slopes @ values + 2 * penalty * change

    fitted = minimize(compute_loss, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, fitted, strict=True)}
