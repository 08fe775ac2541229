"""Restoring the line breaks that a numbered list has lost, by following its citation numbers."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ecrf.kinds.citation.in_text.words import LIST_HEADINGS
from ecrf.text.patterns import lazy

# A citation number at the start of a line, perhaps after a heading. The groups are its left bracket, digits and end.
_LEADING_NUMBER = lazy(r"\s*(?:[^\W\d]{2,20}+(?: [^\W\d]{2,20}+)?:?\s+(?=[\[(]?1\D))?([\[(]?)(\d{1,7})([\]).])(?!\d)")
_BEFORE_OTHER_NUMBER = lazy(r"(?i)(?:\b(?:vol|no|nr|pp?|ed|pt|part|chap|ch|bd|t|suppl|version)\.?|[-–:,])\s*$")
_AFTER_ORDINAL = lazy(r"(?:Aufl|Auflage|Ausg|Ausgabe|Ed|Edition|Bd|Band|Jg|Teil)\b")
_HEADING_STARTS = {heading[:2] for heading in LIST_HEADINGS}
_DIGITS = lazy(r"\d\d")
_MIN_REFERENCE_CHARACTERS = 15
_LINES_AHEAD = 16  # how far to look ahead for the next number, and how long to go on expecting it


def cut_at_numbers(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each line with its line number from 1, cut in pieces wherever the next citation number stands inside it.

    A line is not cut at a number that also starts one of the next few lines.
    """
    source = iter(lines)
    ahead = deque(islice(source, _LINES_AHEAD))
    prefix, expected, suffix = "", 0, ""  # the parts of the next marker, such as "[", 12 and "]"
    lines_since_marker = _LINES_AHEAD
    for number, incoming in enumerate(chain(source, [""] * len(ahead)), 1):
        ahead.append(incoming)
        line = ahead.popleft()
        start = position = 0
        lines_since_marker += 1
        if lines_since_marker > _LINES_AHEAD and line[:1].isalpha() and line[:2].lower() not in _HEADING_STARTS:
            yield number, line  # as in every list without numbers
            continue
        opening = _LEADING_NUMBER.match(line)
        if opening and (heading := line[: opening.start(1)].strip(" \t:")) and heading.lower() not in LIST_HEADINGS:
            opening = None
        if opening and (lines_since_marker > _LINES_AHEAD or opening[1] or int(opening[2]) <= expected):
            prefix, expected, suffix, lines_since_marker = opening[1], int(opening[2]) + 1, opening[3], 0
            position = opening.end() + _MIN_REFERENCE_CHARACTERS
            if heading:
                start = opening.start(1)
                yield number, line[:start]
        while (
            lines_since_marker < _LINES_AHEAD
            and (offset := line.find(marker := f"{prefix}{expected}{suffix}", position)) > 0
        ):
            position = offset + len(marker)
            if not _is_citation_number(line, offset, marker, on_marker_line=lines_since_marker == 0, start=start):
                continue
            if any(later[:80].lstrip().startswith(marker) for later in ahead):
                break
            yield number, line[start:offset]
            start, position = offset, position + _MIN_REFERENCE_CHARACTERS
            expected, lines_since_marker = expected + 1, 0
        yield number, line[start:]


def _is_citation_number(line: str, offset: int, marker: str, *, on_marker_line: bool, start: int) -> bool:
    """Whether a number inside a line is a citation number, rather than a volume, a page or a cross-reference.

    The current reference begins at `start`. `on_marker_line` says whether its own marker is on this line too.
    """
    before = line[max(start, offset - 400) : offset]
    after = line[offset + len(marker) : offset + len(marker) + 24].lstrip()
    if not before.strip() or not after or after[0] in ".,;:)]":
        return False
    if marker[0] == "[":
        return not after[0].islower() or before.rstrip().endswith(".")
    return (
        before[-1].isspace()
        and after[0].isalpha()
        and not after[0].islower()
        and not before.rstrip()[-1].isalpha()
        and not _AFTER_ORDINAL.match(after)
        and not _BEFORE_OTHER_NUMBER.search(before[-12:])
        and bool(_DIGITS.search(before, len(marker)) if on_marker_line else _DIGITS.search(before[-12:]))
    )
