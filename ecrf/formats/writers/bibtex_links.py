"""Keeps the links between BibTeX entries right in an export: crossref, xdata and sets, beside the preambles.

A link is kept only where it still gives the fields that the entry inherited. Elsewhere the entry gets them itself.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ecrf.formats.readers.bibtex_fields import PARENT_FIELDS, Fields, inherit_fields, split_keys
from ecrf.formats.readers.bibtex_syntax import RawEntry, Value, format_entry, parse_section, to_value
from ecrf.formats.writers.bibtex_fields import mend_fields
from ecrf.formats.writers.keys import Export
from ecrf.object_types import Object, Original
from ecrf.text.patterns import lazy

_NEW_COMMAND = lazy(r"\\(new|provide)command(\*?\s*+\{?\s*+(\\[A-Za-z]++))")


class Draft(NamedTuple):
    """An entry that waits for its key."""

    type: str
    fields: Fields  # with those that it inherits
    source: str | None = None
    original: Original | None = None  # None if it can no longer inherit: its type or an inherited value has changed
    ancestors: tuple[str, ...] = ()  # the keys, in lower case, of the entries that it inherited from
    is_unchanged: bool = False


def split_ancestors(original: Original) -> tuple[Fields, list[tuple[str, str, Fields]]]:
    """Return an entry's own fields, and (type, key, inherited fields) for each of its ancestors."""
    own: Fields = []
    ancestors: list[tuple[str, str, Fields]] = []
    for name, value in original.fields:
        if name.startswith("@"):
            ancestors.append((name[1:], value, []))
        else:
            (ancestors[-1][2] if ancestors else own).append((name, value))
    return own, ancestors


class Links:
    """What the objects of an export declare, and which object each imported key now names."""

    def __init__(self) -> None:
        self._count = 0
        self.children: list[int] = []  # the indexes of the objects that have a crossref
        self._indexes: dict[tuple[str | None, str], int] = {}  # by source and key; by key alone under the source ""
        self._declarations: dict[str, str | None] = {}  # each one's first source
        self._last_declarations: tuple[str, ...] = ()
        self._xdata: dict[str, Fields] = {}

    def add(self, stored: Object, draft: Draft) -> None:
        """Note the keys and declarations of the export's next object."""
        for mention in stored.mentions:
            if (original := mention.original) and original.format == "bibtex":
                for source in (mention.source, ""):
                    self._indexes.setdefault((source, original.key.lower()), self._count)
                if original.declarations is not self._last_declarations:
                    self._last_declarations = original.declarations
                    for text in original.declarations:
                        self._declarations.setdefault(text, mention.source)
        if any(name == "crossref" for name, _ in draft.fields):
            self.children.append(self._count)
        self._count += 1

    def format_declarations(self, export: Export[Draft]) -> Iterator[str]:
        """Write each declaration that is valid in this export, once. Call this before `resolve`."""
        commands: set[str] = set()
        for text, source in self._declarations.items():
            raw = next(parse_section(text, 1), None)
            if not isinstance(raw, RawEntry):
                continue
            fields = [(name, to_value(pieces)) for name, pieces in raw.fields]
            if raw.type == "preamble":
                yield _define_once(text, commands)
            elif raw.type == "set":
                members = [self._find(source, key) for key in split_keys(dict(fields).get("entryset", ""))]
                if None not in members:
                    fields = self._rename(mend_fields(fields), source, export)
                    yield format_entry(raw.type, export.used.take(raw.key), fields)
            elif raw.key not in export.used:
                yield format_entry(raw.type, export.used.take(raw.key), mend_fields(fields))
                self._xdata[raw.key.lower()] = fields

    def resolve(self, draft: Draft, export: Export[Draft]) -> tuple[Fields, list[int]]:
        """Return the fields to write for an entry, and the indexes of the objects that it names as its crossref."""
        fields = draft.fields
        if not any(name in PARENT_FIELDS for name, _ in fields):
            return fields, []
        if draft.original and self._inherits_as_before(draft.original, draft.source, export):
            inherited = {name for _, _, given in split_ancestors(draft.original)[1] for name, _ in given}
            fields = [(name, value) for name, value in fields if name not in inherited]
        else:
            fields = list(_drop_links(fields, draft.ancestors))
        parents = (self._find(draft.source, key) for key in split_keys(dict(fields).get("crossref", "")))
        return self._rename(fields, draft.source, export), [index for index in parents if index is not None]

    def _find(self, source: str | None, key: str) -> int | None:
        return self._indexes.get((source, key.lower()), self._indexes.get(("", key.lower())))

    def _inherits_as_before(self, child: Original, source: str | None, export: Export[Draft]) -> bool:
        """Whether all of an entry's ancestors are in the export as they were, and give it the same fields."""
        fields, ancestors = split_ancestors(child)
        for parent_type, key, inherited in ancestors:
            parent_fields = self._xdata.get(key.lower())
            if parent_type != "xdata":
                index = self._find(source, key)
                parent = None if index is None else export[index]
                is_same = parent and parent.is_unchanged and parent.type == parent_type
                parent_fields = split_ancestors(parent.original)[0] if is_same and parent and parent.original else None
            if parent_fields is None or inherit_fields(child.type, fields, parent_type, parent_fields) != inherited:
                return False
            fields += inherited
        return True

    def _rename(self, fields: Fields, source: str | None, export: Export[Draft]) -> Fields:
        """Return the fields with the keys that the entries which they name have in the export."""
        renamed: Fields = []
        for name, value in fields:
            if name in ("crossref", "entryset"):
                old = split_keys(value)
                new = [key if (index := self._find(source, key)) is None else export.keys[index].key for key in old]
                value = value if new == old else ",".join(dict.fromkeys(new))
            renamed.append((name, value))
        return renamed


def _drop_links(fields: Fields, ancestors: Iterable[str]) -> Iterator[tuple[str, Value]]:
    """Yield the fields without the links to `ancestors`. A link to an entry that was never found is the user's."""
    for name, value in fields:
        if name not in PARENT_FIELDS:
            yield name, value
        elif keys := [key for key in split_keys(value) if key.lower() not in ancestors]:
            yield name, ",".join(keys)


def _define_once(preamble: str, commands: set[str]) -> str:
    """Keep a preamble from defining a command that an earlier one has, which LaTeX refuses."""
    text = _NEW_COMMAND.sub(lambda match: rf"\providecommand{match[2]}" if match[3] in commands else match[0], preamble)
    commands.update(match[3] for match in _NEW_COMMAND.finditer(preamble))
    return text
