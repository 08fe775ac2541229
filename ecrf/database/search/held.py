"""The n-gram search of index.py, among texts that are held in memory. It imports neither NumPy nor SQLite."""

from collections.abc import Iterator, Sequence

from ecrf.database.search import _ngrams, _postings

Sieve = tuple[int, tuple[float, ...]]  # a signature, and the score that an id needs at each distance; see keys.py


def search_texts(
    indexed: Sequence[str],
    texts: Sequence[str],
    limit: int,
    ids: Sequence[int] = (),
    sieves: list[Sieve] | None = None,
    threads: int = 1,
) -> list[list[tuple[int, float]]]:
    """Search as `TextIndex.search` does, in texts that are not stored. By default their positions are their ids."""
    packed = pack_texts(ids or range(len(indexed)), indexed)
    segments = [_HeldSegment(_postings.build_segment(*records)) for records in packed]
    if threads == 1:
        return _ngrams.search(segments, texts, limit, sieves)
    from concurrent.futures import ThreadPoolExecutor

    def search_share(number: int) -> list[list[tuple[int, float]]]:
        share = slice(len(texts) * number // threads, len(texts) * (number + 1) // threads)
        return _ngrams.search(segments, texts[share], limit, sieves and sieves[share])

    with ThreadPoolExecutor(threads) as pool:
        return [hits for share in pool.map(search_share, range(threads)) for hits in share]


class _HeldSegment:
    """A segment that has just been built, and so is whole and has nothing to load."""

    def __init__(self, memory: bytearray) -> None:
        self.memory, self.loaded = memory, b"\1" * -(-len(memory) // _ngrams.PAGE_BYTES)


def pack_texts(ids: Sequence[int], texts: Sequence[str]) -> Iterator[tuple[memoryview, memoryview]]:
    """Yield the records of the texts that are not empty, as many at a time as a segment holds."""
    pairs = [pair for pair in zip(ids, texts, strict=True) if pair[1]]
    for start in range(0, len(pairs), _postings.MAX_TEXTS):
        yield _postings.to_records(pairs[start : start + _postings.MAX_TEXTS])
