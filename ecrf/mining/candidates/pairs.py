"""Proposes pairs, which are candidate tuples with a printed name: any short piece, and the text after or below it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from ecrf.limits import MAX_NAME_CHARACTERS, MAX_VALUE_CHARACTERS
from ecrf.mining.candidates.cues import Ints
from ecrf.mining.candidates.elements import ASIDE, CHROME, CONTROL, LINK, SHEET
from ecrf.mining.candidates.outline import LINE_DEPTH, Outline, Region
from ecrf.mining.candidates.words import hash_text

_MAX_VALUE_PIECES = 40
_LETTER = re.compile(r"[^\W\d_]")


class Pair(NamedTuple):
    """The pieces of a candidate name and its value."""

    name: int  # a piece
    start: int  # the value's pieces are start:end
    end: int
    form: str  # how the two are placed: one of FORMS, or "markup"


FORMS = (
    "in_line",  # in one line
    "two_cells",  # as the only two parts of a region
    "alternating",  # in a region whose parts go name, value, name, value
    "column",  # one above the other
    "annotated",  # in two cells, with a note after the name
    "listed",  # as a name with a colon, and then several items
    "neighbours",  # as any other two neighbouring parts
)
STRUCTURED_FORMS = FORMS[:5]


@dataclass(frozen=True)
class Pairs:
    """A page's pairs, with their texts and layouts."""

    pairs: list[Pair]
    names: list[str]
    values: list[str]
    layouts: Ints  # [2, pairs] a coarse and a fine hash for the way in which the page prints each

    def select(self, indices: Ints) -> "Pairs":
        """Return the pairs at these indices."""
        chosen = indices.tolist()
        names, values = [self.names[index] for index in chosen], [self.values[index] for index in chosen]
        return Pairs([self.pairs[index] for index in chosen], names, values, self.layouts[:, indices])


def find_pairs(outline: Outline) -> Pairs:
    """Find a page's pairs, in reading order."""
    pieces = outline.pieces
    pairs, values = [], []
    # A piece names at most one pair, and starts the value of at most one. Columns and annotated rows take precedence.
    special = list({pair.name: pair for pair in (*_propose_annotated(outline), *_propose_columns(outline))}.values())
    used_names, used_starts = {pair.name for pair in special}, {pair.start for pair in special}
    adjacent = [p for p in _propose_adjacent(outline) if p.name not in used_names and p.start not in used_starts]
    for pair in sorted(special + adjacent):
        name = pieces[pair.name]
        if (
            pair.end - pair.start <= _MAX_VALUE_PIECES
            and len(name.text) <= MAX_NAME_CHARACTERS
            and _LETTER.search(name.text)
            and len(value := _join_value(outline, pair)) <= MAX_VALUE_CHARACTERS
        ):
            pairs.append(pair)
            values.append(value)
    names = [pieces[pair.name].text for pair in pairs]
    layouts = np.array([_hash_layout(outline, pair) for pair in pairs], np.int64).reshape(-1, 2).T
    return Pairs(pairs, names, values, layouts)


def _join_value(outline: Outline, pair: Pair) -> str:
    """Join the pieces of a pair's value into one text."""
    pieces = outline.pieces[pair.start : pair.end]
    text = pieces[0].text
    for previous, piece in pairwise(pieces):
        continues = previous.line == piece.line or previous.text.endswith((".", "/"))
        text += (": " if previous.colon else " " if continues else "; ") + piece.text
    return text


def _style(outline: Outline, index: int) -> tuple[object, ...]:
    """Return a key that is equal for pieces that are marked up and printed alike."""
    piece = outline.pieces[index]
    return outline.paths[piece.node], piece.look, piece.colon, outline.page.nodes[piece.node].classes.partition(" ")[0]


def _propose_adjacent(outline: Outline) -> Iterator[Pair]:
    """Propose each piece as the name of the text that follows it."""
    pieces = outline.pieces
    for index, (piece, following) in enumerate(pairwise(pieces)):
        is_furniture = (piece.marks | following.marks) & CONTROL or (piece.marks & LINK and not piece.marks & SHEET)
        if (is_furniture and not piece.colon) or len(piece.text) > MAX_NAME_CHARACTERS:
            continue
        row, part = outline.rows[index], outline.parts[index]
        bounds, end = row.bounds, row.bounds[part + 2]
        if piece.line == following.line:
            form = "in_line"
        elif bounds[part] < index:
            continue  # the end of one part does not name the start of the next
        elif len(bounds) == 3:
            form = "two_cells"
        elif definition_end := _find_definition_end(outline, row, part):
            form, end = "two_cells", definition_end
        elif piece.colon or part == 0:
            form, end = _classify_leading_name(outline, row, part)
        else:
            form = "alternating" if _is_alternating(outline, row, part) else "neighbours"
        if form in ("in_line", "two_cells") and len(bounds) == 3:
            end = _extend_value(outline, index, end)
        if form != "neighbours" or piece.colon or _may_name_neighbour(outline, index):
            yield Pair(index, index + 1, end, form)


def _find_definition_end(outline: Outline, row: Region, part: int) -> int:
    """Return where the <dd>s after a <dt> end, or 0 for any other part. HTML pairs them as plainly as two cells."""
    if outline.page.nodes[row.node].tag != "dl":
        return 0
    starts = row.bounds[part : part + _MAX_VALUE_PIECES + 2][:-1]
    tags = (outline.page.nodes[outline.ancestor(outline.pieces[start].node, row.depth + 1)].tag for start in starts)
    count = next(tags) == "dt" and len(list(takewhile("dd".__eq__, tags)))
    return row.bounds[part + count + 1] if count else 0


