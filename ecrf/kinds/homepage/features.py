"""The features of a homepage: each element, its proper name, phrase, sentence, line and section, and the page's owner.

A homepage also names other people, so the one CRF must decide both what each fact is and whose it is. For that it sees
a sentence's tense, captions, whether a word recurs in the page's title, whether a mailbox resembles the owner's name,
and the distances to the owner's name, another person's, a secretary and the footer.

`ecrf/extraction/features/templates.py` explains columns and windows. Most columns pack a few small numbers into one
code. Trained models hold the columns' names and values, so neither may change.
"""

from __future__ import annotations

import re
from itertools import pairwise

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
    index_ahead,
    index_back,
    make_buckets,
    round_to_thirds,
)
from ecrf.extraction.features.emissions import NAME_CLASSES, NameEmissions
from ecrf.extraction.features.lexicon import Lexicon, log_odds_code
from ecrf.extraction.features.templates import Columns, Features
from ecrf.extraction.features.visual import find_runs, visual_columns
from ecrf.kinds.homepage import words as w
from ecrf.kinds.homepage.words import CUES

LEXICON_CLASSES = NAME_CLASSES
_LENGTH_BUCKETS = make_buckets(1, 2, 3, 4, 6, 9, 15, 30)
_COUNT_BUCKETS = make_buckets(1, 2, 3, 5, 8, 13, 21, 40)
_LEVEL_BUCKETS = make_buckets(1, 4, 8)
_INSTITUTION_CUES, _POST_CUES = CUES.mask("organisation employer unit team"), CUES.mask("post leader")
_SECTION_CUES = CUES.mask("contact about education career people writings news secretary address office")
_OFFICE_MAILBOX = re.compile(r"(?:web(?:master|admin|team)?|www|info|admin|help|support|office|sales|admissions)\b")
_MIN_OWNER_RESEMBLANCE = 4  # a mailbox with this rating from _rate_resemblance is taken for the owner's
_CAPTION_CUES = CUES.mask("email phone fax office address secretary web upkeep room news")


def emission_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe each word's shape, and how often the lexicon has seen it in names, titles and places."""
    form, cue = columns["form"], columns["cue"]
    levels = NameEmissions(columns, lexicon)
    caption_or_form = np.where(form == w.CAPTION, columns["word"], form)
    return levels.to_columns(_LEVEL_BUCKETS) | {
        "shape": form * 16 + np.where(form < shared.LINK, np.minimum(columns["characters"], 4), columns["digits"]),
        "kind": np.where(cue > 0, cue << 6 | (form == shared.LOWER), caption_or_form),  # the cue class and case, if any
        "name_odds": levels.is_word * log_odds_code(levels.name, levels.title, step=3, low=-2, high=2),
        "is_name": levels.is_capitalised & (cue == 0) & (levels.name + 1 >= levels.title) | (form == shared.INITIAL),
    }


def context_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Group the elements into lines, sentences, phrases and chunks, and describe each one's groups and position."""
    form, cue = columns["form"], columns["cue"]
    opens_line = columns["breaks_before"] > 0
    follows_abbreviation = np.roll((columns["characters"] < 5) & (form != shared.LOWER) & (form != shared.YEAR), 1)
    is_subject_or_verb = cue & CUES.mask("self third past") > 0
    opens_sentence = (columns["stop_before"] > 0) & (form != shared.LOWER)
    opens_sentence &= ~follows_abbreviation | is_subject_or_verb
    follows_pause = (columns["pause_before"] > 0) | opens_sentence
    stands_alone = np.isin(form, (w.EMAIL, w.SPELT_EMAIL, w.PHONE, w.CAPTION))
    stands_alone |= cue & CUES.mask("at from present") > 0
    lines, sentences = find_phrases(elements, opens_line), find_phrases(elements, opens_line | opens_sentence)
    phrases = find_phrases(elements, follows_pause | stands_alone | np.roll(stands_alone, 1))
    # A chunk is a proper name or the text between two. A proper name is capitalised words, joined by "of" or "and".
    is_proper = (form != shared.LOWER) & (form != shared.LOWER_LETTER) & (form < shared.LINK)
    is_proper |= (cue & CUES.mask("of and") > 0) & np.roll(is_proper, 1) & np.roll(is_proper, -1)
    chunks = find_phrases(elements, follows_pause | (is_proper != np.roll(is_proper, 1)))
    added = _describe_groups("line", lines, columns) | _describe_groups("phrase", phrases, columns)
    added |= _describe_groups("chunk", chunks, columns) | _describe_ownership(lines, chunks, elements, columns)
    columns = columns | added
    return added | _describe_sentences(sentences, elements, columns) | _describe_position(lines, elements, columns)


