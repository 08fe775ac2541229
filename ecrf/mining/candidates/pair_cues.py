"""Computes the cues for a pair being a tuple: how it is laid out, and what it says."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ecrf.mining.candidates.cues import Cues, Ints, group_means, number_keys
from ecrf.mining.candidates.elements import ASIDE, CHROME, CONTROL, LINK, SHEET, SUMMARY
from ecrf.mining.candidates.outline import Outline
from ecrf.mining.candidates.pairs import FORMS, STRUCTURED_FORMS, Pair, Pairs
from ecrf.mining.candidates.ratings import is_class_rating
from ecrf.mining.candidates.words import has_measure, has_price, has_trade_word, terms

_DIGIT = re.compile(r"\d")
_NAME_CLASS = re.compile("name|label|key|title|term", re.IGNORECASE)
_VALUE_CLASS = re.compile("val|data|defin", re.IGNORECASE)
_TELEPHONE = re.compile(
    r"(?<![\w.,-])(?:\+\d{1,3}|\(\d{2,4}\)|0\d{1,3}|1?-?8\d\d(?=-))(?:[ -]\(?\d{1,8}\)?){1,5}(?![\w.,-])"
)
_TIMESTAMP = re.compile(r"\b\d\d?:\d\d:\d\d\b|\b20\d\d\b.{1,4}\d\d:\d\d")
_CLOTHING_SIZE = re.compile(r"(?:X{0,3}|\dX)[SL]|M")
_COUNTED_ITEM = re.compile(r"0?\d ?(?:[x×] ?| )[^\W\d]{3}")  # such as "2 x cable"
_MAIL_ADDRESS = re.compile(r"\w@[\w-]{1,40}\.[a-z]{2}")
_MAX_READ_CHARACTERS = 120  # of a value
_MIN_SHEET_ROWS = 6  # so long a list is not judged by what stands next to it


def compute_pair_cues(outline: Outline, pairs: Pairs, apart: set[int]) -> Cues:
    """Compute the cues of a page's pairs. The pieces in `apart` say nothing about their other neighbours."""
    layouts = number_keys(pairs.layouts[1].tolist())
    # A list is a series of pairs of one layout with little between them. Lone pairs occur all over a page.
    lists = []
    latest: dict[int, tuple[int, int]] = {}  # by layout: the end of its last pair, and that pair's list
    for number, (pair, layout) in enumerate(zip(pairs.pairs, layouts.tolist(), strict=True)):
        end, list_number = latest.get(layout, (-9, 0))
        lists.append(list_number if pair.name - end <= 3 else number)
        latest[layout] = pair.end, lists[-1]
    numbers = np.array(lists, np.int64)
    return _compute_pairing_cues(outline, pairs, numbers) | _compute_text_cues(outline, pairs, layouts, numbers, apart)


def compute_markup_cues(cue_names: tuple[str, ...], properties: Sequence[tuple[str, str]]) -> Cues:
    """Compute the cues of the pairs that only a page's markup has."""
    cues = Cues(cue_names, np.zeros((len(properties), len(cue_names))))
    cues["pair.bias"][:] = cues["pairing.markup"][:] = 1
    cues["pair.trade"][:] = cues["pair.trade_around"][:] = [_is_trade_name(*row) for row in properties]
    cues["pair.price"][:] = [has_price(value) for _, value in properties]
    return cues


def _compute_pairing_cues(outline: Outline, pairs: Pairs, lists: Ints) -> Cues:
    """Compute the cues for two pieces being a name and its value."""
    pieces, nodes = outline.pieces, outline.page.nodes
    names, value_starts = [pieces[pair.name] for pair in pairs.pairs], [pieces[pair.start] for pair in pairs.pairs]
    forms = np.array([FORMS.index(pair.form) for pair in pairs.pairs], np.int64)
    colon = np.array([name.colon for name in names], bool)
    is_structured = colon | (forms < len(STRUCTURED_FORMS))
    list_sizes = np.bincount(lists)[lists]
    cells = [nodes[outline.ancestor(pieces[p.name].node, outline.rows[p.name].depth + 1)] for p in pairs.pairs]
    short_values = [value if len(value) < 60 else "" for value in pairs.values]
    has_number = np.array([bool(_DIGIT.search(value)) for value in short_values], bool)
    measure = np.array([has_measure(value) for value in short_values], bool) & is_structured
    title = outline.title.casefold()
    return Cues.from_columns(
        "pairing",
        len(names),
        **{form: forms == number for number, form in enumerate(FORMS)},
        markup=0,
        colon=colon,
        name_tag=[cell.tag in ("dt", "th") for cell in cells] * is_structured,
        table_cell=[cell.tag == "td" for cell in cells] * is_structured,
        classes=[
            bool(_NAME_CLASS.search(cell.classes) and _VALUE_CLASS.search(nodes[first.node].classes))
            for cell, first in zip(cells, value_starts, strict=True)
        ],
        bolder=[  # A <dt> stands out as a <th> does, though no browser makes it bold.
            (name.look.bold or cell.tag == "dt") > first.look.bold
            for name, cell, first in zip(names, cells, value_starts, strict=True)
        ]
        * is_structured,
        list_items=[cell.tag in ("li", "p") for cell in cells] * ~colon,
        rows=np.log(np.minimum(list_sizes, 12)) * is_structured,
        number=has_number & is_structured,
        numbers=group_means(lists, has_number & is_structured) * (list_sizes > 2),
        measures=group_means(lists, measure) ** 0.5 * (list_sizes > 1),
        counted_items=[
            pair.end - pair.start > 1
            and 2 * sum(bool(_COUNTED_ITEM.match(item.text)) for item in pieces[pair.start : pair.end])
            > pair.end - pair.start
            for pair in pairs.pairs
        ],
        title_value=[2 < len(value) < 0.6 * len(title) and value.casefold() in title for value in short_values]
        * is_structured,
        sheet=[name.marks & (SHEET | ASIDE) == SHEET for name in names] * is_structured,
        summary=[bool(name.marks & SUMMARY) for name in names] * is_structured,
    )