def _may_name_neighbour(outline: Outline, index: int) -> bool:
    """Return whether a piece, with no colon or structure to say so, may name the next: plain text in another style."""
    marks = outline.pieces[index].marks | outline.pieces[index + 1].marks
    return not marks & (LINK | CHROME | ASIDE) and _style(outline, index) != _style(outline, index + 1)


def _is_alternating(outline: Outline, row: Region, part: int) -> bool:
    """Return whether a row's parts go name, value, name, value around this part."""
    bounds, name_style = row.bounds, _style(outline, row.bounds[part])
    if name_style == _style(outline, bounds[part + 1]):
        return False
    return any(
        0 <= other < len(bounds) - 2
        and bounds[other + 1] - bounds[other] == 1
        and _style(outline, bounds[other]) == name_style
        and _style(outline, bounds[other + 1]) != name_style
        and (other > part or part == 0 or _style(outline, bounds[part - 1]) != name_style)
        for other in (part + 2, part - 2)
    ) and ((len(bounds) % 2 == 1 and part % 2 == 0) or _is_name_cell(outline, bounds[part]))


def _is_name_cell(outline: Outline, index: int) -> bool:
    piece, nodes = outline.pieces[index], outline.page.nodes
    node = nodes[piece.node]
    return piece.colon or piece.look.bold or node.tag == "dt" or nodes[node.parent].tag == "dt"


def _classify_leading_name(outline: Outline, row: Region, part: int) -> tuple[str, int]:
    """Return the form and the value's end for a part that opens its row or ends with a colon.

    After a colon, the value may be a list of several parts in one style.
    """
    bounds, last = row.bounds, part + 1
    name_style, item_style = _style(outline, bounds[part]), _style(outline, bounds[last])
    while (
        name_style != item_style
        and last + 2 < len(bounds)
        and last - part <= _MAX_VALUE_PIECES
        and _style(outline, bounds[last + 1]) == item_style
    ):
        last += 1
    if last > part + 1 and outline.pieces[bounds[part]].colon:
        return "listed", bounds[last + 1]
    return "alternating" if _is_alternating(outline, row, part) else "neighbours", bounds[part + 2]


def _extend_value(outline: Outline, name: int, end: int) -> int:
    """Return the value's end, moved past any following rows whose name cell is empty or spanned."""
    pieces, nodes, row = outline.pieces, outline.page.nodes, outline.rows[name]
    if row.depth >= LINE_DEPTH:
        return end
    cell = nodes[outline.ancestor(pieces[name].node, row.depth + 1)]
    is_spanned = cell.attributes.get("rowspan", "1") not in ("", "1")
    while end < len(pieces) and end - name <= _MAX_VALUE_PIECES and outline.rows[end - 1].depth == row.depth - 1:
        if outline.rows[end].depth >= row.depth or pieces[end].look != pieces[name + 1].look:
            break
        next_cell = outline.ancestor(pieces[end].node, row.depth + 1)
        first_cell = outline.ancestor(next_cell, row.depth) + 1
        if not is_spanned and (next_cell <= first_cell or nodes[first_cell].tag != cell.tag):
            break
        end += 1
    return end


def _propose_annotated(outline: Outline) -> Iterator[Pair]:
    """Propose rows of two cells in which a note, such as a tooltip, follows the name in the first cell."""
    for index, row in enumerate(outline.rows[:-1]):
        if len(row.bounds) == 3 and 1 <= index - row.bounds[0] <= 3 and row.bounds[2] - index <= 3:
            name = row.bounds[0]
            notes = outline.pieces[name + 1 : index + 1]
            if (
                outline.pieces[name].line != outline.pieces[index + 1].line
                and not outline.pieces[index + 1].colon
                and any(note.look.hidden or note.marks & CONTROL or len(note.text) > 80 for note in notes)
            ):
                yield Pair(name, index + 1, row.bounds[2], "annotated")


def _propose_columns(outline: Outline) -> Iterator[Pair]:
    """Propose the columns of a row of names above a single row of mostly numeric values."""
    stack, pieces = [outline.root], outline.pieces
    while stack:
        region = stack.pop()
        stack += region.children
        if len(region.children) == 2 and len(region.bounds) <= 4:
            names, values = (child.bounds for child in region.children)
            count = len(names) - 1
            if (
                3 <= count == len(values) - 1 == names[-1] - names[0] == values[-1] - values[0]
                and names[-1] == values[0]
                and not any(pieces[index].text[0].isdigit() and len(pieces[index].text) > 4 for index in names[:-1])
                and sum(pieces[index].text.lstrip(".-+")[:1].isdigit() for index in values[:-1]) * 2 > count
            ):
                yield from (Pair(index, index + count, index + count + 1, "column") for index in names[:-1])


def _hash_layout(outline: Outline, pair: Pair) -> tuple[int, int]:
    """Return a coarse and a fine hash of the way in which the page prints the pair."""
    name, nodes = outline.pieces[pair.name], outline.page.nodes
    row = outline.rows[pair.name]
    coarse = hash((outline.paths[name.node], FORMS.index(pair.form), name.colon))
    container = nodes[row.node if len(row.bounds) > 3 else nodes[row.node].parent]
    classes = (hash_text(node.classes.partition(" ")[0]) for node in (nodes[name.node], container))
    return coarse, hash((coarse, name.look, *classes))
