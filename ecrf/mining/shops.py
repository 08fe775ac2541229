"""Learns from a whole crawl what no single product shows: each shop's template, and the names of features.

The pages of other products in one template are each other's background: what they all print is the shop's own text. EM
then runs over the summaries of all pages. It learns which layouts of each template hold features, and which names
recur. Those names are the lexicon.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ecrf.mining.candidates.cues import Cues, Floats, Ints, Weights, logistic, number_keys, prior_weights
from ecrf.mining.candidates.lexicon import match_seeds
from ecrf.mining.candidates.sources import Sketch, TemplateIndex
from ecrf.mining.candidates.summary import PageSummary, hash_name
from ecrf.mining.candidates.words import CONNECTORS, terms
from ecrf.mining.em import estimate_layout_weights

_ROUNDS = 8
_MIN_FIXED_SHARE = 0.7  # of a template's other products, which must print a text for it to be the shop's own
_MIN_NAME_BELIEF = 0.8  # of a pair whose name counts for the lexicon
_MAX_LEXICON = 50_000  # the commonest names
_ANY_LAYOUT = -1
_MIN_WORD_NAMES = 3  # of the lexicon, that must have a word for it to be a seed
_MAX_LAYOUT_PAIRS = 6.0  # what a shop teaches of a layout weighs no more than this many of a product's own pairs


@dataclass
class Template:
    """What the pages of several products show about their template. The keys are the hashes of `summary.ROW`."""

    fixed: dict[int, float] = field(default_factory=dict)  # by pair or bullet, how surely every product has it
    layouts: dict[int, tuple[float, float]] = field(default_factory=dict)  # the expected true pairs, and all pairs

    def count_layouts(self, rows: NDArray[np.void]) -> Floats:
        """Return the counts of both layouts of each row, as [2, rows, 2]."""
        counts = [self.layouts.get(layout, (0, 0)) for layout in rows["layouts"].T.ravel().tolist()]
        return np.array(counts, float).reshape(2, -1, 2)


@dataclass
class Shops:
    """What was learnt from a crawl. `Shops()` knows nothing."""

    index: TemplateIndex = field(default_factory=TemplateIndex)
    templates: dict[int, Template] = field(default_factory=dict)  # by number in the index
    # By the hash of each name, the one layout in which it was found, where it is no news; or _ANY_LAYOUT.
    lexicon: dict[int, int] = field(default_factory=dict)
    words: frozenset[str] = frozenset()  # those that several names of the lexicon have, which are seeds in running text

    def find_template(self, sketch: Sketch) -> Template:
        """Return a page's template, which is empty unless the crawl had several products in it."""
        return self.templates.get(self.index.find(sketch)) or Template()

    def compute_cues(self, template: Template, rows: NDArray[np.void], seeded: NDArray[np.bool_]) -> Cues:
        """Compute what the crawl says of each of a page's pairs. `seeded` says whose name has a seed."""
        names, layouts = rows["name"].tolist(), number_keys(rows["layouts"][:, 1].tolist())
        fixed = np.array([template.fixed.get(text, 0) for text in rows["text"].tolist()], float)
        known = np.array(
            [
                self.lexicon.get(name, own) != own
                for name, own in zip(names, rows["layouts"][:, 1].tolist(), strict=True)
            ],
            bool,
        )
        # Many products share a value, or even all those of a data sheet. So a layout is the shop's own only if no row
        # of it varies, and nothing else speaks for it.
        sizes = np.bincount(layouts)[layouts]
        boilerplate = fixed * (np.bincount(layouts, (fixed == 0) | seeded | known | rows["in_sheet"])[layouts] == 0)
        return Cues.from_columns(
            "shop",
            len(rows),
            boilerplate=boilerplate * (sizes > 1),
            fixed=boilerplate * (sizes == 1),
            lexicon=known & ~seeded,
        )


def learn_shops(
    summaries: Iterable[tuple[int, PageSummary]],
    seeds: tuple[str, ...],
    names: Iterable[str] = (),
    weights: Weights | None = None,
) -> Shops:
    """Learn the templates and the lexicon of a crawl, in time that is linear in its pages.

    Each summary comes with the number of its product, or with -1 if the page is only background. `names` are those of
    the features in a stored catalogue.
    """
    pages = [(product if product >= 0 else -1 - number, page) for number, (product, page) in enumerate(summaries)]
    shops, names = Shops(), list(names)
    shops.lexicon = dict.fromkeys(map(hash_name, names), _ANY_LAYOUT)
    if len({product for product, _ in pages}) > 1:
        names += _run_em(shops, _find_templates(shops, pages, seeds), weights or prior_weights())
    counts = Counter(word for name in set(map(terms, names)) for word in set(name) if len(word) > 3 and word.isalpha())
    shops.words = frozenset(word for word, count in counts.items() if count >= _MIN_WORD_NAMES) - CONNECTORS
    return shops


def _find_templates(shops: Shops, pages: list[tuple[int, PageSummary]], seeds: tuple[str, ...]) -> list["_Group"]:
    """Group the pages by template, and add those templates to `shops` that have several products."""
    by_template, index = defaultdict(list), TemplateIndex()
    for product, page in pages:
        by_template[index.add(page.sketch)].append((product, page))
    groups = []
    for number, members in by_template.items():
        products = _group_variants(members)
        template = Template(_find_fixed_texts(products)) if len(products) > 1 else Template()
        if len(products) > 1:
            shops.templates[shops.index.add(index.sketches[number])] = template
        groups.append(_Group(template, members, len(products), seeds))
    return groups


