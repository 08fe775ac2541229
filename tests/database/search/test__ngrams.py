"""The kernels, on segments held in memory: against brute force, and on damaged bytes."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecrf.database.search import _ngrams, _postings
from tests.database.search.paged import Paged, check_damage

WORDS = ["bread", "ovens", "mills", "of", "the", "northern", "harbour", "tides", "a", "granaries", "salt", "weaving"]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join)


def text_bytes(pairs):
    return np.frombuffer(_postings.build_segment(*_postings.to_records(list(pairs))), np.uint8)


def score(text, query):
    ours, theirs = ([f" {one} "[at : at + 3] for at in range(len(one))] for one in (text, query))
    found = min(sum(trigram in theirs for trigram in ours), len(theirs))
    return found / (len(ours) + 0.1 * (len(theirs) - found))


@given(st.lists(st.tuples(st.integers(-3, 9), TEXTS), min_size=1, max_size=30), TEXTS, st.integers(1, 20), st.data())
def test_search_agrees_with_scoring_every_text(pairs, query, limit, data):
    # A shared word makes every text a candidate.
    pairs, query = [(id, f"quay {text}") for id, text in pairs], f"{query} quay"
    cut = data.draw(st.integers(0, len(pairs)))
    segments = [Paged(text_bytes(part)) for part in (pairs[:cut], pairs[cut:]) if part]
    best = {id: max(score(text, query) for other, text in pairs if other == id) for id, _ in pairs}
    best.pop(_ngrams.STRUCK_ID, None)
    wanted = sorted(best.items(), key=lambda hit: (-hit[1], hit[0]))[:limit]
    assert _ngrams.search(segments, [query], limit) == [wanted]
    sifted = [hit for hit in wanted if hit[1] >= 0.7]
    assert _ngrams.search(segments, [query], limit, [(0, (0.7,) * 5)]) == [sifted]


@pytest.mark.parametrize("limit", [1, 3, 8])
def test_a_sieve_only_drops_the_hits_that_score_too_low_for_their_signatures(limit):
    random = Random(limit)

    def invent():
        hashes = random.choices(range(6), k=2)
        return hashes[0] << 11 | hashes[1], " ".join(random.choices(WORDS, k=random.randint(1, 9)))

    def passes(id, score, signature, min_scores):
        pairs = zip(divmod(id % (1 << 22), 1 << 11), divmod(signature, 1 << 11), strict=True)
        return score >= min_scores[sum(2 * (a != b) if a and b else 1 for a, b in pairs)]

    for count, objects in ((5, 5), (600, 1), (600, 600)):
        pairs = [
            (random.randrange(objects) << 22 | signed[0], signed[1]) for signed in (invent() for _ in range(count))
        ]
        segments = [Paged(text_bytes(part)) for part in (pairs[::2], pairs[1::2])]
        signatures, texts = zip(*(invent() for _ in range(300)), strict=True)
        sieves = [(signature, tuple(random.choices([0, 0.4, 0.7, 0.9, 1], k=5))) for signature in signatures]
        found = zip(_ngrams.search(segments, texts, limit, [(0, (0,) * 5)] * len(texts)), sieves, strict=True)
        wanted = [[hit for hit in hits if passes(*hit, *sieve)] for hits, sieve in found]
        assert any(wanted)
        assert _ngrams.search(segments, texts, limit, sieves) == wanted


@given(st.lists(st.text(min_size=1), min_size=1, max_size=10))
def test_any_text_finds_itself(texts):
    found = _ngrams.search([Paged(text_bytes(enumerate(texts)))], texts, 10)
    assert all((id, 1) in hits for id, hits in enumerate(found))


@pytest.mark.parametrize("size", [3, 150])
def test_an_equal_text_is_found_among_thousands_that_nearly_are(size):
    stem = " ".join(Random(0).choices(WORDS, k=size))[:990]
    texts = [f"{stem} {number}" for number in range(1000, 3000)]
    found = _ngrams.search([Paged(text_bytes(enumerate(texts)))], texts[::50], 3)
    assert all((50 * place, 1) in hits for place, hits in enumerate(found))


def test_a_search_reads_few_pages_and_leaves_nothing_behind():
    random = Random(0)
    texts = ["".join(random.choices("abcdefghij  ", k=60)) for _ in range(30_000)]
    segment = Paged(text_bytes(enumerate(texts)))
    [first] = _ngrams.search([segment], [texts[7]], 3)
    assert first[0] == (7, 1)
    assert segment.loaded.mean() < 0.5
    assert _ngrams.search([segment], [*texts[:50], texts[7]], 3)[-1] == first


def test_damaged_segments_are_refused_or_answered():
    random = Random(0)
    texts = [" ".join(random.choices(WORDS, k=random.randint(1, 9))) for _ in range(300)]
    check_damage(text_bytes(enumerate(texts)), lambda segments: _ngrams.search(segments, texts[:10], 5), random)
