"""Finding where a paper's reference lists begin and end.

1. Each page's plain text is searched for a list's heading. Only those pages, the ones that a list runs on to, and their
   neighbours are laid out. Without a heading, the last list that is numbered from 1 and holds dated references is
   taken.
2. Running heads, captions, tables and text of another size are left out, which splits the rows into segments.
3. The line model cuts each segment into references.
4. A segment continues the list if its numbers do or, without numbers, if it holds dated references that are not prose.
   After another heading, such as an appendix's, nearly all of the segment must be such references.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from statistics import median_low

from ecrf.document.pdf.reader import PdfPages
from ecrf.kinds.citation.in_pdf.entries import Entry, cut_entries, is_below
from ecrf.kinds.citation.in_pdf.notes.marks import is_notes_heading
from ecrf.kinds.citation.in_pdf.rows import CAPTION, Row, is_list_heading, is_section_heading, read_rows
from ecrf.kinds.citation.in_text.markers import LAST_NUMBERED, MARKER
from ecrf.kinds.citation.in_text.words import PROSE_WORDS
from ecrf.text.patterns import lazy, word_set

_DATE = lazy(r"(?<![\d.])(?:1[6-9]|20)\d\d(?!\d)|(?<=\.)(?:19|20)\d\d\b|https?:|www\.|\bn\. ?d\.|[Ii]n [Pp]ress")
_FIRST_NUMBER = lazy(r"(?m)^[^\S\n]*+(?:\[1\]|\(1\)|1[.)]?)\s*+[^\W\d]")
_SENTENCE_WORDS = PROSE_WORDS | word_set("He She His Her he she his her received degree currently interests")
_MAX_LEAD_ROWS = 4  # between a heading and its first reference
_LATEST_ENTRIES = 10  # the number of recent references that show whether the list is numbered
_CONTEXT_ROWS = 40  # the number of the list's rows that the model sees above a new segment
_FIRST_ROWS = 12  # the number of rows under a heading from which the list's font size is taken
_SIZE_TOLERANCE = 0.07  # as a share of the list's font size
_MAX_EMPTY_PAGES = 2  # this many successive pages without a reference end a list; a single one may hold a figure
# Trying a start of a list reads all that follows it, so the tries are limited: of headings on one page, and of rows
# numbered 1 in a paper without a heading.
_MAX_HEADINGS, _MAX_TRIES = 10, 30


@dataclass(slots=True)
class _Segment:
    """Consecutive rows of one page in the list's font size, with nothing else between them."""

    after_heading: bool  # whether it follows the heading of another part of the paper
    rows: list[Row] = field(default_factory=list)


def find_lists(pages: PdfPages, texts: Iterable[str]) -> Iterator[list[Entry]]:
    """Yield the references of each list that has a heading. `texts` are the plain texts of the pages."""
    last_row: Row | None = None  # of the previous list
    for number, text in enumerate(texts, 1):
        if (last_row and number < last_row.page) or not any(map(_opens_list, text.splitlines())):
            continue
        rows = read_rows(pages, number)
        for index in [index for index, row in enumerate(rows) if _opens_list(row.text)][:_MAX_HEADINGS]:
            is_new = last_row not in rows[index:] and (last_row is None or last_row.page <= number)
            if is_new and (entries := _read_list(rows[index + 1 :], number, pages)):
                last_row = entries[-1][-1]
                yield entries


def _opens_list(text: str) -> bool:
    """Whether a line is a list's heading. "Endnotes" is left to the model of notes, since they may be remarks."""
    return is_list_heading(text) and not is_notes_heading(text)


