import random
from zlib import crc32

import pytest

from ecrf.database.matching._lexicon import Lexicon, hash_entry

RNG = random.Random(0)
WORDS = sorted({"".join(RNG.choices("abé語\ud800", k=RNG.randrange(7))) for _ in range(400)})


def test_a_hash_is_the_crc_of_the_bytes():
    assert list(map(hash_entry, WORDS)) == [crc32(word.encode("utf-8", "surrogatepass")) for word in WORDS]


@pytest.mark.parametrize("count", [0, 1, 2, 100])
def test_listed_words_have_their_codes_and_others_none(count):
    codes = {word: 255 - at for at, word in enumerate(sorted(WORDS[:count], key=hash_entry))}
    lexicon = Lexicon(b"".join(hash_entry(word).to_bytes(4, "little") for word in codes) + bytes(codes.values()))
    assert list(map(lexicon.look_up, WORDS)) == [codes.get(word, 0) for word in WORDS]
