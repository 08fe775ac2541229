"""Features of a line among its neighbours, hashed to integer keys.

A column holds one integer for each line. `lines.measure_lines` gives the columns that depend on a single line, and this
module adds those that compare lines. A template names some columns, and gives each line one key: the hash of the
template's text and of the line's values. "name<" is the column's value on the line above, and "name>" on the line
below. Commas separate templates.

The shipped models hold these hashes, so neither a column's name nor its meaning may change.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ecrf.crf import hash_strings
from ecrf.extraction.features._tables import Numbering
from ecrf.kinds.citation.in_text import shapes
from ecrf.kinds.citation.in_text._templates import Templates, bucket, sum_nearby
from ecrf.kinds.citation.in_text.lines import LIST_HEADING, PAGE_BREAK, SECTION_HEADING
from ecrf.kinds.citation.in_text.markers import BARE, DOTTED, LAST_NUMBERED
from ecrf.kinds.citation.in_text.shapes import Column

Mask = NDArray[np.bool_]

LINE_TEMPLATES = """
    head1, head2, head3, head4, head6, head8, tail1, tail2, tail3, tail5, first, second, last, first>, last<,
    head2>, head4>, head6>, tail2<, tail3<, tail1< head1, tail1 head1>, tail2< head2, tail2 head2>,
    around_year, year_place, years tokens, initials stops, commas numbers dated, lowercase punctuation, slashes head1,
    prose tokens, prose dated initials, prose< prose prose>, script tokens dated, size tail1, lowercase dated stops,
    heading tail1, heading tokens dated, heading gap edge, heading<, heading>, section heading_ahead, section heading,
    section prose dated, edge tokens dated, edge tail1 gap>, edge total dated, dated< dated dated>,
    marker sequence, marker sequence empty, marker empty count_size, marked marked_above marked_below,
    marker same_marker, marker> sequence> empty>, marker< sequence< empty<, marked> marked_above> marked_below>,
    marked_above marked_below gap, empty sequence spacing, marked marked> marked_share,
    gap gaps, gap> gaps, gap gap> gaps, gap gap> marked_above, gap gap> tokens, gap wrapped gaps,
    step indented indents, step> indented> indents, step step> marked, indented hanging, indented> hanging,
    step hanging, step> hanging, depth tokens, step marked marked<,
    fill wrapped, fill< wrapped, slack wrapped closed, slack< wrapped closed<, slack width, slack< width,
    size closed, size< closed<, wrapped width, width total closed, dated_share closed_share, lower_share width,
    dated_share dated dated<, dated_share dated dated>, closed_share closed head1, closed_share closed< head1,
    lower_share head1, fill closed total, size dated dated> closed,
    slack< closed< head1, slack closed head1>, slack< tail1<, slack tail1, last< head1, first tail1<, second head1,
    repeated repeats dated, repeated tokens, page< page page>, page tail1< head1>, page gap gap>, page spacing,
    page<< page>> repeated, page wrapped marked_above, page count_size closed<, page< page> gap tokens,
    marked empty<, marked> empty, marked marked< empty<, marked> marked empty, sequence empty<, sequence> empty,
    link link< slashes<, link> link slashes, link link< link>, link closed< edge, link> closed dated,
    link gap, link> gap>, link repeated, between, between>, between gap page, between closed< head1, between marked<,
    margin tokens, margin repeated, margin page<, margin> page, margin section closed, capitals closed capitals<,
    capitals capitals< capitals>, page< repeated closed, page> repeated closed, page repeated> closed>,
    page repeated< closed<, page< closed dated head1, page count_size head1> closed<, page count_size tail1<,
    prose edge gap, prose tail1 marked_above between, lowercase stops commas gap,
    edge gap gaps dated, prose gap gaps dated, step> hanging dated prose, tail3< head3, tail2< first, last< head3,
    head3 around_year, head5, head3 head3>, head3 head3<, slack< wrapped head1 stops,
    link, link tokens, address< solid, address solid>, address< solid slack<, address solid> slack, address< head1,
    address< solid link, solid head1, page address< slack<, page address< wrapped, page edge count_size, page slack<,
    edge total dated dated> closed, edge total tail1 head3>, edge total stops commas initials, edge total lowercase,
    edge< total head3 dated<, edge< total year_place, edge prose total, edge heading total, edge size slack total,
    page marked_above edge count_size, page sequence spacing marked_above, page dated< dated> width, page total edge,
    turns turn_share full_share, turns< turns turns>, turn_share full_share total, full_share slack< closed<,
    turns< closed< slack< head1, turns closed slack, turns year_place full_share, turn_share marked_share gaps indents,
    dated dated< closed< size< slack<, dated closed< tail2< head1 width, dated tokens lowercase commas edge,
    dated tokens lowercase stops closed<, last_turn< closed< slack<, last_turn< year_place, last_turn closed dated>,
    turn_share, turn_share total, turn_share address< head1, turn_share closed< head3
