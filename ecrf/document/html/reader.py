"""Reading a web page into nodes and fragments, in one walk over its tree.

Comments and the elements in `_TEXTLESS_TAGS` give no text. Hidden text, as in a collapsed tab, is kept, and its look
says that it is hidden.
"""

import os
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from ecrf.datatypes import Look
from ecrf.document.html.layout import BLOCK_TAGS, BREAK, GAPS, JOIN, SPACE, Layout, lay_out
from ecrf.document.html.markup import parse_html
from ecrf.document.html.page import Fragment, Node, Page
from ecrf.document.html.styles import TAG_STYLES, Style, apply_style, font_tag_style, parse_style
from ecrf.errors import EcrfError
from ecrf.limits import MAX_PAGE_BYTES

_TEXTLESS_TAGS = frozenset(("title", "script", "style", "noscript", "template", "select", "textarea", "svg", "iframe"))
_PLAIN_LAYOUTS = {tag: Layout(gap) for tag, gap in GAPS.items()}
_UNKNOWN_LAYOUT = Layout(SPACE)
_PREFORMATTED_TAGS = frozenset(("pre", "xmp", "listing", "plaintext"))


def read_page(
    page: str | os.PathLike[str] | bytes | BinaryIO, *, source: str | None = None, style_sheets: bool = True
) -> Page:
    """Read a page from a path, bytes or a binary stream. `source` names it in messages.

    Looks and line breaks come from tags and inline styles. With `style_sheets`, they also follow <style> elements and,
    given a path, linked sheets that are saved inside the page's folder.
    Raises `EcrfError` if the page has no text.
    """
    if source is None:
        source = os.fspath(page) if isinstance(page, str | os.PathLike) else "the page"
    root = parse_html(_read_bytes(page, source), source)
    if root is None:
        raise EcrfError(f"{source}: the page is empty; save it again from a browser")
    sheets: dict[etree._Element, tuple[Style, Style]] = {}
    if style_sheets:
        from ecrf.document.html.sheets import sheet_styles  # cssselect2 is slow to import

        folder = Path(page).parent.resolve() if isinstance(page, str | os.PathLike) else None
        sheets = sheet_styles(root, folder, source)
    nodes, fragments = _walk_tree(root, sheets)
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
        json_ld=[
            script.text for script in root.iter("script") if script.text and "ld+json" in script.get("type", "").lower()
        ],
    )


def _read_bytes(page: str | os.PathLike[str] | bytes | BinaryIO, source: str) -> bytes:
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


def _has_block_content(element: etree._Element) -> bool:
    """Whether an <svg> or <select> holds block-level elements. If so, it was left open or embeds HTML: read it."""
    return element.tag in ("svg", "select") and next(element.iter(*BLOCK_TAGS), None) is not None


def _is_ornament(element: etree._Element) -> bool:
    """Whether an element is a picture, a drop capital or the like, which parts no sentence wherever it is set."""
    if len(element) == 1 and not f"{element.text or ''}{element[0].tail or ''}".strip():  # as a link around a picture
        element = element[0]
    return not len(element) and len((element.text or "").strip()) < 2


def _walk_tree(
    root: etree._Element, sheets: dict[etree._Element, tuple[Style, Style]]
) -> tuple[list[Node], list[Fragment]]:
    """Collect the tree's nodes and fragments. `sheets` has the declarations that style sheets give each element."""
    nodes: list[Node] = []
    fragments: list[Fragment] = []
    new_tuple = tuple.__new__  # twice as fast as a named tuple's constructor
    stack: list[tuple[int, Look, bool, Layout]] = []  # for each open element, its parent's state
    node, look, preformatted, layout = -1, Look(), False, _UNKNOWN_LAYOUT
    after_inline_block = False  # whether one has ended since the last text
    line, gap = -1, BREAK  # the widest gap since the last fragment
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if event == "start":
            tag, attributes = element.tag, dict(element.items())
            stack.append((node, look, preformatted, layout))
            least_gap, layout = layout.child_gap, _PLAIN_LAYOUTS.get(tag, _UNKNOWN_LAYOUT)
            if tag in _TEXTLESS_TAGS and not _has_block_content(element):
                walker.skip_subtree()
                continue
            get = attributes.get
            style = TAG_STYLES.get(tag, ())
            if tag == "font":
                style = tuple(font_tag_style(get("size", ""), get("color", "")))
            if "hidden" in attributes:
                style += (("display", "none"),)
            inline, inline_important = parse_style(attributes["style"]) if "style" in attributes else ((), ())
            # The cascade, weakest first: the tag, sheets, inline style, !important in sheets, !important inline.
            if element in sheets:
                ordinary, important = sheets[element]
                inline = ordinary + inline + important
            if style or inline or inline_important:
                look = apply_style(look, style + inline + inline_important)
            if least_gap or inline or inline_important:
                layout = lay_out(tag, inline + inline_important, least_gap)
                if layout.is_float and _is_ornament(element):
                    layout = _PLAIN_LAYOUTS.get(tag, _UNKNOWN_LAYOUT)
                elif layout.is_inline_block and after_inline_block and not _is_ornament(element):
                    gap = max(gap, SPACE)
            names = get("class", ""), get("id", ""), get("href", "")
            nodes.append(new_tuple(Node, (node, tag, *names, attributes, layout.acts_as or tag)))
            node = len(nodes) - 1
            preformatted = preformatted or tag in _PREFORMATTED_TAGS
            text, tag_gap = element.text, layout.gap
        else:
            tag_gap, after_inline_block = layout.gap, after_inline_block or layout.is_inline_block
            node, look, preformatted, layout = stack.pop()
            text = element.tail
        if tag_gap > gap:
            gap = tag_gap
        if not text:
            continue
        after_inline_block = False
        for piece in text.splitlines(keepends=True) if preformatted else (text,):
            if not gap and piece[0].isspace():
                gap = SPACE
            if words := piece.split():
                line += gap == BREAK
                fragments.append(new_tuple(Fragment, (" ".join(words), node, line, gap == SPACE, look)))
                gap = SPACE if piece[-1].isspace() else JOIN
            if preformatted and piece[-1] in "\r\n":
                gap = BREAK
    return nodes, fragments
