"""Splits a page into the mining paper's informative blocks.

A block is a largest subtree whose text is laid out in only a few ways, and so probably has one purpose.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import log2

import numpy as np

from ecrf.mining.candidates.cues import Cues, Floats, Ints
from ecrf.mining.candidates.outline import Outline

_MAX_ENTROPY = 2.0  # bits, which allows four layouts: a name, a value, a heading and one more


def _entropy(items: Iterable[Hashable]) -> float:
    counts = Counter(items).values()
    total = sum(counts)
    return log2(total) - sum(count * log2(count) for count in counts) / total if total else 0.0


def find_blocks(outline: Outline) -> Ints:
    """Return the block number of each piece. A subtree is split while the entropy of its pieces' tag paths is high."""
    paths = [outline.paths[piece.node] for piece in outline.pieces]
    blocks, count, stack = np.zeros(len(paths), np.int64), 0, [outline.root]
    while stack:
        region = stack.pop()
        start, end = region.bounds[0], region.bounds[-1]
        blocks[start:end], count = count, count + 1
        if _entropy(paths[start:end]) > _MAX_ENTROPY:
            # A child of three pieces or fewer is a row, and stays in the block of its list.
            stack += [child for child in region.children if child.bounds[-1] - child.bounds[0] > 3]
    return np.unique(blocks, return_inverse=True)[1].astype(np.int64)


def _block_texts(outline: Outline, blocks: Ints) -> list[list[str]]:
    texts: list[list[str]] = [[] for _ in range(blocks.max(initial=-1) + 1)]
    for piece, block in zip(outline.pieces, blocks.tolist(), strict=True):
        texts[block].append(piece.text)
    return texts


def compute_block_cues(outline: Outline, blocks: Ints) -> Cues:
    """Compute the cues for each block being informative."""
    texts = _block_texts(outline, blocks)
    return Cues.from_columns(
        "block",
        len(texts),
        bias=1,
        repetition=[1 - _entropy(block) / log2(len(block)) if len(block) > 1 else 0 for block in texts],
    )


def measure_boilerplate(outline: Outline, blocks: Ints, background: list[set[str]]) -> Floats:
    """Return for each piece, from 0 to 1, how completely its block recurs on the shop's other pages.

    `background` holds the texts of each page of another product that has the same template.
    """
    if not background:
        return np.zeros(len(blocks))
    # A text on all n pages has the entropy log n over them, and one on this page alone has 0.
    entropies = [
        np.mean([log2(1 + sum(text in page for page in background)) for text in block]) / log2(1 + len(background))
        for block in _block_texts(outline, blocks)
    ]
    is_several_rows = np.bincount(blocks) > 2  # one row, such as a brand, may well be the same for other products
    return np.asarray((np.clip((np.array(entropies) - 0.85) / 0.15, 0, 1) * is_several_rows)[blocks])
