"""Choosing the pages that may hold notes, and joining the rows that the model labels into notes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ecrf.document.pdf.reader import PdfPages
from ecrf.kinds.citation.in_pdf.entries import Entry
from ecrf.kinds.citation.in_pdf.notes import model
from ecrf.kinds.citation.in_pdf.notes.features import build_keys
from ecrf.kinds.citation.in_pdf.notes.marks import SMUDGE, SQUARE, Mark, is_notes_heading, read_mark
from ecrf.kinds.citation.in_pdf.notes.rows import Page, Place, locate, read_pages
from ecrf.kinds.citation.in_pdf.rows import Row
from ecrf.text.patterns import lazy

# In a page's plain text: a mark that starts a line, and a line that is no heading, since it is long or has punctuation.
_MARKED_LINE = lazy(
    r"(?m)^ {0,9}(?:[(\[]?\d{1,3}[.)\]]?|[*∗†‡§¶⁰¹²³⁴-⁹]{1,4}|[ivxl]{1,7}(?=\s))\s{0,9}"
    r"(?=[^\W\d_a-z]|[\"“„«‘]|(?:vgl|cfr?|s)\.|see |siehe )(?=[^\n]{50}|[^\n]{2,50}[,:(])"
)
_YEAR_OR_CUE = lazy(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|[Ii]bid|[Ee]bd\.|cit\.|supra ")
_REACH = 400  # characters after a mark, within which the year is sought
_MAX_ROWS_ABOVE = 80  # a footnote, among which the page's text is sought
_MAX_LEAD_ROWS = 8  # between the heading of endnotes and the first of them


@dataclass(slots=True)
class PrintedNote:
    """A note as a PDF prints it."""

    mark: str
    is_evident: bool  # whether it stands under a page's text or a heading of notes, and so is no item of a list
    lines: list[str] = field(default_factory=list)  # without the mark
    rows: list[Row] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, self.lines))

    def add(self, row: Row, start: int, end: int) -> None:
        """Add a stretch of a row's text."""
        self.lines.append(row.text[start:end].strip())
        self.rows.append(row)


def select_pages(texts: Sequence[str], entries: list[Entry]) -> list[int]:
    """Return the numbers of the pages whose plain texts suggest a citing note besides the list's entries."""
    openings = {_fold_opening(entry[0].text) for entry in entries}
    listed = {row.page for entry in entries for row in entry}
    selected = []
    for number, text in enumerate(texts, 1):
        starts = (found.start() for found in _MARKED_LINE.finditer(text))
        stretches = (text[start : start + _REACH] for start in starts)
        is_inside = number - 1 in listed and number + 1 in listed
        if not is_inside and any(_fold_opening(s) not in openings and _YEAR_OR_CUE.search(s) for s in stretches):
            selected.append(number)
    return sorted({1, *selected}) if selected else []  # the first page shows the size of the main text


def _fold_opening(text: str) -> str:
    return "".join(filter(str.isalnum, text[:40]))[:6]


def may_cite(note: PrintedNote) -> bool:
    """Whether a note has the year or the cue that nearly any citation has, and no e-mail address."""
    return _YEAR_OR_CUE.search(note.text) is not None and "@" not in note.text


def find_notes(pages: PdfPages, numbers: Iterable[int], listed: Collection[Place]) -> list[PrintedNote]:
    """Find the notes on these pages, in order. The rows at the places in `listed` belong to a list."""
    read = [
        Page([row for row in page.rows if locate(row) not in listed], page.height)
        for page in read_pages(pages[number] for number in numbers)
    ]
    rows = [row for page in read for row in page.rows]
    if not rows:
        return []
    marks = list(map(read_mark, rows))
    return _join_rows(rows, marks, model.label_rows(build_keys(read, marks), model.load_chain()))


def _join_rows(rows: list[Row], marks: list[Mark], labels: list[int]) -> list[PrintedNote]:
    notes: list[PrintedNote] = []
    latest: dict[bool, PrintedNote] = {}  # the last footnote, under True, and the last endnote
    for index, (row, mark, label) in enumerate(zip(rows, marks, labels, strict=True)):
        if label == model.TEXT:
            continue
        is_footnote = label not in (model.ENDNOTE, model.ENDNOTE_REST)
        opens = label in (model.FOOTNOTE, model.ENDNOTE)
        recent = [
            note for note in (latest.get(is_footnote), *notes[-1:]) if note and note.rows[-1].page >= row.page - 1
        ]
        if opens or not recent:
            above = rows[max(index - _MAX_ROWS_ABOVE, 0) : index]
            is_evident = any(is_notes_heading(each.text) for each in above[-_MAX_LEAD_ROWS:]) or (
                _is_under_text(row, mark, above) if is_footnote else bool(recent) and recent[0].is_evident
            )
            note, start = PrintedNote("" if mark.style == SMUDGE else mark.text, is_evident), mark.end
            notes.append(note)
        else:
            note, start = recent[0], 0
        for mark_start, mark_end in _find_run_in_marks(row, start, note.mark):
            note.add(row, start, mark_start)
            note, start = PrintedNote(row.text[mark_start:mark_end], note.is_evident), mark_end
            notes.append(note)
        note.add(row, start, len(row.text))
        latest[is_footnote] = note
    return notes


def _is_under_text(row: Row, mark: Mark, above: list[Row]) -> bool:
    """Whether a row stands under larger text on its page, without the square brackets that lists prefer."""
    return mark.style != SQUARE and sum(each.page == row.page and each.size > row.size for each in above) > 3


def _find_run_in_marks(row: Row, offset: int, mark: str) -> Iterator[tuple[int, int]]:
    """Find the raised numbers that open further notes within a row. Each is the next number, and follows a space."""
    number = int(mark) if mark.isdecimal() else -2
    for start, end in row.raised:
        if start > offset and row.text[start - 1] == " " and row.text[start:end] == str(number + 1):
            number += 1
            yield start, end
