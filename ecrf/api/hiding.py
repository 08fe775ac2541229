"""Takes the folders out of an object's paths, for whoever may read a database but not the disk that it is on."""

from dataclasses import replace

from ecrf.api.uploads import strip_upload_prefixes
from ecrf.datatypes import Object, Record
from ecrf.formats.items import FILES, list_files


def hide_folders(path: str | None) -> str | None:
    """Return a file's name alone. A page's address stays whole."""
    if path is None or path.startswith(("http://", "https://")):
        return path
    return strip_upload_prefixes(path).replace("\\", "/").rpartition("/")[2]


def hide_paths(stored: Object) -> Object:
    """Return an object whose sources and files go by their names alone."""
    mentions = tuple(replace(each, source=hide_folders(each.source)) for each in stored.mentions)
    return replace(stored, record=_hide_files(stored.record), mentions=mentions)


def _hide_files(record: Record) -> Record:
    if not (isinstance(custom := record.get("custom"), dict) and FILES in custom):
        return record
    return record | {
        "custom": custom | {FILES: "; ".join(hide_folders(path) or "" for path in list_files(custom[FILES]))}
    }
