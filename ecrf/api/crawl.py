"""Turns what users give as shops' pages into single pages: paths, folders, streams and pages in memory."""

from __future__ import annotations

import io
import os
import shutil
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, BinaryIO, NamedTuple, cast

from ecrf.api.folders import holds_report, is_report, walk_folder
from ecrf.document.compressed import open_unpacked
from ecrf.document.detect import PAGE_EXTENSIONS, asset_folder_names, is_hidden, may_be_text, starts_like_page
from ecrf.errors import EcrfError, EcrfWarning, InputError
from ecrf.limits import MAX_PAGE_BYTES
from ecrf.parallel.runner import explain_failure
from ecrf.parallel.transfer import Copy, copy_page
from ecrf.text.plurals import name_first

_PACKED_EXTENSIONS = (".gz", ".xz", ".bz2")
_WARC_SIGNATURE = b"WARC/"
_HEAD_BYTES = 1 << 14


class CrawledPage(NamedTuple):
    """A page on its way to a worker."""

    source: str
    content: Path | Copy | EcrfError
    date: str = ""  # when it was fetched, if a WARC file says so
    encoding: str | None = None  # that its server named
    is_file: bool = False  # whether `source` is the path of the page's own file, and not a mere name or address


class NamedStream(NamedTuple):
    """A file that is open already. Its name is only text, so nothing beside it is looked for."""

    stream: BinaryIO
    name: str


_Content = str | bytes | IO[str] | IO[bytes]
_One = _Content | os.PathLike[str] | tuple[str, _Content] | tuple[BinaryIO, str] | CrawledPage
# Paths; pairs (stream, name) of any file that a path could lead to; or HTML in memory, alone or after its name.
Pages = _One | Iterable[_One] | Mapping[str, _Content]
Listed = str | NamedStream | CrawledPage  # a file, which may hold many pages; or a page from memory, or a fault


def list_pages(pages: Pages, argument: str = "pages") -> list[Listed]:
    """List each file once. A folder stands for the pages directly in it, since browsers keep other files below it."""
    listed: list[Listed] = []
    for item in _iter_items(pages, argument):
        listed += _list_folder(item) if isinstance(item, str) and os.path.isdir(item) else [item]
    return list({item if isinstance(item, str) else id(item): item for item in listed}.values())


def iter_crawl(pages: Pages, outputs: Iterable[str] = ()) -> Iterator[Listed]:
    """Yield each file once. A folder stands for the pages and WARC files at any depth.

    Other files are left out with a warning, or without one if they are among the run's `outputs`.
    """
    seen, real_outputs = set(), set(map(os.path.realpath, outputs))
    for item in _iter_items(pages, "pages"):
        for each in _search_folder(item, real_outputs) if isinstance(item, str) and os.path.isdir(item) else [item]:
            if not isinstance(each, str):
                yield each
            elif (path := os.path.realpath(each)) not in seen:
                seen.add(path)
                yield each


def list_products(folder: str) -> list[str]:
    """List the subfolders of a folder that has one for each product."""
    try:
        names = sorted(name for name in os.listdir(folder) if not is_hidden(name))
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}; give a folder of products' folders") from error
    beside = asset_folder_names(names)
    products = [path for name in names if name not in beside and os.path.isdir(path := os.path.join(folder, name))]
    if not products:
        raise InputError(
            f"{folder}: it has no subfolder; make one for each product, or let `ecrf catalogue` sort the pages"
        )
    if any(_is_named_as_page(name) and not is_report(os.path.join(folder, name)) for name in names):
        _warn(f"{folder}: the pages directly in it are left out; move each to its product's folder")
    return products


def open_pages(item: Listed, *, remote: bool) -> Iterator[CrawledPage]:
    """Yield the pages of a listed item. A file is read here only if a worker could not read it as it is."""
    if isinstance(item, CrawledPage):
        yield item
        return
    name = item if isinstance(item, str) else item.name
    try:
        yield from _open_path(item, remote) if isinstance(item, str) else _open_stream(*item, is_file=False)
    except EcrfError as error:  # a ValueError, but it names the file and a remedy already
        yield CrawledPage(name, error)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        remedy = "the path of a saved page" if isinstance(item, str) else "a stream that is open for reading"
        yield CrawledPage(name, InputError(f"cannot read {name}: {reason}; give {remedy}"))
    except Exception as error:
        yield CrawledPage(name, explain_failure(name, error))


def _open_path(path: str, remote: bool) -> Iterator[CrawledPage]:
    with open(path, "rb") as file:
        if not os.path.isfile(path):  # such as a pipe
            yield CrawledPage(path, Copy(path, file.read(MAX_PAGE_BYTES + 1)))
        elif _is_warc(path, file) or holds_report(file, path) or open_unpacked(file, path) is not file:
            yield from _open_stream(file, path, is_file=True)
        else:
            yield CrawledPage(path, copy_page(Path(path), path) if remote else Path(path).absolute(), is_file=True)


def _open_stream(file: BinaryIO, name: str, *, is_file: bool) -> Iterator[CrawledPage]:
    """Yield the pages of a WARC file, or else the one page that a file holds, which may be compressed."""
    if not file.seekable():
        with SpooledTemporaryFile(MAX_PAGE_BYTES) as copy:
            shutil.copyfileobj(file, copy)
            yield from _open_stream(cast(BinaryIO, copy), name, is_file=is_file)
    elif _is_warc(name, file):
        yield from _open_warc(name, file)
    elif holds_report(file, name):
        _warn(f"{name}: left out, as ecrf wrote it")
    else:
        content = open_unpacked(file, name).read(MAX_PAGE_BYTES + 1)
        if not (is_file or _may_be_page(name, content)):  # Who sends a whole folder sends its styles and notes too.
            raise InputError(f"{name}: this is neither a web page nor a WARC file; leave it out")
        yield CrawledPage(name, Copy(name, content), is_file=is_file)


