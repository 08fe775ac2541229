"""What the CRF sees of a header: each element, and the phrase, line and sub-block around it.

A phrase is the paper's element: it ends at a delimiter or a change of look. A field may still end inside one, as in
"Ann Oake and Bo Lind", so the labels go on words and the phrase's features on each of its words.
"""

from __future__ import annotations

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.features.context import Phrases, bucket, buckets, count_around, distance_back, find_phrases
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns, Features
from ecrf.extraction.features.visual import mean_by_look, visual
from ecrf.kinds.citation import words as common
from ecrf.kinds.header import words as w

LEXICON_CLASSES = ("given", "family", "title", "place")
_COUNTS = buckets(1, 2, 3, 4, 5, 7, 10, 15, 25, 60)
_FEW = buckets(1, 2, 3, 5, 8, 13, 21)
_LEVELS = buckets(1, 4, 7, 10)
_WORDS_OF_PROSE = 10


def _cues(names: str) -> int:
    return sum(w.CUES[name] for name in names.split())


_PLACES = _cues("organisation unit street country")
_MATTER = _cues("history contact editor citation rights venue thanks identifier genre degree")
_HEADINGS = _cues("abstract keywords classification introduction contact editor citation history rights")


def emissions(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """How often each word has been seen in names, in titles and in places."""
    form, cue = columns["form"], columns["cue"]
    given, family, title, place = lexicon.look_up(columns["word"], LEXICON_CLASSES).astype(np.int64)
    name = np.maximum(given, family)
    wordy = (form < common.LINK) & (columns["characters"] > 1)
    capital = wordy & (form != common.LOWER)
    is_name = capital & (cue == 0) & (name >= title) & (place < 2) | (form == common.INITIAL)
    return {
        "shape": form * 8 + np.minimum(columns["characters"], np.where(form == common.NUMBER, 7, 4)),
        "kind": np.where(cue > 0, cue << 5, form),
        "as_name": wordy * (1 + bucket(_LEVELS, given) * 5 + bucket(_LEVELS, family)),
        "as_text": wordy * (1 + bucket(_LEVELS, title) * 3 + np.minimum(place, 2)),
        "name_odds": wordy * np.where(name + title > 0, np.clip((name - title) // 2, -4, 3) + 6, 1),
        "is_name": is_name,
        "is_given": capital & (given > title) | (form == common.INITIAL),
        "is_text": wordy & (title > name + 1) | (form == w.PROSE),
        "words": np.where(form == w.PROSE, _WORDS_OF_PROSE, wordy | (form == common.INITIAL)),
    }


def surroundings(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    form = columns["form"]
    marked = (columns["raised"] == 2) | (form == w.SYMBOL)
    cut = marked | (form == w.EMAIL) | (columns["cue"] == w.CUES["and"]) & np.roll(columns["is_name"], 1)
    visible = (columns["change"] > 1) | (columns["distance"] > 1)
    phrases = find_phrases(elements, (columns["pause_before"] > 0) | cut | np.roll(cut, 1) | visible)
    lines = find_phrases(elements, columns["breaks_before"] > 0)
    sub_blocks = find_phrases(elements, columns["opens_sub_block"])
    columns = columns | {"marked": marked}
    described = _describe("phrase", phrases, elements, columns) | _describe("line", lines, elements, columns)
    # Plain text has no sub-blocks to speak of.
    of_sub_blocks = _describe("sub", sub_blocks, elements, columns) | _prominence(sub_blocks, lines, elements, columns)
    digits = phrases.total(columns["characters"] * np.isin(form, (common.YEAR, common.NUMBER)))
    return (
        described
        | {name: column * columns["dressed"] for name, column in (of_sub_blocks | _alike(columns)).items()}
        | _marks(sub_blocks, elements, columns)
        | _landmarks(lines, sub_blocks, elements, columns)
        | {
            "phrase_digits": (1 + bucket(_FEW, digits) * 2 + (2 * digits > phrases.total(columns["characters"])))[
                phrases.of
            ],
            "phrase_dashed": (1 + (phrases.total(columns["dash_before"]) > 0))[phrases.of],
        }
    )


def _describe(name: str, runs: Phrases, elements: Elements, columns: Columns) -> Columns:
    form, words = columns["form"], columns["words"]
    lower = ((form == common.LOWER) | (form == w.PROSE)) * words
    capitals = (form == common.CAPITALS) | (form == common.INITIALS)
    counted = (words, lower, capitals, columns["is_name"], columns["is_text"] * words, columns["is_given"])
    totals = runs.total(np.stack((*counted, form == w.EMAIL, columns["marked"], form >= common.LINK)))
    size = np.maximum(totals[0], 1)
    lower, capitals, names, texts = (3 * totals[1:5] + size // 2) // size  # 0 to 3
    given, emails, marks, others = totals[5:] > 0
    cues = runs.union(columns["cue"])
    institution = (cues & _cues("organisation unit") > 0) + 2 * (cues & _cues("street country") > 0)
    # One summary that is coarse enough to be joined with others.
    sort = np.select(
        (institution % 2 > 0, emails, names > 1, institution > 0, cues & _MATTER > 0, lower > 1, texts > 1),
        (1, 2, 3, 4, 5, 6, 7),
        8,
    )
    first = np.minimum(runs.first + (columns["words"][runs.first] == 0), runs.last)  # past a number or a mark
    described = {
        "length": 1 + bucket(_COUNTS, totals[0]),
        "case": 1 + lower * 4 + capitals,
        "emission": 1 + names * 8 + texts * 2 + given,
        "places": 1 + (cues & _PLACES),
        "matter": 1 + (cues & _MATTER),
        "holds": 1 + emails + 2 * marks + 4 * others,
        "sort": sort,
        "first": columns["word"][first],
        "opening": columns["kind"][first],
        "lead": form[runs.first] + 32 * columns["marked"][runs.first],
        "opened_by": columns["gap_before"][runs.first],
        "closed_by": columns["gap_after"][runs.last],
        "next_sort": runs.next(sort),
        "after_next_sort": runs.next(runs.next(sort)),
        "previous_sort": runs.previous(sort),
        "next_opening": runs.next(columns["kind"][first]),
        "previous_opening": runs.previous(columns["kind"][first] * 2 + (totals[0] < 3)),
    }
    spread = np.stack(list(described.values())).take(runs.of, axis=1)
    edge = 1 + (elements.index == runs.first[runs.of]) + 2 * (elements.index == runs.last[runs.of])
    return {f"{name}_{key}": column for key, column in zip(described, spread, strict=True)} | {f"{name}_edge": edge}


def _prominence(subs: Phrases, lines: Phrases, elements: Elements, columns: Columns) -> Columns:
    """Each sub-block's size among those of its page, and its place beside the most prominent one."""
    points, block = columns["points"][subs.first], elements.block[subs.first]
    # A masthead, a section's name or a dropped capital may be larger than the title.
    weighty = subs.total(columns["words"]) >= 2 + 6 * (subs.union(columns["cue"]) & _cues("venue genre abstract") > 0)
    weighty &= columns["top"][subs.first] < 6
    largest, second = np.zeros((2, len(elements.blocks)), np.int64)
    np.maximum.at(largest, block, points * weighty)
    np.maximum.at(second, block, points * weighty * (points < largest[block]))
    rank = 1 + (points >= second[block]) + (points >= largest[block]) + (points > largest[block])
    prominent = (weighty & (rank == 3))[subs.of] & columns["opens_sub_block"]
    anchors = np.zeros(len(elements.blocks), np.int64)
    found = np.flatnonzero(prominent)[::-1]
    anchors[elements.block[found]] = subs.of[found]
    offset = subs.of - anchors[elements.block]
    return {
        "rank": (rank * 2 + weighty)[subs.of],
        "next_rank": subs.next(rank * 2 + weighty)[subs.of],
        "previous_rank": subs.previous(rank * 2 + weighty)[subs.of],
        "rivals": 1 + np.minimum(np.bincount(elements.block, prominent).astype(np.int64), 3)[elements.block],
        "from_prominent": np.where(offset < 0, np.maximum(offset, -2), 1 + bucket(_FEW, offset)),
        "sub_lines": bucket(_FEW, lines.of[subs.last] - lines.of[subs.first] + 1)[subs.of],
        "sub_line": 1 + np.minimum(lines.of - lines.of[subs.first][subs.of], 2),
        "sub_step": columns["step"][subs.first][subs.of],
    }


def _marks(subs: Phrases, elements: Elements, columns: Columns) -> Columns:
    """A mark's first use is on a name or a claim, and its next one opens the note or the affiliation."""
    marked, index = columns["marked"], elements.index
    marks = np.flatnonzero(marked)
    _, firsts, same = np.unique(columns["word"][marks] + elements.block[marks], return_index=True, return_inverse=True)
    attached = (columns["pause_before"] + columns["stop_before"] == 0) & np.roll(columns["is_name"], 1)
    attached &= index > elements.first
    role = np.zeros(len(index), np.int64)
    role[marks] = 1 + (subs.of[marks] != subs.of[marks[firsts]][same]) + 2 * attached[marks]
    role += marked * (4 * (columns["spaced_after"] + columns["pause_after"] == 0) + 8 * (columns["breaks_before"] > 0))
    back = distance_back(elements, marked)
    last = index - np.maximum(back, 1) + 1
    return {"mark": role, "last_mark": np.where(subs.of[last] == subs.of, 1 + role[last], 1)}


def _alike(columns: Columns) -> Columns:
    """What all text of one look holds. Sub-blocks that look alike share these features, and so lean to like labels."""
    look, words = columns["look"], columns["words"]
    names, texts, places = (
        np.digitize(mean_by_look(look, flags, words), edges)
        for flags, edges in (
            (columns["is_name"], (0.15, 0.4, 0.7)),
            (columns["is_text"], (0.3, 0.7)),
            (columns["cue"] & _PLACES > 0, (0.03, 0.12)),
        )
    )
    amount = np.bincount(look, words).astype(np.int64)[look]
    return {"alike": 1 + names * 9 + texts * 3 + places, "alike_amount": 1 + np.digitize(amount, (3, 8, 30, 90, 300))}


def _landmarks(lines: Phrases, subs: Phrases, elements: Elements, columns: Columns) -> Columns:
    """The last heading, such as "Abstract" or "Keywords", and what has gone before."""
    cue, form, index = columns["cue"], columns["form"], elements.index
    opens_line = index == lines.first[lines.of]
    early = (index - lines.first[lines.of] < 2) & (opens_line | np.roll(columns["words"] == 0, 1))
    alone = lines.length[lines.of] == 1
    colon = columns["colon_after"] > 0
    heads = (cue & _HEADINGS > 0) & ((form != common.LOWER) | alone & (cue == w.CUES["abstract"])) & (early | colon)
    heads &= ~(colon & ~alone & (cue == w.CUES["introduction"]))  # that opens a part of an abstract
    back = distance_back(elements, heads)
    head = np.where(back > 0, index - back + 1, elements.first)
    prose = form == w.PROSE
    opens_prose = columns["opens_sub_block"] & (subs.total(prose) > 1)[subs.of]
    paragraphs = count_around(elements, opens_prose)[0]

    def sides(flags: np.ndarray) -> np.ndarray:
        earlier, later = count_around(elements, flags)
        both: np.ndarray = 1 + (earlier > 0) + 2 * (later > 0)
        return both

    telling = cue & _cues("phone fax email identifier history contact editor month") > 0
    near = distance_back(elements, telling)
    return {
        "heading": 1 + cue[head] * (back > 0),
        "heading_lines": 1 + bucket(_FEW, lines.of - lines.of[head]),
        "heading_subs": (1 + np.minimum(subs.of - subs.of[head], 3)) * columns["dressed"],
        "is_heading": 1 + heads,
        "told": np.where((near > 0) & (near < 8), cue[index - np.maximum(near, 1) + 1], 1),
        "line_number": 1 + bucket(_FEW, lines.of - lines.of[elements.first]),
        "abstracts": sides(heads & (cue == w.CUES["abstract"])),
        "keywords": sides(heads & (cue == w.CUES["keywords"])),
        "introductions": sides(heads & (cue == w.CUES["introduction"])),
        "institutions": sides(cue == w.CUES["organisation"]),
        "names": sides(columns["is_given"] & np.roll(columns["is_name"], -1) & (index < elements.last)),
        "prose": 1 + bucket(_FEW, count_around(elements, prose)[0]),
        "paragraphs": (1 + np.minimum(paragraphs[subs.first][subs.of], 3)) * columns["dressed"],
    }


# These tell which word stands somewhere, so a shipped model keeps them for common words only.
WORD_WINDOWS = (
    *("word", "word[-1]", "word[1]", "word[-2]", "suffix", "word[-1] gap_before", "word gap_after", "phrase_first"),
    "line_first",
)
TEXT_WINDOWS = (
    *("", "shape", "kind", "kind[-1] kind", "kind kind[1]", "kind[-2] kind[-1]", "kind[1] kind[2]"),
    *("gap_before", "gap_after", "gap_before shape", "shape gap_after", "kind[-1] gap_before form"),
    *("form gap_after kind[1]", "form[-1] form form[1]", "as_name", "as_text", "name_odds form"),
    *("name_odds[-1] gap_before", "gap_after name_odds[1]", "as_name[1] phrase_edge", "as_name[-1] phrase_edge"),
    *("phrase_length phrase_edge phrase_sort", "phrase_case phrase_length", "phrase_emission phrase_edge"),
    *("phrase_places phrase_edge", "phrase_matter", "phrase_digits phrase_dashed", "phrase_opened_by phrase_closed_by"),
    *("phrase_sort phrase_next_sort phrase_edge", "phrase_sort phrase_previous_sort phrase_edge"),
    *("phrase_next_sort phrase_after_next_sort phrase_closed_by", "phrase_previous_opening", "phrase_next_opening"),
    *("line_length line_sort", "line_case", "line_emission", "line_places", "line_matter", "line_holds line_sort"),
    *("line_opening", "line_lead line_sort", "line_closed_by line_edge", "line_sort line_next_sort line_edge"),
    *("line_sort line_previous_sort line_edge", "line_sort line_next_sort line_after_next_sort"),
    *("line_next_opening line_edge", "line_previous_opening line_edge", "line_number line_sort"),
    *("heading heading_lines", "heading line_sort", "is_heading kind", "is_heading[-1] kind[-1]", "told form"),
    *("mark", "mark[-1]", "mark[1]", "last_mark", "last_mark phrase_sort", "line_edge stop_after breaks_after"),
    *("line_edge stop_before breaks_before", "heading phrase_sort institutions"),
    *("abstracts keywords introductions", "institutions names line_sort", "prose abstracts"),
)
VISUAL_WINDOWS = (
    *("dressed", "size", "style size", "raised form", "raised[-1] raised raised[1]", "raised distance"),
    *("change gap_before", "change[1] gap_after", "change distance", "change[1] distance[1]", "distance"),
    *("distance[1]", "indent line_edge", "indent[1] short line_edge", "top", "top size", "left width", "centred width"),
    *("rank", "rank rivals top", "rank sub_sort", "rank sub_length", "rank sub_edge", "from_prominent"),
    *("from_prominent line_sort", "from_prominent sub_edge", "sub_edge", "sub_edge line_edge sub_lines"),
    *("sub_length sub_sort", "sub_emission", "sub_places", "sub_matter", "sub_holds sub_sort", "sub_opening"),
    *("sub_case sub_lines", "sub_sort sub_next_sort sub_edge", "sub_sort sub_previous_sort sub_edge"),
    *("sub_next_opening", "sub_previous_opening", "sub_line line_sort", "sub_step", "sub_lead sub_sort"),
    *("heading heading_subs", "heading heading_subs sub_edge", "paragraphs sub_length abstracts", "paragraphs width"),
    *("rank sub_next_sort sub_after_next_sort", "rank next_rank", "rank previous_rank", "previous_rank sub_sort"),
    *("sub_edge stop_after change[1]", "sub_edge sub_sort line_edge", "paragraphs style size introductions"),
    *(
        "breaks_before sub_edge stop_before",
        "breaks_after sub_edge stop_after",
        "sub_edge heading",
        "sub_edge sub_lines",
    ),
    *("alike", "alike alike_amount", "alike phrase_sort", "alike_amount rank"),
)
WINDOWS = WORD_WINDOWS + TEXT_WINDOWS + VISUAL_WINDOWS

FEATURES = Features(w.WORD_TEMPLATES, w.GAP_TEMPLATES, (visual, emissions, surroundings), WINDOWS, ("suffix",))
