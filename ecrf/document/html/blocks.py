"""Turning a page's fragments into blocks, with their looks and links."""

from collections.abc import Iterable

from ecrf.datatypes import Block, Run
from ecrf.document.html.page import Fragment, Page


def find_enclosing_links(page: Page) -> list[int]:
    """Return, for each node, the index of the nearest <a href> at or above it, or -1 if there is none."""
    anchors: list[int] = []
    for number, node in enumerate(page.nodes):
        anchors.append(number if node.tag == "a" and node.href else anchors[node.parent] if node.parent >= 0 else -1)
    return anchors


def build_blocks(page: Page, groups: Iterable[Iterable[Fragment]], source: str | None) -> list[Block]:
    """Build a block from each group of fragments, with one run for each fragment."""
    anchors, blocks = find_enclosing_links(page), []
    for number, group in enumerate(groups, 1):
        pieces: list[str] = []
        runs, length, line = [], 0, None
        for fragment in group:
            separator = "" if line is None else "\n" if fragment.line != line else " " * fragment.spaced
            start, line, anchor = length + len(separator), fragment.line, anchors[fragment.node]
            length = start + len(fragment.text)
            pieces += separator, fragment.text
            runs.append(Run(start, length, fragment.look, link=page.nodes[anchor].href if anchor >= 0 else ""))
        blocks.append(Block("".join(pieces), source, number, tuple(runs)))
    return blocks
