"""Chooses the printed lines of a page that can bear on its offer, so that the CRF labels a hundred and not thousands.

The choice is generous: the lines around the likeliest heading, and the nearest lines with a price or a cue phrase.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from ecrf.document.html import Page
from ecrf.kinds.product.values import may_hold_price
from ecrf.kinds.product.words import AVAILABILITIES, CUES, find_cues, fold_element, list_first_words

_ABOVE_HEADING, _BELOW_HEADING = 6, 30  # lines, all of which are kept
_PRICES_ABOVE, _PRICES_BELOW = 4, 16
_PRICES_COUNTED = 12  # beyond those, to tell whether they belong to a list
_CAPTIONED_CUES = {CUES[name] for name in ("sku", "code", "gtin", "mpn", "model", "brand", "maker", "price", "stock")}
_LONE_CUES = {CUES[name] for name in (*AVAILABILITIES, "buy", "related", "specs", "listing", "property")}
_COMMON_CUES = {CUES[name] for name in ("code", "model", "price", "specs", "listing", "property", "stock")}
_LINES_PER_CUE = 3
_SCANNED_ABOVE, SCANNED_BELOW = 60, 900  # lines
_SHORT_LINE = 50  # characters
_CUE_LINE = 110
_CUT_TITLE_LIKENESS = 0.85  # A title that is cut short must beat the whole name of a similar product.
_WORD = re.compile(r"[^\W\d_]++")
_OPENING = re.compile(r"[\W\d_]*+([^\W\d_]++)[\W\d_]*+([^\W\d_]*+)")
_NAME_PIECE = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]++")


class Choice(NamedTuple):
    """The numbers of some lines of a page."""

    kept: list[int]
    priced: list[int]  # those found that may hold a price, kept or not


def find_heading(page: Page, lines: Sequence[str], firsts: Sequence[int], titles: Sequence[str]) -> int:
    """Return the line from which distances are measured: the one that is most like a title, and most like a heading.

    `firsts` has the index of each line's first fragment.
    """
    title_words = [words for title in titles if (words := split_name(title))]
    joined = "\n".join(titles).lower()
    best, best_score = 0, 0.0
    for number, (line, end) in enumerate(zip(lines, firsts[1:], strict=True)):
        fragment = page.fragments[end - 1]
        look = fragment.look
        if not 0 < look.heading < 4 and not (len(line) > 3 and line[:20].lower() in joined):
            continue
        words = split_name(line)
        likeness = max((2 * len(words & each) / (len(words) + len(each)) for each in title_words), default=0.0)
        if line.endswith(("...", "…")) and len(words) > 3 and f"\n{line.rstrip('.… ').lower()}" in f"\n{joined}":
            likeness = max(likeness, _CUT_TITLE_LIKENESS)
        weight = 0.45 if look.heading == 1 else 0.15 if look.heading else 0.1 * (look.bold or look.size > 13)
        is_link = page.nodes[fragment.node].tag == "a"
        score = likeness + weight * min(0.5 + 2 * likeness, 1) - 0.2 * look.hidden - 0.15 * is_link
        if score > best_score + 0.02:
            best, best_score = number, score
    return best


def split_name(text: str) -> set[str]:
    """Return a name's words in lower case. Each character of Han or kana is a word."""
    return set(_NAME_PIECE.findall(text[:300].lower()))


def choose_lines(lines: Sequence[str], heading: int) -> Choice:
    """Choose the lines to label, given the number of the heading's."""
    below = range(heading, min(heading + SCANNED_BELOW, len(lines)))
    above = range(heading - 1, max(heading - _SCANNED_ABOVE, -1), -1)
    kept = set(range(max(heading - _ABOVE_HEADING, 0), min(heading + _BELOW_HEADING + 1, len(lines))))
    priced = []
    for numbers, most in ((above, _PRICES_ABOVE), (below, _PRICES_BELOW)):
        found = list(islice((n for n in numbers if may_hold_price(lines[n][:300])), most + _PRICES_COUNTED))
        priced += found
        for number in found[:most]:
            reach = 2 if len(lines[number]) < 5 else 1  # A price may be set in several pieces.
            kept.update(_keep_short(lines, range(number - reach, number + reach + 1)), (number,))
    left, openings = dict.fromkeys(_CAPTIONED_CUES | _LONE_CUES, _LINES_PER_CUE), _list_openings()
    for number in (*below, *above):
        # A phrase counts only if it starts with one of the line's first two words.
        if len(line := lines[number]) > _CUE_LINE or not (words := _OPENING.match(line)):
            continue
        if words[1] < "\u0e00" and fold_element(words[1]) not in openings and fold_element(words[2]) not in openings:
            continue
        for cue in _find_line_cues(line):
            if left.get(cue):
                left[cue] -= 1
                kept.add(number)
                if cue in _CAPTIONED_CUES and len(line) < _SHORT_LINE:  # The value may be in the next cell.
                    has_colon_cell = lines[number + 1 : number + 2] == [":"]
                    kept.update(_keep_short(lines, range(number + 1, number + 2 + has_colon_cell)))
    return Choice(sorted(kept), sorted(priced))


def _keep_short(lines: Sequence[str], numbers: Iterable[int]) -> list[int]:
    return [number for number in numbers if 0 <= number < len(lines) and len(lines[number]) < _SHORT_LINE]


@cache
def _list_openings() -> frozenset[str]:
    return list_first_words(_CAPTIONED_CUES | _LONE_CUES)


def _find_line_cues(line: str) -> list[int]:
    """Return the classes of a line's cue phrases. A common word counts only at the start of a short line."""
    words = list(map(fold_element, _WORD.findall(line)))
    found = find_cues(words)
    return [cue for start, end, cue in found if cue not in _COMMON_CUES or (start == 0 and len(words) < end + 4)]
