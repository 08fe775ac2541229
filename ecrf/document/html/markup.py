"""Parsing a page's bytes into a tree, after repairing the faults that would make lxml lose text."""

import html
import re

from lxml import etree

from ecrf.document.html._tree import TooDeepError, TooManyAttributesError, Tree
from ecrf.document.html.decoding import decode_page
from ecrf.document.html.layout import BLOCK_TAGS
from ecrf.errors import InputError, LimitError
from ecrf.limits import MAX_ATTRIBUTES, MAX_PAGE_DEPTH, MAX_PAGE_TAGS
from ecrf.text.patterns import word_set

_HTTP_HEADER = re.compile(
    r"\s*+(?:HTTP/\d[^\n]*+\n|(?=(?:Date|Server|MIME-Version|Content-[a-z]++|Last-Modified):))"
    r"(?:[\w-]++:[^\n]*+\n)++(?=\s*+<|\r?\n)",
    re.IGNORECASE,
)
_END_OF_PAGE = re.compile(r"</(?=[bhBH])(?i:body|html)\s*+>")
_WEB_ARCHIVE = re.compile(r"(?:[^\r\n]++\r?\n){0,20}?Content-Type:\s*+multipart/related", re.IGNORECASE)
# A start or end tag of an element that, if never closed, swallows the rest of the page; and the text after the tag.
_SWALLOWING_TAG = re.compile(
    r"<(\\?/)?+(?=[tniTNI])((?i:title|noscript|template|textarea|iframe))(?=[\s/>])[^<>]*+>([^<]*+)"
)
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_BINARY_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b")
_SAMPLE_CHARACTERS = 4096
_FEED_BYTES = 1 << 15
_PARSER_OPTIONS = {"encoding": "utf-8", "huge_tree": True, "no_network": True}
_USUAL_DEPTH = 120  # A page that is nested more deeply has left tags open.
_MAX_OPEN_INLINE = 12  # in such a page
# A start or end tag. The first alternatives step over comments and raw text.
_TAG = (
    r"(?is)<!--.*?(?:-->|\Z)|<(script|style|textarea|title|xmp)\b.*?(?:</\1|\Z)"
    r"|<(?P<end>/)?(?P<tag>[a-z][^\s/<>]*+)[^<>]*+>"
)
# The elements that have no content, and those that must keep theirs.
_UNNESTED_TAGS = word_set(
    "area base br col embed img input link meta param source track wbr html head noscript template select svg iframe"
)
# Before 2.14, as in lxml's wheels for Windows, libxml2 reads "&nbsp", "&#150;" and HTML5's names unlike a browser.
_KNOWS_REFERENCES = etree.LIBXML_VERSION >= (2, 14)
# Group 2 is a character reference in text. The other alternatives step over scripts, styles and tags.
_CHARACTER_REFERENCE = (
    r"(?is)<(script|style)\b.*?(?:</\1|\Z)|<[a-z][^<>]*+>|(&(?:#x?[0-9a-f]{1,8}|[a-z][a-z0-9]{1,31});?)"
)


def parse_html(data: bytes, source: str) -> Tree:
    """Parse a page into a tree without comments, which is empty if the page is blank.

    A leading HTTP header is dropped, and text after </html> is kept. Raises `EcrfError` for a binary file, a web
    archive, or a page with too many tags, attributes or levels of nesting.
    """
    text = _repair(data, source)
    try:
        try:
            return _build_tree(text, _USUAL_DEPTH)
        except TooDeepError:
            return _build_tree(_close_inline_tags(text), MAX_PAGE_DEPTH)
    except TooDeepError:
        message = f"elements are nested over {MAX_PAGE_DEPTH:,} deep; save the page again from a browser"
    except TooManyAttributesError:
        message = f"an element has over {MAX_ATTRIBUTES:,} attributes; save the page again"
    raise LimitError(f"{source}: {message}")


def find_lines(data: bytes, source: str, attribute: str, value: str) -> list[int]:
    """Return the line in the file of each element that has this attribute value, in a page that was read before."""
    root = etree.fromstring(_repair(data, source).encode("utf-8", "replace"), etree.HTMLParser(**_PARSER_OPTIONS))
    return [element.sourceline for element in root.iter("*") if element.get(attribute) == value]


