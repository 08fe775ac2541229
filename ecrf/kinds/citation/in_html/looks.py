"""Learnt biases on the citation model's scores, from the looks of a reference on a web page.

A reference is cut into overlapping segments of several types: lines, sentences, brackets, and text of one look. Each
element gets the features of its segments, combined with its position in them. A feature has a weight for each state of
the author, title, container, publisher and note labels. The weights were fitted with the citation model's own weights
fixed, so the text can outweigh them. Plain text and PDFs get no biases.

The shipped weights are stored under the features' names, so those must not change.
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

LOOK_WEIGHTS_PATH = Path(__file__).with_name("looks.ecrf")
_BETWEEN_NAMES = re.compile(r"[,;&·]|\band\b|\bwith\b")
# What homepages add to a title, and papers seldom do: "with A. Oake and B. Elm" and "(ICML 2020)".
_INSERTION = re.compile(
    r"[,.(\n] ?(?:[Jj]oint )?[Ww]ith (?P<partners>(?:(?:[A-Z]\.|[A-Z][\w-]{1,30}|and|&),? ?){2,30})"
    r"|[(\[](?![Ww]ith )(?P<brackets>[^()\[\]\n]{6,120})[)\]]"
)

Segment = tuple[int, int, list[str]]  # the index of its first element, the index after its last, and its features


def encode_look(run: Run) -> str:
    """Return a run's look as letters: L for a link, H for a heading or else B for bold, and I for italic."""
    return "L" * bool(run.link) + ("H" if run.look.heading else "B" * run.look.bold) + "I" * run.look.italic


def classify_text(text: str) -> str:
    """Classify a text by what it mostly consists of, such as "prose", "venue", "names" or "phrase"."""
    words = WORD.findall(text)
    lower = [word.lower() for word in words]
    cues = [CUES.get(word) for word in lower]
    dated = "+year" * bool(YEAR.search(text))
    if cues.count("person") + cues.count("verb") > 1 + len(words) // 25:
        return "prose"
    parts = [part.split() for part in _BETWEEN_NAMES.split(text) if WORD.search(part)]
    is_name = [len(part) < 5 and all(not word[0].islower() for word in part) for part in parts]
    small_words = sum(word in SMALL_WORDS for word in words)
    if {"venue", "publisher", "numbers", "status", "report"} & set(cues):
        return ("long venue" if len(words) > 14 else "venue") + dated
    if len(parts) > 1 and sum(is_name) >= 0.8 * len(parts) and not small_words:
        return "names" + dated
    if "prize" in cues and len(words) < 8:
        return "prize"
    if len(words) < 4:
        if len(words) > 1 and not dated and all(word.istitle() for word in words):
            return "name"
        return ("acronym" if ACRONYM.search(text) else "short") + dated
    return ("phrase" if len(parts) < 3 else "names first" if is_name[0] else "phrases") + dated


def find_segments(elements: Elements) -> Iterator[Segment]:
    """Yield the segments of the blocks that come from web pages, which have runs but no page size."""
    for number, block in enumerate(elements.blocks):
        first, end = elements.starts[number : number + 2].tolist()
        if block.runs and block.page_size is None and first < end:
            begins, ends = elements.begin[first:end].tolist(), elements.end[first:end].tolist()
            for low, high, features in _find_block_segments(block, begins, ends):
                yield first + low, first + high, features


