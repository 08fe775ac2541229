"""Cutting a page into lines, each with its position in the tree and its section.

A box is a block-level element. Links that only name a file, such as "[pdf] [bib]", are removed from the lines.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ecrf.datatypes import Block
from ecrf.document.html import Fragment, Page
from ecrf.document.html.blocks import build_blocks, find_enclosing_links
from ecrf.kinds.citation.in_html.words import HEADINGS, LINK_WORDS, WORD
from ecrf.text.patterns import word_set

_BOX_TAGS = word_set(
    """
    address article aside blockquote body center dd details dir div dl dt figure footer h1 h2 h3 h4 h5 h6 header html
    li main menu nav ol p pre section summary table td th tr ul
    """
)
_ITEM_TAGS = ("tr", "li", "dt", "dd", "td", "p")  # the first of these that opens before a line is its `opening`
_BEFORE_LINK, _AFTER_LINK = "[({|/·•, ", "])}|/·•,;. "  # punctuation that is removed with a link
_MORE_AUTHORS = re.compile(r"\d+ more authors?")  # a button that unfolds the list of authors; it is read as "others"
_MAX_HEADING_WORDS = 7
_WEAK_HEADING_WORDS = frozenset(("journal", "proceedings", "paper"))  # more often in a venue or a prize
_PLAIN_RANK = 8  # the rank of a heading in plain text: below <h1> to <h6>, and below bold text


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a page, with what the line model needs to know of its surroundings."""

    fragments: list[Fragment]
    block: Block
    box: int  # the index of the innermost box around it
    opening: str  # what separates it from the line above: one of _ITEM_TAGS, another "box", a box's "end", or "br"
    shared_depth: int  # the depth of the innermost box that holds both it and the line above
    depth: int  # of its own box, counted in boxes
    had_links: bool  # whether links to files were removed from it or from just after it
    heading: str  # its class as a heading, or "" if it is not one
    section: str  # the class of the heading in force


def split_lines(page: Page) -> list[Line]:
    """Return the page's lines that hold any words once their links to files are removed."""
    anchors = find_enclosing_links(page)
    groups: list[list[Fragment]] = []
    had_links: list[bool] = []
    for _, group in groupby(page.fragments, lambda fragment: fragment.line):
        fragments = list(group)
        kept = _drop_file_links(fragments, anchors)
        if any(WORD.search(fragment.text) for fragment in kept):
            groups.append(kept)
            had_links.append(False)
        if had_links and len(kept) < len(fragments):
            had_links[-1] = True
    blocks = build_blocks(page, groups, None)
    headings = list(map(_classify_heading, blocks))
    rows = zip(groups, blocks, _locate_lines(page, groups), had_links, headings, _track_sections(headings), strict=True)
    return [
        Line(group, block, box, opening, shared_depth, depth, links, heading, section)
        for group, block, (box, opening, shared_depth, depth), links, (heading, _), section in rows
    ]


def _drop_file_links(fragments: list[Fragment], anchors: list[int]) -> list[Fragment]:
    """Return a line's fragments without its links to files and the punctuation around those."""
    kept: list[Fragment] = []
    after_link = False
    for anchor, group in groupby(fragments, lambda fragment: anchors[fragment.node]):
        linked = list(group)
        text = " ".join(fragment.text for fragment in linked)
        if _is_file_link_text(text) and (text[0] == "[" or (anchor >= 0 and not _is_publisher_or_identifier(text))):
            if kept and (rest := (last := kept.pop()).text.rstrip(_BEFORE_LINK)):
                kept.append(last._replace(text=rest))
            after_link = True
            continue
        for fragment in linked:
            if kept and fragment.text == kept[-1].text and " " in fragment.text:
                continue  # a copy for screens of another width
            if _MORE_AUTHORS.fullmatch(fragment.text):
                kept.append(fragment._replace(text="others"))
            elif not after_link:
                kept.append(fragment)
            elif rest := fragment.text.lstrip(_AFTER_LINK):
                kept.append(fragment._replace(text=rest, spaced=True))
                after_link = False
    if len(kept) < len(fragments) and _is_file_link_text(" ".join(fragment.text for fragment in kept)):
        return []  # what is left only introduces the links, as "Download:" does
    return kept


