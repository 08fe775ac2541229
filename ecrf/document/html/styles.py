"""What tags and CSS declarations do to a look."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import tinycss2
from tinycss2.color3 import parse_color

from ecrf.datatypes import Look

Declaration = tuple[str, str]  # a property and its value, in lower case
Style = tuple[Declaration, ...]

_PROPERTIES = frozenset(("font", "font-size", "font-weight", "font-style", "color", "display", "visibility"))
MENTIONS_LOOK = re.compile(r"font(?:-size|-weight|-style)?\s*+:|(?<!-)color\s*+:|display|visibility", re.IGNORECASE)
_BOLD, _ITALIC = ("font-weight", "bold"), ("font-style", "italic")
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


def _declarations(css: str) -> Iterator[tuple[Declaration, bool]]:
    """Those about the look, each with whether it is !important."""
    try:
        items = tinycss2.parse_blocks_contents(css)
    except ValueError:  # a number of thousands of digits
        return
    for item in items:
        if item.type == "declaration" and item.lower_name in _PROPERTIES:
            words = (token for token in item.value if token.type != "comment")
            try:
                yield (item.lower_name, tinycss2.serialize(words).strip().lower()), item.important
            except RecursionError:
                continue  # No font or colour is written in a thousand brackets.


@lru_cache(maxsize=8192)
def block_styles(css: str) -> tuple[Style, Style]:
    """The ordinary and the !important declarations of a style attribute or a rule's body."""
    found = list(_declarations(css)) if MENTIONS_LOOK.search(css) else []
    return tuple(item for item, strong in found if not strong), tuple(item for item, strong in found if strong)


def font_tag_style(size: str, colour: str) -> Iterator[Declaration]:
    if match := re.match(r"\s*+([+-]?)\d{1,3}", size):
        step = int(match[0]) + (3 if match[1] else 0)
        yield "font-size", _FONT_SIZES[min(max(step, 1), 7) - 1]
    if colour := colour.strip().lower():
        yield "color", "#" + colour if re.fullmatch("[0-9a-f]{6}", colour) else colour


@lru_cache(maxsize=16384)
def styled(parent: Look, style: Style) -> Look:
    """The look of a child of `parent`. Later declarations win; values that are not understood change nothing."""
    size, bold, italic, colour, heading, _ = parent
    undisplayed = invisible = False
    for name, value in _longhand(style):
        if "var(" in value:
            continue
        if name == "font-size":
            size = _points(value, parent.size) or size
        elif name == "font-weight":
            bold = parent.bold if value == "inherit" else _is_bold(value)
        elif name == "font-style":
            italic = parent.italic if value == "inherit" else value.startswith(("italic", "oblique"))
        elif name == "color":
            colour = parent.colour if value == "inherit" else _colour(value, colour)
        elif name == "display":
            undisplayed = value == "none"
        elif name == "visibility":
            invisible = value in ("hidden", "collapse")
        elif name == "heading":
            heading = int(value)
    return Look(size, bold, italic, colour, heading, parent.hidden or undisplayed or invisible)


def _longhand(style: Iterable[Declaration]) -> Iterator[Declaration]:
    for name, value in style:
        if name != "font":
            yield name, value
        elif value == "inherit":
            yield from ((part, value) for part in ("font-size", "font-weight", "font-style"))
        else:
            words = value.partition("/")[0].split()
            if size := next((word for word in words if _points(word, 12.0)), None):
                yield "font-size", size
                yield "font-weight", "bold" if any(map(_is_bold, words)) else "normal"
                yield "font-style", "italic" if {"italic", "oblique"} & set(words) else "normal"


def _is_bold(weight: str) -> bool:
    return weight in ("bold", "bolder") or bool(re.fullmatch(r"[6-9]\d\d|1000", weight))


def _points(value: str, inherited: float) -> float:
    """0 for what is no size."""
    points = inherited if value == "inherit" else _NAMED_POINTS.get(value, inherited * _NAMED_FACTORS.get(value, 0))
    if match := _LENGTH.fullmatch(value):
        points = float(match[1]) * _UNIT_POINTS.get(match[2], inherited * _UNIT_FACTORS.get(match[2], 0))
    return round(min(points, _MAX_POINTS), 2)


def _colour(value: str, default: int) -> int:
    rgba = parse_color(value) if len(value) < 64 else None
    if rgba is None or isinstance(rgba, str):
        return default
    return int.from_bytes(bytes(round(255 * min(max(part, 0), 1)) for part in rgba[:3]))
