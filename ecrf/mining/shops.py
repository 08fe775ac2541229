"""Learns what a crawl shows about its shops' templates."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ecrf.mining.candidates.prepared import PageSummary
from ecrf.mining.candidates.sources import TemplateIndex


@dataclass(frozen=True)
class Shops:
    """What was learnt from a crawl. `Shops()` knows nothing."""

    index: TemplateIndex = field(default_factory=TemplateIndex)
    fixed: dict[int, dict[int, float]] = field(default_factory=dict)  # by template and text, its share of the products


def learn_shops(
    summaries: Iterable[tuple[int, PageSummary]], seeds: tuple[str, ...], names: Iterable[str] = ()
) -> Shops:
    """Learn the templates of a crawl. Each summary comes with its product's number, or -1 if it is only background."""
    shops = Shops()
    texts: defaultdict[int, defaultdict[int, list[PageSummary]]] = defaultdict(lambda: defaultdict(list))
    for number, (product, summary) in enumerate(summaries):
        texts[shops.index.add(summary.sketch)][product if product >= 0 else -1 - number].append(summary)
    for template, products in texts.items():
        if len(products) > 2:
            counts = Counter(text for pages in products.values() for text in pages[0].texts.tolist())
            shares = {text: (count - 1) / (len(products) - 1) for text, count in counts.items()}
            shops.fixed[template] = {text: share for text, share in shares.items() if share > 0.5}
    return shops
