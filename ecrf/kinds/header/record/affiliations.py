"""Affiliations: an organisation and its address, put together from their spans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ecrf.datatypes import Span
from ecrf.kinds.header.record.marks import Marks, marks_after, marks_leading, marks_of_note, read_marks
from ecrf.kinds.header.record.page import BLANK, SYMBOLS, Box, Sheet, around
from ecrf.text.patterns import lazy
from ecrf.text.typography import mend

_PLAIN = rf"(?:\d{{1,2}}|[a-h]|[{SYMBOLS}]+)"
_STREET = r"[^,]{0,30}\b(?:Road|Rd|Street|St|Avenue|Ave|Drive|Way|Lane|Place|Square|Boulevard|Blvd|Rue)\b"
# A mark for certain, or what may be one in plain text if an author has it too.
_INNER_MARK = lazy(
    rf"(?P<sure>{BLANK}(?:[{BLANK}, ]*{BLANK})?|[{SYMBOLS.replace('#', '')}]+)"
    rf"|(?:^|(?<=\n)|(?<=[;.] )|(?<=[, ])(?={_PLAIN}[A-Z][a-z])|(?<=, )(?=\d\d? (?!{_STREET})))"
    rf"\(?{_PLAIN}(?:,{_PLAIN})*[.)]? ?(?=[A-ZÀ-Þ])"
)
_CORE = lazy(r"(?s)(?>.*?(?=(?!and\b)(?:\b\w|[“\"])))(.+[\w)”\"!]\.?)")
_LEAD_IN = lazy(
    r"(?i)^(?:(?:is|are|was|were) with |from (?=the ))(?:the )?|^(?:present|current) address\W+"
    r"|^correspond\w+(?: authors?)?(?: at| to)?\W+"
)
_LAST_MARK = lazy(rf"[,;.\n] ?({_PLAIN}|{BLANK}+)$")
_LAST_AND = lazy(r"\sand\s*$")
_ABBREVIATION = lazy(r"\b(?:Inc|Ltd|Co|Corp|Univ|[A-Z])\.$")
_UNITS_OF = lazy(r"^[^,]{0,20}s of$")
_UNIT = lazy(r"(?i)\b(?:dep(?:t|art\w+)|division|faculty|group)\b|^(?:graduate )?school of")
_INSTITUTION = lazy(r"(?i)univ|institut|college|hospital|polyt|\binc\b|\bltd\b|corp")
_RUNS_ON = lazy(r"(?i)(?:[,;:&/(–-]|\b(?:of|for|and|the|in|at|de|für|di|on))$")


@dataclass(slots=True, eq=False)
class Place:
    pieces: list[Span]
    marks: Marks
    box: Box | None
    prefix: str = ""  # words that it shares with other places

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end

    def has(self, label: str) -> bool:
        return any(piece.label == label for piece in self.pieces)


def find_places(sheet: Sheet, known: Marks) -> list[Place]:
    """The page's affiliations and lone addresses, given the marks that its authors have."""
    spans = sheet.labelled("affiliation", "address")
    pieces: list[tuple[Span, Marks]] = []
    carried: Marks = frozenset()  # the next place's marks, left at the end of a span
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        marks = marks_leading(sheet, span.start) or marks_of_note(sheet, span.start) & known or carried
        last = _LAST_MARK.search(sheet.bare, max(span.start, span.end - 10), span.end)
        touching = following is not None and following.label == "affiliation" and following.start - span.end < 2
        carried = read_marks(sheet.text[slice(*last.span(1))]) & known if last and touching else frozenset()
        pieces += _pieces(sheet, span._replace(end=last.start()) if last and carried else span, marks, known)
    places: list[Place] = []
    for piece, marks in pieces:
        box = sheet.box(piece.start, piece.end)
        if not marks and (place := _continued(sheet, places, piece, box)):
            place.pieces.append(piece)
            place.box = around([box for box in (place.box, box) if box])
        else:
            places.append(Place([piece], marks, box))
    _move_trailing_marks(sheet, places, known)
    return _shared_out(sheet, places)


def _shared_out(sheet: Sheet, places: list[Place]) -> list[Place]:
    """In "Units of ¹Sand and ²Clay, Elm University", each unit gets the words before the first and after the last."""
    whole: list[Place] = []
    head: Place | None = None
    units: list[Place] = []
    for place in places:
        text = sheet.text[place.start : place.end]
        if not place.marks and _UNITS_OF.search(text):
            whole += [*([head] if head else []), *units]
            head, units = place, []
        elif head and place.marks:
            units.append(place)
            if "," in text or place.has("address"):
                first = place.pieces[0]
                comma = sheet.text.find(",", first.start, first.end)
                tail = [piece] if comma > 0 and (piece := _trimmed(sheet, first.label, comma, first.end)) else []
                for unit in units:
                    unit.pieces += [] if unit is place else tail + place.pieces[1:]
                    unit.prefix = _LEAD_IN.sub("", mend(sheet.text[head.start : head.end])) + " "
                whole += units
                head, units = None, []
        else:
            whole.append(place)
    return sorted([*whole, *([head] if head else []), *units], key=lambda place: place.start)


