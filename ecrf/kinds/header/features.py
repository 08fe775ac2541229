"""The features of a header: each element, and the phrase, line and sub-block around it.

A phrase is what the extraction paper calls an element: it ends at a delimiter or a change of look. A field may still
end inside one, as in "Ann Oake and Bo Lind", so labels go on words, and each word has the features of its phrase.

`ecrf/extraction/features/templates.py` explains columns and windows, and `visual.py` there lists the visual columns.
The windows are in `windows.py`.
Most columns pack a few small numbers into one code. Trained models hold their names and values, so neither may change.
"""

from __future__ import annotations

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.features import words as shared
from ecrf.extraction.features.context import (
    Phrases,
    bucket,
    count_around,
    distance_back,
    find_phrases,
    index_back,
    make_buckets,
    roll,
    round_to_thirds,
)
from ecrf.extraction.features.emissions import NAME_CLASSES, NameEmissions
from ecrf.extraction.features.lexicon import Lexicon, log_odds_code
from ecrf.extraction.features.templates import Columns, Features
from ecrf.extraction.features.visual import mean_by_look, visual_columns
from ecrf.kinds.header import words as w
from ecrf.kinds.header.languages import describe_languages
from ecrf.kinds.header.windows import WINDOWS
from ecrf.kinds.header.words import CUES

LEXICON_CLASSES = NAME_CLASSES
_LENGTH_BUCKETS = make_buckets(1, 2, 3, 4, 5, 7, 10, 15, 25, 60)
_COUNT_BUCKETS = make_buckets(1, 2, 3, 5, 8, 13, 21)
_LEVEL_BUCKETS = make_buckets(1, 4, 7, 10)
_WORD_LENGTH_BUCKETS = make_buckets(1, 3, 5, 8, 10, 13)
_SIZE_RATIOS = (0.5, 0.62, 0.78, 0.96, 1.04)
_WORDS_PER_PROSE_LINE = 10
_AFFILIATION_CUES = CUES.mask("organisation unit street country")
_NOTE_CUES = CUES.mask("history contact editor citation rights venue thanks identifier genre degree")
_HEADING_CUES = CUES.mask("abstract keywords classification introduction contact editor citation history rights")


def emission_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Describe each word's shape, and how often the lexicon has seen it in names, titles and places."""
    form, cue = columns["form"], columns["cue"]
    levels = NameEmissions(columns, lexicon)
    name, title, is_word, is_initial = levels.name, levels.title, levels.is_word, form == shared.INITIAL
    return levels.to_columns(_LEVEL_BUCKETS) | {
        "shape": form * 8 + np.minimum(columns["characters"], np.where(form == shared.NUMBER, 7, 4)),
        "kind": np.where(cue > 0, cue << 5, form),  # the cue class, or else the form
        "name_odds": is_word * log_odds_code(name, title, step=2, low=-4, high=3),
        "title_level": title,
        "is_name": levels.is_capitalised & (cue == 0) & (name >= title) & (levels.place < 2) | is_initial,
        "is_given": levels.is_capitalised & (levels.given > title) | is_initial,
        "is_text": is_word & (title > name + 1) | (form == w.PROSE),
        "words": np.where(form == w.PROSE, _WORDS_PER_PROSE_LINE, is_word | is_initial),  # how many words it counts as
    }


def context_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Group the elements into phrases, lines and sub-blocks, and describe each element's groups and position."""
    form = columns["form"]
    is_mark = (columns["raised"] == 2) | (form == w.SYMBOL)  # a footnote mark
    stands_alone = is_mark | (form == w.EMAIL) | (columns["cue"] == CUES["and"]) & roll(columns["is_name"], 1)
    looks_separate = (columns["change"] > 1) | (columns["distance"] > 1)
    phrases = find_phrases(
        elements, (columns["pause_before"] > 0) | stands_alone | roll(stands_alone, 1) | looks_separate
    )
    lines = find_phrases(elements, columns["breaks_before"] > 0)
    sub_blocks = find_phrases(elements, columns["opens_sub_block"])
    columns = columns | {"marked": is_mark}
    # The columns of sub-blocks and looks are switched off for plain text.
    layout = (
        _describe_groups("sub", sub_blocks, columns)
        | _describe_prominence(sub_blocks, lines, elements, columns)
        | _describe_looks(columns)
    )
    digits = phrases.total(columns["characters"] * np.isin(form, (shared.YEAR, shared.NUMBER)))
    is_mostly_digits = 2 * digits > phrases.total(columns["characters"])
    return {
        **_describe_groups("phrase", phrases, columns),
        **_describe_groups("line", lines, columns),
        **{name: column * columns["dressed"] for name, column in layout.items()},
        **_describe_marks(sub_blocks, elements, columns),
        **_describe_position(lines, sub_blocks, elements, columns),
        **_describe_bylines(phrases, lines, elements, columns),
        **describe_languages(elements, columns),
        "phrase_digits": (1 + bucket(_COUNT_BUCKETS, digits) * 2 + is_mostly_digits)[phrases.ids],
        "phrase_dashed": (1 + (phrases.total(columns["dash_before"]) > 0))[phrases.ids],
    }


