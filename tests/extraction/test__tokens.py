import re
from unicodedata import normalize

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ecrf.datatypes import Block
from ecrf.extraction._tokens import concatenate_pieces
from ecrf.extraction.elements import LETTER, LINK, UNSPACED, WordTokeniser, gather_elements, tokenise_words

WORD = re.compile(rf"({LINK}|\d+|(?:{LETTER}+(?:['’](?=\w\w)|(?<=[a-zß-ÿ])-\s{{1,40}}(?=[a-z]))?)++|[{UNSPACED}])")
BITS = [
    *"aZé÷ß'’-_ \n.7٣²巻\0\ud800😀",
    "ab",
    "- ",
    " " * 39,
    "http://",
    "https://",
    "ftp://",
    "www.",
    "10.1234/",
    "/",
    "abcdefghi",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(BITS) | st.characters(), max_size=14).map("".join))
@example("a-" + " " * 40 + "b a-" + " " * 41 + "b")
@example(" ".join(map(chr, range(0x3500))))
@example(" ".join(f"a'{chr(code)}b a-{chr(code)}b {chr(code)}- b" for code in range(0x2100)))
def test_the_cutter_agrees_with_a_regular_expression(text):
    assert tokenise_words._list_pieces(text) == WORD.split(text)
    assert tokenise_words(Block(normalize("NFC", text))) == WORD.split(normalize("NFC", text))
    assert "".join(tokenise_words(Block(text))) == text


@given(st.lists(st.lists(st.sampled_from([*BITS, "--", "e\u0301"]), max_size=8).map("".join), max_size=5))
def test_a_batch_is_cut_as_its_blocks_are_one_by_one(texts):
    blocks, tokenise = list(map(Block, texts)), WordTokeniser(opening=re.compile("-+"))
    found, expected = tokenise.cut_batch(blocks), gather_elements(blocks, map(tokenise, blocks))
    for name in "texts", "gaps", "starts", "begin", "end":
        assert list(getattr(found, name)) == list(getattr(expected, name))
    strings, hashes = [*found.texts, *found.gaps], [*found.texts.hashes(), *found.gaps.hashes()]
    assert len(set(strings)) == len(set(hashes)) == len(set(zip(strings, hashes, strict=True)))


def test_pieces_are_indexed_as_a_list_is():
    pieces = tokenise_words.cut_batch([Block("one two"), Block("three")]).texts
    assert (pieces[0], pieces[-1], pieces[1:9], pieces[::-2]) == ("one", "three", ["two", "three"], ["three", "one"])
    for index in 3, -4:
        with pytest.raises(IndexError):
            pieces[index]


def test_pieces_that_end_without_a_gap_are_refused():
    with pytest.raises(ValueError, match="gap"):
        concatenate_pieces([["", "a"]])