"""
# For each of these columns, "like_NAME" says how the draft labels the other lines that have the same value.
_CONVENTION_COLUMNS = (
    "marker",
    "indent",
    "gap",
    "head1",
    "head3",
    "head5",
    "tail1<",
    "tail3<",
    "slack<",
    "year_place",
    "around_year",
)
CONVENTION_TEMPLATES = (
    "".join(f"like_{name}, like_{name}>, " for name in (habit.rstrip("<") for habit in _CONVENTION_COLUMNS))
    + """first_order first_sorted, second_order second_sorted, first_order> first_sorted, second_order> second_sorted,
    single, single closed< head1, single closed head1>, single dated tokens, single slack closed, single slack< closed<,
    like_head3 like_tail1, like_marker marked, like_marker> marked>, like_gap gap, like_gap> gap>, like_indent step,
    like_indent> step>, like_marker like_gap like_indent, like_marker> like_gap> like_indent>,
    single link, single link>, single page, single address< solid"""
)

_RADIUS = 8  # the number of lines on each side of a line that count as nearby
_SEGMENT_LINES = 200  # the most consecutive lines that are assumed to follow the same conventions


def _shift(column: Column, offset: int) -> Column:
    """Return, for each line, the value `offset` lines below it, or -1 past either end."""
    shifted = np.full(len(column), -1, np.int64)
    if offset > 0:
        shifted[:-offset] = column[offset:]
    else:
        shifted[-offset:] = column[:offset]
    return shifted


def _parse_part(part: str) -> tuple[str, int]:
    """Return a column's name, and the offset that the "<" or ">" signs after it give."""
    return part.rstrip("<>"), part.count(">") - part.count("<")


def _sum_nearby(values: Column | Mask) -> Column:
    """Sum the values over each line and the lines nearby."""
    return sum_nearby(values, _RADIUS)


def _share_nearby(flags: Mask, among: Mask) -> Column:
    """Bucket the share of the nearby lines in `among` that have the flag: from 0 for none to 5 for all."""
    return bucket(_sum_nearby(flags & among) / np.maximum(_sum_nearby(among), 1), 0.01, 0.25, 0.55, 0.8, 0.99)


def _find_nearest(flags: Mask) -> tuple[Column, Column]:
    """Return the indices of the closest flagged line above each line and of the closest below, or -1 for none."""
    flagged = np.concatenate([np.flatnonzero(flags), [-1]])
    flagged_so_far = np.cumsum(flags)
    return flagged[flagged_so_far - flags - 1], flagged[flagged_so_far]


