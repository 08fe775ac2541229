"""Finding the reference lists of a manuscript, in two steps.

1. The section model, a chain CRF, says which lines of each section belong to a list.
2. The line model cuts those lines into references, as it does a pasted list. So a list gives the same references as its
   plain text does. It cannot take the first step too, since it expects a list, and takes much prose for references.
"""

import warnings
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ecrf.crf.estimator import CRF
from ecrf.datatypes import Block, Run
from ecrf.document.office.manuscript import PAGE_SIZE, Manuscript, Paragraph, list_runs
from ecrf.errors import EcrfWarning
from ecrf.extraction.parts import cut_runs
from ecrf.extraction.stated import ListedBlock
from ecrf.kinds.citation.in_manuscript.features import describe_lines
from ecrf.kinds.citation.in_manuscript.sections import Section, is_marked_as_reference, split_sections
from ecrf.kinds.citation.in_text.find import label_lines
from ecrf.kinds.citation.in_text.lines import Line, nonblank_lines
from ecrf.kinds.citation.in_text.markers import strip_back_links
from ecrf.kinds.citation.in_text.model import FURNITURE, MIDDLE, PROSE, STRAY
from ecrf.kinds.citation.in_text.numbering import cut_at_numbers
from ecrf.kinds.citation.in_text.words import PROSE_WORDS
from ecrf.limits import MAX_BLOCK_CHARACTERS

SECTION_MODEL_PATH = Path(__file__).with_name("sections.ecrf")
LISTED, OTHER = "listed", "other"  # the labels of lines
_MIN_LISTED_SHARE = 0.25  # of the lines of a file that is only a list
_SHORT_CHARACTERS = 120
_MAX_ASIDE_LINES = 3  # A longer stretch of other text between two references is taken to part two lists.


class Reference(NamedTuple):
    """An entry of a list."""

    block: Block
    is_marked: bool  # whether its style or field says that it is an entry of a bibliography


class _Row(NamedTuple):
    """A paragraph, or a part of one between line breaks. It may be blank."""

    text: str
    runs: tuple[Run, ...] = ()
    is_marked: bool = False


@cache
def load_section_model() -> CRF:
    return CRF.load(SECTION_MODEL_PATH)


def find_listed(manuscript: Manuscript, source: str | None) -> list[Reference]:
    """Return the references of all the lists, and warn of any other text that stands among them."""
    references: list[Reference] = []
    asides: list[str] = []
    sections = [each for each in split_sections(manuscript.paragraphs) if each.has_text]
    for section in sections:
        rows = list(_split_rows(section.paragraphs))
        if listed := _choose_rows(rows, section, asides, is_whole_text=len(sections) == 1):
            references += _cut_references(listed, source, asides)
    if asides:
        others = f", and {len(asides) - 1:,} more" if asides[1:] else ""
        message = f"set aside text among the references ({asides[0].strip()[:40]!r}{others})"
        warnings.warn(f"{manuscript.name}: {message}; --one-per-line keeps every line", EcrfWarning, stacklevel=1)
    return references


def _split_rows(paragraphs: list[Paragraph]) -> Iterator[_Row]:
    for paragraph in paragraphs:
        runs, is_marked, start = list_runs(paragraph.pieces), is_marked_as_reference(paragraph), 0
        for text in paragraph.text.split("\n"):
            yield _Row(text, cut_runs(runs, start, start + len(text)), is_marked)
            start += len(text) + 1


def _choose_rows(rows: list[_Row], section: Section, asides: list[str], *, is_whole_text: bool) -> list[_Row]:
    """Return a section's rows from its first listed one to its last, with other text blanked. Add to `asides`.

    A short line among the references is left to the line model, and so is one at either end of a file that is a list.
    """
    lines = list(nonblank_lines(enumerate(row.text for row in rows)))
    labels = load_section_model().predict([describe_lines(lines, section.place)])[0]
    listed = {line.number for line, label in zip(lines, labels, strict=True) if label == LISTED}
    if not (listed := listed | {line.number for line in lines if rows[line.number].is_marked}):
        return []
    others = [line for line in lines if line.number not in listed]
    if is_whole_text and len(listed) >= _MIN_LISTED_SHARE * len(lines) and all(map(_is_short, others)):
        return rows
    first, last = min(listed), max(listed)
    for is_listed, group in groupby((e for e in lines if first <= e.number <= last), lambda e: e.number in listed):
        if not is_listed and len(aside := list(group)) <= _MAX_ASIDE_LINES:
            listed.update(line.number for line in aside if _is_short(line))
            asides += [line.text for line in aside if not _is_short(line)]
    return [rows[number] if number in listed else _Row("") for number in range(first, last + 1)]


def _is_short(line: Line) -> bool:
    """Whether a line is too short for a paragraph of prose, and does not sound like a sentence of one."""
    return len(line.text) < _SHORT_CHARACTERS and PROSE_WORDS.isdisjoint(line.text.split())


def _cut_references(rows: list[_Row], source: str | None, asides: list[str]) -> Iterator[Reference]:
    """Group the rows into references by the line model's labels. Add to `asides`."""
    lines = list(nonblank_lines(cut_at_numbers(row.text for row in rows)))
    parts: list[_Row] = []
    size = end = number = 0
    for line, label in label_lines(lines) if lines[1:] else [(lines[0], STRAY)]:
        row = rows[line.number - 1]
        start = row.text.index(line.text, end if line.number == number else 0)  # A row may be cut into several lines.
        number, end = line.number, start + len(line.text)
        if parts and label != FURNITURE and not _continues(line, label, size):
            yield _join_rows(parts, source)
            parts, size = [], 0
        if label <= STRAY:
            parts.append(row._replace(text=line.text, runs=cut_runs(row.runs, start, end)))
            size += len(line.text) + 1
        elif label == PROSE:
            asides.append(line.text)
    if parts:
        yield _join_rows(parts, source)


def _continues(line: Line, label: int, size: int) -> bool:
    return MIDDLE <= label < STRAY and size + len(line.text) <= MAX_BLOCK_CHARACTERS


def _join_rows(rows: list[_Row], source: str | None) -> Reference:
    whole, offset, runs = "\n".join([row.text for row in rows]), 0, list[Run]()
    for row in rows:
        runs += [run._replace(start=run.start + offset, end=run.end + offset) for run in row.runs]
        offset += len(row.text) + 1
    start, text = len(whole) - len(whole.lstrip()), whole.strip()
    if (unlinked := strip_back_links(text)) != text:
        return Reference(ListedBlock(unlinked, source), rows[0].is_marked)
    # With a page size, the looks are kept but do not sway the labels, as those of a web page do.
    block = ListedBlock(text, source, runs=cut_runs(tuple(runs), start, start + len(text)), page_size=PAGE_SIZE)
    return Reference(block, rows[0].is_marked)
