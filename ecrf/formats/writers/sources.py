"""Names the files that mentions and offers came from, with no more of their folders than is useful."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import NamedTuple

from ecrf.formats.items import one_line
from ecrf.object_types import Object

_NAMELESS = {None: "a text", "-": "standard input"}


class SourceCount(NamedTuple):
    """What one file added to a search."""

    source: str  # the path as it was given
    records: int  # that could be read
    only_here: int  # the works that no other file has
    damaged: int  # the entries that could not be read
    failure: str  # why the file, or the rest of it, could not be read; "" if it could


def shorten_paths(paths: Iterable[str | None]) -> dict[str | None, str]:
    """Map each source to the shortest end of its path that no other has, which is mostly its file name."""
    parts = {path: _split_path(path) for path in paths}
    ends = Counter(each[start:] for each in set(parts.values()) for start in range(len(each)))
    return {
        path: "/".join(next((each[start:] for start in reversed(range(len(each))) if ends[each[start:]] == 1), each))
        for path, each in parts.items()
    }


def label_pages(sources: Iterable[str]) -> dict[str, str]:
    """Name each page so that its shop shows: by its path without the folders that all share, or its bare address."""
    labels = {source: one_line(source) for source in sources}
    paths = {source: _split_path(source) for source in labels if "://" not in source}
    levels = zip(*(parts[:-1] for parts in paths.values()), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return {
        source: "/".join(paths[source][shared:]) if source in paths else label.partition("://")[2].removeprefix("www.")
        for source, label in labels.items()
    }


def list_sources(stored: Object, names: Mapping[str | None, str]) -> list[str]:
    """List the names of an object's sources, in order of arrival. One that `names` lacks goes by its file name."""
    paths = dict.fromkeys(mention.source for mention in stored.mentions)
    return list(dict.fromkeys(names.get(path) or _split_path(path)[-1] for path in paths))


def join_sources(stored: Object, names: Mapping[str | None, str] | None) -> str:
    """Join the names of an object's sources. The result is empty if there are no `names`, as none are wanted."""
    return "" if names is None else "; ".join(list_sources(stored, names))


def _split_path(path: str | None) -> tuple[str, ...]:
    # Either slash parts folders, since a database may have been filled on another system.
    text = one_line(_NAMELESS.get(path, path))
    return tuple(part for part in text.replace("\\", "/").split("/") if part not in ("", ".")) or (text,)
