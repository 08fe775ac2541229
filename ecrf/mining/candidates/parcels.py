"""Finds the measurements of a product's parcel, which a page often gives the same names as the product's own."""

import re
from collections.abc import Iterator

from ecrf.mining.candidates.elements import CHROME, CONTROL
from ecrf.mining.candidates.outline import Outline
from ecrf.mining.candidates.pairs import STRUCTURED_FORMS, Pair, Pairs
from ecrf.mining.candidates.properties import MEASUREMENTS, find_property

_PARCEL = re.compile(
    r"(?i)\b(?:packag(?:es?|ing)|packing|parcels?|carton|shipping|verpackung|paket|packstücke?|emballages?|colis|"
    r"embalajes?|paquetes?|embalage(?:m|ns)|imballa?g?g?i?o|verpakking|förpackning|emballasje|pakkaus|opakowani[ea]|"
    r"paczk[ai]|balen[íi]e?|ambalaj|упаковк[аие])|包装|包裝|梱包|포장"
)
# A heading such as "Size and packaging", "Without packaging" or "Package contents" is above the product's rows too.
_MIXED = re.compile(
    r"(?i)[&/+,]|\b(?:and|und|et|y|e|en|och|i|и|without|ohne|sans|sin|sem|senza|без|"
    r"inclu\w*|conte\w*)\b"
)
_MAX_HEADING_CHARACTERS = 40
_MAX_GAP = 6  # pieces from the heading to the first measurement, and from each to the next


def name_parcel_rows(outline: Outline, pairs: Pairs) -> list[str]:
    """Return the pairs' names, with the heading's word before each measurement of a parcel: "Package Width"."""
    names = list(pairs.names)
    rows = {
        pair.name: index
        for index, (pair, value) in enumerate(zip(pairs.pairs, pairs.values, strict=True))
        if value[:1].isdigit() and find_property(names[index]) in MEASUREMENTS
    }
    if not rows:
        return names
    in_pairs = {piece for pair in pairs.pairs if _is_row(pair, rows) for piece in (pair.name, pair.start)}
    for heading in sorted({piece for row in rows for piece in range(max(row - _MAX_GAP, 0), row)} - in_pairs):
        text = outline.pieces[heading].text
        word = len(text) <= _MAX_HEADING_CHARACTERS and _PARCEL.search(text)
        if word and not _MIXED.search(text) and _is_heading(outline, heading):
            for index in _list_rows_below(outline, heading, rows, in_pairs):
                names[index] = f"{word[0].capitalize()} {pairs.names[index]}"
    return names


def _is_row(pair: Pair, measurements: dict[int, int]) -> bool:
    """Return whether a pair is a plain row, and not a heading with the measurements below it."""
    return pair.form in STRUCTURED_FORMS and pair.start not in measurements and pair.end - pair.start == 1


def _is_heading(outline: Outline, index: int) -> bool:
    piece = outline.pieces[index]
    is_marked = piece.look.heading or piece.look.bold or piece.colon or piece.marks & CONTROL
    is_marked = is_marked or outline.page.nodes[piece.node].tag in ("caption", "summary", "legend", "th")
    is_offer = piece.text.casefold().endswith("shipping") and " " in piece.text  # such as "Free shipping"
    return bool(is_marked) and not is_offer and not piece.marks & CHROME and index not in outline.title_pieces


def _list_rows_below(outline: Outline, heading: int, rows: dict[int, int], in_pairs: set[int]) -> Iterator[int]:
    """Yield the measurements from a heading to the next one, or to the end of the element that holds it."""
    last = heading
    for piece in range(heading + 1, outline.rows[heading].bounds[-1]):
        if piece - last > _MAX_GAP + 2 or (piece not in in_pairs and piece not in rows and _is_heading(outline, piece)):
            return
        if piece in rows:
            last = piece
            yield rows[piece]
