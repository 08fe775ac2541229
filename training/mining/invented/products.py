"""Invents labelled products in the format of `training.mining.gold`."""

from collections import Counter
from itertools import cycle, islice
from random import Random

from training.mining.invented.facts import invent_goods, read_vocabulary
from training.mining.invented.pages import PageWriter, invent_shop

PROMINENT_SOURCES = ("heading", "highlight")


def find_important(pages: list[dict]) -> list[dict]:
    """Return the attributes that some page has in a heading or highlight, and that two state, if there are two."""
    stated = Counter(attribute for page in pages for attribute in {label["attr"] for label in page["tuples"]})
    prominent = {label["attr"] for page in pages for label in page["tuples"] if label["source"] in PROMINENT_SOURCES}
    return [{"attr": name} for name in sorted(prominent - {None, "identity"}) if stated[name] >= min(2, len(pages))]


def invent_products(vocabulary_name: str, count: int, *, seed: int = 0, bare_share: float = 0) -> list[dict]:
    """Invent products of each kind in turn, from the vocabulary "fitted" or "unseen". Each has one to five pages.

    In `bare_share` of those with several pages, the headings and highlights are left out after labelling. What is
    important must then be told from the data sheets alone.
    """
    random, vocabulary, products = Random(seed), read_vocabulary(vocabulary_name), []
    for domain, kind in islice(cycle(vocabulary["kinds"].items()), count):
        goods = invent_goods(random, vocabulary, kind)
        shops = [invent_shop(random, vocabulary["markup"]) for _ in range(random.choice((1, 1, 2, 3, 3, 4)))]
        if len(shops) > 1 and random.random() < 0.2:
            shops.append(shops[0])  # a sister shop, on the same template
        bare = len(shops) > 1 and random.random() < bare_share
        pages = [PageWriter(random, goods, shop).write(bare=bare) for shop in shops]
        lexicon = [fact.name for fact in goods.facts if random.random() < 0.2 + 0.5 * fact.appeal]
        product = {"domain": domain, "pages": pages, "important": find_important(pages), "bare": bare}
        products.append(product | {"lexicon": lexicon if random.random() < 0.5 else []})
    return products
