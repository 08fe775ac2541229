"""Where an element parts the text around it, by its tag and by the CSS properties `display` and `float`."""

from functools import lru_cache
from typing import NamedTuple

from ecrf.document.html.styles import Style
from ecrf.text.patterns import word_set

# The gap that an element's start and end tags make in the text, from narrowest to widest: none for an inline element, a
# line break for a block-level one, and a space for any other.
JOIN, SPACE, BREAK = range(3)
_INLINE_TAGS = word_set(
    "a abbr b bdi bdo big cite code data dfn em font i kbd label mark nobr s samp small span strike strong sub sup "
    "time tt u var wbr"
)
BLOCK_TAGS = word_set(
    "address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p pre section summary "
    "table tbody td tfoot th thead tr ul xmp"
)
GAPS = dict.fromkeys(_INLINE_TAGS, JOIN) | dict.fromkeys(BLOCK_TAGS, BREAK)
# The blocks that a style may run into their line. The items of lists and tables stay apart, because what parts them on
# a line is mostly a margin or a generated comma, which the text would lack.
_JOINABLE_TAGS = word_set("address div form h1 h2 h3 h4 h5 h6 p")
# For each block-level value of `display`, the tag that has it by default.
_TAGS_BY_DISPLAY = {
    **dict.fromkeys(("block", "flow-root", "flex", "grid", "-webkit-box", "-webkit-flex", "-ms-flexbox"), "div"),
    **dict.fromkeys(("table-caption", "table-row-group", "table-header-group", "table-footer-group"), "div"),
    **{"list-item": "li", "table": "table", "table-row": "tr", "table-cell": "td"},
}
_CHILD_GAPS = {
    **dict.fromkeys(("flex", "grid", "-webkit-flex", "-ms-flexbox"), BREAK),
    **dict.fromkeys(("inline-flex", "inline-grid", "inline-table"), SPACE),
}
_DISPLAYS = _TAGS_BY_DISPLAY.keys() | _CHILD_GAPS.keys() | {"inline", "inline-block", "contents", "initial", "unset"}


class Layout(NamedTuple):
    """How an element is set among the text."""

    gap: int
    acts_as: str = ""  # as in `Node`
    child_gap: int = JOIN  # the least gap of its children, which a flex or grid container sets apart
    is_float: bool = False  # an inline element that only `float` makes a block
    is_inline_block: bool = False


@lru_cache(maxsize=16384)
def lay_out(tag: str, style: Style, least_gap: int) -> Layout:
    """Return an element's layout, given its declarations, weakest first, and its parent's `child_gap`.

    `display: none` changes nothing, since hidden text is read as it would stand once shown.
    """
    display, floats = "", False
    for name, value in style:
        if name == "display" and (value := _shorten_display(value)) in _DISPLAYS:
            display = value
        elif name == "float":
            floats = value in ("left", "right", "inline-start", "inline-end")
    gap, child_gap = GAPS.get(tag, SPACE), _CHILD_GAPS.get(display, JOIN)
    if display == "contents":
        return Layout(gap, child_gap=least_gap)
    if gap == BREAK:
        is_joined = display == "inline" and tag in _JOINABLE_TAGS and not floats and least_gap != BREAK
        return Layout(SPACE, "span") if is_joined else Layout(gap, child_gap=child_gap)
    if display in _TAGS_BY_DISPLAY or least_gap == BREAK:
        return Layout(BREAK, _TAGS_BY_DISPLAY.get(display, "div"), child_gap)
    if floats:
        return Layout(BREAK, "div", child_gap, is_float=True)
    return Layout(max(gap, least_gap), "", child_gap, is_inline_block=display.startswith("inline-"))


def _shorten_display(value: str) -> str:
    """Rewrite a value of two keywords, such as "inline flex", as the one that means the same."""
    outer, _, inner = value.partition(" ")
    if not inner:
        return value
    if "list-item" in value:
        return "list-item"
    if outer == "inline":
        return {"flow": "inline", "flow-root": "inline-block"}.get(inner, f"inline-{inner}")
    return "block" if inner == "flow" else inner