def _describe_groups(prefix: str, groups: Phrases, columns: Columns) -> Columns:
    """Return the columns PREFIX_... that describe each element's line, phrase or chunk, and its neighbours."""
    form, kind = columns["form"], columns["kind"]
    is_email, is_numeric = np.isin(form, (w.EMAIL, w.SPELT_EMAIL)), np.isin(form, (shared.NUMBER, w.CODE))
    counted = (form == shared.LOWER, columns["is_name"], is_email, form == w.PHONE, form == w.POSTCODE, is_numeric)
    totals = groups.total(np.stack((*counted, form == shared.YEAR)))
    lower, names = round_to_thirds(totals[:2], groups.length)
    mails, phones, postcodes, numbers, years = totals[2:] > 0
    cues = groups.union(columns["cue"])
    posts, degrees = cues & _POST_CUES > 0, cues & CUES["degree"] > 0
    employers, institutions = cues & CUES.mask("organisation employer") > 0, cues & _INSTITUTION_CUES > 0
    places = cues & CUES.mask("street building room country") > 0
    # The group's category, which the columns call "sort", is the number of the first test that holds. It is coarse
    # enough for windows to combine with others.
    tests = (groups.length > 18, mails, phones, posts, degrees, postcodes, employers, institutions, places, numbers)
    category = np.select((*tests, years, names > 1, lower > 1), range(1, 14), 14)
    values = {
        "length": 1 + bucket(_LENGTH_BUCKETS, groups.length),
        "case": 1 + lower * 4 + names,
        "holds": 1 + mails + 2 * phones + 4 * postcodes + 8 * numbers + 16 * years + 32 * degrees + 64 * posts,
        "places": 1 + (cues & (_INSTITUTION_CUES | CUES.mask("subject street building room office country"))),
        "sort": category,
        "first": columns["word"][groups.first],
        "opening": kind[groups.first],
        "closing": kind[groups.last],
        "next_sort": groups.next(category),
        "after_next_sort": groups.next(groups.next(category)),
        "previous_sort": groups.previous(category),
        "before_previous_sort": groups.previous(groups.previous(category)),
        "next_opening": groups.next(kind[groups.first]),
        "previous_opening": groups.previous(kind[groups.first] * 2 + (groups.length < 4)),
        "previous_closing": groups.previous(kind[groups.last]),
    }
    return groups.to_columns(prefix, values)


def _describe_ownership(lines: Phrases, chunks: Phrases, elements: Elements, columns: Columns) -> Columns:
    """Return the columns that help to tell the owner's facts from other people's.

    The owner's name is guessed to be any name word that is also in the page's markup, such as its title, or is among
    the first on a short line.
    """
    form, line = columns["form"], lines.ids - lines.ids[elements.first]
    word_ids = np.unique(columns["word"] + elements.block, return_inverse=True)[1]
    is_markup = (form[lines.first] == w.CAPTION)[lines.ids]
    is_name, in_short_line = columns["is_name"] & (columns["characters"] > 1), lines.length[lines.ids] < 8
    in_markup = np.bincount(word_ids, is_markup)[word_ids] > 0
    in_text = np.minimum(np.bincount(word_ids, ~is_markup)[word_ids].astype(np.int64), 3)
    is_early = count_around(elements, is_name & ~is_markup & in_short_line)[0] < 3
    is_owner_name = is_name & (in_markup | is_early & in_short_line)
    resemblance = np.zeros(len(form), np.int64)
    is_email = np.isin(form, (w.EMAIL, w.SPELT_EMAIL))
    for first, end in pairwise(elements.starts.tolist()):
        name_indices = first + np.flatnonzero(is_owner_name[first:end])[:12]
        names = [w.fold_element(elements.texts[index]) for index in name_indices]
        addresses = first + np.flatnonzero(is_email[first:end])
        resemblance[addresses] = [_rate_resemblance(elements.texts[index], names) for index in addresses]
    best = np.zeros(len(elements.blocks), np.int64)
    np.maximum.at(best, elements.block, resemblance)
    spelling = chunks.hashes(columns["word"]) + elements.block[chunks.first]
    _, first_uses, spelling_ids, repeats = np.unique(
        spelling, return_index=True, return_inverse=True, return_counts=True
    )
    is_repeat = first_uses[spelling_ids] != np.arange(len(spelling_ids))
    # Another person's name is two name words in a row on a short line, which are neither early nor in the markup.
    is_other_name = columns["is_name"] & np.roll(is_name, 1) & ~in_markup & ~np.roll(in_markup, 1) & ~is_early
    is_other_name &= in_short_line & (elements.index > chunks.first[chunks.ids])
    is_other_name &= (chunks.union(columns["cue"]) == 0)[chunks.ids]
    return {
        "marked_up": np.where(is_markup, columns["word"][lines.first][lines.ids], 1),
        # Whether a capitalised word also occurs in the markup, and how often in the text.
        "echo": (1 + in_markup + 2 * in_text) * (form < shared.LINK) * (form != shared.LOWER),
        "early": 1 + is_early + 2 * is_name,
        # An address's resemblance to the owner's name, and whether it is the best on the page.
        "resembles": resemblance * 2 + (is_email & (resemblance == best[elements.block])),
        "repeats": (np.minimum(repeats[spelling_ids], 3) * 2 + is_repeat)[chunks.ids],
        "line_number": 1 + bucket(_COUNT_BUCKETS, line),
        "lines_left": 1 + bucket(_LENGTH_BUCKETS, lines.ids[elements.last] - lines.ids) // 2,
        "from_owner": 1 + _lines_since(lines, elements, is_owner_name & ~is_markup),
        "from_stranger": 1 + np.minimum(_lines_since(lines, elements, is_other_name), 4),
        "mails_before": 1 + np.minimum(count_around(elements, is_email)[0], 3),
        "phones_before": 1 + np.minimum(count_around(elements, form == w.PHONE)[0], 3),
    }


