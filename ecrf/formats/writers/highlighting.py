"""What the formats that mark up a result's text share: its segments, each label's colour, and short captions."""

from collections.abc import Iterator
from zlib import crc32

from ecrf.datatypes import Result, Span

DOUBTFUL = 0.8  # a field or block of less confidence is flagged for checking

# Fields that usually stand side by side differ, and red is kept for doubt.
# A record's keys share the colour of the label that they come from.
_LABELS_BY_COLOUR = {
    "blue": "author publisher issue identifier url DOI URL ISBN ISSN arxiv",
    "green": "title pages page email",
    "magenta": "container container-title institution affiliation keywords keyword",
    "yellow": "date issued series collection-title edition genre number marker degree phone fax",
    "cyan": "volume editor translator location publisher-place address abstract",
    "grey": "citation-number note other",
}
_COLOURS = {name: colour for colour, names in _LABELS_BY_COLOUR.items() for name in names.split()}


def split_segments(result: Result) -> Iterator[tuple[str, Span | None]]:
    """Cut the text at the ends of its spans. Yield each stretch with its span, or with None between spans."""
    done = 0
    for span in result.spans:
        if span.start > done:
            yield result.text[done : span.start], None
        yield result.text[span.start : span.end], span
        done = span.end
    if done < len(result.text):
        yield result.text[done:], None


def format_percent(confidence: float) -> str:
    """Write a confidence as a percentage, rounded down so that what is flagged never shows as the threshold."""
    return f"{int(round(confidence * 100, 6))}%"


def describe_place(result: Result) -> str:
    return f"{result.source} #{result.number}" if result.source not in (None, "-") else f"#{result.number}"


def describe_tie(result: Result) -> str:
    """Say which result a short form repeats."""
    if result.repeats is None:
        return ""
    return f"repeats #{result.repeats}" if result.repeats else "no full citation was found"


def describe_evidence(result: Result) -> str:
    """Say which object of an attached database the block describes, and what evidence bore on it."""
    if result.evidence is None:
        return ""
    known = "no object" if result.object is None else f"object {result.object}"
    return f"{known}; evidence: {', '.join(result.evidence) or 'none'}"


def colour_of(name: str) -> str:
    """Return the colour of a label or a record's key. An unknown one gets a colour other than grey by its hash."""
    return _COLOURS.get(name) or list(_LABELS_BY_COLOUR)[crc32(ascii(name).encode()) % (len(_LABELS_BY_COLOUR) - 1)]
