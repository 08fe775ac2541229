"""Computes the cues for a page making a candidate prominent: by stating it in a heading or a list of highlights.

No cue reads a word's meaning, so they serve any language and any kind of product.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log, log1p
from typing import NamedTuple

import numpy as np

from ecrf.datatypes import Look
from ecrf.mining.attributes import Candidate
from ecrf.mining.candidates.cues import Cues, Floats, Ints
from ecrf.mining.candidates.elements import SUMMARY
from ecrf.mining.candidates.observations import Observations, PageView
from ecrf.mining.headings import Echo, Headings, Words, find_path_words, split_clauses, split_stems

Row = dict[str, float]  # a candidate's cues; those that it lacks are 0

_HEADING_CUES = ("title", "subtitle", "long_phrase", "restated")
_ECHO_CUES = (
    *("in_title", "in_byline", "near", "after_price", "elsewhere", "fill", "opening", "in_name", "is_name"),
    *(
        "item",
        "flag",
        "short_number",
        "name_too",
        "ambiguous",
        "taken",
        "common_word",
        "in_path",
        "part",
        "parsed_title",
    ),
)
_LIST_CUES = (
    *("bullet", "first_bullets", "bullets_above_sheet", "bullet_distance", "summary", "long_list", "lone_bullet"),
    *(
        "short_rows",
        "first_rows",
        "rows_apart",
        "rows_restated",
        "row_distance",
        "rows_by_title",
        "large",
        "emphasis",
        "code",
    ),
)
_COLUMNS = {name: index for index, name in enumerate(("bias", *_HEADING_CUES, *_ECHO_CUES, *_LIST_CUES))}
_NAMES = tuple(f"prominent.{name}" for name in _COLUMNS)
_MAX_ECHO_CHARACTERS = 120  # a longer value is prose
_MAX_HIGHLIGHTS = 10  # a longer list is a data sheet
_MAX_ROW_PIECES = 8  # rows that start farther apart are in different lists
_CODE = re.compile(
    r"(?=[A-Z-]*\d)[A-Z][A-Z\d/-]{3,30}|\d{5,30}|\d{1,9}[A-Z]{1,4}\d[A-Z\d]{0,20}"
)  # such as a part number
_MIN_BELIEF = 0.3  # a candidate with a lower belief gets no cues


class _Product(NamedTuple):
    """A product's candidates, with the belief in each and its attribute."""

    candidates: Sequence[Candidate]
    beliefs: list[float]
    attributes: list[int]


def compute_prominence_cues(
    observations: Observations, candidates: Sequence[Candidate], beliefs: Floats, attributes: Ints
) -> Cues:
    """Compute the cues for each candidate being prominent."""
    product = _Product(candidates, beliefs.tolist(), attributes.tolist())
    headed: list[int] = []
    listed: list[list[int]] = [[] for _ in observations.pages]
    for index in np.flatnonzero(beliefs > _MIN_BELIEF).tolist():
        if candidates[index].role in ("title", "subtitle"):
            headed.append(index)
        else:
            listed[candidates[index].page].append(index)
    bullet_lists: list[dict[int, int]] = [{} for _ in observations.pages]  # by piece, the first piece of its list
    for line in observations.chains.lines:
        if line.role == "bullet":
            bullet_lists[line.page][line.pieces.start] = line.list_start

    others = [index for indices in listed for index in indices]
    rows = [*_describe_headings(observations, product, headed, others)]
    rows += _describe_echoes(observations, product, headed, others)
    for view, indices, bullets in zip(observations.pages, listed, bullet_lists, strict=True):
        rows += _describe_lists(view, product, sorted(indices, key=lambda index: candidates[index].piece), bullets)
    values = np.zeros((len(candidates), len(_COLUMNS)))
    values[:, 0] = 1
    for index, row in rows:
        for name, value in row.items():
            if value:
                values[index, _COLUMNS[name]] = value
    return Cues(_NAMES, values)


def _describe_headings(
    observations: Observations, product: _Product, headed: list[int], others: list[int]
) -> Iterator[tuple[int, Row]]:
    """Yield the cues of the phrases in titles and subtitles."""
    stated_below = {product.attributes[index] for index in others}
    for index in headed:
        phrase = product.candidates[index]
        in_title = phrase.role == "title"
        yield (
            index,
            {
                "title": in_title,
                "subtitle": not in_title,
                "long_phrase": phrase.value.count(" ") > 2,
                "restated": product.attributes[index] in stated_below,
            },
        )


