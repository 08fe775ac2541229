"""Puts whole affiliations together from the spans of their organisations and addresses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ecrf.datatypes import Span
from ecrf.kinds.header.record.marks import Marks, read_leading_marks, read_marks, read_marks_after, read_note_marks
from ecrf.kinds.header.record.page import MASK, SYMBOLS, Box, HeaderPage, bounding_box
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_PLAIN_MARK = rf"(?:\d{{1,2}}|[a-h]|[{SYMBOLS}]+)"
_STREET = r"[^,]{0,30}\b(?:Road|Rd|Street|St|Avenue|Ave|Drive|Way|Lane|Place|Square|Boulevard|Blvd|Rue)\b"
# A mark inside a span. The group `sure` is certainly one; the rest is plain text, which counts only if an author has
# the same mark.
_INNER_MARK = lazy(
    rf"(?P<sure>{MASK}(?:[{MASK}, ]*{MASK})?|[{SYMBOLS.replace('#', '')}]+)"
    rf"|(?:^|(?<=\n)|(?<=[;.] )|(?<=[, ])(?={_PLAIN_MARK}[A-Z][a-z])|(?<=, )(?=\d\d? (?!{_STREET})))"
    rf"\(?{_PLAIN_MARK}(?:,{_PLAIN_MARK})*[.)]? ?(?=[A-ZÀ-Þ])"
)
# A piece without the punctuation and any "and" at its start.
_PIECE_CORE = lazy(r"(?s)(?>.*?(?=(?!and\b)(?:\b\w|[“\"])))(.+[\w)”\"!]\.?)")
_LEAD_IN = lazy(
    r"(?i)^(?:(?:is|are|was|were) with |from (?=the ))(?:the )?|^(?:present|current) address\W+"
    r"|^correspond\w+(?: authors?)?(?: at| to)?\W+"
)
_LAST_MARK = lazy(rf"[,;.\n] ?({_PLAIN_MARK}|{MASK}+)$")
_LAST_AND = lazy(r"\sand\s*$")
_ABBREVIATION = lazy(r"\b(?:Inc|Ltd|Co|Corp|Univ|[A-Z])\.$")
_UNITS_OF = lazy(r"^[^,]{0,20}s of$")
_UNIT = lazy(r"(?i)\b(?:dep(?:t|art\w+)|division|faculty|group)\b|^(?:graduate )?school of")
_INSTITUTION = lazy(r"(?i)univ|institut|college|hospital|polyt|\binc\b|\bltd\b|corp")
# The end of a text that must go on: a separator, or a word such as "of".
_UNFINISHED = lazy(r"(?i)(?:[,;:&/(–-]|\b(?:of|for|and|the|in|at|de|für|di|on))$")


@dataclass(slots=True, eq=False)
class Affiliation:
    """An organisation with its address, or an address alone. `pieces` are its `affiliation` and `address` spans."""

    pieces: list[Span]
    marks: Marks
    box: Box | None
    prefix: str = ""  # leading words that it shares with others, such as "Departments of "

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end

    @property
    def has_organisation(self) -> bool:
        return any(piece.label == "affiliation" for piece in self.pieces)

    @property
    def has_address(self) -> bool:
        return any(piece.label == "address" for piece in self.pieces)


def find_affiliations(page: HeaderPage, author_marks: Marks) -> list[Affiliation]:
    """Return the page's affiliations and lone addresses in order, given all the marks that its authors have."""
    spans = page.spans_labelled("affiliation", "address")
    pieces: list[tuple[Span, Marks]] = []
    carried: Marks = frozenset()  # the next affiliation's marks, which the labeller left in this span
    for span, next_span in zip(spans, [*spans[1:], None], strict=False):
        marks = read_leading_marks(page, span.start) or read_note_marks(page, span.start) & author_marks or carried
        last_mark = _LAST_MARK.search(page.masked, max(span.start, span.end - 10), span.end)
        touches_next = next_span is not None and next_span.label == "affiliation" and next_span.start - span.end < 2
        carried = frozenset()
        if last_mark and touches_next:
            carried = read_marks(page.text[slice(*last_mark.span(1))]) & author_marks
        end = last_mark.start() if last_mark and carried else span.end
        pieces += _split_at_marks(page, span._replace(end=end), marks, author_marks)
    affiliations: list[Affiliation] = []
    for piece, marks in pieces:
        box = page.box_of(piece.start, piece.end)
        if not marks and (affiliation := _find_continued(page, affiliations, piece, box)):
            affiliation.pieces.append(piece)
            affiliation.box = bounding_box([box for box in (affiliation.box, box) if box])
        else:
            affiliations.append(Affiliation([piece], marks, box))
    _move_trailing_marks(page, affiliations, author_marks)
    return _expand_shared_words(page, affiliations)


def _expand_shared_words(page: HeaderPage, affiliations: list[Affiliation]) -> list[Affiliation]:
    """Complete each unit of "Units of ¹Sand and ²Clay, Elm University" with the words before and after the list."""
    expanded: list[Affiliation] = []
    head: Affiliation | None = None
    units: list[Affiliation] = []
    for affiliation in affiliations:
        text = page.text[affiliation.start : affiliation.end]
        if not affiliation.marks and _UNITS_OF.search(text):
            expanded += [*([head] if head else []), *units]
            head, units = affiliation, []
        elif head and affiliation.marks:
            units.append(affiliation)
            if "," in text or affiliation.has_address:
                first = affiliation.pieces[0]
                comma = page.text.find(",", first.start, first.end)
                tail = [piece] if comma > 0 and (piece := _trim_piece(page, first.label, comma, first.end)) else []
                for unit in units:
                    unit.pieces += [] if unit is affiliation else tail + affiliation.pieces[1:]
                    unit.prefix = _LEAD_IN.sub("", mend(page.text[head.start : head.end])) + " "
                expanded += units
                head, units = None, []
        else:
            expanded.append(affiliation)
    return sorted([*expanded, *([head] if head else []), *units], key=lambda affiliation: affiliation.start)


