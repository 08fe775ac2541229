"""Reading a Word document (.docx), in the usual or the Strict form of Office Open XML."""

import binascii
import posixpath
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass

from ecrf.document.office.archive import RESAVE, Archive, Element, damage_error, local_name
from ecrf.document.office.docx_styles import NUMBER_STYLES, Lists, Names, Styles, is_on
from ecrf.document.office.manuscript import Cell, Format, Manuscript, Note, Story, make_manuscript, parse_count
from ecrf.document.office.numbering import format_number
from ecrf.document.office.symbols import PRIVATE_PAGE
from ecrf.errors import EcrfWarning, InputError

_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
# Deleted text, the reading aids over Japanese words, and properties, which are read with what they belong to.
_LEFT_OUT = frozenset(("del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "sdtEndPr", "tblPr", "trPr", "tcPr", "sectPr"))
_DRAWINGS = frozenset(("drawing", "pict", "object"))


@dataclass(slots=True)
class _Notes:
    """The footnotes, or the endnotes."""

    unread: dict[str | None, Element]  # by id
    links: dict[str, str]
    style: str
    next_number: int


def read_docx(archive: Archive, max_paragraphs: int | None) -> Manuscript:
    """Read the document, or a start of it that has at least `max_paragraphs`."""
    path = _read_relations(archive, "")[0].get("officeDocument", "word/document.xml")
    root = archive.parse(path, max_paragraphs)
    if local_name(root.tag) != "document":
        raise InputError(f"{archive.name}: this is a workbook or a presentation; copy its text into a plain text file")
    reader = _Reader(archive, path, root, max_paragraphs)
    return make_manuscript(archive.name, reader.read_story(root))


def _read_relations(archive: Archive, path: str) -> tuple[dict[str, str], dict[str, str]]:
    """Return the paths of the parts that a part uses, by their type, and the addresses of its links, by their id."""
    folder, name = posixpath.split(path)
    parts, links = {}, {}
    for relation in archive.parse_optional(posixpath.join(folder, "_rels", f"{name}.rels")):
        target = relation.get("Target", "")
        if relation.get("TargetMode") == "External":
            links[relation.get("Id")] = target
        else:
            parts[posixpath.basename(relation.get("Type", ""))] = posixpath.normpath(
                posixpath.join(folder, target)
            ).lstrip("/")
    return parts, links


class _Reader:
    """Walks the XML of one document. An element that it does not know counts as a wrapper of its children."""

    def __init__(self, archive: Archive, path: str, root: Element, max_paragraphs: int | None) -> None:
        self._archive, self._root, self._max_paragraphs = archive, root, max_paragraphs
        self._names = Names(root)
        self._parts, self._links = _read_relations(archive, path)
        self._styles = Styles(archive.parse_optional(self._parts.get("styles", "word/styles.xml")), self._names)
        self._lists: Lists | None = None  # These two are read when they are first needed.
        self._notes: dict[str, _Notes] = {}
        self._story = Story()
        self._in_note = False
        self._unmarked: Note | None = None  # a note whose mark is the next text

    def read_story(self, parent: Element) -> Story:
        """Read the body, a note or a text box."""
        outer, self._story = self._story, Story()
        self._read_children(parent, Format())
        self._story.finish(Format())
        story, self._story = self._story, outer
        return story

    def _read_children(self, parent: Element, format: Format) -> None:
        story, names = self._story, self._names
        for element in parent:
            name = local_name(element.tag)
            if name in _LEFT_OUT:
                continue
            if name == "t":
                self._add_text(element.text or "", format)
            elif name == "r":
                properties = names.child(element, "rPr")
                self._read_children(
                    element, format if properties is None else self._styles.format_run(properties, format)
                )
            elif name == "p":
                self._read_paragraph(element)
            elif name == "tr":
                self._read_row(element, format)
            elif name == "tc":
                story.cell = story.cell and story.cell._replace(column=story.cell.column + 1)
                self._read_children(element, format)
            elif name == "hyperlink":
                key = next((value for attribute, value in element.items() if local_name(attribute) == "id"), "")
                self._read_children(element, format._replace(link=self._links.get(key, "")))
            elif name in ("sdt", "fldSimple"):
                self._read_field(element, format)
            elif name == "AlternateContent":  # the same content twice, for new programs and for old ones
                self._read_children(element[0] if len(element) else (), format)
            elif name in _DRAWINGS:
                self._read_text_boxes(() if format.hidden else element)
            elif not self._read_sign(name, element, format):
                self._read_children(element, format)

    def _read_sign(self, name: str, element: Element, format: Format) -> bool:
        """Read an element that stands for a character, a note's mark or a part of a field. Return whether it is one."""
        story, get = self._story, self._names.get
        if name == "br" and get(element, "type") == "page":
            story.break_page(format)
        elif name in _CHARACTERS:
            story.add_text(_CHARACTERS[name], format)
        elif name == "sym" and re.fullmatch("[0-9A-Fa-f]{2,4}", code := get(element, "char") or ""):
            point = int(code, 16) + PRIVATE_PAGE * (int(code, 16) < 256)
            text = chr(point).encode(errors="ignore").decode()  # It may be half of a surrogate pair.
            self._add_text(text, format._replace(font=get(element, "font") or ""))
        elif name == "instrText":
            story.add_code(element.text or "")
        elif name == "fldChar":
            step = {"begin": story.open_field, "separate": story.end_code}.get(get(element, "fldCharType") or "")
            (step or story.close_field)()
            self._read_children(element, format)
        elif name == "fldData":
            with suppress(ValueError):
                story.add_data(binascii.a2b_base64(element.text or ""))
        elif name in ("footnoteReference", "endnoteReference"):
            self._read_note(name.removesuffix("Reference"), element, format)
        elif name == "altChunk":
            message = f"{self._archive.name}: another file that is embedded in it was left out; {RESAVE}"
            warnings.warn(message, EcrfWarning, stacklevel=1)
        else:
            return False
        return True

    def _add_text(self, text: str, format: Format) -> None:
        note, self._unmarked = self._unmarked, None
        if note:
            note.set_own_mark(text)
        self._story.add_text(text.replace("\n", " "), format, note)

    def _read_paragraph(self, element: Element) -> None:
        names = self._names
        properties = names.child(element, "pPr")
        format = self._styles.format_paragraph(properties)
        self._read_children(element, format)
        if (mark := names.child(properties, "rPr")) is not None:
            is_deleted = any(local_name(child.tag) in ("del", "moveFrom") for child in mark)
            if is_deleted or (self._styles.format_run(mark, format).hidden and not self._story.has_text):
                return  # Its text runs on into the next paragraph.
        list_id, depth = self._styles.find_list(properties)
        if list_id and self._lists is None:
            self._lists = Lists(self._archive.parse_optional(self._parts.get("numbering", "")), names)
        self._story.end_paragraph(format, self._lists.count_item(list_id, depth) if self._lists else "")

    def _read_row(self, element: Element, format: Format) -> None:
        if self._names.child(element, "trPr", "del") is None:
            outer, self._story.cell = self._story.cell, Cell(object(), -1)
            self._read_children(element, format)
            self._story.cell = outer

    def _read_field(self, element: Element, format: Format) -> None:
        """Read a simple field or a content control. A control that shows only its prompt has no text."""
        names = self._names
        if names.child(element, "sdtPr", "showingPlcHdr") is not None:
            format = format._replace(hidden=True)
        code = names.get(element, "instr") or names.value(element, "sdtPr", "tag")
        if code:
            self._story.open_field(code)
        self._read_children(element, format)
        if code:
            self._story.close_field()

    def _read_text_boxes(self, parent: Element) -> None:
        for element in parent:
            name = local_name(element.tag)
            if name == "txbxContent":
                self._story.insert(self.read_story(element))
            elif name != "Fallback":
                self._read_text_boxes(element)

    def _read_note(self, kind: str, reference: Element, format: Format) -> None:
        """Read the footnote or endnote that a mark refers to, and add the mark."""
        if self._in_note or format.hidden:
            return
        if kind not in self._notes:
            self._notes[kind] = self._load_notes(kind)
        notes = self._notes[kind]
        if (element := notes.unread.pop(self._names.get(reference, "id"), None)) is None:
            return
        body_links, self._links, self._in_note = self._links, notes.links, True
        note = Note("", kind == "endnote", self.read_story(element))
        self._links, self._in_note = body_links, False
        if is_on(self._names.get(reference, "customMarkFollows") or "0"):
            self._unmarked = note
        else:
            note.mark = format_number(notes.next_number, notes.style)
            notes.next_number += 1
            self._story.add_text(note.mark, format._replace(raised=True), note)

    def _load_notes(self, kind: str) -> _Notes:
        """Parse the part that holds the notes. They are numbered as the first section, or else the settings, say."""
        archive, names = self._archive, self._names
        if not (path := self._parts.get(f"{kind}s")):
            raise damage_error(archive.name)
        unread = {names.get(note, "id"): note for note in archive.parse(path, self._max_paragraphs)}
        parents = (
            next(self._root.iter(names.prefix + "sectPr"), None),
            archive.parse_optional(self._parts.get("settings", "")),
        )
        style, start = (
            next(filter(None, (names.value(parent, f"{kind}Pr", name) for parent in parents)), None)
            for name in ("numFmt", "numStart")
        )
        style = NUMBER_STYLES.get(style, "1") if style else "i" if kind == "endnote" else "1"
        return _Notes(unread, _read_relations(archive, path)[1], style, parse_count(start, 1))
