"""What the masthead tagger sees of each word: its neighbours, its line and paragraph, and what the page repeats.

A paper's own citation repeats its title and authors, and that of another work does not. The "echo" columns show this
without knowing which words are the title. `ecrf/extraction/features/templates.py` explains columns and windows.
"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.features import words as shared
from ecrf.extraction.features.context import (
    bucket,
    distance_ahead,
    distance_back,
    find_phrases,
    index_back,
    make_buckets,
    roll,
)
from ecrf.extraction.features.lexicon import Lexicon, log_odds_code
from ecrf.extraction.features.templates import Columns, Features
from ecrf.kinds.header.masthead.words import CUES, describe_link, generalise_word, look_up_cue, read_number

if TYPE_CHECKING:
    from numpy.typing import NDArray

LEXICON_CLASSES = ("family", "title", "venue", "journal", "publisher", "place")
_SIZES = make_buckets(1, 2, 3, 5, 8, 13, 21, 40, 80)
_COMMON_LEVEL = 6  # in the lexicon, which is a count of 32
_MARGIN = 0.12  # the share of a page's height, at the top and at the bottom, that counts as its margin
_SHORT_PAGE = 60  # words; so short a text seldom cites another work
_UNPLACED, _TOP, _BOTTOM, _INSIDE = 1, 2, 3, 4
_LOCATOR_CUES = CUES.mask("volume issue page article")
_VENUE_CUES = CUES.mask("journal meeting genre")
# The cues that say what the words after them are about.
_LEAD_CUES = CUES.mask("cite history published copyright other_version unpublished data funding contact")


def word_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe each word: its shape, where the lexicon has seen it, and how its value compares with the next."""
    form, value = columns["form"], columns["value"]
    family, title, venue, journal, publisher, place = lexicon.look_up(columns["word"], LEXICON_CLASSES).astype(np.int16)
    is_word = (form < shared.LINK) & (columns["characters"] > 1)
    is_name = is_word & (form != shared.LOWER) & (family >= np.maximum(title, venue)) & (journal == 0)
    following = roll(value, -1)
    rise = np.where((value > 0) & (following > 0), 2 + (following > value) + (following > value + 80), 1)
    # Only common words are features in their own right, so that the model holds no one's name or address.
    is_common = (np.maximum(title, venue) >= _COMMON_LEVEL) & ~is_name | (columns["cue"] > 1) | ~is_word
    return {
        "token": np.where(is_common, columns["token"], form),
        "shape": form * 8 + np.minimum(columns["characters"], 7),
        "odds": form + 16 * is_word * log_odds_code(journal + 6 * (journal > 0), title, step=2, low=-3, high=3),
        "venue_odds": 1 + is_word * log_odds_code(venue + 3 * (venue > 0), title, step=2, low=-3, high=3),
        "sort": form + 16 * is_name + 32 * (is_word & (place > 0)) + 64 * (is_word & (publisher > journal)),
        "class": np.where(columns["cue"] > 1, 16 + columns["cue"], form),
        "rise": rise,
        "break_before": 1 + columns["breaks_before"],
        "break_after": 1 + columns["breaks_after"],
        "cue_bit": (1 << columns["cue"]) >> 2,
        "is_name": is_name,
        "is_journal_word": is_word & (journal > 0),
    }


