"""Reading a page's schema.org markup (JSON-LD, microdata and RDFa) into one tree of items.

Markup is often broken, so nothing here raises an error: a script that cannot be repaired gives no items.
"""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ecrf.document.html.page import Node, Page
from ecrf.text.patterns import lazy, word_set

PRODUCT_TYPES = word_set(
    "product productgroup productmodel individualproduct someproducts productorservice book audiobook vehicle car "
    "motorcycle drug dietarysupplement videogame softwareapplication"
)
# The properties through which an item is still the page's own subject. Any other leads to a related or listed product.
_OWNING_PROPERTIES = word_set("mainentity about itemoffered itemreviewed object")
_LIST_TYPES = word_set("itemlist listitem offercatalog breadcrumblist")
_ITEM_ATTRIBUTES = word_set("itemprop itemscope itemtype typeof")
_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "data": "value", "input": "value", "time": "datetime"}
_MAX_DEPTH = 24  # of items inside items; deeper ones are left out
_MAX_TEXT_PIECES = 200  # the fragments that make one property's text
_MAX_NESTED_TEXTS = 4  # the properties, one inside another, that one fragment counts towards
# Group 1 is a JSON string. The other alternatives are what JSON does not allow: comments and trailing commas.
_JSON_FAULT = lazy(r'(?s)("(?:[^"\\]++|\\.)*+"?)|/\*.*?(?:\*/|\Z)|//[^\n]*+|,(?=\s*+[}\]])')
_ESCAPE = lazy(r'(?s)(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')
_JSON_START = lazy(r"\{|\[(?=\s*+\{)")
# Numbers stay as they are written, since a code may be long and a price must not be rounded.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False)


@dataclass(eq=False, slots=True)
class Item:
    """A thing that markup describes. Types and names of properties are in lower case, without their vocabulary."""

    types: tuple[str, ...]  # such as ("product",)
    properties: dict[str, list[str | Item]] = field(default_factory=dict)  # such as "additionalproperty"
    node: int = -1  # the element that holds it, or -1 for JSON-LD

    def texts(self, name: str) -> list[str]:
        """Return a property's values as text. An item, such as a brand, stands for its name."""
        values = self.properties.get(name, ())
        return [text for value in values if (text := value if isinstance(value, str) else value.name)]

    def text(self, name: str) -> str:
        """Return the first of `texts`, or "" if there is none."""
        return next(iter(self.texts(name)), "")

    def children(self, name: str) -> list[Item]:
        """Return those of a property's values that are items."""
        return [value for value in self.properties.get(name, ()) if isinstance(value, Item)]

    @property
    def name(self) -> str:
        return next((value for value in self.properties.get("name", ()) if isinstance(value, str)), "")

    @property
    def is_product(self) -> bool:
        return not PRODUCT_TYPES.isdisjoint(self.types)


def read_items(page: Page) -> list[Item]:
    """Return the page's outermost items: those of its JSON-LD, then those of its microdata and RDFa.

    A reference by "@id" holds the properties of the item that it names, so a walk may meet the same values again.
    `walk_items` visits each item once.
    """
    return _read_json_ld(page.json_ld) + _read_microdata(page)


def walk_items(items: Iterable[Item]) -> Iterator[tuple[Item, bool]]:
    """Yield every item once, parents first, and whether it may be the page's subject, as a listed one may not."""
    seen: set[int] = set()
    stack = [(item, True) for item in items][::-1]
    while stack:
        item, is_own = stack.pop()
        if id(item.properties) in seen:
            continue
        seen.add(id(item.properties))
        yield item, is_own
        is_own = is_own and _LIST_TYPES.isdisjoint(item.types)
        for name in reversed(item.properties):
            stack += [(child, is_own and name in _OWNING_PROPERTIES) for child in reversed(item.children(name))]


def find_main_product(page: Page, items: Sequence[Item] | None = None) -> Item | None:
    """Return the product that the page is about, or None if it marks up none, or only those of a list.

    Where JSON-LD and microdata both describe it, the item has the properties of both. `items` saves reading them again.
    """
    parts = find_main_items(page, read_items(page) if items is None else items)
    if len(parts) < 2:
        return parts[0] if parts else None
    properties: dict[str, list[str | Item]] = {}
    for part in reversed(parts):
        properties |= part.properties
    return Item(parts[0].types, properties, max(part.node for part in parts))


