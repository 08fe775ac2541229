"""Accuracy of the offers that the product model reads, on shops that it was not fitted to."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from benchmarks.suite.setting import Setting
from benchmarks.suite.tables import Table
from ecrf.datatypes import Block, Record
from ecrf.extraction.model import Model
from ecrf.kinds.product.blocks import build_block
from ecrf.kinds.product.choice import Weights, choose_values, shows_product
from ecrf.kinds.product.record import build_record
from training.product.choosing import gather_findings
from training.product.real import RealPage, read_real_pages, read_zyte_labels, strip_markup
from training.product.train import FOLDS, Trainer

FILES = ("products/modern.tar.xz", "products/public_labels/modern_zyte.json")
FIELDS = ("price", "sku", "brand", "availability", "gtin")
VIEWS = ("text and markup", "markup alone", "text alone")


def make_comparable(field: str, value: str) -> object:
    """Return a price as a number, and anything else as its letters and digits, without case or accents."""
    if field == "price":
        return Decimal(value)
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", value).casefold()))


def score_fields(offers: Mapping[str, Record], labels: Mapping[str, Mapping[str, Sequence[str]]]) -> dict[str, float]:
    """Return each field's F1 by the rule of Zyte's benchmark: a page's value is right if it is among its labels."""
    scores = {}
    for field in FIELDS:
        right = found = wanted = 0
        for path, truth in labels.items():
            value, accepted = offers[path].get(field), [make_comparable(field, each) for each in truth.get(field, ())]
            right += value is not None and make_comparable(field, value) in accepted
            found, wanted = found + (value is not None), wanted + bool(accepted)
        scores[field] = 200 * right / (found + wanted)
    return scores


def read_offers(model: Model, weights: Weights, pages: Sequence[RealPage], view: str) -> dict[str, Record]:
    """Return each page's offer, by path. With markup alone there is no heading, so no page is judged and skipped."""
    blocks = [build_block(strip_markup(each.page) if view == "text alone" else each.page) for each in pages]
    if view == "markup alone":
        blocks = [Block(block.text[: block.runs[0].start]) for block in blocks]
    return {
        each.path: build_record(found.block, choose_values(found.candidates, weights))
        if view == "markup alone" or shows_product(found.page_evidence, weights)
        else {}
        for each, found in zip(pages, gather_findings(model, blocks), strict=True)
    }


def score_unseen_shops(setting: Setting) -> Iterator[Table]:
    data = setting.need(*FILES)
    pages, labels = read_real_pages(data), read_zyte_labels(data)
    trainer, offers = Trainer(pages), {view: dict[str, Record]() for view in VIEWS}
    for fold in range(FOLDS):
        model, weights = trainer.fit(left_out=[fold])
        for view in VIEWS:
            offers[view] |= read_offers(
                model, weights, [page for page in pages if trainer.folds[page.shop] == fold], view
            )
    note = f"on the {len(labels)} modern pages, in {FOLDS} folds by shop"
    yield Table(
        "Offers", {view: {**score_fields(offers[view], labels)} for view in VIEWS}, f"F1 in per cent, {note}.", 1
    )
    products, others = ([page.path for page in pages if bool(page.truth) is flag] for flag in (True, False))
    yield Table(
        "Pages taken for a product",
        {
            view: {
                "product pages skipped": f"{sum(not offers[view][path] for path in products)} of {len(products)}",
                "other pages accepted": f"{sum(bool(offers[view][path]) for path in others)} of {len(others)}",
            }
            for view in VIEWS
            if view != "markup alone"
        },
        "The modern pages, cameras, phones and pages without a product, in the same folds.",
    )
