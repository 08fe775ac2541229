from itertools import accumulate

from hypothesis import given
from hypothesis import strategies as st

from ecrf.crf import hash_strings
from ecrf.database.search._words import hash_words
from ecrf.database.search.terms import split_words

TEXTS = st.text(st.characters(max_codepoint=127)) | st.text("aZ@[`{09/:' é’٣漢\ud800") | st.text()


@given(st.lists(TEXTS, max_size=8), st.integers(0, 3))
def test_the_hashes_are_those_of_the_split_words(texts, prefix):
    words = list(map(split_words, texts))
    hashes, prefixes, bounds = hash_words(texts, split_words, prefix)
    assert hashes.tolist() == hash_strings([word for each in words for word in each]).tolist()
    assert prefixes.tolist() == hash_strings([word[: prefix or None] for each in words for word in each]).tolist()
    assert bounds.tolist() == list(accumulate(map(len, words), initial=0))
