"""Says whether two pages that fail to match are plainly of different products, so that `mine` may refuse them.

A wrong refusal leaves the user with no result. So the pages must contradict each other twice over, or share nothing
where one product's pages would.

So siblings that differ only in ordinary words, such as two flavours of one tea, are accepted.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from ecrf.database.matching.model import Evidence
from ecrf.database.matching.schema import Profile
from ecrf.schemas.product_alignment import Alignment, align_names
from ecrf.schemas.product_evidence import compare_products, count_page_amounts, get_description
from ecrf.schemas.product_names import name_script
from ecrf.schemas.product_records import Description
from ecrf.schemas.product_rows import count_rows
from ecrf.schemas.product_words import Part

_MAX_SERIES_NUMBER = 4  # characters; a longer number may be that of a variant
_MIN_AMOUNTS = 3  # of a page, for a translation to repeat some
_MIN_MARKS = 3  # of two pages together, for it to be telling that they share none
_MIN_AGREEMENTS = 4  # of amounts and rows, to outweigh names that share nothing in one language


class Kinship(NamedTuple):
    """What two pages have in common besides their products."""

    has_row_names: bool = False  # Then they are in one language.
    has_template: bool = False  # Then they are, unless their shop has several.


def are_plainly_different(first: Profile, second: Profile, kinship: Kinship) -> bool:
    """Return whether two records differ in a way that no translation or rewording explains."""
    a, b = get_description(first), get_description(second)
    evidence: Evidence = defaultdict(dict, compare_products(first, second))
    if any(value > 0 for field in ("gtin", "mpn", "sku") for value in evidence[field].values()):
        return False
    alignment = align_names(a, b)
    is_one_language = _list_scripts(a) == _list_scripts(b) and (
        kinship.has_row_names or (kinship.has_template and len({a.currency, b.currency} - {""}) < 2)
    )
    if _count_contradictions(alignment, evidence, is_one_language) >= 2:
        return True
    if not all(any(not token.code for token in each.name.tokens) for each in (a, b)):
        return False  # A bare part number may stand for any name.
    # In one shop, a brand may be that of all articles, while an article's translations have one SKU.
    is_other_article = is_one_language and kinship.has_template and any(evidence["sku"].values())
    if _share_words(alignment, evidence) or (_share_brand(a, b, evidence) and not is_other_article):
        return False
    if _share_facts(a, b, evidence, is_one_language and kinship.has_row_names):
        return False
    marks = _count_marks(a), _count_marks(b)
    has_other_nouns = all(any(side.iter_missing(Part.NOUN)) for side in alignment.sides)
    signs = has_other_nouns + (evidence["price"].get("far apart", 0) <= -0.75) + ("different" in evidence["gtin"])
    return is_one_language or (min(marks) + signs > 0 and sum(marks) + signs >= _MIN_MARKS)


def _count_contradictions(alignment: Alignment, evidence: Evidence, is_one_language: bool) -> int:
    a, b = (side.own for side in alignment.sides)
    model, name, amounts, rows = (evidence[field] for field in ("model", "name", "amounts", "rows"))
    is_rival = "another of the same series" in model
    has_own_words = is_one_language and "each has words that the other lacks" in name
    has_other_maker = "another author, maker or vintage" in rows
    contradictions = (
        "different" in evidence["brand"] and _repeats_brand(a) and _repeats_brand(b),
        amounts.get("the pages differ", 0) <= -1,
        is_rival or not model.keys().isdisjoint(("different", "another edition", "a short code has another ending")),
        is_rival and _have_rival_models(alignment, has_own_words),
        "another edition" in model and _differ_in_edition_alone(alignment),
        "the names give different ones" in amounts or "the other page contradicts a name's" in amounts,
        "one is made for the other" in model,
        "one is made for the other" in model and "only one is an accessory" in model,
        has_other_maker,
        has_other_maker and ("different" in evidence["gtin"] or has_own_words or len(rows) > 1),
        "more differ than agree" in rows,
        has_own_words and "they share the name proper" not in name and "the pages differ" in amounts,
    )
    return sum(contradictions)


def _list_scripts(description: Description) -> set[str]:
    """List the scripts of a name's words other than Latin, in which brands are printed everywhere."""
    return {name_script(word[0]) for word in description.name.words} - {"LATIN"}