def _compute_text_cues(outline: Outline, pairs: Pairs, layouts: Ints, lists: Ints, apart: set[int]) -> Cues:
    """Compute the cues against a pair being a feature of the product, rather than a menu, a review or an offer.

    A cue named "..._around" is a mean over the pairs with the same layout.
    """
    pieces, title, names, values = outline.pieces, outline.title_pieces, pairs.names, pairs.values
    name_pieces, value_starts = [pieces[pair.name] for pair in pairs.pairs], [pieces[p.start] for p in pairs.pairs]
    name_marks, value_marks = (
        np.array([piece.marks for piece in side], np.int64) for side in (name_pieces, value_starts)
    )
    positions, starts, ends = np.array([pair[:3] for pair in pairs.pairs], np.int64).reshape(-1, 3).T
    name_words = np.array([len(terms(name)) for name in names])
    name_digits = np.array([len(_DIGIT.findall(name)) for name in names])
    lengths = np.array([len(value) for value in values])
    openings = [value[:_MAX_READ_CHARACTERS] for value in values]
    trade = np.array([_is_trade_name(*pair) for pair in zip(names, openings, strict=True)], bool)
    price = np.array([has_price(f"{a} {b}") for a, b in zip(names, openings, strict=True)], bool)
    trade_value = np.array([_is_trade_value(*pair) for pair in zip(names, openings, strict=True)], bool)
    trade_headings = {
        first: has_trade_word(outline.find_heading(pairs.pairs[first].name)) for first in set(lists.tolist())
    }
    trade_heading = np.array([trade_headings[first] for first in lists.tolist()], bool)
    is_sentence = [
        value.endswith(("!", "?", "...", "…")) or (value[-1:] == "." and len(value) > 50) for value in values
    ]
    name_copies = _count_copies(layouts, names)
    name_link, value_link = name_marks & LINK > 0, value_marks & LINK > 0
    value_is_name = np.array([first.colon for first in value_starts], bool)
    # A filter or a menu offers several links under one name.
    choices = [
        (p.end - p.start > 1 or " | " in value) and all(piece.marks & LINK for piece in pieces[p.start : p.end])
        for p, value in zip(pairs.pairs, values, strict=True)
    ]
    # "Bands | GSM: 900" is one tuple among plain rows, and elsewhere a heading with a row below it.
    is_plain_row = (group_means(layouts, value_is_name) < 0.3) & (np.bincount(lists)[lists] > 3) & (ends - starts == 2)
    in_row = np.zeros(len(pieces) + 1, bool)
    in_row[starts[value_is_name & is_plain_row]] = True
    return Cues.from_columns(
        "pair",
        len(names),
        bias=1,
        name_link=name_link,
        value_link=value_link,
        links_around=group_means(layouts, name_link | value_link),
        control=(name_marks | value_marks) & CONTROL > 0,
        chrome=name_marks & CHROME > 0,
        aside=name_marks & ASIDE > 0,
        hidden=[piece.look.hidden for piece in name_pieces],
        heading=[piece.look.heading > 0 for piece in name_pieces],
        value_heading=[
            first.look.heading > 0 or first.look.bold > piece.look.bold
            for piece, first in zip(name_pieces, value_starts, strict=True)
        ],
        in_title=[pair.name in title or pair.start in title for pair in pairs.pairs],
        above_title=(positions < title.start) & (name_marks & (SHEET | SUMMARY) == 0),
        far=np.log1p(np.abs(positions - title.start) / 100),
        name_number=np.array([name[0].isdigit() and len(name) > 3 for name in names], bool) | (name_digits > 2),
        numbered_around=group_means(layouts, name_digits > 0),
        one_letter=[len(name) == 1 and name.isascii() for name in names],
        long_name=np.clip(name_words - 4, 0, 8) / 4,
        long_names_around=np.clip(group_means(layouts, name_words) - 3, 0, 4) / 2,
        sentence=[name.endswith(("!", "?", "…")) or (name.endswith(".") and name.count(" ") > 1) for name in names],
        lower_case=[name[0].islower() for name in names],
        long_value=np.log(np.maximum(lengths, 60) / 60),
        long_values_around=group_means(layouts, lengths > 90),
        value_sentence=is_sentence,
        restated_around=group_means(layouts, [_is_headline(*pair) for pair in zip(names, openings, strict=True)]),
        sentences_around=group_means(layouts, is_sentence),
        value_is_name=value_is_name & ~is_plain_row,
        value_is_named_list=value_is_name & (ends - starts > 2),
        in_row=in_row[positions],
        value_has_rows=[
            pair.end - pair.start > 2
            and sum(len(row.bounds) == 3 for row in outline.rows[pair.start : pair.end - 1]) > 1
            for pair in pairs.pairs
        ],
        contact=[_is_contact(value) for value in openings],
        moment=[":" in value and bool(_TIMESTAMP.search(value[:40])) for value in values],
        size_chart=group_means(layouts, [bool(_CLOTHING_SIZE.fullmatch(name)) for name in names]) > 0.5,
        choices_around=group_means(layouts, choices) * value_link,
        echo=[name == value for name, value in zip(names, values, strict=True)],
        price=price,
        trade=trade,
        trade_value=trade_value,
        trade_around=group_means(layouts, price | trade | trade_value),
        trade_heading=trade_heading,
        trade_near=[
            _count_trade_near(outline, pair, apart) / size**0.5
            if size < _MIN_SHEET_ROWS and (pair.form in STRUCTURED_FORMS or piece.colon)
            else 0
            for pair, piece, size in zip(pairs.pairs, name_pieces, np.bincount(lists)[lists].tolist(), strict=True)
        ],
        form_label=[outline.page.nodes[piece.node].tag == "label" for piece in name_pieces],
        repeated_around=group_means(layouts, name_copies > 1) ** 2,
    )


