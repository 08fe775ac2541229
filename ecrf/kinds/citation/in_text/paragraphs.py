"""Splitting unnumbered references that run together on one line.

The line is cut into pieces wherever a reference could end. The paragraph model, which has the same design as the line
model, labels the pieces as if they were lines, and the pieces of each reference are joined again.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from ecrf.kinds.citation.in_text.lines import Line
from ecrf.kinds.citation.in_text.markers import LAST_NUMBERED, MARKER
from ecrf.kinds.citation.in_text.model import MIDDLE, PARAGRAPH_MODEL_PATH, STRAY, load_line_model
from ecrf.kinds.citation.in_text.words import LIST_HEADINGS
from ecrf.text.patterns import lazy

_GAP = lazy(r"\s+|(?<=[。．])(?=[^\W\d])")
_REFERENCE_START = lazy(
    r"(?:v[ao]n|d[aeiu]|de[lnr]|dos|te[nr]|l[ae])\s|[^\W\da-zß-ÿа-я]|[\"“'‘«\[]|[-–—⸻]+[.,]|[-–—*]\s"
)
_REFERENCE_END = lazy(r"(?:(?<!\b[A-Z])(?<!\b[A-Z][a-z])\.|[\d)\]/。．”\"]|Scholar|\.(?:pdf|html?|org|com))$")
_BULLETS = "•◦▪■●‣\uf0b7"
# A year that is not part of a range, an address or an identifier. The match takes in the next 20 characters, so that
# two years closer than any two references count once.
_YEAR = lazy(r"(?<![\w/–-])(?<!\w\.)(?:1[789]|20)\d\d(?![\d/–-]).{0,20}")
_LEAD_IN = lazy(r"[^\d:]*:\s+(?=\S)")  # such as "Here are the references: "
_FEW_LINES = 2
_LONG_LINE = 300  # in characters


def cut_paragraphs(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield the lines, with any that holds several references cut into one line for each.

    In a text of one or two lines, a line with two years is tried. In a longer text, it must be long and have three.
    """
    source = iter(lines)
    first_lines = list(islice(source, _FEW_LINES + 1))
    min_length, min_years = (0, 2) if len(first_lines) <= _FEW_LINES else (_LONG_LINE, 3)
    for line in chain(first_lines, source):
        if len(line.text) > min_length and may_hold_several(line.text, min_years):
            for index, text in enumerate(_split_references(line.text)):
                yield Line(line.number, text, 0 if index else line.gap)
        else:
            yield line


def may_hold_several(text: str, min_years: int) -> bool:
    """Whether a line has enough years to hold several references. A numbered line is always a single entry."""
    if len(_YEAR.findall(text)) < min_years:
        return False
    marker = MARKER.match(text.lstrip())
    return not marker or (marker.lastindex or 0) > LAST_NUMBERED


def find_piece_starts(text: str) -> list[int]:
    """Return the offsets at which a reference could start, in order and beginning with 0."""
    starts = {0, lead_in.end()} if (lead_in := _LEAD_IN.match(text)) else {0}
    for gap in _GAP.finditer(text.rstrip()):
        end, start = gap.span()
        if end and (text[start] in _BULLETS or (_REFERENCE_START.match(text, start) and _may_end_reference(text, end))):
            starts.add(start)
    return sorted(starts)


def _may_end_reference(text: str, end: int) -> bool:
    return bool(_REFERENCE_END.search(text, max(end - 7, 0), end))


def cut_pieces(text: str, starts: list[int]) -> list[Line]:
    """Cut the text at `starts`, and return the pieces as lines for the model."""
    return [Line(1, text[start:end].strip(), 0) for start, end in pairwise([*starts, len(text)])]


def _split_off_heading(text: str) -> list[str]:
    """Return [heading, rest] if the text starts with a list's heading, or else [text]."""
    for size in (3, 2, 1):
        *words, rest = text.split(maxsplit=size)
        heading = " ".join(words)
        if heading.lower().rstrip(":：") in LIST_HEADINGS and not rest[0].islower():
            return [heading, rest]
    return [text]


def _split_references(text: str) -> list[str]:
    """Split a line into its references and any other text. It stays whole unless the model finds two references."""
    *heading, body = _split_off_heading(text)
    starts = find_piece_starts(body)
    labels = load_line_model(PARAGRAPH_MODEL_PATH).label(cut_pieces(body, starts)).tolist()
    if sum(label < MIDDLE for label in labels) < 2:
        return [text]
    cuts = [
        start
        for start, (previous, label) in zip(starts[1:], pairwise(labels), strict=True)
        if label < MIDDLE or previous < STRAY <= label
    ]
    return heading + [piece.text for piece in cut_pieces(body, [0, *cuts])]
