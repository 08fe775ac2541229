import random
import re
from itertools import groupby

import numpy as np
import pytest

from ecrf.kinds.citation.in_text import shapes
from ecrf.kinds.citation.in_text._scanning import Scanner, WordTable

EDGES = ".,(“"
SCANNER = Scanner(shapes.classify_character, EDGES)
PIECES = [*"  \t\u00a0.,:(“-–aAéÉ中א7𐐀\ud800\0", "we", "We", "ing", "AB", "1999", "2150"]
NUMBERS = {"we": 1, "a": 2, "é": 3, "𐐨": 4, "-ing": 5, "-7": 6}


@pytest.fixture(scope="module")
def lines():
    rng = random.Random(0)
    return ["".join(rng.choices(PIECES, k=rng.randrange(12))) for _ in range(3000)]


def scan(lines):
    return SCANNER.read("".join(f"{line}\n" for line in lines))


def find_shape(token):
    first, last = (shapes.classify_character(ord(each)) for each in (token[0], token[-1]))
    if first == last == shapes.UPPER:
        return {1: shapes.INITIAL, 2: shapes.INITIALS, 3: shapes.INITIALS}.get(len(token), shapes.CAPITALS)
    if first == shapes.DIGIT and len(token) > 3:
        return shapes.YEAR if 1700 <= int(token) < 2100 and len(token) == 4 else shapes.LONG_NUMBER
    if first == shapes.LOWER and len(token) == 1:
        return shapes.LETTER
    return shapes.RULE if first in (shapes.HYPHEN, shapes.DASH) and len(token) > 1 else first


def list_tokens(line):
    def merge(character):
        sort = shapes.classify_character(ord(character))
        return shapes.LOWER if sort in (shapes.UPPER, shapes.CASELESS) else sort

    return ["".join(run) for sort, run in groupby(line + "\n", merge) if sort != shapes.SPACE]


def test_tokens_match_brute_force(lines):
    scanned, tokens = scan(lines), list(map(list_tokens, lines))
    found, offsets, counts = scanned.cut_tokens()
    assert found.tolist() == [find_shape(token) for line in tokens for token in line]
    assert scanned.codes[offsets].tolist() == [ord(token[0]) for line in tokens for token in line]
    expected = np.array([np.bincount(list(map(find_shape, line)), minlength=shapes.SHAPES) for line in tokens])
    assert (expected == counts.T).all()


def test_words_match_brute_force(lines):
    scanned, split = scan(lines), [line.split() for line in lines]
    for extents, place in zip(scanned.find_words(), (slice(1), slice(1, 2), slice(-1, None)), strict=True):
        words = ["".join(each[place]) for each in split]
        assert scanned.spell(extents) == words
        bare = [word.strip(EDGES).lower() for word in words]
        expected = [NUMBERS.get(word) or NUMBERS.get("-" + word[-3:], 0) for word in bare]
        assert set(expected) == {0, *NUMBERS.values()}
        assert scanned.number_words(extents, WordTable(NUMBERS)).tolist() == expected


def test_counts_of_words_match_brute_force(lines):
    scanned, table, wanted = scan(lines), WordTable(NUMBERS), np.arange(len(lines)) % 3 > 0
    assert scanned.count_words(table, wanted=True).tolist() == [len(NUMBERS.keys() & line.split()) for line in lines]
    expected = wanted * [len(NUMBERS.keys() & re.split(r"[\s:]", line.lower())) for line in lines]
    assert expected.max() > 1
    assert (scanned.count_words(table, wanted, lower=True, separators=1 << shapes.COLON) == expected).all()


def test_no_lines():
    assert scan([]).cut_tokens()[2].shape == (shapes.SHAPES, 0)
    assert scan([]).find_words().shape == (3, 0, 2)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="no end"):
        SCANNER.read("a\nb")
    with pytest.raises(IndexError, match="outside"):
        scan(["a"]).number_words(np.array([[0, 3]]), WordTable(NUMBERS))
