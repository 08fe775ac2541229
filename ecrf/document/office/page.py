"""Setting a manuscript's first page roughly, since its file gives the text no places.

Models that read a page by its layout need to know only which lines are centred, short, indented or set apart. So all
fonts have one table of widths, and all lines are single-spaced. A page break is a wide gap: a title page is often
followed by the abstract's.
"""

from dataclasses import dataclass, field, replace
from itertools import groupby

from ecrf.datatypes import Block, Run
from ecrf.document.office.manuscript import (
    PAGE_SIZE,
    Format,
    Note,
    Paragraph,
    Piece,
    join_paragraphs,
    make_run,
)
from ecrf.text.patterns import lazy

MAX_PARAGRAPHS = 150  # more than a page holds, with its empty ones
_MAX_CHARACTERS = 12_000
_SPARE_MARKS = "*†‡§¶"
# In points.
_MARGIN, _TAB, _MAX_GAP = 72.0, 36.0, 48.0
_NOTES_TOP = 0.8 * PAGE_SIZE[1]
# In ems.
_LEADING, _RISE, _RAISED_SIZE = 1.17, 0.35, 0.65
_NARROW, _CAPITAL, _SMALL, _WIDE = 0.27, 0.68, 0.48, 1.0
_WORD = lazy(r"\n|[^\S\n]++|\S++")


@dataclass(slots=True)
class _Word:
    """Text that stays on one line, and the white space before it."""

    space: str
    pieces: list[Piece] = field(default_factory=list)


def set_first_page(paragraphs: list[Paragraph], source: str | None) -> Block:
    """Return the first page that these paragraphs fill, as a block like a PDF's, with its footnotes at the foot."""
    page = _Page()
    for row, group in groupby(_tell_marks_apart(paragraphs), lambda each: each.cell and each.cell.row):
        if row is None:
            page.set_column(list(group), _MARGIN, PAGE_SIZE[0] - _MARGIN)
        else:
            page.set_row(list(group))
    page.set_notes()
    return Block("".join(page.parts), source, 1, tuple(page.runs), PAGE_SIZE)


