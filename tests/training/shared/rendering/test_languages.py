from random import Random

import pytest

from training.shared.rendering.languages import guess_language, local_pools, splice_titles


@pytest.mark.parametrize(
    ("text", "language"),
    [("Les marées du Nord", "fr"), ("Zur Geschichte der Häfen", "de"), ("Storia dei porti", "it"), ("Tides", None)],
)
def test_a_language_is_told_by_its_function_words(text, language):
    assert guess_language(text) == language


def test_titles_are_spliced_at_a_shared_word():
    titles = splice_titles(["Tides of March", "Ports of Call"], 40, Random(0))
    assert set(titles) == {"Tides of March", "Tides of Call", "Ports of March", "Ports of Call"}


def test_a_place_takes_the_language_of_its_title():
    row = {"text": "Les marées du Nord, Brest", "spans": [(0, 18, "title"), (20, 25, "location")]}
    pools = local_pools([row], [], smallest=1)
    assert (pools["fr/local_book"], pools["fr/local_location"]) == (["Les marées du Nord"], ["Brest"])
    assert len(pools["fr/local_surname"]) > 100
