"""Gathers the values that the CRF finds possible for each field, with the evidence for each.

A candidate is one value, however often and in whatever form the page gives it. Its evidence is named numbers, which
`choice` weighs.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ecrf.datatypes import Span
from ecrf.extraction._spans import extend_span
from ecrf.kinds.product.amounts import find_plain_amount
from ecrf.kinds.product.doubts import PRODUCT_SOURCES, Fit, fit_markup
from ecrf.kinds.product.hints import BITS
from ecrf.kinds.product.record import read_value
from ecrf.kinds.product.survey import Line, Survey
from ecrf.kinds.product.words import CUES
from ecrf.text.folding import fold

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LEAST_PROBABILITY = 0.02  # that a field starts at an element
_MAX_MENTIONS = 12  # of one label
_CAPTIONS = {"brand": (CUES["brand"], CUES["maker"]), "sku": (CUES["sku"],), "mpn": (CUES["mpn"],)}


@dataclass(slots=True)
class Candidate:
    """One value of a field, with the spans that give it, likeliest first."""

    value: str
    spans: list[Span] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)  # of each span
    evidence: dict[str, float] = field(default_factory=dict)


def gather_candidates(
    survey: Survey, states: Sequence[str], marginals: NDArray[np.float32]
) -> dict[str, list[Candidate]]:
    """Return the candidates for each label, given the marginals [elements, states] of one block."""
    columns = {state: number for number, state in enumerate(states)}
    padded = np.hstack((marginals, np.zeros((len(marginals), 1), np.float32))).T
    found: dict[str, list[Candidate]] = {}
    for label in dict.fromkeys(state[2:] for state in states if state[2:]):
        by_key: dict[object, Candidate] = {}
        mentions = _find_mentions(survey, label, padded[[columns.get(f"{part}-{label}", -1) for part in "BES"]])
        for span, line in sorted(mentions, key=lambda mention: -mention[0].confidence):
            if value := read_value(survey.block, span, survey.currency):
                candidate = by_key.setdefault(make_key(label, value), Candidate(value))
                candidate.spans.append(span)
                candidate.lines.append(line)
        found[label] = list(by_key.values())
    fit = fit_markup(survey)
    for label, candidates in found.items():
        first = min(candidates, key=_find_first_start, default=None)
        for candidate in candidates:
            candidate.evidence = _gather_evidence(survey, label, candidate, candidates)
            candidate.evidence["first"] = candidate.spans[0].confidence * (candidate is first)
            if all(line.source in PRODUCT_SOURCES for line in candidate.lines):
                candidate.evidence["only of another product"] = {Fit.LIKE_NAME: 0.7, Fit.OTHER_NAME: 1.0}.get(fit, 0.0)
                candidate.evidence["only under another name"] = fit is Fit.SAME_PRICE
    return found


def _find_first_start(candidate: Candidate) -> int:
    """Return where the first of a candidate's likelier spans starts."""
    return min(span.start for span in candidate.spans if span.confidence >= candidate.spans[0].confidence / 2)


def make_key(label: str, value: str) -> object:
    """Return what is equal for all forms of one value."""
    if label == "price":
        return float(value)
    return value.lstrip("0") if label == "gtin" else _squeeze(value)


@lru_cache(maxsize=256)
def _squeeze(text: str) -> str:
    return fold(text).replace(" ", "")


def _is_whole(survey: Survey, span: Span, line: Line) -> bool:
    """Whether a span is all of its line, apart from a caption."""
    openings = (int(bool(line.source)), *(stop for _, stop, _ in line.cues))
    first = bisect_left(survey.begins, span.start)
    return first - line.first in openings and span.end >= survey.ends[line.end - 1]


def _is_captioned(survey: Survey, span: Span, line: Line) -> bool:
    """Whether a span is all that follows a caption of its label, in its line or in the next."""
    first = bisect_left(survey.begins, span.start)
    caption = survey.lines[survey.line_of[first - 1]] if first == line.first and line.follows else line
    cues = [cue for start, stop, cue in caption.cues if not start and caption.first + stop == first]
    return bool(cues) and cues[0] in _CAPTIONS[span.label] and span.end >= survey.ends[line.end - 1]


def _find_mentions(survey: Survey, label: str, probabilities: NDArray[np.float32]) -> Iterator[tuple[Span, Line]]:
    """Yield the possible fields of a label, from the probabilities of its Begin, End and Single."""
    begins, ends, singles = probabilities
    starts = begins + singles
    firsts = np.flatnonzero(starts > _LEAST_PROBABILITY)
    text = survey.block.text
    heading = survey.heading
    if label == "name" and heading.end:  # A long name is seldom likely as a whole, so the heading always stands.
        start, end = _take_in_marks(text, survey.begins[heading.first], survey.ends[heading.end - 1], True, True)
        yield Span(label, start, end, round(float(min(starts[heading.first], 1)) / 2, 4)), heading
    for first in firsts[np.argsort(-starts[firsts], kind="stable")[:_MAX_MENTIONS]].tolist():
        line, last, probability = survey.lines[survey.line_of[first]], first, singles[first]
        if line.source and first == line.first:
            continue
        if begins[first] > probability and first + 1 < line.end:
            last = first + 1 + int(ends[first + 1 : line.end].argmax())
            probability = min(begins[first], ends[last])
        start, end = survey.begins[first], extend_span(text, survey.begins[first], survey.ends[last])
        if label == "name" or (line.source and label == "brand" and line.key != "title"):
            start, end = _take_in_marks(text, start, end, first == line.first + bool(line.source), last == line.end - 1)
        yield Span(label, start, end, round(float(probability), 4)), line


