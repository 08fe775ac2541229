"""The mining paper's two baselines, written small from its descriptions. All that they find counts as important."""

from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

from benchmarks.accuracy.products import Row
from ecrf.document.html import read_page
from ecrf.mining.candidates.outline import outline_of


def repeated_regions(page):
    """MDR: neighbouring subtrees with the same tags are records. A record's first text names the rest."""
    outline = outline_of(page, {})
    found, waiting = [], [outline.root]
    while waiting:
        region = waiting.pop()
        records = ((child, outline.pieces[child.bounds[0] : child.bounds[-1]]) for child in region.children)
        for _, run in groupby(records, lambda record: [outline.paths[piece.node] for piece in record[1]]):
            children, texts = zip(*run, strict=True)
            if len(children) == 1:
                waiting += children
            else:
                found += [Row(name.text, " ".join(piece.text for piece in rest)) for name, *rest in texts]
    return found


def template_differences(page):
    """RoadRunner: what differs from another page of the shop is data, named by the text before it."""
    path = Path(page.source)
    other = read_page(next(one for one in sorted(path.parent.iterdir()) if one != path))
    own, template = ([piece.text for piece in outline_of(one, {}).pieces] for one in (page, other))
    changes = SequenceMatcher(None, own, template).get_opcodes()
    return [Row(own[i - 1], " ".join(own[i:j])) for change, i, j, _, _ in changes if change == "replace" and i]
