"""Builds an example from the pieces of a tagged text."""

from ecrf.datatypes import Example, Span
from ecrf.errors import LimitError
from ecrf.limits import MAX_BLOCK_CHARACTERS

Piece = tuple[str | None, str]  # (label, text); None for text outside every tag


def join_pieces(pieces: list[Piece], origin: str, *, verbatim: bool = False) -> Example:
    """Join pieces into one example, with a span for each labelled piece.

    Unless `verbatim`, white space is collapsed to single spaces, and a space is put between tags that touch.
    """
    parts: list[str] = []
    spans: list[Span] = []
    length, needs_space, after_tag = 0, False, False
    for label, raw in pieces:
        text = raw if verbatim else " ".join(raw.split())
        if not verbatim:
            # Padding inside a tag is layout: "<a> x </a>," reads "x,".
            needs_space = needs_space or (raw[:1].isspace() if label is None else after_tag)
        if not text:
            continue
        if needs_space and parts:
            parts.append(" ")
            length += 1
        if label is not None and text.strip():
            spans.append(Span(label, length + len(text) - len(text.lstrip()), length + len(text.rstrip())))
        parts.append(text)
        length += len(text)
        needs_space, after_tag = not verbatim and label is None and raw[-1].isspace(), label is not None
    if length > MAX_BLOCK_CHARACTERS:
        raise LimitError(f"{origin}: the example is longer than {MAX_BLOCK_CHARACTERS:,} characters; split it")
    return Example("".join(parts), tuple(spans), origin)