def _repeats_brand(description: Description) -> bool:
    """Return whether a brand is also in the name proper or the data sheet. Otherwise it may be the shop's name."""
    word = description.brand[0]
    return word in description.words or any(t.text == word and t.is_head for t in description.name.tokens)


def _have_rival_models(alignment: Alignment, has_own_words: bool) -> bool:
    """Return whether the first codes that two names do not share follow the same letters, and are about as long.

    Long ones count only if each name has words of its own too.
    """
    x, y = (next((token.code for _, token in side.iter_missing(Part.CODE)), None) for side in alignment.sides)
    if not (x and y) or x.stem == y.stem or abs(len(x.text) - len(y.text)) > 1:
        return False
    is_short = max(len(x.stem), len(y.stem)) <= _MAX_SERIES_NUMBER
    return (is_short or has_own_words) and (x.prefix == y.prefix != "" or x.before == y.before != "")


def _differ_in_edition_alone(alignment: Alignment) -> bool:
    """Return whether all that parts two names is a word such as "Pro" straight after their model code."""
    missing = [(side, at, token) for side in alignment.sides for at, token in side.iter_missing(*Part)]
    return all(token.part is Part.EDITION and token.is_joined and at - 1 == side.shared for side, at, token in missing)


def _share_words(alignment: Alignment, evidence: Evidence) -> bool:
    """Return whether either page has a word or code of the other's name, the brands aside."""
    brands = {word for side in alignment.sides for word in side.own.brand}
    stems = [{t.code.stem for t in side.own.codes if t.code and len(t.code.stem) > 2} for side in alignment.sides]
    if "the other page states a code" in evidence["model"] or stems[0] & stems[1]:
        return True
    return any(
        (is_found or token.text in side.other.words) and token.text not in brands
        for side in alignment.sides
        for token, is_found in zip(side.own.name.tokens, side.is_found, strict=True)
    )


def _share_brand(a: Description, b: Description, evidence: Evidence) -> bool:
    """Return whether either page has the other's brand, in its own brand, name or data sheet."""
    is_named = not evidence["brand"].keys().isdisjoint(("the same", "only one names the other's"))
    return is_named or any(x.brand[0] in y.words for x, y in ((a, b), (b, a)) if x.brand)


def _share_facts(a: Description, b: Description, evidence: Evidence, has_row_names: bool) -> bool:
    """Return whether two data sheets have more in common than those of any two products would."""
    rows = count_rows(a.rows, b.rows)
    if rows["defining", True] > rows["defining", False] and not has_row_names:
        return True
    agreed, differing = count_page_amounts(a.amounts, b.amounts)
    agreed += any(value > 0 for finding, value in evidence["amounts"].items() if "name" in finding)
    if has_row_names:
        agreed += sum(count for (_, agrees), count in rows.items() if agrees)
        return agreed >= _MIN_AGREEMENTS + differing and "more differ than agree" not in evidence["rows"]
    # What pages in two languages print alike are names and codes.
    return agreed > differing or sum(len(word) > 3 for word in a.words & b.words) >= 2


def _count_marks(own: Description) -> int:
    """Count what a page has that another page of its product would repeat in any language. Sure marks count twice."""
    brand = 1 + _repeats_brand(own) if own.brand and own.brand[0].isascii() else 0
    has_code = any(token.is_head and token.code and token.code.specificity > 0.5 for token in own.codes)
    amounts = sum(map(len, own.amounts.values()))
    return brand + 2 * has_code + (amounts > 0) + (amounts >= _MIN_AMOUNTS)
