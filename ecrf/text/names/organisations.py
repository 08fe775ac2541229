"""Finds the organisations in a list of names.

The list is cut into parts at every comma, conjunction and bracket. A linear-chain CRF labels each part as belonging to
people, as starting an organisation, or as continuing one, as "Labour" does in "Ministry of Health, Labour and Welfare".
"""

import math
from itertools import filterfalse, pairwise
from typing import NamedTuple

from ecrf.text.names._chain import Chain
from ecrf.text.names._words import classify, classify_all, is_initial
from ecrf.text.names.model import get_model, remember
from ecrf.text.names.words import coarsen
from ecrf.text.patterns import lazy

PEOPLE, START, INSIDE = LABELS = range(3)
_SURE = 0.9  # the probability at which `is_organisation` says yes
_MAX_WORDS = 16  # of a part, that are weighed
_MAX_SCORE = 100.0  # so that no product of potentials overflows
_LINK = r"(?:(?:and|AND|&|und|et|y|e|i|en|och|og|on behalf of) |[(\[] ?)"
# Each branch starts with a character of its own, so that a search skips the others quickly.
_SEPARATOR = lazy(rf"(, ?{_LINK}?|; ?{_LINK}?| (?:{_LINK}|/ ?)|/ ?)")
_SEPARATOR_KINDS = {"": "", "&": "&", "/": "/", "(": "(", "[": "(", "on behalf of": "for", "and": "and", "AND": "and"}

# The outlines of three neighbouring parts, the separators between them, and whether a name is waiting for its head.
Context = tuple[str, str, str, str, str, bool]
Stretch = tuple[str, bool]  # a piece of a list, and whether it is one organisation and not any number of people


class Part(NamedTuple):
    start: int
    end: int
    classes: tuple[str, ...]
    separator: str  # the kind of the one before it


def is_organisation(text: str) -> bool:
    """Whether a text surely names an organisation, alone or among others.

    Callers have other reasons to expect a person, so ordinary words are not enough: one must be known from
    organisations' names.
    """
    if not any(map(_marks_organisation, text.split())):
        return False
    parts = cut_into_parts(" ".join(text.split()))
    has_head = any(word_class[1:] == "-O" for part in parts for word_class in part.classes)  # which is nobody's name
    return bool(parts) and 1 - _weigh_parts(parts).rate([PEOPLE] * len(parts)) > (0.5 if has_head else _SURE)


def find_organisations(text: str) -> tuple[list[Stretch], float]:
    """Return a list's stretches, and the probability that they are right."""
    if not _has_suspect_word(text) or not (parts := cut_into_parts(text)):
        return [(text, False)], 1.0
    chain = _weigh_parts(parts)
    labels = chain.find_best_labels()
    if len(parts) == 1:
        return [(text, labels[0] != PEOPLE)], chain.rate(labels)
    if not any(labels):
        return [(text[parts[0].start : parts[-1].end], False)], chain.rate(labels)
    firsts = [
        i
        for i, label in enumerate(labels)
        if i == 0 or label == START or (label == PEOPLE) != (labels[i - 1] == PEOPLE)
    ]
    stretches = [
        (text[parts[first].start : parts[following - 1].end], labels[first] != PEOPLE)
        for first, following in pairwise([*firsts, len(parts)])
    ]
    return stretches, chain.rate(labels)


@remember
def _marks_organisation(word: str) -> bool:
    return classify(word)[2] in "ONo" and classify(word)[0] not in "Ii"


def _has_suspect_word(text: str) -> bool:
    """Whether any word gives cause to weigh a list. Initials, particles and plain names do not."""
    words = text.replace(",", " ").replace(";", " ").replace(" and ", " ").replace(" & ", " ").rstrip(".").split()
    if len(words) > 4 and len(full_words := list(filterfalse(is_initial, words))) < 0.7 * len(words):
        return any(map(_stands_out, map(classify, full_words)))
    return any(map(_is_suspect, map(classify, words)))


@remember
def _is_suspect(word_class: str) -> bool:
    if word_class[0] in "Ii":
        return word_class[2] == "o"
    return word_class[:2] in ("U?", "M?") or coarsen(word_class) in "ONQWBxplT9&."


