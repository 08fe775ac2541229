"""Tidies a page's pairs table by table, so that what is no data sheet cannot count against one with the same markup."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ecrf.mining.candidates.elements import ASIDE, SHEET
from ecrf.mining.candidates.lists import Line, find_lines, group_lists
from ecrf.mining.candidates.outline import Outline
from ecrf.mining.candidates.pair_cues import is_side_row
from ecrf.mining.candidates.pairs import Pairs
from ecrf.mining.candidates.parcels import name_parcel_rows
from ecrf.mining.candidates.prompts import is_countdown, is_prompt
from ecrf.mining.candidates.ratings import find_ratings, is_list_of_ratings, is_opinion, is_review_heading

_MAX_GAP = 3  # pieces between two rows of one table
_MAX_CAPTION_CHARACTERS = 40


class TidyPairs(NamedTuple):
    """The pairs that remain, and the pieces of the others."""

    pairs: Pairs
    dropped: set[int]  # the pieces of ratings and prompts
    apart: set[int]  # those, and the pieces of the tables that got layouts of their own


def tidy_pairs(outline: Outline, pairs: Pairs) -> TidyPairs:
    """Drop the ratings and prompts, name a parcel's measurements, and give tables of side matters their own layouts."""
    rows = enumerate(zip(pairs.names, pairs.values, strict=True))
    unwanted, sides = [index for index, row in rows if is_prompt(*row) or is_countdown(row[1]) or is_opinion(*row)], []
    for tables in _find_tables(outline, pairs):
        rated: set[int] = set()
        for table in tables:
            rated.update(_find_rated(outline, pairs, table, rated))
        unwanted += rated
        if len(others := [table for table in tables if not rated.issuperset(table)]) > 1:
            sides += _find_side_tables(pairs, others)
    layouts = pairs.layouts.copy()
    layouts[:, sides] ^= 1
    dropped, apart = (
        {piece for index in indices for piece in (pairs.pairs[index].name, pairs.pairs[index].start)}
        for indices in (unwanted, unwanted + sides)
    )
    kept = np.array([index for index, pair in enumerate(pairs.pairs) if pair.name not in dropped], np.int64)
    tidied = replace(pairs, names=name_parcel_rows(outline, pairs), layouts=layouts)
    return TidyPairs(tidied.select(kept), dropped, apart)


def find_tidy_lines(outline: Outline, dropped: set[int]) -> list[Line]:
    """Return a page's lines without those that start with a dropped piece, and without lists of ratings."""
    lines = [line for line in find_lines(outline) if line.role == "title" or line.pieces.start not in dropped]
    rated = {
        items[0].list_start
        for items in group_lists(lines)
        if len(items) > 2 and is_list_of_ratings([item.text for item in items])
    }
    return [line for line in lines if line.list_start not in rated]


def _find_tables(outline: Outline, pairs: Pairs) -> list[list[list[int]]]:
    """Return for each layout its tables of two pairs or more. A table ends at a gap, a heading or its element's end."""
    by_layout: dict[int, list[int]] = {}
    for index, layout in enumerate(pairs.layouts[1].tolist()):
        by_layout.setdefault(layout, []).append(index)
    found = []
    for members in by_layout.values():
        if len(members) > 1:
            # depths[i] is that of the element which joins pair i to the one before it.
            joins = (_measure_join(outline, pairs, *two) for two in pairwise(members))
            depths, tables = [-1, *joins, -1], list[list[int]]()
            for place, index in enumerate(members):
                if depths[place] < max(depths[place - 1], depths[place + 1], 0):
                    tables.append([])
                tables[-1].append(index)
            found.append([table for table in tables if len(table) > 1])
    return found


def _measure_join(outline: Outline, pairs: Pairs, first: int, second: int) -> int:
    """Return the depth of the smallest region that holds two pairs, or -1 if they cannot be rows of one table."""
    end, name = pairs.pairs[first].end, pairs.pairs[second].name
    if name == end:
        return outline.rows[end - 1].depth
    if name - end > _MAX_GAP or any(piece.look.heading for piece in outline.pieces[end:name]):
        return -1
    return min((row.depth for row in outline.rows[end - 1 : name]), default=0)


def _find_rated(outline: Outline, pairs: Pairs, table: list[int], earlier: set[int]) -> list[int]:
    """Return those of a table's pairs that sum up ratings. `earlier` has those of the tables before it."""
    names, values = [pairs.names[index] for index in table], [pairs.values[index] for index in table]
    if not any(value[:1].isdigit() or value[:1] == "(" for value in values) and not names[0][0].isdigit():
        return []
    first = pairs.pairs[table[0]].name
    # The mean grades of aspects often follow the votes, too far from the heading.
    previous = (index for index in range(max(table[0] - 2, 0), table[0]) if index in earlier)
    are_means = all(value[1:2] in (".", ",") for value in values)
    follows_votes = are_means and any(pairs.pairs[index].end == first for index in previous)
    among_reviews = follows_votes or _is_among_reviews(outline, first)
    return [table[row] for row in find_ratings(names, values, among_reviews=among_reviews)]


def _is_among_reviews(outline: Outline, piece: int) -> bool:
    """Return whether the classes around a table's first piece, or the heading or caption above it, speak of reviews."""
    above = outline.pieces[piece - 1]
    is_caption = piece > outline.title_pieces.stop and above.look.bold and len(above.text) <= _MAX_CAPTION_CHARACTERS
    heading = above.text if is_caption else outline.find_heading(piece)
    return outline.pieces[piece].marks & (ASIDE | SHEET) == ASIDE or is_review_heading(heading)


def _find_side_tables(pairs: Pairs, tables: list[list[int]]) -> list[int]:
    """Return the pairs of those tables that are mostly side matters, if another table of their layout has none."""
    shares = [sum(is_side_row(pairs.names[i], pairs.values[i]) for i in table) / len(table) for table in tables]
    sides = [table for table, share in zip(tables, shares, strict=True) if share > 0.5]
    return [index for table in sides for index in table] if 0 in shares else []
