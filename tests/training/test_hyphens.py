from training.hyphens import MIN_COUNT, build_word_list


def texts(phrase, count=MIN_COUNT):
    return [f"{phrase} {number}" for number in range(count)]


def test_a_word_needs_enough_different_texts():
    assert build_word_list(texts("Peat") + texts("moss", MIN_COUNT - 1) + ["fen"] * 20) == ["peat"]


def test_the_halves_of_broken_words_are_not_words():
    assert build_word_list(texts("ﬁeld configu- ration")) == ["field"]


def test_parts_that_make_many_compounds_are_listed_instead_of_the_compounds():
    entries = build_word_list(texts("self-made self-taught self-hosted web-based rule-based peat-based"))
    assert [entry for entry in entries if "-" in entry] == ["-based", "self-"]


def test_the_commoner_spelling_wins():
    assert "on-line" in build_word_list(texts("on-line", 9) + texts("online"))
    assert "on-line" not in build_word_list(texts("on-line") + texts("online", 9))