def find_main_items(page: Page, items: Sequence[Item]) -> list[Item]:
    """Return the items that describe the page's own product: the one that its titles name, and those named like it."""
    products = [item for item, is_own in walk_items(items) if is_own and item.is_product and item.properties]
    if not products or (len(products) == 1 and (products[0].node < 0 or not products[0].name)):
        return products
    titles = [page.title, *(content for name, content in page.meta if name == "og:title")][:2]
    headings = [fragment.text for fragment in page.fragments if fragment.look.heading == 1]
    title_words = [_split_words(title) for title in (*titles, " ".join(headings[:8]))]
    names = [_split_words(product.name) for product in products]
    likeness = [max(_compare_words(name, words) for words in title_words) for name in names]
    best = max(range(len(products)), key=lambda index: (round(likeness[index], 1), len(products[index].properties)))
    in_script = [product for product in products if product.node < 0]
    if len(products) == 1:  # Microdata may mark only a recommended product.
        return products if likeness[0] or not headings else []
    rivals = {name for name, value in zip(names, likeness, strict=True) if value > likeness[best] - 0.15}
    if len(rivals) > 2 and likeness[best] < 0.8:  # a list, unless a script singles one out
        return in_script if len(in_script) == 1 else []
    if likeness[best] < 0.3 and len(set(filter(None, names))) > 1:
        return in_script if len(in_script) == 1 else []
    same = [
        product
        for product, name in zip(products, names, strict=True)
        if name == names[best]
        or (product.node < 0 and len(in_script) == 1 and (not name or _compare_words(name, names[best]) > 0.6))
    ]
    return sorted(same, key=lambda product: product is not products[best])


def _split_words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text[:500].casefold()))


def _compare_words(a: frozenset[str], b: frozenset[str]) -> float:
    """Return the Dice coefficient of two sets of words."""
    return 2 * len(a & b) / (len(a) + len(b) or 1)


def _shorten(term: str) -> str:
    """Turn "https://schema.org/Product" or "schema:Product" into "product"."""
    term = term.strip().rstrip("/")
    return term[max(map(term.rfind, "/#:")) + 1 :].lower()


def _read_json_ld(scripts: Sequence[str]) -> list[Item]:
    identified: dict[str, list[Item]] = {}
    items = [
        item
        for script in scripts
        for item in _convert_json(_parse_script(script), identified, 0)
        if isinstance(item, Item)
    ]
    for same in identified.values():
        fullest = max(same, key=lambda item: len(item.properties))
        for item in same:
            if not item.properties:
                item.types, item.properties = fullest.types, fullest.properties
    return items


def _parse_script(script: str) -> list[object]:
    """Parse the JSON values of a script, which may have comments, trailing commas, bad escapes and several values."""
    try:
        return [_DECODER.decode(script)]
    except (ValueError, RecursionError):
        text = script if '"' in script else html.unescape(script)
    text = _JSON_FAULT.sub(lambda match: _ESCAPE.sub(r"\1", match[1]) if match[1] else "", text)
    values, position = list[object](), 0
    while start := _JSON_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            return [*values, _salvage_json(text, start.start())]
        values.append(value)
    return values


def _salvage_json(text: str, start: int) -> object:
    """Read what can be read of JSON that has stray quotes, missing commas or a missing end, token by token."""
    root: list[object] = []
    stack: list[dict[str, object] | list[object]] = [root]
    key = None
    # A string ends only at a quote that punctuation or a line's end follows.
    for token in re.finditer(
        r'"((?:[^"\\]++|\\.|"(?![ \t]*+(?:[,:}\]\r\n]|\Z)))*+)"?(\s*+:)?|[{}\[\]]|[\d.]++', text[start:]
    ):
        value: object = token[0]
        if token[0] in "}]":
            del stack[max(len(stack) - 1, 1) :]
            continue
        if token[2]:
            key = token[1]
            continue
        if token[1] is not None:
            value = _unescape_json(token[1])
        elif token[0] in "{[":
            value = {} if token[0] == "{" else []
        if isinstance(stack[-1], list):
            stack[-1].append(value)
        elif key is not None:
            stack[-1][key], key = value, None
        if isinstance(value, dict | list):
            stack.append(value)
    return root


def _unescape_json(text: str) -> str:
    return _ESCAPE.sub(lambda match: json.loads(f'"{match[1]}"') if match[1] else "", text)


