"""The citation kind: the tagger, with the finders of references in text, PDFs and web pages.

Each finder has a model of its own, and is imported when a document first needs it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Block
from ecrf.kinds.citation.tagger import TAGGER

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ecrf.database.storage import StorageRule
    from ecrf.extraction.elements import Elements


def find_references(lines: Iterable[str], source: str | None) -> Iterator[Block]:
    from ecrf.kinds.citation.in_text import split_list

    return split_list(lines, source)


def find_references_in_pdf(file: bytes | Path, source: str | None) -> Iterator[Block]:
    from ecrf.kinds.citation.in_pdf import find_in_pdf

    return find_in_pdf(file, source)


def find_publications(file: bytes | Path, source: str | None) -> list[Block]:
    from ecrf.kinds.citation.in_html.find import find_in_page

    return find_in_page(file, source)


def add_biases(elements: Elements, states: Sequence[str], scores: NDArray[np.float32]) -> None:
    if any(block.runs for block in elements.blocks):
        from ecrf.kinds.citation.in_html.looks import add_look_biases

        add_look_biases(elements, states, scores)


def replay_texts() -> list[str]:
    return Path(__file__).with_name("replay_texts.txt").read_text(encoding="utf-8").splitlines()


def storage_rule() -> StorageRule:
    """A reference is linked to the header of the paper that cites it, or to the homepage that lists it."""
    from ecrf.schemas.storage import CITED_BY_PAPER, CITED_PAPER, LISTED_BY_PERSON

    return replace(CITED_PAPER, listings={"header": CITED_BY_PAPER, "homepage": LISTED_BY_PERSON})


CITATION = replace(
    TAGGER,
    find_blocks=find_references,
    documents={"pdf": find_references_in_pdf, "html": find_publications},
    add_biases=add_biases,
    replay_texts=replay_texts,
    storage_rule=storage_rule,
)
