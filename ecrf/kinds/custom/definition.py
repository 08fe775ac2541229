"""`ecrf.Kind`, the public description of a user's kind, with its checks and the JSON form in which files keep it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from ecrf.errors import EcrfError, InputError, LimitError
from ecrf.extraction.additions import LABEL_NAME
from ecrf.kinds.custom.patterns import compile_pattern
from ecrf.kinds.registry import KINDS
from ecrf.limits import MAX_KIND_ENTRIES, MAX_PHRASE_CHARACTERS
from ecrf.schemas.registry import SCHEMAS

ROLES = ("key", "important", "other")
MATCHERS = ("text", "title", "name", "identifier", "number", "year")
# Users could call a kind "product" before one was shipped, and their files must still open.
_RESERVED_NAMES = {*KINDS, *SCHEMAS} - {"product", "products"}
_FUNCTION_MARK = "<function>"  # what a stored description has in the place of a function


class KindFault(EcrfError):
    """A fault in a kind's description. `keys` is the path to the faulty entry, by which its line in a file is found."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


class KindError(KindFault, InputError):
    """An entry that is malformed."""


class KindLimitError(KindFault, LimitError):
    """An entry that is past a limit."""


@dataclass(frozen=True, kw_only=True)
class Kind:
    """A kind of object of your own, to give to `ecrf.train`. A TOML file has the same entries, but for functions.

    `attributes` maps each name to its "role" (key, important or other) and "matcher": a type (text, title, name,
    identifier, number or year) or a function that says whether two strings are the same value.
    `words` (lists of words or phrases), `patterns` (regular expressions) and `templates` (functions of one word) are
    named hints, whose worth the model learns. An object is one of a text's `blocks`, or an element of a page that the
    CSS `selector` matches; without a selector, it is the whole page.

    The default role is "other" and the default matcher "text". At least one attribute must be a key. `blocks` is
    "lines" or "paragraphs". Where selected elements nest, text belongs to the innermost. A model's functions must not
    change after training.
    """

    name: str
    attributes: Mapping[str, Mapping[str, str | Callable[[str, str], object]]]
    words: Mapping[str, Iterable[str]] = field(default_factory=dict, repr=False)
    patterns: Mapping[str, str] = field(default_factory=dict)
    templates: Mapping[str, Callable[[str], object]] = field(default_factory=dict)
    blocks: Literal["lines", "paragraphs"] = "lines"
    selector: str | None = None

    def __post_init__(self) -> None:
        if _check_name(self.name, "name").lower() in _RESERVED_NAMES:
            raise KindError(f"the name {self.name!r} belongs to a shipped kind; choose another", "name")
        checks = {
            "attributes": _check_attribute,
            "words": _check_words,
            "patterns": _check_pattern,
            "templates": _check_template,
        }
        for key, check in checks.items():
            object.__setattr__(self, key, _check_table(key, getattr(self, key), check))
        if not any(attribute["role"] == "key" for attribute in self.attributes.values()):
            raise KindError('no attribute is a key; give role = "key" to one that names the object', "attributes")
        object.__setattr__(self, "blocks", _check_choice(self.blocks, ("lines", "paragraphs"), "blocks"))
        if self.selector is not None:
            compile_kind_selector(self.selector)


def build_kind(entries: Mapping[str, Any]) -> Kind:
    """Build a `Kind` from the entries of a TOML or JSON description, refusing unknown or missing ones."""
    known = [entry.name for entry in fields(Kind)]
    for key in entries:
        if key not in known:
            raise KindError(f"a kind has no entry {key!r}; use one of {', '.join(known)}", key)
    for key, example in (("name", 'name = "offer" at the top'), ("attributes", "a table [attributes]")):
        if key not in entries:
            raise KindError(f"the entry {key!r} is missing; add {example}")
    return Kind(**entries)


def dump_description(kind: Kind) -> str:
    """Return a kind as the JSON that models and databases keep. Each function is replaced by a mark."""
    return json.dumps(
        {entry.name: getattr(kind, entry.name) for entry in fields(Kind)}, default=lambda _: _FUNCTION_MARK
    )


def load_description(description: object) -> Kind:
    """Rebuild a kind from its stored JSON. Each function becomes a stand-in that raises an error when it is called."""

    def restore_function(value: Any) -> Any:
        return _refuse_call if value == _FUNCTION_MARK else value

    try:
        entries = json.loads(description)  # type: ignore[arg-type]
        entries["templates"] = {name: restore_function(value) for name, value in entries["templates"].items()}
        for attribute in entries["attributes"].values():
            attribute["matcher"] = restore_function(attribute["matcher"])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError("the description of its kind is damaged: restore the file") from None
    return build_kind(entries)


