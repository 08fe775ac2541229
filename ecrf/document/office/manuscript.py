"""What a manuscript holds, whatever its file type, and `Story`, which collects that for the readers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from ecrf.datatypes import Look, Run
from ecrf.document.office.symbols import translate_symbols
from ecrf.errors import InputError, LimitError
from ecrf.limits import MAX_MANUSCRIPT_PARAGRAPHS, MAX_MANUSCRIPT_TAGS
from ecrf.text.patterns import lazy

PAGE_SIZE = (595.0, 842.0)  # A4, on which every manuscript is taken to be set
_HYPERLINK = lazy(r'\s*+HYPERLINK\s++"([^"]*+)"')
_HEADING_STYLE = lazy(r"(?i)heading ?([1-9])")
_MEASURE = lazy(r"\s*+(-?\d{0,9}\.?\d{1,20})(pt|in|cm|mm|pc|pi|px|)")
_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 7.2 / 2.54, "pc": 12, "pi": 12, "px": 0.75}
# Soft hyphens and control characters go, a non-breaking hyphen becomes a plain one, and all line breaks become "\n".
_REPLACEMENTS = {
    **dict.fromkeys([*range(9), *range(14, 32), 0xAD, 0x200B, 0xFEFF]),
    **dict.fromkeys([11, 12, 13, 0x85, 0x2028, 0x2029], "\n"),
    0x2011: "-",
}

Changes = dict[str, Any]  # to a `Format`, by the names of its fields


class Format(NamedTuple):
    """How text and its paragraph are set. Lengths are in points."""

    size: float = 12.0
    bold: bool = False
    italic: bool = False
    colour: int = 0
    font: str = ""
    raised: bool = False
    hidden: bool = False
    link: str = ""

    style: str = ""  # the name of the paragraph's style
    heading: int = 0  # its level in the outline, from 1
    align: float = 0.0  # the share of a line's free space that lies to its left: 0.5 centres it
    indent: float = 0.0
    first_indent: float = 0.0  # of the first line, from `indent`
    space_before: float = 0.0
    space_after: float = 0.0
    starts_page: bool = False


@dataclass(eq=False, slots=True)
class Field:
    """A stretch of text that a program wrote and keeps up to date: a field, a content control or a reference mark."""

    code: str  # its instruction, tag or name, in which a reference manager keeps its records
    data: bytes = b""  # what the file stores with it, decoded
    shows_text: bool = False
    hides_text: bool = False


class Piece(NamedTuple):
    """Text in one format."""

    text: str
    format: Format
    field: Field | None = None  # the innermost one around it, links aside
    note: Note | None = None  # the note whose mark it is


class Cell(NamedTuple):
    """A place in a table."""

    row: object  # equal for the cells of one row only
    column: int


class Paragraph(NamedTuple):
    """A paragraph, with its automatic number as its first piece. Its text may have tabs and line breaks."""

    pieces: list[Piece]
    format: Format
    cell: Cell | None = None

    @property
    def text(self) -> str:
        return "".join([piece.text for piece in self.pieces])


@dataclass(eq=False, slots=True)
class Note:
    """A footnote or endnote. Its paragraphs do not hold its mark."""

    mark: str  # as it is printed
    is_endnote: bool
    story: Story

    def set_own_mark(self, mark: str) -> None:
        """Give the note a mark that its writer typed, and take the copy of it from the start of the note's text."""
        self.mark = mark.strip()
        pieces = self.story.paragraphs[0].pieces if self.story.paragraphs else []
        if pieces and (text := pieces[0].text.lstrip()).startswith(self.mark):
            pieces[0] = pieces[0]._replace(text=text.removeprefix(self.mark))


