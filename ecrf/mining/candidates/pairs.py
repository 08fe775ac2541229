"""Candidate tuples with a printed name: any short piece, with the text that follows it or stands below it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ecrf.limits import MAX_NAME_CHARACTERS, MAX_VALUE_CHARACTERS
from ecrf.mining.candidates.cues import Cues, Ints, group_means, numbered
from ecrf.mining.candidates.outline import ASIDE, CHROME, CONTROL, LINK, SHEET, Outline, Region
from ecrf.mining.candidates.words import PRICE, about_trade, terms

MAX_VALUE_PIECES = 40
_LETTER, _DIGIT = re.compile(r"[^\W\d_]"), re.compile(r"\d")
_NAME_CLASS = re.compile("name|label|key|title|term", re.IGNORECASE)
_TELEPHONE = re.compile(r"(?:\+\d{1,3}|\(\d{2,4}\)|0\d{1,3}|1?-?8\d\d(?=-))(?:[ -]\(?\d{2,8}\)?){1,4}(?![\w.,-])")
_MOMENT = re.compile(r"\b\d\d?:\d\d:\d\d\b|\b20\d\d\b.{1,4}\d\d:\d\d")
_GRADE = re.compile(r"([1-5])(?: ?[^\W\d_]+)?")
_CLOTHING_SIZE = re.compile(r"(?:X{0,3}|\dX)[SL]|M")
_VALUE_CLASS = re.compile("val|data|defin", re.IGNORECASE)


class Pair(NamedTuple):
    name: int  # a piece
    start: int  # the value's pieces
    end: int
    form: str  # how the two are placed: one of FORMS


FORMS = ("in_line", "two_cells", "alternating", "column", "annotated", "listed", "neighbours", "straddling")


@dataclass(frozen=True)
class Pairs:
    pairs: list[Pair]
    names: list[str]
    values: list[str]
    cues: Cues
    layouts: Ints  # [2, pairs] a coarse and a fine number for the way in which the page prints each


def find_pairs(outline: Outline, layout_numbers: dict[object, int]) -> Pairs:
    """`layout_numbers` is shared by the pages of one template."""
    pieces = outline.pieces
    pairs, values = [], []
    # A piece is the name of one candidate at most, and begins the value of one.
    special = list({pair.name: pair for pair in (*_annotated(outline), *_columns(outline))}.values())
    named, begun = {pair.name for pair in special}, {pair.start for pair in special}
    for pair in sorted(special + [p for p in _following(outline) if p.name not in named and p.start not in begun]):
        name = pieces[pair.name]
        if (
            pair.end - pair.start <= MAX_VALUE_PIECES
            and len(name.text) <= MAX_NAME_CHARACTERS
            and not (name.marks & pieces[pair.start].marks & LINK and not name.colon and pair.form != "two_cells")
            and _LETTER.search(name.text)
            and len(value := _joined(outline, pair)) <= MAX_VALUE_CHARACTERS
        ):
            pairs.append(pair)
            values.append(value)
    names = [pieces[pair.name].text for pair in pairs]
    keys = [_layouts(outline, pair) for pair in pairs]
    layouts = np.array([[layout_numbers.setdefault(k, len(layout_numbers)) for k in both] for both in keys], np.int64)
    layouts = layouts.reshape(-1, 2).T
    cues = _pairing_cues(outline, pairs, values, layouts[1]) | _text_cues(outline, pairs, names, values, layouts[1])
    return Pairs(pairs, names, values, cues, layouts)


def _joined(outline: Outline, pair: Pair) -> str:
    pieces = outline.pieces[pair.start : pair.end]
    text = pieces[0].text
    for before, piece in pairwise(pieces):
        goes_on = before.line == piece.line or before.text.endswith((".", "/"))
        text += (": " if before.colon else " " if goes_on else "; ") + piece.text
    return text


def _style(outline: Outline, at: int) -> tuple[object, ...]:
    piece = outline.pieces[at]
    return outline.paths[piece.node], piece.look, piece.colon, outline.page.nodes[piece.node].classes.partition(" ")[0]


def _following(outline: Outline) -> Iterator[Pair]:
    pieces = outline.pieces
    for at, (piece, following) in enumerate(pairwise(pieces)):
        row, part = outline.rows[at], outline.parts[at]
        bounds, end = row.bounds, row.bounds[part + 2]
        if piece.line == following.line:
            form = "in_line"
        elif bounds[part] < at:
            form, end = "straddling", at + 2
        elif len(bounds) == 3:
            form = "two_cells"
        elif piece.colon or part == 0:
            form, end = _run(outline, row, part)
        else:
            form = "alternating" if _alternates(outline, row, part) else "neighbours"
        if form in ("in_line", "two_cells") and len(bounds) == 3:
            end = _continued(outline, at, end)
        if form != "straddling" or not piece.marks & (LINK | CHROME):
            yield Pair(at, at + 1, end, form)


def _alternates(outline: Outline, row: Region, part: int) -> bool:
    """Whether a row's parts go name, value, name, value around this one."""
    bounds, own = row.bounds, _style(outline, row.bounds[part])
    if own == _style(outline, bounds[part + 1]):
        return False
    return any(
        0 <= other < len(bounds) - 2
        and bounds[other + 1] - bounds[other] == 1
        and _style(outline, bounds[other]) == own
        and _style(outline, bounds[other + 1]) != own
        and (other > part or part == 0 or _style(outline, bounds[part - 1]) != own)
        for other in (part + 2, part - 2)
    ) and ((len(bounds) % 2 == 1 and part % 2 == 0) or _is_name_cell(outline, bounds[part]))


