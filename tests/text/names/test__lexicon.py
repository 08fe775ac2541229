from random import Random
from struct import pack

import pytest

from ecrf.text.names._lexicon import Lexicon
from ecrf.text.names.model import N_BUCKETS, N_LETTER_WEIGHTS, hash_letters, hash_word

RANDOM = Random(0)
WORDS = ["".join(RANDOM.choices("abcéж", k=RANDOM.randrange(40))) for _ in range(2000)]
LETTERS = [RANDOM.randrange(-127, 128) for _ in range(N_LETTER_WEIGHTS)]
LISTED = {hash_word(word.encode()): len(word) % 3 for word in WORDS[:1000]}


@pytest.fixture(scope="module")
def lexicon():
    places, starts = sorted(LISTED), [0] * (N_BUCKETS + 1)
    for bucket, _ in places:
        starts[bucket + 1] += 1
    for bucket in range(N_BUCKETS):
        starts[bucket + 1] += starts[bucket]
    keys, codes = b"".join(pack("<H", key) for _, key in places), bytes(map(LISTED.get, places))
    return Lexicon(pack(f"{len(LETTERS)}b", *LETTERS), pack(f"<{len(starts)}I", *starts), keys, codes, [0, 1, 2])


def test_a_word_is_found_by_its_hash(lexicon):
    assert list(map(lexicon.look_up, WORDS)) == [LISTED.get(hash_word(word.encode())) for word in WORDS]


def test_letters_are_summed_at_their_hashes(lexicon):
    expected = [sum(LETTERS[place] for place in hash_letters(word.encode())) for word in WORDS]
    assert list(map(lexicon.sum_letters, WORDS)) == expected


def test_tables_that_do_not_fit_together_are_refused():
    with pytest.raises(ValueError, match="do not fit"):
        Lexicon(b"a", bytes(8), bytes(2), bytes(2), [])
