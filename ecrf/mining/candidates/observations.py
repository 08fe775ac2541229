"""Collects the candidates and cues of all of a product's pages, as the input of inference."""

from collections.abc import Sequence
from dataclasses import dataclass

from ecrf.mining.candidates.blocks import measure_boilerplate
from ecrf.mining.candidates.chains import Chains, build_chains, collect_word_usage
from ecrf.mining.candidates.cues import Cues, Floats, Ints
from ecrf.mining.candidates.lexicon import match_seeds
from ecrf.mining.candidates.outline import PageText
from ecrf.mining.candidates.pairs import Pairs
from ecrf.mining.candidates.prepared import PreparedPage
from ecrf.mining.candidates.sources import (
    TemplateIndex,
    group_alike,
    is_same_feed,
    merge_groupings,
)
from ecrf.mining.candidates.words import terms
from ecrf.mining.shops import Shops


@dataclass(frozen=True)
class PageView:
    """The observations of one page."""

    outline: PageText
    pairs: Pairs
    blocks: Ints  # [pieces] the block of each
    block_cues: Cues
    boilerplate: Floats  # [pieces] from 0 to 1: how completely its block recurs on the background pages
    template: int  # equal for pages with the same template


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


def observe(pages: Sequence[PreparedPage], seeds: tuple[str, ...], shops: Shops) -> Observations:
    """Compute the cues that need the seeds, the product's other pages or the rest of the crawl."""
    index, views = TemplateIndex(), []
    for page in pages:
        fixed = shops.fixed.get(shops.index.find(page.summary.sketch), {})
        boilerplate = measure_boilerplate(page.outline, page.blocks, fixed)
        template = index.add(page.summary.sketch)
        views.append(PageView(page.outline, page.pairs, page.blocks, page.block_cues, boilerplate, template))
    templates, likely_pairs = [view.template for view in views], [page.summary.pairs for page in pages]
    feeds = group_alike([set(page_pairs) for page_pairs in likely_pairs], is_same_feed)
    lines = [line._replace(page=number) for number, page in enumerate(pages) for line in page.lines]
    usage = collect_word_usage(lines, dict.fromkeys(pair for page_pairs in likely_pairs for pair in page_pairs))
    seed_matches = match_seeds((term for view in views for name in view.pairs.names for term in terms(name)), seeds)
    return Observations(
        views, merge_groupings(templates, feeds), build_chains(lines, usage, seeds), seeds, seed_matches
    )
