"""`Survey`: what can be told of a block's lines and elements before any is labelled.

The CRF's features, the choice among values and the decision whether a page shows a product all start from it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

import numpy as np

from ecrf.datatypes import Block, Run
from ecrf.extraction.elements import Elements
from ecrf.kinds.product.hints import BITS, Hints, read_hints
from ecrf.kinds.product.values import THOUSANDTH_CURRENCIES, find_signs, read_price
from ecrf.kinds.product.words import CAPTION, CENTS, WHOLE, element_form, find_cues, fold_element

_CAPTIONED_LINE = re.compile(r"(?m)^\[([a-z]{2,8}):([a-z]{2,16})\] (.*)")
_NO_RUN = Run(0, 0)


@dataclass(slots=True)
class Line:
    """The elements first:end of a block. A line from markup has a source and a property, and starts with them."""

    first: int
    end: int
    follows: bool  # whether the page has no other line between it and the one before
    source: str = ""
    key: str = ""
    cues: list[tuple[int, int, int]] = field(default_factory=list)  # as `find_cues` gives them


@dataclass(slots=True)
class Amount:
    """A number that may be a price."""

    element: int
    line: int
    value: float
    signs: tuple[str, str]  # of a currency, before it and after it


class Survey:
    """The lines, cue phrases, amounts and hints of one block. Elements are numbered within the block."""

    def __init__(self, elements: Elements, number: int) -> None:
        self.block = elements.blocks[number]
        self.low, self.high = low, high = elements.starts[number : number + 2].tolist()
        self.texts = elements.texts[low:high]
        self.begins: list[int] = elements.begin[low:high].tolist()
        self.ends: list[int] = elements.end[low:high].tolist()
        self.words = list(map(fold_element, self.texts))
        self.forms = list(map(element_form, self.texts))
        self.stated = read_stated(self.block)
        self.lines = self._cut_lines(elements.gaps[low + number : high + number])
        self.line_of = [index for index, line in enumerate(self.lines) for _ in range(line.first, line.end)]
        self.runs = [_NO_RUN, *self.block.runs]
        self.hints = [Hints(), *(read_hints(run.font) for run in self.block.runs)]
        starts = [run.start for run in self.block.runs]
        self.run_of: list[int] = np.searchsorted(starts, elements.begin[low:high], side="right").tolist()
        self.currency = find_thousandth_currency(self.block)
        self.amounts = self._find_amounts()
        printed = [line for line in self.lines if not line.source]
        at_heading = (line for line in printed if self.hints[self.run_of[line.first]].line >= 0)
        self.heading = next(at_heading, printed[0] if printed else Line(0, 0, False))

    def hints_at(self, element: int) -> Hints:
        return self.hints[self.run_of[element]]

    def gather_words(self, *keys: str) -> set[str]:
        """Return the folded elements of the lines of markup that have one of these properties."""
        return {word for line in self.lines if line.key in keys for word in self.words[line.first + 1 : line.end]}

    def _cut_lines(self, gaps: list[str]) -> list[Line]:
        firsts = [index for index, gap in enumerate(gaps) if "\n" in gap or not index]
        lines = []
        for first, end in zip(firsts, [*firsts[1:], len(gaps)], strict=False):
            line = Line(first, end, bool(first) and "\n\n" not in gaps[first])
            if self.forms[first] == CAPTION:
                line.source, _, line.key = self.texts[first][1:-1].partition(":")
            line.cues = find_cues(self.words[first:end])
            lines.append(line)
        return lines

    def _find_amounts(self) -> list[Amount]:
        """Find the numbers that have a currency's sign or cents, or that markup or a class name calls a price."""
        amounts, text = [], self.block.text
        for index in [index for index, form in enumerate(self.forms) if form >= WHOLE]:
            line = self.lines[self.line_of[index]]
            if line.source and not line.key.endswith("price"):
                continue
            signs = find_signs(text, self.begins[index], self.ends[index])
            is_lone = line.end - line.first < 3 and (
                self.forms[index] == CENTS or self.hints_at(index).near & BITS["price"]
            )
            if (signs != ("", "") or line.source or is_lone) and (
                price := read_price(self.texts[index], self.currency)
            ):
                amounts.append(Amount(index, self.line_of[index], float(price), signs))
        return amounts


def read_stated(block: Block) -> dict[str, list[str]]:
    """Return the values of a block's lines of markup, by "source:property" and also by the property alone."""
    stated: dict[str, list[str]] = {}
    for source, key, value in _CAPTIONED_LINE.findall(block.text):
        for name in (key, f"{source}:{key}"):
            stated.setdefault(name, []).append(value)
    return stated


def find_thousandth_currency(block: Block) -> str:
    """Return the currency of three decimals that a block names, or "" as for most."""
    match = _THOUSANDTHS.search(block.text)
    return (match[0] if match[0] in THOUSANDTH_CURRENCIES else "KWD") if match else ""


_THOUSANDTHS = re.compile(r"BHD|JOD|KWD|LYD|OMR|TND|د\.ك|KD(?= ?\d++\.\d{3})|(?<=[.,]\d{3} )(?:KD|DT)")


def survey_blocks(elements: Elements) -> list[Survey]:
    """Return the survey of each block. They are kept for as long as the elements are, since two steps need them."""
    if _KEY not in vars(elements):
        vars(elements)[_KEY] = [Survey(elements, number) for number in range(len(elements.blocks))]
    surveys: list[Survey] = vars(elements)[_KEY]
    return surveys


_KEY = "product_surveys"