def _rate_resemblance(address: str, names: list[str]) -> int:
    """Rate how much a mailbox resembles the names, from 2 (not at all) to 5 (it contains one), or 1 for an office's."""
    mailbox = re.split(r"@|\Wat\W", address.lower())[0]
    if _OFFICE_MAILBOX.match(mailbox):
        return 1
    letters = "".join(filter(str.isalpha, mailbox))
    if any(len(name) > 2 and name[:5] in letters for name in names):
        return 5
    initials = {name[0] for name in names}
    if any(name[:3] in letters for name in names) or (1 < len(letters) < 5 and {letters[0], letters[-1]} <= initials):
        return 4
    return 3 if letters[:1] in initials else 2


def _lines_since(lines: Phrases, elements: Elements, flags: np.ndarray) -> np.ndarray:
    """Return 1 + the bucket of the number of lines since the last flagged element, or 0 if there is none."""
    back = distance_back(elements, flags)
    return np.where(back > 0, 1 + bucket(_COUNT_BUCKETS, lines.ids - lines.ids[index_back(elements, back)]), 0)


def _last_flagged_value(values: np.ndarray, flags: np.ndarray, groups: Phrases, elements: Elements) -> np.ndarray:
    """Return the value of the nearest flagged element at or before each one in its group, or 1 if there is none."""
    nearest = np.maximum.accumulate(np.where(flags, elements.index, -1))
    return np.where(nearest >= groups.first[groups.ids], values[nearest], 1)


def _describe_sentences(sentences: Phrases, elements: Elements, columns: Columns) -> Columns:
    """Describe what each element's sentence has said so far: its tense, its subject, and a topic such as a degree."""
    cue = columns["cue"]
    # The degree in "PhD student" names a post.
    is_studying = (cue == CUES["degree"]) & (np.roll(cue, -1) & CUES.mask("post people team") > 0)
    topic = np.where(is_studying, CUES["post"], cue)

    def last_cue(names: str) -> np.ndarray:
        return _last_flagged_value(topic * 2, topic & CUES.mask(names) > 0, sentences, elements)

    cues = sentences.union(topic)
    degree_distance = distance_ahead(elements, (cue == CUES["degree"]) & ~is_studying)
    precedes_degree = (degree_distance > 0) & (index_ahead(elements, degree_distance) <= sentences.last[sentences.ids])
    years = sentences.total(columns["form"] == shared.YEAR)
    opening = columns["kind"][sentences.first]
    return {
        "tense": last_cue("past present earned"),
        "topic": last_cue("post leader degree member adviser secretary writings news people"),
        "subject": last_cue("self third we"),
        "preposition": last_cue("at of in from adviser"),
        "studying": 1 + is_studying,
        "degree_ahead": 1 + precedes_degree,
        "sentence_holds": (1 + (cues & CUES.mask("past present earned degree post")))[sentences.ids],
        "sentence_years": (1 + np.minimum(years, 2) + 3 * (cues & CUES["present"] > 0))[sentences.ids],
        "sentence_opening": opening[sentences.ids],
        "sentence_edge": sentences.edge_codes(),
        "posts_before": 1 + bucket(_COUNT_BUCKETS, count_around(elements, cue & _POST_CUES > 0)[0]),
        "institutions_before": 1 + bucket(_COUNT_BUCKETS, count_around(elements, cue & _INSTITUTION_CUES > 0)[0]),
    }


