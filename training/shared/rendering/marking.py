"""Rewrite a CSL style so that what it prints says which variable or term each part came from.

Each element that prints gets a mark at the end of its prefix and at the start of its suffix. The marks are characters
for private use, which no change of case or punctuation touches.
"""

import re
from pathlib import Path

from lxml import etree

_CSL = "{http://purl.org/net/xbiblio/csl}"
_END, _FIRST_TAG = "\ue000", 0xE001
_MARK = re.compile("([\ue000-\uf8ff])")
# These compare the entries of a list with each other, which is slow and changes nothing in unrelated works.
_LIST_OPTIONS = re.compile("disambiguate-|subsequent-author-substitute|collapse|second-field-align")

Part = tuple[str, str]  # a tag such as "title", "names", "term:in" or "label:page" ("" for literal text), and its text


def mark_style(path: Path, *, notes: bool) -> tuple[bytes, list[str]]:
    """Return a marked copy of a style, and the tag of each mark. It prints notes, or else only a bibliography."""
    root = etree.fromstring(path.read_bytes())
    etree.strip_elements(root, f"{_CSL}sort", f"{_CSL}bibliography" if notes else f"{_CSL}sort")
    if not notes:
        citation = root.find(f"{_CSL}citation")
        citation.clear()
        etree.SubElement(etree.SubElement(citation, f"{_CSL}layout"), f"{_CSL}text", value="-")
    for element in root.iter(f"{_CSL}citation", f"{_CSL}bibliography"):
        for option in filter(_LIST_OPTIONS.match, element.keys()):
            del element.attrib[option]
    _drop_unused_macros(root)

    tags: list[str] = []
    for element in root.iter(*(_CSL + name for name in ("text", "number", "date", "names", "label"))):
        if tag := _name_tag(element):
            if tag not in tags:
                tags.append(tag)
            start = chr(_FIRST_TAG + tags.index(tag))
            element.set("prefix", element.get("prefix", "") + start)
            element.set("suffix", _END + element.get("suffix", ""))
            if tag == "names":  # one element may print editors and then translators
                element.set("delimiter", _END + element.get("delimiter", ", ") + start)
        element.attrib.pop("display", None)
    return etree.tostring(root), tags


def _drop_unused_macros(root: etree._Element) -> None:
    """Remove the macros that nothing calls any more. Reading them is most of pandoc's work on a large style."""
    unused = {macro.get("name"): macro for macro in root.findall(f"{_CSL}macro")}
    callers = [element for element in root if element.tag != f"{_CSL}macro"]
    while callers:
        names = {text.get("macro") for text in callers.pop().iter(f"{_CSL}text")}
        callers += [unused.pop(name) for name in names if name in unused]
    for macro in unused.values():
        root.remove(macro)


def _name_tag(element: etree._Element) -> str | None:
    kind, variable = element.tag.removeprefix(_CSL), element.get("variable")
    if kind == "names":
        return "names"
    if kind == "label":
        return variable and f"label:{variable}"
    return f"term:{element.get('term')}" if element.get("term") else variable


def read_parts(text: str, tags: list[str]) -> list[Part]:
    """Split what a marked style printed into parts, each with its innermost tag. There are none if a mark was lost."""
    parts, open_tags = [], [""]
    for chunk in filter(None, _MARK.split(text)):
        if chunk == _END:
            open_tags.pop()
            if not open_tags:
                return []
        elif _MARK.match(chunk):
            open_tags.append(tags[ord(chunk) - _FIRST_TAG])
        else:
            parts.append((open_tags[-1], chunk))
    return parts if len(open_tags) == 1 else []
