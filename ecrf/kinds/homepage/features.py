"""What the CRF sees of a homepage: each element, its phrase, sentence, line and section, and who the owner may be."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.features.context import (
    Phrases,
    bucket,
    buckets,
    count_around,
    distance_ahead,
    distance_back,
    find_phrases,
)
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns, Features
from ecrf.extraction.features.visual import visual
from ecrf.kinds.citation import words as common
from ecrf.kinds.homepage import words as w
from ecrf.kinds.homepage.words import cues

LEXICON_CLASSES = ("given", "family", "title", "place")
_COUNTS = buckets(1, 2, 3, 4, 6, 9, 15, 30)
_FEW = buckets(1, 2, 3, 5, 8, 13, 21, 40)
_LEVELS = buckets(1, 4, 8)
_INSTITUTION, _POST = cues("organisation employer unit team"), cues("post leader")
_SECTIONS = cues("contact about education career people writings news secretary address office")
_OFFICIAL = re.compile(r"(?:web(?:master|admin|team)?|www|info|admin|help|support|office|sales|admissions)\b")
_LIKE_THE_NAME = 4  # the least resemblance of a mailbox that is taken for a sign of the owner
_CAPTIONS = cues("email phone fax office address secretary web upkeep room news")


def emissions(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """How often each word has been seen in names, in titles and in places."""
    form, cue = columns["form"], columns["cue"]
    given, family, title, place = lexicon.look_up(columns["word"], LEXICON_CLASSES).astype(np.int64)
    name = np.maximum(given, family)
    wordy = (form < common.LINK) & (columns["characters"] > 1)
    capital = wordy & (form != common.LOWER)
    return {
        "shape": form * 16 + np.where(form < common.LINK, np.minimum(columns["characters"], 4), columns["digits"]),
        "kind": np.where(
            cue > 0, cue << 6 | (form == common.LOWER), np.where(form == w.CAPTION, columns["word"], form)
        ),
        "as_name": wordy * (1 + bucket(_LEVELS, given) * 5 + bucket(_LEVELS, family)),
        "as_text": wordy * (1 + bucket(_LEVELS, title) * 3 + np.minimum(place, 2)),
        "name_odds": wordy * np.where(name + title > 0, np.clip((name - title) // 3, -2, 2) + 4, 1),
        "is_name": capital & (cue == 0) & (name + 1 >= title) | (form == common.INITIAL),
    }


def surroundings(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    form, cue = columns["form"], columns["cue"]
    breaks = columns["breaks_before"] > 0
    abbreviated = np.roll((columns["characters"] < 5) & (form != common.LOWER) & (form != common.YEAR), 1)
    ends = (columns["stop_before"] > 0) & (form != common.LOWER) & (~abbreviated | (cue & cues("self third past") > 0))
    alone = np.isin(form, (w.EMAIL, w.SPELT_EMAIL, w.PHONE, w.CAPTION)) | (cue & cues("at from present") > 0)
    lines, sentences = find_phrases(elements, breaks), find_phrases(elements, breaks | ends)
    phrases = find_phrases(elements, (columns["pause_before"] > 0) | ends | alone | np.roll(alone, 1))
    # A proper name: capitalised words, and the small ones between them.
    proper = (form != common.LOWER) & (form != common.LETTER) & (form < common.LINK)
    proper |= (cue & cues("of and") > 0) & np.roll(proper, 1) & np.roll(proper, -1)
    chunks = find_phrases(elements, (columns["pause_before"] > 0) | ends | (proper != np.roll(proper, 1)))
    found = _describe("line", lines, elements, columns) | _describe("phrase", phrases, elements, columns)
    found |= _describe("chunk", chunks, elements, columns) | _ownership(lines, chunks, elements, columns)
    return found | _discourse(sentences, elements, columns | found) | _landmarks(lines, elements, columns | found)


def _describe(name: str, runs: Phrases, elements: Elements, columns: Columns) -> Columns:
    form, kind = columns["form"], columns["kind"]
    mail, numeric = np.isin(form, (w.EMAIL, w.SPELT_EMAIL)), np.isin(form, (common.NUMBER, w.CODE))
    counted = (form == common.LOWER, columns["is_name"], mail, form == w.PHONE, form == w.POSTCODE, numeric)
    totals = runs.total(np.stack((*counted, form == common.YEAR)))
    lower, names = (3 * totals[:2] + runs.length // 2) // runs.length  # 0 to 3
    mails, phones, postcodes, numbers, years = totals[2:] > 0
    held = runs.union(columns["cue"])
    posts, degrees, places = (held & bits > 0 for bits in (_POST, cues("degree"), cues("street building room country")))
    # One summary that is coarse enough to be joined with others.
    sorts = (runs.length > 18, mails, phones, posts, degrees, postcodes, held & cues("organisation employer") > 0)
    sort = np.select((*sorts, held & _INSTITUTION > 0, places, numbers, years, names > 1, lower > 1), range(1, 14), 14)
    described = {
        "length": 1 + bucket(_COUNTS, runs.length),
        "case": 1 + lower * 4 + names,
        "holds": 1 + mails + 2 * phones + 4 * postcodes + 8 * numbers + 16 * years + 32 * degrees + 64 * posts,
        "places": 1 + (held & (_INSTITUTION | cues("subject street building room office country"))),
        "sort": sort,
        "first": columns["word"][runs.first],
        "opening": kind[runs.first],
        "closing": kind[runs.last],
        "next_sort": runs.next(sort),
        "after_next_sort": runs.next(runs.next(sort)),
        "previous_sort": runs.previous(sort),
        "before_previous_sort": runs.previous(runs.previous(sort)),
        "next_opening": runs.next(kind[runs.first]),
        "previous_opening": runs.previous(kind[runs.first] * 2 + (runs.length < 4)),
        "previous_closing": runs.previous(kind[runs.last]),
    }
    spread = np.stack(list(described.values())).take(runs.of, axis=1)
    edge = 1 + (elements.index == runs.first[runs.of]) + 2 * (elements.index == runs.last[runs.of])
    return {f"{name}_{key}": column for key, column in zip(described, spread, strict=True)} | {f"{name}_edge": edge}


def _ownership(lines: Phrases, chunks: Phrases, elements: Elements, columns: Columns) -> Columns:
    """Where else each word stands on its page, and whether a mailbox is spelt like the names at the top."""
    form, line = columns["form"], lines.of - lines.of[elements.first]
    same = np.unique(columns["word"] + elements.block, return_inverse=True)[1]
    marked_up = (form[lines.first] == w.CAPTION)[lines.of]
    is_name, short = columns["is_name"] & (columns["characters"] > 1), lines.length[lines.of] < 8
    in_markup = np.bincount(same, marked_up)[same] > 0
    in_text = np.minimum(np.bincount(same, ~marked_up)[same].astype(np.int64), 3)
    early = count_around(elements, is_name & ~marked_up & short)[0] < 3
    owners = is_name & (in_markup | early & short)
    resembles = np.zeros(len(form), np.int64)
    mail = np.isin(form, (w.EMAIL, w.SPELT_EMAIL))
    for first, end in pairwise(elements.starts.tolist()):
        names = [w.word(elements.texts[at]) for at in first + np.flatnonzero(owners[first:end])[:12]]
        boxes = first + np.flatnonzero(mail[first:end])
        resembles[boxes] = [_resemblance(elements.texts[at], names) for at in boxes]
    best = np.zeros(len(elements.blocks), np.int64)
    np.maximum.at(best, elements.block, resembles)
    spelling = chunks.hashes(columns["word"]) + elements.block[chunks.first]
    _, firsts, alike, repeats = np.unique(spelling, return_index=True, return_inverse=True, return_counts=True)
    later = firsts[alike] != np.arange(len(alike))
    stranger = columns["is_name"] & np.roll(is_name, 1) & ~in_markup & ~np.roll(in_markup, 1) & ~early
    stranger &= short & (elements.index > chunks.first[chunks.of]) & (chunks.union(columns["cue"]) == 0)[chunks.of]
    return {
        "marked_up": np.where(marked_up, columns["word"][lines.first][lines.of], 1),
        "echo": (1 + in_markup + 2 * in_text) * (form < common.LINK) * (form != common.LOWER),
        "early": 1 + early + 2 * is_name,
        "resembles": resembles * 2 + (mail & (resembles == best[elements.block])),
        "repeats": (np.minimum(repeats[alike], 3) * 2 + later)[chunks.of],
        "line_number": 1 + bucket(_FEW, line),
        "lines_left": 1 + bucket(_COUNTS, lines.of[elements.last] - lines.of) // 2,
        "from_owner": 1 + _lines_since(lines, elements, owners & ~marked_up),
        "from_stranger": 1 + np.minimum(_lines_since(lines, elements, stranger), 4),
        "mails_before": 1 + np.minimum(count_around(elements, mail)[0], 3),
        "phones_before": 1 + np.minimum(count_around(elements, form == w.PHONE)[0], 3),
    }


def _resemblance(address: str, names: list[str]) -> int:
    """1 for an office's mailbox, then from 2 for one that is unlike the names to 5 for one that holds a name."""
    box = re.split(r"@|\Wat\W", address.lower())[0]
    if _OFFICIAL.match(box):
        return 1
    letters = "".join(filter(str.isalpha, box))
    if any(len(name) > 2 and name[:5] in letters for name in names):
        return 5
    initials = {name[0] for name in names}
    if any(name[:3] in letters for name in names) or (1 < len(letters) < 5 and {letters[0], letters[-1]} <= initials):
        return 4
    return 3 if letters[:1] in initials else 2


