"""Groups pages that are not independent sources, because they share a template or copy one data feed.

Agreement within such a source group is no evidence, so the group counts once wherever pages are counted.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecrf.mining.candidates.outline import Outline
from ecrf.mining.candidates.words import hash_text

Sketch = NDArray[np.uint16]  # the MinHash of a template: two sketches agree in a share of places that is their overlap

_SKETCH_SIZE = 128
_MULTIPLIERS = np.array([hash((number, 1)) | 1 for number in range(_SKETCH_SIZE)], np.int64).view(np.uint64)
_MIN_OVERLAP = 1 / 3  # Jaccard's coefficient of two pages of one template
_BANDS = 32  # of two places each; pages with the least overlap agree in some band 97 times in 100
_MAX_BUCKET = 4  # a band that more templates share does not tell them apart


def sketch_template(outline: Outline) -> Sketch:
    """Sketch the set of the tag paths and first classes of the elements that hold text."""
    nodes, paths = outline.page.nodes, outline.paths
    styles = {(paths[node], nodes[node].classes) for node in map(attrgetter("node"), outline.page.fragments)}
    keys = {hash((path, hash_text(classes.partition(" ")[0]))) for path, classes in styles}
    hashes = np.array([*keys] or [0], np.int64).view(np.uint64)[:, None] * _MULTIPLIERS
    return np.asarray((hashes.min(axis=0) >> np.uint64(24)).astype(np.uint16))


class TemplateIndex:
    """Numbers the templates of pages, in constant time for each page. A template is known by its first page."""

    def __init__(self) -> None:
        self.sketches: list[Sketch] = []
        self._buckets: dict[int, list[int]] = {}

    def find(self, sketch: Sketch) -> int:
        """Return the number of the template that is most like the sketch, or -1 if none is like it."""
        near = sorted({template for band in _split_bands(sketch) for template in self._buckets.get(band, ())})
        if not near:
            return -1
        overlaps = (np.array([self.sketches[template] for template in near]) == sketch).mean(axis=1)
        return near[overlaps.argmax()] if overlaps.max() > _MIN_OVERLAP else -1

    def add(self, sketch: Sketch) -> int:
        """Return the number of the sketch's template, which is added if it is new."""
        if (template := self.find(sketch)) < 0:
            template = len(self.sketches)
            self.sketches.append(sketch)
            for band in _split_bands(sketch):
                if len(bucket := self._buckets.setdefault(band, [])) < _MAX_BUCKET:
                    bucket.append(template)
        return template


def _split_bands(sketch: Sketch) -> list[int]:
    return [value * _BANDS + band for band, value in enumerate(sketch.view(np.uint32)[:_BANDS].tolist())]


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
    """Return the finest grouping that keeps together all that either does. `second` comes from `group_alike`."""
    groups = list(first)
    for index, leader in enumerate(second):
        old, new = groups[index], groups[leader]
        if old != new:
            groups = [new if group == old else group for group in groups]
    return groups