def _describe_echoes(
    observations: Observations, product: _Product, headed: list[int], others: list[int]
) -> Iterator[tuple[int, Row]]:
    """Yield the cues of the rows and bullets that a title or byline repeats."""
    candidates, attributes = product.candidates, product.attributes
    pages = [view.outline for view in observations.pages]
    pairs = [index for index in others if candidates[index].role == "pair" and product.beliefs[index] > 0.5]
    located = [(candidates[index].page, candidates[index].piece) for index in pairs]
    headings = Headings(pages, {(page, p.line) for page, at in located for p in pages[page].pieces[at : at + 2]})
    sharers = defaultdict(set)  # by page and value, the attributes of the rows that have it
    users = defaultdict(set)  # by word, the attributes of the rows that have it
    for index in pairs:
        for word in split_stems(candidates[index].name) + split_stems(candidates[index].value[:_MAX_ECHO_CHARACTERS]):
            users[word].add(attributes[index])
        sharers[candidates[index].page, candidates[index].value].add(attributes[index])
    named = {attributes[index] for index in pairs}
    takers = defaultdict(set)  # by page and word, the attributes of rows that a phrase of a heading was joined to
    parsed: Counter[int] = Counter()  # by page, the number of such phrases
    for index in headed:
        if attributes[index] in named:
            parsed[candidates[index].page] += 1
            for word in split_stems(candidates[index].name) + split_stems(candidates[index].value):
                takers[candidates[index].page, word].add(attributes[index])
    path_words = set().union(*map(find_path_words, pages))

    for index in others:
        candidate = candidates[index]
        if found := _find_echo(headings, candidate, pages[candidate.page].pieces[candidate.piece].line):
            form, words, echo = found
            owners = takers.get((echo.clause.page, words[0]), ())
            row = _describe_echo(candidate, words, echo)
            row["ambiguous"] = form != "flag" and len(sharers.get((candidate.page, candidate.value), ())) > 1
            row["taken"] = bool(owners) and attributes[index] not in owners
            row["common_word"] = log(min(len(users.get(word, ())) for word in words) or 1)
            row["in_path"] = path_words.issuperset(words)
            row["parsed_title"] = min(parsed[echo.clause.page], 3) / 3
            yield index, row | ({form: 1} if form else {})


def _find_echo(headings: Headings, candidate: Candidate, line: int) -> tuple[str, Words, Echo] | None:
    """Look in the headings for the candidate's value, then for an "item" of it, then for the name of a "flag".

    A flag is a row such as "Waterproof: Yes". Return which was found ("" for the value), its words, and where.
    """
    if len(candidate.value) > _MAX_ECHO_CHARACTERS:
        return None
    words = split_stems(candidate.value)
    wanted = [("", words)]
    if len(words) > 1:
        wanted += [("item", item) for item in split_clauses(candidate.value)[:6] if item != words]
    elif len(candidate.value) < 5 and not candidate.value[:1].isdigit():
        wanted.append(("flag", split_stems(candidate.name)))
    for form, part in wanted:
        if echo := headings.find(part, candidate.page, line):
            return form, part, echo
    return None


def _describe_echo(candidate: Candidate, words: Words, echo: Echo) -> Row:
    clause, name = echo.clause, split_stems(candidate.name)
    in_title, has_digit = clause.line < 0, any(word[0].isdigit() for word in words)
    around = echo.line_words[max(echo.start - 3, 0) : echo.start + echo.size + 3]
    return {
        "in_title": in_title,
        "in_byline": not in_title,
        "near": 0 if in_title else 1 / clause.distance,
        "after_price": clause.after_price,
        "elsewhere": clause.page != candidate.page,
        "fill": echo.fill,
        # A title opens with the product's name, which says what it is rather than what it is like.
        "opening": in_title and echo.start == 0,
        "in_name": in_title and echo.start < 3 and clause.start == 0,
        "is_name": in_title and echo.start == 0 and echo.size > 1,
        "short_number": len(words) == 1 and len(words[0]) < 3,
        "part": len(words) == 1 and not has_digit and echo.fill < 0.5,
        "name_too": words != name and any(word in around for word in name if len(word) > 1 and word not in words),
    }


