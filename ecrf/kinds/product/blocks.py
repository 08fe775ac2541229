"""Builds the one block of a shop's page: the lines of its markup, and then the printed lines that can matter.

A blank line stands where lines were left out. A price that is set in pieces, as with raised cents, is put together.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from pathlib import Path

import numpy as np

from ecrf.datatypes import Block, Run
from ecrf.document.html import Fragment, Page, read_page
from ecrf.document.html.structured import Item, read_items
from ecrf.kinds.product.hints import BITS, Hints, Surroundings, write_hints
from ecrf.kinds.product.lines import SCANNED_BELOW, choose_lines, find_heading
from ecrf.kinds.product.markup import read_data_attributes, read_statements

_LINE_LENGTH = 100  # characters, after which a printed line is cut at a space; twice as many with a price
_HEADING_LENGTH = 300
_WHOLE_PART = re.compile(r"(?<![\d.,])\d{1,6}(?:[ .,']\d{3}){0,2}([.,]?)\Z")
_CENTS = re.compile(r"([.,]?) ?(?:\d\d(?![\d.,]\d|\d| ?%)[^\d]{0,8})?")


def find_product_in_html(file: bytes | Path, source: str | None) -> Iterator[Block]:
    """Yield the one block of a web page."""
    yield build_block(read_page(file, source=source), source)


def find_product_in_text(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    """Yield the one block of a plain text, which is taken to be one page that starts with its heading."""
    texts = [" ".join(words) for words in islice(filter(None, map(str.split, lines)), SCANNED_BELOW)]
    if texts:
        yield Block("\n".join(texts[number][:_HEADING_LENGTH] for number in choose_lines(texts, 0).kept), source)


def build_block(page: Page, source: str | None = None, items: Sequence[Item] | None = None) -> Block:
    """Build a page's block. Its runs have the looks of the printed text, and their fonts hold its hints."""
    lines, fragments = page.lines(), page.fragments
    firsts = index_lines(page)
    statements = read_statements(page, read_items(page) if items is None else items, "\n".join(lines))
    heading = find_heading(page, lines, firsts, [value for _, key, value in statements if key in ("title", "name")])
    heading_node = fragments[firsts[heading + 1] - 1].node
    statements += read_data_attributes(page, heading_node)
    kept, priced = choose_lines(lines, heading)
    paths = {number: trace_path(page, fragments[firsts[number]].node) for number in priced}
    # Consecutive lines, such as an old price and a new one, are not the items of a list.
    copies = Counter(path for number, path in paths.items() if paths.get(number - 1) != path)
    surroundings = Surroundings(page, heading_node)

    text = "".join(f"[{origin}:{key}] {value}\n" for origin, key, value in statements)
    runs: list[Run] = []
    previous: Fragment | None = None
    for number in kept:
        room = _HEADING_LENGTH if number == heading else _LINE_LENGTH * (1 + (number in paths))
        for fragment in fragments[firsts[number] : firsts[number + 1]]:
            hints, link = surroundings.describe(fragment.node, number - heading, copies[paths.get(number, ())])
            piece = fragment.text if len(fragment.text) <= room else _cut(fragment.text, room)
            if piece:
                text += _choose_gap(text[-16:], previous, fragment, hints) if previous else "\n" * bool(text)
                runs.append(Run(len(text), len(text) + len(piece), fragment.look, None, write_hints(hints), link=link))
                text, previous = text + piece, fragment
            if (room := room - len(fragment.text)) <= 0:
                break
    return Block(text, source, 1, tuple(runs))


def _cut(text: str, length: int) -> str:
    """Cut a text at a space, so that no number is cut in two. One without spaces is cut only if it is not ASCII."""
    start = text[:length]
    return start.rpartition(" ")[0] if " " in start or start.isascii() else start.rstrip("0123456789.,")


def index_lines(page: Page) -> list[int]:
    """Return the index of each line's first fragment, and then the number of fragments."""
    numbers = np.fromiter(map(attrgetter("line"), page.fragments), np.int64)
    firsts: list[int] = np.searchsorted(numbers, np.arange(numbers[-1] + 2)).tolist()
    return firsts


def trace_path(page: Page, number: int) -> Sequence[str]:
    """Return the tags and first classes of a node and its nearest ancestors, which the items of one list share."""
    path: list[str] = []
    while number >= 0 and len(path) < 8:
        node = page.nodes[number]
        path += node.tag, node.classes.partition(" ")[0]
        number = node.parent
    return tuple(path)


def _choose_gap(tail: str, previous: Fragment, fragment: Fragment, hints: Hints) -> str:
    """Return what to put between two fragments. `tail` is the end of the text so far."""
    first, lines_down = fragment.text[0], fragment.line - previous.line
    if lines_down < 2 and (first.isdecimal() or first in ".,") and (cents := _CENTS.fullmatch(fragment.text)):
        is_set_apart = fragment.look.size < previous.look.size or hints.near & (BITS["price"] | BITS["raised"])
        if whole := _WHOLE_PART.search(tail):
            if bool(whole[1]) != bool(cents[1]) and (is_set_apart or not lines_down):
                return ""
            if is_set_apart and not whole[1]:
                return "," if "." in whole[0] else "."
    if lines_down:
        return "\n" if lines_down == 1 else "\n\n"
    if (
        first.isdecimal()
        and tail[-1].isdecimal()
        and not (hints.near & BITS["price"] and re.search(r"(?<![\d.,])\d{1,3}$", tail))
    ):
        return "\t"  # which no number holds
    return " " if fragment.spaced or (tail[-1].isalnum() and first.isalnum() and not first.islower()) else ""
