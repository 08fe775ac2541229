"""The features of a reference: each word, the phrase and sentence around it, and its position in the whole.

A full stop does not always end a field, and a field may end without one, so the elements are single words. The features
that the extraction paper computes on larger elements are here those of the groups that enclose the word.

`ecrf/extraction/features/templates.py` explains columns and windows. Most columns pack a few small numbers into one
code. Trained models hold the columns' names and values, so neither may change.
"""

from __future__ import annotations

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.features import words as shared
from ecrf.extraction.features.context import (
    Phrases,
    bucket,
    count_around,
    distance_ahead,
    distance_back,
    find_phrases,
    has_any,
    is_enclosed,
    make_buckets,
    roll,
)
from ecrf.extraction.features.lexicon import Lexicon, log_odds_code
from ecrf.extraction.features.templates import Columns, Features, to_column
from ecrf.kinds.citation import words as w

_SINGLE_QUOTE = to_column(["'"])[0]
_V, _VS = to_column(["v", "vs"])
_LENGTH_BUCKETS = make_buckets(1, 2, 3, 4, 5, 7, 10, 15)
_DISTANCE_BUCKETS = make_buckets(1, 2, 3, 5, 8, 13, 21)
_DISTANCE_CODES, _RANGE_CODES = 1 + _DISTANCE_BUCKETS, 1 + make_buckets(1, 2, 61)
_LEVEL_BUCKETS = make_buckets(1, 4, 7, 10)
_NAME_COUNT_CODES, _GROUP_COUNT_CODES = np.arange(1, 7), np.arange(1, 8)  # 1 + a count of up to 5, and up to 6
# The cues that suggest which field a phrase belongs to.
_FIELD_CUES = w.CUES.mask("editor translator meeting journal publisher institution genre note series group")
_VENUE_CUES, _VOLUME_CUES = w.CUES.mask("meeting journal"), w.CUES.mask("volume issue")
# The classes of the lexicon, which count single words, whole phrases and pairs of words.
WORD_CLASSES = ("given", "family", "title", "venue", "journal", "publisher", "place")
PHRASE_CLASSES = ("whole_journal", "whole_publisher", "whole_place")
_CLASS_BITS = np.array([2, 4, 8])  # of those three, in the column `listed`; 1 is for a name of several words
PAIR_CLASSES = ("pair_title", "pair_venue")
SIGNAL_CLASSES = ("signal",)  # the words of "see also" and its like
LEXICON_CLASSES = WORD_CLASSES + PHRASE_CLASSES + PAIR_CLASSES + SIGNAL_CLASSES


def shape_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe each word's shape, and the ranges of numbers such as "40-55"."""
    form, value = columns["form"], columns["value"]
    length = np.minimum(columns["characters"], np.where(form == shared.NUMBER, 7, 5))
    following = elements.by_block.shift
    opens_range = has_any(columns["roles_after"], w.DASH) & (np.minimum(form, following(form, 1)) >= shared.YEAR)
    difference = following(value, 1) - value
    return {
        "shape": form * 8 + length,
        "kind": np.where(columns["cue"] > 0, columns["cue"] << 4, form),  # the cue class, or else the form
        # An "in" that follows punctuation, and so may introduce a container.
        "is_in": (columns["cue"] == w.CUES["in"]) & has_any(columns["roles_before"], ~(w.SPACE | w.DASH)),
        # On a range's first number: whether the second is no greater, the next, near or far.
        "range": opens_range * bucket(_RANGE_CODES, difference),
    }


def hash_word_pairs(words: np.ndarray) -> np.ndarray:
    """Hash each word together with the one before it, as the lexicon's pairs are hashed."""
    pairs: np.ndarray = roll(words, 1) * 0x2545F491 + (words >> 7)
    return pairs


