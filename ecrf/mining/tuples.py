"""The part of the graph that finds named tuples: token chains, mentions, blocks and the links between pages."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ecrf.crf.graph.solver import offsets, spread
from ecrf.mining.candidates.cues import Cues, Ints, numbered
from ecrf.mining.candidates.observations import Observations
from ecrf.mining.candidates.words import stems, terms
from ecrf.mining.graph import FEATURE, NEVER, NORMAL, VALUE, Network

# What a label costs a piece, and a mention pays back: no piece is a name or a value but as part of a tuple.
_UNCLAIMED = 7.0
_MAX_TOKENS = 12  # of one piece; the rest of a long value follows its start


@dataclass(frozen=True)
class Named:
    """Arrays over the candidate pairs of all pages."""

    mentions: Ints  # variables
    pages: Ints
    numbers: Ints  # within the page
    layouts: Ints  # [2, candidates] places in `free`
    free: Ints  # the layouts' weights
    heads: Ints  # the variable of each piece's first token; pages start at `first_pieces`
    first_pieces: Ints
    tokens: Ints


def add_named(network: Network, seen: Observations) -> Named:
    graph, views = network.graph, seen.pages
    first_pieces = offsets(np.array([len(view.outline.pieces) for view in views]))
    counts = np.array([len(view.pairs.pairs) for view in views])
    pages = np.repeat(np.arange(len(views)), counts)
    spans = np.array([pair[:3] for view in views for pair in view.pairs.pairs], np.int64).reshape(-1, 3)
    names, starts, ends = (spans + first_pieces[pages, None]).T
    values = spread(starts, ends - starts)
    heads, tokens = _add_tokens(network, seen, names, values)

    mentions = network.add_choices(Cues.stacked([view.pairs.cues for view in views]))
    for owners, pieces, label in ((mentions, names, FEATURE), (mentions, starts, VALUE)):
        cells = {(1, other): NEVER for other in (NORMAL, FEATURE, VALUE)} | {(1, label): _UNCLAIMED}
        network.join(owners, heads[pieces], (2, 3), cells)
    later = heads[spread(starts + 1, ends - starts - 1)]  # the rest of a value names nothing
    network.join(np.repeat(mentions, ends - starts - 1), later, (2, 3), {(1, FEATURE): NEVER})

    first_blocks = offsets(np.array([len(view.block_cues.values) for view in views]))
    blocks = network.add_choices(Cues.stacked([view.block_cues for view in views]))
    holders = np.concatenate([view.blocks + first for view, first in zip(views, first_blocks, strict=False)])
    network.join(blocks[holders[names]], mentions, (2, 2), {(1, 1): "block.member", (0, 1): "block.stray"})
    shared = np.concatenate([view.boilerplate for view in views])[names]
    network.observe(mentions, 1, Cues.of("block", len(mentions), boilerplate=shared))
    _link_pages(network, seen, mentions)

    templates = np.array([view.template for view in views])[pages]
    keys = np.hstack([view.pairs.layouts for view in views]) * len(views) + templates
    layouts = numbered(keys.ravel().tolist()).reshape(2, -1)
    free = graph.add_weights(np.zeros(layouts.max(initial=-1) + 1))
    graph.add_unary(mentions, 1, free[layouts])
    return Named(mentions, pages, spread(counts * 0, counts), layouts, free, heads, first_pieces, tokens)


def _add_tokens(network: Network, seen: Observations, names: Ints, values: Ints) -> tuple[Ints, Ints]:
    """A chain for each piece of a candidate. Returns the first token of every piece, and all tokens."""
    texts = [piece.text for view in seen.pages for piece in view.outline.pieces]
    used = np.union1d(names, values)
    sizes = np.array([min(texts[at].count(" ") + 1, _MAX_TOKENS) for at in used.tolist()], np.int64)
    tokens, firsts = network.graph.add_variables(int(sizes.sum()), 3), offsets(sizes)[:-1]
    heads = np.full(len(texts), -1)
    heads[used] = tokens[firsts]
    later = np.delete(tokens, firsts)
    network.join(later - 1, later, (3, 3), {(a, b): NEVER for a in range(3) for b in range(3) if a != b})
    network.graph.add_unary(tokens[firsts, None], [FEATURE, VALUE], network.fixed, -_UNCLAIMED)
    seeded = []
    for at in np.unique(names).tolist():
        if not seen.near.keys().isdisjoint(terms(texts[at])):
            words = texts[at].split(" ")[:_MAX_TOKENS]
            hits = (place for place, word in enumerate(words) if not seen.near.keys().isdisjoint(terms(word)))
            seeded.append(heads[at] + next(hits, 0))
    network.graph.add_unary(np.array(seeded, np.int64), FEATURE, network.index["token.seed"])
    return heads, tokens


def _link_pages(network: Network, seen: Observations, mentions: Ints) -> None:
    """Join like candidates of different voices in a row, so that the links grow no faster than the pages."""
    by_key: defaultdict[tuple[str, object], defaultdict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    variables = iter(mentions.tolist())
    for view, voice in zip(seen.pages, seen.voices, strict=True):
        for name, value, variable in zip(view.pairs.names, view.pairs.values, variables, strict=False):
            by_key["link.name", stems(name)][voice].append(variable)
            if len(value) < 40 and len(words := stems(value)) > 1 and words[0][0].isdigit():
                by_key["link.value", words][voice].append(variable)
    links: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for (weight, _), voices in by_key.items():
        for one, other in pairwise(voices.values()):
            links[weight] += zip(one, other, strict=False)
    for weight, both in links.items():
        first, second = np.array(both).T
        network.join(first, second, (2, 2), {(1, 1): weight})