def _open_warc(path: str, file: IO[bytes]) -> Iterator[CrawledPage]:
    from ecrf.document.warc import Capture, read_captures  # Few runs need warcio.

    count = 0
    for count, found in enumerate(read_captures(file, path), 1):  # noqa: B007
        if isinstance(found, Capture):
            yield CrawledPage(found.address, Copy(found.address, found.content), found.date, found.encoding)
        else:
            yield CrawledPage(found.place, found.error)
    if not count:
        _warn(f"{path}: it holds no web page")


def _iter_items(pages: Pages, argument: str) -> Iterator[Listed]:
    """Yield each path as a string, and each page in memory under its name or else its number."""
    is_one = isinstance(pages, str | bytes) or hasattr(pages, "read") or not isinstance(pages, Iterable)
    items: Any = (
        [pages] if is_one or _is_named_stream(pages) else pages.items() if isinstance(pages, Mapping) else pages
    )
    for number, item in enumerate(items, 1):
        if isinstance(item, CrawledPage):
            yield item
            continue
        if _is_named_stream(item):
            if not isinstance(item[0], io.TextIOBase):
                yield NamedStream(item[0], os.fspath(item[1]))
                continue
            item = item[::-1]
        if isinstance(item, os.PathLike) or (isinstance(item, str) and not _is_markup(item)):
            yield os.fspath(item)
            continue
        name, content = item if isinstance(item, tuple) and len(item) == 2 else (getattr(item, "name", None), item)
        source = os.fspath(name) if isinstance(name, str | os.PathLike) else f"page {number}"
        content = content.read(MAX_PAGE_BYTES + 1) if hasattr(content, "read") else content
        if not isinstance(content, str | bytes):
            raise InputError(
                f"{argument} holds a {type(content).__name__}: give paths, or HTML as text or bytes, with names if any"
            )
        # The byte-order mark overrules the encoding that the text had on the web, and may still declare.
        data = content.removeprefix("\ufeff").encode("utf-8-sig", "replace") if isinstance(content, str) else content
        yield CrawledPage(source, Copy(source, data))


def _is_named_stream(item: object) -> bool:
    match item:
        case tuple((stream, str() | os.PathLike())):
            return hasattr(stream, "read")
    return False


def _is_markup(text: str) -> bool:
    return "<" in text and ">" in text and not os.path.lexists(text)


def _list_folder(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}; give a folder that you can read") from error
    beside = asset_folder_names(names)
    inside = [os.path.join(folder, name) for name in names if not is_hidden(name) and name not in beside]
    if not (paths := list(filter(_is_page_file, inside))):
        raise InputError(f"{folder}: the folder holds no .html file; give saved pages")
    if below := [path for path in inside if os.path.isdir(path) and any(map(_is_page_file, walk_folder(path, [])))]:
        _warn(f"{name_first(below)}: the pages in a subfolder are left out; name it too to have them read")
    return paths


def _is_page_file(path: str) -> bool:
    """Whether a file is a page by its name or its start, and not one that ecrf wrote."""
    return (_is_named_as_page(path) or (os.path.isfile(path) and _holds_pages(path))) and not is_report(path)


def _search_folder(folder: str, outputs: set[str]) -> list[Listed]:
    """List the pages and WARC files at any depth, and the folders that cannot be read. Warn of other files."""
    errors: list[EcrfError] = []
    found: list[Listed] = []
    others = []
    for path in walk_folder(folder, errors):
        if is_report(path):
            continue
        if _holds_pages(path):
            found.append(path)
        elif may_be_text(path) and os.path.realpath(path) not in outputs:  # Pictures and styles are no surprise.
            others.append(path)
    if others:
        _warn(f"{name_first(others)}: left out, as neither a web page nor a WARC file")
    if not found and not errors:
        errors.append(InputError(f"{folder}: the folder holds no web page or WARC file; check the path"))
    return [*found, *(CrawledPage(str(error).partition(": ")[0], error) for error in errors)]


def _holds_pages(path: str) -> bool:
    """Whether a file is a page or a WARC file, by its name or its start. Crawlers name files as "item.php?id=7"."""
    if _is_named_as_page(path) or _strip_packing(path).endswith((".warc", ".mhtml", ".mht")):
        return True
    if not may_be_text(_strip_packing(path)) and "?" not in path:
        return False
    try:
        with open(path, "rb") as file:
            head = open_unpacked(file, path).read(_HEAD_BYTES)
    except (OSError, EcrfError):
        return True  # to be reported in its turn
    return head.startswith(_WARC_SIGNATURE) or starts_like_page(head)


def _may_be_page(name: str, content: bytes) -> bool:
    if _is_named_as_page(name) or starts_like_page(content[:_HEAD_BYTES]):
        return True
    return may_be_text(_strip_packing(name)) and b"<" in content


def _is_warc(path: str, file: BinaryIO) -> bool:
    return _strip_packing(path).endswith(".warc") or open_unpacked(file, path).read(5) == _WARC_SIGNATURE


def _is_named_as_page(name: str) -> bool:
    return _strip_packing(name).endswith(PAGE_EXTENSIONS)


def _strip_packing(name: str) -> str:
    """Return a name in lower case, without the extension of its compression."""
    stem, extension = os.path.splitext(name.lower())
    return stem if extension in _PACKED_EXTENSIONS else stem + extension


def _warn(message: str) -> None:
    warnings.warn(message, EcrfWarning, stacklevel=3)
