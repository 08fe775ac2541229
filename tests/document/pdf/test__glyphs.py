"""The compiled walk over a page's characters agrees with asking PDFium about each one."""

import ctypes
from array import array

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.document.pdf import _glyphs
from tests.document.pdf.writer import HEIGHT, pdf, text

FUNCTIONS = array("Q", [ctypes.cast(getattr(pypdfium2.raw, name), ctypes.c_void_p).value for name in _glyphs.FUNCTIONS])


@given(st.lists(st.tuples(st.text("abcXYZé09", min_size=1, max_size=12), st.integers(5, 20)), min_size=1, max_size=9))
def test_pieces_hold_the_characters_that_pdfium_gives(rows):
    file = pdf(b"".join(text(50, 50 + 40 * place, word, size) for place, (word, size) in enumerate(rows)))
    with pypdfium2.PdfDocument(file) as document:
        characters = document[0].get_textpage()
        count = characters.count_chars()
        pieces, unmapped = _glyphs.pieces(ctypes.cast(characters.raw, ctypes.c_void_p).value, count, FUNCTIONS)
        one_by_one = "".join(chr(pypdfium2.raw.FPDFText_GetUnicode(characters, index)) for index in range(count))
    assert "".join(piece[0] for piece in pieces) == "".join(one_by_one.split())
    assert ([piece[0] for piece in pieces], unmapped) == ([word for word, _ in rows], 0)
    for place, (piece, (word, size)) in enumerate(zip(pieces, rows, strict=True)):
        expected = 50, 50 + 0.6 * size * len(word), 50 + 40 * place - HEIGHT, size
        assert piece[1:5] == pytest.approx(expected, abs=0.1 * size)


def test_every_function_is_needed():
    with pytest.raises(ValueError, match="one address"):
        _glyphs.pieces(0, 0, FUNCTIONS[1:])