def _group_variants(members: Sequence[tuple[int, PageSummary]]) -> list[list[PageSummary]]:
    """Group a template's pages by product. Those whose titles open alike count as one, as they may share everything."""
    by_opening: dict[int, int] = {}
    leaders: dict[int, int] = {}
    groups = defaultdict(list)
    for product, page in members:
        leader = leaders.setdefault(product, by_opening.setdefault(page.opening, product) if page.opening else product)
        groups[leader].append(page)
    return list(groups.values())


def _find_fixed_texts(products: list[list[PageSummary]]) -> dict[int, float]:
    """Return the pairs and bullets that most of a template's products have. Each product comes as its pages."""
    counts: Counter[int] = Counter()
    for pages in products:
        counts.update({text for page in pages for text in (*page.rows["text"].tolist(), *page.items.tolist())})
    others = len(products) - 1
    return {text: 1 - 0.5**others for text, count in sorted(counts.items()) if count - 1 >= _MIN_FIXED_SHARE * others}


class _Group:
    """The pages of one template, with their rows end to end."""

    def __init__(
        self, template: Template, members: list[tuple[int, PageSummary]], product_count: int, seeds: tuple[str, ...]
    ) -> None:
        self.template, self.product_count = template, product_count
        self.pages = [page for _, page in members]
        self.rows = np.concatenate([page.rows for page in self.pages])
        self.products = np.repeat([product for product, _ in members], [len(page.rows) for page in self.pages])
        self.linked = np.zeros(len(self.rows), bool)  # whether the product has the name in another template too
        self.seeded = [np.zeros(len(page.rows), bool) for page in self.pages]
        if seeds:
            matches = match_seeds((term for page in self.pages for name in page.names for term in terms(name)), seeds)
            for seeded, page in zip(self.seeded, self.pages, strict=True):
                seeded[:] = [not matches.keys().isdisjoint(terms(name)) for name in page.names]

    def fit_layouts(self, shops: Shops, weights: Weights) -> NDArray[np.bool_]:
        """Run EM for the template's layouts. Return whether each row is believed, and is not the shop's own text."""
        pages = zip(self.pages, self.seeded, strict=True)
        cues = Cues.stack([shops.compute_cues(self.template, page.rows, seeded) for page, seeded in pages])
        rows = self.rows
        scores = rows["score"] + weights["token.seed"] * np.concatenate(self.seeded) + cues.score(weights)
        scores += weights["link.name"] * self.linked
        keys, layouts = np.unique(rows["layouts"].T.ravel(), return_inverse=True)
        sizes, beliefs = np.bincount(layouts), logistic(scores)
        for _ in range(_ROUNDS):
            expected = np.bincount(layouts, np.tile(beliefs, 2))
            beliefs = logistic(scores + estimate_layout_weights(expected, sizes)[layouts].reshape(2, -1).sum(axis=0))
        if self.product_count > 1:
            # The product that is mined brings its own pairs, so its share of the counts is taken out.
            scales = np.minimum(1 - 1 / self.product_count, _MAX_LAYOUT_PAIRS / sizes)
            counts = zip((expected * scales).round(2).tolist(), (sizes * scales).round(2).tolist(), strict=True)
            is_shared = _count_distinct(layouts, np.tile(self.products, 2)) > 1
            self.template.layouts = {
                key: count for key, count, shared in zip(keys.tolist(), counts, is_shared, strict=True) if shared
            }
        return np.asarray((beliefs > _MIN_NAME_BELIEF) & (cues["shop.boilerplate"] + cues["shop.fixed"] == 0))


def _run_em(shops: Shops, groups: list[_Group], weights: Weights) -> list[str]:
    """Fit each template's layouts, add the names that recur to the lexicon, and fit again. Return those names."""
    _link_names(groups)
    believed = np.concatenate([group.fit_layouts(shops, weights) for group in groups])
    rows = np.concatenate([group.rows for group in groups])[believed]
    hashes, firsts, numbers = np.unique(rows["name"], return_index=True, return_inverse=True)
    counts = _count_distinct(numbers, np.concatenate([group.products for group in groups])[believed])
    layouts = rows["layouts"][:, 1].astype(np.int64)
    homes = np.where(_count_distinct(numbers, layouts) > 1, _ANY_LAYOUT, layouts[firsts])
    chosen = np.argsort(-counts, kind="stable")[: min(_MAX_LEXICON, (counts > 1).sum())]
    shops.lexicon = dict(zip(hashes[chosen].tolist(), homes[chosen].tolist(), strict=True)) | shops.lexicon
    for group in groups:
        if group.product_count > 1:
            group.fit_layouts(shops, weights)
    is_chosen = np.zeros(len(believed), bool)
    is_chosen[np.flatnonzero(believed)[firsts[chosen]]] = True
    return list(compress((name for group in groups for page in group.pages for name in page.names), is_chosen))


def _link_names(groups: list[_Group]) -> None:
    """Mark the rows whose name another shop prints for the same product, as the links of a product's graph do."""
    sizes = [len(group.rows) for group in groups]
    keys = np.concatenate([(group.products.astype(np.int64) << 32) | group.rows["name"] for group in groups])
    numbers = np.unique(keys, return_inverse=True)[1]
    linked = _count_distinct(numbers, np.repeat(np.arange(len(groups)), sizes))[numbers] > 1
    for group, part in zip(groups, np.split(linked, np.cumsum(sizes)[:-1]), strict=True):
        group.linked = part


def _count_distinct(keys: Ints, values: Ints) -> Ints:
    """Return for each key, which are numbered from 0, how many different values it comes with."""
    return np.bincount(np.unique((keys.astype(np.int64) << 32) | (values & 0xFFFFFFFF)) >> 32)
