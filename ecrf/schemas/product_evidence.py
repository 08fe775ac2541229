"""Compares the records of two pages, and says what speaks for and against their being of one product.

Sibling models differ in one code or word, while the names of one product may differ in all else. So a difference is
found together with its place: in the model code, beside it, in the name proper, or in the description that follows.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Mapping

from ecrf.database.matching.base import Findings
from ecrf.database.matching.model import CIRCUMSTANCES, STRICT, Evidence
from ecrf.database.matching.schema import Profile
from ecrf.schemas.product_alignment import align_names
from ecrf.schemas.product_codes import Likeness, compare_codes
from ecrf.schemas.product_models import compare_models
from ecrf.schemas.product_names import is_size
from ecrf.schemas.product_records import Description, describe
from ecrf.schemas.product_rows import compare_rows
from ecrf.schemas.product_wording import compare_words

_MIN_SKU = 5  # characters; shorter ones recur from shop to shop
_MIN_SPECIFICITY = 0.5  # of a shared code, for it to excuse rows that differ
_ROUNDING = 0.015  # the share by which two printings of an amount may differ
_MIN_CUT = 8  # Below it, the decimals of an amount tell models apart.
_DIMENSIONS = {"in": ("length", 25.4), "mm": ("length", 1.0)}  # of the measures that names keep apart


def get_description(profile: Profile) -> Description:
    """Return a record as it is compared. It is read on first use."""
    if profile.prepared is None:
        profile.prepared = describe(profile.record)
    description: Description = profile.prepared
    return description


def are_unrelated(first: Profile, second: Profile) -> bool:
    """Return whether two records share no word, code or identifier."""
    a, b = get_description(first), get_description(second)
    if not (a.spellings.isdisjoint(b.spellings) and a.gtins.isdisjoint(b.gtins)):
        return False
    stems = [{code.stem for code in (each.mpn, *(token.code for token in each.codes)) if code} for each in (a, b)]
    return stems[0].isdisjoint(stems[1])


def compare_products(first: Profile, second: Profile) -> Evidence:
    """Return the evidence on whether two records describe one product. It is the same in either order."""
    a, b = get_description(first), get_description(second)
    alignment = align_names(a, b)
    is_variant = are_variants(a, b)
    evidence = {
        "model": compare_models(alignment, is_variant),
        "name": compare_words(alignment),
        "brand": _compare_brands(a, b),
        "gtin": _compare_gtins(a, b),
        "mpn": _compare_mpns(a, b),
        "sku": _compare_skus(a, b, is_variant),
        "amounts": _compare_named_amounts(a, b) | _compare_page_amounts(a.amounts, b.amounts),
        "price": _compare_prices(a, b),
    }
    if "they share words" not in evidence["name"]:  # Two shops may use one SKU for any two things.
        evidence["sku"].pop("the same", None)
    is_identified = any(evidence[field].get("the same") for field in ("gtin", "mpn"))
    is_coded = is_identified or alignment.specificity > _MIN_SPECIFICITY
    excuse = "under one code" if is_coded else "between variants" if is_variant or _state_variants(a, b) else ""
    evidence["rows"] = compare_rows(a.rows, b.rows, a.name.words | b.name.words, excuse)
    # The less that codes and identifiers say, the more rests on the words.
    evidence[CIRCUMSTANCES] = {STRICT: 0.0 if is_identified else 1 - alignment.specificity}
    return {field: found for field, found in evidence.items() if found}


def are_variants(a: Description, b: Description) -> bool:
    """Return whether two names give different colours or sizes, which explains different identifiers."""
    x, y = a.name, b.name
    sizes = [
        (x.amounts[measure], y.amounts[measure]) for measure in x.amounts if measure in y.amounts and is_size(measure)
    ]
    return any(p and q and p != q for p, q in ((x.colours, y.colours), (x.sizes, y.sizes), *sizes))


def _state_variants(a: Description, b: Description) -> bool:
    """Return whether two data sheets give different colours, sizes or formats."""
    return not (a.variant <= b.variant or b.variant <= a.variant)


def _name_difference(a: Description, b: Description) -> str:
    """Return the finding on two identifiers that differ, which depends on whether the names show variants."""
    if are_variants(a, b):
        return "different, as those of variants are"
    shown = [(bool(x.colours), bool(x.sizes), set(filter(is_size, x.amounts))) for x in (a.name, b.name)]
    return "different" if shown[0] == shown[1] else "different, and only one name shows a variant"


def _states_brand(brand: tuple[str, ...], other: Description) -> bool:
    """Return whether a page has a brand's first word, or a short form of it, in its own brand or name."""
    first, whole, own = brand[0], "".join(brand), "".join(other.brand)
    if first in other.spellings or whole in other.spellings:
        return True
    initials = ["".join(word[0] for word in each) for each in (brand, other.brand)]
    return bool(own) and (whole[:4] == own[:4] or initials[0].startswith(own) or initials[1].startswith(whole))


def _compare_brands(a: Description, b: Description) -> Findings:
    stated = [_states_brand(x.brand, y) for x, y in ((a, b), (b, a)) if x.brand]
    if any(stated):
        return {"the same": 1.0} if all(stated) else {"only one names the other's": -1.0}
    if not stated or any(x.brand and x.brand[0] in y.words for x, y in ((a, b), (b, a))):
        return {}
    if len(stated) == 1:
        return {"only one has it": -1.0}
    return {"different": -1.0} if a.brand[0].isascii() == b.brand[0].isascii() else {}


