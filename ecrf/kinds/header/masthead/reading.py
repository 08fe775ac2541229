"""Reads the masthead of a text: the tagger, the citation parser and the vote in turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ecrf.datatypes import Block, Record, Span
from ecrf.extraction.model import Model
from ecrf.kinds.header.masthead.dois import Sighting, choose_doi, close_up_dois, find_sightings, has_placeholder
from ecrf.kinds.header.masthead.statements import Statement, read_statements
from ecrf.kinds.header.masthead.tagger import load_tagger, tag
from ecrf.kinds.header.masthead.voting import vote

METADATA_WEIGHT = 0.5  # beside 1 for a sure line of print, since metadata may be out of date


class Metadata(NamedTuple):
    """What a file stores about its paper."""

    subject: str = ""  # which often holds a citation
    statements: Sequence[Statement] = ()
    sightings: Sequence[Sighting] = ()


_NO_METADATA = Metadata()


@dataclass(frozen=True, slots=True, kw_only=True)
class TitlePage(Block):
    """A first page whose masthead has been read, with the help of the rest of its file."""

    masthead: Record


def read_masthead(parts: Sequence[Block], metadata: Metadata = _NO_METADATA, tagger: Model | None = None) -> Record:
    """Return the part of a CSL item that says where a paper appeared, or {} if nothing does.

    `parts` are the paper's first page, and then any text of other pages. `tagger` replaces the shipped one.
    """
    block = close_up_dois(join_blocks([*parts, Block(metadata.subject)]))
    subject_start = len(block.text) - len(metadata.subject)
    spans, links = (_discount(found, subject_start) for found in tag(block, tagger or load_tagger()))
    record = vote([*read_statements(block.text, spans), *metadata.statements], block.text)
    sightings = [*find_sightings(block.text, links), *metadata.sightings]
    if doi := choose_doi(sightings):
        return record | {"DOI": doi}
    # A journal gives a paper its DOI no later than its volume. Beside a template's DOI, the rest is the template's too.
    return {} if record.get("type") == "article-journal" and has_placeholder(block.text, sightings) else record


def _discount(spans: Sequence[Span], start: int) -> list[Span]:
    """Lower the confidence of the spans from `start` on, where the text is metadata."""
    return [s._replace(confidence=s.confidence * METADATA_WEIGHT) if s.start >= start else s for s in spans]


def join_blocks(blocks: Sequence[Block]) -> Block:
    """Join blocks as the paragraphs of one, which has the page size of the first."""
    text, runs = blocks[0].text, list(blocks[0].runs)
    for block in blocks[1:]:
        if block.text:
            text += "\n\n"
            runs += [run._replace(start=run.start + len(text), end=run.end + len(text)) for run in block.runs]
            text += block.text
    return Block(text, runs=tuple(runs), page_size=blocks[0].page_size)