def _is_name_cell(outline: Outline, at: int) -> bool:
    piece, nodes = outline.pieces[at], outline.page.nodes
    own = nodes[piece.node]
    return piece.colon or piece.look.bold or own.tag == "dt" or nodes[own.parent].tag == "dt"


def _run(outline: Outline, row: Region, part: int) -> tuple[str, int]:
    """The form and end of a value that may be several like parts, as when items follow a name."""
    bounds, last = row.bounds, part + 1
    own, item = _style(outline, bounds[part]), _style(outline, bounds[last])
    while (
        own != item
        and last + 2 < len(bounds)
        and last - part <= MAX_VALUE_PIECES
        and _style(outline, bounds[last + 1]) == item
    ):
        last += 1
    if last > part + 1 and outline.pieces[bounds[part]].colon:
        return "listed", bounds[last + 1]
    return "alternating" if _alternates(outline, row, part) else "neighbours", bounds[part + 2]


def _continued(outline: Outline, name: int, end: int) -> int:
    """Take in the following rows whose name cell is empty or spanned."""
    pieces, nodes, row = outline.pieces, outline.page.nodes, outline.rows[name]
    if row.depth >= 1 << 30:
        return end
    cell = nodes[outline.ancestor(pieces[name].node, row.depth + 1)]
    spanned = cell.attributes.get("rowspan", "1") not in ("", "1")
    while end < len(pieces) and end - name <= MAX_VALUE_PIECES and outline.rows[end - 1].depth == row.depth - 1:
        if outline.rows[end].depth >= row.depth or pieces[end].look != pieces[name + 1].look:
            break
        own = outline.ancestor(pieces[end].node, row.depth + 1)
        first = outline.ancestor(own, row.depth) + 1
        if not spanned and (own <= first or nodes[first].tag != cell.tag):
            break
        end += 1
    return end


