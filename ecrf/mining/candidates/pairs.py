"""Proposes pairs, which are candidate tuples with a printed name: any short piece, and the text after or below it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ecrf.limits import MAX_NAME_CHARACTERS, MAX_VALUE_CHARACTERS
from ecrf.mining.candidates.cues import Cues, Ints, group_means, number_keys
from ecrf.mining.candidates.outline import ASIDE, CHROME, CONTROL, LINE_DEPTH, LINK, SHEET, Outline, Region
from ecrf.mining.candidates.words import PRICE, has_trade_word, hash_text, terms

_MAX_VALUE_PIECES = 40
_LETTER, _DIGIT = re.compile(r"[^\W\d_]"), re.compile(r"\d")
_NAME_CLASS = re.compile("name|label|key|title|term", re.IGNORECASE)
_TELEPHONE = re.compile(r"(?:\+\d{1,3}|\(\d{2,4}\)|0\d{1,3}|1?-?8\d\d(?=-))(?:[ -]\(?\d{2,8}\)?){1,4}(?![\w.,-])")
_TIMESTAMP = re.compile(r"\b\d\d?:\d\d:\d\d\b|\b20\d\d\b.{1,4}\d\d:\d\d")
_GRADE = re.compile(r"([1-5])(?: ?[^\W\d_]+)?")
_CLOTHING_SIZE = re.compile(r"(?:X{0,3}|\dX)[SL]|M")
_VALUE_CLASS = re.compile("val|data|defin", re.IGNORECASE)


class Pair(NamedTuple):
    """The pieces of a candidate name and its value."""

    name: int  # a piece
    start: int  # the value's pieces are start:end
    end: int
    form: str  # how the two are placed: one of _FORMS


_FORMS = (
    "in_line",  # in one line
    "two_cells",  # as the only two parts of a region
    "alternating",  # in a region whose parts go name, value, name, value
    "column",  # one above the other
    "annotated",  # in two cells, with a note after the name
    "listed",  # as a name with a colon, and then several items
    "neighbours",  # as any other two neighbouring parts
    "straddling",  # as the end of one part and the start of the next
)
_STRUCTURED_FORMS = _FORMS[:5]


@dataclass(frozen=True)
class Pairs:
    """A page's pairs, with their texts and cues."""

    pairs: list[Pair]
    names: list[str]
    values: list[str]
    cues: Cues
    layouts: Ints  # [2, pairs] a coarse and a fine hash for the way in which the page prints each


def find_pairs(outline: Outline) -> Pairs:
    """Find a page's pairs, and compute their cues."""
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
            and not (name.marks & pieces[pair.start].marks & LINK and not name.colon and pair.form != "two_cells")
            and _LETTER.search(name.text)
            and len(value := _join_value(outline, pair)) <= MAX_VALUE_CHARACTERS
        ):
            pairs.append(pair)
            values.append(value)
    names = [pieces[pair.name].text for pair in pairs]
    layouts = np.array([_hash_layout(outline, pair) for pair in pairs], np.int64).reshape(-1, 2).T
    groups = number_keys(layouts[1].tolist())
    cues = _compute_pairing_cues(outline, pairs, values, groups) | _compute_text_cues(
        outline, pairs, names, values, groups
    )
    return Pairs(pairs, names, values, cues, layouts)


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
        row, part = outline.rows[index], outline.parts[index]
        bounds, end = row.bounds, row.bounds[part + 2]
        if piece.line == following.line:
            form = "in_line"
        elif bounds[part] < index:
            form, end = "straddling", index + 2
        elif len(bounds) == 3:
            form = "two_cells"
        elif piece.colon or part == 0:
            form, end = _classify_leading_name(outline, row, part)
        else:
            form = "alternating" if _is_alternating(outline, row, part) else "neighbours"
        if form in ("in_line", "two_cells") and len(bounds) == 3:
            end = _extend_value(outline, index, end)
        if form != "straddling" or not piece.marks & (LINK | CHROME):
            yield Pair(index, index + 1, end, form)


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
            if any(note.look.hidden or note.marks & CONTROL or len(note.text) > 80 for note in notes):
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
    name, value, nodes = outline.pieces[pair.name], outline.pieces[pair.start], outline.page.nodes
    row = outline.rows[pair.name]
    coarse = hash((outline.paths[name.node], _FORMS.index(pair.form), name.colon))
    container = nodes[row.node if len(row.bounds) > 3 else nodes[row.node].parent]
    classes = (hash_text(node.classes.partition(" ")[0]) for node in (nodes[name.node], container))
    return coarse, hash((coarse, name.look, *classes, value.colon))


