"""Keeps track of the saved files that are themselves objects, as a PDF is the paper that its header describes.

A file's path is no part of any stored record. It is looked up whenever the object is read, so it follows the file's
source when that moves or is removed, and has no bearing on matching.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b
from urllib.parse import unquote

from ecrf.database.mentions import from_json, to_json
from ecrf.database.objects import StoredMention
from ecrf.database.tables import read_version
from ecrf.formats.items import FILES, as_text, split_paths
from ecrf.formats.readers.values import clean_text

UPLOAD_SCHEME = "upload:"  # starts the name of a source that was sent, and never was a file here
_SAMPLED_BYTES = 1 << 16  # at each end of a file, so that a long one costs no more than a short one

_DOCUMENTS = """SELECT mention, path, relative FROM documents CROSS JOIN digests USING (digest)
    CROSS JOIN sources ON name = source WHERE source IN (SELECT value FROM json_each(?))"""
# Format 1 did not mark headers, but of all the mentions from a PDF only those link to authors or references.
_OLD_DOCUMENTS = """SELECT min(id), source FROM mentions WHERE source IN (SELECT value FROM json_each(?)) AND parsed
    AND EXISTS (SELECT 1 FROM links WHERE mention = id AND type != 'version')
    GROUP BY source HAVING count(DISTINCT object) = 1"""


def take_fingerprint(path: str) -> bytes | None:
    """Hash a file's size and its two ends, by which it is known after a move. Return None if it cannot be read."""
    with suppress(OSError), open(path, "rb") as file:
        start, size = file.read(_SAMPLED_BYTES), file.seek(0, os.SEEK_END)
        file.seek(max(size - _SAMPLED_BYTES, 0))
        return blake2b(b"%d %b%b" % (size, start, file.read(_SAMPLED_BYTES)), digest_size=16).digest()
    return None


def locate_file(folder: str, path: str, relative: str) -> str | None:
    """Return where a source's file now is: at its path from the database's folder, or else at its full path."""
    return next(filter(os.path.isfile, (os.path.normpath(os.path.join(folder, relative)), path)), None)


def find_moved(connection: sqlite3.Connection, folder: str, real: str) -> list[str]:
    """Return the source, if any, of a document that had this file's content and is no longer where it was."""
    if not (os.path.isfile(real) and connection.execute("SELECT 1 FROM documents").fetchone()):
        return []
    query = """SELECT name, path, relative FROM documents CROSS JOIN sources ON name = source WHERE fingerprint = ?
        ORDER BY name"""
    rows = (map(from_json, row) for row in connection.execute(query, (take_fingerprint(real),)))
    return [name for name, path, relative in rows if not locate_file(folder, path, relative)][:1]


def register_document(connection: sqlite3.Connection, source: str | None, digest: bytes) -> bool:
    """Note that the block with this digest describes its source's file, in place of any that did before.

    Return whether the source is a file, and not standard input or a stream.
    """
    if fingerprint := _fingerprint_source(connection, source):
        connection.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?)", (to_json(source), digest, fingerprint))
    return fingerprint is not None


def find_document(connection: sqlite3.Connection, source: str | None) -> int | None:
    """Return the id of the mention that describes a source's file, unless the file has changed since."""
    query = "SELECT mention, fingerprint FROM documents CROSS JOIN digests USING (digest) WHERE source = ?"
    row = connection.execute(query, (to_json(source),)).fetchone()
    return row[0] if row and row[1] == _fingerprint_source(connection, source) else None


def _fingerprint_source(connection: sqlite3.Connection, source: str | None) -> bytes | None:
    path = _read_path(connection, source)
    return take_fingerprint(path) if path and os.path.isfile(path) else None


def _read_path(connection: sqlite3.Connection, source: str | None) -> str | None:
    """Return the full path at which a source's file was last seen, if that is known."""
    if read_version(connection) == 1:
        return None
    row = connection.execute("SELECT path FROM sources WHERE name = ?", (to_json(source),)).fetchone()
    return from_json(row[0]) if row else None


def read_paths(connection: sqlite3.Connection, folder: str, mentions: Iterable[StoredMention]) -> dict[int, str]:
    """Map the id of each mention that describes a file to that file's full path, or else to its last known one.

    `folder` is that of the database.
    """
    sources = {each.mention.source for each in mentions if each.mention.parsed and each.mention.source}
    paths = {}
    if sources and read_version(connection) > 1:
        for id_, *place in connection.execute(_DOCUMENTS, (_encode_sources(sources),)):
            path, relative = map(from_json, place)
            paths[id_] = locate_file(folder, path, relative) or path
    # Format 1 kept only the path as it was given. That is trusted if it leads from the database to a file.
    old = [name for name in sources if name.lower().endswith(".pdf") and not _read_path(connection, name)]
    if found := [
        name for name in old if not name.startswith(UPLOAD_SCHEME) and os.path.isfile(os.path.join(folder, name))
    ]:
        rows = connection.execute(_OLD_DOCUMENTS, (_encode_sources(found),))
        paths |= {id_: os.path.realpath(os.path.join(folder, from_json(name))) for id_, name in rows}
    return paths


def _encode_sources(names: Iterable[str]) -> str:
    return to_json(list(map(to_json, names)))


def unite_files(
    connection: sqlite3.Connection, folder: str, listed: str, mentions: Sequence[StoredMention], paths: Collection[str]
) -> str:
    """Add an object's saved files to those that its imported entries have `listed`, each file once.

    A saved file that is gone is left out if another copy is still there.
    """
    saved = list(dict.fromkeys(list(filter(os.path.isfile, paths)) or paths))
    if not listed:
        return "; ".join(saved)
    libraries = {each.mention.source for each in mentions if not each.mention.parsed and each.mention.source}
    uploaded = _list_uploaded_links(mentions)
    places = [place for name in libraries for place in (_read_path(connection, name), os.path.join(folder, name))]
    starts = {folder, os.sep, *(os.path.dirname(place) for place in places if place)}  # Mendeley omits the first slash.
    links = []
    for link in split_paths(listed):
        local = unquote(link.removeprefix("file://").removeprefix("localhost")).replace("\0", "")
        resolve = os.path.normpath if link in uploaded else os.path.realpath  # An upload may not probe the disk.
        targets = {resolve(os.path.join(start, each)) for start in starts for each in (link, local)}
        if not targets.isdisjoint(saved):
            saved = [path for path in saved if path not in targets]
        elif not set(map(_blur, targets)).isdisjoint(map(_blur, paths)):
            continue  # It meant a saved file, whose own path takes its place.
        links.append(link)
    return "; ".join([*links, *saved])


def _list_uploaded_links(mentions: Iterable[StoredMention]) -> set[str]:
    uploaded = (each.mention for each in mentions if (each.mention.source or "").startswith(UPLOAD_SCHEME))
    return {link for mention in uploaded for link in split_paths(as_text(mention.record.get("custom", {}).get(FILES)))}


def _blur(path: str) -> str:
    """Remove what a path may lose in being imported: its braces, repeated spaces and the form of its accents."""
    return os.path.normcase(clean_text(path.replace("{", "").replace("}", "")))
