from random import Random

from training.citation.libraries import Source, find_independent_records, vary_record

RECORD = {
    "title": "Peat cutting: the northern isles",
    "author": [{"family": "Oake"}],
    "issued": {"date-parts": [[1999]]},
}
CITED = "C. Oake. Peat cutting: the northern isles. Journal of Marine Studies, 1999."


def test_a_work_is_found_by_its_title_and_first_author_and_then_its_year():
    earlier, namesake = RECORD | {"issued": {"date-parts": [[1990]]}}, RECORD | {"author": [{"family": "Voss"}]}
    sources = list(map(Source, [namesake, earlier, RECORD]))
    assert find_independent_records([CITED, "C. Oake. Kelp farming. 1999."], sources) == [RECORD, None]


def test_a_record_from_a_near_copy_is_not_independent():
    assert find_independent_records([CITED], [Source(RECORD, f"[3] {CITED}")]) == [None]


def test_a_varied_record_may_lose_or_change_its_subtitle():
    titles = {vary_record(RECORD, {"title": "Kelp"}, Random(seed))["title"] for seed in range(100)}
    assert titles == {RECORD["title"], "Peat cutting", "Peat cutting: Kelp"}
