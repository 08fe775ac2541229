import random
import struct
from itertools import pairwise

from ecrf.database.search._postings import build_segment, to_records


def test_a_segment_holds_its_texts_by_size_and_each_bucket_in_order():
    rng = random.Random(0)
    words = ["the", "northern", "harbour", *(f"mill{number}" for number in range(300))]
    texts = [" ".join(["salt", *rng.choices(words, k=rng.randrange(1, 5))]) for _ in range(3000)]
    memory = build_segment(*to_records(list(enumerate(texts))))
    count, bits, total = struct.unpack_from("<3I", memory)
    numbers = struct.unpack_from(f"<{count + 1 + 2**bits + 1 + total}I", memory, 12)
    starts, directory, postings = numbers[: count + 1], numbers[count + 1 : -total], numbers[-total:]
    data = memory[12 + 4 * len(numbers) :]
    records = [(int.from_bytes(data[a : a + 8], "little"), data[a + 9 : b - 1].decode()) for a, b in pairwise(starts)]
    assert sorted(records) == list(enumerate(texts))
    assert [len(text) for _, text in records] == sorted(map(len, texts))
    assert (directory[0], directory[-1], starts[-1]) == (0, total, len(data))
    buckets = [postings[first:end] for first, end in pairwise(directory)]
    assert all(list(bucket) == sorted(set(bucket)) for bucket in buckets)
    keys = [[posting >> 24 for posting in bucket] for bucket in buckets]
    assert max(tops.count(top) for tops in keys for top in set(tops)) == 1024  # "salt" has more texts than that
