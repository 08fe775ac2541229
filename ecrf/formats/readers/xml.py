"""Streams the records of an XML file, for the readers of DBLP, PubMed and EndNote.

The text is cut before each record's start tag, and each record is parsed alone. So memory does not grow with the file,
a fault costs one record, and joined files can be read. The parser never sees the document type declaration, so it loads
no DTD and expands no declared entity. HTML's names, such as `&ouml;`, come from a built-in table.
"""

import html
import html.entities
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from ecrf.errors import InputError
from ecrf.formats.readers.markup import simplify_markup
from ecrf.formats.readers.source import Damage, PastLimit, Source
from ecrf.formats.readers.values import clean_text, unescape_html
from ecrf.limits import MAX_XML_DEPTH
from ecrf.text.patterns import lazy

Element: TypeAlias = Any  # one of lxml's, which is imported only when XML is read

_TAG = lazy(r"<([A-Za-z_][\w:.-]{0,60})")
_ENTITY = lazy(r"&(?!(?:amp|lt|gt|quot|apos);)(\w++;)")
_COMMENT_OR_CDATA = lazy(r"(?s)<!--.*?(-->|\Z)|<!\[CDATA\[(.*?)(\]\]>|\Z)")
# What XML forbids and exports have all the same: control characters, and a tag's prefix that only the root declares.
_CONTROL_CHARACTER = lazy(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:[xX]0*+1?[0-9A-Fa-f]|0*+(?:[12]?[0-9]|3[01]));"
)
_PREFIX = lazy(r"(</?)[A-Za-z]++:")
_INLINE_TAGS = ("i", "b", "sub", "sup")


class Layout(NamedTuple):
    """Where an XML format keeps its records."""

    root: str  # the element that holds the records
    record_tags: tuple[str, ...]
    needs_root: bool = True  # False if the records' tags alone tell the format


def read_elements(
    source: Source, layout: Layout, is_wanted: Callable[[str], bool] | None = None
) -> Iterator[tuple[int, int, Element | Damage]]:
    """Yield (number, line, element) for each record, with a `Damage` in place of one that cannot be parsed.

    `is_wanted` is given each record's text, and may spare it the parsing. Raises EcrfError for another kind of XML.
    """
    start = re.compile(rf"<(?:{'|'.join(layout.record_tags)})[\s>]")
    head = "".join(islice(source.chunks(), 2))
    has_root = re.search(rf"<{layout.root}[\s>/]", head)
    if not has_root and (layout.needs_root or not start.search(head)):
        first = _TAG.search(head)
        found = f"XML that starts with <{first[1]}>" if first else "not XML"
        raise InputError(
            f"{source.name}: this is {found}, and has no <{layout.root}> element; "
            "ecrf reads the XML of DBLP, EndNote and PubMed, so export any other library as RIS, BibTeX or CSL-JSON"
        )
    sections = _split_records(source, start)
    line, section = (1, "") if start.match(head) else next(sections)
    parse = _make_parser()
    number, is_reported = 0, False
    for number, (line, section) in enumerate(sections, 1):
        is_reported = False
        if is_wanted is None or is_wanted(section):
            element = parse(section)
            is_reported = isinstance(element, str)
            yield number, line, source.make_damage(line, element) if is_reported else element
    if has_root and not is_reported and not re.search(rf"</{layout.root}\s*+>|<{layout.root}\s*+/>", section):
        line += section.rstrip().count("\n")
        yield number + 1, line, source.make_damage(line, f"the file ends before </{layout.root}>; fetch it again")


def read_text(element: Element) -> str:
    """Return an element's clean text, in which the tags i, b, sub and sup stay. MathML is translated."""
    return clean_text(_join_text(element) if len(element) else element.text or "")


def _join_text(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        text = _read_mathml(child) if child.tag.rpartition("}")[2] == "math" else _join_text(child)
        pieces += f"<{child.tag}>{text}</{child.tag}>" if child.tag in _INLINE_TAGS else text, child.tail or ""
    return "".join(pieces)


def _read_mathml(element: Element) -> str:
    from lxml import etree

    for inner in element.iter():
        inner.tag = etree.QName(inner).localname
    etree.cleanup_namespaces(element)
    return simplify_markup(unescape_html(etree.tostring(element, encoding="unicode", with_tail=False)))


def _split_records(source: Source, start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Yield (line, text) for anything that precedes the first record, and then for each record.

    Comments are removed and CDATA is escaped. A start tag within either starts no record.
    """
    held: list[str] = []
    first_line, length, opener = 0, 0, ""  # `opener` began a comment or CDATA that the sections in `held` leave open
    for line, section in source.split(start):
        if not held and "<!" not in section:
            yield line, section
            continue
        if not held:
            first_line, length = line, 0
        held.append(section)
        source.check_length(length := length + len(section), first_line)
        text, opener = opener + section, ""
        for match in _COMMENT_OR_CDATA.finditer(text):
            opener = "<!--" if match[1] == "" else "<![CDATA[" if match[3] == "" else ""
        if not opener:
            yield first_line, _COMMENT_OR_CDATA.sub(_escape_cdata, "".join(held))
            held = []
    if held:
        yield first_line, _COMMENT_OR_CDATA.sub(_escape_cdata, "".join(held))


def _escape_cdata(match: re.Match[str]) -> str:
    return html.escape(match[2] or "", quote=False)


def _make_parser() -> Callable[[str], Element | str]:
    """Return a function that parses the element at the start of a text, and returns it or what is wrong with it."""
    from lxml import etree

    # Without `huge_tree`, the parser's own limits would apply before ours.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, remove_pis=True)
    is_too_deep = etree.XPath(f"boolean({'/'.join('*' * MAX_XML_DEPTH)})")
    too_deep = PastLimit(f"the record has elements nested more than {MAX_XML_DEPTH} deep; mend it or remove it")

    def parse(section: str) -> Element | str:
        tag = _TAG.findall(section, 0, 60)[0]
        end = _find_end(section, tag)
        if not end:
            return f"the record ends before </{tag}>; fetch the file again, or mend the record"
        text = _ENTITY.sub(_resolve_entity, section[:end]) if "&" in section else section[:end]
        try:
            try:
                element = etree.fromstring(text.encode(errors="replace"), parser)
            except etree.XMLSyntaxError:
                text = _PREFIX.sub(r"\1", _CONTROL_CHARACTER.sub(" ", text))
                element = etree.fromstring(text.encode(errors="replace"), parser)
        except etree.XMLSyntaxError as error:
            cause = "undefined entity" if _ENTITY.search(text) else clean_text(error.msg.rpartition(", line ")[0])[:100]
            return (
                too_deep if "depth" in cause else f"the record is not well-formed XML ({cause}); mend it or remove it"
            )
        return too_deep if end > 7 * MAX_XML_DEPTH and is_too_deep(element) else element  # "<a></a>" has 7 characters

    return parse


def _find_end(text: str, tag: str) -> int:
    """Return the position after the first end tag called `tag`, or 0."""
    if (start := text.find(f"</{tag}>")) >= 0:
        return start + len(tag) + 3
    return match.end() if (match := re.search(rf"</{tag}\s++>", text)) else 0


def _resolve_entity(entity: re.Match[str]) -> str:
    """Rewrite one of HTML's named entities as numeric references. DBLP's DTD declares those of Latin-1's letters."""
    return "".join(f"&#{ord(character)};" for character in html.entities.html5.get(entity[1], "")) or entity[0]