def _annotated(outline: Outline) -> Iterator[Pair]:
    """Two cells, of which the first has a note after the name."""
    for at, row in enumerate(outline.rows[:-1]):
        if len(row.bounds) == 3 and 1 <= at - row.bounds[0] <= 3 and row.bounds[2] - at <= 3:
            name = row.bounds[0]
            notes = outline.pieces[name + 1 : at + 1]
            if any(note.look.hidden or note.marks & CONTROL or len(note.text) > 80 for note in notes):
                yield Pair(name, at + 1, row.bounds[2], "annotated")


def _columns(outline: Outline) -> Iterator[Pair]:
    """A row of names above one row of values."""
    waiting, pieces = [outline.root], outline.pieces
    while waiting:
        region = waiting.pop()
        waiting += region.children
        if len(region.children) == 2 and len(region.bounds) <= 4:
            names, values = (child.bounds for child in region.children)
            count = len(names) - 1
            if (
                3 <= count == len(values) - 1 == names[-1] - names[0] == values[-1] - values[0]
                and names[-1] == values[0]
                and not any(pieces[at].text[0].isdigit() and len(pieces[at].text) > 4 for at in names[:-1])
                and sum(pieces[at].text.lstrip(".-+")[:1].isdigit() for at in values[:-1]) * 2 > count
            ):
                yield from (Pair(at, at + count, at + count + 1, "column") for at in names[:-1])


def _layouts(outline: Outline, pair: Pair) -> tuple[object, object]:
    name, value, nodes = outline.pieces[pair.name], outline.pieces[pair.start], outline.page.nodes
    row = outline.rows[pair.name]
    coarse = outline.paths[name.node], pair.form, name.colon
    holder = nodes[row.node if len(row.bounds) > 3 else nodes[row.node].parent]
    return coarse, (*coarse, name.look, _style(outline, pair.name)[3], holder.classes.partition(" ")[0], value.colon)


def _pairing_cues(outline: Outline, pairs: list[Pair], values: list[str], layouts: Ints) -> Cues:
    """All that says, without seeds, that two pieces are a name and its value."""
    pieces, nodes = outline.pieces, outline.page.nodes
    names, firsts = [pieces[pair.name] for pair in pairs], [pieces[pair.start] for pair in pairs]
    both = list(zip(names, firsts, strict=True))
    forms = np.array([pair.form for pair in pairs], str)
    colon = np.array([name.colon for name in names], bool)
    shaped = colon | np.isin(forms, FORMS[:5])
    # Rows follow each other with little between them, unlike the lone pairs that a page has everywhere.
    runs = np.zeros(len(pairs), np.int64)
    latest: dict[int, tuple[int, int]] = {}
    for number, (pair, layout) in enumerate(zip(pairs, layouts.tolist(), strict=True)):
        end, run = latest.get(layout, (-9, 0))
        runs[number] = run = run if pair.name - end <= 3 else number
        latest[layout] = pair.end, run
    sizes = np.bincount(runs)[runs]
    cells = [nodes[outline.ancestor(pieces[p.name].node, outline.rows[p.name].depth + 1)] for p in pairs]
    digits = np.array([bool(_DIGIT.search(value)) and len(value) < 60 for value in values], bool)
    return Cues.of(
        "pairing",
        len(pairs),
        **{form: forms == form for form in FORMS},
        colon=colon,
        name_tag=[cell.tag in ("dt", "th") for cell in cells] * shaped,
        table_cell=[cell.tag == "td" for cell in cells] * shaped,
        classes=[
            bool(_NAME_CLASS.search(cell.classes) and _VALUE_CLASS.search(nodes[first.node].classes))
            for cell, first in zip(cells, firsts, strict=True)
        ],
        bolder=[name.look.bold and not first.look.bold for name, first in both] * shaped,
        list_items=[cell.tag in ("li", "p") and not name.colon for cell, name in zip(cells, names, strict=True)],
        rows=np.log(np.minimum(sizes, 12)) * shaped,
        number=digits * shaped,
        numbers=group_means(runs, digits & shaped) * (sizes > 2),
        sheet=[bool(name.marks & SHEET) for name in names] * shaped,
    )


