"""A result's text, cut at the ends of its spans, for the formats that mark the text up."""

from collections.abc import Iterator

from ecrf.datatypes import Result, Span

DOUBTFUL = 0.8  # a field or block of less confidence is flagged for checking


def segments(result: Result) -> Iterator[tuple[str, Span | None]]:
    """The whole text in order, each stretch with its span, or with None between spans."""
    done = 0
    for span in result.spans:
        if span.start > done:
            yield result.text[done : span.start], None
        yield result.text[span.start : span.end], span
        done = span.end
    if done < len(result.text):
        yield result.text[done:], None


def percent(confidence: float) -> str:
    """Rounded down, so that what is flagged never shows as the threshold itself."""
    return f"{int(round(confidence * 100, 6))}%"


def place(result: Result) -> str:
    return f"{result.source} #{result.number}" if result.source not in (None, "-") else f"#{result.number}"


def recognition(result: Result) -> str:
    """What an attached database made of the block."""
    if result.evidence is None:
        return ""
    known = "no object" if result.object is None else f"object {result.object}"
    return f"{known}; evidence: {', '.join(result.evidence) or 'none'}"
