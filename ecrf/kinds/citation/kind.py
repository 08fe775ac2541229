"""The citation kind: the tagger, with the finders of references in text, PDFs, web pages and manuscripts.

Each finder is imported when a document first needs it, to keep start-up short.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Block
from ecrf.document.detect import MANUSCRIPT_KEYS
from ecrf.extraction.kind import Division, Part
from ecrf.kinds.citation.tagger import TAGGER
from ecrf.kinds.citation.works.screening import may_cite_several

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ecrf.database.storage import StorageRule
    from ecrf.extraction.elements import Elements


def find_references(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    """Find the references in the lines of a text, which may be LaTeX."""
    from ecrf.kinds.citation.in_text import find_in_text

    return find_in_text(lines, source)


def find_references_in_pdf(file: bytes | Path, source: str | None) -> Iterator[Block]:
    """Find the reference list of a PDF, and split it into references."""
    from ecrf.kinds.citation.in_pdf import find_in_pdf

    return find_in_pdf(file, source)


def find_publications(file: bytes | Path, source: str | None) -> list[Block]:
    """Find the publications that a web page lists."""
    from ecrf.kinds.citation.in_html.find import find_in_page

    return find_in_page(file, source)


def find_references_in_manuscript(file: bytes | Path, source: str | None) -> Iterator[Block]:
    """Find what a .docx, .odt or .rtf file cites, in its lists, its fields and its notes."""
    from ecrf.kinds.citation.in_manuscript.find import find_in_manuscript

    return find_in_manuscript(file, source)


def find_cited_works(texts: Sequence[str]) -> list[list[Part]]:
    """Find where each work that a text cites starts and ends."""
    from ecrf.kinds.citation.works.find import find_works

    return find_works(texts)


def add_biases(elements: Elements, states: Sequence[str], scores: NDArray[np.float32]) -> None:
    """Add to `scores` [elements, states] what the looks of the text say about its labels. Plain text has no looks."""
    if any(block.runs for block in elements.blocks):
        from ecrf.kinds.citation.in_html.looks import add_look_biases

        add_look_biases(elements, states, scores)


def read_replay_texts() -> list[str]:
    return Path(__file__).with_name("replay_texts.txt").read_text(encoding="utf-8").splitlines()


def make_storage_rule() -> StorageRule:
    """Store a reference as a paper, linked to the paper that cites it or to the person whose homepage lists it."""
    from ecrf.schemas.storage import CITED_BY_PAPER, CITED_PAPER, LISTED_BY_PERSON

    return replace(CITED_PAPER, listings={"header": CITED_BY_PAPER, "homepage": LISTED_BY_PERSON})


CITATION = replace(
    TAGGER,
    find_blocks=find_references,
    reads_latex=True,
    finders_by_file_type={
        "pdf": find_references_in_pdf,
        "html": find_publications,
        **dict.fromkeys(MANUSCRIPT_KEYS, find_references_in_manuscript),
    },
    division=Division(may_cite_several, find_cited_works, "citation-number"),
    add_biases=add_biases,
    replay_texts=read_replay_texts,
    storage_rule=make_storage_rule,
)
