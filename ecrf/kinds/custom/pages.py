"""Finds the blocks that a CSS selector picks on a page, and reads the labels that `data-label` attributes give them."""

import warnings
from collections.abc import Collection
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from ecrf.datatypes import Block, Example, Span
from ecrf.document.html import Fragment, Page, read_page
from ecrf.document.html.blocks import build_blocks
from ecrf.document.html.markup import find_lines
from ecrf.document.html.selectors import OVER_BUDGET_ERRORS, Budget
from ecrf.errors import EcrfWarning, InputError, LimitError
from ecrf.kinds.custom.definition import compile_kind_selector

_DATA_LABEL = "data-label"


def find_page_blocks(selector: str | None, content: bytes | Path, source: str | None) -> list[Block]:
    """Return a block for each element that the selector matches, or one for the whole page if there is no selector."""
    page = read_page(content, source=source)
    return _build_blocks(page, _group_fragments(page, selector), source)


def read_page_examples(selector: str | None, labels: Collection[str], path: str) -> list[Example]:
    """Return the blocks of a labelled page as training examples.

    A block without any label is left out with a warning, since the page may be only partly labelled.
    """
    page, label_by_name = read_page(path), {"": "", **{label.lower(): label for label in labels}}
    label_of = {n: node.attributes[_DATA_LABEL] for n, node in enumerate(page.nodes) if _DATA_LABEL in node.attributes}
    for node, label in label_of.items():
        if label.strip().lower() not in label_by_name:
            raise InputError(
                f"{_locate_label(path, label_of, node)}: {label!r} is no attribute of the kind: "
                f"use one of {', '.join(labels)}, or add it to the kind"
            )
    labelled_ancestors, groups = _find_nearest_ancestors(page, label_of), _group_fragments(page, selector)
    selected = {fragment for group in groups for fragment in group}
    for fragment in page.fragments:
        if label_of.get(node := labelled_ancestors[fragment.node]) and fragment not in selected:
            raise InputError(
                f"{_locate_label(path, label_of, node)}: this {label_of[node]} lies outside every {selector!r}; "
                "widen the kind's selector, or remove the label"
            )
    examples = []
    for block, group in zip(_build_blocks(page, groups, path), groups, strict=True):
        spans, labelled_nodes = [], [labelled_ancestors[fragment.node] for fragment in group]
        for node, pairs in groupby(zip(labelled_nodes, block.runs, strict=True), lambda pair: pair[0]):
            runs = [run for _, run in pairs]
            if label := label_by_name[label_of.get(node, "").strip().lower()]:
                spans.append(Span(label, runs[0].start, runs[-1].end))
        if max(labelled_nodes) >= 0:
            examples.append(Example(block.text, tuple(spans), f"{path}, block {block.number}", block.runs))
    if not examples:
        raise InputError(f'{path}: nothing in it is labelled; mark each value, as in <b {_DATA_LABEL}="{min(labels)}">')
    if skipped := len(groups) - len(examples):
        message = (
            f'{path}: left out {skipped:,} of its blocks as unlabelled; {_DATA_LABEL}="" marks one that holds nothing'
        )
        warnings.warn(message, EcrfWarning, stacklevel=2)
    return examples


def _group_fragments(page: Page, selector: str | None) -> list[list[Fragment]]:
    """Group a page's text fragments by the innermost element around them that the selector matches."""
    if selector is None:
        return [page.fragments]
    tree: list[Element] = []
    for node in page.nodes:
        attributes = dict(node.attributes)
        tree.append(SubElement(tree[node.parent], node.tag, attributes) if tree else Element(node.tag, attributes))
    number_of, budget = {element: n for n, element in enumerate(tree)}, Budget()
    matchers, wrappers = (
        list(map(budget.meter_selector, compile_kind_selector(selector))),
        budget.wrap_tree(tree[0]).iter_subtree(),
    )
    try:
        picked = {
            number_of[wrapper.etree_element]
            for wrapper in wrappers
            if any(matcher.test(wrapper) for matcher in matchers)
        }
    except OVER_BUDGET_ERRORS:
        raise LimitError(f"{page.source}: {selector!r} is too costly to match on this page; simplify it") from None
    owners = _find_nearest_ancestors(page, picked)
    groups: dict[int, list[Fragment]] = {}
    for fragment in page.fragments:
        if owners[fragment.node] >= 0:
            groups.setdefault(owners[fragment.node], []).append(fragment)
    if not groups:
        raise InputError(
            f"{page.source}: no text is inside {selector!r}; add this page's element to the kind's selector"
        )
    return list(groups.values())


def _find_nearest_ancestors(page: Page, wanted: Collection[int]) -> list[int]:
    """Return, for each node, the nearest wanted node at or above it, or -1."""
    nearest: list[int] = []
    for number, node in enumerate(page.nodes):
        nearest.append(number if number in wanted else nearest[node.parent] if node.parent >= 0 else -1)
    return nearest


def _build_blocks(page: Page, groups: list[list[Fragment]], source: str | None) -> list[Block]:
    """Build a block from each group. A run's `font` is set to the tag, classes and itemprop of its element.

    A bare <span> is passed over for its parent, since the user may have added it only to carry a label.
    """
    styles = [f"{node.tag} {node.classes} {node.attributes.get('itemprop', '')}".strip() for node in page.nodes]
    styled = _find_nearest_ancestors(page, {number for number, style in enumerate(styles) if style != "span"})
    blocks = []
    for block, group in zip(build_blocks(page, groups, source), groups, strict=True):
        runs = (
            run._replace(font=styles[styled[fragment.node]]) for run, fragment in zip(block.runs, group, strict=True)
        )
        blocks.append(replace(block, runs=tuple(runs)))
    return blocks


def _locate_label(path: str, label_of: dict[int, str], node: int) -> str:
    """Return "path:line" for a labelled node. Nodes keep no line numbers, so the markup is parsed again."""
    rank = sum(label == label_of[node] for other, label in label_of.items() if other < node)
    lines = find_lines(Path(path).read_bytes(), path, _DATA_LABEL, label_of[node])
    return f"{path}:{lines[rank]}" if rank < len(lines) else path