def _split_at_marks(page: HeaderPage, span: Span, marks: Marks, author_marks: Marks) -> Iterator[tuple[Span, Marks]]:
    """Cut a span at the marks inside it, and yield each piece with the marks before it."""
    start = span.start
    if span.label == "address":
        marks &= author_marks  # else it is a house number
    for match in _INNER_MARK.finditer(page.masked[span.start : span.end]):
        left, right = span.start + match.start(), span.start + match.end()
        inner_marks = read_marks(page.text[left:right])
        if match["sure"] or (inner_marks <= author_marks and (span.label == "affiliation" or left > span.start)):
            if piece := _trim_piece(page, span.label, start, left):
                yield piece, marks
                marks = frozenset()
            start, marks = right, marks | inner_marks
    if piece := _trim_piece(page, span.label, start, span.end):
        yield piece, marks


def _trim_piece(page: HeaderPage, label: str, start: int, end: int) -> Span | None:
    core = _PIECE_CORE.match(_LAST_AND.sub("", page.text[start:end]))
    return Span(label, start + core.start(1), start + core.end()) if core else None


def _find_continued(
    page: HeaderPage, affiliations: list[Affiliation], piece: Span, box: Box | None
) -> Affiliation | None:
    """Return the affiliation that an unmarked piece continues, or None if it starts a new one."""
    if not affiliations:
        return None
    last = affiliations[-1]
    between = page.masked[last.end : piece.start]
    is_adjacent = len(between) < 40 and len(re.findall(r"\w", between)) < (12 if piece.label == "address" else 4)
    is_punctuated = is_adjacent and between.strip()
    if box and last.box and not last.marks and not is_punctuated:
        line = page.run_boxes(piece.start, piece.end)[0]
        height = line.bottom - line.top
        last_box = (page.run_boxes(last.end - 1, last.end) or [last.box])[0]
        is_beside = abs(line.top - last_box.top) < height / 2 and line.left - last_box.right > 1.5 * height
        # Columns are read row by row, so the piece may continue an earlier affiliation that stands just above it.
        if is_beside or not is_adjacent or box.horizontal_gap(last.box) > 1.5 * height:
            for upper in reversed(affiliations[-8:]):
                if not upper.box or box.horizontal_gap(upper.box) >= 0:
                    continue
                if -height / 2 < box.top - upper.box.bottom < height:
                    return upper if piece.label == "address" or not upper.has_address else None
            if is_beside:
                return None
    if piece.label == "address":
        previous = page.span_before(piece.start)
        after_contact = previous and previous.label in ("email", "url", "phone") and previous.start - last.end < 12
        return last if is_adjacent or (after_contact and not last.has_address) else None
    last_text = page.text[max(last.start, last.end - 200) : last.end]
    # "Department of Sand" alone still lacks its university.
    is_lone_unit = _UNIT.search(last_text) and "," not in last_text and not _INSTITUTION.search(last_text)
    breaks_off = not last.has_address and _UNFINISHED.search(last_text[-8:])
    is_unfinished = ";" not in between and (is_lone_unit or breaks_off)
    return last if is_adjacent and (last.marks or is_unfinished or not last.has_organisation) else None


def _move_trailing_marks(page: HeaderPage, affiliations: list[Affiliation], author_marks: Marks) -> None:
    """Reassign the marks on a page that prints each one after its affiliation.

    Such a page is known by having no mark before its first affiliation, and one after its first and its last.
    """
    if not affiliations or affiliations[0].marks:
        return
    limits = [affiliation.start for affiliation in affiliations[1:]] + [len(page.text)]
    trailing = [
        read_marks_after(page, affiliation.end, limit) & author_marks
        for affiliation, limit in zip(affiliations, limits, strict=True)
    ]
    if trailing[0] and trailing[-1]:
        for affiliation, marks in zip(affiliations, trailing, strict=True):
            affiliation.marks = marks


def format_affiliation(page: HeaderPage, affiliation: Affiliation, *, only: str = "") -> str:
    """Return an affiliation as one line, or only its pieces with the label `only`."""
    text, end = "", 0
    for piece in affiliation.pieces:
        if only in ("", piece.label):
            text += _choose_separator(text, page.masked[end : piece.start]) if text else ""
            text, end = text + page.text[piece.start : piece.end], piece.end
    text = ("" if only else affiliation.prefix) + _LEAD_IN.sub("", mend(text)).rstrip(",; ")
    return text if _ABBREVIATION.search(text) else text.removesuffix(".")


def _choose_separator(text: str, between: str) -> str:
    """Return what joins `text` to the next piece: the punctuation printed between them, a space or a comma."""
    if between.strip() in (",", ".", ";", "-", "–", "(", "),", ".,", "and", "&", "/"):
        return between
    return " " if between == " " or _UNFINISHED.search(text[-8:]) else ", "
