"""Finds pages of different products among those that were given as one product's."""

from collections.abc import Mapping, Sequence

from ecrf.mining.candidates.sources import TemplateIndex
from ecrf.mining.candidates.summary import PageSummary
from ecrf.mining.candidates.words import terms
from ecrf.schemas.product import make_product_record
from ecrf.schemas.product_conflicts import Kinship
from ecrf.schemas.product_groups import find_different

_MIN_ROW_NAMES = 2  # that two pages in one language share
_MIN_ROW_SHARE = 0.4  # of the shorter sheet; two languages may both have "Material" and "Format"
_MAX_NAMES = 50  # that each title is searched for
_MAX_ACRONYM = 4  # letters; "ISBN" and "EAN" are of no language


def find_different_pages(pages: Sequence[tuple[Mapping[str, str], str, PageSummary]]) -> tuple[int, int] | None:
    """Return the positions of two pages that plainly show different products, given offers, titles and summaries."""
    index = TemplateIndex()
    templates = [index.add(summary.sketch) for _, _, summary in pages]
    names = [
        {name.casefold() for name, _ in summary.pairs if not (name.isupper() and len(name) <= _MAX_ACRONYM)} - {""}
        for _, _, summary in pages
    ]

    def find_kinship(a: int, b: int) -> Kinship:
        needed = max(_MIN_ROW_NAMES, _MIN_ROW_SHARE * min(len(names[a]), len(names[b])))
        return Kinship(has_row_names=len(names[a] & names[b]) >= needed, has_template=templates[a] == templates[b])

    named = {offer["name"]: frozenset(terms(offer["name"])) for offer, _, _ in pages[:_MAX_NAMES] if "name" in offer}
    records = [make_product_record(_mend_name(offer, title, named), summary.pairs) for offer, title, summary in pages]
    return find_different(records, find_kinship)


def _mend_name(offer: Mapping[str, str], title: str, named: Mapping[str, frozenset[str]]) -> Mapping[str, str]:
    """Give a page another's name if its own <title> holds that name. Its own may be a misread heading or category."""
    own, titled = terms(offer.get("name", "")), set(terms(title))
    others = (name for name, words in named.items() if words and words <= titled and words.isdisjoint(own))
    return {**offer, "name": name} if (name := next(others, None)) else offer