def emission_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe how often the lexicon has seen each word, and each pair of words, in each class."""
    words = columns["word"]
    entries = lexicon.find(words)
    levels = lexicon.levels_at(entries, WORD_CLASSES).astype(np.int16)
    given, family, title, venue, journal, _, _ = levels
    buckets, capped = bucket(_LEVEL_BUCKETS, levels[:4]), np.minimum(levels[4:], 3)
    pairs = bucket(_LEVEL_BUCKETS, lexicon.look_up(hash_word_pairs(words), PAIR_CLASSES))
    name = np.maximum(given, family)
    is_word = (columns["form"] < shared.LINK) & (columns["characters"] > 1)
    return {
        "as_name": is_word * (1 + buckets[0] * 5 + buckets[1]),  # as a given and a family name
        "as_text": is_word * (1 + buckets[2] * 5 + buckets[3]),  # in titles and venues
        "as_listed": is_word * (capped[0] * 16 + capped[1] * 4 + capped[2]),  # in journals, publishers and places
        "name_odds": is_word * log_odds_code(name, title, step=2, low=-4, high=3),
        "venue_odds": is_word * log_odds_code(venue, title, step=2, low=-5, high=2),
        "as_pair": 1 + (pairs[0] * 5 + pairs[1]) * (elements.index > elements.first),
        "signal_level": lexicon.levels_at(entries, SIGNAL_CLASSES)[0],
        "is_name": is_word & (name > title),
        "is_text": is_word & (title > name + 1),
        "is_venue": is_word & ((journal > 1) | (venue + 2 > np.maximum(title, name)) & (venue > 0)),
    }


def enclosure_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Mark the words in quotes, in brackets, and in a citation key: the number or bracket that opens a block."""
    before, after = columns["roles_before"], columns["roles_after"]
    opens_block, closes_block = elements.index == elements.first, elements.index == elements.last
    quote_counts = columns["quotes_before"]
    earlier, later = count_around(elements, quote_counts)
    later = later + columns["quotes_after"][elements.last]
    in_single_quotes = is_enclosed(
        elements,
        has_any(before, w.OPEN_SINGLE) | opens_block & (columns["marks_before"] == _SINGLE_QUOTE),
        has_any(after, w.CLOSE_SINGLE) | closes_block & (columns["marks_after"] == _SINGLE_QUOTE),
    )
    # A word is in double quotes if an odd number of them precede it and at least one follows.
    quoted = has_any(earlier + quote_counts, 1) & (later > 0) | in_single_quotes
    opens_bracket, closes_bracket = has_any(before, w.OPEN_BRACKET), has_any(after, w.CLOSE_BRACKET)
    bracketed = is_enclosed(elements, opens_bracket, closes_bracket)
    closed_before, _ = count_around(elements, closes_bracket)
    in_key = bracketed & (closed_before == 0) & opens_bracket[elements.first]
    in_key |= opens_block & (columns["form"] == shared.NUMBER)
    stretches = find_phrases(elements, (quoted != roll(quoted, 1)) | (quote_counts > 0))
    edge = stretches.edge_codes()
    opens_stretch = ~has_any(edge, 1)
    opens_quotation = quoted & opens_stretch
    quotations_before, quotations_after = count_around(elements, opens_quotation)
    ended_before = quotations_before - (quoted ^ opens_quotation)
    return {
        "quoted": quoted,
        # Whether the word is quoted, how many quotations ended before it, and whether another follows.
        "quotes": 1 + quoted * 6 + np.minimum(ended_before, 2) * 2 + (quotations_after > 0),
        "quote_edge": edge,
        "opens_stretch": opens_stretch,  # in quotes, or out of them
        "bracketed": 1 + bracketed,
        "key": 1 + in_key + 2 * (roll(in_key, 1) & ~opens_block),  # in the key, and just after a word of it
    }