def _convert_json(value: object, identified: dict[str, list[Item]], depth: int) -> list[str | Item]:
    """Convert a JSON value to texts and items, and file each item that has an "@id" in `identified`."""
    if isinstance(value, str):
        text = html.unescape(re.sub(r"&#\d{8,}+", "", value)) if "&" in value else value
        if not text.isascii():  # an escape may leave half of a surrogate pair
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return [text] if (text := " ".join(text.split())) else []
    if depth > _MAX_DEPTH or not isinstance(value, list | dict):
        return []
    if isinstance(value, list):
        return [each for member in value for each in _convert_json(member, identified, depth + 1)]
    for wrapper in ("@value", "@list", "@set"):
        if wrapper in value:
            return _convert_json(value[wrapper], identified, depth + 1)
    types = _convert_json(value.get("@type") or value.get("type"), identified, depth + 1)
    item = Item(tuple(_shorten(name) for name in types if isinstance(name, str)))
    for key, member in value.items():
        if isinstance(member, bool) and _shorten(key) == "value":  # elsewhere, false stands for a missing text
            item.properties["value"] = [json.dumps(member)]
        if not key.startswith("@") and (converted := _convert_json(member, identified, depth + 1)):
            item.properties.setdefault(_shorten(key), []).extend(converted)
    if isinstance(value.get("@id"), str):
        identified.setdefault(value["@id"], []).append(item)
    graph = _convert_json(value.get("@graph"), identified, depth + 1)
    return [item, *graph] if item.properties or not graph else graph


def _read_microdata(page: Page) -> list[Item]:
    """Read microdata and RDFa. Properties that stand outside every item are gathered in a last item of no type."""
    is_unmarked = _ITEM_ATTRIBUTES.isdisjoint
    first = next((number for number, node in enumerate(page.nodes) if not is_unmarked(node.attributes)), None)
    if first is None:
        return []
    roots: list[Item] = []
    loose = Item((), node=0)
    texts: list[tuple[Item, list[str], list[str]]] = []  # each property that its element's text gives, in pieces
    # For each node, and last for the root's parent: its item, that item's depth, and the open pieces of text.
    states: list[tuple[Item, int, tuple[list[str], ...]]] = [(loose, 0, ())] * (len(page.nodes) + 1)
    for number, node in enumerate(page.nodes[first:], first):
        state = states[number] = states[node.parent]
        attributes = node.attributes
        if (is_unmarked(attributes) and "property" not in attributes) or state[1] > _MAX_DEPTH:
            continue
        owner, depth, open_texts = state
        written = attributes.get("itemprop") or (attributes.get("property", "") if owner is not loose else "")
        names = [_shorten(name) for name in written.split()[:_MAX_NESTED_TEXTS]]
        if "itemscope" in attributes or "itemtype" in attributes or "typeof" in attributes:
            types = attributes.get("itemtype") or attributes.get("typeof", "")
            item = Item(tuple(map(_shorten, types.split())), node=number)
            # A shop's whole page is often one WebPage, in which the product is given some property or none.
            if not names or (owner is loose and item.is_product):
                roots.append(item)
            for name in names:
                owner.properties.setdefault(name, []).append(item)
            states[number] = (item, depth + 1, open_texts)
            if names != ["brand"]:  # whose name is often left unmarked
                continue
            owner, names = item, ["text"]
        value = _read_attribute_value(node, names)
        if value or node.tag == "meta" or not names:
            for name in names if value else ():
                owner.properties.setdefault(name, []).append(value)
        else:
            texts.append((owner, names, pieces := list[str]()))
            states[number] = (*states[number][:2], (*open_texts, pieces)[-_MAX_NESTED_TEXTS:])
    _fill_texts(page, texts, [state[2] for state in states])
    return [*roots, loose] if loose.properties else roots


def _read_attribute_value(node: Node, names: Sequence[str]) -> str:
    """Return the value that an element's attributes give a property. A link's text, not its address, is a name."""
    value = node.attributes.get("content", "")
    if not value and not (node.tag == "a" and {"name", "brand", "manufacturer", "text"}.intersection(names)):
        value = node.attributes.get(_VALUE_ATTRIBUTES.get(node.tag, "href"), "")
    return " ".join(value.split())


def _fill_texts(
    page: Page, texts: Sequence[tuple[Item, list[str], list[str]]], open_texts: Sequence[tuple[list[str], ...]]
) -> None:
    """Give each property that has no value in an attribute the text of its element."""
    line = -1
    for fragment in page.fragments if texts else ():
        for pieces in open_texts[fragment.node]:
            if len(pieces) < _MAX_TEXT_PIECES:
                pieces.append(f" {fragment.text}" if fragment.spaced or fragment.line != line else fragment.text)
        line = fragment.line
    for owner, names, pieces in texts:
        for name in names if pieces else ():
            owner.properties.setdefault(name, []).append("".join(pieces).strip())
    for owner, names, pieces in texts:
        if names == ["text"] and pieces and "name" not in owner.properties:
            owner.properties["name"] = owner.properties["text"]
