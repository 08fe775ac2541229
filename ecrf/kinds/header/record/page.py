"""A header's text with its labels, and where its stretches stand on the page."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ecrf.datatypes import Block, Span
from ecrf.text.patterns import lazy

SYMBOLS = "*∗⋆★☆✩⁎＊†‡§¶‖∥#♯♮♭♠♣♥♡♦♢◇◆⋄◊△▽□○✉⊠☯¤"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰ"
BLANK = "\0"  # stands for each character of a footnote mark
_WIDE_GAP = 1.5  # in font sizes
_ALWAYS_MARKS = lazy(f"[{SUPERSCRIPTS}]+")
_ORCID = lazy(r"\[?\d{4}(?:[-−–]\d{4}){2}[-−–]\d{3}[\dX]\]?")
_RAISED_WORD = lazy(r"[^\W\d_]{3}|^(?:st|nd|rd|th|er|TM|[o°ºª®™−-])$")  # "5th", "Mª"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def is_under(self, other: "Box") -> bool:
        return self.top > other.top and self.apart(other) < 0

    def apart(self, other: "Box") -> float:
        """The horizontal distance to `other`, negative if one stands over the other."""
        return max(self.left, other.left) - min(self.right, other.right)


class Sheet:
    """`bare` is `text` with its marks blanked and a tab for each wide gap; `spans` are all but the markers."""

    def __init__(self, block: Block, spans: Sequence[Span]) -> None:
        self.text = text = block.text
        self.spans = [span for span in spans if span.label != "marker" and text[span.start : span.end].strip()]
        self._starts = [span.start for span in self.spans]
        self._ends = [span.end for span in self.spans]
        self._runs = [run for run in block.runs if run.box and run.end > run.start]
        self._run_ends = [run.end for run in self._runs]
        marks = [(span.start, span.end) for span in spans if span.label == "marker"]
        marks += [match.span() for match in _ALWAYS_MARKS.finditer(text)]
        marks += [
            (run.start, run.end)
            for run in block.runs
            if run.raised and not _RAISED_WORD.search(text[run.start : run.end].strip())
        ]
        characters = list(text)
        for start, end in marks:
            characters[start:end] = re.sub(r"\S", BLANK, text[start:end])
        for match in _ORCID.finditer(text):
            characters[slice(*match.span())] = " " * len(match[0])
        for run, following in pairwise(self._runs):
            wide = run.box and following.box and following.box[0] - run.box[2] > _WIDE_GAP * following.look.size
            if wide and text[run.end : following.start] == " " and not run.raised:
                characters[run.end] = "\t"
        self.bare = "".join(characters)

    def labelled(self, *labels: str) -> list[Span]:
        return [span for span in self.spans if span.label in labels]

    def before(self, position: int) -> Span | None:
        """The last span that ends at or before `position`."""
        index = bisect_right(self._ends, position)
        return self.spans[index - 1] if index else None

    def after(self, position: int) -> Span | None:
        """The first span that starts at or after `position`."""
        index = bisect_left(self._starts, position)
        return self.spans[index] if index < len(self.spans) else None

    def lines(self, start: int, end: int) -> list[Box]:
        """The boxes of the runs of a stretch. Part of a run gets its share of the width."""
        boxes = []
        for index in range(bisect_right(self._run_ends, start), len(self._runs)):
            run = self._runs[index]
            if run.start >= end:
                break
            if run.box and not run.raised:
                left, top, right, bottom = run.box
                step = (right - left) / (run.end - run.start)
                boxes.append(
                    Box(left + step * max(start - run.start, 0), top, right - step * max(run.end - end, 0), bottom)
                )
        return boxes

    def box(self, start: int, end: int) -> Box | None:
        return around(self.lines(start, end))


def around(boxes: Sequence[Box]) -> Box | None:
    if not boxes:
        return None
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
