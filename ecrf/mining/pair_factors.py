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


def add_pairs(graph: MiningGraph, observations: Observations) -> PairVariables:
    """Add the variables and factors of the pairs, their pieces and their blocks, and a zero weight for each layout."""
    views = observations.pages
    page_starts = offsets_of(np.array([len(view.outline.pieces) for view in views]))
    counts = np.array([len(view.pairs.pairs) for view in views])
    pages = np.repeat(np.arange(len(views)), counts)
    spans = np.array([pair[:3] for view in views for pair in view.pairs.pairs], np.int64).reshape(-1, 3)
    names, starts, ends = (spans + page_starts[pages, None]).T  # pieces, numbered through all pages
    piece_labels = _add_pieces(graph, observations, names, concatenate_ranges(starts, ends - starts))

    variables = graph.add_binary_variables(Cues.stack([view.pair_cues for view in views]))
    for pieces, label in ((names, FEATURE), (starts, VALUE)):
        cells = {(1, other): FORBIDDEN for other in (NORMAL, FEATURE, VALUE)} | {(1, label): _LABEL_COST}
        graph.link(variables, piece_labels[pieces], (2, 3), cells)
    # The later pieces of a true pair's value cannot be the name of another.
    later_labels = piece_labels[concatenate_ranges(starts + 1, ends - starts - 1)]
    graph.link(np.repeat(variables, ends - starts - 1), later_labels, (2, 3), {(1, FEATURE): FORBIDDEN})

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
    return PairVariables(variables, pages, indices, layouts, layout_weights, layout_counts, piece_labels, page_starts)


def _add_pieces(graph: MiningGraph, observations: Observations, names: Ints, values: Ints) -> Ints:
    """Add a variable for the label of each piece in `names` or `values`, and return every piece's variable, or -1.

    All the tokens of a piece have one label, so their chain reduces to one variable.
    """
    count = sum(len(view.outline.pieces) for view in observations.pages)
    variables = np.full(count, -1)
    variables[names] = variables[values] = 0
    used = np.flatnonzero(variables == 0)
    variables[used] = graph.factors.add_variables(len(used), 3)
    graph.factors.add_unary(variables[used, None], [FEATURE, VALUE], graph.unit_weight, -_LABEL_COST)
    seeded = np.array([observations.has_seed(name) for view in observations.pages for name in view.pairs.names], bool)
    graph.factors.add_unary(variables[names[seeded]], FEATURE, graph.weight_index["token.seed"])
    return variables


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
