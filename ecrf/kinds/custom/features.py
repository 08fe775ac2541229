"""Features that suit any kind, and those that a kind's word lists, patterns and templates add."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ecrf.datatypes import Block
from ecrf.extraction.elements import LETTER, LINK, UNSPACED, Elements
from ecrf.extraction.features.context import bucket, buckets, count_around, enclosed, find_phrases
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns, Context, Features, Template, as_column
from ecrf.extraction.features.visual import line_breaks, visual
from ecrf.kinds.citation.words import plain
from ecrf.kinds.custom.definition import Kind
from ecrf.kinds.custom.patterns import compiled, matches

LEXICON_CLASSES = ("given", "family", "title", "place", "whole_place")  # of the citation model's word counts
# Unlike punctuation, these signs may begin or end a value: "$5", "20%", "-3", "C++".
_SIGN = r"""[$£¥¢₠-₿%‰°#+★☆″]|(?<!\S)[-−](?=\d)|(?<=\d)"(?!\w)"""
_ELEMENT = re.compile(rf"({LINK}|\d+|(?:{LETTER}+(?:['’](?=\w\w))?)++|[{UNSPACED}]|{_SIGN})")
_PARTING = re.compile(r"[;:|()\[\]•·\n\t，、；：]|,\s|\s[-–—/,]")
_COUNTS, _LEVELS = buckets(1, 2, 3, 5), buckets(1, 3, 6, 9)

_WINDOWS = (
    *("", "word", "word[-1]", "word[1]", "word[-2]", "word[2]", "word[-1] word", "word word[1]"),
    *("prefix", "stem", "suffix", "ending", "shape", "shape[-1]", "shape[1]", "form", "form[-1] form", "form form[1]"),
    *("gap_before", "gap_after", "gap_before[-1]", "gap_after[1]", "gap_before form", "form gap_after"),
    *("gap_before shape gap_after", "form[-1] gap_before form", "form gap_after form[1]"),
    *("word[-1] gap_before", "gap_after word[1]", "breaks_before", "breaks_after", "bracketed"),
    *("edge", "edge form", "edge phrase_length", "phrase_first", "phrase_last", "phrase_forms", "phrase_forms edge"),
    *("phrase_rarest", "phrase_commonest", "previous_first", "previous_last", "next_forms", "previous_forms"),
    *("from_start", "from_end", "from_end form", "from_end edge", "digits_around"),
    *("given", "family", "common", "place", "place[-1]", "place[1]", "place common", "whole_place", "phrase_place"),
    *("size", "style", "size style", "change", "change[1]", "linked", "markup", "markup change", "markup change[1]"),
)


def cut(block: Block) -> list[str]:
    """Into words, numbers and signs, and also wherever the look changes."""
    changes = [b.start for a, b in pairwise(block.runs) if a.end == b.start and (a.look, a.font) != (b.look, b.font)]
    pieces = [""]
    for start, end in pairwise([0, *changes, len(block.text)]):
        gap, *rest = _ELEMENT.split(block.text[start:end])
        pieces[-1] += gap
        pieces += rest
    return pieces


def features_of(kind: Kind) -> Features:
    """Hints are numbered in the order of their names, which a model file keeps."""
    element: dict[str, Template] = {"word": _word, "shape": _shape, "form": _form, "digits": str.isdigit}
    element |= {name: partial(_part, *ends) for name, ends in _PARTS.items()}
    context: list[Context] = [visual, _markup, _knowledge, _phrases]
    windows = list(_WINDOWS)
    for number, name in enumerate(sorted(kind.templates)):
        element[column := f"template{number}"] = partial(_as_string, kind.templates[name])
        windows += column, f"{column}[-1]", f"{column}[1]"
    finders = [partial(_listed, _as_tree(kind.words[name])) for name in sorted(kind.words)]
    finders += [partial(_matched, name, compiled(name, kind.patterns[name])) for name in sorted(kind.patterns)]
    for number, finder in enumerate(finders):
        context.append(partial(_hint, column := f"hint{number}", finder))
        windows += column, f"{column}[-1]", f"{column}[1]", f"{column}_inside", f"{column}_phrase"
    gap: dict[str, Template] = {"gap": _gap, "breaks": line_breaks, "parts": _parts, "bracket": _bracket}
    return Features(element, gap, tuple(context), tuple(windows), ("word", *_PARTS))


_PARTS = {"prefix": (0, 3), "stem": (0, 5), "suffix": (-3, None), "ending": (-2, None)}


def _word(text: str) -> str:
    return plain(text) if text[0].isalnum() else text


def _part(start: int, end: int | None, text: str) -> str:
    return _word(text)[start:end] if len(text) > 3 else ""


def _form(text: str) -> str:
    if text.isdigit():
        return "0"
    return "A" if text.isupper() else "Aa" if text[0].isupper() else "a" if text[0].isalpha() else text


def _shape(text: str) -> str:
    return f"{_form(text)}{min(len(text), 7 if text.isdigit() else 4)}"


def _gap(gap: str) -> str:
    return "<" + re.sub(r"\s+", " ", gap)[:6]  # never empty, since no gap at all is a value too


def _parts(gap: str) -> int:
    return bool(_PARTING.search(gap))


def _bracket(gap: str) -> int:
    return ("(" in gap or "[" in gap) + 2 * (")" in gap or "]" in gap)


def _as_string(template: Callable[[str], object], text: str) -> str:
    value = template(text)
    return "" if value is None or value is False else str(value)


def _markup(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Of the run under each element: whether it links, and its font or, on a page, its tag and classes."""
    linked, markup = np.zeros((2, len(elements.texts)), np.int64)
    for block, (first, end) in zip(elements.blocks, pairwise(elements.starts.tolist()), strict=True):
        if block.runs:
            under = np.searchsorted([run.start for run in block.runs], elements.begin[first:end], side="right") - 1
            linked[first:end] = np.array([bool(run.link) for run in block.runs])[under.clip(0)]
            markup[first:end] = as_column([run.font for run in block.runs])[under.clip(0)]
    return {"linked": linked, "markup": markup}


def _knowledge(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    given, family, common, place, _ = lexicon.look_up(columns["word"], LEXICON_CLASSES).astype(np.int64)
    return {
        "frequency": common,
        "given": bucket(_LEVELS, given),
        "family": bucket(_LEVELS, family),
        "common": 1 + bucket(_LEVELS, common),
        "place": 1 + (place > 0),
    }


def _phrases(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """A phrase runs from one parting mark, line break or change of look to the next."""
    word, digits, index = columns["word"], columns["digits"], elements.index
    phrases = find_phrases(elements, (columns["parts_before"] > 0) | (columns["change"] > 1))
    opens = index == phrases.first[phrases.of]
    before, after = count_around(elements, opens)
    forms = 1 + (phrases.total(digits) > 0) + (phrases.total(digits) == phrases.length)
    forms += 3 * np.minimum(phrases.length, 4)
    # The keys of a sort by frequency, then place; short words are left out of the commonest.
    count, long = len(index), elements.end - elements.begin > 3
    rarest = np.minimum.reduceat(columns["frequency"] * count + index, phrases.first) % count
    commonest = np.maximum.reduceat(columns["frequency"] * long * count + index, phrases.first) % count
    of_phrase = {
        "phrase_length": 1 + bucket(_COUNTS, phrases.length),
        "phrase_first": columns["stem"][phrases.first],
        "phrase_last": columns["stem"][phrases.last],
        "phrase_rarest": columns["common"][rarest],
        "phrase_commonest": columns["stem"][commonest],
        "phrase_forms": forms,
        "phrase_place": 1 + (phrases.total(columns["place"] > 1) > 0),
        "whole_place": lexicon.look_up(phrases.hashes(word), LEXICON_CLASSES)[-1] > 0,
        "previous_first": phrases.previous(columns["stem"][phrases.first]),
        "previous_last": phrases.previous(word[phrases.last]),
        "previous_forms": phrases.previous(forms),
        "next_forms": phrases.next(forms),
    }
    digits_before, digits_after = count_around(elements, digits)
    return {name: column[phrases.of] for name, column in of_phrase.items()} | {
        "phrase": phrases.of,
        "edge": 1 + opens + 2 * (index == phrases.last[phrases.of]),
        "from_start": bucket(_COUNTS, before + opens),
        "from_end": 1 + bucket(_COUNTS, after),
        "digits_around": 1 + (digits_before > 0) + 2 * (digits_after > 0),
        "bracketed": enclosed(elements, columns["bracket_before"] & 1 > 0, columns["bracket_after"] > 1),
    }


_Stretches = Iterable[tuple[int, int]]  # of elements: the first, and the end


def _hint(
    name: str, find: Callable[[Elements], _Stretches], elements: Elements, columns: Columns, lexicon: Lexicon
) -> Columns:
    """Where each element stands in what a word list or pattern finds."""
    place = np.zeros(len(elements.texts), np.int64)
    for first, end in find(elements):
        if first < end:
            place[first:end] = 1
            place[first] += 1
            place[end - 1] += 2
    in_phrase = np.bincount(columns["phrase"], place)[columns["phrase"]] > 0
    return {name: place, f"{name}_inside": place > 0, f"{name}_phrase": in_phrase}


def _as_tree(entries: Iterable[str]) -> dict[tuple[int, str | None], int]:
    """From (node, word) to the next node. The root is 0, and the word None marks the end of an entry."""
    tree: dict[tuple[int, str | None], int] = {}
    for entry in entries:
        node = 0
        for word in (*map(_word, cut(Block(entry))[1::2]), None):
            node = tree.setdefault((node, word), len(tree) + 1)
    return tree


def _listed(tree: Mapping[tuple[int, str | None], int], elements: Elements) -> _Stretches:
    """From the left, the longest entries."""
    words, reached = tuple(map(_word, elements.texts)), 0
    for first, last in enumerate(elements.last.tolist()):
        if first >= reached:
            node, end = 0, first
            while end <= last and (node := tree.get((node, words[end]), 0)):
                end += 1
                reached = end if (node, None) in tree else reached
            yield first, reached


def _matched(name: str, pattern: Any, elements: Elements) -> _Stretches:
    for block, (first, end) in zip(elements.blocks, pairwise(elements.starts.tolist()), strict=True):
        begins, ends = elements.begin[first:end], elements.end[first:end]
        for start, stop in matches(name, pattern, block):
            if start < stop:
                yield first + int(ends.searchsorted(start, "right")), first + int(begins.searchsorted(stop))