def _compute_pairing_cues(outline: Outline, pairs: list[Pair], values: list[str], layouts: Ints) -> Cues:
    """Compute the cues for two pieces being a name and its value, whatever they say."""
    pieces, nodes = outline.pieces, outline.page.nodes
    names, value_starts = [pieces[pair.name] for pair in pairs], [pieces[pair.start] for pair in pairs]
    sides = list(zip(names, value_starts, strict=True))
    forms = np.array([pair.form for pair in pairs], str)
    colon = np.array([name.colon for name in names], bool)
    is_structured = colon | np.isin(forms, _STRUCTURED_FORMS)
    # A list is a series of pairs of one layout with little between them. Lone pairs occur all over a page.
    lists = np.zeros(len(pairs), np.int64)
    latest: dict[int, tuple[int, int]] = {}  # by layout: the end of its last pair, and that pair's list
    for number, (pair, layout) in enumerate(zip(pairs, layouts.tolist(), strict=True)):
        end, list_number = latest.get(layout, (-9, 0))
        lists[number] = list_number = list_number if pair.name - end <= 3 else number
        latest[layout] = pair.end, list_number
    list_sizes = np.bincount(lists)[lists]
    cells = [nodes[outline.ancestor(pieces[p.name].node, outline.rows[p.name].depth + 1)] for p in pairs]
    has_number = np.array([bool(_DIGIT.search(value)) and len(value) < 60 for value in values], bool)
    return Cues.from_columns(
        "pairing",
        len(pairs),
        **{form: forms == form for form in _FORMS},
        colon=colon,
        name_tag=[cell.tag in ("dt", "th") for cell in cells] * is_structured,
        table_cell=[cell.tag == "td" for cell in cells] * is_structured,
        classes=[
            bool(_NAME_CLASS.search(cell.classes) and _VALUE_CLASS.search(nodes[first.node].classes))
            for cell, first in zip(cells, value_starts, strict=True)
        ],
        bolder=[name.look.bold and not first.look.bold for name, first in sides] * is_structured,
        list_items=[cell.tag in ("li", "p") and not name.colon for cell, name in zip(cells, names, strict=True)],
        rows=np.log(np.minimum(list_sizes, 12)) * is_structured,
        number=has_number * is_structured,
        numbers=group_means(lists, has_number & is_structured) * (list_sizes > 2),
        sheet=[bool(name.marks & SHEET) for name in names] * is_structured,
    )


def _find_histogram_rows(names: list[str], layouts: Ints) -> list[bool]:
    """Return whether each name is one of "5 stars" to "1 star", in any language, in a layout with four or more."""
    grades = [match[1] if (match := _GRADE.fullmatch(name)) else "" for name in names]
    keys = list(zip(layouts.tolist(), grades, strict=True))
    counts = Counter(layout for layout, grade in set(keys) if grade)
    return [bool(grade) and counts[layout] >= 4 for layout, grade in keys]


