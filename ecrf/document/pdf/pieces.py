"""The raw text of a page, as pieces: the smallest units of layout."""

from dataclasses import dataclass

from ecrf.datatypes import Look

OBLIQUE = 4  # the `turn` of text at any angle other than a right angle


@dataclass(slots=True)
class Piece:
    """Characters of one look on one baseline, with no wide gap among them.

    `left` and `right` are measured along the text's own direction, and `baseline` downwards across it.
    """

    text: str
    left: float
    right: float
    baseline: float
    look: Look
    font: str
    turn: int  # quarter turns anticlockwise, or OBLIQUE
    spaced: bool  # whether the file has a space before it


@dataclass(frozen=True, slots=True)
class PageContent:
    """The pieces of one page in the file's order, and the page's geometry."""

    pieces: list[Piece]
    box: tuple[float, float, float, float]  # left, bottom, right, top, before any rotation
    turn: int  # the direction of text that a viewer shows upright
    unmapped: int  # the number of characters that their fonts do not map to Unicode
