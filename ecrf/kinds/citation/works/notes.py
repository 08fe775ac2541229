"""Keeping the works that a document's footnotes and endnotes cite, and putting them after those of its list."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from ecrf.datatypes import Block, Run
from ecrf.extraction.parts import ListedBlock
from ecrf.kinds.citation.works.find import find_works

_BATCH_SIZE = 200  # notes
_MAX_POINTER_WORDS = 8


class Note(NamedTuple):
    """A footnote or an endnote."""

    mark: str  # its number or symbol, without brackets
    text: str  # without the mark
    runs: tuple[Run, ...] = ()  # of the text


def gather_citations(references: Iterable[Block], notes: Iterable[Note], source: str | None) -> Iterator[Block]:
    """Yield the references of a document's list and then the citations in its notes, numbered from 1.

    A note that cites nothing gives nothing. Nor does one that only points into the list, as "See Oake 2004: 12" does.
    """
    listed = list(references)
    for number, block in enumerate(chain(listed, _read_notes(iter(notes), listed, source)), 1):
        yield replace(block, number=number)


def _read_notes(notes: Iterator[Note], listed: list[Block], source: str | None) -> Iterator[Block]:
    while batch := list(islice(notes, _BATCH_SIZE)):
        for note, parts in zip(batch, find_works([note.text for note in batch]), strict=True):
            lengths = [len(note.text[part.core_start : part.core_end].split()) for part in parts]
            if lengths and (not listed or max(lengths) > _MAX_POINTER_WORDS):
                marker = f"{note.mark} " if note.mark.isdecimal() else ""
                runs = tuple(
                    run._replace(start=run.start + len(marker), end=run.end + len(marker)) for run in note.runs
                )
                yield ListedBlock(marker + note.text, source, runs=runs)
