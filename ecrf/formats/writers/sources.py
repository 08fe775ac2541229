"""Names the files that an object's mentions came from, with no more of their folders than tells them apart."""

from collections import Counter
from collections.abc import Iterable, Mapping

from ecrf.datatypes import Object
from ecrf.formats.items import one_line

_NAMELESS = {None: "a text", "-": "standard input"}


def shorten_paths(paths: Iterable[str | None]) -> dict[str | None, str]:
    """Map each source to the shortest end of its path that no other has, which is mostly its file name."""
    parts = {path: _split_path(path) for path in paths}
    ends = Counter(each[start:] for each in set(parts.values()) for start in range(len(each)))
    return {
        path: "/".join(next((each[start:] for start in reversed(range(len(each))) if ends[each[start:]] == 1), each))
        for path, each in parts.items()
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
