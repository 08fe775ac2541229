"""Chooses the lines of a page that may describe its owner, and joins them into one block.

The choice is generous, since the CRF decides whose each fact is. A blank line stands where lines were left out.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ecrf.datatypes import Block, Run
from ecrf.kinds.homepage.markup import format_markup_line, read_mailto, read_markup_lines
from ecrf.kinds.homepage.words import is_email
from ecrf.limits import MAX_HOMEPAGE_LINES

if TYPE_CHECKING:
    from ecrf.document.html import Page

_TOP_LENGTH = 1500  # characters at the top of a page, all of which are kept
_FOOT_LINES = 5  # lines at the foot, which are also kept
_MAX_LINE_LENGTH = 2500
_SHORT_LINE_LENGTH = 90
_BUDGETS = {"contact": 4000, "career": 4500}  # characters below the top that may be kept for each topic
_MAX_MAILBOXES = 50
_TOPICS = {
    "contact": re.compile(
        r"@|\b(?:e-?mail|mailto|phone|telephone|tel|fax|office|address|contact|room|secretary|administrative|dot)\b"
        r"|\d{3}[-. )]{1,2}\d{3}[-. ]\d{4}|\+\d\d|[\[({]at[\])}]|, [a-z]{2},? \d{5}|\bassistant:"
    ),
    "career": re.compile(
        r"\b(?:ph\.? ?d|[bm]\.?sc?\b|[bm]\.a\b|bachelor|master'?s?\b|degree|doctora|diplom|education|biograph|i am\b"
        r"|i['’]m\b|professor|lecturer|department|dept\b|about me)"
    ),
}
_CONTEXT_LINES = {"contact": (4, 5), "career": (1, 3)}  # how far above and below such a line the short lines are kept


class Line(NamedTuple):
    """A line of a page, with its runs if it has looks."""

    text: str
    runs: tuple[Run, ...] = ()  # with offsets from the line's start


def find_homepage_in_html(file: bytes | Path, source: str | None) -> Iterator[Block]:
    """Yield the one block of a web page."""
    from ecrf.document.html import read_page

    yield _build_block(read_page(file, source=source), source)


def find_homepage_in_text(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    """Yield the one block of a plain text, which is taken to be one page."""
    kept = [Line(" ".join(words)) for words in islice(filter(None, map(str.split, lines)), MAX_HOMEPAGE_LINES)]
    if kept:
        yield join_lines(kept, choose_lines([line.text for line in kept]), source)


def _build_block(page: "Page", source: str | None) -> Block:
    """Build a page's block from the lines of its markup, followed by its printed lines.

    The address of a mailto: link that is not printed gets a line of its own, after the line that holds the link.
    """
    from ecrf.document.html.blocks import find_enclosing_links

    printed, anchors = page.lines(), find_enclosing_links(page)
    links = [page.nodes[anchor].href if anchor >= 0 else "" for anchor in anchors]
    all_lines = [(text, -1) for text in read_markup_lines(page)]  # (text, number among the printed lines or -1)
    hidden = _find_hidden_mailboxes(page, " ".join([text for text, _ in all_lines] + printed).lower(), links)
    for number, text in enumerate(printed):
        all_lines.append((text, number))
        if number in hidden:
            all_lines += [(format_markup_line("mailto", mailbox), -1) for mailbox in hidden[number]]
    numbers = choose_lines([text for text, _ in all_lines])
    lines = {}
    for index in numbers:
        text, number = all_lines[index]
        first, end = (bisect_left(page.fragments, n, key=attrgetter("line")) for n in (number, number + 1))
        runs, size = [], 0
        for fragment in page.fragments[first : min(end, first + _MAX_LINE_LENGTH)]:
            start = size + fragment.spaced
            size = start + len(fragment.text)
            runs.append(Run(start, size, fragment.look, link=links[fragment.node]))
        lines[index] = Line(text, tuple(runs) or (Run(0, len(text)),))
    return join_lines(lines, numbers, source)


def _find_hidden_mailboxes(page: "Page", text: str, links: Sequence[str]) -> dict[int, list[str]]:
    """Return, by line, the addresses of mailto: links that are neither in the text nor spelt out by their link."""
    spelt_out = {
        links[fragment.node] for fragment in page.fragments if "@" in links[fragment.node] and is_email(fragment.text)
    }
    # A link around an icon has no text, so links are placed by their node.
    line_at = {fragment.node: fragment.line for fragment in reversed(page.fragments)}
    line, hidden, seen = 0, dict[int, list[str]](), set[str]()
    for number, node in enumerate(page.nodes):
        if line_at.get(number, 0) > line:
            line = line_at[number]
        if node.href and len(seen) < _MAX_MAILBOXES and (mailbox := read_mailto(node.href)) and mailbox not in seen:
            seen.add(mailbox)
            if mailbox.lower() not in text and node.href not in spelt_out:
                hidden.setdefault(line, []).append(mailbox)
    return hidden


def choose_lines(lines: Sequence[str]) -> list[int]:
    """Return the numbers of the lines to keep.

    They are the top and the foot of the page, and the lines about contact or career with the short lines around them.
    """
    kept = set(range(max(len(lines) - _FOOT_LINES, 0), len(lines)))
    size, budgets = 0, dict(_BUDGETS)
    for number, line in enumerate(lines):
        if size < _TOP_LENGTH:
            kept.add(number)
        size += min(len(line), _TOP_LENGTH // 4) + 1
        folded = line[:_MAX_LINE_LENGTH].lower()
        for topic, pattern in _TOPICS.items():
            if budgets[topic] > 0 and pattern.search(folded):
                above, below = _CONTEXT_LINES[topic]
                for neighbour in range(max(number - above, 0), min(number + below + 1, len(lines))):
                    if neighbour not in kept and (neighbour == number or len(lines[neighbour]) < _SHORT_LINE_LENGTH):
                        kept.add(neighbour)
                        budgets[topic] -= len(lines[neighbour]) + 1
    return sorted(kept)


def join_lines(lines: Sequence[Line] | Mapping[int, Line], numbers: Iterable[int], source: str | None) -> Block:
    """Join the lines with these numbers into a block, shifting their runs to its offsets."""
    pieces: list[str] = []
    runs: list[Run] = []
    size, last = 0, None
    for number in numbers:
        text = lines[number].text[:_MAX_LINE_LENGTH]
        gap = "" if last is None else "\n" if number == last + 1 else "\n\n"
        size += len(gap)
        for run in lines[number].runs:
            if run.start < len(text):
                runs.append(Run(size + run.start, size + min(run.end, len(text)), *run[2:]))
        pieces += gap, text
        size, last = size + len(text), number
    return Block("".join(pieces), source, 1, tuple(runs))
