"""Compares the product of a page's markup with the one that the page prints. A cache or a template may give another."""

from __future__ import annotations

from enum import IntEnum

from ecrf.kinds.product.lines import split_name
from ecrf.kinds.product.survey import Survey

PRODUCT_SOURCES = ("ld", "item", "more")  # of the lines that come from the markup's product


class Fit(IntEnum):
    """How well the markup's product fits the page. Trained models hold the numbers."""

    UNKNOWN = 1  # It has no name, or one in another script.
    SAME_NAME = 2
    SAME_PRICE = 3  # Its name is another, which may be a translation or the warehouse's.
    LIKE_NAME = 4  # A few words are shared, as by two products of one brand.
    OTHER_NAME = 5


def fit_markup(survey: Survey) -> Fit:
    """Compare the markup's names with the heading and the titles, and its price with the first printed ones."""
    heading = survey.heading
    if "name" not in survey.stated or not heading.end:
        return Fit.UNKNOWN
    printed = survey.block.text[survey.begins[heading.first] : survey.ends[heading.end - 1]]
    own, *titles = (split_name(text) for text in (printed, *survey.stated.get("title", ())))
    names = [split_name(name) for name in survey.stated["name"]]
    share = max(len(name & each) / max(min(len(name), len(each)), 1) for name in names for each in (own, *titles))
    if share > 0.5:
        return Fit.SAME_NAME
    # A heading that no title confirms may be a slogan or the shop's name.
    if all(map(own.isdisjoint, titles)) or _is_latin(own) != _is_latin(names[0]):
        return Fit.UNKNOWN
    marked = {amount.value for amount in survey.amounts if survey.lines[amount.line].source in PRODUCT_SOURCES}
    if marked.intersection([amount.value for amount in survey.amounts if amount.element >= heading.first][:3]):
        return Fit.SAME_PRICE
    return Fit.LIKE_NAME if share else Fit.OTHER_NAME


def _is_latin(words: set[str]) -> bool:
    return max(words, default="") < "\u0250"