def _repair(data: bytes, source: str) -> str:
    """Decode a page, and mend what would make lxml lose text."""
    text = _decode(data, source)
    if text.count("<") > MAX_PAGE_TAGS:
        raise LimitError(f"{source}: the page has over {MAX_PAGE_TAGS:,} tags; save only the part that you need")
    if header := _HTTP_HEADER.match(text):
        text = text[header.end() :]
    text = _END_OF_PAGE.sub("", text.replace("\0", ""))  # lxml drops what follows these tags
    text = text.removesuffix("</").removesuffix("<")  # where a page was cut off; lxml would take these for text
    # A comment that is never closed would swallow the rest of the page. Rewritten as "<!", it ends at the next ">".
    if (unclosed := text.find("<!--", max(text.rfind("-->"), 0))) >= 0:
        text = text[:unclosed] + re.sub(r"<!--(?=([^<>]*+>)?)", lambda m: "<! " if m[1] else " ", text[unclosed:])
    text = _close_swallowing_tags(text)
    if not _KNOWS_REFERENCES:
        text = re.sub(
            _CHARACTER_REFERENCE, lambda m: html.escape(html.unescape(m[2]), quote=False) if m[2] else m[0], text
        )
    return text


def _build_tree(text: str, max_depth: int) -> Tree:
    tree, data = Tree(max_depth, MAX_ATTRIBUTES), text.encode("utf-8", "replace")
    if data.strip():
        parser = etree.HTMLParser(target=tree, **_PARSER_OPTIONS)
        for start in range(0, len(data), _FEED_BYTES):  # in pieces, as an error stops libxml2 only between feeds
            parser.feed(data[start : start + _FEED_BYTES])
        tree = parser.close()
    return tree


def _close_inline_tags(text: str) -> str:
    """Close the open inline elements before each block, and wherever too many are open.

    In libxml2, an inline element that is never closed holds all that follows, so that each item of a list is inside the
    one before. End tags that are now left over are ignored.
    """
    open_tags: list[str] = []

    def close_before(match: re.Match[str]) -> str:
        tag = (match["tag"] or "").lower()
        if not tag or tag in _UNNESTED_TAGS or match[0].endswith("/>"):
            return match[0]
        if match["end"] and tag not in BLOCK_TAGS:
            while tag in open_tags and open_tags.pop() != tag:
                pass
            return match[0]
        closing = ""
        if tag in BLOCK_TAGS or len(open_tags) == _MAX_OPEN_INLINE:
            closing = "".join(f"</{name}>" for name in reversed(open_tags))
            open_tags.clear()
        if tag not in BLOCK_TAGS:
            open_tags.append(tag)
        return closing + match[0]

    return re.sub(_TAG, close_before, text)


def _close_swallowing_tags(text: str) -> str:
    """Close each swallowing element that was left open: a <title> after its text, and the others at once."""
    unclosed: dict[str, list[int]] = {}
    for match in _SWALLOWING_TAG.finditer(text):
        if match[1]:
            unclosed.pop(match[2].lower(), None)
        else:
            tag = match[2].lower()
            unclosed.setdefault(tag, []).append(match.end() if tag == "title" else match.start(3))
    pieces, start = [], 0
    for end, tag in sorted((end, tag) for tag, ends in unclosed.items() for end in ends):
        pieces += [text[start:end], f"</{tag}>"]
        start = end
    return "".join([*pieces, text[start:]])


def _decode(data: bytes, source: str) -> str:
    """Decode a page, and refuse what is not HTML."""
    binary = InputError(f"{source}: this is a binary file, not a web page; save the page as HTML")
    archive = InputError(f"{source}: this is a web archive; save the page as HTML, not as a single file")
    if data.startswith((*_BINARY_SIGNATURES, b"bplist")):
        raise archive if data.startswith(b"bplist") else binary
    text = decode_page(data, source)
    sample = text[:_SAMPLE_CHARACTERS]
    if len(_CONTROL_CHARACTERS.findall(sample)) > 2 + len(sample) / 20:
        raise binary
    if "<html" not in sample[:100].lower() and _WEB_ARCHIVE.match(sample):
        raise archive
    return text
