"""One page, from its pieces to a block of text."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ecrf.datatypes import Block, Run
from ecrf.document.pdf.lines import WIDE_GAP, Line, find_lines
from ecrf.document.pdf.margins import is_page_number, outer_lines, without_line_numbers
from ecrf.document.pdf.order import paragraphs_in_order
from ecrf.document.pdf.pieces import OBLIQUE, Content, Piece

# In ems.
_ASCENT, _DESCENT = 0.8, 0.2  # a box depends on neither the font nor the letters
_WORD_GAP = 0.14
_RAISED = 0.18


@dataclass(frozen=True, slots=True)
class Page:
    """A page, turned so that its text is upright, with places measured from its top left."""

    number: int
    size: tuple[float, float]
    lines: list[Line]  # upright, in the file's order, without line numbers and the page's number
    outer: list[Line]  # those of them that may be running heads or feet
    stamps: list[Line]  # text in other directions, placed as if the page were turned for it
    turn: int


def lay_out(content: Content, number: int) -> Page:
    left, bottom, right, top = content.box
    sizes = (right - left, top - bottom), (top - bottom, right - left)
    corners = (left, -top), (bottom, left), (-right, bottom), (-top, -right), (left, -top)  # the top left, by turn
    turned: list[list[Piece]] = [[] for _ in corners]
    for piece in content.pieces:
        (x, y), (width, height) = corners[piece.turn], sizes[piece.turn % 2]
        piece.left, piece.right, piece.baseline = piece.left - x, piece.right - x, piece.baseline - y
        if piece.right > 0 and piece.left < width and 0 < piece.baseline < height + piece.look.size:  # not cropped
            turned[piece.turn].append(piece)
    # A viewer's direction holds unless most of the text disagrees.
    amounts = [sum([len(piece.text) for piece in pieces]) for pieces in turned]
    turn = max(range(OBLIQUE), key=lambda turn: (amounts[turn] + 50) * (2 if turn == content.turn else 1))
    size = sizes[turn % 2]
    lines = find_lines(without_line_numbers(turned[turn]))
    outer = outer_lines(lines, size[1])
    if numbers := {line for line in outer if is_page_number(line)}:
        lines, outer = ([line for line in group if line not in numbers] for group in (lines, outer))
    stamps = [line for pieces in turned if pieces and pieces is not turned[turn] for line in find_lines(pieces)]
    return Page(number, size, lines, outer, stamps, turn)


def as_block(page: Page, source: str | None, *, without: Collection[Line] = ()) -> Block:
    paragraphs = [paragraph.lines for paragraph in paragraphs_in_order([x for x in page.lines if x not in without])]
    parts: list[str] = []
    runs: list[Run] = []
    at = 0
    for lines in paragraphs + [[stamp] for stamp in page.stamps]:
        line_break = "\n\n" if parts else ""
        for line in lines:
            for space, piece, raised in _runs_of(line):
                at += len(separator := line_break or space)
                parts += separator, piece.text
                runs.append(Run(at, at := at + len(piece.text), piece.look, _box(piece, page), piece.font, raised))
                line_break = ""
            line_break = "\n"
    return Block("".join(parts), source, page.number, tuple(runs), page.size)


def text_of(line: Line) -> str:
    return "".join([space + piece.text for space, piece, _ in _runs_of(line)])


def _runs_of(line: Line) -> Iterator[tuple[str, Piece, bool]]:
    """For each run: the space before it, if any; its pieces as one; whether it is raised."""
    space, run, run_raised = "", line.pieces[0], _is_raised(line.pieces[0], line)
    for piece in line.pieces[1:]:
        raised = _is_raised(piece, line)
        gap = (piece.left - run.right) / max(piece.look.size, run.look.size)
        between = " " if gap > _WORD_GAP or (piece.spaced and gap > 0.03) else ""
        if gap < WIDE_GAP and raised == run_raised and piece.look == run.look and (raised or piece.font == run.font):
            text = run.text + between + piece.text
            run = Piece(text, run.left, max(run.right, piece.right), run.baseline, run.look, run.font, run.turn, False)
        else:
            yield space, run, run_raised
            space, run, run_raised = between, piece, raised
    yield space, run, run_raised


def _is_raised(piece: Piece, line: Line) -> bool:
    return line.baseline - piece.baseline > _RAISED * line.size


def _box(piece: Piece, page: Page) -> tuple[float, float, float, float]:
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