def is_side_row(name: str, value: str) -> bool:
    """Return whether a row is about buying, reviews, the shop's contacts or the sizes on offer."""
    value = value[:_MAX_READ_CHARACTERS]
    is_trade = _is_trade_name(name, value) or _is_trade_value(name, value) or has_price(f"{name} {value}")
    return is_trade or bool(_CLOTHING_SIZE.fullmatch(name)) or _is_contact(value)


def _is_trade_name(name: str, value: str) -> bool:
    """Return whether a name speaks of buying or reviews."""
    return has_trade_word(name) and not is_class_rating(name, value)


def _is_trade_value(name: str, value: str) -> bool:
    """Return whether a value speaks of buying or reviews. The stars of a freezer or an energy label do not."""
    return has_trade_word(value) and not (value[0].isdigit() and is_class_rating(name, value) and value.count(" ") < 2)


def _is_headline(name: str, value: str) -> bool:
    """Return whether the value is a long text that repeats most of the name, as under a selling point's headline."""
    return len(value) > 60 and 2 * len(set(terms(name)) & set(terms(value))) > len(terms(name))


def _is_contact(value: str) -> bool:
    """Return whether a value holds a mail address or a telephone number."""
    number = _DIGIT.search(value) and _TELEPHONE.search(value)
    return ("@" in value and bool(_MAIL_ADDRESS.search(value))) or bool(
        number and 9 <= len(_DIGIT.findall(number[0])) <= 13
    )


def _count_trade_near(outline: Outline, pair: Pair, apart: set[int]) -> int:
    """Return how many of the pieces just before and after a pair speak of buying, or are buttons."""
    indices = (*range(max(pair.name - 3, 0), pair.name), *range(pair.end, min(pair.end + 3, len(outline.pieces))))
    near = [outline.pieces[index] for index in indices if index not in apart or pair.name in apart]
    return sum(bool(piece.marks & CONTROL) or _is_about_trade(piece.text[:60]) for piece in near)


@lru_cache(maxsize=1 << 12)
def _is_about_trade(text: str) -> bool:
    return has_trade_word(text) or has_price(text)


def _count_copies(layouts: Ints, texts: list[str]) -> Ints:
    """Return how often each text occurs in its layout."""
    keys = list(zip(layouts.tolist(), texts, strict=True))
    counts = Counter(keys)
    return np.array([counts[key] for key in keys], np.int64)