def phrase_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe the three groups that enclose each word.

    A phrase ends at nearly any punctuation, and a sentence only at a mark that probably ends a field. A name, such as a
    journal's, publisher's or place's, is a phrase that continues over abbreviations and stops at a number.
    """
    words, roles, form, quote = columns["word"], columns["roles_before"], columns["form"], columns["opens_stretch"]
    pause = quote | has_any(roles, w.PAUSE | w.COLON | w.OPEN_BRACKET | w.CLOSE_BRACKET)
    previous_form = elements.by_block.shift(form, -1)
    after_initial = previous_form == shared.INITIAL
    is_plain_word = columns["is_name"] | columns["is_text"] & ~columns["is_venue"]
    may_be_abbreviated = (form == shared.CAPITALISED) & (columns["characters"] < 7) & ~is_plain_word
    after_abbreviation = after_initial | roll(may_be_abbreviated, 1)
    stop = has_any(roles, w.STOP)
    is_number, ends_sentence = form >= shared.YEAR, stop & ~after_abbreviation
    phrases = find_phrases(elements, pause | stop & ~after_initial)
    sentences = find_phrases(elements, quote | ends_sentence)
    names = find_phrases(elements, pause | ends_sentence | (is_number != (previous_form >= shared.YEAR)))
    forms = form == shared.LOWER, is_number, form == shared.INITIAL
    listed = _look_up_names(names, columns, lexicon)
    phrase, sentence, name = (_describe_content(groups, forms, columns) for groups in (phrases, sentences, names))
    phrase |= _describe_neighbours(phrases, phrase) | _describe_marks(phrases, columns)
    phrase |= {"first": words[phrases.first], "last": words[phrases.last]}
    phrase["previous_cues"] = phrases.previous(phrase["cues"])
    sentence |= _describe_neighbours(sentences, sentence)
    name |= _describe_marks(names, columns) | _describe_imprint(names, listed, elements, columns)
    return {
        **phrases.to_columns("phrase", phrase),
        **sentences.to_columns("sentence", sentence),
        **names.to_columns("name", name),
        "listed": listed[names.ids],
    }


def _describe_content(groups: Phrases, forms: tuple[np.ndarray, ...], columns: Columns) -> Columns:
    """Describe the words of each group [P]. `forms` flags those in lower case, the numbers and the initials."""
    opening = columns["kind"][groups.first]
    return {
        "length": bucket(_LENGTH_BUCKETS, groups.length),
        "make_up": groups.by_group.code_shares(*forms),
        "emission": groups.by_group.code_shares(columns["is_name"], columns["is_text"], columns["is_venue"]),
        "cues": 1 + (groups.union(columns["cue"]) & _FIELD_CUES),
        "opening": opening,
        "next_opening": groups.next(opening),
    }


def _describe_neighbours(groups: Phrases, content: Columns) -> Columns:
    """Describe how many groups lie on either side of each [P], and the content of the nearest."""
    earlier, later = groups.by_block.count_around(groups.length > 0)
    outline = content["make_up"] * 2 + (content["length"] > 3)
    return {
        "number": bucket(_GROUP_COUNT_CODES, earlier),
        "remaining": bucket(_GROUP_COUNT_CODES, later),
        "next_cues": groups.next(content["cues"]),
        "next_make_up": groups.next(outline),
        "previous_make_up": groups.previous(outline),
    }


def _describe_marks(groups: Phrases, columns: Columns) -> Columns:
    """Describe the punctuation around each group [P]."""
    return {"opened_by": columns["marks_before"][groups.first], "closed_by": columns["marks_after"][groups.last]}


def _describe_imprint(names: Phrases, listed: np.ndarray, elements: Elements, columns: Columns) -> Columns:
    """Describe the position of each name [P] relative to the places, years and "in" around it.

    In a book's "Title, Place, Publisher, 1998" the same comma parts every field, and only the order tells them apart.
    """
    is_year, is_place, classes = columns["form"] == shared.YEAR, has_any(listed, 8)[names.ids], listed >> 1

    def count_names_to(flags: np.ndarray, *, ahead: bool) -> np.ndarray:
        """[P]: 1 if no flagged word lies that way in the block, else 2 + the number of names to it, up to 4."""
        return bucket(_NAME_COUNT_CODES, elements.by_block.distances(flags, ahead, names.ids)[names.first])

    return {
        "to_year": count_names_to(is_year, ahead=True),
        "from_year": count_names_to(is_year, ahead=False),
        "to_place": count_names_to(is_place, ahead=True),
        "from_place": count_names_to(is_place, ahead=False),
        "from_in": count_names_to(columns["is_in"], ahead=False),
        "next_listed": 2 + names.next(classes),
        "previous_listed": 2 + names.previous(classes),
        "own_listed": 1 + classes,
    }


def _look_up_names(names: Phrases, columns: Columns, lexicon: Lexicon) -> np.ndarray:
    """Return a code for whether each whole name is in the lexicon as a journal, publisher or place."""
    levels = lexicon.look_up(names.hashes(columns["word"]), PHRASE_CLASSES)
    bits = _CLASS_BITS.dot(levels > 0)
    listed: np.ndarray = bits + ((bits > 0) & (names.length > 1))
    return listed


def position_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe each word's position relative to the block's ends, and to its years, numbers and cue words."""
    before, after, cue, form = columns["roles_before"], columns["roles_after"], columns["cue"], columns["form"]
    position, remaining = elements.index - elements.first, elements.last - elements.index
    count_both_sides = elements.by_block.code_counts
    next_form, is_lower = roll(form, -1), form == shared.LOWER
    is_editor_cue = cue == w.CUES["editor"]
    is_number = (form == shared.NUMBER) & (position > 0)
    # The "v." of a case's name stands between two words. That of a volume precedes a number.
    is_versus = (
        ((columns["word"] == _V) | (columns["word"] == _VS))
        & ((form == shared.LOWER_LETTER) | is_lower)
        & (remaining > 0)
        & (next_form < shared.LOWER_LETTER)
        & (next_form != shared.LOWER)
        & ~has_any(before, w.PAUSE)
    )
    # The first word after any citation key shows whether initials come before or after a surname in this reference.
    opening = np.minimum(elements.first + count_around(elements, ~has_any(columns["key"], 1))[0], elements.index)
    signal = columns["signal_level"]
    return {
        # A word of a signal, by whether it is among the first three after any citation key.
        "signal": (signal > 0) * (signal + 3 * np.minimum(elements.index - opening, 3)),
        "name_order": form[opening] * 2 + has_any(after[opening], w.PAUSE),
        "tenth": 1 + 10 * position // (position + remaining + 1),
        "place": bucket(_DISTANCE_CODES, position),
        "remaining": bucket(_DISTANCE_CODES, remaining),
        "years": count_both_sides(form == shared.YEAR, 2),
        "numbers": count_both_sides(is_number, 3),
        "ranges": count_both_sides(columns["range"] > 0),
        "ins": count_both_sides(columns["is_in"]),
        "texts": count_both_sides(is_lower & (cue == 0) & (columns["characters"] > 3), 2),
        "venues": count_both_sides(has_any(cue, _VENUE_CUES)),
        "presses": count_both_sides((cue == w.CUES["publisher"]) | has_any(columns["listed"], 4)),
        "genres": count_both_sides(cue == w.CUES["genre"]),
        "volumes": count_both_sides(has_any(cue, _VOLUME_CUES)),
        "versus": count_both_sides(is_versus) - 1,
        "editor_back": bucket(_DISTANCE_BUCKETS, distance_back(elements, is_editor_cue)),
        "translator_back": bucket(_DISTANCE_BUCKETS, distance_back(elements, cue == w.CUES["translator"])),
        "editor_ahead": bucket(_DISTANCE_BUCKETS, distance_ahead(elements, is_editor_cue)),
        "number_ahead": bucket(_DISTANCE_CODES, distance_ahead(elements, is_number)),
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
# The shipped model has these too. They help with books and law, but a few hundred examples are too few to fit them.
EXTRA_WINDOWS = (
    *("name_to_year name_closed_by name_edge", "name_to_year name_from_year name_own_listed"),
    *("name_to_place name_from_place name_edge", "name_to_place name_to_year name_from_place"),
    *("name_previous_listed name_own_listed name_next_listed", "name_from_in name_edge", "name_from_in name_to_year"),
    *("name_next_listed name_closed_by name_edge", "name_previous_listed name_opened_by name_edge"),
    *("quotes ins ranges phrase_number", "quotes ins ranges presses phrase_remaining"),
    *("name_make_up name_length name_to_year", "versus phrase_number", "years marks_before marks_after"),
    *("editor_back ins sentence_number", "script shape marks_before marks_after phrase_number"),
    *("signal form", "signal marks_after form[1]", "signal[-1] marks_before form"),
)

# Bundles let most windows be scored by one cached row for each bundle (see `Features.bundles`). They were chosen by
# moving windows between them for as long as the estimated time fell. A cached row costs about half as much as looking
# up a window, and a new combination of values some 9 times as much, so the windows on whole words are in none.
BUNDLES = (
    "listed[-1] name_cues name_edge phrase_cues range[-1] script",
    "key[-1] phrase_number place texts translator_back versus",
    "editor_ahead genres number_ahead remaining",
    "sentence_edge sentence_length sentence_number tenth",
    "sentence_edge sentence_next_make_up sentence_previous_make_up",
    "sentence_cues sentence_next_cues sentence_next_opening sentence_opening",
    "phrase_edge phrase_emission phrase_opening",
    "phrase_edge phrase_next_cues phrase_next_make_up phrase_previous_cues",
    "phrase_edge phrase_length phrase_previous_make_up",
    "phrase_closed_by phrase_make_up phrase_next_make_up phrase_opened_by",
    "form numbers ranges years",
    "bracketed form key name_odds range shape volumes",
    "form form[-1] form[1] shape[1]",
    "marks_before quote_edge quotes sentence_edge sentence_remaining",
    "marks_after quotes sentence_number sentence_remaining",
    "form gap_after gap_before kind kind[-1] marks_after marks_before shape",
    "form form[1] form[2] gap_after kind kind[1] marks_after marks_after[1] signal",
    "listed name_closed_by name_edge name_from_in name_to_year",
    "listed[1] name_edge name_from_place name_next_listed name_own_listed name_previous_listed name_to_place "
    "name_to_year",
    "ins phrase_number phrase_remaining presses quotes ranges",
    "kind[-1] kind[-2] shape[-1]",
    "kind[1] kind[2]",
    "name_closed_by name_edge name_next_listed name_next_opening phrase_closed_by phrase_next_opening",
    "name_from_year name_length name_make_up name_own_listed name_to_year phrase_length phrase_make_up",
    "as_name editor_back ins sentence_number",
    "as_listed as_text form kind signal venue_odds",
    "as_pair gap_before marks_before name_odds[-1]",
    "as_pair[1] marks_after name_odds[1] range[1] venue_odds[1]",
    "sentence_emission sentence_length sentence_make_up",
    "name_emission name_next_opening venues",
    "name_edge name_length name_opened_by name_previous_listed",
    "suffix",
    "form form[-1] form[-2] marks_before marks_before[-1] signal[-1]",
    "marks_after marks_before years",
)

FEATURES = Features(
    element_templates=w.WORD_TEMPLATES,
    gap_templates=w.GAP_TEMPLATES,
    context_functions=(shape_columns, emission_columns, enclosure_columns, phrase_columns, position_columns),
    windows=WINDOWS,
    identity_columns=("word", "prefix", "suffix"),
    bundles=BUNDLES,
)