def _describe_groups(prefix: str, groups: Phrases, columns: Columns) -> Columns:
    """Return the columns PREFIX_... that describe each element's phrase, line or sub-block, and its neighbours."""
    form, words = columns["form"], columns["words"]
    lower = ((form == shared.LOWER) | (form == w.PROSE)) * words
    capitals = (form == shared.CAPITALS) | (form == shared.INITIALS)
    counted = (words, lower, capitals, columns["is_name"], columns["is_text"] * words, columns["is_given"])
    totals = groups.total(np.stack((*counted, form == w.EMAIL, columns["marked"], form >= shared.LINK)))
    size = np.maximum(totals[0], 1)
    lower, capitals, names, texts = round_to_thirds(totals[1:5], size)
    given_names, emails, marks, others = totals[5:] > 0
    cues = groups.union(columns["cue"])
    institution = (cues & CUES.mask("organisation unit") > 0) + 2 * (cues & CUES.mask("street country") > 0)
    # The group's category, which the columns call "sort". The first test that holds decides: an institution, e-mail,
    # names, an address, a note, lower case, title words. It is coarse enough for windows to combine with others.
    category = np.select(
        (institution % 2 > 0, emails, names > 1, institution > 0, cues & _NOTE_CUES > 0, lower > 1, texts > 1),
        (1, 2, 3, 4, 5, 6, 7),
        8,
    )
    first = np.minimum(groups.first + (columns["words"][groups.first] == 0), groups.last)  # past a number or a mark
    values = {
        "length": 1 + bucket(_LENGTH_BUCKETS, totals[0]),
        "case": 1 + lower * 4 + capitals,
        "emission": 1 + names * 8 + texts * 2 + given_names,
        "places": 1 + (cues & _AFFILIATION_CUES),
        "matter": 1 + (cues & _NOTE_CUES),
        "holds": 1 + emails + 2 * marks + 4 * others,
        "sort": category,
        "first": columns["word"][first],
        "opening": columns["kind"][first],
        "lead": form[groups.first] + 32 * columns["marked"][groups.first],
        "opened_by": columns["gap_before"][groups.first],
        "closed_by": columns["gap_after"][groups.last],
        "next_sort": groups.next(category),
        "after_next_sort": groups.next(groups.next(category)),
        "previous_sort": groups.previous(category),
        "next_opening": groups.next(columns["kind"][first]),
        "previous_opening": groups.previous(columns["kind"][first] * 2 + (totals[0] < 3)),
    }
    return groups.to_columns(prefix, values)


