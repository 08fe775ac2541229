"""Aligns the names of two products, and compares their model codes and their words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz, process

from ecrf.database.matching.base import Findings
from ecrf.schemas.product_codes import Code, Likeness, compare_codes
from ecrf.schemas.product_names import Token
from ecrf.schemas.product_records import Description
from ecrf.schemas.product_words import Part

_MAX_CODES = 8  # of one name that are compared
_MIN_INFLECTED = 5  # letters, for a word to match another form of itself
_MIN_LIKENESS = 82  # in percent
_MAX_SHORT_CODE = 3  # characters. One more letter on so short a code makes another model, as in "6S".


@dataclass(slots=True)
class Side:
    """One name, with what the other name has of it."""

    own: Description
    other: Description
    is_found: list[bool]  # for each token
    partners: dict[int, tuple[Likeness, Token | None]]  # for each code's position, the other's likest code
    model: int | None  # the position of the code that seems to name the model
    shared: int | None  # the position of the first code that both have

    def iter_missing(self, *parts: Part) -> Iterator[tuple[int, Token]]:
        """Yield the tokens of some parts that the other name lacks, with their positions."""
        for at, token in enumerate(self.own.name.tokens):
            if not self.is_found[at] and token.part in parts:
                yield at, token


@dataclass(slots=True)
class Alignment:
    """Two names, each set against the other."""

    sides: tuple[Side, Side]
    specificity: float  # that of the model code which both have, or 0
    has_other_scripts: bool  # whether each has words in a script that the other lacks, or one has only such words


def align_names(a: Description, b: Description) -> Alignment:
    """Find each word and code of two names in the other."""
    scripts = [{token.script for token in each.name.tokens if not token.code} for each in (a, b)]
    sides = _align_side(a, b), _align_side(b, a)
    shared = [
        min(token.code.specificity, partner.code.specificity)
        for side in sides
        if side.model is not None and (token := side.own.name.tokens[side.model]).code
        for likeness, partner in [side.partners[side.model]]
        if likeness > Likeness.RIVAL and partner and partner.code and not (token.is_target or partner.is_target)
    ]
    return Alignment(sides, max(shared, default=0.0), scripts[0] != scripts[1] and all(scripts))


def _align_side(own: Description, other: Description) -> Side:
    tokens = own.name.tokens
    partners = {}
    is_found = []
    for at, token in enumerate(tokens):
        if token.code and len(partners) < _MAX_CODES:
            partners[at] = _find_partner(token.code, other)
        is_found.append(partners[at][0] > Likeness.RIVAL if at in partners else _is_spelt(token.text, other))
    for at, (token, following) in enumerate(pairwise(tokens)):
        if not (token.code and following.code) and token.text + following.text in other.spellings:
            is_found[at] = is_found[at + 1] = True
    model = next((at for at in partners if not tokens[at].is_extra), None)
    return Side(own, other, is_found, partners, model, next((at for at in partners if is_found[at]), None))


def _find_partner(code: Code, other: Description) -> tuple[Likeness, Token | None]:
    found = [(compare_codes(code, token.code), token) for token in other.codes[:_MAX_CODES] if token.code]
    return max(found, key=lambda pair: pair[0], default=(Likeness.NONE, None))


def _is_spelt(word: str, other: Description) -> bool:
    """Return whether a name has a word, perhaps inflected or misspelt."""
    if word in other.spellings or (
        len(word) > 2 and not other.spellings.isdisjoint((f"{word}s", word.removesuffix("s")))
    ):
        return True
    return len(word) >= _MIN_INFLECTED and bool(
        process.extractOne(word, other.name.words, scorer=fuzz.ratio, score_cutoff=_MIN_LIKENESS)
    )


def compare_models(alignment: Alignment, is_variant: bool) -> Findings:
    """Compare the codes and numbers of two names, and the words that tell siblings and accessories apart."""
    found: Findings = {}
    if alignment.specificity:
        found["the names share a code"] = alignment.specificity
    models = [side.model is not None and side.is_found[side.model] for side in alignment.sides]
    if all(models):
        found["the same"] = 1.0
    for side, opposite in (alignment.sides, alignment.sides[::-1]):
        for finding, value in (*_judge_codes(side, opposite, is_variant), *_judge_listed_words(side, opposite)):
            found[finding] = max(value, found.get(finding, 0.0), key=abs)
        if _is_made_for(side):
            found["one is made for the other"] = -1.0
    return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))


def _is_made_for(side: Side) -> bool:
    """Return whether a name has the other's model, or most of what they share, after a word such as "for"."""
    tokens = side.own.name.tokens
    if side.shared is not None and (partner := side.partners[side.shared][1]):
        return tokens[side.shared].is_target and not partner.is_target
    targets = {token.text for token in side.other.name.tokens if token.is_target}
    shared = [token for at, token in enumerate(tokens) if side.is_found[at] and token.text not in targets]
    return sum(token.is_target for token in shared) > max(1, len(shared) / 2)


