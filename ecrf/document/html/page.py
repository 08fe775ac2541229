"""The data types that describe a parsed web page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ecrf.datatypes import Look


class Node(NamedTuple):
    """An HTML element. Nodes are numbered in page order, so a parent comes before its children."""

    parent: int  # -1 for the root
    tag: str
    classes: str  # as written, with spaces between them
    id: str
    href: str
    attributes: Mapping[str, str]  # all of them, such as itemprop, role and colspan
    acts_as: str  # its tag or, if styles change its layout, the tag that has that layout: "div" for a <span> as a block


class Fragment(NamedTuple):
    """The text between two tags, with its look."""

    text: str  # never empty; white space is collapsed, and there is none at the ends
    node: int  # the index of the innermost element around it
    line: int  # from 0; a block-level element or <br> starts a new line
    spaced: bool  # whether a space separates it from the previous fragment of its line
    look: Look


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    """A parsed web page: its elements, its text fragments in page order, and its metadata."""

    source: str
    nodes: list[Node]
    fragments: list[Fragment]
    title: str
    meta: list[tuple[str, str]]  # of each <meta>: its name, property or itemprop in lower case, and its content
    json_ld: list[str]  # the text of each JSON-LD script, not parsed

    def lines(self) -> list[str]:
        """Return the page's text as lines, indexed by `Fragment.line`."""
        parts: list[list[str]] = []
        for fragment in self.fragments:
            if fragment.line == len(parts):
                parts.append([])
            parts[-1].append(" " + fragment.text if fragment.spaced else fragment.text)
        return ["".join(line) for line in parts]
