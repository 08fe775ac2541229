"""The features of a shop's page: each element's words, captions, look and place, and what the markup says of it.

None names a template. A shop's classes count only through `hints`, and its wording mostly through the cue phrases.
`ecrf/extraction/features/templates.py` explains columns and windows. Trained models hold the columns' names and values,
so neither may change.
"""

from __future__ import annotations

from collections import Counter

import numpy as np

from ecrf.extraction.elements import Elements
from ecrf.extraction.features import words as shared
from ecrf.extraction.features.lexicon import Lexicon
from ecrf.extraction.features.templates import Columns, Features, to_column
from ecrf.kinds.product import words as w
from ecrf.kinds.product.amounts import describe_amounts
from ecrf.kinds.product.doubts import fit_markup
from ecrf.kinds.product.hints import HINTS
from ecrf.kinds.product.survey import Survey, survey_blocks
from ecrf.kinds.product.words import CUES

_NO_CUE = len(CUES) + 20  # leaves room for later classes
_SHORT_LINE = 6  # elements
_SECTION_CUES = {CUES[name] for name in ("related", "specs", "reviews")}
_LINE_EDGES = (-40, -7, -2, 0, 1, 2, 4, 8, 16, 31, 70, 200)
_SIZE_EDGES = (10, 11.5, 12.5, 15, 19)  # in points
_LENGTH_EDGES = (2, 3, 4, 6, 9, 14, 22)
_BRAND_LINKS = (
    "brand",
    "marca",
    "marque",
    "marke",
    "manufactur",
    "hersteller",
    "vendor",
    "designer",
    "/stores/",
    "merk",
)


