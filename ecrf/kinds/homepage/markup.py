"""What a page says of its owner outside its text: the title, meta elements and schema.org data."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

if TYPE_CHECKING:
    from ecrf.document.html.page import Page

_LONGEST = 200  # characters of one value
_PROPERTIES = {
    "name": "name",
    "jobTitle": "job",
    "affiliation": "employer",
    "worksFor": "employer",
    "email": "mailto",
    "telephone": "tel",
}
_HOLDERS = ("@graph", "mainEntity", "author", "about")


def captioned(caption: str, value: str) -> str:
    return f"[{caption}] {' '.join(value[:_LONGEST].split())}"


def markup_lines(page: Page) -> list[str]:
    """Each as "[caption] value"."""
    meta = dict(reversed(page.meta))
    found = [("title", page.title or meta.get("og:title", "")), ("author", meta.get("author", ""))]
    for text in page.json_ld:
        try:
            person = next(_people(json.loads(text)), None)
        except (ValueError, RecursionError):  # Browsers show the page all the same.
            continue
        if person:
            found += [(caption, _text(person.get(key))) for key, caption in _PROPERTIES.items()]
            break
    else:
        found += _microdata(page)
    return [captioned(caption, value) for caption, value in found if value.strip()]


def mailbox_of(link: str) -> str:
    """The address of a mailto: link, or else nothing."""
    link = link.strip()
    if link[:7].lower() != "mailto:":
        return ""
    return unquote(link[7:].partition("?")[0]).strip(" /")


def _microdata(page: Page) -> list[tuple[str, str]]:
    """The properties of the page's first schema.org Person."""
    people = (at for at, node in enumerate(page.nodes) if node.attributes.get("itemtype", "").endswith("/Person"))
    if (person := next(people, None)) is None:
        return []
    inside, texts = {person: ""}, dict[str, list[str]]()  # for each node, the property that its text belongs to
    for number in range(person + 1, len(page.nodes)):
        node = page.nodes[number]
        if node.parent < person:
            break
        if node.parent in inside:
            caption = inside[node.parent] or _PROPERTIES.get(node.attributes.get("itemprop", ""), "")
            if caption or "itemscope" not in node.attributes:
                inside[number] = caption
    for fragment in page.fragments:
        if caption := inside.get(fragment.node, ""):
            texts.setdefault(caption, []).append(fragment.text)
    # The other properties are read where they are printed.
    return [(caption, " ".join(texts[caption])) for caption in ("name", "job") if caption in texts]


def _people(data: Any) -> Iterator[dict[str, Any]]:
    for item in data if isinstance(data, list) else [data]:
        if isinstance(item, dict):
            if item.get("@type") in ("Person", ["Person"]):
                yield item
            for key in _HOLDERS:
                yield from _people(item.get(key))


def _text(value: Any) -> str:
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = value.get("name")
    return value.removeprefix("mailto:") if isinstance(value, str) else ""