def _measure_numbering(marker: Column, count: Column) -> dict[str, Column]:
    """Compute columns that describe the list's numbering, from each line's marker form and number (`count`).

    A marker is trusted if a line within 30 has the next or previous number in the same form, or if a nearby line has
    the same form and it is not one that ordinary text may start with, such as "12" or "12.".
    """
    size = len(marker)
    rows = np.arange(size)
    numbered = np.flatnonzero((marker > 0) & (marker <= LAST_NUMBERED))
    # Each code packs (form, number, line). Once they are sorted, one binary search finds the closest line with the
    # previous number, and another the closest with the next.
    codes = ((marker[numbered] << 24 | count[numbered]) << 20) + numbered
    ordered = np.concatenate([[-1 << 60], np.sort(codes), [1 << 60]])
    distances = np.full((2, size), 1 << 20)
    for distance, wanted in zip(distances, (codes - (1 << 20), codes + (1 << 20)), strict=True):
        position = np.searchsorted(ordered, wanted)
        distance[numbered] = np.minimum(wanted - ordered[position - 1], ordered[position] - wanted)
    linked = distances < 30  # [previous number, next number][lines]
    same_marker = np.zeros(size, np.int64)
    for form in set(marker.tolist()) - {0}:
        same_marker += (marker == form) * np.minimum(_sum_nearby(marker == form), 4)
    trusted = linked.any(axis=0) | ((same_marker > 1) & (marker != BARE) & (count < 1000) & (marker != DOTTED))
    above, below = _find_nearest(trusted)
    return {
        "sequence": linked[0] + 2 * linked[1] + 4 * (count == 1),
        "spacing": bucket(distances.min(axis=0), 2, 8, 16, 120),
        "count_size": bucket(count, 1, 2, 10, 100, 1000, 1800, 2100),
        "same_marker": same_marker,
        "marked": trusted + 2 * (marker > 0),
        "marked_above": (above >= 0) * (1 + bucket(rows - above, 2, 4, 7, 14)),
        "marked_below": (below >= 0) * (1 + bucket(below - rows, 2, 7, 14)),
        "marked_share": _share_nearby(trusted, rows >= 0),
        "between": ~trusted * (above >= 0) * np.where(below < 0, 1, 2 + (count[below] - count[above] == 1)),
    }


def _measure_wrapping(length: Column, first_word_length: Column) -> dict[str, Column]:
    """Compute columns that tell whether the text is wrapped, and whether each line was ended by wrapping.

    "width" is the length of the longest lines nearby, "wrapped" the share of nearby lines that fill it, and "fill" how
    much of it this line fills. "slack" is the room that would be left if the next line's first word were added.
    "full_share" is the share of nearby lines that have next to none, as all the lines of a paragraph but its last do.
    """
    size = len(length)
    window = np.arange(size)[:, None] + np.arange(2 * _RADIUS + 1)
    nearby = np.sort(np.concatenate([[0] * _RADIUS, length, [0] * _RADIUS])[window], axis=1)
    width = np.maximum(nearby[:, -2 if size > 5 else -1], 1)  # one overlong line, such as a URL, does not set it
    full = (np.abs(nearby - width[:, None]) <= 0.13 * width[:, None]).sum(axis=1) - 1
    slack = (width - length - _shift(first_word_length, 1) - 1) / width
    return {
        "width": bucket(width, 35, 60, 85, 110, 140, 200),
        "wrapped": bucket(full / np.maximum((nearby > 0).sum(axis=1) - 1, 1), 0.01, 0.2, 0.35, 0.5, 0.7),
        "fill": bucket(length / width, 0.25, 0.5, 0.7, 0.82, 0.92, 1.1),
        "slack": bucket(slack, -0.2, -0.05, 0, 0.05, 0.11, 0.2, 0.4),
        "full_share": _share_nearby(slack < 0.15, np.arange(size) < size - 1),
        "size": bucket(length, 6, 15, 30, 50, 70, 90, 115, 150, 250),
    }


