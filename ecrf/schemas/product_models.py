"""Compares what names a model in two aligned names: codes, numbers, and words such as "Pro" and "case"."""

from __future__ import annotations

from collections.abc import Iterator

from ecrf.database.matching.base import Findings
from ecrf.schemas.product_alignment import Alignment, Side
from ecrf.schemas.product_codes import Code, Likeness, compare_codes
from ecrf.schemas.product_records import Description
from ecrf.schemas.product_words import Part

_MAX_SHORT_CODE = 3  # characters. One more letter on so short a code makes another model, as in "6S".


def compare_models(alignment: Alignment, is_variant: bool) -> Findings:
    """Compare the codes and numbers of two names, and the words that tell siblings and accessories apart."""
    found: Findings = {}
    if alignment.specificity:
        found["the names share a code"] = alignment.specificity
    models = [side.model is not None and side.is_found[side.model] for side in alignment.sides]
    if all(models) and (alignment.specificity > 0.4 or any(map(_is_model_named, alignment.sides))):
        found["the same"] = 1.0
    for side, opposite in (alignment.sides, alignment.sides[::-1]):
        for finding, value in (*_judge_codes(side, opposite, is_variant), *_judge_listed_words(side, opposite)):
            found[finding] = max(value, found.get(finding, 0.0), key=abs)
        if _is_made_for(side):
            found["one is made for the other"] = -1.0
    return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))


def _is_model_named(side: Side) -> bool:
    """Return whether a shared word comes before the model code. A short code means little without one."""
    return any(side.is_found[: side.model])


def _is_made_for(side: Side) -> bool:
    """Return whether a name has the other's model, or most of what they share, after a word such as "for"."""
    tokens = side.own.name.tokens
    start = next((at for at, token in enumerate(tokens) if token.is_target), 0)
    if not start or side.is_found[start - 1]:  # Both may be that thing: "case for X" and "X case".
        return False
    if side.shared is not None and (partner := side.partners[side.shared][1]):
        return tokens[side.shared].is_target and not partner.is_target
    targets = {token.text for token in side.other.name.tokens if token.is_target}
    shared = [token for at, token in enumerate(tokens) if side.is_found[at] and token.text not in targets]
    return sum(token.is_target for token in shared) > max(1, len(shared) / 2)


def _is_stated(code: Code, page: Description) -> bool:
    """Return whether a page has a code outside its name."""
    is_mpn = page.mpn is not None and compare_codes(code, page.mpn) > Likeness.RIVAL
    return is_mpn or (code.specificity > 0.5 and (code.text in page.words or code.text == page.sku))


def _judge_codes(side: Side, opposite: Side, is_variant: bool) -> Iterator[tuple[str, float]]:
    tokens = side.own.name.tokens
    spare = [token.code for at, token in opposite.iter_missing(Part.CODE) if token.code and at in opposite.partners]
    for at, (likeness, partner) in side.partners.items():
        code = tokens[at].code
        if code is None:
            continue
        if partner and partner.code and likeness > Likeness.RIVAL:
            if at == side.model and likeness < Likeness.SAME:
                is_short = max(len(code.prefix), len(partner.code.prefix)) + len(code.stem) <= _MAX_SHORT_CODE
                yield _name_ending(likeness, is_short, side), -1.0
        elif not side.is_found[at]:
            has_rival = any(compare_codes(code, each) is Likeness.RIVAL for each in spare)
            is_open = opposite.model is not None and not opposite.is_found[opposite.model]
            # A page that has a rival code may well list this one too, in a comparison of models.
            if not has_rival and _is_stated(code, side.other):
                yield "the other page states a code", code.specificity
            else:
                yield _name_missing_code(side, at, has_rival, is_open, is_variant), -1.0


def _name_ending(likeness: Likeness, is_short: bool, side: Side) -> str:
    if is_short:
        return "a short code has another ending"
    if likeness is Likeness.EXTENDED:
        has_colour = side.own.name.colours or side.other.name.colours
        return "one code has a further ending, perhaps for a colour" if has_colour else "one code has a further ending"
    is_variant = side.own.name.colours != side.other.name.colours
    return "the endings differ, as those of colours do" if is_variant else "the endings differ"


def _name_missing_code(side: Side, at: int, has_rival: bool, is_open: bool, is_variant: bool) -> str:
    """Say what it means that a code is not in the other name. `is_open` says that the other's model is missing too."""
    token = side.own.name.tokens[at]
    is_number = len(token.text) <= 2 or (token.code is not None and not token.code.specificity)
    is_part_number = len(token.text) >= 6 and sum(map(str.isdecimal, token.text)) >= 5
    if has_rival and is_part_number and is_variant and side.shared is None:
        return "the only codes differ, perhaps as those of variants do"
    if has_rival and is_part_number and side.shared is not None:
        return "part numbers differ, as those of variants do" if is_variant else "part numbers differ"
    if has_rival and (at == side.model or (token.is_head and not is_part_number and at - 1 == side.shared)):
        return "another of the same series"
    if has_rival:
        return "further numbers differ" if is_number else "further codes differ"
    if at == side.model and is_open:
        return "different"
    if is_number:
        is_close = token.is_head and token.is_joined and side.is_found[at - 1]
        return "only one has a number after the shared words" if is_close else "only one has a number"
    return "only one has a code" if at == side.model and side.shared is None else "one has a further code"


def _is_beside_code(side: Side, at: int) -> bool:
    """Return whether a word comes just before a shared code, or at most two words after one, with no break between."""
    tokens = side.own.name.tokens
    return any(
        tokens[each].code
        and side.is_found[each]
        and all(t.is_joined for t in tokens[min(each, at) + 1 : max(each, at) + 1])
        for each in range(max(at - 2, 0), min(at + 2, len(tokens)))
    )


def _judge_listed_words(side: Side, opposite: Side) -> Iterator[tuple[str, float]]:
    for at, token in side.iter_missing(Part.EDITION, Part.ACCESSORY, Part.WEARER, Part.SIZE):
        is_beside_code = _is_beside_code(side, at)
        has_rival = any(opposite.iter_missing(token.part))
        if token.part is Part.WEARER:
            yield ("for other people" if has_rival else "only one says whom it is for"), -1.0
        elif token.part is Part.ACCESSORY:
            yield ("only one comes with an accessory" if token.is_extra else "only one is an accessory"), -1.0
        elif token.part is Part.SIZE:
            if not (has_rival or side.other.name.sizes):
                yield ("only one has a size beside its code" if is_beside_code else "only one has a size"), -1.0
        elif token.is_head and (
            is_beside_code or (side.shared is None and (not token.is_joined or side.is_found[at - 1]))
        ):
            yield "another edition", -1.0
        else:
            yield "only one has a word that may name an edition", -1.0
