"""Fits the weights with which the pages of shops are grouped into products.

The pairs come from public sets of offers, from the real pages that are not of the test split, and from offers.py.
"""

import json
import lzma
import re
import tempfile
from collections.abc import Container, Iterable, Iterator
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from ecrf.database.matching.schema import Profile
from ecrf.datatypes import Record
from ecrf.mining.candidates.summary import PageSummary
from ecrf.schemas.product import PRODUCT, make_product_record, read_offer
from ecrf.schemas.product_evidence import are_variants, get_description
from training.matching.data import Pair, read_columns
from training.matching.families import make_family, make_namesake, make_stranger
from training.matching.fitting import Example, fit_model
from training.matching.offers import LANGUAGES, make_offer, make_shop
from training.mining.gold import unpack_pages

OFFER_SETS = ("wdc", "walmart_amazon")
FITTED_SPLITS = ("dev", "unlabelled")
_FAMILIES = 2500
_NAMESAKES = 5000
_QUOTED = re.compile(r'"\s*(.+?)\s*"(?:@[\w-]+)?(?:,? |$)')


class RealPage(NamedTuple):
    """The record of a real page, with the group that it belongs to."""

    record: Record
    product: str
    domain: str
    split: str
    title: str
    summary: PageSummary


def read_real_page(path: Path, product: str, domain: str, split: str) -> RealPage:
    """Read a page as `ecrf catalogue` does."""
    from ecrf.document.html import read_page
    from ecrf.kinds.product.reading import read_product
    from ecrf.mining.candidates.prepared import prepare_page

    page = read_page(path)
    summary = prepare_page(page).summary
    record = make_product_record(read_product(page), summary.pairs)
    return RealPage(record, product, domain, split, page.title, summary)


def read_real_pages(data: Path, folder: Path, splits: Container[str]) -> list[RealPage]:
    """Read the pages of the groups in some splits. They are unpacked in the folder."""
    unpack_pages(data, folder, ("camera", "phone", "nba"))
    return [
        read_real_page(folder / path, group["product"], group["domain"], group["split"])
        for group in map(json.loads, (data / "products" / "groups.jsonl").read_text("utf-8").splitlines())
        if group["split"] in splits
        for path in group["pages"] + group["extra_pages"]
    ]


