"""Reads the saved shop pages, each with what is known of its offer.

The modern pages have the labels of Zyte's benchmark, and the cameras those of SWDE. The phones' labels, and most names,
are taken from the pages' own markup and titles.
"""

import html
import json
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ecrf.document.html import Page, read_page
from ecrf.kinds.product.blocks import build_block
from ecrf.kinds.product.survey import read_stated
from ecrf.kinds.product.values import read_price
from training.product.labelling import Truth

# Sites that share a template count as one shop. So do a site's national domains.
_SAME_SHOP = {"shoptime": "americanas", "submarino": "americanas", "extra": "casasbahia", "pontofrio": "casasbahia"}
_SECOND_LEVELS = ("com", "co")
_PAGES_PER_SITE = 6  # of cameras and of phones, whose pages are much alike
_MARKUP_ATTRIBUTES = ("item", "property", "typeof", "data-", "rel", "value")  # by how their names start


@dataclass(frozen=True)
class RealPage:
    """A saved page. Its `truth` is empty if it shows no single product."""

    path: str  # as in its archive: "domain/site/file"
    shop: str
    page: Page
    truth: Truth
    is_for_training: bool  # Pages of the test split are not, nor are the many that repeat a site's template.


def read_real_pages(data: Path) -> list[RealPage]:
    """Read the modern pages, the pages without a product, and the cameras and phones outside the test split."""
    folder = data / "products"
    groups = map(json.loads, (folder / "groups.jsonl").read_text(encoding="utf-8").splitlines())
    held_out = {path for group in groups if group["split"] == "test" for path in group["pages"] + group["extra_pages"]}
    zyte, swde = read_zyte_labels(data), _read_swde_labels(folder / "public_labels" / "camera_swde.tar.xz")
    pages: list[RealPage] = []
    for domain in ("modern", "nonproduct", "camera", "phone"):
        for path, content in _read_archive(folder / f"{domain}.tar.xz"):
            if path in held_out and domain != "modern":
                continue
            page, site = read_page(content, source=path), path.split("/")[1]
            if domain == "modern":
                truth = _convert_zyte_labels(zyte[path], page)
            else:
                truth = swde[path] if domain == "camera" else _read_own_markup(page) if domain == "phone" else {}
            is_surplus = sum(other.path.startswith(f"{domain}/{site}/") for other in pages) >= _PAGES_PER_SITE
            pages.append(RealPage(path, _name_shop(site), page, truth, path not in held_out and not is_surplus))
    return pages


def read_zyte_labels(data: Path) -> dict[str, dict[str, list[str]]]:
    """Return the right values of each modern page, by its path and then by field."""
    labels: dict[str, dict[str, list[str]]] = json.loads(
        (data / "products" / "public_labels" / "modern_zyte.json").read_text(encoding="utf-8")
    )
    return labels


def strip_markup(page: Page) -> Page:
    """Return the page with only its title and printed text: no markup, address or data for scripts."""
    nodes = [
        node._replace(
            attributes={key: value for key, value in node.attributes.items() if not key.startswith(_MARKUP_ATTRIBUTES)}
        )
        for node in page.nodes
    ]
    return replace(page, nodes=nodes, meta=[], json_ld=[])


def _read_archive(path: Path) -> list[tuple[str, bytes]]:
    with tarfile.open(path) as archive:
        return sorted(
            (member.name.removeprefix("./"), file.read()) for member in archive if (file := archive.extractfile(member))
        )


def _name_shop(site: str) -> str:
    parts = [part for part in site.split(".")[:-1] if part not in _SECOND_LEVELS] or [site]
    return _SAME_SHOP.get(parts[-1], parts[-1])


def _convert_zyte_labels(labels: dict[str, list[str]], page: Page) -> Truth:
    """Return a modern page's truth. A GTIN or an MPN is often left unlabelled, and so is a brand that markup states."""
    stated = read_stated(block := build_block(page))
    truth = {
        label: [value.strip() for value in labels.get(label, [])] for label in ("price", "sku", "brand", "availability")
    }
    truth |= {label: labels[label] for label in ("gtin", "mpn") if label in labels}
    # Some labels take the point of "24.990" for a decimal one.
    truth["price"] += [f"{float(price) * 1000:.0f}" for price in truth["price"] if f"{float(price):.3f}" in block.text]
    if not truth["brand"] and "brand" in stated:
        del truth["brand"]
    names = [*stated.get("ld:name", ()), *stated.get("item:name", ())][:1]
    titled = [line for line in page.lines() if len(line) > len(page.title) / 3 and line.lower() in page.title.lower()]
    return truth | {"name": names or sorted(titled, key=len)[-1:]}


def _read_own_markup(page: Page) -> Truth:
    stated = read_stated(build_block(page))
    truth = {label: stated[label][:1] for label in ("name", "brand", "availability") if label in stated}
    if prices := stated.get("price") or stated.get("lowprice"):
        truth["price"] = [read_price(prices[0])]
    if codes := stated.get("productid"):
        truth["sku"] = re.findall(r"\d+", codes[0]) + stated.get("sku", [])
    return truth or {"name": []}


def _read_swde_labels(path: Path) -> dict[str, dict[str, list[str]]]:
    labels: dict[str, dict[str, list[str]]] = {}
    for site, field, number, values in _read_swde_rows(path):
        truth = labels.setdefault(f"camera/{site}/{number}.htm", {})
        if field == "price":
            truth["price"] = list(filter(None, map(read_price, values)))
        elif values:
            truth["name" if field == "model" else "brand"] = values[:1] if field == "model" else values
    return labels


def _read_swde_rows(path: Path) -> Iterator[tuple[str, str, str, list[str]]]:
    for _, content in _read_archive(path):
        head, _, *rows = content.decode("utf-8-sig").splitlines()
        _, site, field = head.split("\t")
        for number, _, *values in (row.split("\t") for row in rows):
            yield site, field, number, [html.unescape(value).strip(": ") for value in values if value != "<NULL>"]
