"""What the reader makes of a page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ecrf.datatypes import Look


class Node(NamedTuple):
    """An element. Nodes are numbered in page order, so a parent comes before its children."""

    parent: int  # -1 for the root
    tag: str
    classes: str  # as written, with spaces between them
    id: str
    href: str
    attributes: Mapping[str, str]  # all of them, such as itemprop, role and colspan


class Fragment(NamedTuple):
    """The text between two tags."""

    text: str  # never empty; white space is collapsed, and there is none at the ends
    node: int
    line: int
    spaced: bool  # whether a space parts it from the previous fragment of its line
    look: Look


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    source: str
    nodes: list[Node]
    fragments: list[Fragment]
    title: str
    meta: list[tuple[str, str]]  # name, property or itemprop in lower case, and content
    json_ld: list[str]  # not parsed

    def lines(self) -> list[str]:
        """The visible text, indexed by `Fragment.line`."""
        pieces: list[list[str]] = []
        for fragment in self.fragments:
            if fragment.line == len(pieces):
                pieces.append([])
            pieces[-1].append(" " + fragment.text if fragment.spaced else fragment.text)
        return ["".join(line) for line in pieces]
