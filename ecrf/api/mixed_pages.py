"""Finds pages of different products among those that were given as one product's."""

from collections.abc import Mapping, Sequence

from ecrf.mining.candidates.sources import TemplateIndex
from ecrf.mining.candidates.summary import PageSummary
from ecrf.schemas.product import make_product_record
from ecrf.schemas.product_conflicts import Kinship
from ecrf.schemas.product_groups import find_different

_MIN_ROW_NAMES = 2  # that two pages in one language share
_MIN_ROW_SHARE = 0.4  # of the shorter sheet; two languages may both have "Material" and "Format"
_MAX_ACRONYM = 4  # letters; "ISBN" and "EAN" are of no language


def find_different_pages(pages: Sequence[tuple[Mapping[str, str], PageSummary]]) -> tuple[int, int] | None:
    """Return the positions of two pages that plainly show different products, given their offers and summaries."""
    index = TemplateIndex()
    templates = [index.add(summary.sketch) for _, summary in pages]
    names = [
        {name.casefold() for name, _ in summary.pairs if not (name.isupper() and len(name) <= _MAX_ACRONYM)} - {""}
        for _, summary in pages
    ]

    def find_kinship(a: int, b: int) -> Kinship:
        needed = max(_MIN_ROW_NAMES, _MIN_ROW_SHARE * min(len(names[a]), len(names[b])))
        return Kinship(has_row_names=len(names[a] & names[b]) >= needed, has_template=templates[a] == templates[b])

    return find_different([make_product_record(offer, summary.pairs) for offer, summary in pages], find_kinship)
