"""Unnumbered references that run together on one line.

The line is cut wherever a reference could end, and a model of the same form as the line model labels the pieces.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from ecrf.kinds.citation.in_text.lines import Line
from ecrf.kinds.citation.in_text.markers import LAST_NUMBERED, MARKER
from ecrf.kinds.citation.in_text.model import MIDDLE, PARAGRAPH_MODEL, STRAY, shipped_model
from ecrf.kinds.citation.in_text.words import LIST_HEADINGS
from ecrf.text.patterns import lazy

_GAP = lazy(r"\s+|(?<=[。．])(?=[^\W\d])")
_OPENING = lazy(r"(?:v[ao]n|d[aeiu]|de[lnr]|dos|te[nr]|l[ae])\s|[^\W\da-zß-ÿа-я]|[\"“'‘«\[]|[-–—⸻]+[.,]|[-–—*]\s")
_CLOSING = lazy(r"(?:(?<!\b[A-Z])(?<!\b[A-Z][a-z])\.|[\d)\]/。．”\"]|Scholar|\.(?:pdf|html?|org|com))$")
_BULLETS = "•◦▪■●‣\uf0b7"
# A year that is no part of a range, an address or an identifier, and the least text that a reference has around it.
_DATE = lazy(r"(?<![\w/–-])(?<!\w\.)(?:1[789]|20)\d\d(?![\d/–-]).{0,20}")
_LEAD_IN = lazy(r"[^\d:]*:\s+(?=\S)")
_FEW_LINES = 2
_LONG = 300  # characters; among other lines, a shorter one is taken for one reference


def cut_paragraphs(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with each that holds several references cut into one line for each."""
    source = iter(lines)
    opening = list(islice(source, _FEW_LINES + 1))
    shortest, dates = (0, 2) if len(opening) <= _FEW_LINES else (_LONG, 3)
    for line in chain(opening, source):
        if len(line.text) > shortest and may_hold_several(line.text, dates):
            for place, text in enumerate(_references(line.text)):
                yield Line(line.number, text, 0 if place else line.gap)
        else:
            yield line


def may_hold_several(text: str, dates: int) -> bool:
    """Whether a line is worth the model's time. What follows a citation number is one entry, whatever it holds."""
    if len(_DATE.findall(text)) < dates:
        return False
    marker = MARKER.match(text.lstrip())
    return not marker or (marker.lastindex or 0) > LAST_NUMBERED


def piece_starts(text: str) -> list[int]:
    """The offsets at which a reference could start."""
    starts = {0, lead_in.end()} if (lead_in := _LEAD_IN.match(text)) else {0}
    for gap in _GAP.finditer(text.rstrip()):
        end, start = gap.span()
        if end and (text[start] in _BULLETS or (_OPENING.match(text, start) and _closes(text, end))):
            starts.add(start)
    return sorted(starts)


def _closes(text: str, end: int) -> bool:
    return bool(_CLOSING.search(text, max(end - 7, 0), end))


def pieces_of(text: str, starts: list[int]) -> list[Line]:
    return [Line(1, text[start:end].strip(), 0) for start, end in pairwise([*starts, len(text)])]


def _after_heading(text: str) -> list[str]:
    """The list's heading, if the text starts with one, and the rest."""
    for size in (3, 2, 1):
        *words, rest = text.split(maxsplit=size)
        heading = " ".join(words)
        if heading.lower().rstrip(":：") in LIST_HEADINGS and not rest[0].islower():
            return [heading, rest]
    return [text]


def _references(text: str) -> list[str]:
    *heading, body = _after_heading(text)
    starts = piece_starts(body)
    labels = shipped_model(PARAGRAPH_MODEL).label(pieces_of(body, starts)).tolist()
    if sum(label < MIDDLE for label in labels) < 2:
        return [text]
    cuts = [
        start
        for start, (before, label) in zip(starts[1:], pairwise(labels), strict=True)
        if label < MIDDLE or before < STRAY <= label
    ]
    return heading + [piece.text for piece in pieces_of(body, [0, *cuts])]
