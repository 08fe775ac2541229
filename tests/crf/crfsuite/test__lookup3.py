from hypothesis import given
from hypothesis import strategies as st

from ecrf.crf.crfsuite._lookup3 import hash_names


def lookup3(key):
    def turn(word, bits):
        return (word << bits | word >> 32 - bits) % 2**32

    state = [(0xDEADBEEF + len(key)) % 2**32] * 3
    for at in range(0, len(key), 12):
        for k, bits in enumerate((4, 6, 8, 16, 19, 4) if at else ()):
            x, y, z = k % 3, (k + 1) % 3, (k + 2) % 3
            state[x] = (state[x] - state[z]) % 2**32 ^ turn(state[z], bits)
            state[z] = (state[z] + state[y]) % 2**32
        state = [(state[k] + int.from_bytes(key[at + 4 * k :][:4], "little")) % 2**32 for k in range(3)]
    for k, bits in enumerate((14, 11, 25, 16, 4, 14, 24)):
        y, z = (k + 1) % 3, (k + 2) % 3
        state[z] = ((state[z] ^ state[y]) - turn(state[y], bits)) % 2**32
    return state[2]


@given(st.lists(st.binary(max_size=60)))
def test_the_hash_is_that_of_plain_python(names):
    assert lookup3(b"Four score and seven years ago") == 0x17770551  # the published value
    assert hash_names(names).tolist() == [lookup3(name + b"\0") for name in names]