def has_functions(kind: Kind) -> bool:
    return bool(kind.templates) or any(callable(attribute["matcher"]) for attribute in kind.attributes.values())


def compile_kind_selector(selector: object) -> list[Any]:
    """Compile a kind's CSS selector into one test for each of its comma-separated parts."""
    from ecrf.document.html import selectors

    parts = selectors.compile_selectors(selector) if isinstance(selector, str) else []
    if not parts or any(part.pseudo_element for part in parts):
        raise KindError(f'the selector {selector!r:.80} picks no elements; write CSS, as in "li.offer"', "selector")
    return parts


def _refuse_call(*values: str) -> object:
    raise InputError("this kind compares values by a Python function: add a result of its extractor, or give its Kind")


def _check_name(name: object, *keys: str) -> str:
    if not isinstance(name, str) or not LABEL_NAME.fullmatch(name):
        raise KindError(f"{name!r:.80} is no name; write a letter, then up to 63 letters, digits, _ or -", *keys)
    return name


def _check_choice(value: object, choices: tuple[str, ...], *keys: str) -> str:
    """Return the value in lower case, if it is one of the choices."""
    if not isinstance(value, str) or value.strip().lower() not in choices:
        raise KindError(f"{'.'.join(keys)} is {value!r:.40}; use one of {', '.join(choices)}", *keys)
    return value.strip().lower()


def _check_table(key: str, table: object, check: Callable[[str, Any], object]) -> dict[str, Any]:
    """Check the names in one of a kind's tables, and return it with each value as `check` returns it."""
    if not isinstance(table, Mapping):
        raise KindError(f"{key} is a {type(table).__name__}; give a table of names, as under [{key}]", key)
    if len(table) > MAX_KIND_ENTRIES:
        raise KindLimitError(f"{key} has more than {MAX_KIND_ENTRIES} entries; join or drop some", key)
    seen: set[str] = set()
    for name in table:
        if _check_name(name, key, str(name)).lower() in seen:
            raise KindError(f"{key} has {name!r} twice, letter case aside; rename one", key, name)
        seen.add(name.lower())
    return {name: check(name, value) for name, value in table.items()}


def _check_attribute(name: str, value: object) -> dict[str, Any]:
    """Return an attribute's role and matcher, with the defaults filled in."""
    keys = "attributes", name
    if name in ("selector", "blocks") and isinstance(value, str):
        raise KindError(f"{name} stands among the attributes; move it above [attributes]", *keys)
    if not isinstance(value, Mapping) or not set(value) <= {"role", "matcher"}:
        unknown_keys = (
            [str(key) for key in value if key not in ("role", "matcher")] if isinstance(value, Mapping) else []
        )
        remedy = f'write {name} = {{ role = "key", matcher = "text" }}'
        raise KindError(f"the attribute {name!r} takes only a role and a matcher; {remedy}", *keys, *unknown_keys[:1])
    matcher = value.get("matcher", "text")
    return {
        "role": _check_choice(value.get("role", "other"), ROLES, *keys, "role"),
        "matcher": matcher if callable(matcher) else _check_choice(matcher, MATCHERS, *keys, "matcher"),
    }


def _check_words(name: str, value: object) -> tuple[str, ...]:
    """Return a word list sorted and without repeats, so that equal lists compare equal."""
    words = list(value) if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [None]
    if not all(isinstance(word, str) for word in words):
        raise KindError(
            f'the word list {name!r} is no list of strings; write {name} = ["red", "sky blue"]', "words", name
        )
    if any(len(str(word)) > MAX_PHRASE_CHARACTERS for word in words):
        message = f"the word list {name!r} has an entry of over {MAX_PHRASE_CHARACTERS:,} characters; split it"
        raise KindLimitError(message, "words", name)
    return tuple(sorted(set(map(str, words))))


def _check_pattern(name: str, value: object) -> object:
    try:
        compile_pattern(name, value)
    except EcrfError as error:
        error_type = KindLimitError if isinstance(error, LimitError) else KindError
        raise error_type(str(error), "patterns", name) from None
    return value


def _check_template(name: str, value: object) -> object:
    if not callable(value):
        raise KindError(
            f"the template {name!r} is no function; give one in Python, or use a pattern", "templates", name
        )
    return value
