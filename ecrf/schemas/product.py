"""The schema of a product. A record describes one page's offer, and an object's record collects those of its pages.

    product_records.py   makes a page's record, and reads it for comparing
    product_names.py     splits a name, with the word lists of product_words.py and the codes of product_codes.py
    product_evidence.py  compares two records. product_alignment.py aligns their names, which product_models.py and
                         product_wording.py then compare.
    product_rows.py      compares the rows of two data sheets
    product_conflicts.py says whether two records are plainly of different products
    product_groups.py    groups records in memory

training/matching/products.py fits the weights.

Without a shared code or identifier, translations stay apart, and so may a book's editions and pages that word one row
differently. A valid GTIN that a shop gives to only two or three products may join them.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ecrf.database.matching import IDENTIFIER, TEXT
from ecrf.database.matching.schema import Attribute, Schema
from ecrf.datatypes import Record
from ecrf.schemas.product_evidence import are_unrelated, compare_products
from ecrf.schemas.product_records import Description, describe, make_product_record, read_offer
from ecrf.schemas.product_words import Part

__all__ = ["PRODUCT", "make_product_record", "read_offer"]

_MAX_KEYED = 3  # codes of a name, and pairs of its words
_MIN_KEYED_SKU = 8  # characters


class _ProductSchema(Schema):
    """A schema whose blocking keys are read from within the name, where one attribute gives several."""

    def exact_keys(self, record: Record, parts: dict[str, str] | None = None) -> list[str]:
        """Return the keys that find a product among many whose names share most words. Databases store these."""
        description = describe(record)
        keys = [f"gtin|{gtin}" for gtin in sorted(description.gtins)]
        keys += [f"sku|{description.sku}"] if len(description.sku) >= _MIN_KEYED_SKU else []
        return list(dict.fromkeys([*keys, *_iter_name_keys(description)]))


def _iter_name_keys(description: Description) -> Iterator[str]:
    """Yield keys of a name's codes and of the words of its name proper, which colours and sizes do not change."""
    head = [token for token in description.name.tokens if token.is_head]
    marks = " ".join(sorted({token.text for token in head if token.part in (Part.EDITION, Part.ACCESSORY)}))
    codes = [token.code for token in description.codes[:_MAX_KEYED] if token.code]
    for code in filter(None, (*codes, description.mpn)):
        if len(code.stem) >= 5:
            yield f"code|{code.stem}"
        elif code.specificity:
            yield f"code|{code.prefix[-2:] or code.before[-2:]}{code.stem}"
    for code in codes[:1]:  # This one tells a product from its editions and accessories, which may be many.
        yield f"model|{(code.before + code.prefix)[-6:]}{code.stem}|{marks}"
    words = [token.text for token in head if token.text not in description.brand]
    for kept in filter(None, (words, words[1:] if len(words) > 2 else ())):  # The first may be a brand.
        yield f"words|{' '.join(sorted(set(kept)))}"
    if not any(code.specificity > 0.5 for code in codes):
        yield from (f"words|{' '.join(sorted(pair))}" for pair in pairwise(words[: _MAX_KEYED + 1]))


PRODUCT: Schema = _ProductSchema(
    name="product",
    attributes=(
        Attribute(name="name", role="key", matcher=TEXT, multivalued=True),
        Attribute(name="brand", role="important", matcher=TEXT, multivalued=True),
        Attribute(name="mpn", role="important", matcher=IDENTIFIER, multivalued=True),
        Attribute(name="gtin", role="important", matcher=IDENTIFIER, multivalued=True),
        Attribute(name="sku", role="other", matcher=TEXT, multivalued=True),
    ),
    weights=Path(__file__).with_name("product_weights.json"),
    compare_records=compare_products,
    is_unrelated=are_unrelated,
)
