"""Groups pages that are not independent sources, because they share a template or copy one data feed.

Agreement within such a source group is no evidence, so the group counts once wherever pages are counted.
"""

from collections.abc import Callable, Sequence
from typing import Any

from ecrf.mining.candidates.outline import Outline


def template_signature(outline: Outline) -> set[object]:
    """Return the tag path and first class of each element that holds text."""
    nodes = outline.page.nodes
    return {(outline.paths[piece.node], nodes[piece.node].classes.partition(" ")[0]) for piece in outline.pieces}


def is_same_template(a: set[Any], b: set[Any]) -> bool:
    """Return whether two template signatures share more than half of the larger."""
    return len(a & b) > 0.5 * max(len(a), len(b))


def is_same_feed(a: set[Any], b: set[Any]) -> bool:
    """Return whether most (name, value) pairs of the shorter page are on the other page word for word."""
    return len(a & b) >= max(8, 0.6 * min(len(a), len(b)))


def group_alike(items: Sequence[set[Any]], is_alike: Callable[[set[Any], set[Any]], bool]) -> list[int]:
    """Cluster items by the leader algorithm, and return for each the index of its group's first item."""
    leaders: list[int] = []
    groups = []
    for index, item in enumerate(items):
        groups.append(next((leader for leader in leaders if is_alike(items[leader], item)), index))
        if groups[-1] == index:
            leaders.append(index)
    return groups


def merge_groupings(first: list[int], second: list[int]) -> list[int]:
    """Return the finest grouping that keeps together all that either result of `group_alike` does."""
    groups = list(first)
    for index, leader in enumerate(second):
        old, new = groups[index], groups[leader]
        if old != new:
            groups = [new if group == old else group for group in groups]
    return groups
