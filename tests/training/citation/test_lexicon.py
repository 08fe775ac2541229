from training.citation.lexicon import count_fields, count_world_names
from training.shared.lexicon import count_phrases, count_words


def test_a_value_counts_once_for_each_document():
    book = {"text": "Wisbech: Fen Press", "spans": [(0, 7, "location"), (9, 18, "publisher")]}
    counts = count_fields([book | {"id": str(n), "document": name} for n, name in enumerate("aab")])
    assert counts["whole_publisher"] == count_phrases(["Fen Press"] * 2)
    assert counts["place"] == count_words(["Wisbech"])
    assert not counts["journal"]


def test_names_and_towns_of_many_countries_are_known():
    counts = count_world_names()
    assert count_words(["Thérèse", "Giuseppe", "Jürgen"]).keys() <= counts["given"].keys()
    assert count_phrases(["Aix-en-Provence", "Tübingen"]).keys() <= counts["whole_place"].keys()
