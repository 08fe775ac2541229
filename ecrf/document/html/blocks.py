"""A page's text as a block, with its looks and links."""

from collections.abc import Iterable

from ecrf.datatypes import Block, Run
from ecrf.document.html.page import Fragment, Page


def ancestors_that_link(page: Page) -> list[int]:
    """For each node, the nearest `a` at or above it that has an address, or -1."""
    anchors: list[int] = []
    for number, node in enumerate(page.nodes):
        anchors.append(number if node.tag == "a" and node.href else anchors[node.parent] if node.parent >= 0 else -1)
    return anchors


def blocks_of(page: Page, groups: Iterable[Iterable[Fragment]], source: str | None) -> list[Block]:
    """A block for each group of fragments, with a run for each fragment."""
    anchors, blocks = ancestors_that_link(page), []
    for number, group in enumerate(groups, 1):
        pieces: list[str] = []
        runs, size, line = [], 0, None
        for fragment in group:
            gap = "" if line is None else "\n" if fragment.line != line else " " * fragment.spaced
            start, line, anchor = size + len(gap), fragment.line, anchors[fragment.node]
            size = start + len(fragment.text)
            pieces += gap, fragment.text
            runs.append(Run(start, size, fragment.look, link=page.nodes[anchor].href if anchor >= 0 else ""))
        blocks.append(Block("".join(pieces), source, number, tuple(runs)))
    return blocks