def _have_like_skus(a: Description, b: Description) -> bool:
    """Return whether two SKUs differ but look like those of one shop."""
    return a.sku != b.sku and len(a.sku) == len(b.sku) and a.sku[:2] == b.sku[:2] and a.currency == b.currency


def _compare_gtins(a: Description, b: Description) -> Findings:
    if not (a.gtins and b.gtins):
        return {}
    if a.gtins.isdisjoint(b.gtins):
        return {_name_difference(a, b): -1.0}
    return {"the same": 1.0} | ({"one shop seems to give it to two articles": -1.0} if _have_like_skus(a, b) else {})


def _compare_mpns(a: Description, b: Description) -> Findings:
    if a.mpn and b.mpn:
        likeness = compare_codes(a.mpn, b.mpn)
        if likeness is Likeness.SAME:
            found = {"the same": min(a.mpn.specificity, b.mpn.specificity)}
            return found | ({"one shop seems to give it to two articles": -1.0} if _have_like_skus(a, b) else {})
        if likeness > Likeness.RIVAL:
            return {"the same but for its ending": min(a.mpn.specificity, b.mpn.specificity)}
    stated = [x.mpn.specificity for x, y in ((a, b), (b, a)) if x.mpn and _states_mpn(x, y)]
    if stated:
        return {"the other page states it": max(stated)}
    return {_name_difference(a, b): -1.0} if a.mpn and b.mpn else {}


def _states_mpn(a: Description, b: Description) -> bool:
    codes = (token.code for token in b.codes if token.code and not token.is_target)
    return a.mpn is not None and (
        a.mpn.text == b.sku
        or a.mpn.text in b.words
        or any(compare_codes(a.mpn, code) >= Likeness.EXTENDED for code in codes)
    )


def _compare_skus(a: Description, b: Description, is_variant: bool) -> Findings:
    if len(a.sku) >= _MIN_SKU and a.sku == b.sku:
        return {"the same": min(len(a.sku), 10) / 10}
    return {"different, in what seems one shop": -1.0} if _have_like_skus(a, b) and not is_variant else {}


def _share_amount(first: Collection[float], second: Collection[float]) -> bool:
    """Return whether two sets have an amount in common. A shop may cut 12.6 down to 12."""
    return any(
        math.isclose(x, y, rel_tol=_ROUNDING) or (min(x, y) >= _MIN_CUT and min(x, y) == max(x, y) // 1)
        for x in first
        for y in second
    )


def _list_stated(description: Description, measure: str) -> list[float]:
    """Return the amounts of one measure that a page states outside its name."""
    dimension, size = _DIMENSIONS.get(measure, (measure, 1.0))
    return [amount / size for amount in description.amounts.get(dimension, ())]


def _compare_named_amounts(a: Description, b: Description) -> Findings:
    """Compare the amounts in each name with those in the other, or else with those on the other's page."""
    counts: dict[str, float] = defaultdict(float)
    for measure in sorted(a.name.amounts.keys() | b.name.amounts.keys()):
        x, y = (each.name.amounts.get(measure) for each in (a, b))
        if x and y and _share_amount(x, y):
            counts["the names give the same"] += 1 / 3
        elif x and y and measure.startswith("after "):
            counts["the names give other versions"] = -1.0
        elif x and y and is_size(measure):
            counts["the names give other sizes"] = -1.0
        elif x and y:
            counts["the names give other lengths" if measure == "mm" else "the names give different ones"] -= 1.0
        elif not is_size(measure) and (stated := _list_stated(b if x else a, measure)):
            if _share_amount(x or y or (), stated):
                counts["the other page confirms a name's"] += 1 / 3
            else:
                counts["the other page contradicts a name's"] -= 1.0
    return {finding: max(-2.0, min(count, 1.0)) for finding, count in counts.items()}


def count_page_amounts(a: Mapping[str, set[float]], b: Mapping[str, set[float]]) -> tuple[int, int]:
    """Count the dimensions in which two pages agree, and differ. Variants differ in storage, so that is left out."""
    agreed = [_share_amount(a[dimension], b[dimension]) for dimension in a.keys() & b.keys() - {"storage"}]
    return sum(agreed), agreed.count(False)


def _compare_page_amounts(a: Mapping[str, set[float]], b: Mapping[str, set[float]]) -> Findings:
    agreed, differing = count_page_amounts(a, b)
    found = {"the pages agree": min(agreed, 5) / 5, "the pages differ": -min(differing, 4) / 2}
    found["the pages differ more than they agree"] = -float(differing > max(agreed, 1))
    return {finding: value for finding, value in found.items() if value}


def _compare_prices(a: Description, b: Description) -> Findings:
    if not (a.price and b.price and a.currency == b.currency):
        return {}
    doublings = abs(math.log2(a.price) - math.log2(b.price))
    return {"about the same": 1 - 3 * doublings} if doublings < 1 / 3 else {"far apart": -min(doublings - 1 / 3, 3) / 2}
