from hypothesis import given, settings
from hypothesis import strategies as st

from ecrf.text.names._pieces import split_pieces


@settings(max_examples=300)
@given(st.text("aЯ ,,\t\u00a0\u3000\0()[]:*†‡\"“”\\.-–—_'’", max_size=20))
def test_pieces_are_split_as_stripping_each_word_would(text):
    pieces = [[raw.strip('()[]:*†‡"“”\\') for raw in piece.split()] for piece in text.split(",")]
    kept = [[word for word in words if word.strip(".-–—_'’")] for words in pieces]
    assert split_pieces(text) == list(filter(None, kept))