@remember
def _stands_out(word_class: str) -> bool:
    """Whether a word is suspect even among many initials, where the others are nearly always family names."""
    return word_class[0] in "U9" or word_class[2] in "ON3" or word_class[1:3] == "-W"


def cut_into_parts(text: str) -> list[Part]:
    """Cut a list, whose spaces are single, at everything that might separate two names."""
    pieces = _SEPARATOR.split(text)
    parts, start, separator = [], 0, "^"
    for piece, following in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if classes := classify_all(piece.rstrip(" .") if piece[-4:-1].islower() else piece):
            parts.append(Part(start, start + len(piece), classes[:_MAX_WORDS], separator))
        start += len(piece) + len(following)
        separator = _name_separator(following)
    return parts


@remember
def _name_separator(separator: str) -> str:
    return separator[:1].strip(" /") + _SEPARATOR_KINDS.get(separator.strip(",; "), "y")


def describe_part(classes: tuple[str, ...]) -> list[str]:
    """Return the features of a part's own words."""
    n, letters = min(len(classes), 4), "".join(map(coarsen, classes))
    features = [f"n{n}", f"={letters[:5]}", "s" + "".join([each[0] for each in classes[:5]])]
    features.append("{" + "".join(sorted(set(letters))))
    for i, each in enumerate(classes):
        place = "a" if i == 0 else "z" if i == len(classes) - 1 else "m"
        features += (f"{place}{n}:{each}", f"{place}{min(n, 2)}/{each[1:]}", f"w{each[0]}{each[2]}")
    return features + [f"2{letters[i : i + 2]}" for i in range(len(letters) - 1)]


def find_contexts(parts: list[Part]) -> list[Context]:
    """Return the context of each part."""
    outlines = ["", *[_outline(part.classes) for part in parts], ""]
    separators = [*[part.separator for part in parts], "$"]
    waiting = [False]  # from "National Peat" until "and Fen Society"
    for outline in outlines[1:-1]:
        waiting.append(outline[1] == "N" or outline == "3W" or (waiting[-1] and outline[1] in "QWGF"))
    return list(zip(outlines, separators, outlines[1:], separators[1:], outlines[2:], waiting, strict=False))


@remember
def _outline(classes: tuple[str, ...]) -> str:
    """Sum a part up: its number of words, its most telling kind of word, and whether it has a word such as "of"."""
    letters = "".join(map(coarsen, classes))
    if not letters.strip("IivJ"):
        return "initials"
    telling = next((letter for letter in "OIiNQWG" if letter in letters), "F")
    if len(classes) == 1 and classes[0][0] in "TU9" and classes[0][1] in "-?":
        telling = "T"
    return f"{min(len(letters), 3)}{telling}{'&' * ('&' in letters)}{'!' * (telling == 'O' != letters[-1])}"


def describe_context(context: Context) -> list[str]:
    """Return the features of a part's place among its neighbours."""
    previous, before, own, after, following, is_waiting = context
    return [
        *(f"<{before}", f"<{before} {own}", f"<{previous} {before}", f"<{previous} {before} {own}"),
        *(f">{after} {following}", f">{own} {after} {following}", f"|{before} {own} {after}"),
        f"~{is_waiting:d} {before[:1] == ';':d} {own[1:]}",
        f"|{previous[1:]} {before.strip(',')} {own[1:]}",
    ]


def _weigh_features(features: list[str]) -> tuple[float, float]:
    """Return the potentials of START and INSIDE. That of PEOPLE is 1."""
    start, inside = get_model().start.weigh(features), get_model().inside.weigh(features)
    return math.exp(min(start, _MAX_SCORE)), math.exp(min(inside, _MAX_SCORE))


@remember
def _weigh_part(classes: tuple[str, ...]) -> tuple[float, float]:
    return _weigh_features(describe_part(classes))


@remember
def _weigh_context(context: Context) -> tuple[float, float]:
    return _weigh_features(describe_context(context))


def _weigh_parts(parts: list[Part]) -> Chain:
    """Return the chain of the parts' labels."""
    own = [_weigh_part(part.classes) for part in parts]
    return Chain(own, list(map(_weigh_context, find_contexts(parts))), get_model().moves)