class Manuscript(NamedTuple):
    """The text of a file, as it is printed with all tracked changes accepted."""

    name: str  # for messages
    paragraphs: list[Paragraph]  # Those of a text box precede the paragraph that it is anchored in.
    notes: list[Note]  # the footnotes, and then the endnotes
    fields: list[Field]  # of the body

    def to_text(self) -> str:
        """Return the body and the notes as plain text.

        A blank line parts the paragraphs, unless the writer has typed blank lines to that end.
        """
        texts = [row.text for row in join_cells(self.paragraphs)]
        notes = [f"{note.mark} {join_paragraphs(note.story.paragraphs).text.strip()}" for note in self.notes]
        typed = "\n".join(text if text.strip() else "" for text in texts).strip("\n")
        if not typed and not notes:
            raise InputError(f"{self.name}: there is no text in it; if it holds scans, they need OCR")
        return "\n\n".join([*([typed] if "\n\n" in typed else texts), *notes])


@dataclass(slots=True)
class _OpenField:
    field: Field
    code: list[str] | None  # the parts of its instruction, until that ends and its text starts
    in_code: bool  # whether it stands in the instruction of another
    owner: Field | None  # the field and the link that its text gets
    link: str


@dataclass(eq=False, slots=True)
class Story:
    """A flow of paragraphs, such as the body or a note, which a reader builds from start to end."""

    paragraphs: list[Paragraph] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    cell: Cell | None = None  # of the paragraphs that end from now on
    _pieces: list[Piece] = field(default_factory=list)
    _open: list[_OpenField] = field(default_factory=list)
    _breaks_page: bool = False

    @property
    def has_text(self) -> bool:
        """Whether the current paragraph has any text yet."""
        return bool(self._pieces)

    def add_text(self, text: str, format: Format, note: Note | None = None) -> None:
        """Add text to the current paragraph, unless it is hidden or is part of a field's instruction."""
        owner = None
        if self._open:
            inner = self._open[-1]
            if inner.code is not None or inner.in_code:
                return
            if inner.link:
                format = format._replace(link=inner.link)
            if owner := inner.owner:
                owner.shows_text |= not format.hidden
                owner.hides_text |= format.hidden
        if not text.isprintable() or not text.isascii():
            text = translate_symbols(text, format.font).translate(_REPLACEMENTS)
        if (text or note) and not format.hidden:
            self._pieces.append(Piece(text, format, owner, note))

    def take_raised_text(self) -> str:
        """Remove and return the raised text that was added last, if the current paragraph ends with any."""
        is_raised = self._pieces and self._pieces[-1].format.raised and not self._pieces[-1].note
        return self._pieces.pop().text if is_raised else ""

    def end_paragraph(self, format: Format, number: str = "") -> None:
        """End the current paragraph. `number` is its automatic number or bullet."""
        pieces, self._pieces = self._pieces, []
        if number and any(piece.text.strip() for piece in pieces):
            pieces.insert(0, Piece(f"{number} ", format._replace(raised=False)))
        if self._breaks_page:
            format, self._breaks_page = format._replace(starts_page=True), False
        if not format.heading and (match := _HEADING_STYLE.fullmatch(format.style)):
            format = format._replace(heading=int(match[1]))
        self.paragraphs.append(Paragraph(pieces, format, self.cell))

    def finish(self, format: Format) -> None:
        """End the current paragraph if it has any text."""
        if self._pieces:
            self.end_paragraph(format)

    def break_page(self, format: Format) -> None:
        """Start a new page, and with it a paragraph."""
        self.finish(format)
        self._breaks_page = True

    def insert(self, box: Story) -> None:
        """Put a text box's paragraphs before the current one."""
        self.paragraphs += box.paragraphs
        self.fields += box.fields

    def open_field(self, code: str | None = None) -> None:
        """Start a field's text or, without `code`, its instruction, which `add_code` then gives."""
        outer = self._open[-1] if self._open else _OpenField(Field(""), None, False, None, "")
        in_code = outer.in_code or outer.code is not None
        self._open.append(_OpenField(Field(""), [code or ""], in_code, outer.owner, outer.link))
        if code is not None:
            self.end_code()

    def add_code(self, text: str) -> None:
        """Add to the instruction of the innermost field."""
        if self._open and (code := self._open[-1].code) is not None:
            code.append(text)

    def add_data(self, data: bytes) -> None:
        """Store data with the innermost field and, if that stands in another's instruction, with that one."""
        if self._open:
            self._open[-2 if self._open[-1].in_code else -1].field.data = data

    def end_code(self) -> None:
        """End the innermost field's instruction, and start its text."""
        if not self._open or (inner := self._open[-1]).code is None:
            return
        inner.field.code, inner.code = "".join(inner.code).strip(), None
        if inner.field.code.startswith("HYPERLINK"):
            inner.link = link[1] if (link := _HYPERLINK.match(inner.field.code)) else ""
        elif inner.field.code:
            inner.owner = inner.field
            self.fields.append(inner.field)

    def close_field(self) -> None:
        """End the innermost field."""
        self.end_code()
        del self._open[-1:]


