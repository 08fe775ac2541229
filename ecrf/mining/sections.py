"""Finds the heading above each row of a data sheet, which tells "Type" of a battery from that of a screen."""

from collections import Counter
from collections.abc import Sequence

from ecrf.mining.candidates.outline import PageText

_MAX_HEADING_CHARACTERS = 40
_MAX_GAP = 12  # pieces between the names of two rows of one section, beside those of the first one's value


def find_sections(text: PageText, rows: Sequence[tuple[int, str]]) -> dict[int, str]:
    """Return the heading above each row that has one. A row is given, and keyed, by its name's piece, with its value.

    A heading is a short line straight before a row. It counts only if another section has a heading of the same look,
    since one heading above the whole sheet tells no rows apart.
    """
    pieces = text.pieces
    rows = sorted(row for row in rows if 0 < row[0] < len(pieces) - 1)
    value_looks = {pieces[name + 1].look for name, _ in rows}
    headings: dict[int, int] = {}  # by the piece of a row's name
    heading, last_name, last_value = -1, -2, ""
    for name, value in rows:
        before, earlier = pieces[name - 1], pieces[max(name - 2, 0)]
        is_last_value = name - 1 <= last_name + 1 or f" {last_value}".endswith(f" {before.text}")
        # A line that looks like a value may be that of a row which was missed, unless no name stands before it.
        if not is_last_value and (before.look not in value_looks or last_value.endswith(earlier.text)):
            is_line = before.line != pieces[name].line and (name == 1 or earlier.line != before.line)
            is_short = len(before.text) <= _MAX_HEADING_CHARACTERS and before.text[:1].isalpha()
            heading = name - 1 if is_line and is_short else -1
        elif name - last_name > _MAX_GAP + last_value.count("; "):
            heading = -1
        if heading >= 0:
            headings[name] = heading
        last_name, last_value = name, value
    counts = Counter(pieces[heading].look for heading in set(headings.values()))
    return {name: pieces[heading].text for name, heading in headings.items() if counts[pieces[heading].look] > 1}
