"""Tells which stored source a path means, so that two spellings of one file's path are one source.

A source is named by the path that was first given for it. The table `sources` also keeps the file's real path, and its
path from the database's folder, which stays the same when the two are moved or copied together. A paper that has
moved by itself is known by its content.

An upload has no path. Its name holds a hash of its content, by which alone it is known, and is never sought on disk.
"""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, count

from ecrf.database.documents import UPLOAD_SCHEME, find_moved, locate_file
from ecrf.database.mentions import from_json, to_json
from ecrf.database.tables import encode_file_name, read_version

_UPLOAD = UPLOAD_SCHEME + r"[0-9a-f]{16}/"


def make_upload_name(digest: bytes, file_name: str) -> str:
    """Return the source's name for an uploaded file. It ends as the file's name does, which may tell the format."""
    return f"{UPLOAD_SCHEME}{digest[:8].hex()}/{file_name}"


def find_upload_prefix(name: str) -> str:
    """Return the start of a source's name that identifies an upload's content, or "" if it is no upload."""
    return match[0] if (match := re.match(_UPLOAD, name)) else ""


def strip_upload_prefixes(text: str) -> str:
    """Call each upload in a text, such as a message or a source's name, by its file's name alone."""
    return re.sub(_UPLOAD, "", text)


def find_sources(connection: sqlite3.Connection, folder: str, given: str, *, is_page: bool = False) -> list[str]:
    """List the names under which a file's mentions are stored. Format 1 may have several for one file.

    `folder` is that of the database. A path that leads to no file may also be a source's name. A crawl may have
    thousands of files called index.html, so a page is not compared with all its namesakes, which would find hard links.
    """
    if find_upload_prefix(given):
        return [given]
    real = os.path.realpath(given)
    relative = _make_relative(real, folder)
    if read_version(connection) == 1:
        rows = connection.execute("SELECT DISTINCT source, 'null', 'null' FROM mentions WHERE source != 'null'")
    elif is_page:
        query = "SELECT name, path, relative FROM sources WHERE name = ? OR path = ? OR relative = ?"
        rows = connection.execute(query, (to_json(given), to_json(real), to_json(relative)))
    else:
        query = "SELECT name, path, relative FROM sources WHERE file_name IN (?, ?) OR path = ?"
        rows = connection.execute(query, (encode_file_name(given), encode_file_name(real), to_json(real)))
    seen_here, moved, namesakes = [], [], []
    for name, path, stored_relative in (map(from_json, row) for row in rows):
        if path and (stored_relative == relative or _is_same_file(path, real)):
            seen_here.append(name)
        elif not (path and os.path.exists(path)):
            if any(_is_same_file(os.path.join(start, name), real) for start in ("", folder)):
                moved.append(name)
        elif name == given and not os.path.exists(given):
            namesakes.append(name)
    if not (found := [*seen_here, *moved] or namesakes) and not os.path.isfile(given) and is_used(connection, given):
        return [given]  # such as "-", for standard input
    return found if found or read_version(connection) == 1 else find_moved(connection, folder, real)


def find_sources_below(connection: sqlite3.Connection, folder: str, given: str) -> list[str]:
    """List the names of the files at any depth in a folder, or of the pages below an address such as a shop's.

    An empty path or the root has none, since either is likelier to come of a slip in a script than to mean everything.
    """
    if "://" in given:
        start = given.rstrip("/") + "/"
        names = (from_json(name) for (name,) in connection.execute("SELECT DISTINCT source FROM mentions"))
        return [name for name in names if name and name.startswith(start) and "://" in start[:-1]]
    real = os.path.realpath(given)
    if not given or real == os.path.dirname(real) or read_version(connection) == 1:
        return []
    start = os.path.join(real, "")
    rows = (map(from_json, row) for row in connection.execute("SELECT name, path, relative FROM sources"))
    return [
        name
        for name, path, relative in rows
        if path and (locate_file(folder, path, relative) or path).startswith(start)
    ]


def register_source(
    connection: sqlite3.Connection, folder: str, given: str, *, is_page: bool = False, is_stream: bool = False
) -> list[str]:
    """Return a file's names as `find_sources` does, and note where the file is. New mentions take the first name.

    A new source is named as it was given, unless another file has that name. What is no file has only its name.
    """
    if prefix := find_upload_prefix(given):
        if known := find_upload(connection, given):
            return [known]
        connection.execute("REPLACE INTO sources VALUES (?, ?, 'null', 'null')", (to_json(given), to_json(prefix)))
        return [given]
    if is_stream or given == "-" or not os.path.isfile(given):
        return [given]
    real = os.path.realpath(given)
    if not (names := find_sources(connection, folder, given, is_page=is_page)):
        # A paper that has moved away keeps even its full path as its name.
        choices = chain((given, real), (f"{real} ({number})" for number in count(2)))
        query = "SELECT 1 FROM sources WHERE name = ?"
        names = [next(name for name in choices if not connection.execute(query, (to_json(name),)).fetchone())]
    place = encode_file_name(real), to_json(real), to_json(_make_relative(real, folder))
    connection.executemany("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?)", [(to_json(n), *place) for n in names])
    return names


def find_upload(connection: sqlite3.Connection, name: str) -> str | None:
    """Return the name under which an upload's content is stored, if it is. `file_name` holds the prefix, to find it."""
    query, prefix = "SELECT name FROM sources WHERE file_name = ?", to_json(find_upload_prefix(name))
    row = connection.execute(query, (prefix,)).fetchone() if read_version(connection) > 1 else None
    return from_json(row[0]) if row else None


def list_mentions(
    connection: sqlite3.Connection, names: Iterable[str | None], *, imported_only: bool = False
) -> list[int]:
    """Return the ids of the mentions from these sources."""
    query = f"SELECT id FROM mentions WHERE source = ?{' AND NOT parsed' if imported_only else ''}"
    return [id_ for name in names for (id_,) in connection.execute(query, (to_json(name),))]


def forget_unused_sources(connection: sqlite3.Connection) -> None:
    """Delete the places of the sources that have no mentions."""
    connection.execute("DELETE FROM sources WHERE NOT EXISTS (SELECT 1 FROM mentions WHERE source = name)")
    connection.execute("DELETE FROM documents WHERE digest NOT IN (SELECT digest FROM digests)")


def is_used(connection: sqlite3.Connection, name: str) -> bool:
    """Return whether a source has mentions."""
    return connection.execute("SELECT 1 FROM mentions WHERE source = ?", (to_json(name),)).fetchone() is not None


def _make_relative(real: str, folder: str) -> str:
    with suppress(ValueError):  # On Windows, no relative path leads to another drive.
        return os.path.relpath(real, folder).replace(os.sep, "/")
    return real


def _is_same_file(path: str, real: str) -> bool:
    """Return whether a path leads to the file at `real`, or would if that still existed."""
    with suppress(OSError):
        return os.path.samefile(path, real)
    return os.path.realpath(path) == real
