"""Cutting texts into one part for each work that they cite, by the splitter's labels."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ecrf.extraction.kind import Part
from ecrf.kinds.citation.works.model import INSIDE, OPEN, OPEN_SHORT, Splitter, load_splitter, tokenise
from ecrf.text.patterns import lazy

# A false split costs more than a missed one, so a further work needs this probability of starting about where it does.
MIN_START_PROBABILITY = 0.8
_START_SLACK = 2  # in words
# The signs that close what precedes them. French sets some off by a space.
_CLOSING_SIGNS = lazy(r"(?:[^\s(\[（［《「【]|\s++(?=[;:,.)\]?!]|»(?!\w)))*+")
_SPACE = lazy(r"\s*+")
_SENTENCE_END = lazy(r"[;；。]|(?<=\w{5}|.{4}[\d)\]”»\"])[.?!](?=[\s”»\"])")
# A list's number or key. A bare number of four digits is more likely a year.
_LEADING_NUMBER = lazy(r"\s*+(?:[\[(（［【]?\d{1,7}[\])）］】.:]++|\d{1,3}(?!\d)|\[[^\]]{2,40}\])")


class _Work(NamedTuple):
    """The words first:end of a batch, which cite one work."""

    first: int
    end: int


def find_works(texts: Sequence[str], splitter: Splitter | None = None) -> list[list[Part]]:
    """Return a part for each work that each text cites, in order. A text that cites nothing has none.

    A short form, such as "ibid., 12", counts as a work. A text's parts cover it all but for the white space between
    them, and each says which stretch is the citation itself, without signal words and comments.
    """
    elements = tokenise(texts)
    if not elements.texts:
        return [[] for _ in texts]
    path, opening = (splitter or load_splitter()).label(elements)
    # expected[j] - expected[i] is the number of works that are expected to start in the words i:j.
    expected = np.concatenate(([0], np.cumsum(opening, dtype=np.float64))).tolist()
    opens = (path >= OPEN) & (path < INSIDE)
    firsts = np.flatnonzero(opens)
    stops = np.append(np.flatnonzero(opens | (path < OPEN) | (elements.index == elements.first)), len(path))
    works = list(map(_Work, firsts.tolist(), stops[np.searchsorted(stops, firsts, "right")].tolist()))
    bounds, begins, ends = np.searchsorted(firsts, elements.starts).tolist(), elements.begin, elements.end

    found = []
    for text, (low, high), (first, end) in zip(
        texts, pairwise(bounds), pairwise(elements.starts.tolist()), strict=True
    ):
        kept = _join_doubtful(works[low:high], expected)
        extents = [
            (
                _find_start(text, int(ends[work.first - 1]), int(begins[work.first])) if work.first > first else 0,
                _skip_signs(text, int(ends[work.end - 1]), int(begins[work.end])) if work.end < end else len(text),
            )
            for work in kept
        ]
        are_short = [path.item(work.first) >= OPEN_SHORT for work in kept]
        found.append(_cut_parts(text, extents, _rate_works(kept, expected, first, end), are_short))
    return found


def _find_reach(previous: _Work, work: _Work) -> tuple[int, int]:
    """Return the range of the words that count as about the start of a work."""
    low = max(min(previous.end, work.first - _START_SLACK), previous.first + 1)
    return low, min(work.first + _START_SLACK + 1, work.end)


def _join_doubtful(works: list[_Work], expected: list[float]) -> list[_Work]:
    """Join each work whose start is doubtful to the one before it."""
    kept = works[:1]
    for previous, work in pairwise(works):
        low, high = _find_reach(previous, work)
        if expected[high] - expected[low] >= MIN_START_PROBABILITY:
            kept.append(work)
        else:
            kept[-1] = _Work(kept[-1].first, work.end)
    return kept


def _rate_works(works: list[_Work], expected: list[float], first: int, end: int) -> list[float]:
    """Return, for each work of the words first:end, the probability that it is parted rightly from any others.

    That takes a start where it starts and where the next one does, and none in between.
    """
    if not works:
        return []
    # Only the first work may start anywhere near: no other work loses words to it.
    starts = [1.0, *(min(expected[work.first + 1] - expected[work.first], 1) for work in works[1:]), 1.0]
    edges = [first, *(_find_reach(*pair)[0] for pair in pairwise(works)), end]
    surplus = [min(max(expected[high] - expected[low] - 1, 0), 1) for low, high in pairwise(edges)]
    return [own * following * (1 - extra) for (own, following), extra in zip(pairwise(starts), surplus, strict=True)]


def _skip_signs(text: str, gap_start: int, gap_end: int) -> int:
    """Return the offset after those signs of a gap that close the word before it."""
    signs = _CLOSING_SIGNS.match(text, gap_start, gap_end + 1)
    return min(signs.end(), gap_end) if signs else gap_start


def _skip_space(text: str, offset: int) -> int:
    return space.end() if (space := _SPACE.match(text, offset)) else offset


def _find_start(text: str, gap_start: int, gap_end: int) -> int:
    """Return where the citation after a gap starts: at its first word, or at the quotation mark or dash before that."""
    return _skip_space(text, _skip_signs(text, gap_start, gap_end))


def _cut_parts(
    text: str, extents: list[tuple[int, int]], confidences: list[float], are_short: list[bool]
) -> list[Part]:
    """Share a text out among its citations. A comment stays with the one before it, up to the end of its sentence."""
    if not extents:
        return []
    cuts = []
    for (_, end), (start, _) in pairwise(extents):
        stop = _SENTENCE_END.search(text, end, start) if text[end - 1] not in ".;；。" else None
        cuts.append(_skip_signs(text, stop.start(), start) if stop else end)
    number = _LEADING_NUMBER.match(text, 0, extents[0][0])
    starts = [0, *(_skip_space(text, cut) for cut in cuts)]
    marker_ends = [number.end() if number else 0, *starts[1:]]
    return [
        Part(start, end, marker_end, core_start, core_end, round(confidence, 4), is_short)
        for start, end, marker_end, (core_start, core_end), confidence, is_short in zip(
            starts, [*cuts, len(text)], marker_ends, extents, confidences, are_short, strict=True
        )
    ]
