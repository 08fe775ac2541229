"""Reading an OpenDocument text (.odt)."""

from dataclasses import dataclass

from ecrf.document.office.archive import Archive, Element, local_name, password_error
from ecrf.document.office.manuscript import Cell, Format, Manuscript, Note, Story, make_manuscript, parse_count
from ecrf.document.office.numbering import ListCounter
from ecrf.document.office.odt_styles import Styles, read_attributes
from ecrf.errors import InputError
from ecrf.text.patterns import lazy, word_set

_MANIFEST = "META-INF/manifest.xml"
_MAX_SPACES = 20  # in a row
_WHITE_SPACE = lazy(r"[ \t\r\n]+")
_CHARACTERS = {"tab": "\t", "line-break": "\n"}
# Comments, deleted text, what describes or holds a picture, reading aids, a number's cached text, and an index's rules.
_LEFT_OUT = word_set("""
    annotation tracked-changes title desc image object binary-data script forms ruby-text number hidden-text
    hidden-paragraph bibliography-source table-of-content-source
""")
_SHAPES = word_set("text-box custom-shape rect ellipse")


@dataclass(slots=True)
class _List:
    """The innermost list around the text that is being read."""

    style: str
    depth: int
    counter: ListCounter
    awaits_number: bool = False  # whether the next paragraph is the first of an item
    restart: int | None = None


def read_odt(archive: Archive, max_paragraphs: int | None) -> Manuscript:
    """Read the document, or a start of it that has at least `max_paragraphs`."""
    if _MANIFEST in archive and b"encryption-data" in archive.read(_MANIFEST):
        raise password_error(archive.name)
    content = archive.parse("content.xml", max_paragraphs)
    if (text := content.find("{*}body/{*}text")) is None:
        raise InputError(
            f"{archive.name}: this is a spreadsheet or a presentation; copy its text into a plain text file"
        )
    named = archive.parse_optional("styles.xml").findall("{*}styles")
    reader = _Reader(Styles([*named, *content.findall("{*}automatic-styles")]))
    return make_manuscript(archive.name, reader.read_story(text))


class _Reader:
    """Walks the XML of one document. An element that it does not know counts as a wrapper of its content."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._story = Story()
        self._list: _List | None = None
        self._counters: dict[tuple[str, str], ListCounter] = {}  # of earlier lists, by their "id" and by their "style"
        self._in_paragraph = False
        self._after_space = True  # White space collapses, as it does in HTML.

    def read_story(self, parent: Element) -> Story:
        """Read the body, a note or a text box."""
        outer = self._story, self._list, self._in_paragraph, self._after_space
        story = self._story = Story()
        self._list, self._in_paragraph = None, False
        self._read_content(parent, Format())
        self._story, self._list, self._in_paragraph, self._after_space = outer
        return story

    def _read_content(self, parent: Element, format: Format) -> None:
        self._add_text(parent.text, format)
        for element in parent:
            name = local_name(element.tag)
            # <text:title> prints the document's title, and <svg:title> describes a picture.
            if name not in _LEFT_OUT or element.tag.endswith("text:1.0}title"):
                self._read_element(name, element, format)
            self._add_text(element.tail, format)

    def _add_text(self, text: str | None, format: Format) -> None:
        if text and self._in_paragraph:
            text = _WHITE_SPACE.sub(" ", text).removeprefix(" " * self._after_space)
            self._story.add_text(text, format)
            self._after_space = text.endswith(" ") if text else self._after_space

    def _read_element(self, name: str, element: Element, format: Format) -> None:
        story, attributes = self._story, read_attributes(element)
        if name == "span":
            self._read_content(element, self._styles.apply("text", attributes.get("style-name", "?"), format))
        elif name in ("p", "h"):
            self._read_paragraph(name, element, attributes)
        elif name == "s" or name in _CHARACTERS:
            story.add_text(_CHARACTERS.get(name) or " " * min(parse_count(attributes.get("c"), 1), _MAX_SPACES), format)
            self._after_space = False
        elif name == "a":
            self._read_content(element, format._replace(link=attributes.get("href", "")))
        elif name == "note":
            self._read_note(element, attributes.get("note-class") == "endnote", format)
        elif name == "list":
            self._read_list(element, attributes, format)
        elif name == "list-item" and self._list:
            self._list.awaits_number = True
            self._list.restart = parse_count(attributes["start-value"]) if "start-value" in attributes else None
            self._read_content(element, format)
        elif name == "table-row":
            outer, story.cell = story.cell, Cell(object(), -1)
            self._read_content(element, format)
            story.cell = outer
        elif name == "table-cell":
            story.cell = story.cell and story.cell._replace(column=story.cell.column + 1)
            self._read_content(element, format)
        elif name in _SHAPES:
            if not format.hidden:
                story.insert(self.read_story(element))
        elif name == "reference-mark-start":
            story.open_field(attributes.get("name", ""))
        elif name == "fieldmark-start":  # how LibreOffice keeps a field of a Word document
            parameters = {each.get("name"): each.get("value", "") for each in map(read_attributes, element)}
            story.open_field(parameters.get("vnd.oasis.opendocument.field.code", ""))
        elif name in ("reference-mark-end", "fieldmark-end"):
            story.close_field()
        elif name in ("section", "bibliography", "reference-mark"):
            if attributes.get("display") != "none":
                story.open_field("BIBLIOGRAPHY" if name == "bibliography" else attributes.get("name", ""))
                self._read_content(element, format)
                story.close_field()
        elif name == "frame":  # The white space between its children is no text.
            for child in element.iterchildren("{*}text-box"):
                self._read_element("text-box", child, format)
        else:
            self._read_content(element, format)

    def _read_paragraph(self, name: str, element: Element, attributes: dict[str, str]) -> None:
        style = attributes.get("style-name", "")
        format = self._styles.format_paragraph(style)
        if name == "h":
            format = format._replace(heading=parse_count(attributes.get("outline-level"), 1))
        number = ""
        if (inner := self._list) and inner.awaits_number:
            levels = self._styles.lists.get(inner.style or self._styles.find_list_style(style), {})
            number, inner.awaits_number = inner.counter.count_item(levels, inner.depth, inner.restart), False
        self._in_paragraph = self._after_space = True
        self._read_content(element, format)
        self._in_paragraph = False
        self._story.end_paragraph(format, number)

    def _read_list(self, element: Element, attributes: dict[str, str], format: Format) -> None:
        outer, style = self._list, attributes.get("style-name", "")
        if outer:
            self._list = _List(style or outer.style, outer.depth + 1, outer.counter)
        else:
            counter = self._counters.get(("id", attributes.get("continue-list", "?")))
            if not counter and attributes.get("continue-numbering") == "true":
                counter = self._counters.get(("style", style))
            self._list = _List(style, 0, counter or ListCounter())
            self._counters["id", attributes.get("id", "")] = self._counters["style", style] = self._list.counter
        self._read_content(element, format)
        self._list = outer

    def _read_note(self, element: Element, is_endnote: bool, format: Format) -> None:
        if (body := element.find("{*}note-body")) is not None:
            note = Note(element.findtext("{*}note-citation", "").strip(), is_endnote, self.read_story(body))
            self._story.add_text(note.mark, format._replace(raised=True), note)
            self._after_space = False
