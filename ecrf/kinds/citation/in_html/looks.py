"""Learnt biases on the citation model's scores, from the look of a reference on a page.

A reference is cut into stretches of several sorts: lines, sentences, brackets, and text of one look. Each element has
the features of its stretches, together with where it stands in them. A feature has a weight for each state.
"""

from __future__ import annotations

import re
from bisect import bisect, bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ecrf.crf.model_file import read_model
from ecrf.datatypes import Block, Run
from ecrf.extraction.elements import Elements
from ecrf.kinds.citation.in_html.words import ACRONYM, CUES, SMALL_WORDS, WORD, YEAR

if TYPE_CHECKING:
    from numpy.typing import NDArray

LOOK_WEIGHTS = Path(__file__).with_name("looks.ecrf")
_BETWEEN_NAMES = re.compile(r"[,;&·]|\band\b|\bwith\b")
# What homepages add to a title, as papers seldom do: "with A. Oake and B. Elm" and "(ICML 2020)".
_INSERTION = re.compile(
    r"[,.(\n] ?(?:[Jj]oint )?[Ww]ith (?P<partners>(?:(?:[A-Z]\.|[A-Z][\w-]{1,30}|and|&),? ?){2,30})"
    r"|[(\[](?![Ww]ith )(?P<brackets>[^()\[\]\n]{6,120})[)\]]"
)

Stretch = tuple[int, int, list[str]]  # its first element, its end, and its features


def dress(run: Run) -> str:
    """A run's look in letters: link, heading or bold, italic."""
    return "L" * bool(run.link) + ("H" if run.look.heading else "B" * run.look.bold) + "I" * run.look.italic


def make_up(text: str) -> str:
    """What a text is mostly made of."""
    words = WORD.findall(text)
    lower = [word.lower() for word in words]
    cues = [CUES.get(word) for word in lower]
    dated = "+year" * bool(YEAR.search(text))
    if cues.count("person") + cues.count("verb") > 1 + len(words) // 25:
        return "prose"
    parts = [part.split() for part in _BETWEEN_NAMES.split(text) if WORD.search(part)]
    named = [len(part) < 5 and all(not word[0].islower() for word in part) for part in parts]
    small = sum(word in SMALL_WORDS for word in words)
    if {"venue", "publisher", "numbers", "status", "report"} & set(cues):
        return ("long venue" if len(words) > 14 else "venue") + dated
    if len(parts) > 1 and sum(named) >= 0.8 * len(parts) and not small:
        return "names" + dated
    if "prize" in cues and len(words) < 8:
        return "prize"
    if len(words) < 4:
        if len(words) > 1 and not dated and all(word.istitle() for word in words):
            return "name"
        return ("acronym" if ACRONYM.search(text) else "short") + dated
    return ("phrase" if len(parts) < 3 else "names first" if named[0] else "phrases") + dated


def stretches(elements: Elements) -> Iterator[Stretch]:
    """Of the blocks that have looks but no places, as a web page's have."""
    for number, block in enumerate(elements.blocks):
        first, end = elements.starts[number : number + 2].tolist()
        if block.runs and block.page_size is None and first < end:
            begins, ends = elements.begin[first:end].tolist(), elements.end[first:end].tolist()
            for low, high, features in _stretches(block, begins, ends):
                yield first + low, first + high, features


def _stretches(block: Block, begins: list[int], ends: list[int]) -> Iterator[Stretch]:
    text, starts = block.text, [run.start for run in block.runs]
    breaks = [match.start() for match in re.finditer("\n", text)]
    runs = [block.runs[max(bisect(starts, begin) - 1, 0)] for begin in begins]
    lines = [list(group) for _, group in groupby(range(len(begins)), lambda at: bisect(breaks, begins[at]))]
    made = ["", *(make_up(text[begins[line[0]] : ends[line[-1]]]) for line in lines), ""]
    seen: set[str] = set()
    for match in _INSERTION.finditer(text):
        first, end = (bisect_left(begins, edge) for edge in match.span(match.lastgroup or 0))
        if first < end:
            yield first, end, [f"{match.lastgroup} {make_up(match[0])} {bool(ACRONYM.search(match[0]))}"]
    for row, line in enumerate(lines):
        parts = [list(group) for _, group in groupby(line, lambda at: _look(runs[at]))]
        if len(lines) > 1:
            where, look = min(row, 3), dress(runs[line[0]]) if len(parts) == 1 else "mixed"
            own, last = made[row + 1], row + 1 == len(lines)
            features = [
                "line",
                f"line {look}",
                f"line {own}",
                f"line {where} {own}",
                f"line {where} {look} {last}",
                f"line {own} {look}",
            ]
            features += [f"line {own} after {made[row]}", f"line {where} {own} before {made[row + 2]}"]
            yield line[0], line[-1] + 1, features
            if row:
                same = _look(runs[line[0]]) == _look(runs[line[0] - 1])
                gap = text[ends[line[0] - 1] : begins[line[0]]].strip()[:1]
                stop, lower = gap if gap in ".,(" else "other", text[begins[line[0]]].islower()
                yield line[0], line[0] + 1, [f"break {same} {stop} {lower}", f"break {same} {own} {lower}"]
        stops = [at + 1 for at in line[:-1] if ends[at] - begins[at] > 1 and "." in text[ends[at] : begins[at + 1]]]
        for first, end in pairwise([line[0], *stops, line[-1] + 1] if stops else ()):
            sentence = text[begins[first] : ends[end - 1]]
            cues = {CUES.get(word) for word in WORD.findall(sentence.lower())}
            sort = f"{make_up(sentence)} {'venue' in cues} {'publisher' in cues}"
            yield first, end, [f"sentence {sort} {row > 0} {first == line[0]}"]
        for part in parts:
            look, own = dress(runs[part[0]]), make_up(text[begins[part[0]] : ends[part[-1]]])
            if len(parts) > 1 or look:
                size, opens = bisect((2, 4, 7), len(part)), part[0] == 0
                features = [
                    f"{look} {own} {opens}",
                    f"{look} {size} {opens} {look in seen}",
                    f"{bool(look)} {opens}",
                    look,
                    own,
                ]
                yield part[0], part[-1] + 1, [*features, f"{look} {own} after {' '.join(sorted(seen)[-2:])}"]
            if len(part) > 2:
                seen.add(look)


def _look(run: Run) -> tuple[object, ...]:
    return dress(run), run.look.colour, run.link


def places(first: int, end: int) -> tuple[tuple[str, int, int], ...]:
    """The parts of a stretch that have their own weights."""
    return ("all", first, end), ("first", first, first + 1), ("last", end - 1, end)


@cache
def _weights(states: tuple[str, ...]) -> dict[str, NDArray[np.float32]]:
    """Each feature's weights for these states. One that the shipped model lacks gets none."""
    metadata, arrays = read_model(LOOK_WEIGHTS)
    known = metadata["states"]
    table = np.pad(arrays["weights"].reshape(-1, len(known)), ((0, 0), (0, 1)))
    columns = [known.index(state) if state in known else -1 for state in states]
    return dict(zip(metadata["features"], table[:, columns], strict=True))


def add_look_biases(elements: Elements, states: Sequence[str], scores: NDArray[np.float32]) -> None:
    for first, end, features in stretches(elements):
        weights = _weights(tuple(states))
        for place, low, high in places(first, end):
            if rows := [weights[name] for feature in features if (name := f"{place} {feature}") in weights]:
                scores[low:high] += sum(rows)