def check_size(name: str, tags: int, paragraphs: int) -> None:
    """Raise `EcrfError` if a file has too many tags or paragraphs. Both are counted before it is parsed."""
    if tags > MAX_MANUSCRIPT_TAGS:
        raise LimitError(f"{name}: it has over {MAX_MANUSCRIPT_TAGS:,} tags or control words; split it")
    if paragraphs > MAX_MANUSCRIPT_PARAGRAPHS:
        raise LimitError(f"{name}: it has over {MAX_MANUSCRIPT_PARAGRAPHS:,} paragraphs; split it")


def make_manuscript(name: str, body: Story) -> Manuscript:
    """Make a manuscript of a body and of the notes whose marks it shows."""
    notes = [piece.note for paragraph in body.paragraphs for piece in paragraph.pieces if piece.note]
    return Manuscript(name, body.paragraphs, sorted(notes, key=lambda note: note.is_endnote), body.fields)


def join_paragraphs(paragraphs: list[Paragraph], separator: str = "\n") -> Paragraph:
    """Make one paragraph of those that have any text. It has the format of the first."""
    filled = [paragraph for paragraph in paragraphs if paragraph.text.strip()] or [Paragraph([], Format())]
    pieces = [piece for each in filled for piece in (Piece(separator, each.format), *each.pieces)]
    return filled[0]._replace(pieces=pieces[1:])


def join_cells(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Make one paragraph, with tabs, of each row of a table whose cells have only a paragraph each."""
    for row, group in groupby(paragraphs, lambda paragraph: paragraph.cell and paragraph.cell.row):
        members = list(group)
        filled = [paragraph.cell for paragraph in members if paragraph.text.strip()] if row is not None else []
        yield from [join_paragraphs(members, "\t")] if filled and len(set(filled)) == len(filled) else members


def make_run(start: int, end: int, format: Format) -> Run:
    """Make the run of a stretch of text in this format."""
    size = min(max(format.size, 1.0), 200.0)
    look = Look(size, format.bold, format.italic, format.colour, min(format.heading, 6))
    return Run(start, end, look, None, format.font, format.raised, format.link)


def list_runs(pieces: Iterable[Piece]) -> tuple[Run, ...]:
    """Return the runs of the pieces' joined text. They leave out the white space at their ends."""
    runs, offset = [], 0
    for format, group in groupby(pieces, lambda piece: piece.format):
        for line in re.split("(\n)", "".join([piece.text for piece in group])):
            if core := line.strip():
                start = offset + len(line) - len(line.lstrip())
                runs.append(make_run(start, start + len(core), format))
            offset += len(line)
    return tuple(runs)


def parse_length(text: str | None, bare_unit: float = 1.0) -> float:
    """Return a length such as "1.5cm" in points, or 0 if it is none. A bare number counts in `bare_unit` points."""
    match = _MEASURE.match(text or "")
    return round(float(match[1]) * _POINTS.get(match[2], bare_unit), 2) if match else 0.0


def parse_count(text: str | None, default: int = 0) -> int:
    """Return a whole number of up to nine digits, or else the default."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def parse_colour(text: str | None) -> int:
    """Return a colour that is written as six hex digits. Any other, such as "auto", is black."""
    return int(text[-6:], 16) if text and re.fullmatch("#?[0-9A-Fa-f]{6}", text) else 0
