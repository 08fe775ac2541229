"""Simple versions of the mining paper's two baselines, from its descriptions. They call every tuple important."""

from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

from ecrf.document.html import read_page
from ecrf.mining.candidates.outline import build_outline
from training.mining.gold import Row


def mine_repeated_regions(page):
    """Mine as MDR does: neighbouring subtrees with the same tags are records, whose first text names the rest."""
    outline = build_outline(page)
    rows, stack = [], [outline.root]
    while stack:
        region = stack.pop()
        records = ((child, outline.pieces[child.bounds[0] : child.bounds[-1]]) for child in region.children)
        for _, run in groupby(records, lambda record: [outline.paths[piece.node] for piece in record[1]]):
            children, texts = zip(*run, strict=True)
            if len(children) == 1:
                stack += children
            else:
                rows += [Row(name.text, " ".join(piece.text for piece in rest)) for name, *rest in texts]
    return rows


def mine_template_differences(page):
    """Mine as RoadRunner does: text that differs from the shop's next page is a value, named by the text before it."""
    path = Path(page.source)
    other = read_page(next(sibling for sibling in sorted(path.parent.iterdir()) if sibling != path))
    texts, template = ([piece.text for piece in build_outline(source).pieces] for source in (page, other))
    changes = SequenceMatcher(None, texts, template).get_opcodes()
    return [Row(texts[i - 1], " ".join(texts[i:j])) for change, i, j, _, _ in changes if change == "replace" and i]
