"""What the CRF sees of a reference: each word, the phrase and sentence around it, and its place in the whole.

A full stop does not always end a field, and a field may end without one, so elements are single words. The features
that the paper computes on larger elements are those of the enclosing phrase (between any two punctuation marks) and
sentence (between marks that probably end a field).
"""

from __future__ import annotations

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.features.context import (
    Phrases,
    bucket,
    buckets,
    count_around,
    distance_ahead,
    distance_back,
    enclosed,
    find_phrases,
    rolled,
    running_totals,
)
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns, Features, as_column
from ecrf.kinds.citation import words as w

_SINGLE = as_column(["'"])[0]
_LENGTHS = buckets(1, 2, 3, 4, 5, 7, 10, 15)
_DISTANCES = buckets(1, 2, 3, 5, 8, 13, 21)
_LEVELS = buckets(1, 4, 7, 10)
_TELLING = "editor translator meeting journal publisher institution genre note series group"
_TELLING_CUES = sum(w.CUES[name] for name in _TELLING.split())
# Classes of the lexicon: counts of single words, of whole phrases, and of pairs of words.
WORD_CLASSES = ("given", "family", "title", "venue", "journal", "publisher", "place")
PHRASE_CLASSES = ("whole_journal", "whole_publisher", "whole_place")
PAIR_CLASSES = ("pair_title", "pair_venue")
LEXICON_CLASSES = WORD_CLASSES + PHRASE_CLASSES + PAIR_CLASSES


