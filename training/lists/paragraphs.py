"""Paragraphs of unnumbered references, and single references that could be taken for several."""

from bisect import bisect_right
from itertools import accumulate
from random import Random

from ecrf.kinds.citation.in_text.paragraphs import may_hold_several, piece_starts, pieces_of
from training.lists.layouts import Layouts, Marked, Reference


class Paragraphs:
    """Draws lines that hold at least two years."""

    def __init__(self, pools: list[list[Reference]], seed: int) -> None:
        self.random = Random(seed)
        self.layouts = Layouts(pools, seed)

    def parts(self) -> list[Marked]:
        """What one line is made of: references, whose role is "begin", and prose."""
        random, filler = self.random, self.layouts.filler
        single = random.random() < 0.4
        while True:
            if random.random() < 0.35:
                entries = [entry.replace("\n", " ") for entry in self.layouts.entries(wrapped=True, compound=0)]
            else:
                entries = [reference.text.rstrip(".,; ") + "." for reference in self.layouts.references()]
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

    def draw(self) -> tuple[str, list[Marked]]:
        """The kind of layout, and the pieces of the line with their roles."""
        parts = self.parts()
        line = " ".join(text for text, _ in parts)
        edges = [0, *accumulate(len(text) + 1 for text, _ in parts)]
        starts = piece_starts(line)
        marked, previous = [], -1
        for start, piece in zip(starts, pieces_of(line, starts), strict=True):
            part = bisect_right(edges, start) - 1
            role = parts[part][1]
            # Where no cut is possible at a reference's start, it runs on from the one before.
            continues = role == "begin" and start != edges[part] and previous >= 0 and parts[previous][1] == "begin"
            marked.append((piece.text, "continue" if continues else role))
            previous = part
        return "paragraph", marked
