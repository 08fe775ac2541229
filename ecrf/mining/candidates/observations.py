"""Collects the candidates and cues of all of a product's pages, as the input of inference."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ecrf.document.html import Page
from ecrf.mining.candidates.blocks import compute_block_cues, find_blocks, measure_boilerplate
from ecrf.mining.candidates.chains import Chains, build_chains, collect_word_usage, find_lines
from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights
from ecrf.mining.candidates.lexicon import match_seeds
from ecrf.mining.candidates.outline import Outline, build_outline
from ecrf.mining.candidates.pairs import Pairs, find_pairs
from ecrf.mining.candidates.sources import (
    group_alike,
    is_same_feed,
    is_same_template,
    merge_groupings,
    template_signature,
)
from ecrf.mining.candidates.words import terms


@dataclass(frozen=True)
class PageView:
    """The observations of one page."""

    outline: Outline
    pairs: Pairs
    blocks: Ints  # [pieces] the block of each
    block_cues: Cues
    boilerplate: Floats  # [pieces] from 0 to 1: how completely its block recurs on the background pages
    template: int  # the first page with the same template


@dataclass(frozen=True)
class Observations:
    """The observations of all of a product's pages."""

    pages: list[PageView]
    source_groups: list[int]  # [pages] equal for pages that share a template or a data feed
    chains: Chains
    seeds: tuple[str, ...]
    seed_matches: dict[str, str]  # each word of a candidate's name that matches a seed, with that seed

    def has_seed(self, text: str) -> bool:
        """Return whether the text has one of the words in `seed_matches`."""
        return not self.seed_matches.keys().isdisjoint(terms(text))


def observe(
    pages: Sequence[Page], seeds: tuple[str, ...], background: Sequence[Page], weights: Weights
) -> Observations:
    """Find the candidates on a product's pages, and compute their cues.

    `background` holds pages of other products. `weights` serves only to pick the pairs that are likely from their own
    cues. Those reveal shared data feeds, and show which words the pages use as names and which as values.
    """
    path_numbers: dict[tuple[int, str], int] = {}
    outlines = [build_outline(page, path_numbers) for page in pages]
    background_outlines = [build_outline(page, path_numbers) for page in background]
    background_texts = [
        (template_signature(outline), {piece.text for piece in outline.pieces}) for outline in background_outlines
    ]
    signatures = [template_signature(outline) for outline in outlines]
    templates = group_alike(signatures, is_same_template)
    layout_numbers: defaultdict[int, dict[object, int]] = defaultdict(dict)  # for each template
    views, likely_pairs = [], []
    for outline, signature, template in zip(outlines, signatures, templates, strict=True):
        pairs, blocks = find_pairs(outline, layout_numbers[template]), find_blocks(outline)
        shop_texts = [texts for other, texts in background_texts if is_same_template(signature, other)]
        boilerplate = measure_boilerplate(outline, blocks, shop_texts)
        views.append(PageView(outline, pairs, blocks, compute_block_cues(outline, blocks), boilerplate, template))
        likely = np.flatnonzero(pairs.cues.score(weights) > 0)
        likely_pairs.append([(pairs.names[index], pairs.values[index]) for index in likely])
    feeds = group_alike([set(page_pairs) for page_pairs in likely_pairs], is_same_feed)
    lines = [line for page, outline in enumerate(outlines) for line in find_lines(outline, page)]
    usage = collect_word_usage(lines, dict.fromkeys(pair for page_pairs in likely_pairs for pair in page_pairs))
    seed_matches = match_seeds((term for view in views for name in view.pairs.names for term in terms(name)), seeds)
    return Observations(
        views, merge_groupings(templates, feeds), build_chains(lines, usage, seeds), seeds, seed_matches
    )