def _is_file_link_text(text: str) -> bool:
    """Whether a text has only words such as "pdf" and "slides", apart from numbers."""
    words = [word for word in WORD.findall(text.lower()) if not word.isdigit()]
    return bool(words) and LINK_WORDS.issuperset(words)


def _is_publisher_or_identifier(text: str) -> bool:
    """Whether a link's words name a publisher or an identifier, as in "arXiv:2101.00001"."""
    return text in ("Springer", "ACM Press", "IEEE Press") or sum(map(str.isdigit, text)) > 5


def _locate_lines(page: Page, groups: list[list[Fragment]]) -> Iterator[tuple[int, str, int, int]]:
    """Yield each line's box, opening, shared depth and depth.

    It climbs from the boxes of two successive lines to their common ancestor, so it crosses each edge at most twice.
    """
    boxes: list[int] = []
    depths: list[int] = []
    for number, node in enumerate(page.nodes):
        is_box = node.parent < 0 or node.acts_as in _BOX_TAGS
        boxes.append(number if is_box else boxes[node.parent])
        depths.append(0 if node.parent < 0 else depths[node.parent] + is_box)
    above = 0
    for group in groups:
        ancestor = box = boxes[group[0].node]
        opened, closed = [], False
        while ancestor != above:
            if ancestor > above:
                opened.append(page.nodes[ancestor].acts_as)
                ancestor = boxes[page.nodes[ancestor].parent]
            else:
                above, closed = boxes[page.nodes[above].parent], True
        fallback = "box" if opened else "end" if closed else "br"
        yield box, next((tag for tag in _ITEM_TAGS if tag in opened), fallback), depths[ancestor], depths[box]
        above = box


def _classify_heading(block: Block) -> tuple[str, int]:
    """Return a line's class as a heading, and its rank from 1 for the highest; or ("", 0) if it is not a heading.

    The class is a key of the word lists in HEADINGS, such as "works", or else "unknown".
    """
    run, text = block.runs[0], block.text
    if run.look.bold and not run.link and len(block.runs) > 1 and text[run.end - 1 : run.end + 1].count(":"):
        text = text[: run.end]  # "Publications: ..." on the line of its first item
    words = [word for word in WORD.findall(text.lower()) if not word.isdigit()]
    stands_out = run.look.heading or run.look.bold or text.isupper()
    if not words or len(words) > _MAX_HEADING_WORDS * (1 + text.endswith(":")) or (run.link and not run.look.heading):
        return "", 0
    classes = {HEADINGS.get(word) for word in words}
    rank = run.look.heading or _PLAIN_RANK - bool(stands_out)
    if "works" in classes and (stands_out or text.endswith(":") or len(words) < 4):
        if not _WEAK_HEADING_WORDS & set(words) or (
            words[-1] not in _WEAK_HEADING_WORDS and HEADINGS.get(words[-1]) == "works"
        ):
            return "works", rank
    elif ((stands_out or text.endswith(":")) and len(words) < 5) or len(words) < 2 or 0 < run.look.heading < 3:
        for name in ("others", "research"):
            if name in classes:
                return name, rank
    return ("unknown", rank) if run.look.heading else ("", 0)


def _track_sections(headings: list[tuple[str, int]]) -> Iterator[str]:
    """Yield the section that each line is in, from each line's class and rank as a heading.

    A heading holds until one of the same or a higher rank, or of a known class. But a "works" section outlasts lower
    and unknown headings, which may only add a qualifier to it: " others" or " left".
    """
    section, rank, qualifier = "top", _PLAIN_RANK, ""
    for name, heading_rank in headings:
        yield section + qualifier
        if name == "works":
            section, rank, qualifier = name, min(heading_rank, rank) if section == name else heading_rank, ""
        elif name and section == "works" and (heading_rank > rank or name == "unknown"):
            qualifier = f" {name}" if name == "others" else " left" if heading_rank <= rank else ""
        elif name and (heading_rank <= rank or name != "unknown"):
            section, rank, qualifier = name, heading_rank, ""
