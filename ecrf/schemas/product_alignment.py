"""Aligns the names of two products: finds each word and code of the one in the other."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz, process

from ecrf.schemas.product_codes import Code, Likeness, compare_codes
from ecrf.schemas.product_names import Token
from ecrf.schemas.product_records import Description
from ecrf.schemas.product_words import Part

_MAX_CODES = 8  # of one name that are compared
_MIN_INFLECTED = 5  # letters, for a word to match another form of itself
_MIN_LIKENESS = 82  # in percent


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


def align_names(a: Description, b: Description) -> Alignment:
    """Find each word and code of two names in the other."""
    sides = _align_side(a, b), _align_side(b, a)
    return Alignment(sides, max(map(_weigh_model, sides)))


def _weigh_model(side: Side) -> float:
    """Return the specificity of a name's model code if the other has it. One after both names may be a shop's."""
    if side.model is None:
        return 0.0
    token, (likeness, partner) = side.own.name.tokens[side.model], side.partners[side.model]
    if (
        not (token.code and partner and partner.code)
        or likeness <= Likeness.RIVAL
        or token.is_target
        or partner.is_target
    ):
        return 0.0
    return min(token.code.specificity, partner.code.specificity) * (1.0 if token.is_head or partner.is_head else 0.4)


def _align_side(own: Description, other: Description) -> Side:
    tokens = own.name.tokens
    partners: dict[int, tuple[Likeness, Token | None]] = {}
    is_found = []
    for at, token in enumerate(tokens):
        if token.code and len(partners) < _MAX_CODES:
            partners[at] = _find_partner(token.code, other)
        is_found.append(partners[at][0] > Likeness.RIVAL if at in partners else _is_spelt(token.text, other))
        is_found[at] |= token.text in other.name.counted  # "60 Vitamin Tablets" and "Vitamin, 60 tablets"
    for at, (token, following) in enumerate(pairwise(tokens)):
        if not (token.code and following.code) and token.text + following.text in other.spellings:
            is_found[at] = is_found[at + 1] = True
    model = next((at for at in partners if not (tokens[at].is_extra or tokens[at].text in other.name.counted)), None)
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
