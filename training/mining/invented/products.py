"""Invents labelled products in the format of `training.mining.gold`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import cycle, islice
from random import Random

from training.mining.invented.facts import invent_goods, read_vocabulary
from training.mining.invented.pages import PageWriter, invent_shop


def find_prominent(pages: list[dict]) -> set[str]:
    """Return the attributes that one of the pages has in a heading or a list of highlights."""
    labels = [label for page in pages for label in page["tuples"] if label["source"] in ("heading", "highlight")]
    return {label["attr"] for label in labels} - {None, "identity"}


def find_important(pages: list[dict], telling: Iterable[str] = ()) -> list[dict]:
    """Return those of the prominent and the `telling` attributes that two pages state, if there are two pages."""
    stated = Counter(attribute for page in pages for attribute in {label["attr"] for label in page["tuples"]})
    names = sorted(find_prominent(pages).union(telling))
    return [{"attr": name} for name in names if stated[name] >= min(2, len(pages))]


def invent_products(vocabulary_name: str, count: int, *, seed: int = 0, bare_share: float = 0) -> list[dict]:
    """Invent products of each kind in turn, from the vocabulary "fitted" or "unseen". Each has one to five pages.

    In `bare_share` of them, no shop has a byline, highlights or facts after the product's name. Where nothing is
    prominent, the most telling facts are the important ones, as their rows' order, looks and agreement show. A single
    page without emphasis cannot show that, so it has none.
    """
    random, vocabulary, products = Random(seed), read_vocabulary(vocabulary_name), []
    for domain, kind in islice(cycle(vocabulary["kinds"].items()), count):
        goods = invent_goods(random, vocabulary, kind)
        shops = [invent_shop(random, vocabulary["markup"]) for _ in range(random.choice((1, 1, 2, 3, 3, 4)))]
        if len(shops) > 1 and random.random() < 0.2:
            shops.append(shops[0])  # a sister shop, on the same template
        if random.random() < bare_share:
            shops = [replace(shop, title_separator=None, byline=None, highlights=None, extras=None) for shop in shops]
        pages = [PageWriter(random, goods, shop).write() for shop in shops]
        is_bare = not find_prominent(pages) and (len(shops) > 1 or shops[0].emphasis)
        telling = [fact.name for fact in goods.facts if is_bare and fact.appeal > 0.3]
        lexicon = [fact.name for fact in goods.facts if random.random() < 0.2 + 0.5 * fact.appeal]
        product = {"domain": domain, "pages": pages, "important": find_important(pages, telling)}
        products.append(product | {"lexicon": lexicon if random.random() < 0.5 else []})
    return products
