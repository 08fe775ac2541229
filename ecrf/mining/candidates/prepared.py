"""Does the work on a page that needs no other page and no seeds, so that the parsed page can be let go."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ecrf.datatypes import Look
from ecrf.document.html import Page
from ecrf.document.html.structured import Item
from ecrf.limits import MAX_MINED_FRAGMENTS
from ecrf.mining.candidates.blocks import compute_block_cues, find_blocks
from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights, logistic, prior_weights
from ecrf.mining.candidates.elements import MARKUP
from ecrf.mining.candidates.lists import Line, compute_list_cues, group_lists
from ecrf.mining.candidates.markup import PrintedPairs, find_own_product, read_properties
from ecrf.mining.candidates.outline import Outline, PageText, Piece, build_outline
from ecrf.mining.candidates.pair_cues import compute_markup_cues, compute_pair_cues
from ecrf.mining.candidates.pairs import Pair, Pairs, find_pairs
from ecrf.mining.candidates.sources import sketch_template
from ecrf.mining.candidates.summary import PageSummary, describe_rows, summarise
from ecrf.mining.candidates.tables import find_tidy_lines, tidy_pairs

_MIN_PAIR_SCORE = -7.0  # no seed, layout or other page can make up for a lower one
_MIN_PRINTED_SCORE = -4.0  # of a pair that may be the printed form of a property
_MIN_LIST_BELIEF = 0.03
_MAX_DESCRIPTION_CHARACTERS = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class PreparedPage:
    """A page's candidates and their cues. It can be pickled."""

    source: str
    fragment_count: int
    outline: PageText  # its last pieces are the names and values that only the markup has
    pairs: Pairs
    pair_cues: Cues
    rows: NDArray[np.void]  # [pairs] as `describe_rows` gives them
    lines: list[Line]
    blocks: Ints  # [pieces] the block of each
    block_cues: Cues
    summary: PageSummary

    @property
    def title(self) -> str:
        """The product's title, or "" if the page has none."""
        return self.outline.title


def prepare_page(page: Page, weights: Weights | None = None, items: Sequence[Item] | None = None) -> PreparedPage:
    """Find a page's candidates, and compute their cues.

    `weights`, by default the shipped ones, serve to drop hopeless candidates. `items` saves reading the markup again.
    """
    weights, fragment_count = weights or prior_weights(), len(page.fragments)
    if fragment_count > MAX_MINED_FRAGMENTS:  # mining will refuse it, so no time is spent on its text
        page = replace(page, fragments=page.fragments[:1])
    outline = build_outline(page)
    product = find_own_product(outline, items)
    pairs, dropped, apart = tidy_pairs(outline, find_pairs(outline))
    cues = compute_pair_cues(outline, pairs, apart)
    kept = np.flatnonzero(cues.score(weights) > _MIN_PAIR_SCORE)
    pairs, cues = pairs.select(kept), Cues(cues.names, cues.values[kept])

    lines = find_tidy_lines(outline, dropped)
    lists = group_lists(lines)
    list_cues = describe_lists(outline, product, lists, pairs, cues.score(weights))
    lines = [line for line in lines if line.role != "bullet"]
    for bullets, belief in zip(lists, logistic(list_cues.score(weights)).tolist(), strict=True):
        lines += [line._replace(list_belief=belief) for line in bullets] if belief > _MIN_LIST_BELIEF else []

    pieces, blocks = list(outline.pieces), find_blocks(outline)
    if properties := _mark_printed_properties(read_properties(product), pairs, cues, weights):
        pairs = _append_properties(properties, pairs, pieces)
        cues = Cues.stack([cues, compute_markup_cues(cues.names, properties)])
        blocks = np.r_[blocks, np.full(2 * len(properties), blocks.max(initial=-1) + 1)]
    text = PageText(pieces=pieces, title=outline.title, title_pieces=outline.title_pieces)
    rows = describe_rows(text, pairs, cues.score(weights))
    return PreparedPage(
        source=page.source,
        fragment_count=fragment_count,
        outline=text,
        pairs=pairs,
        pair_cues=cues,
        rows=rows,
        lines=lines,
        blocks=blocks,
        block_cues=compute_block_cues(text, blocks),
        summary=summarise(sketch_template(outline), outline.title, pairs, rows, lines),
    )


def describe_lists(
    outline: Outline, product: Item | None, lists: list[list[Line]], pairs: Pairs, scores: Floats
) -> Cues:
    """Compute the cues of the lists, given the product's markup and the scores of the pairs."""
    texts = [content for name, content in outline.page.meta if name in ("description", "og:description")]
    texts = sorted([*texts, product.text("description") if product else ""], key=len) if lists else [""]
    rows = np.array([pair.name for pair in pairs.pairs], np.int64)[scores > 0]
    return compute_list_cues(outline, lists, rows, texts[-1][:_MAX_DESCRIPTION_CHARACTERS])


def _mark_printed_properties(
    properties: list[tuple[str, str]], pairs: Pairs, cues: Cues, weights: Weights
) -> list[tuple[str, str]]:
    """Set the cue of each pair that prints one of the properties, and return the properties that none prints."""
    if not properties:
        return []
    scores = cues.score(weights)
    order = [index for index in np.argsort(-scores, kind="stable").tolist() if scores[index] > _MIN_PRINTED_SCORE]
    printed = PrintedPairs((index, pairs.names[index], pairs.values[index]) for index in order)
    found = printed.find_all(properties)
    cues["pairing.markup"][[index for index in found if index >= 0]] = 1
    return [row for row, index in zip(properties, found, strict=True) if index < 0]


def _append_properties(properties: list[tuple[str, str]], pairs: Pairs, pieces: list[Piece]) -> Pairs:
    """Append a hidden line for each property to `pieces`, and return the pairs with one more for each."""
    added = []
    for line, (name, value) in enumerate(properties, pieces[-1].line + 1 if pieces else 0):
        added.append(Pair(len(pieces), len(pieces) + 1, len(pieces) + 2, "markup"))
        pieces += [Piece(text, 0, line, Look(hidden=True), MARKUP, False, False) for text in (name, value)]
    names, values = zip(*properties, strict=True)
    layouts = np.hstack([pairs.layouts, np.repeat([[0], [1]], len(added), axis=1)])
    return Pairs(pairs.pairs + added, [*pairs.names, *names], [*pairs.values, *values], layouts)