def _take_in_marks(text: str, start: int, end: int, opens_line: bool, closes_line: bool) -> tuple[int, int]:
    """Widen a span that reaches an end of its line by the brackets and quotes there."""
    while opens_line and start and text[start - 1] in "([【「«»\"“„'#":
        start -= 1
    while closes_line and end < len(text) and text[end] in ")]】」«»\"”“″'®™.°²³":
        end += 1
    return start, end


def _gather_evidence(survey: Survey, label: str, candidate: Candidate, rivals: Sequence[Candidate]) -> dict[str, float]:
    printed = [span.confidence for span, line in zip(candidate.spans, candidate.lines, strict=True) if not line.source]
    marked = [span.confidence for span, line in zip(candidate.spans, candidate.lines, strict=True) if line.source]
    best = max(printed + marked)
    evidence = {
        "bias": 1.0,
        "odds": log_odds(best),
        "probability": best,
        "unlikely": float(best < 0.1),
        "printed": max(printed, default=0.0),
        "marked": max(marked, default=0.0),
        "both": min(max(printed, default=0.0), max(marked, default=0.0)),
        "support": math.log1p(sum(printed + marked) - best),
    }
    for span, line in zip(candidate.spans, candidate.lines, strict=True):
        if line.source:
            name = f"stated as {line.key}" if line.source in ("ld", "item") else f"stated by {line.source}"
            evidence[name] = max(evidence.get(name, 0.0), math.sqrt(span.confidence))
    mentions = list(zip(candidate.spans, candidate.lines, strict=True))
    evidence["ends its line"] = any(span.end >= survey.ends[line.end - 1] for span, line in mentions)
    if label == "name":
        evidence["in the heading"] = survey.heading in candidate.lines
        evidence["part of a rival"] = any(candidate.value in rival.value for rival in rivals if rival is not candidate)
    elif label == "availability":  # A page often holds "Sold out" for a style sheet to hide.
        stated = survey.stated.get(label, [candidate.value])  # A product is in stock if one of its variants is.
        evidence["contradicts markup"] = candidate.value != ("InStock" if "InStock" in stated else stated[0])
        if "InStock" in stated and _lacks_button(survey):
            evidence["in stock with no button"] = candidate.value == "InStock" and not printed and len(rivals) > 1
            evidence["explains the missing button"] = candidate.value != "InStock" and bool(printed)
    elif label == "price":
        likely = [float(rival.value) for rival in rivals if _rate_printed(rival) > 0.15]
        value = float(candidate.value)
        same = (survey.hints_at(amount.element).near for amount in survey.amounts if amount.value == value)
        evidence["printed as old"] = any(bits & (BITS["struck"] | BITS["old"]) for bits in same)
        evidence["undercut"] = float(any(value / 2 < other < value for other in likely))
        shown = {amount.value for amount in survey.amounts if not survey.lines[amount.line].source}
        evidence["in cents"] = any(round(100 * float(rival.value)) == value for rival in rivals)
        evidence["first with no excuse"] = value == find_plain_amount(survey)
        evidence["called the price"] = any(cue == CUES["price"] for line in candidate.lines for *_, cue in line.cues)
        if value not in shown:
            evidence["another is printed"] = max(map(_rate_printed, rivals))
    elif label in ("brand", "sku", "mpn"):
        key = str(make_key(label, candidate.value))
        for place in ("title", "name", "site", "host", "address"):
            evidence[f"in {place}"] = any(key in _squeeze(text) for text in survey.stated.get(place, ()))
        evidence["captioned"] = any(_is_captioned(survey, span, line) for span, line in mentions)
        evidence["holds a badge"] = any(mark in candidate.value[:-1] for mark in "!*]")
        evidence["cut from its line"] = not any(_is_whole(survey, span, line) for span, line in mentions)
    return evidence


def _rate_printed(candidate: Candidate) -> float:
    """Return the confidence of a candidate's likeliest printed span, or 0 if it has none."""
    mentions = zip(candidate.spans, candidate.lines, strict=True)
    return next((span.confidence for span, line in mentions if not line.source), 0.0)


def _lacks_button(survey: Survey) -> bool:
    """Whether no line from the heading down offers to sell."""
    below = (line for line in survey.lines if line.first >= survey.heading.first)
    return not any(cue == CUES["buy"] for line in below for *_, cue in line.cues)


def log_odds(probability: float) -> float:
    """Return the log-odds of a probability, kept within about 5 of zero."""
    return math.log((probability + 0.005) / (1.005 - probability))
