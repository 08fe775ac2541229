"""Reduces a page to pieces of text, and the tree of regions that holds them.

A piece is a line, or the part of a line on one side of a colon or of an element's edge. A region is an HTML element or
a line that has two or more parts with text. Wrappers and empty cells are left out, so a table and a grid of divs have
the same outline. A node is an index into `Page.nodes`, the page's HTML elements.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from operator import attrgetter
from typing import Any, NamedTuple

from ecrf.datatypes import Look
from ecrf.document.html import Fragment, Page
from ecrf.limits import MAX_NAME_CHARACTERS
from ecrf.mining.candidates.elements import CHROME, LINK, describe_elements
from ecrf.mining.candidates.words import terms

_COLON = re.compile(r"(?<!\d)[:：](?!//)|[:：](?![\d/])|(?<=[^\W\d])—(?=\S)")
_MAY_SPLIT = re.compile(r"[:：—]|^(?:\W|\d{1,2}[.)])")  # a line of one fragment without any of these is one piece
_OWN_NAME = re.compile(r"[^\W\d][^:]{1,36}:(?= |$)")
_NEXT_NAME = re.compile(r"[;|•,.] +(?=[^\W\d][^:;|•,.]{1,30}: )|(?<=\d [a-z]{2}) (?=[A-Z][^\W\d]{2,20}: )")
_BULLET = re.compile(r"(?:[•·●▪■►✓✔★»]|[-–*+](?![\d.])|\d{1,2}[.)](?!\d))\s*")
_READABLE = re.compile(r"[^\W_]|[✓✔✗✘]")
_MAX_TITLE_CHARACTERS = 300
_MAX_MENU_LINKS, _MAX_LINKS = 6, 16  # lines that are kept of a series of links, in site furniture and elsewhere
_MAX_HEADING_DISTANCE = 6  # pieces
LINE_DEPTH = 1 << 30  # the depth of a region that is a line: below every element


class Piece(NamedTuple):
    """A stretch of text that may be a feature's name or value."""

    text: str
    node: int  # the element of its first word
    line: int
    look: Look
    marks: int  # the bits of `elements`
    colon: bool  # whether a colon ended it
    bullet: bool  # whether its line begins with a bullet sign


@dataclass(slots=True)
class Region:
    """An HTML element or a line, which holds the pieces `bounds[0]:bounds[-1]`."""

    node: int
    depth: int
    bounds: list[int]  # the first piece of each part, and then the end of the last
    children: list["Region"] = field(default_factory=list)  # the parts that are regions themselves


@dataclass(frozen=True, kw_only=True)
class PageText:
    """A page's pieces in reading order, and its title."""

    pieces: list[Piece]
    title: str
    title_pieces: range  # empty if only the head has the title

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the pieces as plain tuples, which is several times as fast."""
        return _restore_text, (list(map(tuple, self.pieces)), self.title, self.title_pieces)


def _restore_text(pieces: list[tuple[Any, ...]], title: str, title_pieces: range) -> PageText:
    return PageText(pieces=list(map(Piece._make, pieces)), title=title, title_pieces=title_pieces)


@dataclass(frozen=True, kw_only=True)
class Outline(PageText):
    """A page's text, with the regions and elements that hold it."""

    page: Page
    lines: list[tuple[str, range]]  # the text and the pieces of each line that has any
    root: Region
    rows: list[Region]  # rows[i] is the smallest region with pieces i and i + 1
    parts: list[int]  # parts[i] is the part of rows[i] that ends with piece i
    paths: list[int]  # [nodes] a hash of the sequence of tags from the root
    depths: list[int]  # [nodes]

    def ancestor(self, node: int, depth: int) -> int:
        """Return the node's ancestor at this depth, or the node itself if it is no deeper."""
        while self.depths[node] > depth:
            node = self.page.nodes[node].parent
        return node

    def find_heading(self, piece: int) -> str:
        """Return the text of the nearest heading shortly before a piece, or ""."""
        earlier = self.pieces[max(piece - _MAX_HEADING_DISTANCE, self.title_pieces.stop) : piece]
        return next((other.text for other in reversed(earlier) if other.look.heading), "")


def build_outline(page: Page) -> Outline:
    """Build a page's outline."""
    parents, depths, paths, marks = describe_elements(page)
    pieces: list[Piece] = []
    lines = []
    for fragments in _shorten_menus([list(line) for _, line in groupby(page.fragments, attrgetter("line"))], marks):
        start, (text, node, line, _, look) = len(pieces), fragments[0]
        if len(fragments) > 1 or _MAY_SPLIT.search(text) or text[-1] in ";,|•":
            texts = [" " + fragment.text if fragment.spaced else fragment.text for fragment in fragments]
            text = "".join(texts)
            pieces += _split_line(fragments, text, [0, *accumulate(map(len, texts))], marks)
        elif text.strip("_"):
            pieces.append(Piece(text, node, line, look, marks[node], False, False))
        if len(pieces) > start:
            lines.append((text, range(start, len(pieces))))
    root, rows, parts = _build_regions(pieces, parents, depths)
    title, title_pieces = _find_title(page, pieces, lines)
    return Outline(
        page=page,
        lines=lines,
        pieces=pieces,
        root=root,
        rows=rows,
        parts=parts,
        paths=paths,
        depths=depths,
        title=title,
        title_pieces=title_pieces,
    )