def _lines_since(lines: Phrases, elements: Elements, flags: np.ndarray) -> np.ndarray:
    back = distance_back(elements, flags)
    return np.where(back > 0, 1 + bucket(_FEW, lines.of - lines.of[elements.index - np.maximum(back, 1) + 1]), 0)


def _last(values: np.ndarray, flags: np.ndarray, runs: Phrases, elements: Elements) -> np.ndarray:
    """The value of the nearest flagged element at or before each one in its run; 1 if there is none."""
    nearest = np.maximum.accumulate(np.where(flags, elements.index, -1))
    return np.where(nearest >= runs.first[runs.of], values[nearest], 1)


def _discourse(sentences: Phrases, elements: Elements, columns: Columns) -> Columns:
    """What a sentence has said so far: its tense, and whether it speaks of a post, a degree or somebody else."""
    cue = columns["cue"]
    # The degree in "PhD student" names a post.
    studying = (cue == cues("degree")) & (np.roll(cue, -1) & cues("post people team") > 0)
    topic = np.where(studying, cues("post"), cue)

    def last(names: str) -> np.ndarray:
        return _last(topic * 2, topic & cues(names) > 0, sentences, elements)

    held = sentences.union(topic)
    ahead = distance_ahead(elements, (cue == cues("degree")) & ~studying)
    years = sentences.total(columns["form"] == common.YEAR)
    opening = columns["kind"][sentences.first]
    return {
        "tense": last("past present earned"),
        "topic": last("post leader degree member adviser secretary writings news people"),
        "subject": last("self third we"),
        "preposition": last("at of in from adviser"),
        "studying": 1 + studying,
        "degree_ahead": 1 + ((ahead > 0) & (elements.index + ahead - 1 <= sentences.last[sentences.of])),
        "sentence_holds": (1 + (held & cues("past present earned degree post")))[sentences.of],
        "sentence_years": (1 + np.minimum(years, 2) + 3 * (held & cues("present") > 0))[sentences.of],
        "sentence_opening": opening[sentences.of],
        "sentence_edge": 1
        + (elements.index == sentences.first[sentences.of])
        + 2 * (elements.index == sentences.last[sentences.of]),
        "posts_before": 1 + bucket(_FEW, count_around(elements, cue & _POST > 0)[0]),
        "institutions_before": 1 + bucket(_FEW, count_around(elements, cue & _INSTITUTION > 0)[0]),
    }