def _tell_marks_apart(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Keep the marks of notes from being read as the typed marks of affiliations.

    A note gets a symbol if a typed mark like its own opens a paragraph, and a comma parts it from a raised neighbour.
    """
    openings = (paragraph.pieces[0] for paragraph in paragraphs if paragraph.pieces)
    typed = {piece.text.strip() for piece in openings if piece.format.raised and not piece.note}
    symbols = (symbol for symbol in _SPARE_MARKS if not any(symbol in each.text for each in paragraphs))
    changed = []
    for paragraph in paragraphs:
        pieces: list[Piece] = []
        for piece in paragraph.pieces:
            if piece.note and piece.note.mark in typed:
                mark = next(symbols, piece.text)
                piece = piece._replace(text=mark, note=replace(piece.note, mark=mark))
            last = pieces[-1] if pieces else None
            is_beside_mark = last and (last.note or piece.note) and last.format.raised and piece.format.raised
            if last and is_beside_mark and (last.text[-1:] + piece.text[:1]).isalnum():
                pieces.append(Piece(",", piece.format))
            pieces.append(piece)
        changed.append(paragraph._replace(pieces=pieces))
    return changed


class _Page:
    """A page that is filled from the top."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.runs: list[Run] = []
        self._length = 0
        self._top = self._bottom = _MARGIN  # of the next line, and of the last that has text
        self._notes: list[Note] = []

    def set_column(self, paragraphs: list[Paragraph], left: float, right: float) -> None:
        """Set paragraphs until the page is full. One that has begun is finished."""
        for paragraph in paragraphs:
            if self._bottom < PAGE_SIZE[1] - _MARGIN:
                self._set_paragraph(paragraph, left, right)

    def set_row(self, paragraphs: list[Paragraph]) -> None:
        """Set the cells of a table's row side by side, at equal widths."""
        cells = [list(cell) for _, cell in groupby(paragraphs, lambda paragraph: paragraph.cell)]
        width, top, bottom = (PAGE_SIZE[0] - 2 * _MARGIN) / len(cells), self._top, self._top
        for column, cell in enumerate(cells):
            self._top = self._bottom = top
            self.set_column(cell, _MARGIN + column * width, _MARGIN + (column + 1) * width)
            bottom = max(bottom, self._top)
        self._top = self._bottom = bottom

    def set_notes(self) -> None:
        """Set the page's footnotes, and the endnotes whose marks stand in its top third, as an author's may."""
        self._top = self._bottom = max(self._top + _MAX_GAP / 2, _NOTES_TOP)
        for note in list(self._notes):
            paragraph = join_paragraphs(note.story.paragraphs)
            pieces = [Piece(note.mark, paragraph.format._replace(raised=True)), Piece(" ", paragraph.format)]
            self._set_paragraph(paragraph._replace(pieces=pieces + paragraph.pieces), _MARGIN, PAGE_SIZE[0] - _MARGIN)

    def _set_paragraph(self, paragraph: Paragraph, left: float, right: float) -> None:
        format = paragraph.format
        self._top += max(format.space_before, 0) + _MAX_GAP * format.starts_page
        left += min(max(format.indent, 0), (right - left) / 2)
        start = left + min(max(format.first_indent, -_MARGIN), (right - left) / 2)
        for words in _break_lines(
            _cut_words(paragraph.pieces, _MAX_CHARACTERS - self._length), right - start, right - left
        ):
            if words:
                self._set_line(words, start + format.align * max(right - start - _measure_line(words), 0))
            else:
                self._top += _LEADING * format.size
            start = left
        self._top += max(format.space_after, 0)

    def _set_line(self, words: list[_Word], left: float) -> None:
        size = max(_size_of(piece.format) for word in words for piece in word.pieces)
        self._top = min(self._top, self._bottom + _MAX_GAP) if self.parts else _MARGIN
        gap = self._top - self._bottom
        separator = "" if not self.parts else "\n" if 0 <= gap < 0.3 * size else "\n\n"
        baseline, previous = self._top + 0.8 * size, None
        for word in words:
            space = _measure_space(word)
            left += space
            separator = separator or " " * bool(space and previous)
            for piece in word.pieces:
                own_size, format = _size_of(piece.format), piece.format
                bottom = baseline + 0.2 * own_size - _RISE * format.size * format.raised
                right, start = left + _measure(piece), self._length + len(separator)
                if previous == format and space < own_size:
                    last = self.runs.pop()
                    start, left = last.start, last.box[0] if last.box else left
                self.parts += separator, piece.text
                self._length += len(separator) + len(piece.text)
                run = make_run(start, self._length, format._replace(size=own_size, heading=0))
                self.runs.append(run._replace(box=(left, bottom - own_size, right, bottom)))
                if piece.note and (not piece.note.is_endnote or self._top < PAGE_SIZE[1] / 3):
                    self._notes.append(piece.note)
                left, separator, space, previous = right, "", 0.0, format
        self._top = self._bottom = self._top + _LEADING * size


def _cut_words(pieces: list[Piece], room: int) -> list[_Word]:
    """Cut a paragraph into words, up to `room` characters. A line break is a word without pieces."""
    words: list[_Word] = []
    space = ""
    for piece in pieces:
        for text in _WORD.findall(piece.text[: max(room, 0)]):
            if text == "\n":
                words.append(_Word(""))
                space = ""
            elif text.isspace():
                space += text
            else:
                if space or not words or not words[-1].pieces:
                    words.append(_Word(space))
                words[-1].pieces.append(piece._replace(text=text))
                space = ""
        room -= len(piece.text)
    return words


def _break_lines(words: list[_Word], first_width: float, width: float) -> list[list[_Word]]:
    lines: list[list[_Word]] = [[]]
    room = first_width
    for word in words:
        if not word.pieces or (lines[-1] and _measure_line([word]) > room):
            lines.append([])
            word.space, room = "", width
        if word.pieces:
            lines[-1].append(word)
            room -= _measure_line([word])
    return lines


def _size_of(format: Format) -> float:
    return round(min(max(format.size, 1.0), 72.0) * (_RAISED_SIZE if format.raised else 1), 1)


def _measure(piece: Piece) -> float:
    ems = (
        _NARROW if each in "fijlrtI.,;:()'-" else _WIDE if each > "\u2e7f" else _CAPITAL if each.isupper() else _SMALL
        for each in piece.text
    )
    return sum(ems) * _size_of(piece.format)


def _measure_space(word: _Word) -> float:
    tabs = word.space.count("\t")
    return min(tabs * _TAB + (len(word.space) - tabs) * _NARROW * _size_of(word.pieces[0].format), PAGE_SIZE[0] / 3)


def _measure_line(words: list[_Word]) -> float:
    return sum(_measure_space(word) + sum(map(_measure, word.pieces)) for word in words)
