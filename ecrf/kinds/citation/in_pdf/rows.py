"""Reading a paper's lines in reading order, and recognising the headings among them."""

from dataclasses import dataclass
from itertools import pairwise

from ecrf.document.pdf.lines import Line
from ecrf.document.pdf.order import find_paragraphs
from ecrf.document.pdf.page import find_superscripts, line_text
from ecrf.document.pdf.reader import PdfPages
from ecrf.kinds.citation.in_text.words import LIST_HEADINGS, SECTION_WORDS
from ecrf.text.patterns import lazy, word_set

_SECTION_NUMBER = lazy(r"^\W*+(?:(?:\d{1,2}|[IVX]{1,4}|[A-Z])(?:\.\d{1,2})*[.):]?\s++(?=\W*+\w\S))?\W*")
_CONTINUED = lazy(r"(?:continued|contd?)$")
_NOT_A_LETTER = lazy(r"[\W\d_]+")
_UNSPACED_HEADINGS = frozenset(heading.replace(" ", "") for heading in LIST_HEADINGS)
# The first word of a heading or notice that may follow a list.
_CLOSING_WORDS = SECTION_WORDS | word_set("""
    citation cite how copyright publisher publisher’s publisher's disclaimer received submitted correspondence
    corresponding address open data availability abbreviations checklist neurips contributions license licence
""")
_NOTICE = lazy(
    r"(?i)(?:how )?to cite this|(?:please )?cite this|(?:copyright )?©|publisher.s note|received:? \w+\.? \w+,? \d{4}"
)
_NOT_IN_HEADING = lazy(r"[.,;]|\d\d")
_RUN_IN_HEADING = lazy(r"[^\d.,:]{4,45}:")
_MAX_HEADING_CHARACTERS = 80
CAPTION = lazy(
    r"(?i)(?:supplementary |extended data )?(?:table|tab\.|figure|fig\.?|algorithm|listing) ?[A-Z]?[\dIVX]+\b"
)


@dataclass(frozen=True, slots=True)
class Row:
    """One printed line of a PDF, with its position and a summary of its look."""

    text: str
    page: int
    paragraph: int  # the index of its paragraph on the page
    left: float
    right: float
    baseline: float
    size: float
    bold: bool  # whether all of it is bold
    bold_start: bool
    cells: int  # the number of parts that wide gaps divide it into, as in a table
    opens_paragraph: bool
    raised: tuple[tuple[int, int], ...]  # the start and end of each superscript in `text`


def read_rows(pages: PdfPages, number: int) -> list[Row]:
    """Return a page's rows in reading order, without its running heads and feet."""
    heads = set(pages.find_running_heads(number, (-1, 1, -2, 2)))
    # "References" may be the list's heading on one page and the running head of the next, so it is kept.
    return order_rows([line for line in pages[number].lines if line not in heads or is_list_heading(line.text)], number)


def order_rows(lines: list[Line], number: int, *, defer_notes: bool = True) -> list[Row]:
    """Return the rows of these lines of a page, in reading order."""
    return [
        Row(
            line_text(line),
            number,
            index,
            line.left,
            line.right,
            line.baseline,
            line.size,
            line.main.look.bold and all(piece.look.bold or len(piece.text) < 3 for piece in line.pieces),
            line.pieces[0].look.bold,
            1 + sum(after.left - before.right > 1.5 * line.size for before, after in pairwise(line.pieces)),
            line is paragraph.lines[0],
            find_superscripts(line),
        )
        for index, paragraph in enumerate(find_paragraphs(lines, defer_notes=defer_notes))
        for line in paragraph.lines
    ]


def is_list_heading(text: str) -> bool:
    """Whether a line is a reference list's heading, ignoring a section number, letter spacing and "continued"."""
    if len(text) > _MAX_HEADING_CHARACTERS or (text[:1].islower() and text.rstrip().endswith(".")):  # ends a sentence
        return False
    return any(
        _CONTINUED.sub("", _NOT_A_LETTER.sub("", form).lower()) in _UNSPACED_HEADINGS
        for form in (text, _SECTION_NUMBER.sub("", text))
    )


def is_section_heading(row: Row, size: float) -> bool:
    """Whether the row is a heading or notice that starts another part of the paper, after a list of this font size."""
    title = _SECTION_NUMBER.sub("", row.text)
    if _NOTICE.match(row.text):
        return True
    if not title[:1].isupper() or CAPTION.match(row.text):
        return False
    if row.size > 1.12 * size:
        return 4 < len(row.text) <= _MAX_HEADING_CHARACTERS
    words = title.split()
    is_short_title = len(words) < 6 and not _NOT_IN_HEADING.search(title)
    if row.bold and is_short_title and row.opens_paragraph:
        return True
    stands_out = (
        row.bold_start
        or (is_short_title and (row.opens_paragraph or title.isupper()))
        or (row.opens_paragraph and _RUN_IN_HEADING.match(title))
    )
    return bool(stands_out) and words[0].lower().strip(".:") in _CLOSING_WORDS
