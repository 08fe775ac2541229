"""Finding a page's publications: a chain CRF labels the lines, and the lines are grouped by their labels."""

import io
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ecrf.crf.estimator import CRF
from ecrf.datatypes import Block
from ecrf.document.html import Fragment, read_page
from ecrf.document.html.blocks import build_blocks
from ecrf.errors import EcrfWarning, source_name
from ecrf.extraction.stated import ListedBlock
from ecrf.kinds.citation.in_html.features import line_features
from ecrf.kinds.citation.in_html.lines import Line, split_lines

PAGE_MODEL_PATH = Path(__file__).with_name("lines.ecrf")

# The labels of lines.
TITLE = "title"  # a publication's first line, which holds only its title
ENTRY = "entry"  # a publication's first line, which holds its title and more
LEAD = "lead"  # a publication's first line, which comes before its title
LED = "led"  # the line with the title, after a LEAD
MORE = "more"  # any other line of the reference
ASIDE = "aside"  # a summary or remark between a publication's lines
OTHER = "other"  # not part of a publication


@cache
def load_page_model() -> CRF:
    return CRF.load(PAGE_MODEL_PATH)


def find_in_page(file: bytes | Path, source: str | None) -> list[Block]:
    """Return a block for each publication on a saved web page, and warn if there are none."""
    name = source_name(source, "the page")
    page = read_page(io.BytesIO(file) if isinstance(file, bytes) else file, source=name)
    lines = split_lines(page)
    groups = group_publications(lines, load_page_model().predict([line_features(page, lines)])[0])
    if not groups:
        message = f"{name}: found no publications on this page; if it has some, paste them into a text file"
        warnings.warn(message, EcrfWarning, stacklevel=1)
    return [ListedBlock(block.text, source, block.number, block.runs) for block in build_blocks(page, groups, source)]


def group_publications(lines: Iterable[Line], labels: Iterable[str]) -> list[list[Fragment]]:
    """Return the fragments of each publication, given the label of each line."""
    groups: list[list[Fragment]] = []
    previous = OTHER
    for line, label in zip(lines, labels, strict=True):
        if label in (TITLE, ENTRY, LEAD) or (label == LED and previous != LEAD):
            groups.append([])
        elif previous == OTHER:
            continue
        if label not in (ASIDE, OTHER):
            groups[-1] += line.fragments
        previous = label
    return groups