def _histogram_rows(names: list[str], layouts: Ints) -> list[bool]:
    """Whether a name is one of "5 stars" to "1 star", in any language, among most of the others."""
    grades = [match[1] if (match := _GRADE.fullmatch(name)) else "" for name in names]
    keys = list(zip(layouts.tolist(), grades, strict=True))
    counts = Counter(layout for layout, grade in set(keys) if grade)
    return [bool(grade) and counts[layout] >= 4 for layout, grade in keys]


def _text_cues(outline: Outline, pairs: list[Pair], names: list[str], values: list[str], layouts: Ints) -> Cues:
    """What speaks against a pair being a feature of the page's subject."""
    pieces, title = outline.pieces, outline.title_pieces
    heads, firsts = [pieces[pair.name] for pair in pairs], [pieces[pair.start] for pair in pairs]
    name_marks, value_marks = (np.array([piece.marks for piece in side], np.int64) for side in (heads, firsts))
    places = np.array([pair.name for pair in pairs], np.int64)
    name_words = np.array([len(terms(name)) for name in names])
    lengths = np.array([len(value) for value in values])
    trade = np.array([about_trade(name) for name in names], bool)
    price = np.array([bool(PRICE.search(f"{name} {value}")) for name, value in zip(names, values, strict=True)], bool)
    trade_value = np.array([about_trade(value[:200]) for value in values], bool)
    groups = numbered(layouts.tolist())
    keys = list(zip(groups.tolist(), names, strict=True))
    counts = Counter(keys)
    repeated = np.array([counts[key] > 1 for key in keys], bool)
    same_value = Counter(zip(groups.tolist(), values, strict=True))
    name_link, value_link = name_marks & LINK > 0, value_marks & LINK > 0
    # A filter or a menu offers several links under one name.
    choices = [p.end - p.start > 1 and all(piece.marks & LINK for piece in pieces[p.start : p.end]) for p in pairs]
    return Cues.of(
        "pair",
        len(pairs),
        bias=1,
        name_link=name_link,
        value_link=value_link,
        links_around=group_means(groups, name_link | value_link),
        control=(name_marks | value_marks) & CONTROL > 0,
        chrome=name_marks & CHROME > 0,
        aside=name_marks & ASIDE > 0,
        hidden=[head.look.hidden for head in heads],
        heading=[head.look.heading > 0 for head in heads],
        value_heading=[
            first.look.heading > 0 or first.look.bold > head.look.bold
            for head, first in zip(heads, firsts, strict=True)
        ],
        in_title=[pair.name in title or pair.start in title for pair in pairs],
        above_title=places < title.start,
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
        value_is_name=[first.colon for first in firsts],
        value_has_rows=[
            sum(len(outline.rows[at].bounds) == 3 for at in range(pair.start, pair.end - 1)) > 1 for pair in pairs
        ],
        value_is_count=[bool(re.fullmatch(r"\(\d+\)|\d+ ?%", value)) for value in values],
        telephone=[bool(_TELEPHONE.match(value)) and 9 <= len(_DIGIT.findall(value[:20])) <= 13 for value in values],
        moment=[bool(_MOMENT.search(value[:40])) for value in values],
        histogram=_histogram_rows(names, groups),
        size_chart=group_means(groups, [bool(_CLOTHING_SIZE.fullmatch(name)) for name in names]) > 0.5,
        choices_around=group_means(groups, choices) * value_link,
        echo=[name == value for name, value in zip(names, values, strict=True)],
        price=price,
        trade=trade,
        trade_value=trade_value,
        trade_around=group_means(groups, price | trade | trade_value),
        repeated=[counts[key] > 2 for key in keys],
        repeated_around=group_means(groups, repeated) ** 2,
        same_values=group_means(groups, [same_value[key] > 2 for key in zip(groups.tolist(), values, strict=True)])
        > 0.9,
    )
