"""The tokeniser and features of a kind that a user has defined.

General features suit any text, and the kind's own templates, word lists and patterns add to them. A word list or a
pattern is called a hint. `ecrf/extraction/features/templates.py` explains columns and windows. Users' models hold the
columns' names and values, so neither may change.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ecrf.datatypes import Block
from ecrf.extraction.elements import LETTER, LINK, UNSPACED, Elements
from ecrf.extraction.features.context import bucket, count_around, find_phrases, is_enclosed, make_buckets
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns, ContextFunction, Features, Template, to_column
from ecrf.extraction.features.visual import find_runs, visual_columns
from ecrf.extraction.features.words import count_line_breaks, fold_word
from ecrf.kinds.custom.definition import Kind
from ecrf.kinds.custom.patterns import compile_pattern, find_matches
from ecrf.text.composing import cut_as_composed

LEXICON_CLASSES = ("given", "family", "title", "place", "whole_place")  # taken from the citation model's lexicon
# Unlike punctuation, these signs may begin or end a value: "$5", "20%", "-3", "C++".
_SIGN = r"""[$£¥¢₠-₿%‰°#+★☆″]|(?<!\S)[-−](?=\d)|(?<=\d)"(?!\w)"""
_ELEMENT = re.compile(rf"({LINK}|\d+|(?:{LETTER}+(?:['’](?=\w\w))?)++|[{UNSPACED}]|{_SIGN})")
_PHRASE_DELIMITER = re.compile(r"[;:|()\[\]•·\n\t，、；：]|,\s|\s[-–—/,]")
_COUNT_BUCKETS, _LEVEL_BUCKETS = make_buckets(1, 2, 3, 5), make_buckets(1, 3, 6, 9)
_AFFIXES = {"prefix": (0, 3), "stem": (0, 5), "suffix": (-3, None), "ending": (-2, None)}  # slices of a word, by column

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


def tokenise(block: Block) -> list[str]:
    """Tokenise a block into words, numbers and signs, also splitting wherever the look changes."""
    changes = [b.start for a, b in pairwise(block.runs) if a.end == b.start and (a.look, a.font) != (b.look, b.font)]
    pieces = [""]
    for start, end in pairwise([0, *changes, len(block.text)]):
        gap, *rest = cut_as_composed(block.text[start:end], _ELEMENT.split)
        pieces[-1] += gap
        pieces += rest
    return pieces


def build_features(kind: Kind) -> Features:
    """Build the features of a user's kind.

    Its templates and hints get numbered columns, in the order of their names, so a saved model finds the same numbers.
    """
    element: dict[str, Template] = {"word": _fold_element, "shape": _shape, "form": _form, "digits": str.isdigit}
    element |= {name: partial(_affix, *ends) for name, ends in _AFFIXES.items()}
    context: list[ContextFunction] = [visual_columns, _markup_columns, _lexicon_columns, _phrase_columns]
    windows = list(_WINDOWS)
    for number, name in enumerate(sorted(kind.templates)):
        element[column := f"template{number}"] = partial(_apply_user_template, kind.templates[name])
        windows += column, f"{column}[-1]", f"{column}[1]"
    finders = [partial(_find_entries, _build_trie(kind.words[name])) for name in sorted(kind.words)]
    finders += [
        partial(_find_matches, name, compile_pattern(name, kind.patterns[name])) for name in sorted(kind.patterns)
    ]
    for number, finder in enumerate(finders):
        context.append(partial(_hint_columns, column := f"hint{number}", finder))
        windows += column, f"{column}[-1]", f"{column}[1]", f"{column}_inside", f"{column}_phrase"
    gap: dict[str, Template] = {
        "gap": _gap_shape,
        "breaks": count_line_breaks,
        "parts": _has_delimiter,
        "bracket": _bracket_bits,
    }
    return Features(element, gap, tuple(context), tuple(windows), identity_columns=("word", *_AFFIXES))


def _fold_element(text: str) -> str:
    return fold_word(text) if text[0].isalnum() else text


def _affix(start: int, end: int | None, text: str) -> str:
    return _fold_element(text)[start:end] if len(text) > 3 else ""


def _form(text: str) -> str:
    """Return "0", "A", "Aa" or "a" for a number or a word's case. A sign is its own form."""
    if text.isdigit():
        return "0"
    return "A" if text.isupper() else "Aa" if text[0].isupper() else "a" if text[0].isalpha() else text


def _shape(text: str) -> str:
    return f"{_form(text)}{min(len(text), 7 if text.isdigit() else 4)}"


def _gap_shape(gap: str) -> str:
    return "<" + re.sub(r"\s+", " ", gap)[:6]  # never empty, since an empty gap must be a value too


def _has_delimiter(gap: str) -> int:
    return bool(_PHRASE_DELIMITER.search(gap))


def _bracket_bits(gap: str) -> int:
    """Return 1 if the gap opens a bracket, plus 2 if it closes one."""
    return ("(" in gap or "[" in gap) + 2 * (")" in gap or "]" in gap)


def _apply_user_template(template: Callable[[str], object], text: str) -> str:
    """Return the value of a user's template as a string. None and False mean no value."""
    value = template(text)
    return "" if value is None or value is False else str(value)


def _markup_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe each element's run: whether it is a link, and its font, which on a web page is its tag and classes."""
    linked, markup = np.zeros((2, len(elements.texts)), np.int64)
    for block, (first, end) in zip(elements.blocks, pairwise(elements.starts.tolist()), strict=True):
        if block.runs:
            run_ids = find_runs(block, elements.begin[first:end]).clip(0)
            linked[first:end] = np.array([bool(run.link) for run in block.runs])[run_ids]
            markup[first:end] = to_column([run.font for run in block.runs])[run_ids]
    return {"linked": linked, "markup": markup}


def _lexicon_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe how often the lexicon has seen each word as a name, in titles (as a common word) and in places."""
    given, family, common, place, _ = lexicon.look_up(columns["word"], LEXICON_CLASSES).astype(np.int64)
    return {
        "frequency": common,
        "given": bucket(_LEVEL_BUCKETS, given),
        "family": bucket(_LEVEL_BUCKETS, family),
        "common": 1 + bucket(_LEVEL_BUCKETS, common),
        "place": 1 + (place > 0),
    }


def _phrase_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe each element's phrase and its neighbours. A phrase ends at a delimiter, line break or change of look."""
    word, digits, index = columns["word"], columns["digits"], elements.index
    phrases = find_phrases(elements, (columns["parts_before"] > 0) | (columns["change"] > 1))
    opens = index == phrases.first[phrases.ids]
    before, after = count_around(elements, opens)
    forms = 1 + (phrases.total(digits) > 0) + (phrases.total(digits) == phrases.length)
    forms += 3 * np.minimum(phrases.length, 4)
    # The extreme of frequency * count + index gives the index of each phrase's rarest or commonest word. Short words
    # count as having no frequency for the commonest.
    count, is_long = len(index), elements.end - elements.begin > 3
    rarest = np.minimum.reduceat(columns["frequency"] * count + index, phrases.first) % count
    commonest = np.maximum.reduceat(columns["frequency"] * is_long * count + index, phrases.first) % count
    phrase_values = {
        "phrase_length": 1 + bucket(_COUNT_BUCKETS, phrases.length),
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
    return {name: column[phrases.ids] for name, column in phrase_values.items()} | {
        "phrase": phrases.ids,
        "edge": phrases.edge_codes(),
        "from_start": bucket(_COUNT_BUCKETS, before + opens),
        "from_end": 1 + bucket(_COUNT_BUCKETS, after),
        "digits_around": 1 + (digits_before > 0) + 2 * (digits_after > 0),
        "bracketed": is_enclosed(elements, columns["bracket_before"] & 1 > 0, columns["bracket_after"] > 1),
    }


_Ranges = Iterable[tuple[int, int]]  # each is the index of a first element, and of the one after the last


def _hint_columns(
    name: str, find: Callable[[Elements], _Ranges], elements: Elements, columns: Columns, lexicon: Lexicon
) -> Columns:
    """Mark what one hint finds: each element's edge code in a match, and whether it or its phrase has a match."""
    edge_codes = np.zeros(len(elements.texts), np.int64)
    for first, end in find(elements):
        if first < end:
            edge_codes[first:end] = 1
            edge_codes[first] += 1
            edge_codes[end - 1] += 2
    in_phrase = np.bincount(columns["phrase"], edge_codes)[columns["phrase"]] > 0
    return {name: edge_codes, f"{name}_inside": edge_codes > 0, f"{name}_phrase": in_phrase}


def _build_trie(entries: Iterable[str]) -> dict[tuple[int, str | None], int]:
    """Build a trie of a word list, as a map from (node, word) to node. The root is 0, and None ends an entry."""
    trie: dict[tuple[int, str | None], int] = {}
    for entry in entries:
        node = 0
        for word in (*map(_fold_element, tokenise(Block(entry))[1::2]), None):
            node = trie.setdefault((node, word), len(trie) + 1)
    return trie


def _find_entries(trie: Mapping[tuple[int, str | None], int], elements: Elements) -> _Ranges:
    """Yield the leftmost longest matches of a word list's entries. Where none starts, the range is empty."""
    words, match_end = tuple(map(_fold_element, elements.texts)), 0
    for first, last in enumerate(elements.last.tolist()):
        if first >= match_end:
            node, end = 0, first
            while end <= last and (node := trie.get((node, words[end]), 0)):
                end += 1
                match_end = end if (node, None) in trie else match_end
            yield first, match_end


def _find_matches(name: str, pattern: Any, elements: Elements) -> _Ranges:
    """Yield the elements that each match of a pattern overlaps."""
    for block, (first, end) in zip(elements.blocks, pairwise(elements.starts.tolist()), strict=True):
        begins, ends = elements.begin[first:end], elements.end[first:end]
        for start, stop in find_matches(name, pattern, block):
            if start < stop:
                yield first + int(ends.searchsorted(start, "right")), first + int(begins.searchsorted(stop))
