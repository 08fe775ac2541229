from random import Random

from training.shared.rendering.noise import damage
from training.shared.rendering.pieces import Piece


def test_initials_and_fields_lose_their_spaces():
    texts = set()
    for seed in range(400):
        pieces = [Piece(""), Piece("Oake CJ", "author"), Piece(". "), Piece("Tides", "title"), Piece(".")]
        damage(pieces, Random(seed))
        texts.add("".join(piece.text for piece in pieces))
    assert {"Oake CJ. Tides.", "OakeCJ. Tides.", "Oake CJ.Tides."} <= texts
