"""Reading a page: one walk over its tree."""

import os
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from ecrf.datatypes import Look
from ecrf.document.html.markup import parse
from ecrf.document.html.page import Fragment, Node, Page
from ecrf.document.html.styles import TAG_STYLES, Style, block_styles, font_tag_style, styled
from ecrf.errors import EcrfError
from ecrf.limits import MAX_PAGE_BYTES

# What an element's two ends do to the text around them. Any other element puts a space there.
_JOIN, _SPACE, _BREAK = range(3)
_INLINE = (
    "a abbr b bdi bdo big cite code data dfn em font i kbd label mark nobr s samp small span strike strong sub sup "
    "time tt u var wbr"
)
_BLOCKS = (
    "address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol p pre section summary "
    "table tbody td tfoot th thead tr ul xmp"
)
_GAPS = dict.fromkeys(_INLINE.split(), _JOIN) | dict.fromkeys(_BLOCKS.split(), _BREAK)
_TEXTLESS = frozenset(("title", "script", "style", "noscript", "template", "select", "textarea", "svg", "iframe"))
_PREFORMATTED = frozenset(("pre", "xmp", "listing", "plaintext"))


def read_page(
    page: str | os.PathLike[str] | bytes | BinaryIO, *, source: str | None = None, style_sheets: bool = True
) -> Page:
    """Read a page from a path, bytes or a binary stream. `source` names it in messages.

    With `style_sheets`, looks also follow <style> elements and, for a path, the sheets saved inside its folder.
    """
    if source is None:
        source = os.fspath(page) if isinstance(page, str | os.PathLike) else "the page"
    root = parse(_content(page, source), source)
    if root is None:
        raise EcrfError(f"{source}: the page is empty; save it again from a browser")
    sheets: dict[etree._Element, tuple[Style, Style]] = {}
    if style_sheets:
        from ecrf.document.html.sheets import sheet_styles

        folder = Path(page).parent.resolve() if isinstance(page, str | os.PathLike) else None
        sheets = sheet_styles(root, folder, source)
    nodes, fragments = _walk(root, sheets)
    if not fragments:
        if root.find(".//script") is not None:
            raise EcrfError(f"{source}: the page holds only scripts; save it from a browser after it has loaded")
        raise EcrfError(f"{source}: the page has no text; save it again from a browser")
    titles = (title.text or "" for title in root.iter("title") if next(title.iterancestors("svg"), None) is None)
    return Page(
        source=source,
        nodes=nodes,
        fragments=fragments,
        title=" ".join(next(titles, "").split()),
        meta=[
            (name.lower(), content)
            for meta in root.iter("meta")
            if (name := meta.get("name") or meta.get("property") or meta.get("itemprop"))
            and (content := " ".join(meta.get("content", "").split()))
        ],
        json_ld=[one.text for one in root.iter("script") if one.text and "ld+json" in one.get("type", "").lower()],
    )


def _content(page: str | os.PathLike[str] | bytes | BinaryIO, source: str) -> bytes:
    try:
        if isinstance(page, str | os.PathLike):
            with open(page, "rb") as file:
                data = file.read(MAX_PAGE_BYTES + 1)
        else:
            data = page.read(MAX_PAGE_BYTES + 1) if hasattr(page, "read") else page
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise EcrfError(f"cannot read {source}: {reason}; give the path of a saved page") from error
    if not isinstance(data, bytes):
        raise EcrfError(f"{source}: give a path, bytes or a stream opened in binary mode, not {type(page).__name__}")
    if len(data) > MAX_PAGE_BYTES:
        raise EcrfError(f"{source}: the page is larger than {MAX_PAGE_BYTES >> 20} MB; save it as HTML only")
    return data


def _holds_blocks(element: etree._Element) -> bool:
    """A block inside a drawing or a menu is page text: it was left open, or embeds HTML."""
    return element.tag in ("svg", "select") and next(element.iter(*_BLOCKS.split()), None) is not None


def _walk(root: etree._Element, sheets: dict[etree._Element, tuple[Style, Style]]) -> tuple[list[Node], list[Fragment]]:
    nodes: list[Node] = []
    fragments: list[Fragment] = []
    new = tuple.__new__  # twice as fast as a named tuple's constructor
    outer: list[tuple[int, Look, bool, int]] = []  # for each open element, the state around it and its own gap
    node, look, preformatted = -1, Look(), False
    line, gap = -1, _BREAK  # the widest gap since the last fragment
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if event == "start":
            tag, attributes = element.tag, dict(element.items())
            edge = _GAPS.get(tag, _SPACE)
            outer.append((node, look, preformatted, edge))
            if tag in _TEXTLESS and not _holds_blocks(element):
                walker.skip_subtree()
                continue
            get = attributes.get
            nodes.append(new(Node, (node, tag, get("class", ""), get("id", ""), get("href", ""), attributes)))
            node = len(nodes) - 1
            style = TAG_STYLES.get(tag, ())
            if tag == "font":
                style = tuple(font_tag_style(get("size", ""), get("color", "")))
            if "hidden" in attributes:
                style += (("display", "none"),)
            inline, strongest = block_styles(attributes["style"]) if "style" in attributes else ((), ())
            if sheets and element in sheets:
                ordinary, important = sheets[element]
                inline = ordinary + inline + important
            if style or inline or strongest:
                look = styled(look, style + inline + strongest)
            preformatted = preformatted or tag in _PREFORMATTED
            text = element.text
        else:
            node, look, preformatted, edge = outer.pop()
            text = element.tail
        if edge > gap:
            gap = edge
        if not text:
            continue
        for piece in text.splitlines(keepends=True) if preformatted else (text,):
            if not gap and piece[0].isspace():
                gap = _SPACE
            if words := piece.split():
                line += gap == _BREAK
                fragments.append(new(Fragment, (" ".join(words), node, line, gap == _SPACE, look)))
                gap = _SPACE if piece[-1].isspace() else _JOIN
            if preformatted and piece[-1] in "\r\n":
                gap = _BREAK
    return nodes, fragments
