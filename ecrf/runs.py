"""How text looks and where it stands, whatever sort of document holds it."""

from typing import NamedTuple


class Look(NamedTuple):
    size: float = 12.0  # in points; 12 is a browser's default of 16 pixels
    bold: bool = False
    italic: bool = False
    colour: int = 0  # 0xRRGGBB
    heading: int = 0  # 1 to 6, or 0 outside a heading
    hidden: bool = False  # not shown at first, as in a collapsed tab


class Run(NamedTuple):
    """The stretch `text[start:end]` of a block: one look, on one line."""

    start: int
    end: int
    look: Look = Look()
    box: tuple[float, float, float, float] | None = None  # left, top, right, bottom: points from the page's top left
    font: str = ""
    raised: bool = False  # a superscript
    link: str = ""  # the address that it leads to