def echo_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Flag the names, and the ends of three words in a row, that the same block has elsewhere too.

    An echo is a quotation if it repeats a whole line, as a paper's own citation does with even a short title.
    """
    words = columns["word"] + elements.block
    triples = (roll(words, 2 % len(words)) * 31 + roll(words, 1)) * 31 + words
    is_text = columns["form"] < shared.LINK
    is_name_echo = _is_repeated(words) & columns["is_name"]
    is_echo = _is_repeated(triples) & is_text & roll(is_text, 1)
    lines = find_phrases(elements, columns["breaks_before"] > 0)
    is_quoted = (lines.length > 2) & (lines.total(is_echo) >= lines.length - 2)
    return {
        "is_echo": is_echo,
        "is_quotation": is_echo & np.isin(triples, triples[is_echo & is_quoted[lines.ids]]),
        "doi_count": _count_dois(elements, columns),
        "echo": 1 + is_echo,
        "is_name_echo": is_name_echo,
        "name": 1 + columns["is_name"] + is_name_echo + 3 * (columns["form"] == shared.LOWER),
        "repeats": 1 + _is_repeated(words + columns["value"]),
        "place": _find_places(elements),
    }


def _is_repeated(values: NDArray[np.int64]) -> NDArray[np.bool_]:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    repeated: NDArray[np.bool_] = counts[inverse] > 1
    return repeated


def _count_dois(elements: Elements, columns: Columns) -> NDArray[np.int64]:
    """Return, for a word that holds a DOI, how many different ones its block has, up to 3. Other words get 0."""
    links = np.flatnonzero(columns["link"])
    dois = {(elements.block[index], elements.texts[index].rpartition("/")[2]) for index in links.tolist()}
    counts = np.bincount([block for block, _ in dois], minlength=len(elements.blocks))
    return np.where(columns["link"] > 0, np.minimum(counts, 3)[elements.block], 0)


def _find_places(elements: Elements) -> NDArray[np.int64]:
    """Return whether each element stands in the top margin, in the bottom margin or between them, if that is known."""
    places = np.full(len(elements.texts), _UNPLACED)
    for block, (first, end) in zip(elements.blocks, pairwise(elements.starts.tolist()), strict=True):
        if block.page_size and (runs := [(run.start, run.end, run.box[1]) for run in block.runs if run.box]):
            starts, ends, tops = np.array(runs).T
            heights = tops / block.page_size[1]
            codes = np.where(heights < _MARGIN, _TOP, np.where(heights > 1 - _MARGIN, _BOTTOM, _INSIDE))
            middles = elements.middle[first:end]
            run = np.searchsorted(starts, middles, side="right") - 1
            places[first:end] = np.where((run >= 0) & (middles < ends[run]), codes[run], _UNPLACED)
    return places


def group_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe each word's phrase, line and paragraph, and their neighbours."""
    form, breaks, cues = columns["form"], columns["breaks_before"], columns["cue_bit"]
    is_number = form >= shared.YEAR
    flags = np.stack(
        (
            form == shared.LOWER,
            form == shared.NUMBER,
            columns["is_journal_word"],
            columns["is_name"] | (form == shared.INITIAL),
            form == shared.YEAR,
            columns["link"] > 0,
            columns["is_echo"],
            columns["is_name_echo"],
            columns["is_quotation"],
        )
    )
    opens_phrase = (breaks > 1) | (columns["parts_before"] > 1) | (is_number != roll(is_number, 1))
    described: Columns = {}
    for prefix, opens in ("phrase", opens_phrase), ("line", breaks > 0), ("paragraph", breaks > 1):
        groups = find_phrases(elements, opens)
        totals, union = groups.total(flags), groups.union(cues)
        # For each flag: 0 if no word of the group has it, 1 if some do, and 2 if over a third do.
        lower, numbers, journals, names = np.add(totals[:4] > 0, 3 * totals[:4] > groups.length, dtype=np.int64)
        has_year, has_doi = totals[4:6] > 0
        length = bucket(_SIZES, groups.length)
        signs = 1 + has_year + 2 * has_doi + 4 * (union & _LOCATOR_CUES > 0) + 8 * (union & _VENUE_CUES > 0)
        outline = (signs * 3 + numbers) * 2 + (lower > 1)
        values = {
            "length": length,
            "make_up": 1 + lower * 27 + numbers * 9 + journals * 3 + names,
            "outline": outline,
            "next": groups.next(outline),
            "previous": groups.previous(outline),
            "first": columns["token"][groups.first],
            "first_class": columns["class"][groups.first],
            "venue": 1 + (union & (_VENUE_CUES | CUES.mask("institution copyright names"))),
            "leads": 1 + (union & _LEAD_CUES),
            "echo": 1 + bucket(_SIZES, totals[6]) // 2 * 2 + (totals[7] > 0),
            "quotes": 1 + (totals[8] > 0),
            "sort": 1
            + (totals[8] > 0)
            + 2 * (totals[7] > 0)
            + 4 * (names > 0)
            + 8 * bucket(_SIZES, groups.length // 6),
        }
        values["previous_leads"] = groups.previous(values["leads"] * 2 + (groups.length < 8))
        described |= groups.to_columns(prefix, values)
    return described


def distance_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe how far off each word has years, numbers and echoes, and the last cue, within its paragraph."""
    form = columns["form"]
    behind = distance_back(elements, (columns["paragraph_edge"] & 1) == 0)  # The codes 2 and 4 open a group.
    ahead = distance_ahead(elements, columns["paragraph_edge"] > 2)

    def measure(distances: NDArray[np.int64], limits: NDArray[np.int64]) -> NDArray[np.int64]:
        return 1 + bucket(_SIZES, distances * (distances <= limits))

    lead = distance_back(elements, columns["cue_bit"] & _LEAD_CUES > 0)
    # Years and numbers are sought from a word's neighbours, so that none finds itself.
    return {
        "year_back": measure(roll(distance_back(elements, form == shared.YEAR), 1), behind - 1),
        "year_ahead": measure(roll(distance_ahead(elements, form == shared.YEAR), -1), ahead - 1),
        "number_back": measure(roll(distance_back(elements, form == shared.NUMBER), 1), behind - 1),
        "number_ahead": measure(roll(distance_ahead(elements, form == shared.NUMBER), -1), ahead - 1),
        "lower_back": measure(distance_back(elements, form == shared.LOWER), behind),
        "echo_back": measure(distance_back(elements, columns["is_echo"]), behind),
        "lead": np.where((lead > 0) & (lead <= behind), columns["cue"][index_back(elements, lead)], 1),
        "lead_back": measure(lead, behind),
        "offset": measure(behind, behind),
        "remaining": measure(ahead, ahead),
        "is_short_page": elements.last - elements.first < _SHORT_PAGE,
    }


def _rate_parting(gap: str) -> int:
    """Return 2 for a gap that parts two phrases, and 1 for one that may lie inside a journal's name."""
    return 1 + bool(shared.gap_marks(gap).strip("_.-&'"))


WINDOWS = (
    *("", "token", "token[-1]", "token[1]", "token[-2]", "token[2]", "token[-1] token", "token token[1]", "link"),
    *("marks_before token", "token marks_after", "token[-1] marks_before form", "form marks_after token[1]"),
    *("gap_before shape", "shape gap_after", "class", "odds", "venue_odds", "sort", "odds[-1] marks_before"),
    *("marks_after odds[1]", "sort[-1] gap_before sort", "sort gap_after sort[1]", "break_before class"),
    *("class break_after", "class[-1] marks_before class", "class marks_after class[1]", "class[-2] class[-1] class"),
    *("class[-1] marks_before class marks_after class[1]", "class class[1] class[2]", "class[-3] form"),
    *("class[-2] marks_before[-1] class[-1] marks_before form", "form marks_after class[1] marks_after[1] class[2]"),
    *("rise marks_after shape", "rise[-1] marks_before form", "rise[1] marks_after marks_after[1] form"),
    *("shape[-1] marks_before shape", "shape marks_after shape[1]", "repeats form", "echo echo[1] echo[2]"),
    *("name[-1] name", "name name[1] name[2]", "name[-2] token[-1] name", "name[-1] token name[1]", "name token[1]"),
    *("echo[-1] marks_before echo", "echo marks_after echo[2] echo[3]", "name[-1] marks_before odds"),
    *("phrase_make_up phrase_length", "phrase_first phrase_edge", "phrase_venue phrase_edge", "phrase_echo"),
    *("phrase_outline phrase_next phrase_edge", "phrase_previous phrase_outline phrase_edge"),
    *("line_outline line_length", "line_make_up line_length", "line_outline form", "line_first form", "line_leads"),
    *("line_venue line_outline", "line_outline line_next", "line_previous line_outline", "line_edge line_length place"),
    *("line_leads form", "line_echo line_length", "paragraph_outline paragraph_length", "paragraph_outline place"),
    *("paragraph_make_up paragraph_length", "paragraph_first", "paragraph_first_class paragraph_length"),
    *("paragraph_leads", "paragraph_echo paragraph_length", "paragraph_echo place", "paragraph_previous_leads"),
    *("paragraph_venue paragraph_length place", "paragraph_outline paragraph_next", "place form"),
    *("paragraph_previous paragraph_outline", "year_back year_ahead form", "number_back number_ahead form"),
    *("number_ahead year_ahead odds", "lower_back form", "echo_back offset", "lead lead_back", "lead form"),
    *("offset remaining", "link lead", "link paragraph_echo paragraph_length", "link place", "link repeats"),
    *("link line_length offset", "link paragraph_first_class", "link line_previous_leads", "doi_count link"),
    *("paragraph_sort", "doi_count paragraph_sort", "doi_count lead", "doi_count paragraph_previous_leads"),
    *("doi_count paragraph_outline", "doi_count paragraph_leads", "doi_count class[-1]", "doi_count place"),
    *("is_short_page paragraph_sort", "is_short_page paragraph_previous_leads", "is_short_page paragraph_first_class"),
    *("paragraph_quotes form", "is_short_page paragraph_quotes", "paragraph_quotes paragraph_outline", "is_quotation"),
    *("break_before", "break_after", "break_before marks_before", "break_after marks_after", "paragraph_edge name"),
    *("doi_count paragraph_quotes", "doi_count is_short_page", "is_short_page paragraph_length paragraph_outline"),
)

FEATURES = Features(
    element_templates={
        "word": shared.fold_word,
        "token": generalise_word,
        "form": shared.word_form,
        "characters": len,
        "cue": look_up_cue,
        "link": describe_link,
        "value": read_number,
    },
    gap_templates={
        "gap": shared.gap_shape,
        "marks": shared.gap_marks,
        "breaks": shared.count_line_breaks,
        "parts": _rate_parting,
    },
    context_functions=(word_columns, echo_columns, group_columns, distance_columns),
    windows=WINDOWS,
)
