"""Labels a page's block by finding its known values in it.

A mention that cannot be judged from the value alone, such as the brand inside another product's name, is left unknown.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ecrf.datatypes import Block, Example, Span
from ecrf.extraction.elements import gather_elements
from ecrf.kinds.product.hints import BITS
from ecrf.kinds.product.survey import Line, Survey
from ecrf.kinds.product.words import AVAILABILITIES, CUES, fold_element, split_words, tokenise_product

Truth = Mapping[str, Sequence[str]]  # the right values by label; a label that is not known is left out
Mention = tuple[str, int, int]  # a label, or "" if it is unknown, and its elements first:end

_ELSEWHERE = BITS["related"] | BITS["menu"] | BITS["option"]
_STOCK_CUES = {CUES[name]: name for name in AVAILABILITIES}


@dataclass
class LabelledPage:
    """A page's block with its labels. `truth` is empty if the page shows no single product."""

    block: Block
    example: Example
    source: str  # its shop
    truth: Truth
    unknown: list[tuple[int, int]]


def label_block(block: Block, truth: Truth, shop: str) -> LabelledPage:
    """Label every mention of the true values. Where two overlap, the one that is found first stands."""
    survey = Survey(gather_elements([block], [tokenise_product(block)]), 0)
    spans, unknown, taken = [], [], set[int]()
    finders = (_find_names, _find_prices, _find_codes, _find_brands, _find_availability, _find_other_makers)
    for label, first, end in (mention for find in finders for mention in find(survey, truth)):
        if taken.isdisjoint(range(first, end)):
            taken.update(range(first, end))
            start, stop = survey.begins[first], survey.ends[end - 1]
            if label:
                spans.append(Span(label, start, stop))
            else:
                unknown.append((start, stop))
    example = Example(block.text, tuple(sorted(spans, key=lambda span: span.start)), runs=block.runs)
    return LabelledPage(block, example, shop, truth, unknown)


def _find_value(survey: Survey, values: Sequence[str]) -> Iterator[tuple[Line, int, int]]:
    """Yield each run of elements in one line that spells a value."""
    for key in filter(None, ("".join(map(fold_element, split_words(value))) for value in values)):
        for first in (index for index, word in enumerate(survey.words) if key.startswith(word)):
            line, spelt, end = survey.lines[survey.line_of[first]], "", first
            while end < line.end and len(spelt) < len(key):
                spelt, end = spelt + survey.words[end], end + 1
            if spelt == key:
                yield line, first, end


def _find_names(survey: Survey, truth: Truth) -> Iterator[Mention]:
    is_in_heading = False
    for line, first, end in _find_value(survey, truth.get("name", ())):
        if line.source != "page":  # The title is left for the brand, which many pages state only in the name.
            is_most = line.source or line is survey.heading or 3 * (end - first) > 2 * (line.end - line.first)
            yield "name" if is_most else "", first, end
            is_in_heading |= line is survey.heading
    if truth and not is_in_heading:  # The heading may be another form of the name.
        yield "", survey.heading.first, survey.heading.end


def _find_prices(survey: Survey, truth: Truth) -> Iterator[Mention]:
    values = set(map(float, truth.get("price", ())))
    for amount in survey.amounts:
        if amount.value in values:
            hints, line = survey.hints_at(amount.element), survey.lines[amount.line]
            is_doubtful = (
                hints.near & BITS["struck"] or (hints.copies > 2 and hints.line > 25) or line.source == "other"
            )
            yield "" if is_doubtful else "price", amount.element, amount.element + 1


def _find_codes(survey: Survey, truth: Truth) -> Iterator[Mention]:
    """Yield the mentions of the codes. Where two fields have one value, the caption says which a mention is."""
    labels: dict[tuple[int, int], list[str]] = {}
    for label in ("sku", "gtin", "mpn"):
        for _, first, end in _find_value(survey, truth.get(label, ())):
            labels.setdefault((first, end), []).append(label)
    for (first, end), found in labels.items():
        line = survey.lines[survey.line_of[first]]
        before = [
            *survey.lines[survey.line_of[first] - 1].cues,
            *(cue for cue in line.cues if line.first + cue[0] < first),
        ]
        captioned = [label for label in found if label == line.key or (before and before[-1][2] == CUES[label])]
        is_in_prose = line.key in ("title", "name") or (not captioned and line.end - line.first > end - first + 5)
        yield (
            "" if is_in_prose or (line.key in ("sku", "gtin", "mpn") and not captioned) else (captioned or found)[0],
            first,
            end,
        )


def _find_brands(survey: Survey, truth: Truth) -> Iterator[Mention]:
    for line, first, end in _find_value(survey, truth.get("brand", ())):
        is_captioned = any(
            line.first + stop == first and cue in (CUES["brand"], CUES["maker"], CUES["by"])
            for _, stop, cue in line.cues
        )
        is_alone = line.end - line.first <= end - first + 2 and not survey.hints_at(first).far & _ELSEWHERE
        is_marked = line.key in ("brand", "maker") or (line.source, line.key) == ("page", "title")
        yield "brand" if is_marked or (not line.source and (is_captioned or is_alone)) else "", first, end


def _find_other_makers(survey: Survey, truth: Truth) -> Iterator[Mention]:
    """Leave unknown whatever else follows "Brand" or "Manufacturer". It is often another form of the true brand."""
    for line, following in pairwise(survey.lines if truth else ()):
        for start, stop, cue in line.cues[:1]:
            if (
                start == 0
                and cue in (CUES["brand"], CUES["maker"])
                and not survey.hints_at(line.first).far & _ELSEWHERE
            ):
                first, end = line.first + stop, line.end
                if first == end:
                    first, end = following.first, following.end
                yield from (("", element, element + 1) for element in range(first, end))


def _find_availability(survey: Survey, truth: Truth) -> Iterator[Mention]:
    """Yield the markup's availability, and the first short line near the heading that states the true one."""
    is_first = True
    for line in survey.lines:
        for start, stop, cue in line.cues:
            if _STOCK_CUES.get(cue) in truth.get("availability", ()):
                first = line.first + start
                hints, look = survey.hints_at(first), survey.runs[survey.run_of[first]].look
                is_own = (
                    not line.source
                    and start < 4
                    and -12 < hints.line < 70
                    and not look.hidden
                    and not hints.far & _ELSEWHERE
                )
                if line.key == "availability" or (is_own and is_first and not _is_listed(survey, line)):
                    is_first = is_first and not is_own
                    yield "availability", first, line.first + stop
                elif is_own and not _is_listed(survey, line):
                    yield "", first, line.first + stop


def _is_listed(survey: Survey, line: Line) -> bool:
    """Whether a line follows the price of a listed product."""
    near = [amount for amount in survey.amounts if 0 < line.first - amount.element < 5]
    return any(survey.hints_at(amount.element).copies > 2 for amount in near)
