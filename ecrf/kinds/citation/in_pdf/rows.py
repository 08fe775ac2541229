"""A paper's lines in reading order, and what their look says of each."""

from dataclasses import dataclass
from itertools import pairwise

from ecrf.document.pdf.order import paragraphs_in_order
from ecrf.document.pdf.page import text_of
from ecrf.document.pdf.reader import Pages
from ecrf.kinds.citation.in_text.words import LIST_HEADINGS, SECTION_WORDS
from ecrf.text.patterns import lazy, word_set

_SECTION_NUMBER = lazy(r"^\W*+(?:(?:\d{1,2}|[IVX]{1,4}|[A-Z])(?:\.\d{1,2})*[.):]?\s++(?=\W*+\w\S))?\W*")
_CONTINUED = lazy(r"(?:continued|contd?)$")
_NOT_A_LETTER = lazy(r"[\W\d_]+")
_HEADINGS = frozenset(heading.replace(" ", "") for heading in LIST_HEADINGS)
# The first word of a heading or notice that may follow a list.
_CLOSING_WORDS = SECTION_WORDS | word_set("""
    citation cite how copyright publisher publisher’s publisher's disclaimer received submitted correspondence
    corresponding address open data availability abbreviations checklist neurips contributions license licence
""")
_NOTICE = lazy(
    r"(?i)(?:how )?to cite this|(?:please )?cite this|(?:copyright )?©|publisher.s note|received:? \w+\.? \w+,? \d{4}"
)
_NOT_IN_HEADING = lazy(r"[.,;]|\d\d")
_RUN_IN = lazy(r"[^\d.,:]{4,45}:")
_LONGEST_HEADING = 80
CAPTION = lazy(
    r"(?i)(?:supplementary |extended data )?(?:table|tab\.|figure|fig\.?|algorithm|listing) ?[A-Z]?[\dIVX]+\b"
)


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    page: int
    paragraph: int  # its number on the page
    left: float
    right: float
    baseline: float
    size: float
    bold: bool  # all of it
    bold_start: bool
    cells: int  # stretches between gaps that no space could fill
    opens: bool  # it is its paragraph's first


def rows_of(pages: Pages, number: int) -> list[Row]:
    heads = set(pages.running_heads(number, (-1, 1, -2, 2)))
    # "References" may head the list's first page and run over its others.
    lines = [line for line in pages[number].lines if line not in heads or is_list_heading(line.text)]
    return [
        Row(
            text_of(line),
            number,
            place,
            line.left,
            line.right,
            line.baseline,
            line.size,
            line.main.look.bold and all(piece.look.bold or len(piece.text) < 3 for piece in line.pieces),
            line.pieces[0].look.bold,
            1 + sum(b.left - a.right > 1.5 * line.size for a, b in pairwise(line.pieces)),
            line is paragraph.lines[0],
        )
        for place, paragraph in enumerate(paragraphs_in_order(lines))
        for line in paragraph.lines
    ]


def is_list_heading(text: str) -> bool:
    if len(text) > _LONGEST_HEADING:
        return False
    return any(
        _CONTINUED.sub("", _NOT_A_LETTER.sub("", form).lower()) in _HEADINGS
        for form in (text, _SECTION_NUMBER.sub("", text))
    )


def is_heading(row: Row, size: float) -> bool:
    """Whether the row heads another part of the paper, after a list in type of this size."""
    title = _SECTION_NUMBER.sub("", row.text)
    if _NOTICE.match(row.text):
        return True
    if not title[:1].isupper() or CAPTION.match(row.text):
        return False
    if row.size > 1.12 * size:
        return 4 < len(row.text) <= _LONGEST_HEADING
    words = title.split()
    alone = len(words) < 6 and not _NOT_IN_HEADING.search(title)
    if row.bold and alone and row.opens:
        return True
    stands_out = row.bold_start or (alone and (row.opens or title.isupper())) or (row.opens and _RUN_IN.match(title))
    return bool(stands_out) and words[0].lower().strip(".:") in _CLOSING_WORDS
