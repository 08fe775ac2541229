"""Adds the part of the graph that decides which pairs of a printed name and value are tuples.

Each pair has a binary variable. It is linked to the tokens of its name and value, so that overlapping pairs compete;
to its block; and to pairs with the same name in other source groups.
"""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from ecrf.crf.graph.solver import concatenate_ranges
from ecrf.crf.sequences import offsets_of
from ecrf.mining.candidates.cues import Cues, Ints, number_keys
from ecrf.mining.candidates.observations import Observations
from ecrf.mining.candidates.words import stems
from ecrf.mining.graph import FEATURE, FORBIDDEN, NORMAL, VALUE, MiningGraph, PairVariables

# Labelling a piece FEATURE or VALUE costs this much, and a true pair pays it back. So a piece has such a label only as
# part of a tuple.
_LABEL_COST = 7.0
_MAX_TOKENS = 12  # of one piece; further words get no variable


def add_pairs(graph: MiningGraph, observations: Observations) -> PairVariables:
    """Add the variables and factors of the pairs, their tokens and their blocks, and a zero weight for each layout."""
    views = observations.pages
    page_starts = offsets_of(np.array([len(view.outline.pieces) for view in views]))
    counts = np.array([len(view.pairs.pairs) for view in views])
    pages = np.repeat(np.arange(len(views)), counts)
    spans = np.array([pair[:3] for view in views for pair in view.pairs.pairs], np.int64).reshape(-1, 3)
    names, starts, ends = (spans + page_starts[pages, None]).T  # pieces, numbered through all pages
    first_tokens = _add_tokens(graph, observations, names, concatenate_ranges(starts, ends - starts))

    variables = graph.add_binary_variables(Cues.stack([view.pair_cues for view in views]))
    for pieces, label in ((names, FEATURE), (starts, VALUE)):
        cells = {(1, other): FORBIDDEN for other in (NORMAL, FEATURE, VALUE)} | {(1, label): _LABEL_COST}
        graph.link(variables, first_tokens[pieces], (2, 3), cells)
    # The later pieces of a true pair's value cannot be the name of another.
    later_tokens = first_tokens[concatenate_ranges(starts + 1, ends - starts - 1)]
    graph.link(np.repeat(variables, ends - starts - 1), later_tokens, (2, 3), {(1, FEATURE): FORBIDDEN})

    block_starts = offsets_of(np.array([len(view.block_cues.values) for view in views]))
    blocks = graph.add_binary_variables(Cues.stack([view.block_cues for view in views]))
    piece_blocks = np.concatenate([view.blocks + start for view, start in zip(views, block_starts, strict=False)])
    graph.link(blocks[piece_blocks[names]], variables, (2, 2), {(1, 1): "block.member", (0, 1): "block.stray"})
    _link_pages(graph, observations, variables)

    templates = np.array([view.template for view in views])[pages]
    layout_keys = np.hstack([view.pairs.layouts for view in views]) * len(views) + templates
    layouts = number_keys(layout_keys.ravel().tolist()).reshape(2, -1)
    layout_weights = graph.factors.add_weights(np.zeros(layouts.max(initial=-1) + 1))
    graph.factors.add_unary(variables, 1, layout_weights[layouts])
    layout_counts = np.zeros((len(layout_weights), 2))
    layout_counts[layouts] = np.concatenate([view.layout_counts for view in views], axis=1)
    indices = concatenate_ranges(np.zeros_like(counts), counts)
    return PairVariables(variables, pages, indices, layouts, layout_weights, layout_counts, first_tokens, page_starts)


def _add_tokens(graph: MiningGraph, observations: Observations, names: Ints, values: Ints) -> Ints:
    """Add a chain of tokens for each piece in `names` or `values`, and return the first token of every piece."""
    texts = [piece.text for view in observations.pages for piece in view.outline.pieces]
    pieces = np.union1d(names, values)
    sizes = np.array([min(texts[piece].count(" ") + 1, _MAX_TOKENS) for piece in pieces.tolist()], np.int64)
    tokens, starts = graph.factors.add_variables(int(sizes.sum()), 3), offsets_of(sizes)[:-1]
    first_tokens = np.full(len(texts), -1)
    first_tokens[pieces] = tokens[starts]
    # All tokens of a piece have one label.
    later_tokens = np.delete(tokens, starts)
    graph.link(
        later_tokens - 1, later_tokens, (3, 3), {(a, b): FORBIDDEN for a in range(3) for b in range(3) if a != b}
    )
    graph.factors.add_unary(tokens[starts, None], [FEATURE, VALUE], graph.unit_weight, -_LABEL_COST)
    seed_tokens = []  # at most one for each name
    for piece in np.unique(names).tolist():
        if observations.has_seed(texts[piece]):
            words = texts[piece].split(" ")[:_MAX_TOKENS]
            position = next((index for index, word in enumerate(words) if observations.has_seed(word)), 0)
            seed_tokens.append(first_tokens[piece] + position)
    graph.factors.add_unary(np.array(seed_tokens, np.int64), FEATURE, graph.weight_index["token.seed"])
    return first_tokens


def _link_pages(graph: MiningGraph, observations: Observations, variables: Ints) -> None:
    """Link pairs that have the same name in different source groups.

    Each group is linked only to the next that has the name, so the number of links is linear in the number of pages.
    """
    by_name: defaultdict[tuple[str, ...], defaultdict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    remaining = iter(variables.tolist())
    for view, group in zip(observations.pages, observations.source_groups, strict=True):
        for name, variable in zip(view.pairs.names, remaining, strict=False):
            by_name[stems(name)][group].append(variable)
    links: list[tuple[int, int]] = []
    for by_group in by_name.values():
        for group_variables, next_variables in pairwise(by_group.values()):
            links += zip(group_variables, next_variables, strict=False)
    if links:
        first, second = np.array(links).T
        graph.link(first, second, (2, 2), {(1, 1): "link.name"})