def add_context(measured: dict[str, Column]) -> dict[str, Column]:
    """Return the columns measured on single lines, together with columns that compare each line with its neighbours."""
    indent, gap, heading, head = (measured[name] for name in ("indent", "gap", "heading", "head1"))
    size = len(indent)
    rows = np.arange(size)
    all_lines = rows >= 0
    empty = head == shapes.BREAK  # the line has nothing but a marker
    lower = (head == shapes.LOWER) | (head == shapes.LETTER)
    # A line is closed if it ends in a full stop that does not follow an initial.
    closed = (measured["tail1"] == shapes.STOP) & (measured["tail2"] >> 5 != shapes.INITIAL)
    step = np.sign(indent - np.concatenate([indent[:1], indent[:-1]]))
    indented = indent * _sum_nearby(all_lines) > _sum_nearby(indent)  # by more than the mean of the nearby lines
    # The list has hanging indents if the lines that plainly continue another are the indented ones.
    continues = lower | (_shift(closed.astype(np.int64), -1) == 0)
    hanging = _sum_nearby(continues & indented) / np.maximum(_sum_nearby(indented), 1)
    hanging -= _sum_nearby(continues & ~indented) / np.maximum(_sum_nearby(~indented), 1)
    repeated = np.bincount(measured["print"])[measured["print"]] > 1
    is_title = ((heading == LIST_HEADING) | (heading == SECTION_HEADING)) & (measured["dated"] == 0)
    above, _ = _find_nearest(is_title)
    derived = {
        "prose": np.minimum(measured["prose"], 3),
        "empty": empty,
        "closed": closed,
        "edge": (rows == 0) + 2 * (rows == size - 1),
        "total": np.full(size, min(size, 6)),
        "section": (above >= 0) * heading[above],
        "heading_ahead": _find_nearest(heading == LIST_HEADING)[1] >= 0,
        "gaps": _share_nearby(gap > 0, gap != PAGE_BREAK),
        "step": step + 1,
        "depth": bucket(indent, 1, 3, 9, 16),
        "indented": indented,
        "indents": _share_nearby(indented, all_lines),
        "hanging": (_sum_nearby(indented) > 0) * (1 + bucket(hanging, -0.4, -0.1, 0.1, 0.4)),
        "dated_share": _share_nearby(measured["dated"] > 0, all_lines),
        "turn_share": _share_nearby(measured["turns"] > 0, all_lines),
        "closed_share": _share_nearby(closed, all_lines),
        "lower_share": _share_nearby(lower, all_lines),
        "repeated": repeated & ~empty,
        "repeats": _share_nearby(repeated, all_lines),
        "page": (empty & (measured["marker"] == BARE)) + 2 * (gap == PAGE_BREAK) * (rows > 0),
    }
    columns = measured | {name: np.asarray(column, np.int64) for name, column in derived.items()}
    return (
        columns
        | _measure_numbering(measured["marker"], measured["count"])
        | _measure_wrapping(measured["length"], measured["reach"])
    )


def measure_conventions(columns: dict[str, Column], opens: Mask, continues: Mask) -> dict[str, Column]:
    """Compute columns that say how well each line fits the list's own conventions, such as how references start.

    The conventions are read from the draft labels, which say which lines open a reference and which continue one. A
    line's own draft label is left out of the counts for that line.
    """
    size = len(opens)
    segment = np.arange(size) * (size // _SEGMENT_LINES + 1) // size

    def count_others(groups: Column, flags: Mask) -> Column:
        return np.bincount(groups[flags], minlength=size)[groups] - flags

    all_opening, all_continuing = count_others(segment, opens), count_others(segment, continues)
    conventions = {  # "single" is low where nearly every reference takes a single line
        "single": bucket((all_continuing + 0.1) / (all_opening + all_continuing + 1), 0.015, 0.06, 0.15, 0.3, 0.5)
    }
    for name, offset in map(_parse_part, _CONVENTION_COLUMNS):
        values = _shift(columns[name], offset) if offset else columns[name]
        groups, _ = Numbering().add((values * (size + 1) + segment).view(np.uint64))
        opening = bucket(count_others(groups, opens) / np.maximum(all_opening, 1), 0.001, 0.2, 0.6, 0.9)
        continuing = bucket(count_others(groups, continues) / np.maximum(all_continuing, 1), 0.001, 0.2, 0.7)
        conventions[f"like_{name}"] = (opening * 4 + continuing) * 2 + (all_opening > 3)
    # Whether the list is sorted by its first or second name, and whether a reference opening here would be in order.
    above, below = _find_nearest(opens)
    for name in ("first", "second"):
        order = columns[f"{name}_name"]
        after, before = (above < 0) | (order[above] <= order), (below < 0) | (order <= order[below])
        pairs = opens & (above >= 0)
        conventions[f"{name}_order"] = after + 2 * before + 4 * (order[above] <= order[below])
        conventions[f"{name}_sorted"] = bucket(
            count_others(segment, pairs & after) / (count_others(segment, pairs) + 1), 0.65, 0.8
        )
    return conventions


@cache
def compile_templates(templates: str) -> Templates:
    """Compile a text of templates. Each text is compiled only once."""
    parts = [template.split() for template in templates.split(",")]
    seeds = hash_strings([" ".join(each) for each in parts])
    return Templates(seeds, [list(map(_parse_part, each)) for each in parts])


def hash_features(columns: dict[str, Column], templates: str) -> NDArray[np.uint64]:
    """Return the key of each template on each line, with shape [lines][templates]."""
    return compile_templates(templates).hash(columns)
