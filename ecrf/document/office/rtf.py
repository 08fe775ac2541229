"""Reading Rich Text Format (.rtf).

RTF repeats a style's formatting wherever the style is used, and prints each list item's number beside it. So only the
names are read of the style sheet, and nothing of the table of lists.
"""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field

from ecrf.document.office.manuscript import Cell, Changes, Format, Manuscript, Note, Story, check_size, make_manuscript
from ecrf.document.office.numbering import BULLET, format_number
from ecrf.document.office.rtf_syntax import (
    CLOSE,
    DOCUMENT_ENCODINGS,
    FONT_ENCODINGS,
    OPEN,
    SYMBOL_ENCODING,
    TEXT,
    name_code_page,
    tokenise,
)
from ecrf.document.office.symbols import PRIVATE_PAGE
from ecrf.errors import InputError, LimitError
from ecrf.limits import MAX_XML_DEPTH
from ecrf.text.patterns import word_set

# A group's destination says what its text is. These groups are left out, as is any unknown one that starts with "\*".
_LEFT_OUT = word_set("""
    info pict objdata header headerl headerr headerf footer footerl footerr footerf ftnsep ftnsepc ftncn aftnsep
    aftnsepc aftncn annotation xe tc sp shprslt nonshppict nonesttables listtable listoverridetable pn
""")
_COLLECTED = word_set("fonttbl colortbl stylesheet listtext pntext fldinst datafield")  # Their text is not printed.
_STORIES = word_set("footnote shptxt dptxbxtext")
_WRAPPERS = word_set("shpinst do ud nesttableprops")
_CHARACTERS = {
    **{"tab": "\t", "line": "\n", "~": "\xa0", "_": "-", "emdash": "—", "endash": "–", "bullet": BULLET},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " "},
}
_SWITCHES = {"b": "bold", "i": "italic", "v": "hidden", "super": "raised", "pagebb": "starts_page"}
_LENGTHS = {"li": "indent", "fi": "first_indent", "sb": "space_before", "sa": "space_after"}  # in twentieths of a point
_PARAGRAPH_FIELDS = ("style", "heading", "align", "starts_page", *_LENGTHS.values())
_SETTINGS: dict[str, Changes] = {
    **{"ql": {"align": 0.0}, "qj": {"align": 0.0}, "qc": {"align": 0.5}, "qr": {"align": 1.0}},
    **{"nosupersub": {"raised": False}, "sub": {"raised": False}},
    "pard": {name: value for name, value in Format()._asdict().items() if name in _PARAGRAPH_FIELDS},
    "plain": {name: value for name, value in Format()._asdict().items() if name not in _PARAGRAPH_FIELDS},
}
_NOTE_STYLES = {"nar": "1", "nalc": "a", "nauc": "A", "nrlc": "i", "nruc": "I", "nchi": "*"}  # after "ftn" or "aftn"
_START_BYTES = 16 << 20  # When only a start is wanted, no more than this is checked against the limit.


@dataclass(slots=True)
class _Group:
    """What holds inside one pair of braces. A group starts as a copy of the one around it."""

    story: Story
    format: Format = field(default_factory=Format)
    font: int | None = None
    destination: str = ""  # one of `_COLLECTED`, or "" for printed text
    note: Note | None = None
    fallback_length: int = 1  # the number of characters that follow a \u, for programs that do not know it
    is_deleted: bool = False
    in_table: bool = False
    opened_by: str = ""  # the word whose work ends with this very group


def read_rtf(data: bytes, name: str, max_paragraphs: int | None) -> Manuscript:
    """Read the document, or a start of it that has `max_paragraphs`."""
    end = _START_BYTES if max_paragraphs else len(data)
    words, groups, pars, pards = (data.count(sign, 0, end) for sign in (b"\\", b"{", b"\\par", b"\\pard"))
    check_size(name, words + groups, pars - pards)
    return make_manuscript(name, _Reader(name).read(data.decode("latin-1"), max_paragraphs))


