"""Reading a web page into nodes and fragments.

Comments, scripts, drawings and the like give no text. Hidden text, as in a collapsed tab, is kept, and its look says
that it is hidden.
"""

import os
from pathlib import Path
from typing import BinaryIO

from ecrf.document.html._tree import Tree, lay_out_tree
from ecrf.document.html.markup import parse_html
from ecrf.document.html.page import Page
from ecrf.errors import InputError, LimitError
from ecrf.limits import MAX_PAGE_BYTES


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
    tree = parse_html(_read_bytes(page, source), source)
    if not tree.tags:
        raise InputError(f"{source}: the page is empty; save it again from a browser")
    sheets = {}
    if style_sheets:
        from ecrf.document.html.sheets import sheet_styles  # cssselect2 is slow to import

        folder = Path(page).parent.resolve() if isinstance(page, str | os.PathLike) else None
        sheets = sheet_styles(tree, folder, source)
    nodes, fragments = lay_out_tree(tree, sheets)
    if not fragments:
        if "script" in tree.by_name:
            raise InputError(f"{source}: the page holds only scripts; save it from a browser after it has loaded")
        raise InputError(f"{source}: the page has no text; save it again from a browser")
    return Page(
        source=source,
        nodes=nodes,
        fragments=fragments,
        title=_find_title(tree),
        meta=[
            (name.lower(), content)
            for meta in map(tree.attributes.__getitem__, tree.by_name.get("meta", ()))
            if (name := meta.get("name") or meta.get("property") or meta.get("itemprop"))
            and (content := " ".join(meta.get("content", "").split()))
        ],
        json_ld=[
            tree.texts[script]
            for script in tree.by_name.get("script", ())
            if tree.texts[script] and "ld+json" in tree.attributes[script].get("type", "").lower()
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
        raise InputError(f"cannot read {source}: {reason}; give the path of a saved page") from error
    if not isinstance(data, bytes):
        raise InputError(f"{source}: give a path, bytes or a stream opened in binary mode, not {type(page).__name__}")
    if len(data) > MAX_PAGE_BYTES:
        raise LimitError(f"{source}: the page is larger than {MAX_PAGE_BYTES >> 20} MB; save it as HTML only")
    return data


def _find_title(tree: Tree) -> str:
    """Return the text of the first <title> that is not a drawing's."""
    skipped_until = 0
    for element in sorted(at for tag in ("title", "svg") for at in tree.by_name.get(tag, ())):
        if tree.tags[element] == "svg":
            skipped_until = max(skipped_until, tree.ends[element])
        elif element >= skipped_until:
            return " ".join(tree.texts[element].split())
    return ""
