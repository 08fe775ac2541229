"""Writes any value as the text of an XML element or attribute."""

import re

from ecrf.formats.items import as_text
from ecrf.text.patterns import lazy

_SPECIAL = lazy(r'[&<>"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]')
_FORBIDDEN = lazy(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # even as character references
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def escape(value: object) -> str:
    """Return a value as XML text. A character that XML forbids becomes a space if it is one, and else U+FFFD."""
    text = value if type(value) is str else as_text(value)
    if text.isprintable() and not ("&" in text or "<" in text or ">" in text or '"' in text):
        return text  # as nearly all are, and this test is several times as quick as the pattern
    return _SPECIAL.sub(_escape_character, text)


def _escape_character(match: re.Match[str]) -> str:
    character = match[0]
    if _FORBIDDEN.match(character):
        return " " if character.isspace() else "\ufffd"
    return _ENTITIES.get(character) or f"&#{ord(character)};"


def render_note(name: str, content: str) -> str:
    """Write a note whose type is `name`, which TEI wants as one word. `content` is XML."""
    return f'<note type="{escape("_".join(name.split()) or "_")}">{content}</note>'


def list_items(value: object) -> list[str]:
    """List the texts of a value that may be one text, or a list of them."""
    return list(filter(None, map(as_text, value if isinstance(value, list) else [value])))