def _pieces(sheet: Sheet, span: Span, marks: Marks, known: Marks) -> Iterator[tuple[Span, Marks]]:
    """A span cut at the marks inside it, each piece with the marks before it."""
    start = span.start
    if span.label == "address":
        marks &= known  # else it is a house number
    for match in _INNER_MARK.finditer(sheet.bare[span.start : span.end]):
        left, right = span.start + match.start(), span.start + match.end()
        inner = read_marks(sheet.text[left:right])
        if match["sure"] or (inner <= known and (span.label == "affiliation" or left > span.start)):
            if piece := _trimmed(sheet, span.label, start, left):
                yield piece, marks
                marks = frozenset()
            start, marks = right, marks | inner
    if piece := _trimmed(sheet, span.label, start, span.end):
        yield piece, marks


def _trimmed(sheet: Sheet, label: str, start: int, end: int) -> Span | None:
    core = _CORE.match(_LAST_AND.sub("", sheet.text[start:end]))
    return Span(label, start + core.start(1), start + core.end()) if core else None


def _continued(sheet: Sheet, places: list[Place], piece: Span, box: Box | None) -> Place | None:
    """The place that an unmarked piece goes on with."""
    if not places:
        return None
    last = places[-1]
    between = sheet.bare[last.end : piece.start]
    adjacent = len(between) < 40 and len(re.findall(r"\w", between)) < (12 if piece.label == "address" else 4)
    punctuated = adjacent and between.strip()
    if box and last.box and not last.marks and not punctuated:
        line = sheet.lines(piece.start, piece.end)[0]
        height = line.bottom - line.top
        end = (sheet.lines(last.end - 1, last.end) or [last.box])[0]
        beside = abs(line.top - end.top) < height / 2 and line.left - end.right > 1.5 * height
        if beside or not adjacent or box.apart(last.box) > 1.5 * height:  # columns that were read row by row
            for place in reversed(places[-8:]):
                if place.box and box.apart(place.box) < 0 and -height / 2 < box.top - place.box.bottom < height:
                    return place if piece.label == "address" or not place.has("address") else None
            if beside:
                return None
    if piece.label == "address":
        previous = sheet.before(piece.start)
        after_contact = previous and previous.label in ("email", "url", "phone") and previous.start - last.end < 12
        return last if adjacent or (after_contact and not last.has("address")) else None
    so_far = sheet.text[max(last.start, last.end - 200) : last.end]
    lone_unit = _UNIT.search(so_far) and "," not in so_far and not _INSTITUTION.search(so_far)  # "Department of Sand"
    runs_on = ";" not in between and (lone_unit or (not last.has("address") and _RUNS_ON.search(so_far[-8:])))
    return last if adjacent and (last.marks or runs_on or not last.has("affiliation")) else None


def _move_trailing_marks(sheet: Sheet, places: list[Place], known: Marks) -> None:
    """Some pages put each mark after its affiliation. Then the first has none before it, and the last has one after."""
    if not places or places[0].marks:
        return
    limits = [place.start for place in places[1:]] + [len(sheet.text)]
    trailing = [marks_after(sheet, place.end, limit) & known for place, limit in zip(places, limits, strict=True)]
    if trailing[0] and trailing[-1]:
        for place, marks in zip(places, trailing, strict=True):
            place.marks = marks


def wording(sheet: Sheet, place: Place, *, only: str = "") -> str:
    """A place on one line, or its pieces with the label `only`. A comma stands between the lines of a block."""
    text, end = "", 0
    for piece in place.pieces:
        if only in ("", piece.label):
            text += _joint(text, sheet.bare[end : piece.start]) if text else ""
            text, end = text + sheet.text[piece.start : piece.end], piece.end
    text = ("" if only else place.prefix) + _LEAD_IN.sub("", mend(text)).rstrip(",; ")
    return text if _ABBREVIATION.search(text) else text.removesuffix(".")


def _joint(text: str, between: str) -> str:
    if between.strip() in (",", ".", ";", "-", "–", "(", "),", ".,", "and", "&", "/"):
        return between
    return " " if between == " " or _RUNS_ON.search(text[-8:]) else ", "
