"""What the splitter sees of each word: its neighbours, the phrases around it, and how far off years and numbers are.

Nothing here depends on the citation tagger's weights or lexicon, so every citation model gets the same splitting.
`ecrf/extraction/features/templates.py` explains columns and windows. The model file holds hashes of both.
"""

from __future__ import annotations

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.features import words as shared
from ecrf.extraction.features.context import (
    bucket,
    count_around,
    distance_ahead,
    distance_back,
    find_phrases,
    is_enclosed,
    make_buckets,
    roll,
)
from ecrf.extraction.features.lexicon import Lexicon, log_odds_code
from ecrf.extraction.features.templates import Columns, Features

LEXICON_CLASSES = ("given", "family", "title", "place")
_SIZES = make_buckets(1, 2, 3, 4, 6, 9, 14, 22)
_STOP, _COMMA, _SEMICOLON, _COLON, _OPEN, _CLOSE, _OPEN_QUOTE, _CLOSE_QUOTE = (1 << bit for bit in range(8))
_SIGNS = {_STOP: ".?!", _COMMA: ",", _SEMICOLON: ";|•", _COLON: ":", _OPEN: "([", _CLOSE: ")]"}


def classify_signs(gap: str) -> int:
    """Return a bit for each class of sign in a gap. A quotation mark after the gap's space is an opening one."""
    folded = shared.fold_gap(gap)
    bits = sum(bit for bit, signs in _SIGNS.items() if any(sign in folded for sign in signs))
    before, space, after = folded.strip("_").replace("'", '"').partition("_")
    if not space and folded.startswith("_"):
        before, after = "", before
    return bits + _OPEN_QUOTE * ('"' in after) + _CLOSE_QUOTE * ('"' in before)


def word_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe each word: its shape, and whether it is commoner as a name or in titles."""
    form = columns["form"]
    given, family, title, place = lexicon.look_up(columns["word"], LEXICON_CLASSES).astype(np.int16)
    name = np.maximum(given, family)
    is_word = (form < shared.LINK) & (columns["characters"] > 1)
    is_name = is_word & (form != shared.LOWER) & (name > title)
    is_text = is_word & (title > name + 1)
    return {
        "shape": form * 8 + np.minimum(columns["characters"], 5),
        "odds": form + 16 * is_word * log_odds_code(name, title, step=2, low=-3, high=3),
        "sort": form + 16 * (is_name * (1 + (given > family)) + 3 * is_text) + 64 * (is_word & (place > 0)),
        "is_name": is_name | (form == shared.INITIAL) | (form == shared.INITIALS),
        "is_text": is_text,
        "edge": 1 + (elements.index == elements.first) + 2 * (elements.index == elements.last),
    }


def phrase_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe each word's phrase and sentence, and their neighbours. A phrase ends at nearly any punctuation."""
    signs, form = columns["signs_before"], columns["form"]
    stop = (signs & _STOP > 0) & (roll(form, 1) != shared.INITIAL)
    counted = np.stack((form == shared.LOWER, form >= shared.YEAR, columns["is_name"], columns["is_text"]))
    ends_sentence = stop & (roll(columns["characters"], 1) > 3) & (form < shared.LINK) | (signs & _SEMICOLON > 0)
    described: Columns = {}
    for prefix, opens in ("phrase", stop | (signs > _STOP)), ("sentence", ends_sentence):
        groups = find_phrases(elements, opens)
        totals = groups.total(counted)
        # For each flag: 0 if no word of the group has it, 1 if some do, and 2 if most do.
        lower, numbers, names, texts = np.add(totals > 0, 2 * totals > groups.length, dtype=np.int64)
        make_up = 1 + lower * 27 + numbers * 9 + names * 3 + texts
        length = bucket(_SIZES, groups.length)
        outline = make_up * 4 + length // 2
        values = {
            "make_up": make_up * 16 + length,
            "outline": outline,
            "next": groups.next(outline),
            "previous": groups.previous(outline),
            "first": columns["word"][groups.first],
            "opened_by": columns["marks_before"][groups.first],
            "closed_by": columns["marks_after"][groups.last],
        }
        if prefix == "phrase":
            values["after_next"] = groups.next(groups.next(outline))
            values["next_first"] = groups.next(values["first"])
        described |= groups.to_columns(prefix, values)
    return described


