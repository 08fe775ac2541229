"""A page as lines, each with its place in the tree and its section, and without its "[pdf] [bib]" links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ecrf.datatypes import Block
from ecrf.document.html import Fragment, Page
from ecrf.document.html.blocks import ancestors_that_link, blocks_of
from ecrf.kinds.citation.in_html.words import HEADINGS, LINK_WORDS, WORD, word_set

_BOXES = word_set(
    """
    address article aside blockquote body center dd details dir div dl dt figure footer h1 h2 h3 h4 h5 h6 header html
    li main menu nav ol p pre section summary table td th tr ul
    """
)
_ITEMS = ("tr", "li", "dt", "dd", "td", "p")  # the first of these that opens before a line names its break
_OPENING, _CLOSING = "[({|/·•, ", "])}|/·•,;. "
_MORE_AUTHORS = re.compile(r"\d+ more authors?")  # a button that unfolds the list
_HEADING_WORDS = 7
_NO_HEADING = frozenset(("journal", "proceedings", "paper"))  # more often of a venue or a prize than of a section
_PLAIN_RANK = 8  # below the six headings and bold text


@dataclass(frozen=True, slots=True)
class Line:
    fragments: list[Fragment]
    block: Block
    box: int  # the innermost node around it that is no inline one
    opens: str  # what parts it from the line above: a tag, or "br"
    shared_depth: int  # of the box that holds both
    depth: int
    had_links: bool  # to files, in it or right after it
    heads: str  # the class of its words, if it may be a heading
    section: str  # that of the heading in force


def page_lines(page: Page) -> list[Line]:
    anchors = ancestors_that_link(page)
    groups: list[list[Fragment]] = []
    had_links: list[bool] = []
    for _, group in groupby(page.fragments, lambda fragment: fragment.line):
        fragments = list(group)
        kept = _without_file_links(fragments, anchors)
        if any(WORD.search(fragment.text) for fragment in kept):
            groups.append(kept)
            had_links.append(False)
        if had_links and len(kept) < len(fragments):
            had_links[-1] = True
    blocks = blocks_of(page, groups, None)
    heads = list(map(_heading, blocks))
    rows = zip(groups, blocks, _places(page, groups), had_links, heads, _sections(heads), strict=True)
    return [
        Line(group, block, box, opens, shared_depth, depth, links, head, section)
        for group, block, (box, opens, shared_depth, depth), links, (head, _), section in rows
    ]


def _without_file_links(fragments: list[Fragment], anchors: list[int]) -> list[Fragment]:
    kept: list[Fragment] = []
    after_link = False
    for anchor, group in groupby(fragments, lambda fragment: anchors[fragment.node]):
        pieces = list(group)
        text = " ".join(piece.text for piece in pieces)
        if _names_file(text) and (text[0] == "[" or (anchor >= 0 and not _is_name(text))):
            if kept and (rest := (last := kept.pop()).text.rstrip(_OPENING)):
                kept.append(last._replace(text=rest))
            after_link = True
            continue
        for piece in pieces:
            if kept and piece.text == kept[-1].text and " " in piece.text:
                continue  # a copy for screens of another width
            if _MORE_AUTHORS.fullmatch(piece.text):
                kept.append(piece._replace(text="others"))
            elif not after_link:
                kept.append(piece)
            elif rest := piece.text.lstrip(_CLOSING):
                kept.append(piece._replace(text=rest, spaced=True))
                after_link = False
    return [] if len(kept) < len(fragments) and _names_file(" ".join(piece.text for piece in kept)) else kept


def _names_file(text: str) -> bool:
    words = [word for word in WORD.findall(text.lower()) if not word.isdigit()]
    return bool(words) and LINK_WORDS.issuperset(words)


def _is_name(text: str) -> bool:
    """Whether a link's words name a publisher or an identifier, as in "arXiv:2101.00001"."""
    return text in ("Springer", "ACM Press", "IEEE Press") or sum(map(str.isdigit, text)) > 5


def _places(page: Page, groups: list[list[Fragment]]) -> Iterator[tuple[int, str, int, int]]:
    """Each line's box, break, shared depth and depth. The climbs cross each edge of the tree twice at most."""
    boxes: list[int] = []
    depths: list[int] = []
    for number, node in enumerate(page.nodes):
        is_box = node.parent < 0 or node.tag in _BOXES
        boxes.append(number if is_box else boxes[node.parent])
        depths.append(0 if node.parent < 0 else depths[node.parent] + is_box)
    above = 0
    for group in groups:
        own = box = boxes[group[0].node]
        opened, closed = [], False
        while own != above:
            if own > above:
                opened.append(page.nodes[own].tag)
                own = boxes[page.nodes[own].parent]
            else:
                above, closed = boxes[page.nodes[above].parent], True
        other = "box" if opened else "end" if closed else "br"
        yield box, next((tag for tag in _ITEMS if tag in opened), other), depths[own], depths[box]
        above = box


def _heading(block: Block) -> tuple[str, int]:
    """A heading's class and rank, from 1 for the highest; or "" for a line that is none."""
    run, text = block.runs[0], block.text
    if run.look.bold and not run.link and len(block.runs) > 1 and text[run.end - 1 : run.end + 1].count(":"):
        text = text[: run.end]  # "Publications: ..." on the line of its first item
    words = [word for word in WORD.findall(text.lower()) if not word.isdigit()]
    marked = run.look.heading or run.look.bold or text.isupper()
    if not words or len(words) > _HEADING_WORDS * (1 + text.endswith(":")) or (run.link and not run.look.heading):
        return "", 0
    classes = {HEADINGS.get(word) for word in words}
    rank = run.look.heading or _PLAIN_RANK - bool(marked)
    if "works" in classes and (marked or text.endswith(":") or len(words) < 4):
        if not _NO_HEADING & set(words) or (words[-1] not in _NO_HEADING and HEADINGS.get(words[-1]) == "works"):
            return "works", rank
    elif ((marked or text.endswith(":")) and len(words) < 5) or len(words) < 2 or 0 < run.look.heading < 3:
        for name in ("others", "research"):
            if name in classes:
                return name, rank
    return ("unknown", rank) if run.look.heading else ("", 0)


def _sections(heads: list[tuple[str, int]]) -> Iterator[str]:
    """A heading holds until one of its rank or higher. Under a heading of works, a lesser one is only noted."""
    section, rank, within = "top", _PLAIN_RANK, ""
    for name, own in heads:
        yield section + within
        if name == "works":
            section, rank, within = name, min(own, rank) if section == name else own, ""
        elif name and section == "works" and (own > rank or name == "unknown"):
            within = f" {name}" if name == "others" else " left" if own <= rank else ""
        elif name and (own <= rank or name != "unknown"):
            section, rank, within = name, own, ""
