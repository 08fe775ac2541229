"""Files for a worker that cannot open them: a stream's content, or anything on another machine."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from ecrf.document.sorts import PAGE_EXTENSIONS
from ecrf.errors import EcrfError
from ecrf.limits import MAX_PAGE_BYTES, MAX_STYLE_BYTES


@dataclass(frozen=True, slots=True)
class Copy:
    name: str
    content: bytes
    sheets: dict[str, str] = field(default_factory=dict)  # a page's saved style sheets, by their paths in its folder


def copy_of_page(path: Path, name: str) -> Copy:
    """With the style sheets that reading it in place would apply."""
    from ecrf.document.html.markup import parse
    from ecrf.document.html.sheets import _saved_sheet

    with path.open("rb") as file:
        copy = Copy(name, file.read(MAX_PAGE_BYTES + 1))
    folder, room = path.parent.resolve(), MAX_STYLE_BYTES
    if _has_only_pages(folder, folder.stat().st_mtime_ns):  # Parsing here would take a tenth as long as mining there.
        return copy
    with suppress(EcrfError):  # The worker will say what is wrong with it.
        root = parse(copy.content, name) if len(copy.content) <= MAX_PAGE_BYTES else None
        for link in () if root is None else root.iter("link"):
            href = link.get("href", "")
            if link.get("rel", "").lower().split() == ["stylesheet"] and (css := _saved_sheet(folder, href, room)):
                copy.sheets[os.path.normpath(unquote(re.split("[?#]", href.strip())[0])).replace("\\", "/")] = css
                room -= len(css)
    return copy


@lru_cache(maxsize=16)
def _has_only_pages(folder: Path, changed: int) -> bool:
    with suppress(OSError), os.scandir(folder) as entries:
        return all(entry.name.lower().endswith(PAGE_EXTENSIONS) and entry.is_file() for entry in entries)
    return False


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