def _is_stated(code: Code, page: Description) -> bool:
    """Return whether a page has a code outside its name."""
    is_mpn = page.mpn is not None and compare_codes(code, page.mpn) > Likeness.RIVAL
    return is_mpn or (code.specificity >= 0.4 and (code.text in page.words or code.text == page.sku))


def _judge_codes(side: Side, opposite: Side, is_variant: bool) -> Iterator[tuple[str, float]]:
    tokens = side.own.name.tokens
    spare = [token.code for at, token in opposite.iter_missing(Part.CODE) if token.code and at in opposite.partners]
    for at, (likeness, partner) in side.partners.items():
        token, code = tokens[at], tokens[at].code
        if code is None:
            continue
        if partner and partner.code and likeness > Likeness.RIVAL:
            if at == side.model and likeness < Likeness.SAME:
                is_short = max(len(code.prefix), len(partner.code.prefix)) + len(code.stem) <= _MAX_SHORT_CODE
                yield _name_ending(likeness, is_short, is_variant), -1.0
        elif side.is_found[at]:
            continue
        elif _is_stated(code, side.other):
            yield "the other page states a code", code.specificity
        else:
            has_rival = any(compare_codes(code, each) is Likeness.RIVAL for each in spare)
            is_open = opposite.model is not None and not opposite.is_found[opposite.model]
            yield _name_missing_code(side, at, has_rival, is_open, is_variant), -1.0


def _name_ending(likeness: Likeness, is_short: bool, is_variant: bool) -> str:
    if is_short:
        return "a short code has another ending"
    if likeness is Likeness.EXTENDED:
        return "one code has a further ending"
    return "the endings differ, as those of variants do" if is_variant else "the endings differ"


def _name_missing_code(side: Side, at: int, has_rival: bool, is_open: bool, is_variant: bool) -> str:
    """Say what it means that a code is not in the other name. `is_open` says that the other's model is missing too."""
    token = side.own.name.tokens[at]
    is_number = len(token.text) <= 2 or (token.code is not None and not token.code.specificity)
    is_part_number = len(token.text) >= 6 and sum(map(str.isdecimal, token.text)) >= 5
    if has_rival and is_part_number and (is_variant or side.shared is not None):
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


