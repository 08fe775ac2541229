"""Finds the markup of an object's values in the entries that it was imported from."""

from collections.abc import Iterator
from itertools import islice

from ecrf.formats.readers.bibtex_fields import join_value, keys_of_fields
from ecrf.formats.readers.latex import decode_to_rich_text
from ecrf.formats.readers.markup import decode_text, simplify_markup, strip_markup
from ecrf.formats.readers.values import clean_text, unescape_html
from ecrf.formats.rich_text import TAGS, translate_markup
from ecrf.object_types import Object, Original

_TITLE_KEYS = ("title", "title-short")  # whose case a citation style may change
_RICH_KEYS = (*_TITLE_KEYS, "container-title", "collection-title", "event-title", "original-title", "abstract", "note")
_MAX_MARKED_FIELDS = 100  # that are looked for in one value
_MIN_SECTION_CHARACTERS = 40


def find_rich_values(stored: Object) -> dict[str, str]:
    """Return each value that has markup in some entry as rich text, by key."""
    rich: dict[str, str] = {}
    for mention in stored.mentions:
        if mention.original and (marked := list(islice(_list_marked_fields(mention.original), _MAX_MARKED_FIELDS))):
            for key in _RICH_KEYS:
                text = stored.record.get(key)
                is_open = key not in rich and key not in stored.edits and isinstance(text, str)
                if is_open and (restored := _restore_markup(key, str(text), marked)) != text:
                    rich[key] = restored
    return rich


def _list_marked_fields(original: Original) -> Iterator[tuple[str, str, str]]:
    """Yield (key or "", plain text, rich text) for each field with markup."""
    if original.format != "bibtex":
        for _, value in original.fields:
            for text in value if isinstance(value, list) else [value]:
                if isinstance(text, str) and "/" in text and "</" in (text := clean_text(unescape_html(text))):
                    text = text.removesuffix(".")  # which some readers remove from a title
                    yield "", strip_markup(text), translate_markup(simplify_markup(text), TAGS)
        return
    for (_, value), key in zip(original.fields, keys_of_fields(original), strict=True):
        if key in _RICH_KEYS and any(sign in (latex := join_value(value)) for sign in "{\\$<"):
            latex = clean_text(latex)
            text = clean_text(unescape_html(decode_to_rich_text(latex, keeps_case=key in _TITLE_KEYS)))
            if "</" in text:
                yield key, decode_text(latex), translate_markup(simplify_markup(text), TAGS)


def _restore_markup(key: str, text: str, marked: list[tuple[str, str, str]]) -> str:
    """Replace the fields that a value is made of, such as an abstract's sections, by their rich text."""
    pieces, position = [], 0
    for fed_key, plain, rich in marked:
        # A short text, such as a keyword, may stand in a value by chance.
        is_part = fed_key == key if fed_key else len(plain) >= min(len(text) - 1, _MIN_SECTION_CHARACTERS)
        if is_part and plain and (start := text.find(plain, position)) >= 0:
            pieces += [text[position:start], rich]
            position = start + len(plain)
    return "".join(pieces) + text[position:]
