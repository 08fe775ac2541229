"""Gives an object's imported entries back in their own format, changed only where its record differs from theirs.

Here a record is a flat dict of its values, in which those under `custom` have keys such as "custom.file".
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ecrf.datatypes import Record
from ecrf.formats.items import (
    ACCESSIONS,
    ADDRESSES,
    DATABASES,
    FILES,
    LEADING_KEYS,
    MORE_URLS,
    OTHER_KEYS,
    lists_links,
    split_items,
    unmark_cut_lists,
)
from ecrf.object_types import Mention, Object, Original
from ecrf.text.patterns import lazy

Values = dict[str, Any]

UNWRITTEN_KEYS = ("id", "type", "citation-number", "citation-key")  # no fields of a BibTeX or RIS entry
# The tags under which database format 1 kept these values.
_OLD_RIS_NAMES = {"L1": FILES, "AD": ADDRESSES, "AN": ACCESSIONS, "DB": DATABASES, "UR": MORE_URLS}
_EXTENSION = lazy(r"(?i)\.(bib|bibtex|ris)(?:\.(?:gz|xz|bz2))?$")
_URL_KEYS = ("URL", f"custom.{MORE_URLS}")
# Keys that a reader may find inside the values of these others.
_FOUND_IN = {"DOI": ("URL",), "custom.arxiv": ("container-title", "volume", "URL", "note")}


class Part(NamedTuple):
    """One field of an entry that is being written."""

    key: str  # of the value that it holds; "" for none
    name: str
    value: Any


class Dialect(NamedTuple):
    """What revising needs to know of a format."""

    format: str
    list_parts: Callable[[Original], list[Part]]
    decode: Callable[[Part], str]  # to the plain text that a record has for it


class Revision(NamedTuple):
    """An object as an entry of one format."""

    base: Mention | None  # the entry that it starts from, if the object has one in that format
    parts: list[Part]
    is_retyped: bool  # whether the base's type no longer holds
    changed: frozenset[str]  # the keys whose values differ from the base's


def list_values(record: Record) -> Values:
    """Flatten a record, with the usual fields first. A cut list of names ends in `OTHERS`."""
    record = unmark_cut_lists(record)
    values = {key: record[key] for key in LEADING_KEYS if key in record} | record
    custom = values.pop("custom", None) or {}
    return values | {f"custom.{key}": value for key, value in custom.items()}


def list_object_values(stored: Object) -> Values:
    """Flatten an object's record, but for its other keys. RIS tags that format 1 stored get today's names."""
    values = list_values(stored.record)
    values.pop(f"custom.{OTHER_KEYS}", None)
    if any(not mention.original and format_of_mention(mention) == "ris" for mention in stored.mentions):
        for tag, name in _OLD_RIS_NAMES.items():
            if old := values.pop(f"custom.{tag}", None):
                texts = [*filter(None, [values.get(f"custom.{name}")]), old]
                values[f"custom.{name}"] = "; ".join(dict.fromkeys(map(str, texts)))
    return values


def format_of_mention(mention: Mention) -> str:
    """Name the format that a mention was imported from. Without an original, only BibTeX and RIS are known."""
    if mention.original:
        return mention.original.format
    extension = None if mention.parsed else _EXTENSION.search(mention.source or "")
    return "" if not extension else "ris" if extension[1].lower() == "ris" else "bibtex"


def may_be_joined(key: str) -> bool:
    """Whether a key's value may be those of several entries, joined by "; "."""
    return key in ("keyword", "note", "annote") or key.startswith("custom.")


def revise(
    stored: Object, values: Values, dialect: Dialect, generate: Callable[[str, Any], Iterable[Part]]
) -> Revision:
    """Choose the fields that hold `values`: the base entry's, else another entry's, else those from `generate`."""
    entries = [
        _Entry(mention, list_values(mention.record), dialect.list_parts(mention.original))
        for mention in stored.mentions
        if mention.original and mention.original.format == dialect.format
    ]
    if not entries:
        parts = [part for key, value in values.items() for part in generate(key, value)]
        return Revision(None, parts, True, frozenset(values))
    entries.sort(key=lambda entry: entry.values.get("type") != values.get("type"))
    base = entries[0]
    changed = {key for key in (*values, *base.values) if values.get(key) != base.values.get(key)}
    changed.discard(f"custom.{OTHER_KEYS}")
    # An entry that repeats a value may have a field for a key that its record lacks.
    changed |= {part.key for part in base.parts if part.key in stored.edits and part.key not in values}
    held = {part.key for part in base.parts}
    changed |= {key for key, hosts in _FOUND_IN.items() if key not in held and not changed.isdisjoint(hosts)}
    if not changed.isdisjoint(_URL_KEYS) and any(map(_holds_urls, base.parts)):
        changed.update(_URL_KEYS)
    new_parts = {
        key: _choose_parts(key, value, entries, dialect, generate, is_edited=key in stored.edits)
        for key, value in values.items()
        if key in changed
    }
    parts = []
    for part in base.parts:
        parts += new_parts.pop(part.key, []) if part.key in changed else [part]
    parts += [part for more in new_parts.values() for part in more]
    return Revision(base.mention, parts, "type" in changed, frozenset(changed))


class _Entry(NamedTuple):
    mention: Mention
    values: Values
    parts: list[Part]


def _holds_urls(part: Part) -> bool:
    """Whether one field gave both the URL and further ones."""
    return part.key == "URL" and lists_links(str(part.value))


def _choose_parts(
    key: str,
    value: Any,
    entries: list[_Entry],
    dialect: Dialect,
    generate: Callable[[str, Any], Iterable[Part]],
    *,
    is_edited: bool,
) -> list[Part]:
    """Return the fields for a value that differs from the base entry's."""
    if may_be_joined(key) and isinstance(value, str) and not is_edited:
        parts, missing = _unite_parts(key, value, entries, dialect)
        return [*parts, *generate(key, missing)] if missing else parts
    for entry in entries:
        if entry.values.get(key) == value and (parts := [part for part in entry.parts if part.key == key]):
            return list(generate(key, value)) if any(map(_holds_urls, parts)) else parts
    return list(generate(key, value))


def _unite_parts(key: str, text: str, entries: list[_Entry], dialect: Dialect) -> tuple[list[Part], str]:
    """Return the entries' fields that hold the items of a united value, and the items that none of them holds."""
    fold = str.casefold if key == "keyword" else str
    wanted = {fold(item): item for item in split_items(key, text)}
    chosen: list[tuple[Part, set[str]]] = []
    held: set[str] = set()
    for entry in entries:
        for part in entry.parts:
            if part.key == key:
                decoded = fold(dialect.decode(part))
                items = {decoded} if decoded in wanted else set(split_items(key, decoded))
                if items <= wanted.keys() and (entry is entries[0] or not items <= held):
                    if entry is not entries[0] and not held.isdisjoint(items):  # It may include earlier fields.
                        chosen = [(other, theirs) for other, theirs in chosen if not theirs <= items]
                    chosen.append((part, items))
                    held |= items
    return [part for part, _ in chosen], "; ".join(item for name, item in wanted.items() if name not in held)
