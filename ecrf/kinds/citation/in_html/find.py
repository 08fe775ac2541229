"""A chain CRF gives each line of a page its part, and the parts are gathered into publications."""

import io
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ecrf.crf.estimator import CRF
from ecrf.datatypes import Block
from ecrf.document.html import Fragment, read_page
from ecrf.document.html.blocks import blocks_of
from ecrf.errors import EcrfWarning, source_name
from ecrf.kinds.citation.in_html.features import line_features
from ecrf.kinds.citation.in_html.lines import Line, page_lines

PAGE_MODEL = Path(__file__).with_name("lines.ecrf")

# A publication's title starts on a line of its own ("title"), on one with more ("entry"), or after a line that "leads".
TITLE, ENTRY, LEAD, LED, MORE = "title", "entry", "lead", "led", "more"
ASIDE = "aside"  # a summary or remark between a publication's lines
OTHER = "other"


@cache
def page_model() -> CRF:
    return CRF.load(PAGE_MODEL)


def find_in_page(file: bytes | Path, source: str | None) -> list[Block]:
    name = source_name(source, "the page")
    page = read_page(io.BytesIO(file) if isinstance(file, bytes) else file, source=name)
    lines = page_lines(page)
    groups = gathered(lines, page_model().predict([line_features(page, lines)])[0])
    if not groups:
        message = f"{name}: found no publications on this page; if it has some, paste them into a text file"
        warnings.warn(message, EcrfWarning, stacklevel=1)
    return blocks_of(page, groups, source)


def gathered(lines: Iterable[Line], labels: Iterable[str]) -> list[list[Fragment]]:
    """The fragments of each publication."""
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
