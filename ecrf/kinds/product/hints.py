"""Describes where a piece of text stands in its page's tree, in a few words that carry over from shop to shop.

The words go into the `font` of the text's run, so a block holds all that the model sees. They are the names in `HINTS`
that the text's element suggests by its tag and classes; the same after "~" for its nearest few elements, and after "^"
for its farther ancestors; and the measures "line=", "kin=" and "copies=".
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from ecrf.document.html import Node, Page

# Each hint, and the parts of class names that suggest it. Trained models hold the order, so add a hint only at the end.
HINTS = {
    "price": "price prices preis prix precio preco prezzo prijs pris cena amount cost money fiyat prc",
    "old": "old was strike strikethrough striked crossed compare before previous original rrp msrp uvp retail through "
    "former prev strikeout barre antes oldprice listprice",
    "regular": "regular list normal standard base",
    "current": "current final special sale sales now our actual new selling offer main best ourprice saleprice promo",
    "saving": "save saving savings discount economy coupon bonus points percent",
    "instalment": "installment installments instalment instalments monthly month finance financing credit parcel "
    "parcela parcelas cuotas klarna leasing payment",
    "unit": "unit per ppu baseprice unitprice tax vat excl net",
    "shipping": "shipping delivery ship freight frete versand warranty service services",
    "related": "related similar recommend recommended recommendation recommendations upsell crosssell cross also "
    "carousel slider swiper slick owl recent recently viewed accessories sponsored suggestions bundle reco",
    "card": "card tile teaser thumb grid listing results miniature",
    "menu": "nav navigation menu navbar footer megamenu sidebar aside minicart topbar dropdown",
    "crumb": "breadcrumb breadcrumbs crumb crumbs",
    "product": "product pdp detail details article produto producto produit",
    "buy": "buy buybox cart basket purchase addtocart",
    "name": "name title heading headline",
    "brand": "brand brands manufacturer vendor marca marque marke maker producer designer byline hersteller",
    "code": "sku code ref reference artnr number mpn ean model cod codigo productid",
    "stock": "stock availability available instock outofstock avail inventory soldout",
    "review": "review reviews rating comment comments",
    "filter": "filter filters facet facets sort sorting pagination pager toolbar refinement",
    "overlay": "modal popup popover tooltip hidden hide dialog cookie template",
    "option": "option options variant variants swatch size sizes select",
    "struck": "",
    "cell": "",
    "raised": "",
    "button": "btn button",
}
BITS = {name: 1 << bit for bit, name in enumerate(HINTS)}
_WORD_BITS = {word: BITS[name] for name, words in HINTS.items() for word in words.split()}
_TAG_BITS = {
    **dict.fromkeys(("del", "s", "strike"), BITS["struck"]),
    **dict.fromkeys(("td", "th", "dd", "dt"), BITS["cell"]),
    **dict.fromkeys(("nav", "footer", "aside"), BITS["menu"]),
    **{"sup": BITS["raised"], "button": BITS["button"], "ins": BITS["current"], "label": BITS["option"]},
}
_CLASS_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]++")
_NEAR_LEVELS = 3


class Hints(NamedTuple):
    """What a run's `font` says. All is 0 for text that is not from a web page."""

    own: int = 0  # the bits of the text's element
    near: int = 0  # of the nearest few elements
    far: int = 0  # of the ancestors that do not also hold the heading
    line: int = 0  # from the heading down to the text
    kin: int = 0  # 1 + log2 of the number of elements in the smallest subtree that holds both
    copies: int = 0  # for a price, how many on the page have the same tags and classes


class Surroundings:
    """Works out the hints of a page's nodes, as seen from the node of its heading."""

    def __init__(self, page: Page, heading: int) -> None:
        self._nodes = nodes = page.nodes
        # For each node met so far: the bits of it and its nearest ancestors, the far bits, the kinship and the link.
        self._known: dict[int, tuple[tuple[int, ...], int, int, str]] = {-1: ((), 0, 1, "")}
        ancestors, end = [], heading + 1
        while heading >= 0:
            while end < len(nodes) and nodes[end].parent >= heading:
                end += 1
            ancestors.append((heading, (end - heading).bit_length()))
            heading = nodes[heading].parent
        for number, kin in reversed(ancestors):
            near, _, _, link = self._extend(number)
            self._known[number] = (near if kin < 6 else (), 0, kin, link)

    def describe(self, number: int, line: int, copies: int) -> tuple[Hints, str]:
        """Return the hints of a node's text, and the address of the link around it."""
        unknown = []
        node = number
        while node not in self._known:
            unknown.append(node)
            node = self._nodes[node].parent
        for node in reversed(unknown):
            self._known[node] = self._extend(node)
        levels, far, kin, link = self._known[number]
        near = 0
        for bits in levels:
            near |= bits
        return Hints(levels[0] if levels else 0, near, far, line, kin, copies), link

    def _extend(self, number: int) -> tuple[tuple[int, ...], int, int, str]:
        node = self._nodes[number]
        levels, far, kin, link = self._known[node.parent]
        bits = _read_node(node)
        return (bits, *levels[: _NEAR_LEVELS - 1]), far | bits, kin, (node.tag == "a" and node.href) or link


def _read_node(node: Node) -> int:
    bits = _TAG_BITS.get(node.tag, 0)
    if attributes := node.attributes:
        bits |= _read_names(node.classes)
        for name in (node.id, attributes.get("itemprop"), attributes.get("data-testid")):
            if name:
                bits |= _read_names(name)
        if "line-through" in attributes.get("style", ""):
            bits |= BITS["struck"]
    return bits


@lru_cache(maxsize=1 << 13)
def _read_names(names: str) -> int:
    bits = 0
    for word in _CLASS_WORD.findall(names[:200]):
        bits |= _WORD_BITS.get(word.lower(), 0)
    return bits


def write_hints(hints: Hints) -> str:
    """Return the hints as words, such as "price ~price ~old ^price ^old line=3 kin=5 copies=1"."""
    return f"{_write_bits(*hints[:3])}line={hints.line} kin={hints.kin} copies={hints.copies}"


@lru_cache(maxsize=1 << 12)
def _write_bits(*levels: int) -> str:
    marked = zip(("", "~", "^"), levels, strict=True)
    return "".join(f"{mark}{name} " for mark, bits in marked if bits for name, bit in BITS.items() if bits & bit)


@lru_cache(maxsize=1 << 12)
def read_hints(font: str) -> Hints:
    """Return the hints that `write_hints` wrote. Any other font has none."""
    match = _MEASURES.search(font)
    if not match:
        return Hints()
    return Hints(*_read_bits(font[: match.start()]), int(match[1]), int(match[2]), int(match[3]))


_MEASURES = re.compile(r"line=(-?\d{1,9}) kin=(\d{1,2}) copies=(\d{1,9})$")


@lru_cache(maxsize=1 << 12)
def _read_bits(text: str) -> tuple[int, int, int]:
    levels = [0, 0, 0]
    for word in text.split():
        levels["~^".find(word[0]) + 1] |= BITS.get(word.lstrip("~^"), 0)
    return levels[0], levels[1], levels[2]