def find_list_without_heading(pages: PdfPages, texts: Iterable[str]) -> list[Entry]:
    """Find the last numbered list of references. Some journals print no heading."""
    tries = 0
    for number in reversed([number for number, text in enumerate(texts, 1) if _FIRST_NUMBER.search(text)]):
        rows = read_rows(pages, number)
        for index in reversed(range(len(rows))):
            opening = rows[index : index + _FIRST_ROWS]
            if _FIRST_NUMBER.match(opening[0].text) and any(_DATE.search(row.text) for row in opening):
                if (tries := tries + 1) > _MAX_TRIES:
                    return []
                entries = _read_list(rows[index:], number, pages)
                if [_citation_number(entry) for entry in entries[:3]] == [1, 2, 3] and _clear_share(entries) > 0.75:
                    return entries
    return []


def _read_list(rows: list[Row], number: int, pages: PdfPages) -> list[Entry]:
    """Read the list that starts with `rows`, which are the last rows of page `number`, through to its end."""
    if len(rows) < _FIRST_ROWS and number < pages.count:  # the heading is at the foot of its page
        number += 1
        rows = rows + read_rows(pages, number)
    opening = [row for row in rows if len(row.text) > 20][:_FIRST_ROWS]
    if not opening:
        return []
    size = next((row.size for row in opening if _DATE.search(row.text)), median_low(row.size for row in opening))
    list_rows: list[Row] = []
    latest: list[Entry] = []
    pending: list[Row] = []  # the start of the first reference, if a footnote or the like separates it from the rest
    empty_pages, after_heading = 0, False
    while True:
        empty_pages += 1
        for segment in _split_segments(rows, size):
            after_heading |= segment.after_heading
            rows, pending = pending + segment.rows, []
            if entries := _accept_references(rows, list_rows, latest, after_heading=after_heading):
                list_rows += rows[: rows.index(entries[-1][-1]) + 1]
                latest, empty_pages, after_heading = (latest + entries)[-_LATEST_ENTRIES:], 0, False
            elif not list_rows and len(rows) <= _MAX_LEAD_ROWS:
                pending = rows
        if empty_pages >= (_MAX_EMPTY_PAGES if list_rows and not after_heading else 1) or number == pages.count:
            return cut_entries(list_rows)
        number += 1
        rows = read_rows(pages, number)


def _split_segments(rows: list[Row], size: float) -> list[_Segment]:
    """Split rows into segments at wide gaps, and at headings, floats and text of another size, which are dropped."""
    segments = [_Segment(False)]
    for _, group in groupby(rows, lambda row: (row.page, row.paragraph)):
        paragraph = list(group)
        is_float = _is_float(paragraph)
        for row in paragraph:
            if is_list_heading(row.text) and row.opens_paragraph:
                continue
            above = segments[-1].rows[-1] if segments[-1].rows else None
            if not is_float and is_section_heading(row, size):
                segments.append(_Segment(True))
            elif is_float or abs(row.size - size) > _SIZE_TOLERANCE * size * (1 if row.opens_paragraph else 2):
                segments.append(_Segment(False))
            elif above and is_below(row, above) and row.baseline - above.baseline > 3.5 * size:
                segments.append(_Segment(False, [row]))
            else:
                segments[-1].rows.append(row)
    return segments


def _is_float(paragraph: list[Row]) -> bool:
    """Whether a paragraph is a caption, or some rows or a column of a table."""
    return (
        bool(CAPTION.match(paragraph[0].text))
        or sum(row.cells > 2 for row in paragraph) > len(paragraph) / 2
        or (len(paragraph) > 3 and all(len(row.text) < 16 for row in paragraph))
    )


