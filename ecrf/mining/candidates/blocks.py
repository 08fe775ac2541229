"""Informative blocks: the largest subtrees whose text is laid out in few ways, and so has one purpose."""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import log2

import numpy as np

from ecrf.mining.candidates.cues import Cues, Ints, group_means
from ecrf.mining.candidates.outline import LINK, Outline

MAX_ENTROPY = 2.0  # bits: a name, a value, a heading and one more


def entropy(items: Iterable[Hashable]) -> float:
    counts = Counter(items).values()
    total = sum(counts)
    return log2(total) - sum(count * log2(count) for count in counts) / total if total else 0.0


def find_blocks(outline: Outline) -> Ints:
    """The block of each piece. A subtree is split while the entropy of its pieces' tag paths is high."""
    paths = [outline.paths[piece.node] for piece in outline.pieces]
    blocks, count, waiting = np.zeros(len(paths), np.int64), 0, [outline.root]
    while waiting:
        region = waiting.pop()
        start, end = region.bounds[0], region.bounds[-1]
        blocks[start:end], count = count, count + 1
        if entropy(paths[start:end]) > MAX_ENTROPY:
            # Rows stay with the list that holds them.
            waiting += [child for child in region.children if child.bounds[-1] - child.bounds[0] > 3]
    return np.unique(blocks, return_inverse=True)[1].astype(np.int64)


def block_cues(outline: Outline, blocks: Ints, background: list[set[str]]) -> Cues:
    """`background` has the texts of other products' pages in the same template."""
    texts: list[list[str]] = [[] for _ in range(blocks.max(initial=-1) + 1)]
    for piece, block in zip(outline.pieces, blocks.tolist(), strict=True):
        texts[block].append(piece.text)
    firsts = np.unique(blocks, return_index=True)[1]
    links = group_means(blocks, [bool(piece.marks & LINK) for piece in outline.pieces])[firsts]
    # A text on all n pages has the entropy log n over them, and one on this page alone has 0.
    spread = [
        np.mean([log2(1 + sum(text in page for page in background)) for text in block]) / log2(1 + len(background))
        if background
        else 0
        for block in texts
    ]
    return Cues.of(
        "block",
        len(texts),
        bias=1,
        links=links,
        repetition=[1 - entropy(block) / log2(len(block)) if len(block) > 1 else 0 for block in texts],
        template=np.clip((np.array(spread) - 0.85) / 0.15, 0, 1) * [len(block) for block in texts],
    )