class _Reader:
    """Follows the groups and control words of one document."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._group = _Group(Story())
        self._outer: list[_Group] = []
        self._encoding, self._default_font = "cp1252", 0
        self._font_encodings: dict[int | None, str] = {}
        self._tables: dict[str, dict[int | None, str]] = {"fonttbl": {}, "stylesheet": {}}  # names, by number
        self._entry: int | None = 0  # the number of the font or style that is being defined
        self._colours, self._colour = list[int](), 0
        self._bytes: list[str] = []  # Text waits in these two, since one character may take several tokens.
        self._units: list[str] = []
        self._to_skip = 0  # of a fallback
        self._collected: list[str] = []
        self._number = ""  # of the current list item
        self._cell = Cell(object(), 0)
        self._note_styles = {"ftn": "1", "aftn": "i"}
        self._note_counts = {"ftn": 0, "aftn": 0}
        self._is_numbered = False  # whether the next note to end has an automatic number

    def read(self, data: str, max_paragraphs: int | None) -> Story:
        """Read the body."""
        body, previous, skipped_depth = self._group.story, "", 0
        for word, number, text in tokenise(data):
            if skipped_depth:
                skipped_depth += (word == OPEN) - (word == CLOSE)
                if not skipped_depth:
                    self._close_group()
            elif word == TEXT:
                self._add_bytes(text)
            elif word == "u":
                self._add_unit(number or 0)
            elif word != "uc":
                self._flush()
                is_known = word in _COLLECTED or word in _STORIES or word in _WRAPPERS
                if word in _LEFT_OUT or (previous == "*" and not is_known) or (previous, word) == ("upr", OPEN):
                    if word == OPEN:  # the first of two versions of a text, which lacks Unicode
                        self._open_group()
                    skipped_depth = 1
                else:
                    self._obey(word, number)
                if max_paragraphs and len(body.paragraphs) >= max_paragraphs:
                    return body
            else:
                self._group.fallback_length = max(number or 0, 0)
            previous = word
        if self._outer:
            raise InputError(f"{self._name}: the document is damaged or cut short; fetch it again")
        body.finish(self._group.format)
        return body

    def _obey(self, word: str, number: int | None) -> None:
        group = self._group
        if word == OPEN:
            self._open_group()
        elif word == CLOSE:
            self._close_group()
        elif word in _CHARACTERS:
            self._add_text(_CHARACTERS[word])
        elif word in _COLLECTED:
            group.destination = group.opened_by = word
            self._collected = []
        elif group.destination in ("fonttbl", "colortbl", "stylesheet"):
            self._define(word, number)
        elif changes := self._read_changes(word, number):
            group.format = group.format._replace(**changes)
        elif word in _STORIES and not group.opened_by:
            group.story, group.opened_by, group.in_table = Story(), word, False
            group.format = group.format._replace(raised=False)
            group.note = Note("", False, group.story) if word == "footnote" else group.note
        elif word == "field" and not group.opened_by:
            group.opened_by = word
            group.story.open_field()
        elif word in ("par", "sect", "page", "cell", "nestcell", "row", "nestrow"):
            self._end_paragraph(word)
        else:
            self._set_state(word, number)

    def _read_changes(self, word: str, number: int | None) -> Changes | None:
        """Return what a control word changes in the format, if anything."""
        group, value = self._group, number or 0
        if word in _SWITCHES:
            return {_SWITCHES[word]: number != 0}
        if word in _LENGTHS:
            return {_LENGTHS[word]: value / 20}
        if word == "fs":
            return {"size": value / 2 or 12.0}
        if word == "up":
            return {"raised": number is None or value > 4}
        if word == "cf":
            return {"colour": self._colours[value] if 0 <= value < len(self._colours) else 0}
        if word == "outlinelevel":
            return {"heading": value + 1 if 0 <= value < 9 else 0}
        if word == "s":
            return {"style": self._tables["stylesheet"].get(value, "")}
        if word == "f":
            group.font = value
            return {"font": self._tables["fonttbl"].get(value, "")}
        if word == "plain":
            group.font, group.is_deleted = None, False
        elif word == "pard":
            group.in_table = False
        return _SETTINGS.get(word)

    def _set_state(self, word: str, number: int | None) -> None:
        group = self._group
        if word == "fldrslt":
            group.story.end_code()
        elif word == "intbl":
            group.in_table = True
        elif word == "deleted":
            group.is_deleted = number != 0
        elif word == "chftn":
            self._is_numbered = True
        elif word == "ftnalt" and group.note:
            group.note.is_endnote = True
        elif word == "deff":
            self._default_font = number or 0
        elif word == "ansicpg":
            self._encoding = name_code_page(number) or self._encoding
        elif word in DOCUMENT_ENCODINGS:
            self._encoding = DOCUMENT_ENCODINGS[word]
        elif (style := word.removeprefix("a").removeprefix("ftn")) in _NOTE_STYLES:
            self._note_styles[word.removesuffix(style)] = _NOTE_STYLES[style]

    def _define(self, word: str, number: int | None) -> None:
        """Obey a control word in the table of fonts, colours or styles."""
        if word == ("f" if self._group.destination == "fonttbl" else "s"):
            self._entry = number
        elif word == "fcharset" and number in FONT_ENCODINGS:
            self._font_encodings[self._entry] = FONT_ENCODINGS[number]
        elif word == "cpg" and (encoding := name_code_page(number)):
            self._font_encodings[self._entry] = encoding
        elif word in ("red", "green", "blue"):
            self._colour |= (number or 0) % 256 << {"red": 16, "green": 8, "blue": 0}[word]

    def _open_group(self) -> None:
        if len(self._outer) >= MAX_XML_DEPTH:
            raise LimitError(f"{self._name}: it is nested more than {MAX_XML_DEPTH} deep; save it again, as .docx")
        self._outer.append(self._group)
        self._group = copy(self._group)
        self._group.opened_by = ""

    def _close_group(self) -> None:
        if not self._outer:
            return
        inner, self._group = self._group, self._outer.pop()
        if inner.opened_by == "field":
            inner.story.close_field()
        elif inner.opened_by in ("listtext", "pntext"):
            number = "".join(self._collected).strip()
            self._number = number if any(map(str.isalnum, number)) and number != "o" else number and BULLET
        elif inner.opened_by == "datafield":
            with suppress(ValueError):
                inner.story.add_data(bytes.fromhex("".join(self._collected)))
        elif inner.opened_by in _STORIES:
            inner.story.finish(inner.format)
            if inner.opened_by == "footnote" and inner.note:
                self._add_note(inner.note)
            else:
                self._group.story.insert(inner.story)
        elif not self._outer:
            inner.story.finish(inner.format)

    def _add_note(self, note: Note) -> None:
        """Give a note its mark: an automatic number, or else the raised text that stands before it."""
        group, kind = self._group, "aftn" if note.is_endnote else "ftn"
        is_numbered, self._is_numbered = self._is_numbered, False
        if group.is_deleted or group.format.hidden:
            return
        if is_numbered:
            self._note_counts[kind] += 1
            note.mark = format_number(self._note_counts[kind], self._note_styles[kind])
        else:
            note.set_own_mark(group.story.take_raised_text())
        group.story.add_text(note.mark, group.format._replace(raised=True), note)

    def _end_paragraph(self, word: str) -> None:
        group, story = self._group, self._group.story
        if group.destination:
            return
        story.cell = self._cell if group.in_table or word.endswith("cell") else None
        if word.endswith("row"):
            self._cell, story.cell = Cell(object(), 0), None
        elif word.endswith("cell"):
            story.end_paragraph(group.format, self._number)
            self._cell, self._number = self._cell._replace(column=self._cell.column + 1), ""
        elif word == "page":
            story.break_page(group.format)
        elif not group.is_deleted and (story.has_text or not group.format.hidden):
            story.end_paragraph(group.format, "" if group.note else self._number)
            self._number = self._number if group.note else ""
        elif not story.has_text:
            self._number = ""

    def _add_bytes(self, text: str) -> None:
        text, self._to_skip = text[self._to_skip :], max(self._to_skip - len(text), 0)
        if text:
            if self._units:
                self._flush()
            self._bytes.append(text)

    def _add_unit(self, number: int) -> None:
        """Add a UTF-16 code unit, which RTF writes as a signed number."""
        if self._bytes:
            self._flush()
        self._units.append(chr(number if 0 <= number <= 0x10FFFF else number % 0x10000))
        self._to_skip = self._group.fallback_length

    def _flush(self) -> None:
        """Decode the waiting text, and add it."""
        self._to_skip = 0
        if self._units:
            units, self._units = "".join(self._units), []
            self._add_text(units.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        elif self._bytes:
            data, self._bytes = "".join(self._bytes).encode("latin-1"), []
            font = self._default_font if self._group.font is None else self._group.font
            encoding = self._font_encodings.get(font, self._encoding)
            if encoding != SYMBOL_ENCODING:
                self._add_text(data.decode(encoding, "replace"))
            elif self._group.destination in ("", "listtext", "pntext"):
                self._add_text("".join([chr(byte + PRIVATE_PAGE * (byte > 32)) for byte in data]))
            else:
                self._add_text(data.decode("latin-1"))

    def _add_text(self, text: str) -> None:
        group = self._group
        if group.is_deleted:
            return
        if not group.destination:
            group.story.add_text(text, group.format)
        elif group.destination == "fldinst":
            group.story.add_code(text)
        elif group.destination == "colortbl":
            self._colours += [self._colour] * text.count(";")
            self._colour = 0
        else:
            self._collected.append(text)
            if group.destination in self._tables and ";" in text:
                self._tables[group.destination][self._entry] = "".join(self._collected).partition(";")[0].strip()
                self._collected, self._entry = [], 0
