"""Files for a worker that cannot open them: a stream's content, or anything on another machine."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from ecrf.limits import MAX_PAGE_BYTES, MAX_STYLE_BYTES

_LINK = r"(?i)<link[\s/][^<>]*+>"
_HREF = r"""(?i)href\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]*+))"""


@dataclass(frozen=True, slots=True)
class Copy:
    name: str
    content: bytes
    sheets: dict[str, str] = field(default_factory=dict)  # a page's saved style sheets, by their paths in its folder


def copy_of_page(path: Path, name: str) -> Copy:
    """With each style sheet that it may link to. Parsing it here would take a tenth as long as mining it there."""
    from html import unescape

    from w3lib.encoding import html_to_unicode

    from ecrf.document.html.sheets import saved_sheet

    with path.open("rb") as file:
        copy = Copy(name, file.read(MAX_PAGE_BYTES + 1))
    links = (tag for tag in re.findall(_LINK, html_to_unicode(None, copy.content)[1]) if "stylesheet" in tag.lower())
    hrefs = ("".join(forms) for tag in links for forms in re.findall(_HREF, tag))
    folder, room = path.parent.resolve(), MAX_STYLE_BYTES
    for href in dict.fromkeys(form for written in hrefs for form in (written, unescape(written))):
        if css := saved_sheet(folder, href, room):
            copy.sheets[os.path.normpath(unquote(re.split("[?#]", href.strip())[0])).replace("\\", "/")] = css
            room -= len(css)
    return copy


@contextmanager
def at_hand(file: Path | Copy) -> Iterator[Path | BinaryIO]:
    """In the worker. A page with style sheets is laid out in a temporary folder, as it was in its own."""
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