def compute_columns(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Compute the columns of each block from its survey, and join them."""
    parts = [
        _describe_lines(survey) | _describe_runs(survey) | _describe_echoes(survey) | describe_amounts(survey)
        for survey in survey_blocks(elements)
        if survey.texts
    ]
    return parts[0] if len(parts) == 1 else {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _describe_lines(survey: Survey) -> Columns:
    """Compute the columns of an element's line and of the cue phrases around it.

    caption, key    the source and property of a line of markup, and the property alone; "text" for a printed line
    edge, length    whether the element opens or closes its line, and the line's length
    cue, cue_edge   the phrase that the element is in
    lead, reach     the phrase before it, in its line or as all of the line above, and how near and whole that is
    trail           the phrase that soon follows it
    above, below    the first phrase of a short neighbouring line
    stock_signs     whether the markup states availability, and whether a button or "In stock" is near the heading
    section         the last heading of a section, such as that of related products
    """
    size, lines = len(survey.texts), survey.lines
    cue, cue_edge, reach = [0] * size, [0] * size, [0] * size
    lead, trail = [_NO_CUE] * size, [_NO_CUE] * size
    rows, section = [], _NO_CUE
    for number, line in enumerate(lines):
        first, end = line.first, line.end
        upper = lines[number - 1] if line.follows and not line.source else None
        lower = lines[number + 1] if number + 1 < len(lines) and lines[number + 1].follows and not line.source else None
        if upper and upper.cues and upper.cues[-1][1] + 1 >= upper.end - upper.first:
            start, stop, name = upper.cues[-1]
            count = min(end - first, 6)
            lead[first : first + count] = [name] * count
            code = 7 if stop - start == upper.end - upper.first else 9
            reach[first : first + count] = [code, *[code + 1] * (count - 1)]
        free = first
        for start, stop, name in line.cues:
            code, start, stop = 4 if start else 1, first + start, first + stop
            cue[start:stop] = [name] * (stop - start)
            cue_edge[start:stop] = [4] if stop - start == 1 else [2, *[1] * (stop - start - 2), 3]
            count = min(end - stop, 4 if start > first else 6)
            if name == CUES["by"] and lead[start] != _NO_CUE:  # as in a brand's own name
                count = 0
            lead[stop : stop + count] = [name] * count
            reach[stop : stop + count] = (code, code + 1, *[code + 2] * 4)[:count]
            free = max(free, start - 3)
            trail[free:start], free = [name] * (start - free), start
            if name in _SECTION_CUES and end - first < 9 and first > survey.heading.first:
                section = name
        above, below = (
            near.cues[0][2] if near and near.cues and near.end - near.first < _SHORT_LINE else _NO_CUE
            for near in (upper, lower)
        )
        rows.append((first + bool(line.source), end, above, below, section, 1 + (line is survey.heading)))
    line_of, index = np.array(survey.line_of), np.arange(size)
    firsts, ends, aboves, belows, sections, is_heading = np.array(rows)[line_of].T
    return {
        "caption": to_column([f"{line.source}:{line.key}" if line.source else "text" for line in lines])[line_of],
        "key": to_column([line.key or "text" for line in lines])[line_of],
        "edge": 1 + (index == firsts) + 2 * (index == ends - 1) + 4 * (index < firsts),
        "offset": 2 + np.minimum(index - firsts, 4),
        "length": 1 + np.digitize(ends - firsts, _LENGTH_EDGES),
        "stock_signs": np.full(size, _sum_up_stock(survey)),
        **{"above": aboves, "below": belows, "section": sections, "is_heading": is_heading},
        **dict(
            zip(
                ("cue", "cue_edge", "lead", "reach", "trail"),
                np.array((cue, cue_edge, lead, reach, trail)),
                strict=True,
            )
        ),
    }


def _sum_up_stock(survey: Survey) -> int:
    near = [line for line in survey.lines if line.first >= survey.heading.first][:25]
    cues = {cue for line in near for *_, cue in line.cues}
    return 1 + ("availability" in survey.stated) + 2 * (CUES["buy"] in cues) + 4 * (CUES["InStock"] in cues)


def _describe_runs(survey: Survey) -> Columns:
    """Compute the columns of an element's look and hints. All are 0 outside a web page's printed text."""
    rows = [
        (*hints, round(look.size * 2), look.bold, look.heading, look.hidden, look.colour, _classify_link(link))
        for hints, (_, _, look, _, _, _, link) in zip(survey.hints, survey.runs, strict=True)
    ]
    own, near, far, line, kin, copies, size, bold, heading, hidden, colour, link = np.array(rows, np.int64).T
    red, green, blue = colour >> 16, colour >> 8 & 255, colour & 255
    tint = np.where(red > np.maximum(green, blue) + 60, 2, np.where(np.minimum(red, blue) > 95, 3, 1))
    names = ("place", "kin", "copies", "size", "bold", "heading", "hidden", "tint", "link")
    looks = np.array((
        1 + np.digitize(line, _LINE_EDGES), kin, 1 + np.digitize(copies, (1, 2, 3, 5, 9)),
        1 + np.digitize(size / 2, _SIZE_EDGES), 1 + bold, 1 + np.minimum(heading, 3), 1 + hidden, tint, link,
    ))  # fmt: skip
    bits = np.arange(len(HINTS))[:, None]
    # 3 if the element itself has the hint, 2 if a near ancestor has, 1 if a far one has, and 0 if none has
    levels = np.maximum(np.maximum(3 * (own >> bits & 1), 2 * (near >> bits & 1)), far >> bits & 1)
    run_of = np.array(survey.run_of)
    table = (np.vstack((looks, levels)) * (kin > 0)).take(run_of, axis=1)
    opens = np.append(True, run_of[1:] != run_of[:-1])
    return dict(zip((*names, *(f"hint_{name}" for name in HINTS)), table, strict=True)) | {
        "run_edge": (1 + opens + 2 * np.append(opens[1:], True)) * (run_of > 0)
    }


def _classify_link(link: str) -> int:
    """Return 1 for no link, 2 for one within the page, 3 for one to a brand's page and 4 for any other."""
    if not link or link.startswith(("#", "javascript")):
        return 2 if link else 1
    link = link.lower()
    return 3 if any(part in link for part in _BRAND_LINKS) else 4


def _describe_echoes(survey: Survey) -> Columns:
    """Compute the columns that say where else an element's word occurs.

    in_title, in_name, in_heading   whether the page's title has it, the markup's name, and the heading's line
    in_site, in_brand, in_address   the same for the shop's name, the markup's brand and the page's address
    in_code                         a bit for each of the markup's SKU, product id, GTIN and MPN
    opens_name                      whether it is among the first words of the heading or the name
    in_tail                         whether it is in the last part of the title, where most shops name themselves
    title_share                     the share of its line that the title or the name has
    alone                           whether it also stands in a very short printed line, and in one after "Brand"
    markup_fit                      whether the markup's product is the one that the page prints
    has_brand, has_sku, has_name    whether the markup states one at all
    """
    words, lines, heading = survey.words, survey.lines, survey.heading
    flags = dict.fromkeys(words, 0)
    name_starts = [words[heading.first : heading.end], *(words[n.first + 1 : n.end] for n in lines if n.key == "name")]
    short = [line for line in lines if not line.source and line.end - line.first < 4 and line is not heading]
    captioned = [
        words[line.first + stop : line.first + stop + 3]
        for line in lines
        for _, stop, cue in line.cues
        if cue in (CUES["brand"], CUES["maker"])
    ]
    groups = (
        *(survey.gather_words(*keys.split()) for keys in ("title", "name", "site host", "brand maker", "address")),
        *(survey.gather_words(*keys.split()) for keys in ("sku", "productid", "gtin isbn", "mpn model")),
        name_starts[0],
        [word for start in name_starts for word in start[:1]],
        [word for start in name_starts for word in start[1:3]],
        [word for line in short for word in words[line.first : line.end]],
        [word for group in captioned for word in group],
        _list_title_tail(survey),
    )
    for bit, group in enumerate(groups):
        for word in group:
            flags[word] |= 1 << bit
    found, counts = np.array([flags[word] for word in words]), Counter(words)
    line_of, firsts = np.array(survey.line_of), [line.first for line in lines]
    named = np.add.reduceat((found & 3 > 0).astype(np.int64), firsts)
    lengths = np.array([max(line.end - line.first - bool(line.source), 1) for line in lines])
    covered = np.minimum(3 * named // max(len(groups[1]) or len(groups[0]), 1), 2)
    everywhere = np.ones(len(words), np.int64)
    return {
        **{name: 1 + (found >> bit & 1) for bit, name in enumerate(("in_title", "in_name", "in_site", "in_brand"))},
        **{"in_address": 1 + (found >> 4 & 1), "in_code": 1 + (found >> 5 & 15), "in_heading": 1 + (found >> 9 & 1)},
        **{"opens_name": 1 + (found >> 10 & 3), "alone": 1 + (found >> 12 & 3)},
        "in_tail": 1 + (found >> 14 & 1),
        "title_share": (1 + 3 * named // lengths + 5 * covered)[line_of],
        "markup_fit": everywhere * int(fit_markup(survey)),
        "count": np.minimum([counts[word] for word in words], 5),
        **{f"has_{key}": everywhere + (key in survey.stated) for key in ("brand", "sku", "name")},
    }


def _list_title_tail(survey: Survey) -> list[str]:
    """Return the folded elements after the last separator of the page's title."""
    title = next((line for line in survey.lines if (line.source, line.key) == ("page", "title")), None)
    if title is not None:
        for element in range(title.end - 1, title.first + 1, -1):
            gap = survey.block.text[survey.ends[element - 1] : survey.begins[element]]
            if any(mark in gap for mark in ("|", "｜", " - ", " – ", " — ", " · ")):
                return survey.words[element : title.end]
    return []


def _end_last_lines(elements: Elements, columns: Columns, lexicon: Lexicon) -> Columns:
    """Let a block end as any line does, since where a page was cut says nothing of its last value."""
    line_break = to_column([shared.gap_marks_and_break("\n")])[0]
    return {"gap_after": np.where(elements.index == elements.last, line_break, columns["gap_after"])}


WORD_WINDOWS = ("word", "word[-1]", "word[1]", "word[-1] form", "word[-2] word[-1]")
_WINDOWS = (
    # The element and its gaps
    *("", "form", "form code", "form[-1] form", "form form[1]", "gap_before form", "form gap_after"),
    *("gap_before edge", "gap_after edge", "edge length", "edge form", "count form"),
    # Markup
    *("caption", "key edge", "caption edge", "key code", "key form offset", "key in_site", "key in_address"),
    *("key in_code", "key count", "key has_sku", "key has_brand", "key has_name", "key in_heading edge"),
    *("in_tail key", "in_tail place", "key markup_fit", "caption markup_fit", "is_heading markup_fit"),
    # Cue phrases
    *("cue cue_edge", "cue cue_edge edge", "cue length", "cue place", "cue section", "cue key", "cue stock_signs"),
    *("lead", "lead reach", "lead reach edge", "lead reach form", "lead code", "lead gap_before", "lead length"),
    *(
        "lead cue",
        "trail cue",
        "trail",
        "trail sign",
        "lead sign",
        "above sign",
        "below sign",
        "section",
        "section sign",
    ),
    *("lead place", "cue kin", "cue[-1] form[-1] sign", "form[-1] sign", "form[-2] sign", "form[1] sign"),
    # Look and place
    *(
        "place",
        "place sign",
        "place code",
        "place edge length",
        "kin",
        "kin sign",
        "kin code",
        "copies sign",
        "size edge",
    ),
    *(
        "size sign",
        "bold sign",
        "tint sign",
        "heading edge",
        "heading is_heading",
        "is_heading edge has_name",
        "hidden",
    ),
    *("link", "link sign", "link edge length", "run_edge", "run_edge is_heading in_title", "length sign"),
    *(f"hint_{name}" for name in HINTS),
    *("hint_brand edge length", "hint_code code", "hint_stock cue", "hint_price form", "hint_name title_share"),
    *("hint_old hint_current", "hint_regular after", "hint_regular before"),
    # Echoes
    *("in_title in_name is_heading", "in_title[-1] in_title in_title[1] is_heading", "title_share edge key"),
    *("title_share is_heading", "in_brand key", "in_brand edge length", "in_brand[-1] in_brand in_brand[1]"),
    *("in_site has_brand", "in_address code", "in_code code", "in_code lead", "in_heading code", "has_sku lead code"),
    *("opens_name key offset", "opens_name edge length place", "opens_name alone key", "in_heading edge length link"),
    *("alone key form", "alone[-1] alone alone[1] key", "in_title edge length has_brand", "in_title lead"),
    # Amounts
    *("sign", "sign form", "agrees", "agrees stale", "agrees caption", "agrees rank", "rank excuse", "repeats"),
    *(
        "largest",
        "largest turn",
        "turn before",
        "turn repeats",
        "before",
        "after",
        "before after",
        "difference",
        "to_buy turn",
    ),
    *(
        "excuse",
        "excuse agrees",
        "turn",
        "turn stale",
        "turn copies",
        "turn place",
        "turn agrees",
        "turn lead",
        "turn edge",
        "turn below",
    ),
)
WINDOWS = WORD_WINDOWS + _WINDOWS

FEATURES = Features(
    element_templates={"word": w.name_word, "form": w.element_form, "code": w.measure_code},
    gap_templates={"gap": shared.gap_marks_and_break},
    context_functions=(compute_columns, _end_last_lines),
    windows=WINDOWS,
    identity_columns=("word",),
)
