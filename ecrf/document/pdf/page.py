"""Laying out one page's pieces as lines, and building its block."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ecrf.datatypes import Block, Run
from ecrf.document.pdf.lines import WIDE_GAP, Line, find_lines
from ecrf.document.pdf.margins import drop_line_numbers, find_margin_lines, is_page_number
from ecrf.document.pdf.order import find_paragraphs
from ecrf.document.pdf.pieces import OBLIQUE, PageContent, Piece

# In ems.
_ASCENT, _DESCENT = 0.8, 0.2  # fixed, so that a box depends on neither the font nor the letters
_WORD_GAP = 0.14  # a wider gap between two pieces is a space
_MIN_RISE = 0.18  # of a superscript above its line's baseline


@dataclass(frozen=True, slots=True)
class PageLayout:
    """A page's lines. The page is turned so that its main text is upright, and positions are from its top left."""

    number: int
    size: tuple[float, float]
    lines: list[Line]  # the upright lines in the file's order, without line numbers or the page number
    margin_lines: list[Line]  # those of `lines` that may be running heads or feet
    rotated_lines: list[Line]  # such as arXiv's stamp; each is positioned as if the page were turned for it
    turn: int  # the direction of the main text, as in `Piece.turn`
    page_numbers: list[Line]  # the lines of the margins that hold only a page number


def lay_out_page(content: PageContent, number: int) -> PageLayout:
    """Turn a page upright, drop cropped text, line numbers and the page number, and find its lines.

    The pieces of `content` are moved in place, so that their positions are from the page's top left.
    """
    left, bottom, right, top = content.box
    sizes = (right - left, top - bottom), (top - bottom, right - left)
    corners = (left, -top), (bottom, left), (-right, bottom), (-top, -right), (left, -top)  # the top left, by turn
    by_turn: list[list[Piece]] = [[] for _ in corners]
    for piece in content.pieces:
        (x, y), (width, height) = corners[piece.turn], sizes[piece.turn % 2]
        piece.left, piece.right, piece.baseline = piece.left - x, piece.right - x, piece.baseline - y
        if piece.right > 0 and piece.left < width and 0 < piece.baseline < height + piece.look.size:  # not cropped
            by_turn[piece.turn].append(piece)
    # The page keeps the direction in which a viewer shows it, unless most of its text runs in another.
    lengths = [sum([len(piece.text) for piece in pieces]) for pieces in by_turn]
    turn = max(range(OBLIQUE), key=lambda turn: (lengths[turn] + 50) * (2 if turn == content.turn else 1))
    size = sizes[turn % 2]
    lines = find_lines(drop_line_numbers(by_turn[turn]))
    margin_lines = find_margin_lines(lines, size[1])
    if page_numbers := list(filter(is_page_number, margin_lines)):
        lines, margin_lines = ([line for line in group if line not in page_numbers] for group in (lines, margin_lines))
    rotated_lines = [
        line for pieces in by_turn if pieces and pieces is not by_turn[turn] for line in find_lines(pieces)
    ]
    return PageLayout(number, size, lines, margin_lines, rotated_lines, turn, page_numbers)


def build_block(page: PageLayout, source: str | None, *, omit: Collection[Line] = ()) -> Block:
    """Build a page's block in reading order, leaving out the lines in `omit`. Rotated text comes last."""
    kept = [line for line in page.lines if line not in omit]
    paragraphs = [paragraph.lines for paragraph in find_paragraphs(kept)]
    parts: list[str] = []
    runs: list[Run] = []
    offset = 0
    for lines in paragraphs + [[line] for line in page.rotated_lines]:
        line_break = "\n\n" if parts else ""
        for line in lines:
            for space, piece, raised in _merge_pieces(line):
                offset += len(separator := line_break or space)
                parts += separator, piece.text
                end = offset + len(piece.text)
                runs.append(Run(offset, end, piece.look, _bounding_box(piece, page), piece.font, raised))
                offset, line_break = end, ""
            line_break = "\n"
    return Block("".join(parts), source, page.number, tuple(runs), page.size)


def line_text(line: Line) -> str:
    """Return a line's text as its block would have it. `Line.text` is quicker, but spaces all the pieces apart."""
    return "".join([space + piece.text for space, piece, _ in _merge_pieces(line)])


def find_superscripts(line: Line) -> tuple[tuple[int, int], ...]:
    """Return the start and end of each raised stretch of `line_text`."""
    if not any(_is_raised(piece, line) for piece in line.pieces):
        return ()
    stretches, end = [], 0
    for space, piece, raised in _merge_pieces(line):
        end += len(space) + len(piece.text)
        if raised:
            stretches.append((end - len(piece.text), end))
    return tuple(stretches)


def _merge_pieces(line: Line) -> Iterator[tuple[str, Piece, bool]]:
    """Merge a line's pieces into runs. A run ends at a wide gap, or where the look, font or height changes.

    Yields the space before each run (or ""), the run as a single piece, and whether it is raised.
    """
    space, run, run_raised = "", line.pieces[0], _is_raised(line.pieces[0], line)
    for piece in line.pieces[1:]:
        raised = _is_raised(piece, line)
        gap = (piece.left - run.right) / max(piece.look.size, run.look.size)
        separator = " " if gap > _WORD_GAP or (piece.spaced and gap > 0.03) else ""
        if gap < WIDE_GAP and raised == run_raised and piece.look == run.look and (raised or piece.font == run.font):
            text = run.text + separator + piece.text
            run = Piece(text, run.left, max(run.right, piece.right), run.baseline, run.look, run.font, run.turn, False)
        else:
            yield space, run, run_raised
            space, run, run_raised = separator, piece, raised
    yield space, run, run_raised


def _is_raised(piece: Piece, line: Line) -> bool:
    return line.baseline - piece.baseline > _MIN_RISE * line.size


def _bounding_box(piece: Piece, page: PageLayout) -> tuple[float, float, float, float]:
    """Return a piece's left, top, right and bottom on the upright page, whatever its own direction."""
    size = piece.look.size
    left, top, right, bottom = (
        piece.left,
        piece.baseline - _ASCENT * size,
        piece.right,
        piece.baseline + _DESCENT * size,
    )
    if piece.turn != page.turn:
        turns = (piece.turn - page.turn) % 4
        width, height = page.size[::-1] if turns % 2 else page.size
        for _ in range(turns):
            left, top, right, bottom, width, height = top, width - right, bottom, width - left, height, width
    return left, top, right, bottom
