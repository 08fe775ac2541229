"""Describes each of a page's elements by its ancestors: its depth, its path of tags, and the marks that it inherits."""

import re
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecrf.document.html import Page
from ecrf.mining.candidates.cues import Ints
from ecrf.mining.candidates.words import hash_text

# Marks are bits for what the tags, classes and ids around a piece say that it is in: a link; a button; navigation or
# other site furniture; a side matter such as reviews or shipping; a data sheet; or a summary of the product. The last
# is for a property that only the page's markup states.
LINK, CONTROL, CHROME, ASIDE, SHEET, SUMMARY, MARKUP = (1 << bit for bit in range(7))
_TAG_MARKS = {"button": CONTROL, "nav": CHROME, "footer": CHROME, "dialog": CHROME}
_CLASS_MARKS = {
    CHROME: "footer|navbar|navigation|^nav$|menu|breadcrumb|cookie|newsletter|login|filter|facet",
    ASIDE: "review|comment|rating|related|similar|recommend|carousel|sponsor|upsell|cross-?sell|shipping|deliver|"
    "payment|price|seller|question|faq|histogram|size-?(?:chart|guide)|compar",
    SHEET: "spec(?!ial)|attrib|propert|param|[ck]h?ara[ck]t|techn|infobox|fact(?!or)|detail-?(?:list|table)",
    SUMMARY: "feature|highlight|bullet|benefit|descri|overview|selling",
}
_CLASS_PATTERNS = [(mark, re.compile(pattern)) for mark, pattern in _CLASS_MARKS.items()]
_CLASS_WORD = re.compile(r"(?:(?:cross|size|detail)-|[a-z])++")
_MAX_MARKED_SHARE = 0.6  # of the page's text; <body class="has-menu"> says nothing of what is in it


class Elements(NamedTuple):
    """Each list has an entry for each node."""

    parents: list[int]
    depths: list[int]
    paths: list[int]  # a hash of the sequence of tags from the root
    marks: list[int]  # only those of nodes with text in or below them are complete


def describe_elements(page: Page) -> Elements:
    """Return the depth, path and marks of each element."""
    nodes, count = page.nodes, len(page.nodes)
    parent_list, tags = list(map(attrgetter("parent"), nodes)), list(map(attrgetter("tag"), nodes))
    parents = np.array([*parent_list, -1])  # the last entry of each array stands for the root's parent
    depths = _fold_ancestors(np.add, np.r_[np.ones(count, np.int64), 0], parents)
    tag_hashes = {tag: hash_text(tag) for tag in set(tags)}
    steps = np.fromiter(chain(map(tag_hashes.__getitem__, tags), [0]), np.int64) * depths * 0x2545F4914F6CDD1D
    paths = _fold_ancestors(np.add, steps ^ (steps >> 29), parents)

    # A subtree's nodes follow its root, so the text in it is a difference of two running totals.
    totals = np.r_[
        0, np.bincount(np.fromiter(map(attrgetter("node"), page.fragments), np.int64), minlength=count).cumsum()
    ]
    last = np.arange(count + 1)
    np.maximum.at(last, parents[:-1], np.arange(count))
    for _ in range(int(depths.max()).bit_length()):  # from each node's last child to its last descendant
        last = last[last]
    sizes = totals[last[:-1] + 1] - totals[:-1]
    marked = np.flatnonzero((sizes > 0) & (sizes <= _MAX_MARKED_SHARE * len(page.fragments)))
    marks = np.zeros(count + 1, np.int64)
    marks[marked] = [
        (LINK if href and tag == "a" else _TAG_MARKS.get(tag, 0))
        | (_mark_classes(classes) if classes else 0)
        | (_mark_classes(name) if name else 0)
        for _, tag, classes, name, href, _, _ in map(nodes.__getitem__, marked.tolist())
    ]
    marks = _fold_ancestors(np.bitwise_or, marks, parents)
    return Elements(parent_list, (depths[:-1] - 1).tolist(), paths[:-1].tolist(), marks[:-1].tolist())


def _fold_ancestors(combine: np.ufunc, values: Ints, parents: NDArray[Any]) -> Ints:
    """Combine each node's value with those of all its ancestors. Each step doubles the number that it has seen."""
    while parents.max() >= 0:
        values, parents = combine(values, values[parents]), parents[parents]
    return values


@lru_cache(maxsize=1 << 14)
def _mark_classes(names: str) -> int:
    marks = 0
    for word in _CLASS_WORD.findall(names.lower()):
        marks |= _mark_word(word)
    return marks


@lru_cache(maxsize=1 << 14)
def _mark_word(word: str) -> int:
    return sum(mark for mark, pattern in _CLASS_PATTERNS if pattern.search(word)) if len(word) > 2 else 0