def position_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe where each word stands among years, numbers, brackets and quotations, and how it echoes the ends."""
    form, before, after = columns["form"], columns["signs_before"], columns["signs_after"]
    is_year, is_number = form == shared.YEAR, form >= shared.YEAR
    years_before, years_after = count_around(elements, is_year)
    # The works of one text tend to share a style, and so to start and end as the text does.
    step = np.where(is_number, shared.NUMBER, form) * 256 + after
    onward = step * 4096 + roll(step, -1) if len(form) > 1 else step
    backward = (is_number * 256 + before) * 1024 + roll(is_number * 256 + before, 1)
    opening = np.minimum(elements.first + is_number[elements.first], elements.last)

    def measure(distances: np.ndarray) -> np.ndarray:
        return 1 + bucket(_SIZES, distances)

    quote_back, quote_ahead = distance_back(elements, before & _OPEN_QUOTE > 0), after & _CLOSE_QUOTE > 0
    return {
        "years": 1 + np.minimum(years_before, 2) * 3 + np.minimum(years_after + is_year, 2),
        "year_back": measure(distance_back(elements, is_year)),
        "year_ahead": measure(distance_ahead(elements, is_year)),
        "number_back": measure(distance_back(elements, is_number)),
        "number_ahead": measure(distance_ahead(elements, is_number)),
        "lower_ahead": measure(distance_ahead(elements, form == shared.LOWER)),
        "lower_back": measure(distance_back(elements, form == shared.LOWER)),
        "semicolon_back": measure(distance_back(elements, before & _SEMICOLON > 0)),
        "semicolon_ahead": measure(distance_ahead(elements, after & _SEMICOLON > 0)),
        "place": measure(elements.index - elements.first),
        "remaining": measure(elements.last - elements.index),
        "enclosed": 1
        + is_enclosed(elements, before & _OPEN > 0, after & _CLOSE > 0)
        + 2 * (is_enclosed(elements, before & _OPEN_QUOTE > 0, quote_ahead) & (quote_back < 40)),
        "like_start": (1 + (step == step[opening]) + (onward == onward[opening])) * (elements.index > opening),
        "like_end": (1 + (backward == backward[elements.last])) * (elements.index < elements.last),
    }


WINDOWS = (
    *("", "edge", "word", "word[-1]", "word[1]", "word[-2]", "word[2]", "word[-1] word", "word word[1]"),
    *("marks_before word", "word marks_after", "word[-1] marks_before", "marks_after word[1]", "word[-3]"),
    *("gap_before shape", "shape gap_after", "odds", "odds[-1] marks_before", "marks_after odds[1]", "edge sort"),
    *("sort[-1] gap_before sort", "sort gap_after sort[1]", "marks_before sort marks_after form[1]"),
    *("form[-1] marks_before form marks_after form[1]", "form[-2] marks_before[-1] form[-1] marks_before form"),
    *("form marks_after form[1] marks_after[1] form[2] marks_after[2]", "sort sort[1] sort[2]"),
    *("marks_before[-1] shape[-1] marks_before", "marks_before shape marks_after"),
    *("phrase_make_up phrase_edge", "phrase_opened_by phrase_closed_by phrase_edge", "phrase_first phrase_edge"),
    *("phrase_outline phrase_next phrase_edge", "phrase_previous phrase_outline phrase_edge"),
    *("phrase_next phrase_after_next phrase_edge", "phrase_next_first phrase_edge"),
    *("phrase_previous phrase_opened_by phrase_edge", "phrase_outline phrase_closed_by phrase_edge"),
    *("sentence_make_up sentence_edge", "sentence_first", "sentence_next sentence_outline sentence_edge"),
    *("sentence_previous sentence_opened_by sentence_edge", "sentence_outline sentence_opened_by sentence_closed_by"),
    *("years marks_before", "years marks_after", "year_back year_ahead", "year_ahead marks_before"),
    *("year_back marks_before", "number_back number_ahead", "number_back[-1] marks_before form"),
    *("lower_ahead form phrase_edge", "lower_back lower_ahead", "semicolon_back[-1] marks_before number_back"),
    *("semicolon_ahead number_ahead marks_before", "place form", "remaining marks_before", "remaining marks_after"),
    *("enclosed marks_before", "enclosed marks_after", "like_start marks_before form", "like_end marks_after"),
    *("like_end[-1] like_start marks_before", "like_end like_start[1] marks_after"),
)

FEATURES = Features(
    element_templates={"word": shared.fold_word, "form": shared.word_form, "characters": len},
    gap_templates={"gap": shared.gap_shape, "marks": shared.gap_marks, "signs": classify_signs},
    context_functions=(word_columns, phrase_columns, position_columns),
    windows=WINDOWS,
    identity_columns=("word",),
)
