"""The lines of a page that may describe its owner, joined into one block.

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
from ecrf.kinds.homepage.markup import captioned, mailbox_of, markup_lines
from ecrf.kinds.homepage.words import is_email
from ecrf.limits import MAX_HOMEPAGE_LINES

if TYPE_CHECKING:
    from ecrf.document.html import Page

_TOP = 1500  # characters at the top of a page, all of which are kept
_FOOT = 5  # lines
_LONGEST_LINE = 2500
_SHORT_LINE = 90
_MOST = {"contact": 4000, "career": 4500}  # characters below the top, for each reason to keep a line
_MOST_MAILBOXES = 50
_REASONS = {
    "contact": re.compile(
        r"@|\b(?:e-?mail|mailto|phone|telephone|tel|fax|office|address|contact|room|secretary|administrative|dot)\b"
        r"|\d{3}[-. )]{1,2}\d{3}[-. ]\d{4}|\+\d\d|[\[({]at[\])}]|, [a-z]{2},? \d{5}|\bassistant:"
    ),
    "career": re.compile(
        r"\b(?:ph\.? ?d|[bm]\.?sc?\b|[bm]\.a\b|bachelor|master'?s?\b|degree|doctora|diplom|education|biograph|i am\b"
        r"|i['’]m\b|professor|lecturer|department|dept\b|about me)"
    ),
}
_AROUND = {"contact": (4, 5), "career": (1, 3)}  # short lines above and below


class Line(NamedTuple):
    text: str
    runs: tuple[Run, ...] = ()  # counted from the line's start


def homepage_of_html(file: bytes | Path, source: str | None) -> Iterator[Block]:
    from ecrf.document.html import read_page

    yield block_of_page(read_page(file, source=source), source)


def homepage_of_text(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    """A text is one page."""
    kept = [Line(" ".join(words)) for words in islice(filter(None, map(str.split, lines)), MAX_HOMEPAGE_LINES)]
    if kept:
        yield joined(kept, chosen([line.text for line in kept]), source)


def block_of_page(page: "Page", source: str | None) -> Block:
    """The markup's lines come first, but the address of a mailto: link follows the line that hides it."""
    from ecrf.document.html.blocks import ancestors_that_link

    printed, anchors = page.lines(), ancestors_that_link(page)
    links = [page.nodes[anchor].href if anchor >= 0 else "" for anchor in anchors]
    placed = [(text, -1) for text in markup_lines(page)]  # each with its number among the printed lines
    hidden = _hidden_mailboxes(page, " ".join([text for text, _ in placed] + printed).lower(), links)
    for number, text in enumerate(printed):
        placed.append((text, number))
        if number in hidden:
            placed += [(captioned("mailto", mailbox), -1) for mailbox in hidden[number]]
    numbers = chosen([text for text, _ in placed])
    lines = {}
    for at in numbers:
        text, number = placed[at]
        first, end = (bisect_left(page.fragments, n, key=attrgetter("line")) for n in (number, number + 1))
        runs, size = [], 0
        for fragment in page.fragments[first : min(end, first + _LONGEST_LINE)]:
            start = size + fragment.spaced
            size = start + len(fragment.text)
            runs.append(Run(start, size, fragment.look, link=links[fragment.node]))
        lines[at] = Line(text, tuple(runs) or (Run(0, len(text)),))
    return joined(lines, numbers, source)


def _hidden_mailboxes(page: "Page", text: str, links: Sequence[str]) -> dict[int, list[str]]:
    """For each line, the addresses of its mailto: links that are neither in the text nor spelt out by their link."""
    spelt = {links[one.node] for one in page.fragments if "@" in links[one.node] and is_email(one.text)}
    # A link around an icon has no text, so links are placed by their node.
    line_at = {fragment.node: fragment.line for fragment in reversed(page.fragments)}
    line, hidden, seen = 0, dict[int, list[str]](), set[str]()
    for number, node in enumerate(page.nodes):
        if line_at.get(number, 0) > line:
            line = line_at[number]
        if node.href and len(seen) < _MOST_MAILBOXES and (mailbox := mailbox_of(node.href)) and mailbox not in seen:
            seen.add(mailbox)
            if mailbox.lower() not in text and node.href not in spelt:
                hidden.setdefault(line, []).append(mailbox)
    return hidden


def chosen(lines: Sequence[str]) -> list[int]:
    """The top and the foot, and lines that speak of contact or career with the short ones around them."""
    kept = set(range(max(len(lines) - _FOOT, 0), len(lines)))
    size, left = 0, dict(_MOST)
    for number, line in enumerate(lines):
        if size < _TOP:
            kept.add(number)
        size += min(len(line), _TOP // 4) + 1
        folded = line[:_LONGEST_LINE].lower()
        for reason, pattern in _REASONS.items():
            if left[reason] > 0 and pattern.search(folded):
                above, below = _AROUND[reason]
                for near in range(max(number - above, 0), min(number + below + 1, len(lines))):
                    if near not in kept and (near == number or len(lines[near]) < _SHORT_LINE):
                        kept.add(near)
                        left[reason] -= len(lines[near]) + 1
    return sorted(kept)


def joined(lines: Sequence[Line] | Mapping[int, Line], numbers: Iterable[int], source: str | None) -> Block:
    pieces: list[str] = []
    runs: list[Run] = []
    size, last = 0, None
    for number in numbers:
        text = lines[number].text[:_LONGEST_LINE]
        gap = "" if last is None else "\n" if number == last + 1 else "\n\n"
        size += len(gap)
        for run in lines[number].runs:
            if run.start < len(text):
                runs.append(Run(size + run.start, size + min(run.end, len(text)), *run[2:]))
        pieces += gap, text
        size, last = size + len(text), number
    return Block("".join(pieces), source, 1, tuple(runs))
