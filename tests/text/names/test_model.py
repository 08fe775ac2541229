from ecrf.text.names.model import PATH, get_model, remember


def test_the_file_is_small():
    assert PATH.stat().st_size < 600_000


def test_words_are_found_by_their_folded_form():
    look_up = get_model().lexicon.look_up
    assert (look_up("nadia")[0], look_up("ministerio"), look_up("qxzzyqx")) == ("G", "-O", None)


def test_letters_tell_new_words_from_new_names():
    sum_letters = get_model().lexicon.sum_letters
    assert sum_letters("torfschutzgesellschaft") > 0 > sum_letters("torfinowski")


def test_a_cache_does_not_grow_without_bound():
    calls = []
    double = remember(lambda number: calls.append(number) or 2 * number, size=3)
    assert [double(number) for number in (1, 1, 2, 3, 4, 1)] == [2, 2, 4, 6, 8, 2]
    assert calls == [1, 2, 3, 4, 1]
