"""The public description of a kind, and its checks."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from ecrf.errors import EcrfError
from ecrf.kinds.custom.patterns import compiled
from ecrf.kinds.registry import KINDS
from ecrf.limits import MAX_KIND_ENTRIES, MAX_PHRASE_CHARACTERS
from ecrf.schemas.registry import SCHEMAS

ROLES = ("key", "important", "other")
MATCHERS = ("text", "title", "name", "identifier", "number", "year")
_TAKEN = (*KINDS, *SCHEMAS)
_NAME = re.compile(r"[^\W\d_][\w-]{0,63}")
_FUNCTION = "<function>"  # what files keep of one


class KindError(EcrfError):
    """`keys` lead to the entry at fault, so that a file's reader can name its line."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


@dataclass(frozen=True, kw_only=True)
class Kind:
    """A kind of object of your own, to give to `ecrf.train`. A TOML file has the same entries, but for functions.

    `attributes` maps each name to its "role" (key, important or other) and "matcher": a type (text, title, name,
    identifier, number or year) or a function that says whether two strings are the same value.
    `words` (lists of words or phrases), `patterns` (regular expressions) and `templates` (functions of one word) are
    named hints, whose worth the model learns. An object is one of a text's `blocks`, or an element of a page that the
    CSS `selector` matches; without a selector, it is the whole page.
    """

    name: str
    attributes: Mapping[str, Mapping[str, str | Callable[[str, str], object]]]
    words: Mapping[str, Iterable[str]] = field(default_factory=dict, repr=False)
    patterns: Mapping[str, str] = field(default_factory=dict)
    templates: Mapping[str, Callable[[str], object]] = field(default_factory=dict)
    blocks: Literal["lines", "paragraphs"] = "lines"
    selector: str | None = None

    def __post_init__(self) -> None:
        if _name(self.name, "name").lower() in _TAKEN:
            raise KindError(f"the name {self.name!r} belongs to a shipped kind; choose another", "name")
        checks = {"attributes": _attribute, "words": _words, "patterns": _pattern, "templates": _template}
        for key, check in checks.items():
            object.__setattr__(self, key, _table(key, getattr(self, key), check))
        if not any(attribute["role"] == "key" for attribute in self.attributes.values()):
            raise KindError('no attribute is a key; give role = "key" to one that names the object', "attributes")
        object.__setattr__(self, "blocks", _choice(self.blocks, ("lines", "paragraphs"), "blocks"))
        if self.selector is not None:
            selectors(self.selector)


def kind_of(entries: Mapping[str, Any]) -> Kind:
    known = [each.name for each in fields(Kind)]
    for key in entries:
        if key not in known:
            raise KindError(f"a kind has no entry {key!r}; use one of {', '.join(known)}", key)
    for key, example in (("name", 'name = "offer" at the top'), ("attributes", "a table [attributes]")):
        if key not in entries:
            raise KindError(f"the entry {key!r} is missing; add {example}")
    return Kind(**entries)


def described(kind: Kind) -> str:
    """As JSON, with a mark in the place of each function."""
    return json.dumps({each.name: getattr(kind, each.name) for each in fields(Kind)}, default=lambda _: _FUNCTION)


def from_description(description: object) -> Kind:
    """Its functions are stand-ins that refuse to run."""

    def unmarked(value: Any) -> Any:
        return _absent if value == _FUNCTION else value

    try:
        entries = json.loads(description)  # type: ignore[arg-type]
        entries["templates"] = {name: unmarked(value) for name, value in entries["templates"].items()}
        for attribute in entries["attributes"].values():
            attribute["matcher"] = unmarked(attribute["matcher"])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise EcrfError("the description of its kind is damaged: restore the file") from None
    return kind_of(entries)


def has_functions(kind: Kind) -> bool:
    return bool(kind.templates) or any(callable(attribute["matcher"]) for attribute in kind.attributes.values())


def selectors(selector: object) -> list[Any]:
    from ecrf.document.html import selectors

    found = selectors.compiled(selector) if isinstance(selector, str) else []
    if not found or any(each.pseudo_element for each in found):
        raise KindError(f'the selector {selector!r:.80} picks no elements; write CSS, as in "li.offer"', "selector")
    return found


def _absent(*values: str) -> object:
    raise EcrfError("this kind compares values by a Python function: add a result of its extractor, or give its Kind")


def _name(name: object, *keys: str) -> str:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise KindError(f"{name!r:.80} is no name; write a letter, then up to 63 letters, digits, _ or -", *keys)
    return name


def _choice(value: object, choices: tuple[str, ...], *keys: str) -> str:
    if not isinstance(value, str) or value.strip().lower() not in choices:
        raise KindError(f"{'.'.join(keys)} is {value!r:.40}; use one of {', '.join(choices)}", *keys)
    return value.strip().lower()


def _table(key: str, table: object, check: Callable[[str, Any], object]) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise KindError(f"{key} is a {type(table).__name__}; give a table of names, as under [{key}]", key)
    if len(table) > MAX_KIND_ENTRIES:
        raise KindError(f"{key} has more than {MAX_KIND_ENTRIES} entries; join or drop some", key)
    seen: set[str] = set()
    for name in table:
        if _name(name, key, str(name)).lower() in seen:
            raise KindError(f"{key} has {name!r} twice, letter case aside; rename one", key, name)
        seen.add(name.lower())
    return {name: check(name, value) for name, value in table.items()}


def _attribute(name: str, given: object) -> dict[str, Any]:
    keys = "attributes", name
    if name in ("selector", "blocks") and isinstance(given, str):
        raise KindError(f"{name} stands among the attributes; move it above [attributes]", *keys)
    if not isinstance(given, Mapping) or not set(given) <= {"role", "matcher"}:
        stray = [str(key) for key in given if key not in ("role", "matcher")] if isinstance(given, Mapping) else []
        remedy = f'write {name} = {{ role = "key", matcher = "text" }}'
        raise KindError(f"the attribute {name!r} takes only a role and a matcher; {remedy}", *keys, *stray[:1])
    matcher = given.get("matcher", "text")
    return {
        "role": _choice(given.get("role", "other"), ROLES, *keys, "role"),
        "matcher": matcher if callable(matcher) else _choice(matcher, MATCHERS, *keys, "matcher"),
    }


def _words(name: str, given: object) -> tuple[str, ...]:
    words = list(given) if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else [None]
    if not all(isinstance(word, str) for word in words):
        raise KindError(
            f'the word list {name!r} is no list of strings; write {name} = ["red", "sky blue"]', "words", name
        )
    if any(len(str(word)) > MAX_PHRASE_CHARACTERS for word in words):
        message = f"the word list {name!r} has an entry of over {MAX_PHRASE_CHARACTERS:,} characters; split it"
        raise KindError(message, "words", name)
    return tuple(sorted(set(map(str, words))))


def _pattern(name: str, given: object) -> object:
    try:
        compiled(name, given)
    except EcrfError as error:
        raise KindError(str(error), "patterns", name) from None
    return given


def _template(name: str, given: object) -> object:
    if not callable(given):
        raise KindError(
            f"the template {name!r} is no function; give one in Python, or use a pattern", "templates", name
        )
    return given