def _describe_position(lines: Phrases, elements: Elements, columns: Columns) -> Columns:
    """Describe each element's section, its caption, such as "Fax", and how far off contacts and the footer are."""
    cue, index = columns["cue"], elements.index
    is_heading = (cue & _SECTION_CUES > 0) & (lines.length[lines.ids] < 5) & (columns["line_holds"] == 1)
    # A menu lists many headings in a row and opens no section.
    has_heading = lines.total(is_heading) > 0
    in_menu = has_heading & ((lines.next(has_heading) > 0) | (lines.previous(has_heading) > 0) & (lines.length < 3))
    is_heading &= ~in_menu[lines.ids]
    heading_distance = distance_back(elements, is_heading)
    # A caption may also follow its number, in brackets or at the line's end.
    follows_phone = np.roll(columns["form"] == w.PHONE, 1) & (columns["breaks_before"] == 0)
    follows_phone &= (columns["colon_after"] == 0) & (columns["pause_after"] > 0) | (cue == CUES["secretary"])
    is_caption = (cue & _CAPTION_CUES > 0) & ~follows_phone
    caption_distance = distance_back(elements, is_caption)
    caption = index_back(elements, caption_distance)
    lines_below_caption = np.minimum(lines.ids - lines.ids[caption], 2)
    is_contact = np.isin(columns["form"], (w.EMAIL, w.PHONE, w.POSTCODE))
    footer_distance = distance_ahead(elements, (columns["copyright_before"] > 0) | (cue == CUES["upkeep"]))
    lines_to_footer = lines.ids[index_ahead(elements, footer_distance)] - lines.ids
    # A second address or number far below the first is seldom the owner's.
    form, contact_forms = columns["form"], (w.EMAIL, w.PHONE)
    lines_since_same_form = [
        _lines_since(lines, elements, np.roll(form == contact_form, 1) & (index > elements.first))
        for contact_form in contact_forms
    ]
    # The owner's numbers stand near the owner's mailbox.
    is_owner_email = columns["resembles"] >= 2 * _MIN_OWNER_RESEMBLANCE
    behind, ahead = distance_back(elements, is_owner_email), distance_ahead(elements, is_owner_email)
    lines_since_email = np.where(behind > 0, lines.ids - lines.ids[index_back(elements, behind)], 99)
    lines_to_email = np.where(ahead > 0, lines.ids[index_ahead(elements, ahead)] - lines.ids, 99)
    return {
        "section": np.where(heading_distance > 0, cue[index_back(elements, heading_distance)], 3),
        "section_lines": 1 + _lines_since(lines, elements, is_heading),
        # The cue class of a recent caption, and how many lines above it is.
        "told": np.where((caption_distance > 0) & (caption_distance < 14), cue[caption] * 4 + lines_below_caption, 1),
        # On a phone number, the cue class of a caption that follows it.
        "trailer": np.roll(follows_phone * (cue + 1), -1),
        "line_others": 1 + (lines.union(cue) & CUES.mask("secretary assistant upkeep unit team people"))[lines.ids],
        "to_foot": np.where(footer_distance > 0, 2 + bucket(_COUNT_BUCKETS, lines_to_footer), 1),
        "from_like": 1 + np.select([form == contact_form for contact_form in contact_forms], lines_since_same_form, 0),
        "beside_own_mail": 1 + np.minimum(np.minimum(lines_since_email, lines_to_email), 5),
        "from_secretary": 1 + np.minimum(_lines_since(lines, elements, _is_secretary_cue(columns)), 6),
        "from_contact": 1 + np.minimum(_lines_since(lines, elements, is_contact), 5),
        "to_contact": 1 + bucket(_COUNT_BUCKETS, distance_ahead(elements, is_contact) // 3),
    }


def _is_secretary_cue(columns: Columns) -> np.ndarray:
    """Whether each element announces a secretary. "Assistant" does so only as a caption, since it is also a rank."""
    cue = columns["cue"]
    captions = (cue == CUES["assistant"]) & (columns["colon_after"] + columns["breaks_after"] > 0)
    flags: np.ndarray = (cue == CUES["secretary"]) | captions
    return flags


def prominence_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe whether each element has its page's largest size, and whether it is in a link or a mailto link."""
    points = columns["points"]
    largest = np.zeros(len(elements.blocks), np.int64)
    np.maximum.at(largest, elements.block, points)
    link = np.zeros(len(points), np.int64)
    for block, (first, end) in zip(elements.blocks, pairwise(elements.starts.tolist()), strict=True):
        if block.runs:
            link_types = np.array([1 + bool(run.link) + run.link.startswith("mailto:") for run in block.runs])
            link[first:end] = link_types[find_runs(block, elements.begin[first:end])]
    is_largest = points == largest[elements.block]
    return {
        "link": link,
        "rank": (1 + is_largest + is_largest * (count_around(elements, is_largest)[0] < 5)) * columns["dressed"],
    }


# These windows identify particular words, so the shipped model keeps their weights only for common words.
WORD_WINDOWS = ("word", "word[-1]", "word[1]", "word[-2]", "word[2]", "suffix", "line_first", "phrase_first")
TEXT_WINDOWS = (
    *("", "shape", "kind", "kind[-1] kind", "kind kind[1]", "kind[-2] kind[-1]", "kind[1] kind[2]", "kind[-1]"),
    *("kind[1]", "gap_before", "gap_after", "gap_before form", "form gap_after", "kind[-1] gap_before"),
    *("gap_after kind[1]", "form[-1] form form[1]", "as_name", "as_text", "name_odds form", "kind gap_after"),
    *("name_odds[-1] gap_before", "gap_after name_odds[1]", "studying kind"),
    *("chunk_sort chunk_edge", "chunk_places", "chunk_case chunk_length", "chunk_opening chunk_edge"),
    *("chunk_closing chunk_edge", "chunk_previous_closing chunk_sort", "chunk_next_opening chunk_edge"),
    *("repeats chunk_sort", "phrase_sort phrase_edge", "phrase_places", "phrase_holds", "phrase_case phrase_length"),
    *("phrase_sort phrase_next_sort", "phrase_sort phrase_previous_sort", "phrase_previous_closing phrase_sort"),
    *("phrase_next_sort phrase_edge", "line_length line_sort", "line_case", "line_places", "line_holds"),
    *("line_opening", "line_closing", "line_sort line_edge", "line_sort line_next_sort", "line_next_sort line_edge"),
    *("line_sort line_previous_sort", "line_previous_sort line_edge", "line_after_next_sort", "line_next_opening"),
    *("line_before_previous_sort", "line_previous_opening", "line_number", "line_number chunk_sort", "lines_left form"),
    *("marked_up", "marked_up chunk_sort", "echo name_odds", "echo early", "echo[1] echo chunk_edge"),
    *("echo[-1] echo", "early line_length", "resembles", "resembles mails_before", "resembles marked_up"),
    *("phones_before form", "from_owner chunk_sort", "from_stranger chunk_sort", "from_secretary chunk_sort"),
    *("tense topic", "tense chunk_sort", "topic preposition", "topic chunk_sort", "subject tense", "tense kind"),
    *("degree_ahead tense", "sentence_holds", "sentence_years chunk_sort", "sentence_opening", "sentence_edge topic"),
    *("posts_before chunk_sort", "institutions_before chunk_sort", "section", "section chunk_sort"),
    *("chunk_sort chunk_edge kind", "chunk_previous_sort chunk_previous_closing tense", "phrase_opening phrase_edge"),
    *("section section_lines", "told", "told form", "trailer", "line_others form", "to_foot line_sort"),
    *("from_like form", "from_like to_foot", "line_others told form", "told[-1] from_secretary form"),
    *("from_contact line_sort", "to_contact line_sort"),
    *("beside_own_mail line_sort", "beside_own_mail form", "resembles form", "told line_others phones_before form"),
)
VISUAL_WINDOWS = (
    *("size", "style", "size chunk_sort", "rank early", "rank echo", "change breaks_before", "change[1] breaks_after"),
    *("link chunk_sort", "link[-1] link link[1]", "style line_length"),
)
WINDOWS = WORD_WINDOWS + TEXT_WINDOWS + VISUAL_WINDOWS

FEATURES = Features(
    element_templates=w.WORD_TEMPLATES,
    gap_templates=w.GAP_TEMPLATES,
    context_functions=(visual_columns, prominence_columns, emission_columns, context_columns),
    windows=WINDOWS,
    identity_columns=("suffix",),
)
