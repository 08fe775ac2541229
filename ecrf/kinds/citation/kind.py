"""The citation kind, put together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ecrf.datatypes import Block, Record, Span
from ecrf.extraction.kind import KindSpec
from ecrf.kinds.citation.features import FEATURES
from ecrf.kinds.citation.labels import ALIASES, LABELS, harmonise
from ecrf.kinds.citation.record.build import build_record, carry_over
from ecrf.kinds.citation.words import cut_reference

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ecrf.database.matching.schema import Schema
    from ecrf.extraction.elements import Elements

# A reference says who, what, when and where. Prose forced into fields rarely answers more than two of these.
_QUESTIONS = (
    {"author", "editor"},
    {"title"},
    {"date"},
    {"container", "publisher", "location", "institution", "genre", "series"},
    {"volume", "pages"},
)
_BY_ANSWERS = (0.0, 0.1, 0.4, 1.0, 1.0, 1.0)


@cache
def plausibility(labels: frozenset[str]) -> float:
    answers = sum(not labels.isdisjoint(question) for question in _QUESTIONS)
    return _BY_ANSWERS[min(answers + 2 * (not labels.isdisjoint(("identifier", "url"))), len(_QUESTIONS))]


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


def record_of(block: Block, spans: Sequence[Span]) -> Record:
    return build_record(block.text, spans)


def replay_texts() -> list[str]:
    return Path(__file__).with_name("replay_texts.txt").read_text(encoding="utf-8").splitlines()


def paper_schema() -> Schema:
    from ecrf.schemas.paper import PAPER

    return PAPER


CITATION = KindSpec(
    name="citation",
    labels=LABELS,
    features=FEATURES,
    cut=cut_reference,
    find_blocks=find_references,
    documents={"pdf": find_references_in_pdf, "html": find_publications},
    add_biases=add_biases,
    build_record=record_of,
    plausibility=plausibility,
    carry_over=carry_over,
    replay_texts=replay_texts,
    aliases=ALIASES,
    harmonise=harmonise,
    schema=paper_schema,
)
