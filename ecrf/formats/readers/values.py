"""Cleans the text of a library's fields: white space, control characters, HTML and page ranges."""

import re
import unicodedata

from ecrf.document.text import strip_terminal_codes
from ecrf.text._strings import tidy_spaces
from ecrf.text.patterns import lazy

_NOT_TEXT = lazy(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff]")
_REFERENCE = lazy(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_HTML_NOTE = lazy(r"<(?:div|p|h[1-6])[ >]")
_HTML_TAG = lazy(r"</?(?:(div|p|h[1-6]|br|hr|[uo]l|li|blockquote|pre|table|t[rdh])|[a-z]++)(?:[ /][^<>]*+)?>")
_HTML_LINK = lazy(r"""<a (?:[^<>]{0,200}? )?href=["']([^"'<>]++)[^<>]*+>((?:[^<]|<(?!/?a\b))*+)</a>""")
_PAGES_WORD = lazy(r"(?i)^(?:pages?|pp?)(?:\. ?| )(?=\w)")
_DASH = lazy(r" ?[-‐‑‒–—−]+ ?")


def clean_text(text: str) -> str:
    """Return `text` on one line and in NFC, without terminal codes, control characters or lone surrogates."""
    if (tidy := tidy_spaces(text)) is not None:
        return tidy
    return unicodedata.normalize("NFC", " ".join(_NOT_TEXT.sub("", strip_terminal_codes(text)).split()))


def unescape_html(text: str) -> str:
    """Decode HTML's character references. Only those that end in a semicolon count, so "?a=1&copy=2" is unchanged."""
    if "&" not in text:
        return text
    return _REFERENCE.sub(_decode_reference, text.replace("&amp;", "&"))  # web exports often escape twice


def strip_html(note: str) -> str:
    """Return the text of a note that is an HTML document, as Zotero's are. Any other note is unchanged."""
    if not _HTML_NOTE.match(note):
        return note
    note = _HTML_LINK.sub(lambda link: link[2] if link[1] in link[2] else f"{link[2]} ({link[1]})", note)
    return clean_text(_HTML_TAG.sub(lambda tag: " " if tag[1] else "", note))


def _decode_reference(match: re.Match[str]) -> str:
    import html.entities  # Most libraries have no references.

    reference = match[0]
    return html.unescape(reference) if reference[1] == "#" else html.entities.html5.get(reference[1:], reference)


def normalise_pages(text: str) -> str:
    """Turn "pp. 3 -- 9" into "3-9". A lone dash gives the empty string."""
    if text.replace("-", "", 1).isdecimal():
        return text
    text = _DASH.sub("-", _PAGES_WORD.sub("", text)).rstrip(".,")
    return text if text.strip("-") else ""
