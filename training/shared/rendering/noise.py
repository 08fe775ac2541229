"""The faults that typing, copying out of PDFs and OCR bring into references.

A reference is a list of pieces, and a fault stays inside one piece, so the labels remain exact.
"""

import re
import unicodedata
from collections.abc import Callable
from random import Random

from training.shared.rendering.pieces import Piece

_TEXT_LABELS = ("title", "container", "author", "editor", "publisher", "institution")
_MISREADINGS = (("l", "1"), ("l", "I"), ("I", "l"), ("O", "0"), ("rn", "m"), ("m", "rn"), ("e", "c"), ("fi", ""))
_LIGATURES = (("ffi", "ﬃ"), ("fi", "ﬁ"), ("fl", "ﬂ"), ("ff", "ﬀ"))


def damage(pieces: list[Piece], random: Random) -> None:
    """Apply each fault, in place, with its own probability."""
    for share, fault in _FAULTS:
        if random.random() < share:
            fault(pieces, random)


def _drop_field(pieces: list[Piece], random: Random) -> None:
    spans = [index for index, piece in enumerate(pieces) if piece.label]
    if len(spans) < 4:
        return
    index = random.choice(spans)
    before = pieces[index - 1].text if index else ""
    after = pieces[index + 1].text if index + 1 < len(pieces) else ""
    # A field in brackets or quotes would leave one of them behind.
    if re.fullmatch(r"[.,;:]? *", after) and not re.search(r"[(\[“\"‘'«„] *$", before):
        del pieces[index : index + 2]


def _drop_last_stop(pieces: list[Piece], _: Random) -> None:
    pieces[-1].text = pieces[-1].text.removesuffix(".")


def _mistype_gap(pieces: list[Piece], random: Random) -> None:
    if gaps := [piece for piece in pieces[:-1] if not piece.label and re.search(r"[.,;:] ", piece.text)]:
        gap = random.choice(gaps)
        slip = random.choice((" ", " ", r"\1", r"\1\1 ", r" \1 ", r"\1  ", ", ", ". ", "., ", "; "))
        gap.text = re.sub(r"([.,;:]) ", slip, gap.text, count=1)


def _drop_punctuation(pieces: list[Piece], _: Random) -> None:
    for piece in pieces:
        if not piece.label:
            piece.text = re.sub(r"[.,] ", " ", piece.text)


def _space_punctuation(pieces: list[Piece], _: Random) -> None:
    for piece in pieces:
        if piece.label not in ("url", "identifier"):
            piece.text = re.sub(r"(?<! )([,:;)])", r" \1", piece.text).replace("(", "( ")


def _hyphenate(pieces: list[Piece], random: Random) -> None:
    for _ in range(random.randint(1, 2)):
        _insert(
            pieces, random, _TEXT_LABELS, r"(?<=[^\W\d][a-zа-я]{2})(?=[a-zа-я]{3})", random.choice(("- ", "- ", "-"))
        )


def _break_link(pieces: list[Piece], random: Random) -> None:
    _insert(pieces, random, ("url", "identifier"), r"(?<=[/.:_-])(?=[\w/])", " ")


def _insert(pieces: list[Piece], random: Random, labels: tuple[str, ...], where: str, text: str) -> None:
    """Insert `text` at one random match of the pattern `where`, in a piece that has one of the labels."""
    places = [(p, match.start()) for p in pieces if p.label in labels for match in re.finditer(where, p.text)]
    if places:
        piece, offset = random.choice(places)
        piece.text = piece.text[:offset] + text + piece.text[offset:]


def _misread(pieces: list[Piece], random: Random) -> None:
    for piece in pieces:
        right, wrong = random.choice(_MISREADINGS)
        if piece.label in _TEXT_LABELS and len(piece.text) > 4:
            piece.text = piece.text.replace(right, wrong, 1)
        elif piece.label in ("date", "pages") and random.random() < 0.1:
            piece.text = piece.text.replace("1", "l", 1)


def _join_words(pieces: list[Piece], random: Random) -> None:
    piece = random.choice(pieces)
    if piece.label:
        piece.text = piece.text.replace(" ", "", random.randint(1, 3))


def _glue_initials(pieces: list[Piece], random: Random) -> None:
    """Lose the space between a surname and its initials, as text taken from tagged names does: "SmithJ"."""
    comma = random.choice(("", "", ",?"))
    for piece in pieces:
        if piece.label in ("author", "editor"):
            piece.text = re.sub(rf"(?<=[^\W\dA-Z]{{2}}){comma} (?=[A-Z]{{1,3}}\b)", "", piece.text)


def _glue_fields(pieces: list[Piece], random: Random) -> None:
    """Lose the spaces after the punctuation between fields."""
    share = random.choice((0.3, 1))
    for piece in pieces:
        if not piece.label and piece.text.strip() and random.random() < share:
            piece.text = piece.text.replace(" ", "")


def _use_ligatures(pieces: list[Piece], _: Random) -> None:
    for piece in pieces:
        if piece.label in _TEXT_LABELS:
            for letters, ligature in _LIGATURES:
                piece.text = piece.text.replace(letters, ligature)


def _drop_accents(pieces: list[Piece], _: Random) -> None:
    for piece in pieces:
        letters = re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", piece.text))
        piece.text = unicodedata.normalize("NFC", letters)


def _change_case(pieces: list[Piece], random: Random) -> None:
    convert = random.choice((str.lower, str.upper))
    labels = random.choice((("title",), ("author",), ("container",), None))
    for piece in pieces:
        if labels is None or piece.label in labels:
            piece.text = convert(piece.text)


_FAULTS: tuple[tuple[float, Callable[[list[Piece], Random], None]], ...] = (
    (0.05, _drop_field),
    (0.15, _drop_last_stop),
    (0.10, _mistype_gap),
    (0.01, _drop_punctuation),
    (0.01, _space_punctuation),
    (0.05, _hyphenate),
    (0.15, _break_link),
    (0.025, _misread),
    (0.02, _join_words),
    (0.03, _glue_initials),
    (0.025, _glue_fields),
    (0.02, _use_ligatures),
    (0.04, _drop_accents),
    (0.025, _change_case),
)
