"""Splits a page into the mining paper's informative blocks.

A block is a largest subtree whose text is laid out in only a few ways, and so probably has one purpose.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import log2

import numpy as np

from ecrf.mining.candidates.cues import Cues, Ints
from ecrf.mining.candidates.outline import Outline, PageText

_MAX_ENTROPY = 2.0  # bits, which allows four layouts: a name, a value, a heading and one more


def _entropy(items: Sequence[Hashable]) -> float:
    total = len(items)
    if len(set(items)) == total:
        return log2(total) if total else 0.0
    return log2(total) - sum(count * log2(count) for count in Counter(items).values()) / total


def find_blocks(outline: Outline) -> Ints:
    """Return the block number of each piece. A subtree is split while the entropy of its pieces' tag paths is high."""
    paths = [outline.paths[piece.node] for piece in outline.pieces]
    blocks, count, stack = np.zeros(len(paths), np.int64), 0, [outline.root]
    while stack:
        region = stack.pop()
        start, end = region.bounds[0], region.bounds[-1]
        blocks[start:end], count = count, count + 1
        if len(set(paths[start:end])) > 2**_MAX_ENTROPY and _entropy(paths[start:end]) > _MAX_ENTROPY:
            # A child of three pieces or fewer is a row, and stays in the block of its list.
            stack += [child for child in region.children if child.bounds[-1] - child.bounds[0] > 3]
    return np.unique(blocks, return_inverse=True)[1].astype(np.int64)


def _block_texts(outline: PageText, blocks: Ints) -> list[list[str]]:
    texts: list[list[str]] = [[] for _ in range(blocks.max(initial=-1) + 1)]
    for piece, block in zip(outline.pieces, blocks.tolist(), strict=True):
        texts[block].append(piece.text)
    return texts


def compute_block_cues(outline: PageText, blocks: Ints) -> Cues:
    """Compute the cues for each block being informative."""
    texts = _block_texts(outline, blocks)
    return Cues.from_columns(
        "block",
        len(texts),
        bias=1,
        repetition=[1 - _entropy(block) / log2(len(block)) if len(block) > 1 else 0 for block in texts],
    )
