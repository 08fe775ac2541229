"""Carries files to workers. A worker on this machine gets a path; a stream, or a remote worker, needs a copy."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from ecrf.document.detect import Document
from ecrf.errors import LimitError
from ecrf.limits import MAX_PAGE_BYTES, MAX_PIPED_BYTES, MAX_STYLE_BYTES

_LINK = r"(?i)<link[\s/][^<>]*+>"
_HREF = r"""(?i)href\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]*+))"""


@dataclass(frozen=True, slots=True)
class Copy:
    """The content of a file that a worker cannot open."""

    name: str
    content: bytes
    sheets: dict[str, str] = field(default_factory=dict)  # a page's saved style sheets, by their paths in its folder


def prepare_document(document: Document, *, remote: bool, encoding: str | None = None) -> Path | Copy:
    """Return what a worker needs to read a document. `encoding` overrules a page's own."""
    content = document.read_content()
    if document.type and document.type.key == "html" and (remote or encoding):
        return copy_page(content, document.name, encoding)
    if isinstance(content, bytes):
        return Copy(document.name, content)
    if not remote:
        return content.absolute()
    if content.stat().st_size > MAX_PIPED_BYTES:
        raise LimitError(f"{document.name}: it has more than {MAX_PIPED_BYTES >> 20:,} MB; read it on this machine")
    return Copy(document.name, content.read_bytes())


def copy_page(page: Path | bytes, name: str, encoding: str | None = None) -> Copy:
    """Copy a page with each style sheet that it may link to. A page in a given `encoding` is copied as UTF-8.

    The links are found by a pattern, since parsing the page here would take a tenth as long as mining it there.
    """
    # These are slow to import, and seldom needed.
    from html import unescape
    from urllib.parse import unquote

    from ecrf.document.html.decoding import decode_page
    from ecrf.document.html.sheets import read_saved_sheet

    with page.open("rb") if isinstance(page, Path) else io.BytesIO(page) as file:
        content = file.read(MAX_PAGE_BYTES + 1)
    if len(content) > MAX_PAGE_BYTES:  # The reader will refuse it.
        return Copy(name, content)
    text = decode_page(content, name, encoding)
    copy = Copy(name, text.encode("utf-8-sig", "replace") if encoding else content)
    if not isinstance(page, Path):
        return copy
    links = (tag for tag in re.findall(_LINK, text) if "stylesheet" in tag.lower())
    hrefs = ("".join(forms) for tag in links for forms in re.findall(_HREF, tag))
    folder, room = page.parent.resolve(), MAX_STYLE_BYTES
    for href in dict.fromkeys(form for written in hrefs for form in (written, unescape(written))):
        if css := read_saved_sheet(folder, href, room):
            copy.sheets[os.path.normpath(unquote(re.split("[?#]", href.strip())[0])).replace("\\", "/")] = css
            room -= len(css)
    return copy


@contextmanager
def open_in_worker(file: Path | Copy) -> Iterator[Path | BinaryIO]:
    """Yield a path or a stream to read. A page is laid out with its style sheets in a temporary folder."""
    if isinstance(file, Path):
        yield file
    elif not file.sheets:
        stream = io.BytesIO(file.content)
        stream.name = file.name
        yield stream
    else:
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="ecrf-") as folder:
            for name, css in file.sheets.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(css, encoding="utf-8")
            page = Path(folder, f"{os.urandom(8).hex()}.html")
            page.write_bytes(file.content)
            yield page