def _find_block_segments(block: Block, begins: list[int], ends: list[int]) -> Iterator[Segment]:
    """Yield the segments of one block, whose elements start and end at these character offsets."""
    text, starts = block.text, [run.start for run in block.runs]
    breaks = [match.start() for match in re.finditer("\n", text)]
    runs = [block.runs[max(bisect(starts, begin) - 1, 0)] for begin in begins]
    lines = [list(group) for _, group in groupby(range(len(begins)), lambda index: bisect(breaks, begins[index]))]
    line_classes = ["", *(classify_text(text[begins[line[0]] : ends[line[-1]]]) for line in lines), ""]
    seen: set[str] = set()
    for match in _INSERTION.finditer(text):
        first, end = (bisect_left(begins, edge) for edge in match.span(match.lastgroup or 0))
        if first < end:
            yield first, end, [f"{match.lastgroup} {classify_text(match[0])} {bool(ACRONYM.search(match[0]))}"]
    for row, line in enumerate(lines):
        parts = [list(group) for _, group in groupby(line, lambda index: _look_key(runs[index]))]
        if len(lines) > 1:
            capped_row, look = min(row, 3), encode_look(runs[line[0]]) if len(parts) == 1 else "mixed"
            text_class, last = line_classes[row + 1], row + 1 == len(lines)
            features = [
                "line",
                f"line {look}",
                f"line {text_class}",
                f"line {capped_row} {text_class}",
                f"line {capped_row} {look} {last}",
                f"line {text_class} {look}",
            ]
            features += [
                f"line {text_class} after {line_classes[row]}",
                f"line {capped_row} {text_class} before {line_classes[row + 2]}",
            ]
            yield line[0], line[-1] + 1, features
            if row:
                same = _look_key(runs[line[0]]) == _look_key(runs[line[0] - 1])
                gap = text[ends[line[0] - 1] : begins[line[0]]].strip()[:1]
                stop, lower = gap if gap in ".,(" else "other", text[begins[line[0]]].islower()
                yield line[0], line[0] + 1, [f"break {same} {stop} {lower}", f"break {same} {text_class} {lower}"]
        stops = [
            index + 1
            for index in line[:-1]
            if ends[index] - begins[index] > 1 and "." in text[ends[index] : begins[index + 1]]
        ]
        for first, end in pairwise([line[0], *stops, line[-1] + 1] if stops else ()):
            sentence = text[begins[first] : ends[end - 1]]
            cues = {CUES.get(word) for word in WORD.findall(sentence.lower())}
            description = f"{classify_text(sentence)} {'venue' in cues} {'publisher' in cues}"
            yield first, end, [f"sentence {description} {row > 0} {first == line[0]}"]
        for part in parts:
            look, text_class = encode_look(runs[part[0]]), classify_text(text[begins[part[0]] : ends[part[-1]]])
            if len(parts) > 1 or look:
                size, opens = bisect((2, 4, 7), len(part)), part[0] == 0
                features = [
                    f"{look} {text_class} {opens}",
                    f"{look} {size} {opens} {look in seen}",
                    f"{bool(look)} {opens}",
                    look,
                    text_class,
                ]
                yield part[0], part[-1] + 1, [*features, f"{look} {text_class} after {' '.join(sorted(seen)[-2:])}"]
            if len(part) > 2:
                seen.add(look)


def _look_key(run: Run) -> tuple[object, ...]:
    return encode_look(run), run.look.colour, run.link


def segment_positions(first: int, end: int) -> tuple[tuple[str, int, int], ...]:
    """Return the name and range of each part of a segment that has weights of its own."""
    return ("all", first, end), ("first", first, first + 1), ("last", end - 1, end)


@cache
def _load_weights(states: tuple[str, ...]) -> dict[str, NDArray[np.float32]]:
    """Return each feature's weights for these states. A state that the shipped weights lack gets zeros."""
    metadata, arrays = read_model(LOOK_WEIGHTS_PATH)
    known = metadata["states"]
    table = np.pad(arrays["weights"].reshape(-1, len(known)), ((0, 0), (0, 1)))
    columns = [known.index(state) if state in known else -1 for state in states]
    return dict(zip(metadata["features"], table[:, columns], strict=True))


def add_look_biases(elements: Elements, states: Sequence[str], scores: NDArray[np.float32]) -> None:
    """Add the biases to `scores`, which has shape [elements][states], in place."""
    for first, end, features in find_segments(elements):
        weights = _load_weights(tuple(states))
        for position, low, high in segment_positions(first, end):
            if rows := [weights[name] for feature in features if (name := f"{position} {feature}") in weights]:
                scores[low:high] += sum(rows)
