from copy import deepcopy
from random import Random

from tests.database.invented import paper
from training.matching.copies import make_copy
from training.matching.near_misses import NearMisses
from training.matching.papers import complete_record, find_lookalikes, weigh_labelled_pairs

RECORDS = [paper(number, volume="3", issue="2", page="41-59") for number in range(40)]


def test_copies_vary_and_leave_the_original():
    random, before = Random(0), deepcopy(RECORDS)
    assert len({repr(make_copy(RECORDS[0], random, RECORDS, cited=True)) for _ in range(400)}) > 150
    assert before == RECORDS


def test_a_near_miss_is_nearly_always_a_different_record():
    random, before = Random(0), deepcopy(RECORDS)
    near_misses = NearMisses(random, RECORDS, {})
    pairs = [near_misses.make(complete_record(random.choice(RECORDS), random)) for _ in range(1000)]
    assert sum(first == second for first, second in pairs) < 30  # Two editorials may state nothing else.
    assert before == RECORDS


def test_lookalikes_are_real_words():
    titles = [{"title": "Iceland and Ireland"}, {"title": "Blood pressure and blood presure"}]
    assert find_lookalikes(titles) == {"iceland": ["ireland"], "ireland": ["iceland"]}


def test_the_matches_of_one_record_match_each_other():
    clean, a, b, c = RECORDS[:4]
    pairs = list(weigh_labelled_pairs([(clean, a, True), (clean, b, True), (clean, c, False)], {True: 1, False: 2}))
    assert [pair[:3] for pair in pairs[3:]] == [(a, b, True), (a, c, False), (b, c, False)]
    assert [pair.weight for pair in pairs[:3]] == [1, 1, 2]
