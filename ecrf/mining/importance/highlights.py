"""Computes the cues for a row or bullet being a highlight: the list that it stands in, and its look."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log

from ecrf.datatypes import Look
from ecrf.mining.candidates.elements import MARKUP
from ecrf.mining.candidates.observations import Observations
from ecrf.mining.candidates.outline import PageText, Piece
from ecrf.mining.importance.mentions import Mention, Row

LIST_CUES = (
    *("bullet", "first_bullets", "bullets_above_sheet", "bullet_distance", "long_list"),
    *("short_rows", "first_rows", "rows_restated", "row_distance", "rows_by_title"),
)
LOOK_CUES = ("large", "emphasis")
_MAX_HIGHLIGHTS = 10  # a longer list is a data sheet
_NEAR_PIECES = 40  # the price and the terms of delivery may put this many between the title and the highlights
_MAX_ROW_PIECES = 8  # rows that start farther apart are in different lists


def describe_lists(observations: Observations, mentions: Sequence[Mention]) -> Iterator[tuple[int, Row]]:
    """Yield the number and the cues of each row and bullet that its page prints."""
    printed: list[list[Mention]] = [[] for _ in observations.pages]
    for one in sorted(mentions, key=lambda one: one.piece):
        if not observations.pages[one.page].outline.pieces[one.piece].marks & MARKUP:
            printed[one.page].append(one)
    bullets: list[dict[int, int]] = [{} for _ in observations.pages]
    for line in observations.chains.lines:
        if line.role == "bullet":
            bullets[line.page][line.pieces.start] = line.list_start
    for view, page_mentions, page_bullets in zip(observations.pages, printed, bullets, strict=True):
        yield from _describe_page(view.outline, page_mentions, page_bullets)


def _describe_page(page: PageText, mentions: list[Mention], bullets: dict[int, int]) -> Iterator[tuple[int, Row]]:
    """Describe one page's mentions. `bullets` maps the first piece of each bullet to that of its list."""
    pieces, title_end = page.pieces, page.title_pieces.stop
    rows = [one.piece for one in mentions if one.believed and one.role == "pair"]
    in_sheet = rows[min(len(rows) // 2, 6)] if rows else len(pieces)  # an early row of the data sheet
    looks = Counter(pieces[row + 1].look for row in rows)
    usual_look = max(looks, key=looks.__getitem__, default=Look())
    last_pieces = {one.attribute: one.piece for one in mentions if one.believed}
    bullet_counts, earlier_lists, earlier_bullets = Counter(bullets.values()), 0, 0
    for members in _split_lists(pieces, mentions, bullets):
        start, end = members[0].piece, members[-1].piece
        size = bullet_counts[bullets[start]] if start in bullets else len(members)
        distance, is_early = log(max(abs(start - title_end) / _NEAR_PIECES, 1)), earlier_lists < 2
        shared: Row = {}
        if 2 * sum(one.role == "bullet" for one in members) >= len(members):
            shared = {
                "bullet": 1,
                "first_bullets": is_early and size > 1 and not earlier_bullets,
                "bullets_above_sheet": size > 1 and start < in_sheet,
                "bullet_distance": distance,
                "long_list": size > _MAX_HIGHLIGHTS,
            }
            earlier_bullets += size > 1
        elif is_early and start >= title_end and size <= _MAX_HIGHLIGHTS and _count_after(rows, end) > size / 2:
            shared = {
                "short_rows": 1,
                "first_rows": size > 1 and not earlier_lists,
                "rows_restated": sum(last_pieces.get(one.attribute, 0) > end for one in members) / len(members),
                "row_distance": distance,
                "rows_by_title": size < 5 and start - title_end < 3,
            }
        earlier_lists += size > 1
        for one in members:
            look = pieces[one.piece + (one.role == "pair")].look
            yield one.number, shared if look == usual_look else shared | _describe_look(look, usual_look)


def _split_lists(pieces: list[Piece], mentions: list[Mention], bullets: dict[int, int]) -> list[list[Mention]]:
    """Split a page's rows and bullets, given in reading order, into the lists and tables that they stand in."""
    lists: list[list[Mention]] = []
    last_piece, last_key = 0, None
    for one in mentions:
        key = bullets.get(one.piece, (pieces[one.piece].look, pieces[one.piece].colon))  # a list, or a name's style
        is_apart = one.piece not in bullets and (
            one.piece - last_piece > _MAX_ROW_PIECES
            or any(piece.look.heading for piece in pieces[last_piece + 2 : one.piece])
        )
        if key != last_key or is_apart:
            lists.append([])
        lists[-1].append(one)
        last_piece, last_key = one.piece, key
    return lists


def _count_after(rows: list[int], piece: int) -> int:
    return len(rows) - bisect_right(rows, piece)


def _describe_look(look: Look, usual: Look) -> Row:
    """Return how a value's look stands out from the usual one in the page's data sheet."""
    return {
        "large": look.size > 1.2 * usual.size,
        "emphasis": look.bold > usual.bold or look.italic > usual.italic or _is_coloured(look) > _is_coloured(usual),
    }


def _is_coloured(look: Look) -> bool:
    channels = look.colour.to_bytes(3)
    return max(channels) - min(channels) > 60