def _shorten_menus(lines: list[list[Fragment]], marks: list[int]) -> Iterator[list[Fragment]]:
    """Yield the lines without the middle of any long series of links, since menus are half of a shop's page.

    The end of a series is kept, as it may be the trail of categories that leads to the product.
    """
    for is_links, group in groupby(
        lines, lambda line: marks[line[0].node] & marks[line[-1].node] & LINK and line[0].look.heading != 1
    ):
        series = list(group)
        if is_links and len(series) > (limit := _MAX_MENU_LINKS if marks[series[0][0].node] & CHROME else _MAX_LINKS):
            del series[2 : 2 - limit]
        yield from series


def _split_line(line: list[Fragment], text: str, starts: list[int], marks: list[int]) -> Iterator[Piece]:
    """Split a line into pieces, without its bullet or separators. `starts` has each fragment's offset in `text`."""
    bullet = _BULLET.match(text)
    start, index = bullet.end() if bullet else 0, 0
    for end in _find_cuts(text, line, starts, start):
        if word := _READABLE.search(text, start, end):
            while starts[index + 1] <= word.start():
                index += 1
            first, part = line[index], text[start:end].strip()
            colon = part.endswith((":", "：", "—"))
            part = part.removeprefix("? ").strip(" :：—|•").rstrip(";,")
            yield Piece(part, first.node, first.line, first.look, marks[first.node], colon, bool(bullet))
        start = end


def _find_cuts(text: str, line: list[Fragment], starts: list[int], start: int) -> list[int]:
    """Return the offsets in `text` at which the line's pieces end.

    `starts` has the offset of each fragment, and `start` that of the text after any bullet.
    """
    colon = _COLON.search(text, start, start + MAX_NAME_CHARACTERS)
    if colon and text.count("(", 0, colon.start()) <= text.count(")", 0, colon.start()):
        cuts = [colon.end()]
        # The line may hold further names: elements that open with one, or "a: 1; b: 2" with short values.
        for fragment, begin, end in zip(line, starts, starts[1:], strict=False):
            if begin > cuts[-1] and (name := _OWN_NAME.match(fragment.text)):
                cuts += [begin, end - len(fragment.text) + name.end()]
        if len(cuts) == 1:
            for match in _NEXT_NAME.finditer(text, cuts[0]):
                if match.start() - cuts[-1] > 30 or ":" in text[cuts[-1] : match.start()]:
                    break
                cuts += [match.end(), text.index(":", match.end()) + 1]
        return [*cuts, len(text)]
    for fragment, following, end in zip(line, line[1:3], starts[1:], strict=False):
        if end > start and _READABLE.search(fragment.text):
            # With no colon, a first fragment in its own element is a name, unless a sentence runs on after it.
            continues = following.text[0] in ",.;)®™" or (len(text) - end > 60 and following.text[0].islower())
            other_element = fragment.node != following.node
            is_wrapped = following.node < fragment.node or fragment.node > min(other.node for other in line[:3])
            are_siblings = len(line) <= 3 and line[-1].node != fragment.node and following.node > fragment.node
            is_name = other_element and (is_wrapped or are_siblings) and not continues and end < 60
            return [end, len(text)] if is_name else [len(text)]
    return [len(text)]


def _build_regions(
    pieces: list[Piece], parents: list[int], depths: list[int]
) -> tuple[Region, list[Region], list[int]]:
    """Build the tree of regions, and return `Outline.root`, `rows` and `parts`.

    It is the Cartesian tree of the depths at which neighbouring pieces have their lowest common ancestor.
    """
    top = Region(0, -1, [0])
    stack, rows, parts = [top], [], []
    for end in range(1, len(pieces) + 1):
        node, depth = 0, -1
        if end < len(pieces):
            node, other = pieces[end - 1].node, pieces[end].node
            while node != other:
                node, other = (parents[node], other) if node > other else (node, parents[other])
            depth = depths[node] if pieces[end - 1].line != pieces[end].line else LINE_DEPTH
        closed = None
        while stack[-1].depth > depth:
            stack[-1].bounds.append(end)
            if closed:
                stack[-1].children.append(closed)
            closed = stack.pop()
        if stack[-1].depth < depth:
            stack.append(Region(node, depth, [closed.bounds[0] if closed else end - 1]))
        if closed:
            stack[-1].children.append(closed)
        parts.append(len(stack[-1].bounds) - 1)
        stack[-1].bounds.append(end)
        rows.append(stack[-1])
    return top, rows, parts


def _find_title(page: Page, pieces: list[Piece], lines: list[tuple[str, range]]) -> tuple[str, range]:
    """Return the text and pieces of the line most like the title in the page's head, preferring headings."""
    og_title = max((content for name, content in page.meta if name == "og:title"), key=len, default="")
    head = f"{page.title[:_MAX_TITLE_CHARACTERS]} {og_title[:_MAX_TITLE_CHARACTERS]}"
    head_words, printed_words = set(terms(head)), set(head.casefold().split())
    best_score, best = 0.35, (page.title[:_MAX_TITLE_CHARACTERS], range(0))
    for text, span in lines:
        piece = pieces[span.start]
        if len(text) <= _MAX_TITLE_CHARACTERS and (
            piece.look.heading or text in head or not printed_words.isdisjoint(text.casefold().split())
        ):
            words = set(terms(text))
            score = 2 * len(words & head_words) / (len(words) + len(head_words) + 1e-9)
            score += 0.4 * (piece.look.heading == 1) + 0.1 * (piece.look.heading > 1 or piece.look.bold)
            score -= 0.15 * bool(piece.marks & (LINK | CHROME)) + 0.1 * span.start / len(pieces)
            if score > best_score or (not head_words and not best[1] and piece.look.heading == 1):
                best_score, best = score, (text, span)
    return best
