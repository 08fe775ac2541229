"""Cutting a manuscript's body into sections at its headings, captions and tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from ecrf.document.office.manuscript import Paragraph, join_cells
from ecrf.kinds.citation.in_pdf.rows import CAPTION, is_list_heading
from ecrf.kinds.citation.in_text.markers import MARKER
from ecrf.kinds.citation.in_text.words import SECTION_WORDS
from ecrf.text.patterns import lazy

_MAX_HEADING_CHARACTERS = 100
_MAX_PLAIN_HEADING_WORDS = 5
_MAX_LIST_COLUMNS = 2  # of a list that is set as a table: the number and the reference
_WORD = lazy(r"[^\W\d_]{2,}+")
_NOT_IN_HEADING = lazy(r"[,;]|\d{3}|\w\w\. ")
_CAPTION_END = lazy(r"[a-z]?\s*+(?:[.:|–—-]|$|[A-Z])")
# How the fields of Zotero, Mendeley, EndNote and the word processors themselves name a bibliography.
_LIST_FIELD = lazy(
    r"(?:ADDIN |Mendeley Bibliography |MENDELEY_){0,2} ?(?:ZOTERO_BIBL|EN\.REFLIST|(?:CSL_)?BIBLIOGRAPHY)"
)


class Opening(Enum):
    """What stands above a section."""

    START = auto()
    LIST_HEADING = auto()
    OTHER_PART = auto()  # a heading that is known to start another part of a paper, such as "Appendix"
    HEADING = auto()  # any other heading, which may divide a list, as "Books" does
    FLOAT = auto()  # a caption or a table


@dataclass(slots=True)
class Section:
    """Consecutive paragraphs of running text, without the marks of notes."""

    opening: Opening
    is_expected: bool = False  # whether a list's heading stands above it, with no other part's heading between
    paragraphs: list[Paragraph] = field(default_factory=list)

    @property
    def has_text(self) -> bool:
        return any(paragraph.text.strip() for paragraph in self.paragraphs)

    @property
    def place(self) -> str:
        """Where the section stands, in the words of the section model's features."""
        return self.opening.name.lower() + " under list heading" * self.is_expected


def split_sections(paragraphs: list[Paragraph]) -> Iterator[Section]:
    """Yield the sections in order. Some are empty."""
    section = Section(Opening.START)
    for paragraph in join_cells(paragraphs):
        paragraph = paragraph._replace(pieces=[piece for piece in paragraph.pieces if not piece.note])
        if opening := classify_opening(paragraph):
            yield section
            stays_expected = section.is_expected and opening is not Opening.OTHER_PART
            section = Section(opening, opening is Opening.LIST_HEADING or stays_expected)
            continue
        if is_list_heading(paragraph.text.lstrip().partition("\n")[0]):  # A line break parts it from its list.
            yield section
            section = Section(Opening.LIST_HEADING, True)
        section.paragraphs.append(paragraph)
    yield section


def is_marked_as_reference(paragraph: Paragraph) -> bool:
    """Whether the paragraph's style or field says that it is an entry of a bibliography."""
    last_field = paragraph.pieces[-1].field if paragraph.pieces else None
    return "bibliograph" in paragraph.format.style[:100].lower() or bool(
        last_field and _LIST_FIELD.match(last_field.code)
    )


def classify_opening(paragraph: Paragraph) -> Opening | None:
    """Return what a paragraph opens, or None if it is running text."""
    text = paragraph.text.strip()
    if is_list_heading(text):
        return Opening.LIST_HEADING
    if not text or is_marked_as_reference(paragraph):
        return None
    if (caption := CAPTION.match(text)) and _CAPTION_END.match(text, caption.end()):
        return Opening.FLOAT
    if paragraph.cell and len(text.split("\t")) > _MAX_LIST_COLUMNS + bool(MARKER.match(text)):
        return Opening.FLOAT
    if len(text) > _MAX_HEADING_CHARACTERS or "\n" in text:
        return None
    words = _WORD.findall(text.lower())
    names_part = bool(words) and words[0] in SECTION_WORDS
    is_plain = not _NOT_IN_HEADING.search(text)
    is_bold = all(piece.format.bold for piece in paragraph.pieces if piece.text.strip())
    if paragraph.format.heading and (is_plain or names_part or not text.endswith(".")):
        return Opening.OTHER_PART if names_part else Opening.HEADING
    if names_part and is_plain and (is_bold or (len(words) <= _MAX_PLAIN_HEADING_WORDS and not text.endswith("."))):
        return Opening.OTHER_PART
    return Opening.HEADING if is_bold and is_plain else None
