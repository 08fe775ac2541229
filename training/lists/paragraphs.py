"""Synthetic input for the paragraph model: run-together references, and single ones that look like several."""

from bisect import bisect_right
from itertools import accumulate
from random import Random

from ecrf.kinds.citation.in_text.paragraphs import cut_pieces, find_piece_starts, may_hold_several
from training.lists.layouts import Layouts, MarkedLine, Reference


class Paragraphs:
    """A seeded generator of long lines, each of which holds at least two years."""

    def __init__(self, pools: list[list[Reference]], seed: int) -> None:
        self.random = Random(seed)
        self.layouts = Layouts(pools, seed)

    def draw_parts(self) -> list[MarkedLine]:
        """Draw the parts of one line: references, whose role is "begin", and perhaps prose before or after them."""
        random, filler = self.random, self.layouts.filler
        single = random.random() < 0.4
        while True:
            if random.random() < 0.35:
                entries = [entry.replace("\n", " ") for entry in self.layouts.draw_entries(wrapped=True, compound=0)]
            else:
                entries = [reference.text.rstrip(".,; ") + "." for reference in self.layouts.draw_references()]
            if single:
                entries = [entry for entry in entries if may_hold_several(entry, 2)][:1]
            bullet = random.choice([""] * 20 + ["• ", "• ", "- ", "* "])
            parts = [(bullet + entry, "begin") for entry in entries[: random.choice([2, 3, 4, 6, 12])]]
            if random.random() < 0.06:
                parts.insert(0, (random.choice([filler.paragraph, filler.lead_in])(), "prose"))
            if random.random() < 0.06:
                parts.append((filler.paragraph(), "prose"))
            if may_hold_several(" ".join(text for text, _ in parts), 2):
                return parts

    def draw(self) -> tuple[str, list[MarkedLine]]:
        """Draw a line, and cut it as the splitter would. Returns the layout's name, and the pieces with their roles."""
        parts = self.draw_parts()
        line = " ".join(text for text, _ in parts)
        edges = [0, *accumulate(len(text) + 1 for text, _ in parts)]
        starts = find_piece_starts(line)
        marked, previous = [], -1
        for start, piece in zip(starts, cut_pieces(line, starts), strict=True):
            part = bisect_right(edges, start) - 1
            role = parts[part][1]
            # A reference whose start is not a possible cut is labelled as continuing the one before.
            continues = role == "begin" and start != edges[part] and previous >= 0 and parts[previous][1] == "begin"
            marked.append((piece.text, "continue" if continues else role))
            previous = part
        return "paragraph", marked
