"""The blocks that a CSS selector picks on a page, and the labels that `data-label` attributes give them."""

import warnings
from collections.abc import Collection
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from ecrf.datatypes import Block, Example, Span
from ecrf.document.html import Fragment, Page, read_page
from ecrf.document.html.blocks import blocks_of
from ecrf.document.html.markup import parse
from ecrf.document.html.selectors import OVER_BUDGET, Budget
from ecrf.errors import EcrfError, EcrfWarning
from ecrf.kinds.custom.definition import selectors

_LABEL = "data-label"


def page_blocks(selector: str | None, content: bytes | Path, source: str | None) -> list[Block]:
    page = read_page(content, source=source)
    return _blocks(page, _groups(page, selector), source)


def page_examples(selector: str | None, labels: Collection[str], path: str) -> list[Example]:
    """A block without any label is left out, since its page may be only partly labelled."""
    page, known = read_page(path), {"": "", **{label.lower(): label for label in labels}}
    label_of = {n: node.attributes[_LABEL] for n, node in enumerate(page.nodes) if _LABEL in node.attributes}
    for node, label in label_of.items():
        if label.strip().lower() not in known:
            raise EcrfError(
                f"{_place(path, label_of, node)}: {label!r} is no attribute of the kind: "
                f"use one of {', '.join(labels)}, or add it to the kind"
            )
    holders, groups = _nearest(page, label_of), _groups(page, selector)
    inside = {fragment for group in groups for fragment in group}
    for fragment in page.fragments:
        if label_of.get(node := holders[fragment.node]) and fragment not in inside:
            raise EcrfError(
                f"{_place(path, label_of, node)}: this {label_of[node]} lies outside every {selector!r}; "
                "widen the kind's selector, or remove the label"
            )
    examples = []
    for block, group in zip(_blocks(page, groups, path), groups, strict=True):
        spans, holding = [], [holders[fragment.node] for fragment in group]
        for node, pairs in groupby(zip(holding, block.runs, strict=True), lambda pair: pair[0]):
            runs = [run for _, run in pairs]
            if label := known[label_of.get(node, "").strip().lower()]:
                spans.append(Span(label, runs[0].start, runs[-1].end))
        if max(holding) >= 0:
            examples.append(Example(block.text, tuple(spans), f"{path}, block {block.number}", block.runs))
    if not examples:
        raise EcrfError(f'{path}: nothing in it is labelled; mark each value, as in <b {_LABEL}="{min(labels)}">')
    if left := len(groups) - len(examples):
        message = f'{path}: left out {left:,} of its blocks as unlabelled; {_LABEL}="" marks one that holds nothing'
        warnings.warn(message, EcrfWarning, stacklevel=2)
    return examples


def _groups(page: Page, selector: str | None) -> list[list[Fragment]]:
    """Text belongs to the innermost element that matches."""
    if selector is None:
        return [page.fragments]
    tree: list[Element] = []
    for node in page.nodes:
        attributes = dict(node.attributes)
        tree.append(SubElement(tree[node.parent], node.tag, attributes) if tree else Element(node.tag, attributes))
    number, budget = {element: n for n, element in enumerate(tree)}, Budget()
    tests, wrappers = list(map(budget.metered, selectors(selector))), budget.wrapped(tree[0]).iter_subtree()
    try:
        picked = {number[wrapper.etree_element] for wrapper in wrappers if any(each.test(wrapper) for each in tests)}
    except OVER_BUDGET:
        raise EcrfError(f"{page.source}: {selector!r} is too costly to match on this page; simplify it") from None
    owners = _nearest(page, picked)
    groups: dict[int, list[Fragment]] = {}
    for fragment in page.fragments:
        if owners[fragment.node] >= 0:
            groups.setdefault(owners[fragment.node], []).append(fragment)
    if not groups:
        raise EcrfError(
            f"{page.source}: no text is inside {selector!r}; add this page's element to the kind's selector"
        )
    return list(groups.values())


def _nearest(page: Page, wanted: Collection[int]) -> list[int]:
    """For each node, the nearest wanted one at or above it, or -1."""
    nearest: list[int] = []
    for number, node in enumerate(page.nodes):
        nearest.append(number if number in wanted else nearest[node.parent] if node.parent >= 0 else -1)
    return nearest


def _blocks(page: Page, groups: list[list[Fragment]], source: str | None) -> list[Block]:
    """A run's font is its element's tag and classes. A bare <span> does not count, as labelling may have added it."""
    styles = [f"{node.tag} {node.classes} {node.attributes.get('itemprop', '')}".strip() for node in page.nodes]
    styled = _nearest(page, {number for number, style in enumerate(styles) if style != "span"})
    blocks = []
    for block, group in zip(blocks_of(page, groups, source), groups, strict=True):
        runs = (run._replace(font=styles[styled[each.node]]) for run, each in zip(block.runs, group, strict=True))
        blocks.append(replace(block, runs=tuple(runs)))
    return blocks


def _place(path: str, label_of: dict[int, str], node: int) -> str:
    """A page's nodes keep no lines, so the element is sought again in its markup."""
    rank = sum(label == label_of[node] for other, label in label_of.items() if other < node)
    root = parse(Path(path).read_bytes(), path)
    alike = [] if root is None else [each for each in root.iter() if each.get(_LABEL) == label_of[node]]
    return f"{path}:{alike[rank].sourceline}" if rank < len(alike) else path
