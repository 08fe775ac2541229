"""A page as pieces of text, and the tree of regions that holds them.

A piece is a line, or the part of a line before or after a colon or a change of look. A region is an element or a line
with two or more parts that hold text. Wrappers and empty cells vanish, so a table and a grid of divs have one outline.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, groupby
from operator import attrgetter
from typing import NamedTuple

from ecrf.datatypes import Look
from ecrf.document.html import Fragment, Node, Page
from ecrf.limits import MAX_NAME_CHARACTERS
from ecrf.mining.candidates.words import terms

# What the tags, classes and ids of the elements around a piece say, as bits.
LINK, CONTROL, CHROME, ASIDE, SHEET, SUMMARY = (1 << bit for bit in range(6))
_TAG_MARKS = {"button": CONTROL, "nav": CHROME, "footer": CHROME, "dialog": CHROME, "a": LINK}
_CLASS_MARKS = {
    CHROME: "footer|navbar|navigation|(?<![a-z])nav(?![a-z])|menu|breadcrumb|cookie|newsletter|login|filter|facet",
    ASIDE: "review|comment|rating|related|similar|recommend|carousel|sponsor|upsell|cross-?sell|shipping|deliver|"
    "payment|price|seller|question|faq|histogram|size-?(?:chart|guide)|compar",
    SHEET: "spec(?!ial)|attrib|propert|param|[ck]h?ara[ck]t|techn|infobox|fact(?!or)|detail-?(?:list|table)",
    SUMMARY: "feature|highlight|bullet|benefit|descri|overview|selling",
}
_CLASS_PATTERNS = [(mark, re.compile(pattern)) for mark, pattern in _CLASS_MARKS.items()]
_COLON = re.compile(r"(?<!\d)[:：](?!//)|[:：](?![\d/])|(?<=[^\W\d])—(?=\S)")
_NEXT_NAME = re.compile(r"[;|•,.] +(?=[^\W\d][^:;|•,.]{1,30}: )")
_BULLET = re.compile(r"(?:[•·●▪■►✓✔★»]|[-–*+](?![\d.])|\d{1,2}[.)](?!\d))\s*")
_READABLE = re.compile(r"[^\W_]|[✓✔✗✘]")
_MAX_TITLE_CHARACTERS = 300


class Piece(NamedTuple):
    text: str
    node: int  # the element of its first word
    line: int
    look: Look
    marks: int
    colon: bool  # whether a colon ended it
    bullet: bool  # whether a bullet's sign began it


@dataclass(slots=True)
class Region:
    """Pieces start:end. Its parts begin at `bounds`, which ends with `end`."""

    node: int
    depth: int
    bounds: list[int]
    children: list["Region"] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Outline:
    page: Page
    pieces: list[Piece]
    root: Region
    rows: list[Region]  # rows[i] is the smallest region with pieces i and i + 1
    parts: list[int]  # which of that region's parts ends with piece i
    paths: list[int]  # of each element: equal numbers for equal tags from the root
    depths: list[int]  # of each element
    title: str
    title_pieces: range  # empty if only the head has the title

    def ancestor(self, node: int, depth: int) -> int:
        while self.depths[node] > depth:
            node = self.page.nodes[node].parent
        return node


def outline_of(page: Page, path_numbers: dict[tuple[int, str], int]) -> Outline:
    """`path_numbers` is shared by pages whose paths are to be compared."""
    depths: list[int] = []
    paths: list[int] = []
    for node in page.nodes:
        inner = node.parent >= 0
        depths.append(depths[node.parent] + 1 if inner else 0)
        paths.append(path_numbers.setdefault((paths[node.parent] if inner else -1, node.tag), len(path_numbers)))
    marks = _marks(page)
    lines = [list(line) for _, line in groupby(page.fragments, attrgetter("line"))]
    pieces = [piece for line in lines for piece in _pieces(line, marks)]
    root, rows, parts = _regions(pieces, page.nodes, depths)
    title, title_pieces = _title(page, pieces)
    return Outline(
        page=page,
        pieces=pieces,
        root=root,
        rows=rows,
        parts=parts,
        paths=paths,
        depths=depths,
        title=title,
        title_pieces=title_pieces,
    )


@lru_cache(maxsize=1 << 14)
def _class_marks(names: str) -> int:
    names = names.lower()
    return sum(mark for mark, pattern in _CLASS_PATTERNS if pattern.search(names))


def _marks(page: Page) -> list[int]:
    sizes = [0] * (len(page.nodes) + 1)  # the last stands for the root's parent
    for fragment in page.fragments:
        sizes[fragment.node] += 1
    for number in range(len(page.nodes) - 1, -1, -1):
        sizes[page.nodes[number].parent] += sizes[number]
    marks, most = [0] * len(sizes), 0.6 * len(page.fragments)
    for number, node in enumerate(page.nodes):
        if 0 < sizes[number] <= most:  # <body class="has-menu"> says nothing of what is in it
            own = _TAG_MARKS.get(node.tag, 0) if node.href or node.tag != "a" else 0
            if node.classes or node.id:
                own |= _class_marks(node.classes) | _class_marks(node.id)
            marks[number] = marks[node.parent] | own
    return marks


def _pieces(line: list[Fragment], marks: list[int]) -> Iterator[Piece]:
    texts = [" " + fragment.text if fragment.spaced else fragment.text for fragment in line]
    text, starts = "".join(texts), [0, *accumulate(map(len, texts))]
    bullet = _BULLET.match(text)
    start, at = bullet.end() if bullet else 0, 0
    for end in _cuts(text, line, starts, start):
        if word := _READABLE.search(text, start, end):
            while starts[at + 1] <= word.start():
                at += 1
            first, part = line[at], text[start:end].strip()
            colon = part.endswith((":", "：", "—"))
            part = part.removeprefix("? ").strip(" :：—|•").rstrip(";,")
            yield Piece(part, first.node, first.line, first.look, marks[first.node], colon, bool(bullet))
        start = end


def _cuts(text: str, line: list[Fragment], starts: list[int], start: int) -> list[int]:
    """Where the pieces of a line end."""
    colon = (
        _COLON.search(text, start, start + MAX_NAME_CHARACTERS) if ":" in text or "：" in text or "—" in text else None
    )
    if colon and text.count("(", 0, colon.start()) <= text.count(")", 0, colon.start()):
        cuts = [colon.end()]
        # Further names in the line: elements that end with a colon, or "a: 1; b: 2" with short values.
        for fragment, begin, end in zip(line, starts, starts[1:], strict=False):
            if begin > cuts[-1] and fragment.text.endswith(":") and 2 < len(fragment.text) < 40:
                cuts += [begin, end]
        if len(cuts) == 1:
            for match in _NEXT_NAME.finditer(text, cuts[0]):
                if match.start() - cuts[-1] > 30 or ":" in text[cuts[-1] : match.start()]:
                    break
                cuts += [match.end(), text.index(":", match.end()) + 1]
        return [*cuts, len(text)]
    for fragment, following, end in zip(line, line[1:3], starts[1:], strict=False):
        if end > start and _READABLE.search(fragment.text):
            # A name in an element of its own, unless the line goes on as a sentence or within a word.
            goes_on = following.text[0] in ",.;)®™" or (len(text) - end > 60 and following.text[0].islower())
            apart = fragment.node != following.node
            own = following.node < fragment.node or fragment.node > min(other.node for other in line[:3])
            siblings = len(line) <= 3 and line[-1].node != fragment.node and following.node > fragment.node
            return [end, len(text)] if apart and (own or siblings) and not goes_on and end < 60 else [len(text)]
    return [len(text)]


def _regions(pieces: list[Piece], nodes: list[Node], depths: list[int]) -> tuple[Region, list[Region], list[int]]:
    """The Cartesian tree of the depths at which neighbouring pieces meet."""
    top = Region(0, -1, [0])
    stack, rows, parts = [top], [], []
    for end in range(1, len(pieces) + 1):
        node, depth = 0, -1
        if end < len(pieces):
            node, other = pieces[end - 1].node, pieces[end].node
            while node != other:
                node, other = (nodes[node].parent, other) if node > other else (node, nodes[other].parent)
            depth = depths[node] if pieces[end - 1].line != pieces[end].line else 1 << 30  # a line is deepest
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


def _title(page: Page, pieces: list[Piece]) -> tuple[str, range]:
    """The line that is most like the head's title, with a preference for large headings."""
    named = max((content for name, content in page.meta if name == "og:title"), key=len, default="")
    wanted = set(terms(page.title[:_MAX_TITLE_CHARACTERS])) | set(terms(named[:_MAX_TITLE_CHARACTERS]))
    lines = page.lines()
    best, found = 0.35, None
    counts = Counter(piece.line for piece in pieces)
    for at, piece in enumerate(pieces):
        if (not at or pieces[at - 1].line != piece.line) and len(lines[piece.line]) <= _MAX_TITLE_CHARACTERS:
            words = set(terms(lines[piece.line]))
            score = 2 * len(words & wanted) / (len(words) + len(wanted) + 1e-9)
            score += 0.4 * (piece.look.heading == 1) + 0.1 * (piece.look.heading > 1 or piece.look.bold)
            score -= 0.15 * bool(piece.marks & (LINK | CHROME)) + 0.1 * at / len(pieces)
            if score > best or (not wanted and not found and piece.look.heading == 1):
                best, found = score, range(at, at + counts[piece.line])
    if found is None:
        return page.title[:_MAX_TITLE_CHARACTERS], range(0)
    return lines[pieces[found.start].line], found
