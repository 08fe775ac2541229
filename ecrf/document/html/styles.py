"""Computing a look from tags and CSS declarations."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import tinycss2
from tinycss2.color3 import parse_color

from ecrf.datatypes import Look

Declaration = tuple[str, str]  # a property and its value, in lower case
Style = tuple[Declaration, ...]

_PROPERTIES = frozenset(("font", "font-size", "font-weight", "font-style", "color", "display", "visibility", "float"))
_LOOK_PROPERTY = re.compile(r"font(?:-size|-weight|-style)?\s*+:|color(?<!-color)\s*+:|display|visibility|float")
# Where a semicolon may not end a declaration: in a block, comment, escape, string or function.
_HIDES_SEMICOLONS = re.compile(r"""[{\[\\]|/\*|["'][^"';]*+;[^"']*+["']|\([^();]*+;""")
_BOLD, _ITALIC = ("font-weight", "bold"), ("font-style", "italic")
# A browser's default styles. "heading" is not a CSS property: it carries a heading's level into the look.
TAG_STYLES: dict[str, Style] = {
    **dict.fromkeys(("b", "strong", "th"), (_BOLD,)),
    **dict.fromkeys(("i", "em", "cite", "var", "dfn", "address"), (_ITALIC,)),
    **dict.fromkeys(("small", "sub", "sup"), (("font-size", "smaller"),)),
    "big": (("font-size", "larger"),),
    **{
        f"h{level}": (_BOLD, ("font-size", f"{em}em"), ("heading", str(level)))
        for level, em in enumerate((2, 1.5, 1.17, 1, 0.83, 0.67), 1)
    },
}
_FONT_SIZES = ("x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large")  # of <font size=1> to 7
_NAMED_POINTS = {"xx-small": 6.75, **dict(zip(_FONT_SIZES, (7.5, 9.75, 12.0, 13.5, 18.0, 24.0, 36.0), strict=True))}
_NAMED_FACTORS = {"smaller": 1 / 1.2, "larger": 1.2}
_UNIT_POINTS = {"px": 0.75, "pt": 1.0, "rem": 12.0, "pc": 12.0, "in": 72.0, "cm": 28.35, "mm": 2.835}
_UNIT_FACTORS = {"em": 1.0, "%": 0.01, "ex": 0.5}
_LENGTH = re.compile(r"(\d{1,6}(?:\.\d{1,20})?|\.\d{1,20})([a-z%]+)")
_MAX_POINTS = 1000.0


def mentions_look(css: str) -> bool:
    """Whether CSS may affect the look. Most is about other things, and this quick test spares it tinycss2."""
    return _LOOK_PROPERTY.search(css.lower()) is not None


@lru_cache(maxsize=8192)
def _parse_declarations(css: str) -> tuple[tuple[Declaration, bool], ...]:
    """Return the declarations that affect the look or the layout, each with whether it is !important."""
    return tuple(_iter_declarations(css)) if mentions_look(css) else ()


def _iter_declarations(css: str) -> Iterator[tuple[Declaration, bool]]:
    try:
        items = tinycss2.parse_blocks_contents(css)
    except ValueError:  # a number of thousands of digits
        return
    for item in items:
        if item.type == "declaration" and item.lower_name in _PROPERTIES:
            tokens = (token for token in item.value if token.type != "comment")
            try:
                yield (item.lower_name, tinycss2.serialize(tokens).strip().lower()), item.important
            except RecursionError:
                continue  # A value nested this deeply is no font or colour.


@lru_cache(maxsize=8192)
def parse_style(css: str) -> tuple[Style, Style]:
    """Parse a style attribute or a rule's body into its ordinary and its !important declarations."""
    # Single declarations recur far more often than whole bodies do.
    parts = [css] if _HIDES_SEMICOLONS.search(css) else css.split(";")
    declarations = [found for part in parts for found in _parse_declarations(part.strip())]
    ordinary = tuple(declaration for declaration, important in declarations if not important)
    return ordinary, tuple(declaration for declaration, important in declarations if important)


def font_tag_style(size: str, colour: str) -> Iterator[Declaration]:
    """Yield the declarations that the size and color attributes of a <font> tag stand for."""
    if match := re.match(r"\s*+([+-]?)\d{1,3}", size):
        step = int(match[0]) + (3 if match[1] else 0)
        yield "font-size", _FONT_SIZES[min(max(step, 1), 7) - 1]
    if colour := colour.strip().lower():
        yield "color", "#" + colour if re.fullmatch("[0-9a-f]{6}", colour) else colour


@lru_cache(maxsize=16384)
def apply_style(parent: Look, style: Style) -> Look:
    """Return the look of an element, given its parent's look and its own declarations.

    Later declarations win, and a value that is not understood changes nothing.
    """
    size, bold, italic, colour, heading, _ = parent
    undisplayed = invisible = False
    for name, value in _expand_shorthand(style):
        if "var(" in value:
            continue
        if name == "font-size":
            size = _parse_size(value, parent.size) or size
        elif name == "font-weight":
            bold = parent.bold if value == "inherit" else _is_bold(value)
        elif name == "font-style":
            italic = parent.italic if value == "inherit" else value.startswith(("italic", "oblique"))
        elif name == "color":
            colour = parent.colour if value == "inherit" else _parse_colour(value, colour)
        elif name == "display":
            undisplayed = value == "none"
        elif name == "visibility":
            invisible = value in ("hidden", "collapse")
        elif name == "heading":
            heading = int(value)
    return Look(size, bold, italic, colour, heading, parent.hidden or undisplayed or invisible)


def _expand_shorthand(style: Iterable[Declaration]) -> Iterator[Declaration]:
    """Yield the declarations, with the `font` shorthand expanded into size, weight and style."""
    for name, value in style:
        if name != "font":
            yield name, value
        elif value == "inherit":
            yield from ((part, value) for part in ("font-size", "font-weight", "font-style"))
        else:
            words = value.partition("/")[0].split()
            if size := next((word for word in words if _parse_size(word, 12.0)), None):
                yield "font-size", size
                yield "font-weight", "bold" if any(map(_is_bold, words)) else "normal"
                yield "font-style", "italic" if {"italic", "oblique"} & set(words) else "normal"


def _is_bold(weight: str) -> bool:
    return weight in ("bold", "bolder") or bool(re.fullmatch(r"[6-9]\d\d|1000", weight))


def _parse_size(value: str, inherited: float) -> float:
    """Convert a font size to points, or return 0 if the value is not a size."""
    points = inherited if value == "inherit" else _NAMED_POINTS.get(value, inherited * _NAMED_FACTORS.get(value, 0))
    if match := _LENGTH.fullmatch(value):
        points = float(match[1]) * _UNIT_POINTS.get(match[2], inherited * _UNIT_FACTORS.get(match[2], 0))
    return round(min(points, _MAX_POINTS), 2)


def _parse_colour(value: str, default: int) -> int:
    """Convert a CSS colour to 0xRRGGBB, or return `default` if the value is not a fixed colour."""
    rgba = parse_color(value) if len(value) < 64 else None
    if rgba is None or isinstance(rgba, str):
        return default
    return int.from_bytes(bytes(round(255 * min(max(channel, 0), 1)) for channel in rgba[:3]))
