"""All that is observed of a product's pages, before any inference."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ecrf.document.html import Page
from ecrf.mining.candidates.blocks import block_cues, find_blocks
from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights
from ecrf.mining.candidates.lexicon import near_seeds
from ecrf.mining.candidates.outline import Outline, outline_of
from ecrf.mining.candidates.pairs import Pairs, find_pairs
from ecrf.mining.candidates.phrases import Chains, chains_of, find_lines, usage_of
from ecrf.mining.candidates.sources import grouped, merged, same_feed, same_template, template_of
from ecrf.mining.candidates.words import terms


@dataclass(frozen=True)
class PageView:
    outline: Outline
    pairs: Pairs
    blocks: Ints  # of each piece
    block_cues: Cues
    template: int

    @property
    def boilerplate(self) -> Floats:
        """For each piece, from 0 to 1: how wholly its block stands on the shop's other pages. One row shows nothing."""
        sizes = np.bincount(self.blocks)[self.blocks]
        return np.asarray(self.block_cues["block.template"][self.blocks] / sizes * (sizes > 2))


@dataclass(frozen=True)
class Observations:
    pages: list[PageView]
    voices: list[int]  # of each page
    chains: Chains
    seeds: tuple[str, ...]
    near: dict[str, str]  # the words of candidate names that are near a seed


def observe(
    pages: Sequence[Page], seeds: tuple[str, ...], background: Sequence[Page], weights: Weights
) -> Observations:
    paths: dict[tuple[int, str], int] = {}
    outlines = [outline_of(page, paths) for page in pages]
    others = [outline_of(page, paths) for page in background]
    known = [(template_of(other), {piece.text for piece in other.pieces}) for other in others]
    shapes = [template_of(outline) for outline in outlines]
    templates = grouped(shapes, same_template)
    layouts: defaultdict[int, dict[object, int]] = defaultdict(dict)
    views, likely = [], []
    for outline, shape, template in zip(outlines, shapes, templates, strict=True):
        pairs, blocks = find_pairs(outline, layouts[template]), find_blocks(outline)
        texts = [text for other, text in known if same_template(shape, other)]
        views.append(PageView(outline, pairs, blocks, block_cues(outline, blocks, texts), template))
        likely.append([(pairs.names[at], pairs.values[at]) for at in np.flatnonzero(pairs.cues.scores(weights) > 0)])
    voices = merged(templates, grouped([set(found) for found in likely], same_feed))
    lines = [line for number, outline in enumerate(outlines) for line in find_lines(outline, number)]
    usage = usage_of(lines, dict.fromkeys(pair for found in likely for pair in found))
    near = near_seeds((term for view in views for name in view.pairs.names for term in terms(name)), seeds)
    return Observations(views, voices, chains_of(lines, usage, seeds), seeds, near)