def shapes(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    form, value = columns["form"], columns["value"]
    length = np.minimum(columns["characters"], np.where(form == w.NUMBER, 7, 5))
    dash = (columns["roles_after"] & w.DASH > 0) & (form >= w.YEAR) & (rolled(form, -1) >= w.YEAR)
    dash &= elements.index < elements.last
    step = rolled(value, -1) - value
    return {
        "shape": form * 8 + length,
        "kind": np.where(columns["cue"] > 0, columns["cue"] << 4, form),
        "range": dash * (1 + (step > 0) + (step > 1) + (step > 60)),
    }


def pair_hashes(words: np.ndarray) -> np.ndarray:
    """Of each word with the one before it."""
    pairs: np.ndarray = rolled(words, 1) * 0x2545F491 + (words >> 7)
    return pairs


def emissions(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """How often the lexicon has seen each word, and each pair of words, in each class."""
    words = columns["word"]
    given, family, title, venue, journal, publisher, place = lexicon.look_up(words, WORD_CLASSES).astype(np.int16)
    pairs = bucket(_LEVELS, lexicon.look_up(pair_hashes(words), PAIR_CLASSES))
    pair_title, pair_venue = pairs * (elements.index > elements.first)
    name = np.maximum(given, family)
    wordy = (columns["form"] < w.LINK) & (columns["characters"] > 1)
    return {
        "as_name": wordy * (1 + bucket(_LEVELS, given) * 5 + bucket(_LEVELS, family)),
        "as_text": wordy * (1 + bucket(_LEVELS, title) * 5 + bucket(_LEVELS, venue)),
        "as_listed": wordy * (np.minimum(journal, 3) * 16 + np.minimum(publisher, 3) * 4 + np.minimum(place, 3)),
        "name_odds": wordy * np.where(name + title > 0, np.clip((name - title) // 2, -4, 3) + 6, 1),
        "venue_odds": wordy * np.where(venue + title > 0, np.clip((venue - title) // 2, -5, 2) + 7, 1),
        "as_pair": 1 + pair_title * 5 + pair_venue,
        "is_name": wordy & (name > title),
        "is_text": wordy & (title > name + 1),
        "is_venue": wordy & ((journal > 1) | (venue + 2 > np.maximum(title, name)) & (venue > 0)),
    }


def enclosures(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """What stands in quotes or brackets, and in the bracket that opens a block, as a citation key does."""
    before, after = columns["roles_before"], columns["roles_after"]
    opens_block, closes_block = elements.index == elements.first, elements.index == elements.last
    counts = columns["quotes_before"]
    earlier, later = count_around(elements, counts)
    later = later + columns["quotes_after"][elements.last]
    single = enclosed(
        elements,
        (before & w.OPEN_SINGLE > 0) | opens_block & (columns["marks_before"] == _SINGLE),
        (after & w.CLOSE_SINGLE > 0) | closes_block & (columns["marks_after"] == _SINGLE),
    )
    quoted = ((earlier + counts) & 1 == 1) & (later > 0) | single
    bracketed = enclosed(elements, before & w.OPEN_BRACKET > 0, after & w.CLOSE_BRACKET > 0)
    closed_before, _ = count_around(elements, after & w.CLOSE_BRACKET > 0)
    in_key = bracketed & (closed_before == 0) & (before[elements.first] & w.OPEN_BRACKET > 0)
    in_key |= opens_block & (columns["form"] == w.NUMBER)
    runs = find_phrases(elements, (quoted != rolled(quoted, 1)) | (counts > 0))
    edge = _edges(runs)
    quotations_before, quotations_after = count_around(elements, quoted & (edge & 1 == 0))
    return {
        "quoted": quoted,
        "quotes": 1 + quoted * 6 + np.minimum(quotations_before - quoted * (edge & 1), 2) * 2 + (quotations_after > 0),
        "quote_edge": edge,
        "bracketed": 1 + bracketed,
        "key": 1 + in_key + 2 * (rolled(in_key, 1) & ~opens_block),
    }


def phrases(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    roles, form = columns["roles_before"], columns["form"]
    quote = (columns["quoted"] != rolled(columns["quoted"], 1)) | (roles & w.QUOTE > 0)
    pause = quote | (roles & (w.PAUSE | w.COLON | w.OPEN_BRACKET | w.CLOSE_BRACKET) > 0)
    previous_form, previous_length = rolled(form, 1), rolled(columns["characters"], 1)
    after_initial = previous_form == w.INITIAL
    after_abbreviation = after_initial | (previous_form == w.CAPITALISED) & (previous_length < 7) & ~rolled(
        columns["is_name"] | columns["is_text"] & ~columns["is_venue"], 1
    )
    stop = roles & w.STOP > 0
    number_edge = (form >= w.YEAR) != (previous_form >= w.YEAR)
    phrase = find_phrases(elements, pause | stop & ~after_initial)
    sentence = find_phrases(elements, quote | stop & ~after_abbreviation)
    # A name of a journal, publisher or place runs over its abbreviations and stops at a number.
    name = find_phrases(elements, pause | stop & ~after_abbreviation | number_edge)
    counted = (
        form == w.LOWER,
        form >= w.YEAR,
        form == w.INITIAL,
        *(columns[f"is_{c}"] for c in ("name", "text", "venue")),
    )
    running = running_totals(np.stack(counted))
    return (
        _describe("phrase", phrase, running, elements, columns)
        | _describe("sentence", sentence, running, elements, columns)
        | _describe("name", name, running, elements, columns)
        | {"listed": _listed(name, columns, lexicon)}
    )


def _listed(names: Phrases, columns: Columns, lexicon: Lexicon) -> np.ndarray:
    levels = lexicon.look_up(names.hashes(columns["word"]), PHRASE_CLASSES)
    journal, publisher, place = levels > 0
    bits = journal + 2 * publisher + 4 * place
    listed: np.ndarray = (bits * 2 + (bits > 0) * (names.length > 1))[names.of]
    return listed


def _edges(runs: Phrases) -> np.ndarray:
    edges = np.ones(len(runs.of), np.int8)
    edges[runs.first] = 2
    edges[runs.last] += 2
    return edges


def _describe(name: str, runs: Phrases, running: np.ndarray, elements: Elements, columns: Columns) -> Columns:
    totals = running.take(runs.last + 1, axis=1) - running.take(runs.first, axis=1)
    lower, numbers, initials, names, texts, venues = np.add(totals > 0, 2 * totals > runs.length, dtype=np.int8)
    make_up = 1 + lower * 9 + numbers * 3 + initials
    cues = 1 + (runs.union(columns["cue"]) & _TELLING_CUES)
    length = bucket(_LENGTHS, runs.length)
    number = np.arange(len(runs.first))
    opening = columns["kind"][runs.first]
    described = {
        "length": length,
        "make_up": make_up,
        "emission": 1 + names * 9 + texts * 3 + venues,
        "cues": cues,
        "first": columns["word"][runs.first],
        "last": columns["word"][runs.last],
        "opening": opening,
        "opened_by": columns["marks_before"][runs.first],
        "closed_by": columns["marks_after"][runs.last],
        "number": 1 + np.minimum(number - runs.of[elements.first[runs.first]], 6),
        "remaining": 1 + np.minimum(runs.of[elements.last[runs.first]] - number, 6),
        "next_opening": runs.next(opening),
        "next_cues": runs.next(cues),
        "next_make_up": runs.next(make_up * 2 + (length > 3)),
        "previous_cues": runs.previous(cues),
        "previous_make_up": runs.previous(make_up * 2 + (length > 3)),
    }
    named = {f"{name}_{key}": column for key, column in described.items()}
    spread = {key: column.take(runs.of) for key, column in named.items() if key in _USED}
    return spread | {f"{name}_edge": _edges(runs)}


def landmarks(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Where an element stands against the block's ends, its years, quotes, brackets and telling words."""
    before, after, cue, form = columns["roles_before"], columns["roles_after"], columns["cue"], columns["form"]
    place, remaining = elements.index - elements.first, elements.last - elements.index
    punctuated = before & ~(w.SPACE | w.DASH) > 0

    def sides(flags: np.ndarray, most: int = 1) -> np.ndarray:
        earlier, later = count_around(elements, flags)
        counts: np.ndarray = 1 + np.minimum(earlier, most) * (most + 1) + np.minimum(later, most)
        return counts

    editor = cue == w.CUES["editor"]
    numbers = (form == w.NUMBER) & (place > 0)
    # How the first name begins tells on which side of a surname the initials stand.
    opening = np.minimum(elements.first + count_around(elements, columns["key"] & 1 == 0)[0], elements.index)
    return {
        "name_order": form[opening] * 2 + (after[opening] & w.PAUSE > 0),
        "tenth": 1 + 10 * place // (place + remaining + 1),
        "place": 1 + bucket(_DISTANCES, place),
        "remaining": 1 + bucket(_DISTANCES, remaining),
        "years": sides(form == w.YEAR, 2),
        "numbers": sides(numbers, 3),
        "ranges": sides(columns["range"] > 0),
        "ins": sides((cue == w.CUES["in"]) & punctuated),
        "texts": sides((form == w.LOWER) & (cue == 0) & (columns["characters"] > 3), 2),
        "venues": sides(cue & (w.CUES["meeting"] | w.CUES["journal"]) > 0),
        "presses": sides((cue == w.CUES["publisher"]) | (columns["listed"] & 4 > 0)),
        "genres": sides(cue == w.CUES["genre"]),
        "volumes": sides(cue & (w.CUES["volume"] | w.CUES["issue"]) > 0),
        "editor_back": bucket(_DISTANCES, distance_back(elements, editor)),
        "translator_back": bucket(_DISTANCES, distance_back(elements, cue == w.CUES["translator"])),
        "editor_ahead": bucket(_DISTANCES, distance_ahead(elements, editor)),
        "number_ahead": 1 + bucket(_DISTANCES, distance_ahead(elements, numbers)),
    }


WINDOWS = (
    "",
    *("word", "word[-1]", "word[1]", "word[-2]", "word[2]", "word[-1] word", "prefix", "suffix", "script"),
    *("word marks_after", "marks_before word", "word[-1] marks_before", "marks_after word[1]"),
    *("shape", "shape[-1]", "shape[1]", "kind", "kind[-1] kind", "kind kind[1]", "kind[-2] kind[-1]"),
    *("kind[1] kind[2]", "gap_before", "gap_after", "gap_before shape", "shape gap_after"),
    *("marks_before form marks_after", "kind[-1] gap_before kind", "kind gap_after kind[1]", "form[-1] form form[1]"),
    *("marks_before[-1] form[-1] marks_before form", "form marks_after form[1] marks_after[1]"),
    *("marks_after form[1] marks_after[1] form[2]", "form[-2] marks_before[-1] form[-1] marks_before"),
    *("range shape", "range[-1]", "range[1] marks_after"),
    *("as_name", "as_text", "as_listed", "name_odds form", "venue_odds form", "name_odds[-1] marks_before"),
    *("marks_after name_odds[1]", "marks_after venue_odds[1]", "as_pair marks_before", "as_pair[1] marks_after"),
    *("listed name_edge", "listed[1] name_edge", "listed[-1] name_edge"),
    *("phrase_length phrase_edge", "phrase_make_up phrase_length", "phrase_emission phrase_edge", "phrase_cues"),
    *("phrase_first", "phrase_last", "phrase_opened_by phrase_closed_by", "phrase_next_opening phrase_closed_by"),
    *("phrase_next_cues phrase_edge", "phrase_previous_cues phrase_edge", "phrase_next_make_up phrase_edge"),
    *("phrase_previous_make_up phrase_edge", "phrase_remaining"),
    *("sentence_length sentence_edge", "sentence_make_up sentence_length", "sentence_emission", "sentence_cues"),
    *("sentence_opening", "sentence_number sentence_edge", "sentence_remaining sentence_edge", "sentence_next_cues"),
    *("sentence_next_opening", "sentence_next_make_up sentence_edge", "sentence_previous_make_up sentence_edge"),
    *("tenth", "place", "remaining", "quotes", "quotes marks_before", "quotes marks_after", "bracketed form"),
    *("years form", "numbers form", "ranges form", "ins", "texts", "venues", "presses", "genres", "volumes form"),
    *("editor_back", "translator_back", "editor_ahead", "number_ahead", "quotes quote_edge"),
    *("key", "key form", "key[-1]"),
    *("sentence_remaining marks_after", "sentence_number marks_after", "sentence_remaining marks_before"),
    *("phrase_make_up phrase_next_make_up phrase_closed_by", "phrase_opening phrase_edge", "phrase_number texts"),
    *("name_next_opening name_emission", "name_next_opening name_closed_by name_edge", "listed name_closed_by"),
    *("name_length name_opened_by", "name_cues name_edge", "years ranges numbers form"),
    *("name_order form[-1] marks_before form marks_after", "name_order form marks_after form[1] marks_after[1]"),
)

_USED = frozenset(part.partition("[")[0] for window in WINDOWS for part in window.split())
# Chosen by merging windows for as long as the look-ups saved outweighed the new combinations to be summed.
BUNDLES = (
    "genres key key[-1] ins venues presses quotes quote_edge phrase_cues",
    "tenth place texts phrase_number",
    "phrase_remaining remaining number_ahead translator_back editor_ahead editor_back",
    "sentence_edge sentence_length sentence_number sentence_remaining",
    "sentence_edge sentence_next_make_up sentence_previous_make_up",
    "sentence_next_cues sentence_next_opening sentence_cues sentence_opening sentence_emission sentence_make_up "
    "sentence_length",
    "phrase_edge phrase_emission phrase_opening script",
    "phrase_edge phrase_next_cues phrase_next_make_up name_cues name_edge listed listed[-1] listed[1]",
    "phrase_edge phrase_length phrase_make_up phrase_previous_cues phrase_previous_make_up range[-1]",
    "phrase_opened_by phrase_closed_by phrase_next_opening name_length name_opened_by name_next_opening name_emission "
    "listed name_closed_by",
    "form years numbers ranges venue_odds",
    "form shape kind key bracketed volumes ranges name_odds as_name as_text as_listed range",
    "form form[-1] form[1] shape[-1] shape[1]",
    "gap_before marks_before quotes as_pair sentence_remaining name_odds[-1]",
    "gap_after marks_after quotes as_pair[1] sentence_number sentence_remaining range[1]",
    "kind kind[-1] gap_before shape marks_before form marks_after",
    "kind kind[1] gap_after shape marks_after name_odds[1] venue_odds[1]",
    "form[-2] marks_before[-1] form[-1] marks_before form",
    "form marks_after form[1] marks_after[1] form[2]",
    "word prefix suffix",
)

FEATURES = Features(
    w.WORD_TEMPLATES,
    w.GAP_TEMPLATES,
    (shapes, emissions, enclosures, phrases, landmarks),
    WINDOWS,
    ("word", "prefix", "suffix"),
    BUNDLES,
)
