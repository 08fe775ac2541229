"""Collects the candidates and cues of all of a product's pages, as the input of inference."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ecrf.mining.candidates.chains import Chains, build_chains, collect_word_usage
from ecrf.mining.candidates.cues import Cues, Floats, Ints
from ecrf.mining.candidates.lexicon import match_seeds
from ecrf.mining.candidates.outline import PageText
from ecrf.mining.candidates.pairs import Pairs
from ecrf.mining.candidates.prepared import PreparedPage
from ecrf.mining.candidates.sources import TemplateIndex, group_alike, is_same_feed, merge_groupings
from ecrf.mining.candidates.words import hash_text, terms
from ecrf.mining.shops import Shops


@dataclass(frozen=True)
class PageView:
    """The observations of one page."""

    outline: PageText
    pairs: Pairs
    blocks: Ints  # [pieces] the block of each
    block_cues: Cues
    pair_cues: Cues  # from the page alone, and from the crawl
    layout_counts: Floats  # [2, pairs, 2] for both layouts of each, the true pairs and all pairs of other products
    template: int  # equal for pages with the same template


@dataclass(frozen=True)
class Observations:
    """The observations of all of a product's pages."""

    pages: list[PageView]
    source_groups: list[int]  # [pages] equal for pages that share a template or a data feed
    chains: Chains
    fixed_lines: Floats  # [lines] how surely the shop prints it for every product
    seeds: tuple[str, ...]
    seed_matches: dict[str, str]  # each word of a candidate's name that matches a seed, with that seed

    def has_seed(self, text: str) -> bool:
        """Return whether the text has one of the words in `seed_matches`."""
        return not self.seed_matches.keys().isdisjoint(terms(text))


def observe(pages: Sequence[PreparedPage], seeds: tuple[str, ...], shops: Shops) -> Observations:
    """Compute the cues that need the seeds, the product's other pages or the rest of the crawl."""
    seed_matches = match_seeds((term for page in pages for name in page.pairs.names for term in terms(name)), seeds)
    index, views, fixed_lines = TemplateIndex(), [], []
    for page in pages:
        template = shops.find_template(page.summary.sketch)
        seeded = np.array([not seed_matches.keys().isdisjoint(terms(name)) for name in page.pairs.names], bool)
        cues = page.pair_cues | shops.compute_cues(template, page.rows, seeded)
        counts, number = template.count_layouts(page.rows), index.add(page.summary.sketch)
        views.append(PageView(page.outline, page.pairs, page.blocks, page.block_cues, cues, counts, number))
        fixed_lines += [template.fixed.get(hash_text(line.text), 0) for line in page.lines]
    likely_pairs = [page.summary.pairs for page in pages]
    feeds = group_alike([set(page_pairs) for page_pairs in likely_pairs], is_same_feed)
    source_groups = merge_groupings([view.template for view in views], feeds)
    lines = [line._replace(page=number) for number, page in enumerate(pages) for line in page.lines]
    usage = collect_word_usage(lines, dict.fromkeys(pair for page_pairs in likely_pairs for pair in page_pairs))
    chains = build_chains(lines, usage, seeds, shops.words)
    return Observations(views, source_groups, chains, np.array(fixed_lines, float), seeds, seed_matches)