def _landmarks(lines: Phrases, elements: Elements, columns: Columns) -> Columns:
    """The section's heading, and the nearest caption, such as "Fax"."""
    cue, index = columns["cue"], elements.index
    heads = (cue & _SECTIONS > 0) & (lines.length[lines.of] < 5) & (columns["line_holds"] == 1)
    # A menu lists many headings in a row and opens no section.
    headed = lines.total(heads) > 0
    heads &= ~(headed & (lines.next(headed) > 0) | headed & (lines.previous(headed) > 0) & (lines.length < 3))[lines.of]
    back = distance_back(elements, heads)
    # A caption may also follow its number, in brackets or at the line's end.
    trails = np.roll(columns["form"] == w.PHONE, 1) & (columns["breaks_before"] == 0)
    trails &= (columns["colon_after"] == 0) & (columns["pause_after"] > 0) | (cue == cues("secretary"))
    told = (cue & _CAPTIONS > 0) & ~trails
    near = distance_back(elements, told)
    caption = index - np.maximum(near, 1) + 1
    below = np.minimum(lines.of - lines.of[caption], 2)
    contact = np.isin(columns["form"], (w.EMAIL, w.PHONE, w.POSTCODE))
    to_foot = distance_ahead(elements, (columns["copyright_before"] > 0) | (cue == cues("upkeep")))
    # A second address or number far below the first is seldom the owner's.
    form, numbers = columns["form"], (w.EMAIL, w.PHONE)
    gaps = [_lines_since(lines, elements, np.roll(form == one, 1) & (index > elements.first)) for one in numbers]
    # The owner's numbers stand near the owner's mailbox.
    own_mail = columns["resembles"] >= 2 * _LIKE_THE_NAME
    behind, ahead = distance_back(elements, own_mail), distance_ahead(elements, own_mail)
    above = np.where(behind > 0, lines.of - lines.of[index - np.maximum(behind, 1) + 1], 99)
    below_own = np.where(ahead > 0, lines.of[index + np.maximum(ahead, 1) - 1] - lines.of, 99)
    return {
        "section": np.where(back > 0, cue[index - np.maximum(back, 1) + 1], 3),
        "section_lines": 1 + _lines_since(lines, elements, heads),
        "told": np.where((near > 0) & (near < 14), cue[caption] * 4 + below, 1),
        "trailer": np.roll(trails * (cue + 1), -1),
        "line_others": 1 + (lines.union(cue) & cues("secretary assistant upkeep unit team people"))[lines.of],
        "to_foot": np.where(to_foot > 0, 2 + bucket(_FEW, lines.of[index + np.maximum(to_foot, 1) - 1] - lines.of), 1),
        "from_like": 1 + np.select([form == one for one in numbers], gaps, 0),
        "beside_own_mail": 1 + np.minimum(np.minimum(above, below_own), 5),
        "from_secretary": 1 + np.minimum(_lines_since(lines, elements, _names_secretary(columns)), 6),
        "from_contact": 1 + np.minimum(_lines_since(lines, elements, contact), 5),
        "to_contact": 1 + bucket(_FEW, distance_ahead(elements, contact) // 3),
    }


def _names_secretary(columns: Columns) -> np.ndarray:
    cue = columns["cue"]
    captions = (cue == cues("assistant")) & (columns["colon_after"] + columns["breaks_after"] > 0)
    flags: np.ndarray = (cue == cues("secretary")) | captions
    return flags


def prominence(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Each element's size among those of its page, and the sort of link that it lies in."""
    points = columns["points"]
    largest = np.zeros(len(elements.blocks), np.int64)
    np.maximum.at(largest, elements.block, points)
    link = np.zeros(len(points), np.int64)
    for block, (first, end) in zip(elements.blocks, pairwise(elements.starts.tolist()), strict=True):
        if block.runs:
            sorts = np.array([1 + bool(run.link) + run.link.startswith("mailto:") for run in block.runs])
            link[first:end] = sorts[
                np.searchsorted([run.start for run in block.runs], elements.begin[first:end], "right") - 1
            ]
    top = points == largest[elements.block]
    return {"link": link, "rank": (1 + top + top * (count_around(elements, top)[0] < 5)) * columns["dressed"]}


# These tell which word stands somewhere, so a shipped model keeps them for common words only.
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
    *(
        "section section_lines",
        "told",
        "told form",
        "trailer",
        "line_others form",
        "to_foot line_sort",
        "from_like form",
        "from_like to_foot",
        "line_others told form",
        "told[-1] from_secretary form",
        "from_contact line_sort",
        "to_contact line_sort",
    ),
    *("beside_own_mail line_sort", "beside_own_mail form", "resembles form", "told line_others phones_before form"),
)
VISUAL_WINDOWS = (
    *("size", "style", "size chunk_sort", "rank early", "rank echo", "change breaks_before", "change[1] breaks_after"),
    *("link chunk_sort", "link[-1] link link[1]", "style line_length"),
)
WINDOWS = WORD_WINDOWS + TEXT_WINDOWS + VISUAL_WINDOWS

FEATURES = Features(
    w.WORD_TEMPLATES, w.GAP_TEMPLATES, (visual, prominence, emissions, surroundings), WINDOWS, ("suffix",)
)