def read_offer_pairs(data: Path, name: str) -> list[Pair]:
    """Read the labelled pairs of a set, such as "wdc_train"."""
    with lzma.open(data / "linking" / "offers" / f"{name}.txt.xz", "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    records = {text: _read_offer_text(text) for text in {text for row in rows for text in row[:2]}}
    return [(records[left], records[right], label == "1") for left, right, label in rows]


def _read_offer_text(text: str) -> Record:
    """Read one side of a pair. A title of WDC is a quoted name, and then words from elsewhere on its page."""
    columns = read_columns(text)
    title = columns["title"]
    if "brand" in columns:
        offer = {"name": title, "brand": columns["brand"], "mpn": columns["modelno"], "price": columns["price"]}
        return make_product_record(offer)
    name = next((found[1] for found in _QUOTED.finditer(title) if found[1] != "Null"), title)
    rest = re.sub(r'"(?:@[\w-]+)?|\bNull\b', " ", title.partition(name)[2])
    return make_product_record({"name": name}, [("", word) for word in rest.split()])


def make_examples(pairs: Iterable[Pair], weights: tuple[float, float] = (1.0, 1.0)) -> Iterator[Example]:
    """Yield the evidence on each pair that the schema would score. `weights` are those of a miss and of a match."""
    profiles: dict[int, Profile] = {}  # Each holds its record, so no id is used again.
    for *records, match in pairs:
        a, b = (profiles.setdefault(id(each), PRODUCT.profile(each, parsed=True)) for each in records)
        if not PRODUCT.is_unrelated(a, b):
            yield Example(PRODUCT.compare(a, b), match, weights[match])


def _may_be_variants(first: Record, second: Record) -> bool:
    """Return whether a public set may call two offers different only because they are variants."""
    a, b = (get_description(PRODUCT.profile(each, parsed=True)) for each in (first, second))
    words = [{token.text for token in each.name.tokens if not token.code} for each in (a, b)]
    is_alike = words[0] <= words[1] or words[1] <= words[0]
    has_same_codes = {token.text for token in a.codes} == {token.text for token in b.codes}
    return (is_alike and has_same_codes and not a.name.amounts.keys() & b.name.amounts.keys()) or are_variants(a, b)


def make_generated_pairs(seed: int, families: int) -> Iterator[Pair]:
    """Yield pairs of offers within invented families. Three shops sell each, most often in one language."""
    random = Random(seed)
    for _ in range(families):
        language = random.choice(LANGUAGES)
        shops = [make_shop(random, language if random.random() < 0.85 else random.choice(LANGUAGES)) for _ in range(3)]
        family = make_family(random, 3)
        if any(shop.placeholder or shop.language != language for shop in shops) or random.random() < 0.2:
            family.append(make_stranger(family[0], random))
        offers = [(make_offer(item, shop, random), item) for item in family for shop in random.choices(shops, k=3)]
        for (a, first), (b, second) in combinations(offers, 2):
            has_skus = "sku" in a and "sku" in b
            if first is not second and not has_skus and a.get("gtin", 0) == b.get("gtin"):
                continue  # Only the whole crawl shows that it is a placeholder.
            if first is not second and has_skus and random.random() < 0.01:
                yield a, b | {"sku": a["sku"]}, False  # as in two shops, by chance
            elif a != b and random.random() < (0.6 if first is second else 0.3):
                yield a, b, first is second


def make_namesake_pairs(seed: int, count: int) -> Iterator[Pair]:
    """Yield pairs of offers of two products that have one name, and whose data sheets tell them apart."""
    random = Random(seed)
    for _ in range(count):
        [item], language = make_family(random, 1, ("book", "food", "furniture")), random.choice(LANGUAGES)
        shops = random.choices([make_shop(random, language) for _ in range(2)], k=2)
        a, b = make_offer(item, shops[0], random), make_offer(make_namesake(item, random), shops[1], random)
        evidence = PRODUCT.compare(*(PRODUCT.profile(each, parsed=True) for each in (a, b)))
        found = evidence.get("rows", {})
        # Where variants or two shops' wordings may explain one row, it takes another to tell.
        is_told = len(found) > 1 or any(not each.endswith(("unlike sheets", "variants", "code")) for each in found)
        if is_told and not any(shop.placeholder for shop in shops):
            yield a, b, False


def make_shared_examples(data: Path) -> list[Example]:
    """Return the examples that owe nothing to the real pages."""
    examples = list(make_examples(make_generated_pairs(0, _FAMILIES)))
    examples += make_examples(make_namesake_pairs(0, _NAMESAKES))
    for name in OFFER_SETS:
        pairs = read_offer_pairs(data, f"{name}_train")
        examples += make_examples((pair for pair in pairs if pair[2] or not _may_be_variants(*pair[:2])), (0.3, 0.5))
    return examples


def make_page_examples(pages: Iterable[RealPage]) -> list[Example]:
    """Return the pairs of real pages within each domain: as they are read, and with nothing but their names."""
    whole = [page for page in pages if page.domain != "nba"]
    bare = [
        page._replace(record=make_product_record({"name": read_offer(page.record).get("name", "")})) for page in whole
    ]
    pairs = [
        (a.record, b.record, a.product == b.product)
        for each in (whole, bare)
        for a, b in combinations(each, 2)
        if a.domain == b.domain
    ]
    return list(make_examples(pairs, (0.5, 2.0)))


def fit_examples(examples: Iterable[Example]) -> dict[str, Any]:
    """Return the parameters of the model that fits the examples."""
    return fit_model(examples, hidden=4, starts=3, penalty=0.5, hidden_penalty=3.0, iterations=400)


def fit(data: Path) -> dict[str, Any]:
    """Fit the shipped weights."""
    with tempfile.TemporaryDirectory() as folder:
        pages = read_real_pages(data, Path(folder), FITTED_SPLITS)
    return fit_examples(make_shared_examples(data) + make_page_examples(pages))
