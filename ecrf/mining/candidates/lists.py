"""Finds a page's title, subtitle and bullets, and computes the cues for each list of bullets describing the product."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ecrf.mining.candidates.cues import Cues, Ints, number_keys
from ecrf.mining.candidates.elements import ASIDE, CHROME, CONTROL, LINK, SHEET, SUMMARY
from ecrf.mining.candidates.outline import Outline
from ecrf.mining.candidates.words import has_measure, has_price, has_trade_word, terms

_MAX_LINE_WORDS = 45
_WORD = re.compile(r"[^\W\d_]{3}")


class Line(NamedTuple):
    """A line of running text that may state features."""

    page: int
    role: str  # "title", "subtitle" or "bullet"
    text: str
    pieces: range
    list_start: int  # the first piece of a bullet's list, or -1
    list_belief: float = 1.0  # the probability, from the page alone, that a bullet's list describes the product


def find_lines(outline: Outline) -> Iterator[Line]:
    """Yield the title, the subtitle and the bullets of a page, which gets the number 0."""
    pieces, nodes, title = outline.pieces, outline.page.nodes, outline.title_pieces
    if outline.title:
        yield Line(0, "title", outline.title, title, -1)
    last_bullet_end, list_start = -9, 0
    for text, span in outline.lines:
        piece = pieces[span.start]
        if piece.marks & (LINK | CHROME | CONTROL) or span.start < title.stop or pieces[span[-1]].colon:
            continue
        if piece.bullet:
            text = text[text.find(piece.text) :]
        if len(text) > 400 or text.count(" ") >= _MAX_LINE_WORDS or text == outline.title:
            continue
        node = nodes[piece.node]
        tags = node.tag, nodes[node.parent].tag, nodes[nodes[node.parent].parent].tag
        # A line counts as a bullet if it has a bullet sign, or fills a list item or a cell that follows a picture.
        is_item = "li" in tags or (tags[0] == "td" and piece.node > 1 and nodes[piece.node - 1].tag == "img")
        if is_item:
            depth = outline.depths[piece.node] - (tags.index("li") if "li" in tags else 1)
            is_item = all(index < 0 or outline.rows[index].depth < depth for index in (span.start - 1, span[-1]))
        if piece.bullet or is_item:
            list_start = list_start if span.start == last_bullet_end else span.start
            last_bullet_end = span.stop
            yield Line(0, "bullet", text, span, list_start)
        elif title and span.start == title.stop and text.count(" ") > 2 and len(span) == 1:
            yield Line(0, "subtitle", text, span, -1)


def group_lists(lines: Sequence[Line]) -> list[list[Line]]:
    """Return the bullets of each list."""
    return [list(items) for start, items in groupby(lines, lambda line: line.list_start) if start >= 0]


def compute_list_cues(outline: Outline, lists: list[list[Line]], rows: Ints, description: str) -> Cues:
    """Compute the cues for each list describing the product.

    `rows` has the pieces that name likely pairs, in order, and `description` is what the page's head and markup say.
    """
    pieces, title = outline.pieces, outline.title_pieces
    texts = [line.text for items in lists for line in items]
    numbers = number_keys([line.list_start for items in lists for line in items])
    sizes = np.bincount(numbers, minlength=len(lists))

    def share(values: Sequence[object]) -> np.ndarray:
        return np.asarray(np.bincount(numbers, np.array(values, float), len(lists)) / sizes)

    starts = np.array([items[0].list_start for items in lists], np.int64)
    marks = np.array([pieces[start].marks for start in starts.tolist()], np.int64)
    words = [{term for term in terms(text) if len(term) > 3} for text in texts]
    title_words, described = set(terms(outline.title)), set(terms(description))
    copies = Counter(texts)
    worded = share([bool(_WORD.search(text)) and len(text) > 7 for text in texts])
    trade = share([has_trade_word(text) or has_price(text) for text in texts])
    bounds = np.r_[-1000, rows, len(pieces) + 1000]
    following = np.searchsorted(bounds, starts)
    row_distances = np.minimum(bounds[following] - starts - sizes, starts - bounds[following - 1]).clip(0, 100)
    is_plain = (worded > 0.6) & (trade < 0.2) & (sizes > 1) & (marks & ASIDE == 0)
    return Cues.from_columns(
        "list",
        len(lists),
        bias=1,
        items=np.log(np.minimum(sizes, 8)),
        lone=sizes == 1,
        worded=worded,
        choices=worded < 0.35,  # such as the sizes on offer
        measures=share([has_measure(text) for text in texts]) ** 0.5,
        title_words=share([not title_words.isdisjoint(each) for each in words]) ** 0.5,
        described=share([len(each & described) > 0.7 * len(each) > 0 for each in words]) ** 0.5,
        sentences_alone=share([text[-1] == "." and not has_measure(text) for text in texts]) * (len(rows) == 0),
        trade=trade**0.5,
        trade_heading=[has_trade_word(outline.find_heading(start)) for start in starts.tolist()],
        links=share([any(pieces[i].marks & LINK for i in line.pieces) for items in lists for line in items]),
        copied=share([copies[text] > 2 for text in texts]),
        summary=marks & SUMMARY > 0,
        sheet=marks & SHEET > 0,
        aside=marks & ASIDE > 0,
        hidden=[pieces[start].look.hidden for start in starts.tolist()],
        first=is_plain & (np.cumsum(is_plain) == 1),
        far=np.log1p((starts - title.stop) / 30),
        by_rows=1 - np.log1p(row_distances) / np.log(101),
    )
