from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.crf import hash_strings
from ecrf.database.search.terms import (
    PAIR,
    SHORT,
    WHOLE,
    WORD,
    hash_pairs,
    hash_phrases,
    make_salt,
    make_term_keys,
    split_words,
)
from ecrf.schemas.paper import PAPER


def whole(words):
    return hash_phrases(hash_strings(words), np.array([0]), np.array([len(words)]))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Gödel's Proof", ["godels", "proof"]),
        ("H2O, 3rd ed.", ["h", "2", "o", "3", "rd", "ed"]),
        ("条件 fields", ["条", "件", "fields"]),
        ("…", []),
    ],
)
def test_words(text, words):
    assert split_words(text) == words


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=6))
def test_runs_hash_alike_only_if_their_words_are_the_same(words):
    runs = [(first, end) for end in range(len(words) + 1) for first in range(end)]
    hashes = hash_phrases(hash_strings(words), *np.array(runs).T).tolist()
    assert hashes == [whole(words[first:end])[0] for first, end in runs]
    assert len(set(hashes)) == len({tuple(words[first:end]) for first, end in runs})


def test_each_term_is_counted_under_its_label():
    record = {
        "title": "Tide upon tide",
        "author": [{"family": "Oake", "given": "Cara"}],
        "container-title": "Journal of Marine Studies",
    }
    counts = Counter(make_term_keys(PAPER, [record]).tolist())

    def count(term_type, label, hashes):
        return counts[int((hashes + make_salt(term_type, label))[-1])]

    assert count(WORD, "title", hash_strings(["tide"])) == 2
    assert count(WORD, "author", hash_strings(["tide"])) == 0
    assert count(PAIR, "title", hash_pairs(hash_strings(["upon", "tide"]))) == 1
    assert count(PAIR, "title", hash_pairs(hash_strings(["tide", "tide"]))) == 0
    assert [count(WHOLE, "author", whole(name.split())) for name in ("cara oake", "c oake", "oake c")] == [1, 1, 1]
    assert count(SHORT, "container", whole(["j", "mar", "stu"])) == 1
