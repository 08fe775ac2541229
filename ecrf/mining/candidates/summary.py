"""The little that is kept of every page of a crawl, from which the shops' templates are learnt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ecrf.mining.candidates.cues import Floats
from ecrf.mining.candidates.elements import MARKUP, SHEET
from ecrf.mining.candidates.lists import Line
from ecrf.mining.candidates.outline import PageText
from ecrf.mining.candidates.pairs import Pairs
from ecrf.mining.candidates.sources import Sketch
from ecrf.mining.candidates.words import hash_text, stems, terms

# A pair's two layouts; hashes of its name, and of its name with its value; its score from the page alone; and whether
# the page calls it part of a data sheet.
ROW = np.dtype([("layouts", "u4", 2), ("name", "u4"), ("text", "u4"), ("score", "f2"), ("in_sheet", "?")])
_MAX_ROWS = 250
_MAX_VALUE_CHARACTERS = 200
_OPENING_TERMS = 4
_LIKELY_SCORE = -0.5  # a little below even odds, which is about what the lone row of a small page gets


@dataclass(frozen=True, slots=True)
class PageSummary:
    """A page's template, its best pairs and its bullets, in a few kilobytes."""

    sketch: Sketch
    opening: int  # a hash of the title's first words, which the variants of a product share; 0 without a title
    rows: NDArray[np.void]  # of the type ROW
    items: NDArray[np.uint32]  # the hash of each bullet
    text: str  # a line for each row: its name and, if the row is likely, a tab and its value

    @property
    def names(self) -> list[str]:
        """The name of each row."""
        return [line.partition("\t")[0] for line in self.text.split("\n")[:-1]]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The names and values that are likely from the page alone. Long values are cut short."""
        return [(name, value) for name, _, value in (line.partition("\t") for line in self.text.split("\n")) if value]


def hash_name(name: str) -> int:
    """Return a hash that the spellings of a feature's name share."""
    return hash_text(" ".join(stems(name)))


def describe_rows(text: PageText, pairs: Pairs, scores: Floats) -> NDArray[np.void]:
    """Return a ROW for each pair."""
    rows = np.zeros(len(scores), ROW)
    rows["layouts"], rows["score"] = pairs.layouts.T & 0xFFFFFFFF, scores
    rows["name"] = [hash_name(name) for name in pairs.names]
    rows["text"] = [hash_text(f"{name}\t{value}") for name, value in zip(pairs.names, pairs.values, strict=True)]
    rows["in_sheet"] = [text.pieces[pair.name].marks & (SHEET | MARKUP) for pair in pairs.pairs]
    return rows


def summarise(sketch: Sketch, title: str, pairs: Pairs, rows: NDArray[np.void], lines: Sequence[Line]) -> PageSummary:
    """Summarise a page from its pairs, their rows, and its lines."""
    best = np.sort(np.argsort(-rows["score"], kind="stable")[:_MAX_ROWS])
    text = "".join(
        f"{pairs.names[index]}\t{pairs.values[index][:_MAX_VALUE_CHARACTERS] if score > _LIKELY_SCORE else ''}\n"
        for index, score in zip(best.tolist(), rows["score"][best].tolist(), strict=True)
    )
    items = np.array([hash_text(line.text) for line in lines if line.role == "bullet"][:_MAX_ROWS], np.uint32)
    return PageSummary(sketch, hash_text(" ".join(terms(title)[:_OPENING_TERMS])), rows[best], items, text)
