"""Computes the cues of a row or bullet that a title or byline repeats.

Many such echoes are chance: the "LCD" of a title names the screen, not the viewfinder. Most cues tell those apart.
"""

from collections.abc import Iterator, Sequence
from math import log

from ecrf.mining.candidates.outline import PageText
from ecrf.mining.importance.headings import Echo, Headings, Words, find_path_words, split_clauses, split_stems
from ecrf.mining.importance.mentions import Mention, Row

ECHO_CUES = (
    *("in_title", "in_byline", "near", "elsewhere", "opening", "in_name"),  # where it stands
    *("item", "flag", "part", "short_number", "name_too"),  # what is repeated
    *("joined", "crowded", "in_path", "subject"),  # what else could explain it
)
USUAL_ROWS = 20  # the more rows a data sheet has beyond these, the more of them a title repeats by chance
_MAX_VALUE_CHARACTERS = 120  # a longer value is prose
_MAX_ITEMS = 6
_MAX_FLAG_CHARACTERS = 4


def describe_echoes(
    pages: Sequence[PageText], headed: Sequence[Mention], others: Sequence[Mention]
) -> Iterator[tuple[int, Row]]:
    """Yield the number and the cues of each of the `others` that a heading repeats. `headed` are in headings."""
    pairs = [one for one in others if one.role == "pair" and one.believed]
    row_lines = {(one.page, piece.line) for one in pairs for piece in pages[one.page].pieces[one.piece : one.piece + 2]}
    headings = Headings(pages, row_lines)
    echoes = [(one, found) for one in others if (found := _find_echo(headings, one, pages[one.page]))]
    if not echoes:
        return
    named, joined = {one.attribute for one in pairs}, {one.attribute for one in headed if one.believed}
    crowded = log(max(len(named) / USUAL_ROWS, 1))
    path_words = set().union(*map(find_path_words, pages))
    # The words that open every title are the product's name and kind.
    openings = [set(clauses[0]) for page in pages if (clauses := split_clauses(page.title))]
    subject = set.intersection(*openings) if len(openings) > 1 else set()
    # Where a heading is known to state one row, as "4x Optical Zoom" does, it does not state another of equal value.
    claimed = {
        (echo.clause, echo.start) for one, (_, _, echo) in echoes if one.attribute in joined and one.role == "pair"
    }
    for one, (form, words, echo) in echoes:
        if one.attribute not in joined and (echo.clause, echo.start) in claimed:
            continue
        row = _describe_echo(one, words, echo)
        row |= {"item": form == "item", "flag": form == "flag", "in_path": path_words.issuperset(words)}
        row["subject"] = not words[0][0].isdigit() and words[-1] in subject
        if one.attribute in joined:  # a phrase of a heading states the same feature
            row["joined"] = 1
        else:
            row["crowded"] = crowded
        yield one.number, row


def _find_echo(headings: Headings, one: Mention, page: PageText) -> tuple[str, Words, Echo] | None:
    """Look in the headings for the "value", then for an "item" of it, then for the name of a "flag".

    A flag is a row such as "Waterproof: Yes". Return which was found, its words, and where.
    """
    if len(one.value) > _MAX_VALUE_CHARACTERS:
        return None
    words = split_stems(one.value)
    if not headings.has_any(words + split_stems(one.name)):
        return None
    wanted = [("value", words)]
    if len(words) > 1:
        wanted += [("item", item) for item in split_clauses(one.value)[:_MAX_ITEMS] if item != words]
    elif len(one.value) <= _MAX_FLAG_CHARACTERS and not one.value[:1].isdigit():
        wanted.append(("flag", split_stems(one.name)))
    for form, part in wanted:
        if echo := headings.find(part, one.page, page.pieces[one.piece].line):
            return form, part, echo
    return None


def _describe_echo(one: Mention, words: Words, echo: Echo) -> Row:
    clause, name = echo.clause, split_stems(one.name)
    in_title = clause.line < 0
    name_words = [word for word in name if len(word) > 1 and word not in words]
    around = echo.line_words[max(echo.start - 3, 0) : echo.start + len(words) + 3]
    return {
        "in_title": in_title,
        "in_byline": not in_title,
        "near": 0 if in_title else 1 / clause.distance,
        "elsewhere": clause.page != one.page,
        # A title opens with the product's name, which says what it is rather than what it is like.
        "opening": in_title and echo.start == 0,
        "in_name": in_title and echo.start < 3 and clause.start == 0,
        # One word of a longer clause, as "Optical" is in "5x Optical Zoom".
        "part": len(words) == 1 and not words[0][0].isdigit() and clause.end - clause.start > 2,
        "short_number": len(words) == 1 and len(words[0]) < 3,
        "name_too": bool(name_words) and 2 * sum(word in around for word in name_words) > len(name_words),
    }