def _describe_prominence(sub_blocks: Phrases, lines: Phrases, elements: Elements, columns: Columns) -> Columns:
    """Rank each sub-block by font size, and give its position relative to the most prominent one, the likely title."""
    points, block = columns["points"][sub_blocks.first], elements.block[sub_blocks.first]
    # A masthead, a section's name or a dropped capital may be larger than the title. So the sizes to rank against are
    # those of sub-blocks that have enough words and are not low on the page.
    may_be_masthead = sub_blocks.union(columns["cue"]) & CUES.mask("venue genre abstract") > 0
    may_be_title = sub_blocks.total(columns["words"]) >= 2 + 6 * may_be_masthead
    may_be_title &= columns["top"][sub_blocks.first] < 6
    largest, second = np.zeros((2, len(elements.blocks)), np.int64)
    np.maximum.at(largest, block, points * may_be_title)
    np.maximum.at(second, block, points * may_be_title * (points < largest[block]))
    rank = 1 + (points >= second[block]) + (points >= largest[block]) + (points > largest[block])
    opens_prominent = (may_be_title & (rank == 3))[sub_blocks.ids] & columns["opens_sub_block"]
    first_prominent = np.zeros(len(elements.blocks), np.int64)
    openings = np.flatnonzero(opens_prominent)[::-1]  # reversed, so that each block's first is assigned last
    first_prominent[elements.block[openings]] = sub_blocks.ids[openings]
    offset = sub_blocks.ids - first_prominent[elements.block]
    line_counts = lines.ids[sub_blocks.last] - lines.ids[sub_blocks.first] + 1
    return {
        "rank": (rank * 2 + may_be_title)[sub_blocks.ids],
        "next_rank": sub_blocks.next(rank * 2 + may_be_title)[sub_blocks.ids],
        "previous_rank": sub_blocks.previous(rank * 2 + may_be_title)[sub_blocks.ids],
        "rivals": 1 + np.minimum(np.bincount(elements.block, opens_prominent).astype(np.int64), 3)[elements.block],
        "from_prominent": np.where(offset < 0, np.maximum(offset, -2), 1 + bucket(_COUNT_BUCKETS, offset)),
        "sub_lines": bucket(_COUNT_BUCKETS, line_counts)[sub_blocks.ids],
        "sub_line": 1 + np.minimum(lines.ids - lines.ids[sub_blocks.first][sub_blocks.ids], 2),
        "sub_shrink": 1
        + np.searchsorted(_SIZE_RATIOS, points / np.maximum(sub_blocks.previous(points), 1))[sub_blocks.ids],
        "sub_step": columns["step"][sub_blocks.first][sub_blocks.ids],
    }


def _describe_marks(sub_blocks: Phrases, elements: Elements, columns: Columns) -> Columns:
    """Describe the role of each footnote mark, and give each element that of the last mark in its sub-block.

    A mark's first use is usually on a name or a title, and a later use opens the note or affiliation that it points to.
    """
    is_mark, index = columns["marked"], elements.index
    marks = np.flatnonzero(is_mark)
    _, first_uses, mark_ids = np.unique(
        columns["word"][marks] + elements.block[marks], return_index=True, return_inverse=True
    )
    follows_name = (columns["pause_before"] + columns["stop_before"] == 0) & roll(columns["is_name"], 1)
    follows_name &= index > elements.first
    role = np.zeros(len(index), np.int64)
    role[marks] = 1 + (sub_blocks.ids[marks] != sub_blocks.ids[marks[first_uses]][mark_ids]) + 2 * follows_name[marks]
    role += is_mark * (4 * (columns["spaced_after"] + columns["pause_after"] == 0) + 8 * (columns["breaks_before"] > 0))
    last = index_back(elements, distance_back(elements, is_mark))
    return {"mark": role, "last_mark": np.where(sub_blocks.ids[last] == sub_blocks.ids, 1 + role[last], 1)}


def _describe_bylines(phrases: Phrases, lines: Phrases, elements: Elements, columns: Columns) -> Columns:
    """Describe what tells one name from the next, and a name from the affiliation under it."""
    before, after = elements.index - phrases.first[phrases.ids], phrases.last[phrases.ids] - elements.index
    _, texts, counts = np.unique(
        lines.hashes(columns["word"]) + elements.block[lines.first], return_inverse=True, return_counts=True
    )
    opening = columns["byline_cue"][lines.first]
    is_word = columns["words"] == 1
    word_length = lines.total(columns["characters"] * is_word) // np.maximum(lines.total(is_word), 1)
    line_values = {
        # Names are seldom as long as the words of a German or Turkish title, or as short as those of "RE V I EW".
        "line_word_length": 1
        + bucket(_WORD_LENGTH_BUCKETS, word_length) * 2
        + (lines.total(columns["stop_after"]) > 0),
        "line_repeated": 1 + (counts[texts] > 1),  # as a shared affiliation is, under each name of a row
        "line_listed": 1 + (lines.total(columns["pause_before"]) > 1) + 2 * (lines.total(columns["marked"]) > 0),
        "line_leader": lines.total(columns["leader_after"]) > 0,
        "line_byline_cue": opening,
        "line_previous_byline_cue": lines.previous(opening),
    }
    return {name: values[lines.ids] for name, values in line_values.items()} | {
        "phrase_place": 1 + 4 * np.minimum(before, 3) + np.minimum(after, 3),
        "word_length": is_word * bucket(_WORD_LENGTH_BUCKETS, columns["characters"]),
    }