def _accept_references(
    rows: list[Row], list_rows: list[Row], latest: list[Entry], *, after_heading: bool
) -> list[Entry]:
    """Cut a segment's rows into references, and return those that continue the list.

    `list_rows` are the list's rows so far, and `latest` its last few references. The first reference returned may have
    begun in an earlier segment.
    """
    if not rows or (after_heading and not list_rows):
        return []
    new_rows = set(rows)
    context = [] if after_heading else list_rows[-_CONTEXT_ROWS:]
    entries = [entry for entry in cut_entries(context + rows) if entry[-1] in new_rows]
    carried_over = [entry for entry in entries if entry[0] not in new_rows]  # begun in an earlier segment
    entries = entries[len(carried_over) :]
    last_entry = latest[-1] if latest else []
    entry_numbers = [entry_number for entry_number in map(_citation_number, latest) if entry_number]
    if len(entry_numbers) > len(latest) / 2:  # a name, too, may start with a number
        consecutive = _take_consecutive(entries, entry_numbers[-1] + 1)
        if after_heading:  # the numbers might instead be those of an appendix's steps
            continues = _clear_share(consecutive) > 0.75 and _citation_number(consecutive[0]) == entry_numbers[-1] + 1
            return consecutive if continues else []
        return carried_over + consecutive if consecutive or _is_unfinished(last_entry, rows) else []
    first_number = _citation_number(entries[0]) if entries and not list_rows else 0
    if first_number and len(consecutive := _take_consecutive(entries, first_number)) > 1:
        entries = consecutive
    else:
        entries = _drop_trailing_notes(entries, rows[-1])
    if after_heading:  # a heading may divide a list, but it far more often ends it
        clear = [entry for entry in entries if _is_clear_reference(entry) and not _citation_number(entry)]
        return entries if len(clear) >= 3 and sum(map(len, clear)) >= 0.8 * len(rows) else []
    if _clear_share(entries) < 0.5 or (not list_rows and rows.index(entries[0][0]) > _MAX_LEAD_ROWS):
        return carried_over if carried_over and _is_unfinished(last_entry, rows) else []
    return carried_over + entries


def _drop_trailing_notes(entries: list[Entry], last_row: Row) -> list[Entry]:
    """Drop the entries after the last clear reference, except one that the end of the page may have cut short."""
    if (
        len(entries) > 1
        and entries[-1][-1] is last_row
        and _is_clear_reference(entries[-2])
        and not _is_prose(entries[-1])
    ):
        return entries
    return entries[: max((index for index, entry in enumerate(entries, 1) if _is_clear_reference(entry)), default=0)]


def _take_consecutive(entries: list[Entry], expected: int) -> list[Entry]:
    """Return the entries up to the last whose number continues the sequence. A clear reference may skip further."""
    end = 0
    for index, entry in enumerate(entries, 1):
        entry_number = _citation_number(entry)
        if entry_number == 1 and expected > 2:  # another list begins
            break
        if expected <= entry_number <= expected + (50 if _is_clear_reference(entry) else 3):
            end, expected = index, entry_number + 1
    return entries[:end]


def _is_unfinished(entry: Entry, rows: list[Row]) -> bool:
    """Whether the rows start a new column, and the reference may continue in them."""
    if is_below(rows[0], entry[-1]):
        return False
    fills_line = entry[-1].right > max(row.right for row in entry) - 2 * entry[-1].size
    return fills_line or not _is_clear_reference(entry) or bool(_DATE.match(rows[0].text))


def _citation_number(entry: Entry) -> int:
    """Return the number that starts the reference, or 0 if it has none."""
    marker = MARKER.match(entry[0].text) if entry else None
    return int(marker[marker.lastindex]) if marker and marker.lastindex and marker.lastindex <= LAST_NUMBERED else 0


def _is_prose(entry: Entry) -> bool:
    words = [word.rstrip(",.") for row in entry for word in row.text.split()]
    return sum(word in _SENTENCE_WORDS for word in words) > max(2, 0.075 * len(words))


def _is_clear_reference(entry: Entry) -> bool:
    """Whether an entry is clearly a reference: dated, not very short, and not prose. Others count only among such."""
    dated = any(_DATE.search(row.text) for row in entry)
    return dated and sum(len(row.text) for row in entry) > 30 and not _is_prose(entry)


def _clear_share(entries: list[Entry]) -> float:
    return sum(map(_is_clear_reference, entries)) / max(len(entries), 1)
