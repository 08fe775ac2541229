"""A header's text with its spans, its footnote marks and the positions of its runs on the page."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from ecrf.datatypes import Block, Run, Span
from ecrf.text.patterns import lazy

# The signs that serve as footnote marks.
SYMBOLS = "*∗⋆★☆✩⁎＊†‡§¶‖∥#♯♮♭♠♣♥♡♦♢◇◆⋄◊△▽□○✉⊠☯¤"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰ"
MASK = "\0"  # replaces each character of a footnote mark in `HeaderPage.masked`
_WIDE_GAP = 1.5  # in font sizes
_SUPERSCRIPT_MARKS = lazy(f"[{SUPERSCRIPTS}]+")
_ORCID = lazy(r"\[?\d{4}(?:[-−–]\d{4}){2}[-−–]\d{3}[\dX]\]?")
_RAISED_WORD = lazy(r"[^\W\d_]{3}|^(?:st|nd|rd|th|er|TM|[o°ºª®™−-])$")  # raised text that is no mark: "5th", "Mª"


class Box(NamedTuple):
    """A rectangle on the page. `top` and `bottom` grow downwards."""

    left: float
    top: float
    right: float
    bottom: float

    def is_under(self, other: "Box") -> bool:
        """Whether this box starts lower than `other` and overlaps it horizontally."""
        return self.top > other.top and self.horizontal_gap(other) < 0

    def horizontal_gap(self, other: "Box") -> float:
        """Return the horizontal distance to `other`, which is negative if they overlap."""
        return max(self.left, other.left) - min(self.right, other.right)


class HeaderPage:
    """A labelled header, indexed for looking up spans and boxes by character offset.

    `text` is the block's text. `masked` has the same offsets, with MASK over each footnote mark, spaces over each ORCID
    and a tab for each wide gap in a line. `spans` holds all the spans but the markers, in order.
    """

    def __init__(self, block: Block, spans: Sequence[Span]) -> None:
        self.text = text = block.text
        self.spans = [span for span in spans if span.label != "marker" and text[span.start : span.end].strip()]
        self._starts = [span.start for span in self.spans]
        self._ends = [span.end for span in self.spans]
        self._all_runs = block.runs
        self._runs = [run for run in block.runs if run.box and run.end > run.start]
        self._run_ends = [run.end for run in self._runs]
        marks = [(span.start, span.end) for span in spans if span.label == "marker"]
        marks += [match.span() for match in _SUPERSCRIPT_MARKS.finditer(text)]
        marks += [
            (run.start, run.end)
            for run in block.runs
            if run.raised and not _RAISED_WORD.search(text[run.start : run.end].strip())
        ]
        characters = list(text)
        for start, end in marks:
            characters[start:end] = re.sub(r"\S", MASK, text[start:end])
        for match in _ORCID.finditer(text):
            characters[slice(*match.span())] = " " * len(match[0])
        for run, next_run in pairwise(self._runs):
            is_wide = run.box and next_run.box and next_run.box[0] - run.box[2] > _WIDE_GAP * next_run.look.size
            if is_wide and text[run.end : next_run.start] == " " and not run.raised:
                characters[run.end] = "\t"
        self.masked = "".join(characters)

    def spans_labelled(self, *labels: str) -> list[Span]:
        return [span for span in self.spans if span.label in labels]

    def span_before(self, position: int) -> Span | None:
        """Return the last span that ends at or before `position`."""
        index = bisect_right(self._ends, position)
        return self.spans[index - 1] if index else None

    def span_after(self, position: int) -> Span | None:
        """Return the first span that starts at or after `position`."""
        index = bisect_left(self._starts, position)
        return self.spans[index] if index < len(self.spans) else None

    def runs_between(self, start: int, end: int) -> Sequence[Run]:
        """Return the runs that overlap a stretch, whether or not they have boxes."""
        runs = self._all_runs
        return runs[bisect_right(runs, start, key=attrgetter("end")) : bisect_left(runs, end, key=attrgetter("start"))]

    def run_boxes(self, start: int, end: int) -> list[Box]:
        """Return the boxes of the runs in a stretch, raised ones aside. Part of a run gets its share of the width."""
        boxes = []
        for index in range(bisect_right(self._run_ends, start), len(self._runs)):
            run = self._runs[index]
            if run.start >= end:
                break
            if run.box and not run.raised:
                left, top, right, bottom = run.box
                advance = (right - left) / (run.end - run.start)  # the width of one character
                left += advance * max(start - run.start, 0)
                right -= advance * max(run.end - end, 0)
                boxes.append(Box(left, top, right, bottom))
        return boxes

    def box_of(self, start: int, end: int) -> Box | None:
        """Return the box around a stretch, or None if the text has no positions."""
        return bounding_box(self.run_boxes(start, end))


def bounding_box(boxes: Sequence[Box]) -> Box | None:
    if not boxes:
        return None
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