def _describe_looks(columns: Columns) -> Columns:
    """Describe all the text of each element's look: its amount, and its shares of names, title words and affiliations.

    Text that looks alike shares these features, and so tends to get the same label. This is learnt, not a constraint.
    """
    look, words = columns["look"], columns["words"]
    names, texts, places = (
        np.digitize(mean_by_look(look, flags, words), edges)
        for flags, edges in (
            (columns["is_name"], (0.15, 0.4, 0.7)),
            (columns["is_text"], (0.3, 0.7)),
            (columns["cue"] & _AFFILIATION_CUES > 0, (0.03, 0.12)),
        )
    )
    amount = np.bincount(look, words).astype(np.int64)[look]
    return {"alike": 1 + names * 9 + texts * 3 + places, "alike_amount": 1 + np.digitize(amount, (3, 8, 30, 90, 300))}


def _describe_position(lines: Phrases, sub_blocks: Phrases, elements: Elements, columns: Columns) -> Columns:
    """Describe the last heading, such as "Abstract", the last caption, such as "Fax", and what precedes and follows."""
    cue, form, index = columns["cue"], columns["form"], elements.index
    opens_line = index == lines.first[lines.ids]
    starts_line = (index - lines.first[lines.ids] < 2) & (opens_line | roll(columns["words"] == 0, 1))
    is_whole_line = lines.length[lines.ids] == 1
    precedes_colon = columns["colon_after"] > 0
    is_heading = (
        (cue & _HEADING_CUES > 0)
        & ((form != shared.LOWER) | is_whole_line & (cue == CUES["abstract"]))
        & (starts_line | precedes_colon)
    )
    is_heading &= ~(precedes_colon & ~is_whole_line & (cue == CUES["introduction"]))  # a part of an abstract
    heading_distance = distance_back(elements, is_heading)
    heading = np.where(heading_distance > 0, index - heading_distance + 1, elements.first)
    is_prose = form == w.PROSE
    opens_prose = columns["opens_sub_block"] & (sub_blocks.total(is_prose) > 1)[sub_blocks.ids]
    paragraphs = count_around(elements, opens_prose)[0]

    def flag_both_sides(flags: np.ndarray) -> np.ndarray:
        """Code whether a flagged element precedes each element, and whether one follows it."""
        earlier, later = count_around(elements, flags)
        both: np.ndarray = 1 + (earlier > 0) + 2 * (later > 0)
        return both

    is_caption = cue & CUES.mask("phone fax email identifier history contact editor month") > 0
    caption_distance = distance_back(elements, is_caption)
    return {
        "heading": 1 + cue[heading] * (heading_distance > 0),
        "heading_lines": 1 + bucket(_COUNT_BUCKETS, lines.ids - lines.ids[heading]),
        "heading_subs": (1 + np.minimum(sub_blocks.ids - sub_blocks.ids[heading], 3)) * columns["dressed"],
        "is_heading": 1 + is_heading,
        # The cue class of a caption among the last few elements.
        "told": np.where(
            (caption_distance > 0) & (caption_distance < 8), cue[index_back(elements, caption_distance)], 1
        ),
        "line_number": 1 + bucket(_COUNT_BUCKETS, lines.ids - lines.ids[elements.first]),
        "abstracts": flag_both_sides(is_heading & (cue == CUES["abstract"])),
        "keywords": flag_both_sides(is_heading & (cue == CUES["keywords"])),
        "introductions": flag_both_sides(is_heading & (cue == CUES["introduction"])),
        "institutions": flag_both_sides(cue == CUES["organisation"]),
        "names": flag_both_sides(columns["is_given"] & roll(columns["is_name"], -1) & (index < elements.last)),
        "prose": 1 + bucket(_COUNT_BUCKETS, count_around(elements, is_prose)[0]),
        "paragraphs": (1 + np.minimum(paragraphs[sub_blocks.first][sub_blocks.ids], 3)) * columns["dressed"],
    }


FEATURES = Features(
    element_templates=w.WORD_TEMPLATES,
    gap_templates=w.GAP_TEMPLATES,
    context_functions=(visual_columns, emission_columns, context_columns),
    windows=WINDOWS,
    identity_columns=("suffix",),
)