def _split_lists(view: PageView, product: _Product, indices: list[int], bullets: dict[int, int]) -> list[list[int]]:
    """Split a page's rows and bullets, given in reading order, into the lists and tables that they stand in."""
    lists: list[list[int]] = []
    last_piece, last_key = 0, None
    for index in indices:
        piece = product.candidates[index].piece
        key = bullets.get(piece), piece in bullets or _row_layout(view, piece)
        gap = view.outline.pieces[last_piece + 1 : piece]
        is_apart = piece not in bullets and (len(gap) > _MAX_ROW_PIECES or any(p.look.heading for p in gap[1:]))
        if key != last_key or is_apart:
            lists.append([])
        lists[-1].append(index)
        last_piece, last_key = piece, key
    return lists


def _row_layout(view: PageView, piece: int) -> tuple[Look, bool]:
    """Return the look of a row's name, and whether a colon ends it."""
    name = view.outline.pieces[piece]
    return name.look, name.colon


def _describe_lists(
    view: PageView, product: _Product, indices: list[int], bullets: dict[int, int]
) -> Iterator[tuple[int, Row]]:
    """Yield the cues of a page's rows and bullets that follow from their list and their look."""
    candidates, attributes = product.candidates, product.attributes
    pieces, title = view.outline.pieces, view.outline.title_pieces
    believed = [index for index in indices if product.beliefs[index] > 0.5]
    rows = [candidates[index].piece for index in believed if candidates[index].role == "pair"]
    in_sheet = rows[min(len(rows) // 2, 6)] if rows else len(pieces)  # an early row of the data sheet
    usual_layout = max(
        layouts := Counter(_row_layout(view, row) for row in rows), key=layouts.__getitem__, default=None
    )
    usual_look = max(looks := Counter(pieces[row + 1].look for row in rows), key=looks.__getitem__, default=Look())
    last_pieces = {attributes[index]: candidates[index].piece for index in believed}
    bullet_counts, earlier_lists, earlier_bullets = Counter(bullets.values()), 0, 0
    for members in _split_lists(view, product, indices, bullets):
        start, end = candidates[members[0]].piece, candidates[members[-1]].piece
        size = bullet_counts[bullets[start]] if start in bullets else len(members)
        distance = log1p(abs(start - title.stop)) / 3
        shared: Row
        if 2 * sum(candidates[index].role == "bullet" for index in members) >= len(members):
            shared = {
                "bullet": 1,
                "first_bullets": size > 1 and not earlier_bullets and earlier_lists < 2,
                "bullets_above_sheet": size > 1 and start < in_sheet,
                "bullet_distance": distance,
                "summary": bool(pieces[start].marks & SUMMARY),
                "long_list": size > _MAX_HIGHLIGHTS,
                "lone_bullet": size == 1,
            }
            earlier_bullets += size > 1
        elif (
            size <= _MAX_HIGHLIGHTS
            and earlier_lists < 2
            and start >= title.stop
            and sum(r > end for r in rows) > size / 2
        ):
            shared = {
                "short_rows": 1,
                "first_rows": not earlier_lists and size > 1,
                "rows_apart": size > 1 and _row_layout(view, start) != usual_layout,
                "rows_restated": sum(last_pieces.get(attributes[index], 0) > end for index in members) / size,
                "row_distance": distance,
                "rows_by_title": size < 5 and start - title.stop < 3,
            }
        else:
            shared = {}
        earlier_lists += size > 1
        for index in members:
            candidate = candidates[index]
            look = pieces[candidate.piece + (candidate.role == "pair")].look
            yield index, shared if look == usual_look else shared | _describe_look(look, usual_look)
            if _CODE.fullmatch(candidate.value):
                yield index, {"code": 1}


def _describe_look(look: Look, usual: Look) -> Row:
    """Return how a value's look stands out from the usual one in the page's data sheet."""
    return {
        "large": look.size > 1.2 * usual.size,
        "emphasis": look.bold > usual.bold or look.italic > usual.italic or _is_coloured(look) > _is_coloured(usual),
    }


def _is_coloured(look: Look) -> bool:
    channels = look.colour.to_bytes(3)
    return max(channels) - min(channels) > 60
