"""Shops that share a template or a data feed agree for no good reason, so they count as one voice."""

from collections.abc import Callable, Sequence
from typing import Any

from ecrf.mining.candidates.outline import Outline


def template_of(outline: Outline) -> set[object]:
    nodes = outline.page.nodes
    return {(outline.paths[piece.node], nodes[piece.node].classes.partition(" ")[0]) for piece in outline.pieces}


def same_template(a: set[Any], b: set[Any]) -> bool:
    return len(a & b) > 0.5 * max(len(a), len(b))


def same_feed(a: set[Any], b: set[Any]) -> bool:
    """Whether most tuples of the shorter page stand on the other word for word."""
    return len(a & b) >= max(8, 0.6 * min(len(a), len(b)))


def grouped(items: Sequence[set[Any]], alike: Callable[[set[Any], set[Any]], bool]) -> list[int]:
    """For each item, the first of its group."""
    leaders: list[int] = []
    groups = []
    for number, item in enumerate(items):
        groups.append(next((leader for leader in leaders if alike(items[leader], item)), number))
        if groups[-1] == number:
            leaders.append(number)
    return groups


def merged(first: list[int], second: list[int]) -> list[int]:
    """The finest grouping that keeps both."""
    groups = list(first)
    for number, other in enumerate(second):
        old, new = groups[number], groups[other]
        if old != new:
            groups = [new if group == old else group for group in groups]
    return groups
