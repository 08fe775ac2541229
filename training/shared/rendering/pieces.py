"""A printed reference as a list of pieces: gaps and labelled spans in turn, with a gap at both ends."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ecrf.datatypes import Example, Span
from training.shared.rendering.grammar import BODY, CLOSE, OPEN

Item = dict[str, Any]  # CSL-JSON

_SPAN = re.compile(f"{OPEN}([a-z-]+){BODY}([^{CLOSE}]*){CLOSE}")
# Where a value's own punctuation meets the style's, or an optional part was left out, a careful writer keeps one mark.
_TIDYING = (
    (re.compile(f"([.?!？]{CLOSE}?)[.。]"), r"\1"),
    (re.compile(f",({CLOSE}?) ?(?=[,;.])"), r"\1"),
    (re.compile("  +"), " "),
)


class Form(StrEnum):
    """The ways in which a work is cited."""

    ENTRY = "entry"  # in a list of references
    NOTE = "note"  # in full, in a footnote
    SHORT = "short"  # "Thompson, Making, 9"; "op. cit."; "(n 4)"
    IBID = "ibid"


@dataclass(slots=True)
class Piece:
    """The text of one span or, if it has no label, the text between two spans."""

    text: str
    label: str = ""


@dataclass(slots=True)
class Printed:
    """A work as a style prints it, before any damage."""

    pieces: list[Piece]
    style: str
    form: Form
    item: Item
    language: str  # of the citing text


def split_pieces(marked: str) -> list[Piece]:
    """Split text in which spans are marked as grammar.py marks them, and drop doubled punctuation."""
    for pattern, replacement in _TIDYING:
        marked = pattern.sub(replacement, marked)
    first, *rest = _SPAN.split(marked.strip())
    pieces = [Piece(first)]
    for label, text, gap in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        pieces += [Piece(text, label), Piece(gap)]
    return pieces


def mark_pieces(pieces: list[Piece]) -> str:
    """Join pieces into the marked text that `split_pieces` reads."""
    return "".join(f"{OPEN}{piece.label}{BODY}{piece.text}{CLOSE}" if piece.label else piece.text for piece in pieces)


def build_example(pieces: list[Piece], origin: str) -> Example:
    """Join pieces into a text with its spans."""
    text, spans = "", []
    for piece in pieces:
        start = len(text) + len(piece.text) - len(piece.text.lstrip())
        text += piece.text
        if piece.label and piece.text.strip():
            spans.append(Span(piece.label, start, len(text.rstrip())))
    return Example(text.rstrip(), tuple(spans), origin)
