"""Turns a typeset header into a manuscript's title page, which has looks and whole paragraphs but no positions."""

import re
from dataclasses import replace
from random import Random

from ecrf.datatypes import Example, Run

_WRAPPED_LABELS = ("title", "subtitle", "translation", "author", "abstract", "keywords", "body")
_WRAP = re.compile(r"(?<=[^\n]{36}[^\n.])\n(?=[a-z])|(?<=,)\n(?!\n)")  # a line end that a word processor would make


def unwrap(example: Example, random: Random) -> Example:
    """Put each paragraph on one line, part all paragraphs alike, and drop the boxes."""
    characters = list(_WRAP.sub(" ", example.text))
    for label, start, end, _ in example.spans:
        if label in _WRAPPED_LABELS:
            characters[start:end] = re.sub(r"(?<!\n)\n(?!\n)", " ", example.text[start:end])
    joined, between = "".join(characters), random.choice(("\n", "\n\n", "\n\n", None))
    text, offsets = "", []
    for piece in re.findall(r"\n+|[^\n]+", joined):
        if piece[0] == "\n":
            offsets += [len(text)] * len(piece)
            text += between or piece
        else:
            offsets += range(len(text), len(text) + len(piece))
            text += piece
    offsets.append(len(text))
    runs: list[Run] = []
    for run in example.runs:
        run = run._replace(start=offsets[run.start], end=offsets[run.end], box=None)
        if runs and runs[-1][2:] == run[2:] and "\n" not in text[runs[-1].end : run.start]:
            run = run._replace(start=runs.pop().start)
        runs.append(run)
    spans = tuple(span._replace(start=offsets[span.start], end=offsets[span.end]) for span in example.spans)
    return replace(example, text=text, spans=spans, runs=tuple(runs), page_size=None)