def _compute_text_cues(outline: Outline, pairs: list[Pair], names: list[str], values: list[str], layouts: Ints) -> Cues:
    """Compute the cues against a pair being a feature of the product, rather than a menu, a review or an offer.

    A cue named "..._around" is a mean over the pairs with the same layout.
    """
    pieces, title = outline.pieces, outline.title_pieces
    name_pieces, value_starts = [pieces[pair.name] for pair in pairs], [pieces[pair.start] for pair in pairs]
    name_marks, value_marks = (
        np.array([piece.marks for piece in side], np.int64) for side in (name_pieces, value_starts)
    )
    positions = np.array([pair.name for pair in pairs], np.int64)
    name_words = np.array([len(terms(name)) for name in names])
    lengths = np.array([len(value) for value in values])
    trade = np.array([has_trade_word(name) for name in names], bool)
    price = np.array([bool(PRICE.search(f"{name} {value}")) for name, value in zip(names, values, strict=True)], bool)
    trade_value = np.array([has_trade_word(value[:200]) for value in values], bool)
    groups = number_keys(layouts.tolist())
    keys = list(zip(groups.tolist(), names, strict=True))
    name_counts = Counter(keys)
    repeated = np.array([name_counts[key] > 1 for key in keys], bool)
    value_counts = Counter(zip(groups.tolist(), values, strict=True))
    name_link, value_link = name_marks & LINK > 0, value_marks & LINK > 0
    # A filter or a menu offers several links under one name.
    choices = [p.end - p.start > 1 and all(piece.marks & LINK for piece in pieces[p.start : p.end]) for p in pairs]
    return Cues.from_columns(
        "pair",
        len(pairs),
        bias=1,
        name_link=name_link,
        value_link=value_link,
        links_around=group_means(groups, name_link | value_link),
        control=(name_marks | value_marks) & CONTROL > 0,
        chrome=name_marks & CHROME > 0,
        aside=name_marks & ASIDE > 0,
        hidden=[piece.look.hidden for piece in name_pieces],
        heading=[piece.look.heading > 0 for piece in name_pieces],
        value_heading=[
            first.look.heading > 0 or first.look.bold > piece.look.bold
            for piece, first in zip(name_pieces, value_starts, strict=True)
        ],
        in_title=[pair.name in title or pair.start in title for pair in pairs],
        above_title=positions < title.start,
        name_number=[name[0].isdigit() or len(_DIGIT.findall(name)) > 2 for name in names],
        numbered_around=group_means(groups, [bool(_DIGIT.search(name)) for name in names]),
        long_name=np.clip(name_words - 4, 0, 8) / 4,
        long_names_around=np.clip(group_means(groups, name_words) - 3, 0, 4) / 2,
        sentence=[
            name.endswith(("!", "?", "…")) or (name.endswith(".") and " " in name) or ", " in name for name in names
        ],
        lower_case=[name[0].islower() for name in names],
        long_value=np.log(np.maximum(lengths, 60) / 60),
        long_values_around=group_means(groups, lengths > 90),
        value_sentence=[
            value.endswith(("!", "?", "...", "…")) or (value.endswith(".") and len(value) > 50) for value in values
        ],
        value_is_name=[first.colon for first in value_starts],
        value_has_rows=[
            sum(len(outline.rows[index].bounds) == 3 for index in range(pair.start, pair.end - 1)) > 1 for pair in pairs
        ],
        value_is_count=[bool(re.fullmatch(r"\(\d+\)|\d+ ?%", value)) for value in values],
        telephone=[bool(_TELEPHONE.match(value)) and 9 <= len(_DIGIT.findall(value[:20])) <= 13 for value in values],
        moment=[bool(_TIMESTAMP.search(value[:40])) for value in values],
        histogram=_find_histogram_rows(names, groups),
        size_chart=group_means(groups, [bool(_CLOTHING_SIZE.fullmatch(name)) for name in names]) > 0.5,
        choices_around=group_means(groups, choices) * value_link,
        echo=[name == value for name, value in zip(names, values, strict=True)],
        price=price,
        trade=trade,
        trade_value=trade_value,
        trade_around=group_means(groups, price | trade | trade_value),
        repeated=[name_counts[key] > 2 for key in keys],
        repeated_around=group_means(groups, repeated) ** 2,
        same_values=group_means(groups, [value_counts[key] > 2 for key in zip(groups.tolist(), values, strict=True)])
        > 0.9,
    )