def compare_words(alignment: Alignment) -> Findings:
    """Compare the ordinary words of two names. Those in a script that the other lacks are left out."""
    tallies = a, b = _Tally(*alignment.sides), _Tally(*alignment.sides[::-1])
    added = (a.gaps & b.neighbours) | (b.gaps & a.neighbours)
    shares = [each.found / (each.found + each.missing) if each.found else 0.0 for each in tallies]
    heads = sorted(each.head for each in tallies)
    tails = sorted(each.missing - each.head for each in tallies)
    found = {
        "they share words": min(a.found, b.found, 5) / 5,
        "they share the name proper": min(a.found_in_head, b.found_in_head, 3) / 3,
        "the same": float(min(shares) == 1),
        "one has all the words of the other": float(max(shares) == 1),
        "most words are shared": max(shares) * min(shares),
        "the other page states a word": min(a.stated + b.stated, 2) / 2,
        "they have next to nothing in common": -float(min(a.found, b.found) < 2),
        "each has words that the other lacks": -min(heads[0], 1.0),
        "each has several that the other lacks": -min(max(heads[0] - 1, 0), 2) / 2,
        "one has a further word": -min(heads[1], 1.0),
        "one has several further words": -min(max(heads[1] - 1, 0), 3) / 3,
        "the descriptions differ": -min(tails[0], 2) / 2,
        "one has a longer description": -min(tails[1], 4) / 4,
        "they begin differently": -float(a.is_start_missing and b.is_start_missing),
        "only one begins with a word": -float(a.is_start_missing != b.is_start_missing),
        "the series differ": -float(a.is_series_missing and b.is_series_missing),
        "only one has a word before the code": -float(a.is_series_missing != b.is_series_missing),
        "only one has a word after the code": -float(a.is_sequel_missing != b.is_sequel_missing),
        "other words follow the code": -float(a.is_sequel_missing and b.is_sequel_missing),
        "a word is replaced": -float(not a.gaps.isdisjoint(b.gaps)),
        "a word is put in": -float(any(all(gap) for gap in added)),
        "a word is added at the end": -float(any(not gap[1] for gap in added)),
        "they differ in just one word": -float(0 < heads[0] <= heads[1] <= 1 and not tails[1]),
        "just one word is added": -float(heads[0] == 0 < heads[1] <= 1 and not tails[1]),
        "each has initials that the other lacks": -float(a.has_initials and b.has_initials),
        "only one has initials": -float(a.has_initials != b.has_initials),
    }
    return {finding: value for finding, value in found.items() if value}


class _Tally:
    """Counts the words of one name by whether the other has them, and notes where those stand that it lacks."""

    def __init__(self, side: Side, opposite: Side) -> None:
        tokens, other = side.own.name.tokens, side.other
        scripts = {token.script for token in other.name.tokens if not token.code}
        self.found = self.found_in_head = self.stated = self.missing = self.head = 0.0
        self.is_start_missing = False
        is_missing = [False] * len(tokens)
        for at, token in enumerate(tokens):
            if side.is_found[at]:
                self.found += token.weight
                self.found_in_head += token.weight * (token.is_head and token.text not in side.own.brand)
            elif (
                token.code
                or token.script not in scripts
                or token.text in side.own.brand
                or (token.part is Part.SIZE and (other.name.sizes or any(opposite.iter_missing(Part.SIZE))))
            ):
                continue
            elif token.text in other.words:
                self.stated += token.weight
            elif token.part is not Part.WEARER or not at:
                self.is_start_missing |= not at
                # The first word may be a brand that the other name leaves out.
                is_missing[at] = bool(at or side.own.brand or len(tokens) < 3 or not any(opposite.is_found[:1]))
                self.missing += token.weight * is_missing[at]
                self.head += token.weight * token.is_head * is_missing[at]
        head = [at for at, token in enumerate(tokens) if token.is_head]
        shared = side.shared if side.shared in head else None
        self.is_series_missing = bool(shared and tokens[shared].is_joined and is_missing[shared - 1])
        self.is_sequel_missing = any(is_missing[at] and tokens[at].is_joined for at in head if at - 1 == shared)
        self.has_initials = any(
            is_missing[at] and tokens[at].text.isascii() and len(tokens[at].text) < 3 for at in head
        )
        # A gap is a short run of missing words in the name proper. It is known by the words, or the ends, around it.
        texts = ["", *(tokens[at].text for at in head), ""]
        kept = [0, *(at + 1 for at in head if not is_missing[at]), len(head) + 1]
        self.neighbours = {(texts[x], texts[y]) for x, y in pairwise(kept) if y == x + 1}
        self.gaps = {
            (texts[x], texts[y]) for x, y in pairwise(kept) if 0 < sum(t.weight for t in tokens[x : y - 1]) <= 2
        }
