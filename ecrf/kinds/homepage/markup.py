"""Reads what a page says about its owner outside its visible text: the title, meta elements and schema.org data.

Each value becomes a line such as "[job] Professor", which the CRF labels with the rest of the block.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

if TYPE_CHECKING:
    from ecrf.document.html.page import Page

_MAX_VALUE_LENGTH = 200  # characters of one value
# The caption for each property of a schema.org Person.
_CAPTIONS = {
    "name": "name",
    "jobTitle": "job",
    "affiliation": "employer",
    "worksFor": "employer",
    "email": "mailto",
    "telephone": "tel",
}
# The JSON-LD keys under which a Person may be nested.
_NESTING_KEYS = ("@graph", "mainEntity", "author", "about")


def format_markup_line(caption: str, value: str) -> str:
    return f"[{caption}] {' '.join(value[:_MAX_VALUE_LENGTH].split())}"


def read_markup_lines(page: Page) -> list[str]:
    """Return a "[caption] value" line for each value. Microdata is read only if no JSON-LD describes a person."""
    meta = dict(reversed(page.meta))
    values = [("title", page.title or meta.get("og:title", "")), ("author", meta.get("author", ""))]
    for text in page.json_ld:
        try:
            person = next(_find_people(json.loads(text)), None)
        except (ValueError, RecursionError):  # Browsers show the page all the same.
            continue
        if person:
            values += [(caption, _read_text(person.get(key))) for key, caption in _CAPTIONS.items()]
            break
    else:
        values += _read_microdata(page)
    return [format_markup_line(caption, value) for caption, value in values if value.strip()]


def read_mailto(link: str) -> str:
    """Return the address of a mailto: link, or "" for any other link."""
    link = link.strip()
    if link[:7].lower() != "mailto:":
        return ""
    return unquote(link[7:].partition("?")[0]).strip(" /")


def _read_microdata(page: Page) -> list[tuple[str, str]]:
    """Return (caption, value) for the name and the job of the page's first schema.org Person."""
    people = (index for index, node in enumerate(page.nodes) if node.attributes.get("itemtype", "").endswith("/Person"))
    if (person := next(people, None)) is None:
        return []
    caption_of, texts = {person: ""}, dict[str, list[str]]()  # for each node, the property that its text belongs to
    for number in range(person + 1, len(page.nodes)):
        node = page.nodes[number]
        if node.parent < person:
            break
        if node.parent in caption_of:
            caption = caption_of[node.parent] or _CAPTIONS.get(node.attributes.get("itemprop", ""), "")
            if caption or "itemscope" not in node.attributes:
                caption_of[number] = caption
    for fragment in page.fragments:
        if caption := caption_of.get(fragment.node, ""):
            texts.setdefault(caption, []).append(fragment.text)
    # The other properties are read where they are printed.
    return [(caption, " ".join(texts[caption])) for caption in ("name", "job") if caption in texts]


def _find_people(data: Any) -> Iterator[dict[str, Any]]:
    """Yield the Person items of parsed JSON-LD."""
    for item in data if isinstance(data, list) else [data]:
        if isinstance(item, dict):
            if item.get("@type") in ("Person", ["Person"]):
                yield item
            for key in _NESTING_KEYS:
                yield from _find_people(item.get(key))


def _read_text(value: Any) -> str:
    """Return a JSON-LD value as text: the first of a list, or the name of an item."""
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = value.get("name")
    return value.removeprefix("mailto:") if isinstance(value, str) else ""
