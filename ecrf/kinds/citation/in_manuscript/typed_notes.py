"""Turning the endnotes that a writer typed under a heading such as "Notes" into notes like the word processor's own."""

from collections.abc import Iterator

from ecrf.document.office.manuscript import Manuscript, Note, Paragraph, Piece, Story, join_cells
from ecrf.kinds.citation.in_manuscript.sections import Opening, classify_opening, is_marked_as_reference
from ecrf.kinds.citation.in_pdf.notes.marks import LETTER, SYMBOL, Mark, is_notes_heading, parse_mark
from ecrf.kinds.citation.in_pdf.rows import is_list_heading

_MAX_STEP = 3  # from one note's number to the next; a writer may have deleted a note or two
_MAX_LEAD_LINES = 3  # before the first mark, or one that restarts the count
_MAX_NOTE_LINES = 30  # without a mark, between two notes


def lift_typed_notes(manuscript: Manuscript) -> Manuscript:
    """Move the typed endnotes from the body to the end of the notes. Their headings stay."""
    paragraphs = list(join_cells(manuscript.paragraphs))
    starts = [index for index, each in enumerate(paragraphs) if is_notes_heading(_read_first_line(each))]
    body, notes, done = [], [], 0
    for start, stop in zip(starts, [*starts[1:], len(paragraphs)], strict=False):
        heading, *rest = _split_lines(paragraphs[start])
        found, count = _read_notes(heading, [rest, *map(_split_lines, paragraphs[start + 1 : stop])])
        if found:
            body += [*paragraphs[done:start], heading]
            notes += found
            done = start + count
    if not notes:
        return manuscript
    return manuscript._replace(paragraphs=body + paragraphs[done:], notes=manuscript.notes + notes)


def _read_first_line(paragraph: Paragraph) -> str:
    return "".join([piece.text for piece in paragraph.pieces if not piece.note]).strip().partition("\n")[0].rstrip()


def _split_lines(paragraph: Paragraph) -> list[Paragraph]:
    """Cut a paragraph at its line breaks. Blank lines, leading white space and the marks of real notes are dropped."""
    lines: list[list[Piece]] = [[]]
    for piece in paragraph.pieces:
        for index, text in enumerate([] if piece.note else piece.text.split("\n")):
            if index:
                lines.append([])
            if kept := text if lines[-1] else text.lstrip():
                lines[-1].append(piece._replace(text=kept))
    return [paragraph._replace(pieces=pieces) for pieces in lines if pieces]


def _read_notes(heading: Paragraph, paragraphs: list[list[Paragraph]]) -> tuple[list[Note], int]:
    """Return the notes in the paragraphs under a heading, each given as its lines, and how many paragraphs they fill.

    A paragraph without a mark belongs to the note above it only if another note follows.
    """
    notes: list[Note] = []
    waiting: list[Paragraph] = []
    count, last, is_divided = 0, 0, False
    for index, lines in enumerate(paragraphs, 1):
        for line in lines:
            mark = _read_mark(line)
            limit = _MAX_NOTE_LINES if notes and mark.number != 1 else _MAX_LEAD_LINES
            if is_marked_as_reference(line) or is_list_heading(line.text) or len(waiting) > limit:
                return notes, count
            if not line.format.heading and _opens_note(mark, last):
                if waiting and not notes:  # such as thanks, which often stand first and have no number
                    notes.append(Note("*", True, Story()))
                if waiting:
                    notes[-1].story.paragraphs += waiting
                text = line._replace(pieces=list(_drop_start(line.pieces, mark.end)))
                notes.append(Note(str(mark.number) if mark.number > 0 else mark.text, True, Story([text])))
                waiting, count, last, is_divided = [], index, max(mark.number, 0) or last, False
            elif count == index:
                notes[-1].story.paragraphs.append(line)
            elif opening := classify_opening(line):
                if not _divides_notes(line, opening, heading):
                    return notes, count
                is_divided = True
            elif is_divided:  # The heading has started a chapter, not a chapter's notes.
                return notes, count
            else:
                waiting.append(line)
    return notes, count


def _read_mark(line: Paragraph) -> Mark:
    first = line.pieces[0]
    return parse_mark(line.text, ((0, len(first.text.rstrip())),) if first.format.raised else ())


def _opens_note(mark: Mark, last: int) -> bool:
    """Whether a mark may follow that of the note with the number `last`, which is 0 if there is none."""
    if mark.style in (SYMBOL, LETTER):
        return mark.style == SYMBOL
    return mark.number > 0 and (not last or mark.number == 1 or 0 <= mark.number - last <= _MAX_STEP)


def _divides_notes(line: Paragraph, opening: Opening, heading: Paragraph) -> bool:
    """Whether a heading may stand within the notes, as a chapter's title does in those of a book."""
    if opening is Opening.FLOAT:
        return False
    if heading.format.heading:
        return not 0 < line.format.heading <= heading.format.heading
    return not line.format.heading


def _drop_start(pieces: list[Piece], length: int) -> Iterator[Piece]:
    for piece in pieces:
        if text := piece.text[max(length, 0) :]:
            yield piece._replace(text=text)
        length -= len(piece.text)
